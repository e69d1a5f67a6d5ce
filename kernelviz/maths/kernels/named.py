"""The kernels that have a name. An entry here gives one its text form, controls and tests."""

import ast
from collections.abc import Callable
from copy import copy

from kernelviz.errors import InputError
from kernelviz.maths.kernels.anisotropic import Anisotropic, Isotropic
from kernelviz.maths.kernels.base import Kernel
from kernelviz.maths.kernels.dot_product import Cosine, Linear, Polynomial, Sigmoid
from kernelviz.maths.kernels.letters import FIRST_VALUE, letters_in
from kernelviz.maths.kernels.stationary import (
    RBF,
    Exponential,
    Matern,
    Periodic,
    RationalQuadratic,
    RBFByLength,
)
from kernelviz.maths.kernels.vocabulary import VARIABLES, WORDS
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


def lettered(node: ast.expr) -> dict[str, ast.expr]:
    """The parameters of a named kernel that are given in free letters, as in rbf(gamma=1/s^2).

    One that takes only a few values, such as a degree, must be a number.
    """
    specs = KERNELS[name_of(node) or ""].specs()
    return {
        keyword.arg: keyword.value
        for keyword in getattr(node, "keywords", ())
        if letters_in(keyword.value)
        and _is_number(keyword.value)
        and not (keyword.arg in specs and specs[keyword.arg].choices)
    }


def _is_number(node: ast.expr) -> bool:
    names = {name_of(inner) for inner in ast.walk(node)}
    return not isinstance(node, ast.Tuple) and not names & {*VARIABLES, *KERNELS}


def named_kernel(
    node: ast.expr, value_of: Callable[[ast.expr], float] = lambda _: FIRST_VALUE
) -> Kernel:
    """The kernel that `name` or `name(parameter=number, ...)` stands for.

    `value_of` works out the `lettered` parameters. Without it, only the kernel's form is right.
    """
    if formulas := lettered(node):
        assert isinstance(node, ast.Call)
        node = copy(node)
        node.keywords = [
            _with_value(keyword, value_of(keyword.value)) if keyword.arg in formulas else keyword
            for keyword in node.keywords
        ]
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


def _with_value(keyword: ast.keyword, value: float) -> ast.keyword:
    return ast.keyword(keyword.arg, ast.copy_location(ast.Constant(value), keyword.value))


def _anisotropic(
    kind: type[Isotropic], call: ast.Call, length: ast.keyword, items: list[ast.expr]
) -> Anisotropic:
    """For a call with `length=(a, b, …)`."""
    unit_call = copy(call)
    unit_length = _with_value(length, 1)
    unit_call.keywords = [unit_length if other is length else other for other in call.keywords]
    unit = construct(kind, unit_call)
    lengths = tuple(number_of("length", item) for item in items)
    try:
        return Anisotropic(unit, lengths)
    except InputError as error:
        raise mistake(length, str(error)) from None
