"""A user's classifier on a plane, with as few calls to it as the picture allows."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from kernelviz.errors import InputError
from kernelviz.maths.arrays import Floats, Ints
from kernelviz.maths.interrupt import checkpoint
from kernelviz.maths.numerics.decision import PlainDecision, Verdict, leads
from kernelviz.maths.numerics.grid.comb import comb
from kernelviz.maths.numerics.grid.pixels import PixelGrid, places
from kernelviz.maths.own.forest import Forest, summed
from kernelviz.maths.slices import Slice
from kernelviz.maths.subspace import Subspace

LEAST_LEAD = 1e-6  # of a predicted class that its scores do not favour: `predict` has no ties
CHECKED_PIXELS = 50  # at which a forest's features must be linear in the position
CHECK_STEP = 24  # pixels between those at which `predict` must confirm a forest's votes
STRAIGHT = 1e-9  # of a feature's range; more than rounding would leave


@dataclass(frozen=True, eq=False)
class OwnDecision(PlainDecision):
    """The class is always what `predict` gives. The scores only say how clear its lead is."""

    winners: Callable[[Floats], Ints]  # each row's index into the classes
    has_scores: bool

    def on(self, subspace: Subspace) -> "OwnDecision":
        return replace(
            self,
            scores=lambda Z: self.scores(subspace.places(Z)),
            winners=lambda Z: self.winners(subspace.places(Z)),
        )

    def __call__(self, P: Floats) -> Verdict:
        winner = self.winners(P)
        if not self.has_scores:
            return Verdict(winner, np.ones(len(P)))
        lead = leads(self.scores(P).T, winner, self.classes, pairwise=False)
        return Verdict(winner, np.fmax(lead, LEAST_LEAD))


class OwnSlice(Slice):
    decision: OwnDecision

    def __init__(self, decision: OwnDecision, shadows: Floats, is_smooth: bool) -> None:
        super().__init__(decision, shadows)
        self._is_smooth = is_smooth

    def labels(self, Z: Floats) -> Ints:
        return self.decision.winners(Z)

    def pixel_grid(self, xs: Floats, ys: Floats, draft: bool = False) -> PixelGrid:
        """Only smooth scores show where a small region may be. Without them, more is looked at."""
        if self._is_smooth:
            return super().pixel_grid(xs, ys, draft)
        grid = PixelGrid.blank(xs, ys)
        comb(grid, self.decision, self.decision.winners, None if draft else self.shadows)
        return grid


class ForestSlice(OwnSlice):
    def __init__(
        self,
        decision: OwnDecision,
        shadows: Floats,
        forest: Forest,
        features: Callable[[Floats], Floats],  # what the forest is given, for places on the plane
    ) -> None:
        super().__init__(decision, shadows, is_smooth=False)
        self._forest = forest
        self._features = features

    def pixel_grid(self, xs: Floats, ys: Floats, draft: bool = False) -> PixelGrid:
        advantages = self._advantages(xs, ys)
        if advantages is None:
            return super().pixel_grid(xs, ys, draft)
        grid = PixelGrid.blank(xs, ys)
        grid.labels[:], grid.margin[:] = _largest(advantages)
        grid.open[:] = False
        is_drawn = grid.margin < LEAST_LEAD
        is_asked = is_drawn.copy()
        is_asked[::CHECK_STEP, ::CHECK_STEP] = True
        rows, columns = asked = places(is_asked)
        predicted = self.labels(np.column_stack([xs[columns], ys[rows]]))
        if ((predicted != grid.labels[asked]) & ~is_drawn[asked]).any():
            return super().pixel_grid(xs, ys, draft)  # its `predict` is more than the forest's vote
        grid.labels[asked] = predicted
        grid.margin[is_drawn] = LEAST_LEAD
        return grid

    def _advantages(self, xs: Floats, ys: Floats) -> Iterator[Floats] | None:
        """Each later class's probability less the first's, or None if splits are not straight."""
        features = self._linear_features(xs, ys)
        if features is None:
            return None
        leaves = self._forest.leaves(features, len(ys), len(xs))
        first, *later = self._forest.votes[leaves.node].T
        return (summed(leaves, votes - first, len(ys), len(xs)) for votes in later)

    def _linear_features(self, xs: Floats, ys: Floats) -> Floats | None:
        """Those of the first pixel, and their changes from one pixel to the next across and up."""
        last = np.array([len(xs), len(ys)]) - 1
        if last.min() == 0 or not (_is_even(xs) and _is_even(ys)):
            return None
        scattered = np.random.default_rng(0).integers(last + 1, size=(CHECKED_PIXELS, 2))
        pixels = np.vstack([(0, 0), np.diag(last), last, scattered])
        try:
            found = self._features(np.column_stack([xs[pixels[:, 0]], ys[pixels[:, 1]]]))
        except InputError:  # the steps before the forest may not stand alone
            return None
        changes = (found[1:3] - found[0]) / last[:, None]
        error = np.abs(found[0] + pixels @ changes - found)
        is_linear = (error <= STRAIGHT * np.ptp(found, axis=0)).all()
        return np.vstack([found[0], changes]) if is_linear else None


def _is_even(values: Floats) -> bool:
    steps = np.diff(values)
    return bool(np.ptp(steps) <= 1e-6 * steps.mean())


def _largest(advantages: Iterator[Floats]) -> Verdict:
    """As `decision.largest`, with the first class at 0 and the others in memory one by one."""
    second = next(advantages).astype(np.float32)
    winner = (second > 0).astype(np.int16)
    best = np.maximum(second, 0)
    runner_up = np.minimum(second, 0)
    for index, advantage in enumerate(advantages, 2):
        checkpoint()
        score = advantage.astype(np.float32)
        np.maximum(runner_up, np.minimum(best, score), out=runner_up)
        winner[score > best] = index
        np.maximum(best, score, out=best)
    return Verdict(winner, best - runner_up)
