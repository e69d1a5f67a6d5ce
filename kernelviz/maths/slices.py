"""A classifier on a subspace, as a function of the coordinates there."""

from kernelviz.maths.arrays import Floats, Ints
from kernelviz.maths.numerics.decision import Decision, PlainDecision, Verdict
from kernelviz.maths.numerics.grid import FastDecision, trace_grid
from kernelviz.maths.numerics.grid.pixels import PixelGrid
from kernelviz.maths.numerics.sums import decide, evaluate


class Slice:
    def __init__(self, decision: Decision | PlainDecision, shadows: Floats) -> None:
        self.decision = decision
        self.shadows = shadows  # of the training points, where small regions are most likely
        self._fast = FastDecision(decision) if isinstance(decision, Decision) else None

    def scores(self, Z: Floats) -> Floats:
        """(S, n): those that the decision weighs."""
        if isinstance(self.decision, Decision):
            return evaluate(self.decision.expansion, Z, typical=0)
        return self.decision.scores(Z).T

    def decide(self, Z: Floats) -> Verdict:
        if self._fast and isinstance(self.decision, Decision):
            return decide(self.decision, Z, self._fast.latest)
        return self.decision(Z)

    def labels(self, Z: Floats) -> Ints:
        return self.decide(Z).labels

    def pixel_grid(self, xs: Floats, ys: Floats, draft: bool = False) -> PixelGrid:
        """For ascending xs and ys on a plane. A draft is quicker, and may miss small regions."""
        points = None if draft else self.shadows
        if self._fast:
            return self._fast.on_grid(xs, ys, points)
        return trace_grid(self.decision, xs, ys, points)
