"""The one-class SVM: f(x) ≥ −ξ, with weights from 0 to 1 that sum to νN."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kernelviz.maths.arrays import Floats
from kernelviz.maths.kernels import Kernel
from kernelviz.maths.methods.base import Group, Method
from kernelviz.maths.methods.support_vectors import FORMULA, SupportVectorModel, share
from kernelviz.maths.models import KernelClassifier, Statistic
from kernelviz.maths.numerics import libsvm
from kernelviz.maths.numerics.machines import solve_machines
from kernelviz.maths.numerics.margin_problem import MarginProblem
from kernelviz.maths.numerics.one_class import score_unit, with_boundary_inside
from kernelviz.maths.parameters import parameter

SHARE = share("About this share of the points is left outside.")
OUTSIDE, INSIDE = -1, 1


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class OneClassModel(SupportVectorModel, KernelClassifier):
    def statistics(self) -> list[Statistic]:
        outside = Statistic(
            "outside", "Points outside", self._outside, f"{self._outside:,} outside"
        )
        return [self.support_count, outside]

    @cached_property
    def _outside(self) -> int:
        return self.errors(self.points, np.full(len(self.points), INSIDE))


@dataclass(frozen=True)
class OneClass(Method):
    name = "one_class"
    title = "One-class SVM"
    task = "unsupervised"
    formula = FORMULA
    has_support_vectors = True
    has_slack = True

    nu: float = parameter(0.1, SHARE)

    @property
    def groups(self) -> tuple[Group, ...]:
        return Group("outside", is_background=True), Group("inside")

    def solve(self, kernel: Kernel, X: Floats, y: NDArray[Any]) -> OneClassModel:
        total = self.nu * len(X)
        problem = MarginProblem(
            points=np.arange(len(X)),
            signs=np.ones(len(X)),
            margins=np.zeros(len(X)),
            C=1,
            total=total,
            unit=total * score_unit(kernel, X),
        )
        machines = solve_machines(
            kernel, X, [problem], lambda k: libsvm.one_class(k, X, problem, self.nu)
        )
        solved = machines._replace(scores=with_boundary_inside(machines, X, problem))
        classes = np.array([OUTSIDE, INSIDE])
        return OneClassModel.of(kernel, X, solved, [problem], classes=classes, pairwise=True)
