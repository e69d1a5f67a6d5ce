"""ν-support vector regression: the least ½‖w‖² + C (νNε + Σ ξ), over the tube's half-width ε too.

At most νN points lie outside the tube, and unless ε is 0 at least νN are support vectors.
"""

from dataclasses import dataclass, replace
from typing import Any

from numpy.typing import NDArray

from kernelviz.maths.arrays import Floats
from kernelviz.maths.kernels import Kernel
from kernelviz.maths.methods.base import Method
from kernelviz.maths.methods.support_vectors import COST, FORMULA, share
from kernelviz.maths.methods.svr import SVRModel, tube_problem
from kernelviz.maths.models import Statistic
from kernelviz.maths.numerics import libsvm
from kernelviz.maths.numerics.machines import scores_at_constraints, solve_machines
from kernelviz.maths.parameters import parameter

SHARE = share(
    "At most this share of the points lies outside the tube. A larger ν narrows it.", most=1
)


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class NuSVRModel(SVRModel):
    def statistics(self) -> list[Statistic]:
        return [Statistic("epsilon", "ε", self.epsilon), *super().statistics()]


@dataclass(frozen=True)
class NuSVR(Method):
    name = "nu_svr"
    title = "ν-support vector regression"
    task = "regression"
    formula = FORMULA
    has_support_vectors = True
    has_slack = True
    band_names = ("ε-tube",)

    nu: float = parameter(0.5, SHARE)
    C: float = parameter(1, COST)

    def solve(self, kernel: Kernel, X: Floats, y: NDArray[Any]) -> NuSVRModel:
        problem = replace(tube_problem(y, self.C, epsilon=0), budget=self.C * self.nu * len(X))
        solved = solve_machines(
            kernel, X, [problem], lambda k: libsvm.nu_svr(k, X, y, problem, self.nu)
        )
        (f,) = scores_at_constraints(solved.scores, X, [problem])
        epsilon = max(problem.give(f), 0.0)
        same = tube_problem(y, self.C, epsilon)
        return NuSVRModel.of(kernel, X, solved, [same], epsilon=epsilon)
