"""The refusal of methods that have no meaning unless the kernel is an inner product."""

import numpy as np

from kernelviz.errors import InputError
from kernelviz.maths.arrays import Floats
from kernelviz.maths.kernels import Kernel
from kernelviz.maths.numerics.linear_system import is_symmetric

CHECKED_POINTS = 500  # their eigenvalues take about a frame
ROUNDING = 1e-10  # of the largest eigenvalue: a negative one this small may be a true 0


def is_inner_product(kernel: Kernel, X: Floats) -> bool:
    """As far as some of these points tell."""
    if kernel.is_mercer:
        return True
    K = kernel.gram(X[:: 1 + (len(X) - 1) // CHECKED_POINTS])
    eigenvalues = np.linalg.eigvalsh(K)
    return is_symmetric(K) and bool(eigenvalues[0] >= -ROUNDING * np.abs(eigenvalues).max())


def require_inner_product(kernel: Kernel, X: Floats, consequence: str) -> None:
    if not is_inner_product(kernel, X):
        raise InputError(f"{kernel} is not an inner product on these points, so {consequence}.")
