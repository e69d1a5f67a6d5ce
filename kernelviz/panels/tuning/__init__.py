"""Cross-validation error, or the marginal likelihood, over the parameters."""
