"""Kernels: the named ones, their sums and products, and typed formulas."""

from kernelviz.maths.kernels.base import Kernel, squared_distances
from kernelviz.maths.kernels.dot_product import Linear, Polynomial
from kernelviz.maths.kernels.named import KERNELS
from kernelviz.maths.kernels.stationary import RBF
from kernelviz.maths.kernels.text import KernelLike, as_kernel

__all__ = [
    "KERNELS",
    "RBF",
    "Kernel",
    "KernelLike",
    "Linear",
    "Polynomial",
    "as_kernel",
    "squared_distances",
]
