"""What all requests share."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

import numpy as np

from kernelviz.analysis.fitting import NO_POINTS, FitCache
from kernelviz.errors import InputError
from kernelviz.maths.arrays import Ints
from kernelviz.scene.scene import Problem


class Notice(NamedTuple):
    """In place of a result: the sentence that says why there is none."""

    text: str


@dataclass(frozen=True)
class Request:
    lane: ClassVar[str] = "live"  # requests in one lane take turns; lanes run side by side
    is_urgent: ClassVar[bool] = False  # such requests run first, in the order they came

    @property
    def subject(self) -> object:
        """Slow work on a request is kept up for as long as its successors have this subject."""
        return getattr(self, "problem", self)

    def stages(self, fits: FitCache) -> Iterator[Any]:
        """Ever better results, the last of them exact."""
        yield self.compute(fits)

    def compute(self, fits: FitCache) -> Any:
        raise NotImplementedError

    def results(self, fits: FitCache) -> Iterator[Any]:
        try:
            yield from self.stages(fits)
        except InputError as error:
            yield Notice(str(error))

    def final(self, fits: FitCache | None = None) -> Any:
        *_, last = self.results(fits or FitCache())
        return last


def sample(problem: Problem, most: int) -> Ints:
    """Rows of `problem.X`: all of them, or a seeded random `most`, in order."""
    count = len(problem.training)
    if count == 0:
        raise InputError(NO_POINTS)
    if count <= most:
        return np.arange(count)
    return np.sort(np.random.default_rng(0).choice(count, most, replace=False))
