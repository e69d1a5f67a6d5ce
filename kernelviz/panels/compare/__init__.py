"""Several models on the same points."""
