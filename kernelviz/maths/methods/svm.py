"""Support vector machines: f(x) = Σ aₙ k(x, xₙ) + b with the least ½‖w‖² + C Σ ξ."""

from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kernelviz.maths.arrays import EPSILON, Floats, Ints
from kernelviz.maths.kernels import Kernel
from kernelviz.maths.methods.base import Method, encode
from kernelviz.maths.models import Classifier, Regressor
from kernelviz.maths.numerics import libsvm
from kernelviz.maths.numerics.centring import dual_form, far_form, without_constant
from kernelviz.maths.numerics.expansion import Expansion
from kernelviz.maths.numerics.grid.chebyshev import evaluate
from kernelviz.maths.numerics.machines import Machines, solve_machines
from kernelviz.maths.numerics.margin_problem import MarginProblem
from kernelviz.maths.numerics.precision import TOLERANCE, OutOfReach, some
from kernelviz.maths.parameters import Parameter, parameter

COST = Parameter("C", "A larger C forgives fewer errors and narrows the margin.", (0.01, 10_000))
OUTSIDE = Parameter(
    "ν", "About this share of the points is left outside.", (0.01, 0.99), (1e-6, 0.999), False
)
TUBE = Parameter("ε", "Points within ε of the curve cost nothing.", (0.001, 2), (0, 1e12))
# At a large C, LIBSVM leaves points up to this far off their margins. Its answers are kept all the
# same, since they are the ones that the books and scikit-learn give.
ALLOWANCE = 0.03
FORMULA = r"f(x) = \sum_{n \in SV} a_n\, k(x, x_n) + b"


@dataclass(frozen=True)
class SVM(Method):
    """With more than two classes, one machine for each pair, and a vote."""

    name = "svm"
    title = "Support vector machine"
    task = "classification"
    formula = FORMULA

    C: float = parameter(1, COST)

    def solve(self, kernel: Kernel, X: Floats, y: NDArray[Any]) -> Classifier:
        """t·f(x) ≥ 1 − ξ, where t is +1 for the later class of a pair and −1 for the earlier."""
        classes, members = encode(y)
        problems = []
        for earlier, later in combinations(range(len(classes)), 2):
            points = np.flatnonzero((members == earlier) | (members == later))
            t = np.where(members[points] == later, 1.0, -1.0)
            problems.append(MarginProblem(points, t, np.ones(len(t)), self.C, allowance=ALLOWANCE))
        machines = solve_machines(kernel, X, problems, lambda k: self._by_libsvm(k, X, members))
        return Classifier(
            **_fields(machines, kernel, X),
            far_contest=far_form(machines.scores),
            classes=classes,
            pairwise=True,
        )

    def _by_libsvm(self, kernel: Kernel, X: Floats, members: Ints) -> Machines:
        solution = libsvm.solve("SVC", kernel, X, members, C=self.C)
        against = libsvm.dense_weights(solution, len(X))  # a column for each other class
        of_class = [np.flatnonzero(members == k) for k in range(members.max() + 1)]
        pairs = list(combinations(range(len(of_class)), 2))
        weights = np.zeros((len(X), len(pairs)), order="F")
        for column, (a, b) in zip(weights.T, pairs, strict=True):
            column[of_class[a]] = against[of_class[a], b - 1]
            column[of_class[b]] = against[of_class[b], a]
        # Ours are positive for the later class; scikit-learn's only when there are just two.
        sign = 1 if len(pairs) == 1 else -1
        scores = Expansion.of(kernel, X, sign * weights, sign * solution.intercepts)
        return Machines(scores.weights, scores, solution.converged)


def _one_by_libsvm(
    estimator: str, kernel: Kernel, X: Floats, y: Floats | None, **settings: float
) -> Machines:
    solution = libsvm.solve(estimator, kernel, X, y, **settings)
    weights = libsvm.dense_weights(solution, len(X))
    return Machines(
        weights, Expansion.of(kernel, X, weights, solution.intercepts), solution.converged
    )


