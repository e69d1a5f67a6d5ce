"""Feature space in three dimensions."""
