"""Long computations run in pieces, and between pieces whoever asked may call them off."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from time import perf_counter, sleep

CACHED_NUMBERS = 2**15  # an array of this many floats, and its temporaries, stay in the cache

watcher: ContextVar[Callable[[], None] | None] = ContextVar("watcher", default=None)


class Interrupted(Exception):
    """Raised by a watcher to end the computation it watches."""


class Overdue(Exception):
    """Ends a computation that has passed its `deadline`."""


def checkpoint() -> None:
    if watch := watcher.get():
        watch()


@contextmanager
def deadline(seconds: float) -> Iterator[None]:
    """After this long, the next checkpoint raises Overdue."""
    outer = watcher.get()
    end = perf_counter() + seconds

    def watch() -> None:
        if outer:
            outer()
        if perf_counter() > end:
            raise Overdue

    token = watcher.set(watch)
    try:
        yield
    finally:
        watcher.reset(token)


def linger(seconds: float) -> None:
    """If someone is watching, give them this long to call the work off before it starts."""
    for _ in range(round(seconds / 0.02) if watcher.get() else 0):
        checkpoint()
        sleep(0.02)


def chunks(count: int, width: int, numbers: int = CACHED_NUMBERS) -> Iterator[slice]:
    """Slices of `count` rows of `width` numbers each, with a checkpoint before every slice."""
    rows = max(1, numbers // max(1, width))
    for start in range(0, count, rows):
        checkpoint()
        yield slice(start, min(count, start + rows))
