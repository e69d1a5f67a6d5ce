"""A task's goal: conditions on a scene's measures, and how near a scene is to meeting them."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from kernelviz.analysis.measures import Value

STARTING_NEARNESS = 0.25  # not 0, so that a move the wrong way shows too
NEAREST_MISS = 0.95  # only success fills the meter


@dataclass(frozen=True)
class Condition:
    measure: str
    wanted: tuple[float, float] | str  # the least and the most, or a name

    @property
    def size(self) -> float:
        """That of its least bound other than 0, by which a gap counts as large or small."""
        bounds = () if isinstance(self.wanted, str) else self.wanted
        return min((abs(bound) for bound in bounds if bound), default=0)

    def gap(self, value: Value) -> float:
        """How far the value is from what is wanted: 0 if it is met, and infinite if unrelated."""
        if value is None or isinstance(value, str) or isinstance(self.wanted, str):
            return 0 if value == self.wanted else math.inf
        least, most = self.wanted
        nearest = min(max(value, least), most)
        return 0 if nearest == value else abs(value - nearest)


Goal = tuple[Condition, ...]
Values = Mapping[str, Value]


def is_met(goal: Goal, now: Values) -> bool:
    return bool(goal) and all(condition.gap(now[condition.measure]) == 0 for condition in goal)


def nearness(goal: Goal, now: Values, start: Values) -> float:
    """From 0 to 1. Each gap is judged against what it was when the step began."""
    if is_met(goal, now):
        return 1
    shares = []
    guarded = 1.0
    for condition in goal:
        gap = condition.gap(now[condition.measure])
        first_gap = condition.gap(start[condition.measure])
        if first_gap:
            shares.append(_share(gap, first_gap))
        else:  # it only guards against a wrong way to the goal, so it can only take away
            guarded *= _share(gap, condition.size)
    return min(NEAREST_MISS, guarded * sum(shares) / max(1, len(shares)))


def _share(gap: float, usual_gap: float) -> float:
    if gap == 0:
        return 1
    is_comparable = 0 < usual_gap < math.inf
    return float(STARTING_NEARNESS ** (gap / usual_gap)) if is_comparable else STARTING_NEARNESS
