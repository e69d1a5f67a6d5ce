"""What all requests share."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum
from typing import ClassVar, Generic, NamedTuple, NoReturn, TypeVar

import numpy as np

from kernelviz.analysis.fitting import NO_POINTS, FitCache
from kernelviz.errors import InputError
from kernelviz.maths.arrays import Ints
from kernelviz.scene.scene import Problem

T_co = TypeVar("T_co", covariant=True)

BROKEN = "Something went wrong here. The scene is unharmed."


class Notice(NamedTuple):
    """In place of a result: the sentence that says why there is none."""

    text: str


class Lane(Enum):
    """Requests in one lane take turns on one thread. The lanes run side by side."""

    LIVE = "what needs the fit and follows the mouse"
    SIDE = "what follows the mouse and need not wait for a fit"
    TEXT = "typesetting formulas"
    TUNING = "the search over a grid of parameters, which has its own Stop button"
    VALIDATION = "cross-validating the current model"
    LIKELIHOOD = "the climb to the greatest likelihood"
    PLANE = "the search for the most faithful plane"
    FILES = "reading tables and writing exports"
    FILM = "an export of many frames, which has its own Stop button"
    OPEN = "reading a scene, which need not wait for an export"
    SAVE = "saving a scene, which waits for nothing"
    BACKUP = "writing the recovery copy"

    @property
    def is_stoppable(self) -> bool:
        """Whether Model ▸ Stop ends its work."""
        return self in (Lane.LIVE, Lane.LIKELIHOOD, Lane.PLANE, Lane.FILES, Lane.OPEN)

    @property
    def keeps_order(self) -> bool:
        """Whether its requests run in the order they came, so that no read overtakes a write."""
        return self in (Lane.FILES, Lane.FILM, Lane.OPEN, Lane.SAVE)


@dataclass(frozen=True)
class Request(Generic[T_co]):
    """A computation as a value. Equal requests have equal results, so one run serves both.

    A subclass gives `stages` or `compute`, or both if the last stage is quicker to reach alone.
    """

    lane: ClassVar[Lane] = Lane.LIVE
    has_priority: ClassVar[bool] = False  # it goes before the rest of its lane, and never rests

    @property
    def subject(self) -> object:
        """Slow work on a request is kept up for as long as its successors have this subject."""
        return getattr(self, "problem", self)

    def stages(self, fits: FitCache) -> Iterator[T_co]:
        """Ever better results, the last of them exact."""
        yield self.compute(fits)

    def compute(self, fits: FitCache) -> T_co:
        *_, last = self.stages(fits)
        return last

    def results(self, fits: FitCache) -> Iterator[T_co | Notice]:
        try:
            yield from self.stages(fits)
        except InputError as error:
            yield Notice(str(error))

    def final(self, fits: FitCache | None = None) -> T_co | Notice:
        try:
            return self.compute(fits or FitCache())
        except InputError as error:
            return Notice(str(error))


@dataclass(frozen=True)
class Refusal(Request[NoReturn]):
    """Stands in for a request that does not apply, and gives the reason."""

    reason: str

    def compute(self, fits: FitCache) -> NoReturn:
        raise InputError(self.reason)


def sample(problem: Problem, most: int) -> Ints:
    """Rows of `problem.X`: all of them, or a seeded random `most`, in order."""
    count = len(problem.training)
    if count == 0:
        raise InputError(NO_POINTS)
    if count <= most:
        return np.arange(count)
    return np.sort(np.random.default_rng(0).choice(count, most, replace=False))
