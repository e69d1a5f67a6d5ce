"""The constants, variables and functions that a typed formula may use."""

import math
from collections.abc import Callable
from functools import reduce
from typing import Any

import numpy as np

from kernelviz.maths.arrays import Floats
from kernelviz.maths.numerics.wide import Wide, exp

CONSTANTS = {"pi": math.pi, "e": math.e}
VARIABLES = {"x", "y", *(f"{point}{i}" for point in "xy" for i in range(1, 10))}


def _fold(combine: np.ufunc, vector: Floats) -> Any:
    """Combine a vector's components into one number."""
    return reduce(combine, vector)[None] if vector.ndim else vector


def _product(u: Wide) -> Wide:
    mantissa, exponent = np.broadcast_arrays(u.mantissa, u.exponent)
    return Wide(_fold(np.multiply, mantissa), _fold(np.add, exponent))


def _extreme(pick: np.ufunc) -> Callable[..., Any]:
    return lambda *values: _fold(pick, *values) if len(values) == 1 else reduce(pick, values)


TRIGONOMETRIC = ("sin", "cos", "tan", "asin", "acos", "atan", "sinh", "cosh", "tanh")
ELEMENTWISE = ("log", "sign", *TRIGONOMETRIC)
# name: (function, fewest arguments, most arguments)
FUNCTIONS: dict[str, tuple[Callable[..., Any], int, int]] = {
    **{name: (getattr(np, name), 1, 1) for name in ELEMENTWISE},
    "exp": (exp, 1, 1),
    "dot": (lambda u, v: _fold(np.add, u * v), 2, 2),
    "norm": (lambda u: np.sqrt(_fold(np.add, u * u)), 1, 1),
    "sum": (lambda u: _fold(np.add, u), 1, 1),
    "min": (_extreme(np.minimum), 1, 9),
    "max": (_extreme(np.maximum), 1, 9),
}
WITHOUT_UNDERFLOW: dict[str, Callable[[Wide], Wide]] = {
    "sqrt": lambda u: u ** Wide(0.5),
    "abs": lambda u: Wide(np.abs(u.mantissa), u.exponent),
    "prod": _product,
}
WORDS = frozenset({*VARIABLES, *CONSTANTS, *FUNCTIONS, *WITHOUT_UNDERFLOW})
