"""The kernels that have a name. An entry here gives one its text form, controls and tests."""

import ast

from kernelviz.maths.kernels.base import Kernel
from kernelviz.maths.kernels.dot_product import Cosine, Linear, Polynomial, Sigmoid
from kernelviz.maths.kernels.stationary import (
    RBF,
    Exponential,
    Matern,
    Periodic,
    RationalQuadratic,
    RBFByLength,
)
from kernelviz.maths.kernels.vocabulary import WORDS
from kernelviz.maths.registry import Registry
from kernelviz.maths.syntax import construct, mistake, name_of

KERNELS = Registry[Kernel](
    Linear,
    Polynomial,
    RBF,
    Exponential,
    Matern,
    RationalQuadratic,
    Periodic,
    Cosine,
    Sigmoid,
    reserved=WORDS,
)


def named_kernel(node: ast.expr) -> Kernel:
    """The kernel that `name` or `name(parameter=number, ...)` stands for."""
    kind = KERNELS[name_of(node) or ""]
    if kind is RBF and isinstance(node, ast.Call):
        given = {keyword.arg for keyword in node.keywords}
        if given == {"length"} and not node.args:
            kind = RBFByLength
        elif given - {"gamma"}:
            raise mistake(node, "rbf takes gamma or length, which are tied by γ = 1/(2ℓ²).")
    return construct(kind, node)
