"""The points as a table."""
