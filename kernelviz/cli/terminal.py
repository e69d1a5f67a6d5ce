"""Progress as one line on standard error, if that is a terminal."""

import shutil
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from kernelviz.maths.progress import Progress, following

QUIET_SECONDS = 1.0  # quicker work shows nothing
REFRESH_SECONDS = 0.1


@contextmanager
def showing_progress() -> Iterator[None]:
    """The line is wiped at the end, so print results after the block."""
    if sys.stderr is None or not sys.stderr.isatty():  # pythonw on Windows has none
        yield
        return
    finished = threading.Event()
    with following() as progress:
        # A thread, so that the clock runs on during one long call into a library.
        painter = threading.Thread(target=_paint, args=(progress, finished), daemon=True)
        painter.start()
        try:
            yield
        finally:
            finished.set()
            painter.join()


def _paint(progress: Progress, finished: threading.Event) -> None:
    start = time.monotonic()
    if finished.wait(QUIET_SECONDS):
        return
    room = shutil.get_terminal_size().columns - 1  # a line that wraps cannot be overwritten
    while not finished.is_set():
        line = f"{progress.text} ({time.monotonic() - start:.0f} s)"
        print(f"\r{line:{room}.{room}}", end="", file=sys.stderr, flush=True)
        finished.wait(REFRESH_SECONDS)
    print(f"\r{'':{room}}\r", end="", file=sys.stderr, flush=True)
