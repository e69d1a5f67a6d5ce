"""Log-odds that are averaged over a Gaussian, at places and on grids.

A variance costs up to N times what a mean does, but it changes gently and counts for little. So on
a grid it is interpolated, and worked out exactly only where that could change the class.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from kernelviz.maths.arrays import Floats, grid_points
from kernelviz.maths.numerics.decision import FAINTEST, PlainDecision, largest
from kernelviz.maths.numerics.expansion import Expansion
from kernelviz.maths.numerics.grid import trace_grid
from kernelviz.maths.numerics.grid.chebyshev import interpolate
from kernelviz.maths.numerics.grid.pixels import PixelGrid
from kernelviz.maths.numerics.logistic_forms import Variances
from kernelviz.maths.numerics.logistic_loss import mean_log_odds
from kernelviz.maths.numerics.restriction import restrict
from kernelviz.maths.slices import Slice
from kernelviz.maths.subspace import Subspace

# Changing a variance v by e·(1 + v) changes the log-odds by a share of less than e.
VARIANCE_ERROR = 0.03
SAFETY = 4  # an interpolant's error may be this many times what was seen
LATTICES = (24, 48, 72)  # nodes along a side, tried in turn
TESTS = 100  # at training points, where a variance has its dips, and as many at random


class _Spline(NamedTuple):
    pieces: list[Any]  # one for each score
    error: float  # as a share of 1 + v

    def at(self, Z: Floats) -> Floats:
        return np.column_stack([piece.ev(*Z.T) for piece in self.pieces]).clip(min=0)


@dataclass(frozen=True, eq=False)
class AveragedOdds:
    means: Expansion
    variances: Variances
    points: Floats  # the training points, or on a subspace their shadows

    def on(self, subspace: Subspace) -> "AveragedOdds":
        return AveragedOdds(
            restrict(self.means, subspace),
            lambda Z: self.variances(subspace.places(Z)),
            subspace.shadows(self.points),
        )

    def contest(self, P: Floats) -> Floats:
        """The log-odds (n, S), magnified where they would underflow."""
        return mean_log_odds(self._magnified_means(P), self.variances(P))

    def quick_contest(self, xs: Floats, ys: Floats) -> Callable[[Floats], Floats]:
        """Scores with the same winner as `contest`, for places on this grid."""
        if not (spline := self._spline(xs, ys)):
            return self.contest
        field = interpolate(self.means, xs, ys, budget=LATTICES[-1] ** 2)

        def contest(Z: Floats) -> Floats:
            means = field.at(Z).T if field else np.zeros((len(Z), self.means.count))
            is_rough = np.abs(means).min(axis=1) * 1e-6 <= (field.error if field else 0)
            means[is_rough] = self._magnified_means(Z[is_rough])
            odds = mean_log_odds(means, spline.at(Z))
            lead = largest(odds.T).margin
            close = lead <= SAFETY * max(spline.error, 1e-5) * np.abs(odds.max(axis=1))
            odds[close] = self.contest(Z[close])
            return odds

        return contest

    def _magnified_means(self, P: Floats) -> Floats:
        """Tiny means are in proportion to their log-odds, so all may be scaled alike."""
        means, size, exponent = self.means.scores(P)
        with np.errstate(all="ignore"):
            return np.asarray(means * np.maximum(np.exp(exponent), FAINTEST / (size + 1e-290))).T

    def _spline(self, xs: Floats, ys: Floats) -> _Spline | None:
        """Of the variances; None unless it is both accurate and quicker than the grid itself."""
        from scipy.interpolate import RectBivariateSpline

        low, high = np.array([xs[0], ys[0]]), np.array([xs[-1], ys[-1]])
        seen = self.points[((low <= self.points) & (self.points <= high)).all(axis=1)]
        anywhere = np.random.default_rng(0).uniform(low, high, (TESTS, 2))
        tests = np.vstack([seen[:: 1 + len(seen) // TESTS], anywhere])
        exact = self.variances(tests)
        for count in LATTICES:
            across, up = np.linspace(low, high, count).T
            if count**2 > len(xs) * len(ys) / 2 or not np.diff([across, up]).all():
                break
            samples = self.variances(grid_points(across, up)).T.reshape(-1, count, count)
            if not np.isfinite(samples).all():  # a typed kernel may be undefined in places
                break
            spline = _Spline([RectBivariateSpline(across, up, each.T) for each in samples], 0)
            error = float((np.abs(spline.at(tests) - exact) / (1 + exact)).max())
            if error <= VARIANCE_ERROR:
                return spline._replace(error=error)
        return None


class AveragedSlice(Slice):
    """The class with the largest averaged log-odds."""

    def __init__(self, odds: AveragedOdds) -> None:
        super().__init__(PlainDecision(odds.contest, odds.means.count, False), odds.points)
        self._odds = odds

    def pixel_grid(self, xs: Floats, ys: Floats, draft: bool = False) -> PixelGrid:
        quick = PlainDecision(self._odds.quick_contest(xs, ys), self.decision.classes, False)
        return trace_grid(quick, xs, ys, None if draft else self.shadows)
