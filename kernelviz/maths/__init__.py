"""Geometry, kernels, methods and their fast evaluation. Pure numpy; no Qt."""
