"""A margin problem solved by Mehrotra's interior-point method.

LIBSVM holds the kernel in single precision and moves two weights at a time. Newton steps on w need
neither, so features of very different sizes cost no digits and no time.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from kernelviz.maths.arrays import Bools, Floats
from kernelviz.maths.interrupt import checkpoint
from kernelviz.maths.numerics.margin_problem import MarginProblem

MAX_STEPS = 200  # most problems take 10 to 30
SETTLED = 1e-7  # how nearly each constraint must be either met exactly or without a multiplier
DUAL_SETTLED = 1e-6  # the same in the dual, where rounding leaves fewer digits
JITTER = 1e-13  # of K's largest value: added to its diagonal, it outweighs K's rounding
CAUTION = 0.99  # the share of the way to the nearest bound that a step may go


class PrimalSolution(NamedTuple):
    w: Floats
    b: float
    alpha: Floats


class _Point(NamedTuple):
    """All the unknowns, or a step in them."""

    z: Floats  # w and b, in the coordinates that `solve_primal` chooses; in the dual, b alone
    alpha: Floats
    room: Floats  # C − α
    excess: Floats  # how far beyond its margin a point lies
    slack: Floats  # ξ

    @property
    def gap(self) -> float:
        return float(self.alpha @ self.excess + self.room @ self.slack)

    def moved(self, step: "_Point", caution: float) -> "_Point":
        """As much of the step as keeps all but z positive."""
        shrinking = max(float((-d / v).max()) for v, d in zip(self[1:], step[1:], strict=True))
        share = caution / max(shrinking, caution)
        return _Point(*(value + share * change for value, change in zip(self, step, strict=True)))


def solve_primal(problem: MarginProblem, Phi: Floats) -> PrimalSolution | None:
    """None if it does not settle. Φ has a row for every training point."""
    from scipy.linalg import solve_triangular

    count = len(problem.points)
    features = Phi.shape[1]
    constraints = problem.signs[:, None] * np.column_stack([Phi[problem.points], np.ones(count)])
    prices = [*np.zeros(features), problem.total]
    if problem.budget:  # s is one more unknown, after w and b
        constraints = np.column_stack([constraints, np.ones(count)])
        prices.append(problem.budget)
    penalty = np.eye(features, len(prices))
    # In the coordinates z = R·(w, b) the columns are orthonormal, whatever the features' sizes.
    R = np.linalg.qr(np.vstack([constraints, penalty / np.sqrt(problem.C)]), mode="r")
    # Taken from Q, rows that are tiny beside the others would be lost in its rounding.
    A, B = (solve_triangular(R, rows.T, trans=1).T for rows in (constraints, penalty))
    pull = solve_triangular(R, prices, trans=1)
    with np.errstate(all="ignore"):
        found = _follow_central_path(
            problem, len(pull), lambda at: _InPrimal(problem, at, A, B, pull)
        )
    if found is None:
        return None
    *w, b = solve_triangular(R, found.z)[: features + 1]
    at_zero, at_C = _at_bounds(problem, found)
    alpha = np.select([at_zero, at_C], [0, problem.costs], found.alpha)
    return PrimalSolution(np.array(w), float(b), alpha)


def solve_dual(problem: MarginProblem, K: Floats) -> tuple[Floats, float] | None:
    """α and b, for a problem with no budget. None if it does not settle.

    They are for predicting: no α is quite at its bound, and moving it there would move f.
    """
    try:
        with np.errstate(all="ignore"):
            found = _follow_central_path(problem, 1, lambda at: _InDual(problem, at, K))
    except np.linalg.LinAlgError:
        return None
    return (found.alpha, float(found.z[0])) if found else None


def _at_bounds(problem: MarginProblem, at: _Point) -> tuple[Bools, Bools]:
    """Which multipliers are on their way to 0, and which to C."""
    at_zero = at.alpha / at.alpha.max() < at.excess / problem.unit
    return at_zero, at.room / problem.costs < at.slack / problem.unit


def _follow_central_path(
    problem: MarginProblem, unknowns: int, linearised: Callable[[_Point], "_Newton"]
) -> _Point | None:
    half = problem.costs / 2
    start = np.full(len(half), problem.unit + np.abs(problem.margins).max())
    at = _Point(np.zeros(unknowns), half, half, start, start)
    for _ in range(MAX_STEPS):
        checkpoint()
        newton = linearised(at)
        if not np.isfinite(newton.R).all():
            return None
        if newton.is_settled():
            return at
        bold = newton.step(-at.alpha * at.excess, -at.room * at.slack)
        aim = (at.moved(bold, 1).gap / at.gap) ** 3 * at.gap / (2 * len(half))
        corrected = newton.step(
            aim - at.alpha * at.excess - bold.alpha * bold.excess,
            aim - at.room * at.slack - bold.room * bold.slack,
        )
        at = at.moved(corrected, CAUTION)
    return None


class _Newton:
    """The optimality conditions, linearised at one point."""

    settled: float
    R: Floats  # the triangular root of its linear system
    imbalance: Floats  # what the conditions on z miss by

    def __init__(self, problem: MarginProblem, at: _Point, reached: Floats) -> None:
        """`reached` is sign·f at each constraint."""
        self.problem = problem
        self.at = at
        self.shortfall = problem.margins - (reached + at.slack - at.excess)
        self.stiffness = 1 / (at.excess / at.alpha + at.slack / at.room)

    def is_settled(self) -> bool:
        at = self.at
        unit = self.problem.unit
        undecided = max(
            np.minimum(at.alpha / at.alpha.max(), at.excess / unit).max(),
            np.minimum(at.room / self.problem.costs, at.slack / unit).max(),
        )
        is_balanced = np.abs(self.imbalance).max() <= self.settled * np.linalg.norm(at.alpha)
        is_feasible = (np.abs(self.shortfall) <= self.settled * (unit + at.excess + at.slack)).all()
        return bool(undecided <= self.settled and is_balanced and is_feasible)

    def step(self, first: Floats, second: Floats) -> _Point:
        """The step that changes α·excess by `first` and room·ξ by `second`."""
        at = self.at
        z, alpha = self._solve(self.shortfall + first / at.alpha - second / at.room)
        excess = (first - at.excess * alpha) / at.alpha
        return _Point(z, alpha, -alpha, excess, (second + at.slack * alpha) / at.room)

    def _solve(self, wanted: Floats) -> tuple[Floats, Floats]:
        """The steps in z and α, for which Δα = stiffness·(wanted − sign·Δf)."""
        raise NotImplementedError


class _InPrimal(_Newton):
    """Minimise ½‖Bz‖² + C Σ ξ + pullᵀz, where Az ≥ margins − ξ."""

    settled = SETTLED

    def __init__(
        self, problem: MarginProblem, at: _Point, A: Floats, B: Floats, pull: Floats
    ) -> None:
        super().__init__(problem, at, A @ at.z)
        self.A = A
        self.imbalance = A.T @ at.alpha - B.T @ (B @ at.z) - pull
        stacked = np.vstack([np.sqrt(self.stiffness)[:, None] * A, B])
        self.R = np.asarray(np.linalg.qr(stacked, mode="r"))

    def _solve(self, wanted: Floats) -> tuple[Floats, Floats]:
        from scipy.linalg import cho_solve

        force = self.imbalance + self.A.T @ (self.stiffness * wanted)
        z = cho_solve((self.R, False), force, check_finite=False)
        return z, self.stiffness * (wanted - self.A @ z)


class _InDual(_Newton):
    """With f = Ka + b, a step solves (K + W⁻¹)Δa + Δb = targets. W is each point's stiffness."""

    settled = DUAL_SETTLED

    def __init__(self, problem: MarginProblem, at: _Point, K: Floats) -> None:
        a = np.bincount(problem.points, problem.signs * at.alpha)
        super().__init__(problem, at, problem.signs * (K @ a + at.z)[problem.points])
        self.imbalance = np.array([a.sum() - problem.total])
        self.W = np.bincount(problem.points, self.stiffness)
        system = K.copy()
        system[np.diag_indices(len(K))] += 1 / self.W + JITTER * K.diagonal().max()
        self.R = np.linalg.cholesky(system).T

    def _solve(self, wanted: Floats) -> tuple[Floats, Floats]:
        from scipy.linalg.lapack import dpotrs

        points, signs = self.problem.points, self.problem.signs
        targets = np.bincount(points, signs * self.stiffness * wanted) / self.W
        for_targets, for_bias = dpotrs(self.R, np.transpose([targets, np.ones(len(targets))]))[0].T
        b = (for_targets.sum() + self.imbalance) / for_bias.sum()
        a = for_targets - b * for_bias
        # wanted − sign·Δf, with Δf = targets − a/W, and in an order that cancels no large terms.
        return b, self.stiffness * (
            (wanted - signs * targets[points]) + signs * (a / self.W)[points]
        )
