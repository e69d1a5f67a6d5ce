"""Support vector regression: t − ε − ξ ≤ f(x) ≤ t + ε + ξ."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kernelviz.maths.arrays import Floats
from kernelviz.maths.kernels import Kernel
from kernelviz.maths.methods.base import Method
from kernelviz.maths.methods.support_vectors import COST, FORMULA, SupportVectorModel
from kernelviz.maths.models import KernelRegressor
from kernelviz.maths.numerics import libsvm
from kernelviz.maths.numerics.machines import solve_machines
from kernelviz.maths.numerics.margin_problem import MarginProblem
from kernelviz.maths.parameters import Parameter, parameter

TUBE = Parameter("ε", "Points within ε of the curve cost nothing.", (0.001, 2), (0, 1e12))


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class SVRModel(SupportVectorModel, KernelRegressor):
    epsilon: float

    def bands(self, P: Floats) -> list[Floats]:
        return [np.full(len(P), self.epsilon)]


def tube_problem(t: Floats, C: float, epsilon: float) -> MarginProblem:
    points = np.tile(np.arange(len(t)), 2)  # each is constrained from below and from above
    signs = np.repeat([1.0, -1.0], len(t))
    unit = min(float(np.ptp(t)), 1) or 1  # small targets need a finer tolerance
    return MarginProblem(points, signs, signs * t[points] - epsilon, C, unit=unit)


@dataclass(frozen=True)
class SVR(Method):
    name = "svr"
    title = "Support vector regression"
    task = "regression"
    formula = FORMULA
    has_support_vectors = True
    has_slack = True
    band_names = ("ε-tube",)

    C: float = parameter(1, COST)
    epsilon: float = parameter(0.1, TUBE)

    def solve(self, kernel: Kernel, X: Floats, y: NDArray[Any]) -> SVRModel:
        problem = tube_problem(y, self.C, self.epsilon)
        solved = solve_machines(
            kernel, X, [problem], lambda k: libsvm.svr(k, X, y, problem, self.epsilon)
        )
        return SVRModel.of(kernel, X, solved, [problem], epsilon=self.epsilon)
