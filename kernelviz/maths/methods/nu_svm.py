"""The ν-SVM: the least ½‖w‖² − νNρ + Σ ξ, where t·f(x) ≥ ρ − ξ.

At most νN points lie inside the margin, and at least νN are support vectors. f is divided by ρ, so
it is the usual SVM with C = 1/ρ.
"""

from dataclasses import dataclass
from math import floor, log10
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kernelviz.errors import InputError
from kernelviz.maths.arrays import Floats, Ints
from kernelviz.maths.kernels import Kernel
from kernelviz.maths.methods.base import Method, encode
from kernelviz.maths.methods.support_vectors import FORMULA, share
from kernelviz.maths.methods.svm import SVMModel, duels
from kernelviz.maths.models import Statistic
from kernelviz.maths.numerics.centring import far_form
from kernelviz.maths.numerics.free_margin import share_with_margin, solve_for_margins
from kernelviz.maths.numerics.margin_problem import MarginProblem
from kernelviz.maths.parameters import parameter

SHARE = share("At most this share of the points lies inside the margin. A larger ν widens it.")
ADVICE_STEP = 0.05  # a ν that is advised is a round number, and safely past the least


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class NuSVMModel(SVMModel):
    def statistics(self) -> list[Statistic]:
        if len(self.problems) > 1:
            return super().statistics()
        cost = Statistic("equivalent_C", "C of the same SVM", self.problems[0].C)
        return [*super().statistics(), cost]


@dataclass(frozen=True)
class NuSVM(Method):
    name = "nu_svm"
    title = "ν-SVM"
    task = "classification"
    formula = FORMULA
    has_support_vectors = True
    has_margins = True
    has_slack = True

    nu: float = parameter(0.3, SHARE)

    def solve(self, kernel: Kernel, X: Floats, y: NDArray[Any]) -> NuSVMModel:
        classes, members = encode(y)
        self._require_feasible(members)
        problems = [
            MarginProblem(points, t, np.zeros(len(t)), C=1, budget=self.nu * len(t))
            for points, t in duels(members)
        ]

        def refusal() -> str:
            which = "the classes" if len(classes) == 2 else "two of the classes"
            return (
                f"With {kernel.short_text} {which} overlap so much that ν = {self.nu:g} leaves no "
                f"margin, as far as double precision can tell: {self._advice(kernel, X, members)}."
            )

        solved, problems = solve_for_margins(kernel, X, problems, refusal)
        far = far_form(solved.scores)
        return NuSVMModel.of(kernel, X, solved, problems, classes=classes, far_contest=far)

    def _require_feasible(self, members: Ints) -> None:
        counts = np.bincount(members)
        bound = _greatest_share(members)
        if self.nu >= bound * (1 - 1e-9):
            last_digit = 10.0 ** (floor(log10(bound)) - 2)
            raise InputError(
                f"With classes of {counts.min():,} and {counts.max():,} points, "
                f"ν must be below {floor(bound / last_digit + 1e-9) * last_digit:.3g}. "
                "svm has no such limit."
            )

    def _advice(self, kernel: Kernel, X: Floats, members: Ints) -> str:
        least = max(share_with_margin(kernel, X, members), self.nu) + ADVICE_STEP / 5
        enough = ADVICE_STEP * (floor(least / ADVICE_STEP) + 1)
        if enough < _greatest_share(members):
            return f"try ν = {enough:g}"
        return "try svm, or a more flexible kernel"


def _greatest_share(members: Ints) -> float:
    """Each class of a pair supplies half of Σα = νN, and each of its points at most 1."""
    counts = np.bincount(members)
    return float(2 * counts.min() / (counts.min() + counts.max()))
