"""Fitted models: what `kernelviz.fit` returns."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from kernelviz.errors import InputError
from kernelviz.maths.arrays import Floats, Ints
from kernelviz.maths.checks import as_numbers, as_points, as_targets
from kernelviz.maths.kernels import Kernel
from kernelviz.maths.numerics.decision import Decision, Verdict
from kernelviz.maths.numerics.expansion import Expansion
from kernelviz.maths.numerics.grid import decide_grid, decide_points
from kernelviz.maths.numerics.grid.chebyshev import evaluate
from kernelviz.maths.numerics.grid.pixels import PixelGrid
from kernelviz.maths.numerics.precision import require_decidable, some
from kernelviz.maths.numerics.primal import is_primal

GAVE_UP = "The solver gave up before it converged. Standardise the points or lower C."


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Model:
    expansion: Expansion  # its centres are the training points, in order
    rewritten: Expansion | None = None  # the same scores in a form that keeps more digits
    is_sparse: bool = False  # only the support vectors have weight
    converged: bool = True

    @property
    def kernel(self) -> Kernel:
        return self.expansion.kernel

    @property
    def points(self) -> Floats:
        return self.expansion.centres

    @property
    def support(self) -> Ints:
        """The indexes of the training points that have any weight."""
        return np.flatnonzero(self.expansion.weight_sizes)

    @cached_property
    def precise(self) -> Expansion:
        """The scores in the form to compute them with."""
        if not self.converged:
            raise InputError(GAVE_UP)
        return (self.rewritten or self.expansion).pruned()

    @cached_property
    def _typical_score(self) -> float:
        return float(np.abs(self.precise(some(self.points))).max())

    def scores(self, P: ArrayLike) -> Floats:
        """Σ aᵢ k(x, xᵢ) + b at each row x of P, as (n, S)."""
        return evaluate(self.precise, self._checked(P), self._typical_score).T

    def predict(self, P: ArrayLike) -> NDArray[Any]:
        return self.scores(P)

    def require_precise(self) -> None:
        """Raise OutOfReach if rounding decides the answer in a way that the solver cannot see."""

    def _checked(self, P: ArrayLike) -> Floats:
        return as_points(P, "P", self.points.shape[1])

    def __repr__(self) -> str:
        return f"<{type(self).__name__} with {self.kernel} on {len(self.points)} points>"


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Regressor(Model):
    def predict(self, P: ArrayLike) -> Floats:
        return self.scores(P)[:, 0]


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Classifier(Model):
    classes: NDArray[Any]  # the sorted labels
    pairwise: bool = False  # one score for each pair of classes, not for each class
    contest: Expansion | None = None  # other scores with the same winner, and more precise leads
    far_contest: Expansion | None = None  # the same again, for places far from the points

    @cached_property
    def decision(self) -> Decision:
        scores = self.precise
        return Decision.of(
            self.contest or scores, len(self.classes), self.pairwise, self.far_contest
        )

    def require_precise(self) -> None:
        if not is_primal(self.decision.expansion):
            require_decidable(self.decision, self.kernel, self.points)

    def decide(self, P: ArrayLike) -> Verdict:
        return decide_points(self.decision, self._checked(P))

    def predict(self, P: ArrayLike) -> NDArray[Any]:
        """The label of each row of P. At a true tie, the first of the tied labels."""
        winner, margin = self.decide(P)
        if (undefined := np.flatnonzero(np.isnan(margin))).size:
            raise InputError(f"The kernel {self.kernel} is undefined at row {undefined[0]} of P.")
        return np.asarray(self.classes[winner])

    def errors(self, P: ArrayLike, y: ArrayLike) -> int:
        """How many rows of P do not get their label y. A tie gives no label, so it counts."""
        winner, margin = self.decide(P)
        return int(((self.classes[winner] != as_targets(y, len(winner))) | ~(margin > 0)).sum())

    def pixel_grid(self, xs: Floats, ys: Floats, draft: bool = False) -> PixelGrid:
        return decide_grid(self.decision, xs, ys, None if draft else self.points)

    def regions(self, xs: ArrayLike, ys: ArrayLike) -> Ints:
        """(len(ys), len(xs)) indexes into `classes`, with −1 for a true tie."""
        if self.points.shape[1] != 2:
            raise InputError(f"Regions need 2 columns; this model has {self.points.shape[1]}.")
        x, y = as_numbers(xs, "xs"), as_numbers(ys, "ys")
        if x.ndim != 1 or y.ndim != 1:
            raise InputError("xs and ys must be flat lists of coordinates.")
        if x.size == 0 or y.size == 0:
            return np.empty((len(y), len(x)), np.int16)
        if (np.diff(x) > 0).all() and (np.diff(y) > 0).all():
            return self.pixel_grid(x, y).labels
        (x, columns), (y, rows) = np.unique(x, return_inverse=True), np.unique_inverse(y)
        return self.pixel_grid(x, y).labels[np.ix_(rows, columns)]
