"""The choice of a draft, against a clock that only the pictures move."""

import pytest

from kernelviz.analysis import pace as pace_module
from kernelviz.analysis.pace import FRAME_BUDGET, PATIENCE, Pace
from kernelviz.maths import interrupt

PIXELS = 2400 * 1600


class Canvas:
    def __init__(self):
        self.now = 0.0
        self.pace = Pace()
        self.exact_seconds = 0.0
        self.fixed_seconds = 0.0

    def draw(self, step):
        self.now += self.fixed_seconds
        for _ in range(1000):
            self.now += self.exact_seconds / step**2 / 1000
            interrupt.checkpoint()
        return step

    def first(self, after):
        """The step of the first picture, and the seconds that it took."""
        self.now = asked_at = self.now + after
        return self.pace.first(self.draw, PIXELS, asked_at), self.now - asked_at

    def drag(self):
        return [self.first(after=0.01) for _ in range(20)]


@pytest.fixture
def canvas(monkeypatch):
    canvas = Canvas()
    monkeypatch.setattr(pace_module, "perf_counter", lambda: canvas.now)
    monkeypatch.setattr(pace_module, "thread_time", lambda: canvas.now)
    monkeypatch.setattr(interrupt, "perf_counter", lambda: canvas.now)
    return canvas


@pytest.mark.parametrize("seconds", [0.02, 0.045, 0.2, 2])
def test_a_drag_settles_on_the_finest_draft_that_keeps_up(canvas, seconds):
    canvas.exact_seconds = seconds
    steps, times = zip(*canvas.drag()[5:], strict=True)
    assert len(set(steps)) == 1
    assert FRAME_BUDGET / 2 < times[-1] < 1.25 * FRAME_BUDGET


def test_pictures_are_exact_again_once_they_are_quick(canvas):
    canvas.exact_seconds = 1
    canvas.drag()
    canvas.exact_seconds = 0.004
    assert canvas.drag()[-1][0] == 1


def test_a_click_gets_no_draft_if_the_exact_picture_comes_soon(canvas):
    canvas.exact_seconds = 0.03
    assert canvas.drag()[-1][0] > 1
    assert canvas.first(after=1)[0] == 1


def test_a_model_that_turns_slow_does_not_keep_the_user_waiting(canvas):
    canvas.drag()
    canvas.exact_seconds = 10
    step, seconds = canvas.first(after=1)
    assert step > 1 and seconds < 4 * PATIENCE


def test_a_draft_is_not_made_coarser_where_that_saves_next_to_nothing(canvas):
    canvas.exact_seconds = 0.03
    canvas.fixed_seconds = 0.003
    painting = pace_module.paint_seconds.set(FRAME_BUDGET)
    step, seconds = [*canvas.drag(), *canvas.drag()][-1]
    pace_module.paint_seconds.reset(painting)
    assert step <= 8 and seconds < 0.004
