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
    for condition in goal:
        gap = condition.gap(now[condition.measure])
        first_gap = condition.gap(start[condition.measure])
        if gap == first_gap == 0:
            continue  # it only guards against a wrong way to the goal
        if gap == 0:
            shares.append(1.0)
        elif 0 < first_gap < math.inf:
            shares.append(STARTING_NEARNESS ** (gap / first_gap))
        else:
            shares.append(STARTING_NEARNESS)
    return min(NEAREST_MISS, sum(shares) / max(1, len(shares)))
