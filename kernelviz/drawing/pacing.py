"""When to paint, while edits and their results keep coming.

Painting holds the interpreter's lock and so slows the workers. One paint for each frame is enough.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from math import inf
from time import perf_counter, thread_time

from PySide6.QtCore import QObject, Qt, QTimer

HOLD = 0.022  # seconds that an edit waits for its result: a little over a frame
SPACING = 0.015  # seconds between paints that wait for nothing: a little under a frame
SIDE_SHARE = 0.1  # of the time, which a figure beside the one in use may spend on painting


class Pacing:
    """An edit waits for a result that is due soon, and a late result waits for the next edit."""

    def __init__(self, parent: QObject, update: Callable[[], None]) -> None:
        self.paint_seconds = 0.0  # of the latest paint
        self._update = update
        self._painted_at = -inf
        self._awaited_since: float | None = None
        self._last_wait = 0.0
        self._hold = QTimer(parent, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._hold.timeout.connect(update)

    def redraw(self) -> None:
        if not self._hold.isActive():
            self._update()

    def note_edit(self, leads: bool) -> None:
        """One that will bring a result. A figure `leads` if the user's eye is on it."""
        now = perf_counter()
        self._awaited_since = self._awaited_since or now
        is_late = max(self._last_wait, now - self._awaited_since) > HOLD
        spacing = SPACING if leads else max(SPACING, self.paint_seconds / SIDE_SHARE)
        until_free = self._painted_at + spacing - now
        if is_late:
            self._hold_for(until_free)
        elif not self._hold.isActive():
            self._hold_for(max(HOLD, until_free))

    def note_result(self, is_current: bool) -> None:
        now = perf_counter()
        if self._awaited_since:
            self._last_wait = now - self._awaited_since
        self._awaited_since = None if is_current else now
        if is_current or self._last_wait <= HOLD:
            self._hold.stop()
        elif not self._hold.isActive():
            self._hold_for(HOLD)

    @contextmanager
    def painting(self) -> Iterator[None]:
        self._painted_at = perf_counter()
        started = thread_time()
        yield
        self.paint_seconds = thread_time() - started
        if self._awaited_since:  # or painting each edit would itself keep the results late
            self._awaited_since += perf_counter() - self._painted_at

    def _hold_for(self, seconds: float) -> None:
        if seconds > 0:
            self._hold.start(round(1000 * seconds))
        else:
            self._hold.stop()