def _fields(machines: Machines, kernel: Kernel, X: Floats) -> dict[str, Any]:
    return {
        "expansion": dual_form(kernel, X, machines.weights, machines.scores),
        "rewritten": machines.scores,
        "is_sparse": True,
        "converged": machines.converged,
    }


@dataclass(frozen=True)
class OneClass(Method):
    """Its classes are −1 for outside and +1 for inside."""

    name = "one_class"
    title = "One-class SVM"
    task = "description"
    formula = FORMULA

    nu: float = parameter(0.1, OUTSIDE)

    def solve(self, kernel: Kernel, X: Floats, y: NDArray[Any]) -> Classifier:
        """f(x) ≥ −ξ, with weights from 0 to 1 that sum to νN."""
        total = self.nu * len(X)
        unit = total * _spread(kernel, X)
        problem = MarginProblem(
            np.arange(len(X)), np.ones(len(X)), np.zeros(len(X)), 1, total, unit
        )

        def by_libsvm(k: Kernel) -> Machines:
            return _one_by_libsvm("OneClassSVM", k, X, None, nu=self.nu, tol=problem.tolerance)

        machines = _with_boundary_inside(
            solve_machines(kernel, X, [problem], by_libsvm), X, problem
        )
        return Classifier(**_fields(machines, kernel, X), classes=np.array([-1, 1]), pairwise=True)


def _spread(kernel: Kernel, X: Floats) -> float:
    """About how much f varies over the points, for each unit of weight."""
    K = without_constant(kernel, X).gram(some(X))
    spread, size = float(np.median(np.ptp(K, axis=1))), float(np.abs(K).max())
    if spread < EPSILON / TOLERANCE * size and not kernel.is_mercer and np.ptp(X, axis=0).any():
        raise OutOfReach(kernel)
    return (spread or size or 1) / max(len(K), 10)


def _with_boundary_inside(machines: Machines, X: Floats, problem: MarginProblem) -> Machines:
    """A solver leaves the points of the boundary a hair to either side of it. Moving b by that hair
    puts them all inside, so only points of full weight can be outside, and those are at most νN."""
    scores, hair = machines.scores, problem.allowance * problem.unit
    f = evaluate(scores.pruned(), X, typical=problem.unit)[0]
    has_no_direction = np.abs(f).max() <= hair and abs(scores.bias.plain()[0]) <= hair
    if has_no_direction and not scores.kernel.level(X[0]):  # w = 0: all of the plane is boundary
        return machines._replace(scores=scores.times(0).shifted(hair / 1000))
    lowest = f[machines.weights[:, 0] < problem.C].min(initial=0)
    clearance = max(hair / 1000, 100 * scores.rounding(some(X)).max())
    return machines._replace(scores=scores.shifted(clearance - lowest))


@dataclass(frozen=True)
class SVR(Method):
    name = "svr"
    title = "Support vector regression"
    task = "regression"
    formula = FORMULA

    C: float = parameter(1, COST)
    epsilon: float = parameter(0.1, TUBE)

    def solve(self, kernel: Kernel, X: Floats, y: NDArray[Any]) -> Regressor:
        """Two constraints for each point: t − ε − ξ ≤ f(x) ≤ t + ε + ξ."""
        signs, t = np.repeat([1.0, -1.0], len(X)), np.tile(y, 2)
        unit = min(float(np.ptp(y)), 1) or 1
        points = np.tile(np.arange(len(X)), 2)
        problem = MarginProblem(points, signs, signs * t - self.epsilon, self.C, unit=unit)

        def by_libsvm(k: Kernel) -> Machines:
            return _one_by_libsvm(
                "SVR", k, X, y, C=self.C, epsilon=self.epsilon, tol=problem.tolerance
            )

        return Regressor(**_fields(solve_machines(kernel, X, [problem], by_libsvm), kernel, X))
