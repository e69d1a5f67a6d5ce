"""The one problem behind all the support vector methods."""

from dataclasses import dataclass
from math import ceil, floor
from typing import NamedTuple

import numpy as np

from kernelviz.maths.arrays import Floats, Ints
from kernelviz.maths.numerics.expansion import Expansion

SOLVER_TOLERANCE = 1e-3  # LIBSVM's own: how far a point may lie on the wrong side of its margin


@dataclass(frozen=True, eq=False)
class MarginProblem:
    """Minimise ½‖w‖² + C Σ ξ + total·b, where sign·f(x) ≥ margin − ξ and ξ ≥ 0 for each constraint.

    In the dual each constraint has a multiplier 0 ≤ α ≤ C, and the weights sign·α sum to `total`.

    With a `budget`, every margin gives way by one more unknown s, which costs budget·s. The α then
    sum to the budget.
    """

    points: Ints  # the training point of each constraint
    signs: Floats
    margins: Floats
    C: float
    total: float = 0
    budget: float = 0
    unit: float = 1  # the size of f that tolerances are relative to
    allowance: float = 0.005  # the violation, in units, beyond which an answer is not optimal
    emphasis: Floats | float = 1  # multiplies C, for each constraint

    @property
    def costs(self) -> Floats:
        """The C of each constraint."""
        return np.broadcast_to(self.C * self.emphasis, self.signs.shape)

    @property
    def tolerance(self) -> float:
        return SOLVER_TOLERANCE * self.unit

    @property
    def _bias_range(self) -> tuple[float, float]:
        """The constants f that would meet every constraint."""
        low = self.margins[self.signs > 0].max(initial=-np.inf)
        return float(low), float(-self.margins[self.signs < 0].max(initial=-np.inf))

    @property
    def constant_solution(self) -> float | None:
        """A constant f that costs nothing, as when a tube holds every point, if there is one."""
        low, high = self._bias_range
        return (low + high) / 2 if low <= high and not (self.total or self.budget) else None

    def multipliers(self, weights: Floats) -> Floats:
        return np.maximum(self.signs * weights[self.points], 0)

    def give(self, f: Floats) -> float:
        """The best s, given f at each constraint: it leaves budget/C of them short."""
        if not self.budget:
            return 0
        shortfalls = np.sort(self.margins - self.signs * f)[::-1]
        count = self.budget / self.C
        return float(shortfalls[ceil(count) - 1] + shortfalls[floor(count)]) / 2

    @property
    def has_free_margin(self) -> bool:
        """Whether the whole margin, ρ = −s, is its own to choose."""
        return bool(self.budget) and not self.margins.any()

    def is_too_coarse(self, f: Floats) -> bool:
        """Whether a free margin has come out far below the unit of its tolerances."""
        return self.has_free_margin and -self.give(f) < self.unit / 2

    def excess(self, f: Floats) -> Floats:
        """How far beyond its margin each constraint is met, given f there."""
        return self.signs * f - self.margins + self.give(f)

    def violation(self, weights: Floats, f: Floats) -> float:
        """How far from optimal these weights (N,) are, given f at each constraint.

        At the optimum no point with α < C is within its margin, and none with α > 0 is beyond it.
        """
        alpha = self.multipliers(weights)
        excess = self.excess(f)
        within = np.where(alpha < self.costs * (1 - 1e-12), -excess, 0)
        beyond = np.where(alpha > 0, excess, 0)
        unspent = 1 - alpha.sum() / self.budget if self.budget else 0  # allowed only if s is 0
        return max(float(np.maximum(within, beyond).max()), abs(unspent * self.give(f)))


class Machines(NamedTuple):
    """The solutions of S margin problems."""

    weights: Floats  # (N, S): sign·α
    scores: Expansion  # f, in a form that keeps its digits
    converged: bool
