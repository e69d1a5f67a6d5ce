"""How coarse a first picture must be to come in time, judged by how long the last ones took."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from math import ceil, inf, log2, sqrt
from time import perf_counter, thread_time
from typing import TypeVar

from kernelviz.maths.interrupt import Overdue, deadline

T = TypeVar("T")

DRAG_GAP = 0.1  # seconds; a picture that is wanted so soon after the last one is part of a drag
FRAME_BUDGET = 0.014  # seconds of a frame that an edit leaves for the fit, picture and painting
LEAST_BUDGET = 0.0015  # for the picture; to be any coarser saves next to nothing
WORTH_DETAIL = 1.9  # times the coarsest draft's time, most of which any finer one takes too
QUICK_NUMBERS = 0.004  # seconds
FIT_SHARE = 1 / 6  # of a slow fit's time, which the picture may take without being noticed
PATIENCE = 0.05  # seconds after which a first picture is given up for a coarser one
RETREAT = 4  # which is this many times coarser
FEWEST_PIXELS = 5000  # a coarser draft would show too little
SMOOTHING = 0.3  # the weight of the latest time, so that one slow picture changes little
SLACK = 1.1  # a draft may be this much finer than the budget allows

# What the window takes to paint the result that is being worked on.
paint_seconds = ContextVar("paint_seconds", default=0.0)


class Pace:
    """One canvas's record. A step is the number of screen pixels across one pixel of a draft."""

    def __init__(self) -> None:
        self._step = 1.0  # at which a picture would just keep to its budget
        self._exact_seconds = 0.0
        self._least_seconds = 0.0  # of the coarsest draft in this drag
        self._drawn_at = -inf
        self._counted: object = None
        self.has_quick_numbers = True  # such as the errors; if so, they come with each draft

    def first(self, draw: Callable[[float], T], pixels: int, asked_at: float) -> T:
        """`draw(step)` for the finest step that is quick enough. At 1 it is the exact picture.

        `asked_at` is the `perf_counter` before the fit.
        """
        fit_seconds = perf_counter() - asked_at
        spare = FRAME_BUDGET - fit_seconds - paint_seconds.get()
        is_dragging = asked_at - self._drawn_at < DRAG_GAP
        if not is_dragging:
            self._least_seconds = 0
        least = min(max(LEAST_BUDGET, WORTH_DETAIL * self._least_seconds), FRAME_BUDGET / 2)
        budget = max(spare, least, FIT_SHARE * fit_seconds)
        coarsest = sqrt(max(1, pixels / FEWEST_PIXELS))
        step = 1.0
        if is_dragging or self._exact_seconds > PATIENCE:
            step = min(_rounded(self._step), coarsest)
        while True:
            started = thread_time()  # which other programs' work does not add to
            try:
                with deadline(max(PATIENCE, 2 * budget) if step < coarsest else inf):
                    picture = self.exact(draw) if step == 1 else draw(step)
                break
            except Overdue:
                self._exact_seconds = inf
                self.has_quick_numbers = False
                self._step = step = min(RETREAT * step, coarsest)
        seconds = thread_time() - started
        if step == coarsest:
            self._least_seconds = seconds
        fitting = step * sqrt(seconds / budget)  # time goes by area
        self._step += (SMOOTHING if is_dragging else 1) * (min(fitting, coarsest) - self._step)
        self._drawn_at = perf_counter()
        return picture

    def exact(self, draw: Callable[[float], T]) -> T:
        started = perf_counter()
        picture = draw(1)
        self._exact_seconds = perf_counter() - started
        return picture

    @contextmanager
    def counting(self, fit: object) -> Iterator[None]:
        """Around the work on a fit's numbers. Only the first time counts: it keeps them."""
        started = thread_time()
        yield
        if fit is not self._counted:
            self._counted = fit
            self.has_quick_numbers = thread_time() - started < QUICK_NUMBERS


def _rounded(step: float) -> float:
    """Up to a power of √2, so that a draft's pixels hold still from one frame to the next."""
    return float(2 ** (ceil(2 * log2(max(1, step / SLACK))) / 2))
