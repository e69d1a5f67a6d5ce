"""Which columns drive a prediction, beside which points do."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from kernelviz.analysis.explanation import LISTED, Explanation, ExplanationRequest
from kernelviz.analysis.fitting import FitCache
from kernelviz.analysis.request import Request
from kernelviz.errors import InputError
from kernelviz.maths.arrays import Floats
from kernelviz.maths.attribution import contributions, mean_contributions
from kernelviz.maths.capabilities import Smoother
from kernelviz.scene.scaling import Scale

ROUNDING = 1e-9  # of the largest part: a smaller one is that of a column at its median


class Driver(NamedTuple):
    column: str
    value: float  # the explained row's, in the file's units
    part: float


class Drivers(NamedTuple):
    """`start`, the leaders' parts, `others` and `remainder` add up to `end`.

    For a regression they are in the target's units.
    """

    start: float  # the score at the median of the training rows
    leaders: tuple[Driver, ...]
    others: float
    remainder: float  # what the parts leave unexplained
    end: float


class Account(NamedTuple):
    explanation: Explanation
    drivers: Drivers | str | None  # or why there are none; None if the canvas shows every input


@dataclass(frozen=True)
class AccountRequest(Request[Account]):
    explained: ExplanationRequest

    @property
    def subject(self) -> object:
        return self.explained.subject

    def compute(self, fits: FitCache) -> Account:
        explanation = self.explained.compute(fits)
        if self.explained.problem.frame.is_whole:
            return Account(explanation, None)
        try:
            return Account(explanation, _drivers(explanation))
        except InputError as reason:
            return Account(explanation, str(reason))


def _drivers(explanation: Explanation) -> Drivers:
    problem = explanation.fit.problem
    units = problem.target_scale if problem.is_regression else Scale()
    reference = explanation.fit.median_row
    x = problem.scaled(explanation.row)
    parts, ends = _parts_and_ends(explanation, reference, x)
    parts = units.spread * parts
    start, end = units.back(ends).tolist()
    parts[np.abs(parts) < ROUNDING * np.abs(parts).max()] = 0
    order = np.argsort(-np.abs(parts), kind="stable")
    count = min(LISTED, np.count_nonzero(parts))
    leaders = tuple(
        Driver(problem.inputs[j], float(explanation.row[j]), float(parts[j])) for j in order[:count]
    )
    others = float(parts[order[count:]].sum())
    return Drivers(start, leaders, others, end - start - float(parts.sum()), end)


def _parts_and_ends(
    explanation: Explanation, reference: Floats, x: Floats
) -> tuple[Floats, Floats]:
    """Each column's part, and the score at the two rows, in the model's units."""
    model, score = explanation.fit.model, explanation.score
    rows = np.array([reference, x])
    if score is None:
        assert isinstance(model, Smoother)
        return mean_contributions(model, reference, x), model.predict(rows)
    if not score.precise.weights.any():  # the dual's terms cancel, but for the solver's error
        return np.zeros(len(x)), score.precise(rows)[0]
    return contributions(score.expansion, reference, x), score.precise(rows)[0]
