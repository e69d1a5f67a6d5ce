"""The kernels that have a name. An entry here gives one its text form, controls and tests."""

import ast
from copy import copy

from kernelviz.errors import InputError
from kernelviz.maths.kernels.anisotropic import Anisotropic, Isotropic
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
from kernelviz.maths.syntax import construct, mistake, name_of, number_of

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
    if isinstance(node, ast.Call) and issubclass(kind, Isotropic):
        for keyword in node.keywords:
            if keyword.arg == "length" and isinstance(keyword.value, ast.Tuple):
                return _anisotropic(kind, node, keyword, keyword.value.elts)
    return construct(kind, node)


def _anisotropic(
    kind: type[Isotropic], call: ast.Call, length: ast.keyword, items: list[ast.expr]
) -> Anisotropic:
    """For a call with `length=(a, b, …)`."""
    unit_call = copy(call)
    unit_length = ast.keyword("length", ast.copy_location(ast.Constant(1), length))
    unit_call.keywords = [unit_length if other is length else other for other in call.keywords]
    unit = construct(kind, unit_call)
    lengths = tuple(number_of("length", item) for item in items)
    try:
        return Anisotropic(unit, lengths)
    except InputError as error:
        raise mistake(length, str(error)) from None
