"""Cross-validation error over the parameters."""
