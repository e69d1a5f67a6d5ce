"""Gram matrices and their eigenvalues."""
