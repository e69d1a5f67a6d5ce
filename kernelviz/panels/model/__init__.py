"""The method, the kernel, their parameters and the errors."""
