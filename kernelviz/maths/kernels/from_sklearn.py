"""The kernels of sklearn.gaussian_process. Nothing imports that until it is given one."""

from copy import deepcopy
from dataclasses import dataclass
from functools import reduce
from math import inf, sqrt
from operator import add
from typing import Any

import numpy as np

from kernelviz.errors import InputError
from kernelviz.maths.arrays import Floats
from kernelviz.maths.kernels.base import Function
from kernelviz.maths.kernels.dot_product import DEGREE
from kernelviz.maths.kernels.letters import where_clause
from kernelviz.maths.kernels.stationary import SMOOTHNESS
from kernelviz.maths.numerics.wide import Wide
from kernelviz.maths.parameters import number_text


@dataclass(frozen=True)
class Wrapped(Function):
    """One that has no equal here. scikit-learn works out its values, a whole matrix at a time."""

    formula = r"\text{a kernel from scikit-learn}"

    description: str

    @classmethod
    def of(cls, kernel: Any) -> "Wrapped":
        return cls(deepcopy(kernel).__call__, repr(kernel))  # the caller may yet change theirs

    def values(self, X: Floats, Y: Floats) -> Wide:
        if len(X) == 0 or len(Y) == 0:
            return Wide(np.empty((len(X), len(Y))))
        try:
            K = np.asarray(self.function(X, Y), dtype=float)
        except (TypeError, ValueError) as error:
            raise InputError(f"The kernel {self} failed on these points: {error}") from error
        if K.shape != (len(X), len(Y)):
            raise InputError(f"The kernel {self} does not give one number for two points.")
        return Wide(K)

    def __str__(self) -> str:
        return self.description


def is_kernel(kernel: object) -> bool:
    return hasattr(kernel, "clone_with_theta") and not isinstance(kernel, type)


def split_noise(kernel: Any) -> tuple[Any, float]:
    """The kernel without the WhiteKernels that are added to it, and the sum of their variances.

    Any other kernel, text included, comes back as it is, with 0.
    """
    if not is_kernel(kernel):
        return kernel, 0
    from sklearn.gaussian_process import kernels as sk

    terms = _terms(kernel)
    variances = [term.noise_level for term in terms if type(term) is sk.WhiteKernel]
    signal = [term for term in terms if type(term) is not sk.WhiteKernel]
    if not variances:
        return kernel, 0
    return reduce(add, signal or [sk.ConstantKernel(0)]), float(sum(variances))


def refuse_noise(kernel: Any) -> None:
    """A WhiteKernel tells a row from a copy of that row, which no function of two points can."""
    from sklearn.gaussian_process import kernels as sk

    parts = [kernel, *kernel.get_params().values()]
    if any(isinstance(part, sk.WhiteKernel) for part in parts):
        variance = split_noise(kernel)[1]
        noise = f"{sqrt(variance):.6g}" if variance else "…"
        raise InputError(
            "A WhiteKernel is noise on the observations, not a function of two points. "
            f"Leave it out of the kernel, and use the method gp(noise={noise})."
        )


def text_of(kernel: Any, columns: int | None) -> str:
    """The text form of the same kernel. Raises InputError if there is none.

    ExpSineSquared is `periodic` only for one column. Otherwise it is written out as a formula.
    """
    letters: dict[str, float] = {}
    expression = _expression(kernel, columns, letters)
    return expression + where_clause(letters)


def _terms(kernel: Any) -> list[Any]:
    from sklearn.gaussian_process import kernels as sk

    return _terms(kernel.k1) + _terms(kernel.k2) if type(kernel) is sk.Sum else [kernel]


def _expression(kernel: Any, columns: int | None, letters: dict[str, float]) -> str:
    """It adds the values of any letters that it uses to `letters`."""
    from sklearn.gaussian_process import kernels as sk

    def inner(part: Any) -> str:
        return f"({_expression(part, columns, letters)})"

    match type(kernel):  # exactly, since a subclass may compute anything
        case sk.Sum:
            return f"{inner(kernel.k1)} + {inner(kernel.k2)}"
        case sk.Product:
            return f"{inner(kernel.k1)}*{inner(kernel.k2)}"
        case sk.ConstantKernel:
            return number_text(kernel.constant_value)
        case sk.RBF:
            return f"rbf(length={_lengths(kernel)})"
        case sk.Matern if kernel.nu == inf:
            return f"rbf(length={_lengths(kernel)})"
        case sk.Matern if kernel.nu in SMOOTHNESS.choices:
            return f"matern(nu={number_text(kernel.nu)}, length={_lengths(kernel)})"
        case sk.RationalQuadratic:
            alpha = number_text(kernel.alpha)
            return f"rational_quadratic(alpha={alpha}, length={_lengths(kernel)})"
        case sk.ExpSineSquared if columns == 1:
            return f"periodic(period={number_text(kernel.periodicity)}, length={_lengths(kernel)})"
        case sk.ExpSineSquared:
            number = len(letters) // 2 + 1 if letters else ""
            letters[f"p{number}"] = kernel.periodicity
            letters[f"ell{number}"] = kernel.length_scale
            return f"exp(-2*sin(pi*norm(x-y)/p{number})^2/ell{number}^2)"
        case sk.DotProduct:
            return _polynomial(kernel, 1) if kernel.sigma_0 else "linear"
        case sk.Exponentiation:
            if type(kernel.kernel) is sk.DotProduct and kernel.exponent in DEGREE.choices:
                return _polynomial(kernel.kernel, kernel.exponent)
            return f"{inner(kernel.kernel)}^{number_text(kernel.exponent)}"
    raise InputError(f"{kernel} has no text form.")


def _lengths(kernel: Any) -> str:
    return f"({', '.join(map(number_text, np.ravel(kernel.length_scale)))})"


def _polynomial(dot_product: Any, degree: float) -> str:
    return f"poly(degree={number_text(degree)}, c={number_text(dot_product.sigma_0**2)})"
