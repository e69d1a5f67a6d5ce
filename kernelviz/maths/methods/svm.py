"""The support vector classifier: t·f(x) ≥ 1 − ξ, with one machine for each pair of classes.

A hard margin allows no slack ξ.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kernelviz.maths.arrays import Floats, Ints
from kernelviz.maths.kernels import Kernel, Linear
from kernelviz.maths.methods.base import Method, encode
from kernelviz.maths.methods.support_vectors import COST, FORMULA, SupportVectorModel
from kernelviz.maths.models import KernelClassifier
from kernelviz.maths.numerics import libsvm
from kernelviz.maths.numerics.centring import far_form
from kernelviz.maths.numerics.decision import class_pairs
from kernelviz.maths.numerics.free_margin import solve_for_margins
from kernelviz.maths.numerics.machines import solve_machines
from kernelviz.maths.numerics.margin_problem import Machines, MarginProblem
from kernelviz.maths.parameters import parameter, switch

# At a large C, LIBSVM leaves points up to this far off their margins. Its answers are kept all the
# same, since they are the ones that the books and scikit-learn give.
ALLOWANCE = 0.03
HARD_BUDGET = 0.5  # with Σα this small no α reaches its bound, so no point gets any slack


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class SVMModel(SupportVectorModel, KernelClassifier):
    pairwise: bool = True

    @cached_property
    def _pairs(self) -> list[tuple[int, int]]:
        return class_pairs(len(self.classes))

    def _classes_of(self, machine: int) -> tuple[int, int]:
        return self._pairs[machine]


def duels(members: Ints) -> Iterator[tuple[Ints, Floats]]:
    """For each pair of classes, their points and targets: +1 for the later class."""
    for earlier, later in class_pairs(members.max() + 1):
        points = np.flatnonzero((members == earlier) | (members == later))
        yield points, np.where(members[points] == later, 1.0, -1.0)


@dataclass(frozen=True)
class SVM(Method):
    name = "svm"
    title = "Support vector machine"
    task = "classification"
    formula = FORMULA
    has_support_vectors = True
    has_margins = True
    has_slack = True

    C: float = parameter(1, COST)
    balanced: float = switch(
        "Balance the classes", "Each class's errors weigh the same in all, however few its points."
    )
    hard: float = switch("Hard margin", "No point may lie inside the margin, as if C were ∞.")

    @property
    def is_balanced(self) -> bool:
        return bool(self.balanced and not self.hard)

    @property
    def has_hard_margin(self) -> bool:
        return bool(self.hard)

    @property
    def unused(self) -> tuple[str, ...]:
        return ("C", "balanced") if self.hard else ()

    def solve(self, kernel: Kernel, X: Floats, y: NDArray[Any]) -> SVMModel:
        classes, members = encode(y)
        solved, problems = (self._hard if self.hard else self._soft)(kernel, X, members)
        far = far_form(solved.scores)
        return SVMModel.of(kernel, X, solved, problems, classes=classes, far_contest=far)

    def _soft(
        self, kernel: Kernel, X: Floats, members: Ints
    ) -> tuple[Machines, list[MarginProblem]]:
        counts = np.bincount(members)
        # Rounded as scikit-learn rounds it: where every α is at its bound, the last digit picks b.
        balancing = len(X) / (len(counts) * counts)
        emphasis = balancing if self.balanced else np.ones(len(counts))
        problems = [
            MarginProblem(
                points,
                t,
                np.ones(len(t)),
                self.C,
                allowance=ALLOWANCE,
                emphasis=emphasis[members[points]],
            )
            for points, t in duels(members)
        ]
        solved = solve_machines(
            kernel, X, problems, lambda k: libsvm.svc(k, X, members, self.C, emphasis)
        )
        return solved, problems

    def _hard(
        self, kernel: Kernel, X: Floats, members: Ints
    ) -> tuple[Machines, list[MarginProblem]]:
        problems = [
            MarginProblem(points, t, np.zeros(len(t)), C=1, budget=HARD_BUDGET)
            for points, t in duels(members)
        ]
        means = "a straight boundary" if isinstance(kernel, Linear) else kernel
        # "Clear", since a margin within the rounding error counts as none.
        refusal = f"These classes cannot be separated by {means} with a clear margin."
        return solve_for_margins(kernel, X, problems, lambda: refusal)
