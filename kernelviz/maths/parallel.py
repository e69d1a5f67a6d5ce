"""Independent pieces of one computation, on a thread for each core."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context
from functools import cache
from typing import TypeVar

from threadpoolctl import threadpool_limits

from kernelviz.maths.interrupt import checkpoint

T = TypeVar("T")
R = TypeVar("R")

THREADS = min(os.cpu_count() or 1, 8)  # more would mostly wait for Python's lock
AHEAD = 4 * THREADS  # pieces in hand, so that a slow one leaves no thread idle

_cores = threading.Lock()  # they belong to the process: one computation at a time takes them all


def in_parallel(
    function: Callable[[T], R], items: Iterable[T], is_worth_it: bool = True
) -> Iterator[R]:
    """`map`, with the caller's watcher. The threads take a few milliseconds to set up.

    While another computation has the cores, as when this one is a piece of it, none are started.
    """
    if not (is_worth_it and _cores.acquire(blocking=False)):
        for item in items:
            checkpoint()
            yield function(item)
        return
    try:
        with threadpool_limits(1, user_api="blas"):
            yield from _on_threads(function, items)
    finally:
        _cores.release()


def once(work: Callable[[], R]) -> Callable[[], R]:
    """`work`, done by the first thread to ask while the others wait for its result.

    Python 3.11's cached_property would make the threads of every other instance wait too.
    """
    lock = threading.Lock()
    remembered = cache(work)

    def result() -> R:
        with lock:
            return remembered()

    return result


def _on_threads(function: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
    def piece(item: T) -> R:
        checkpoint()
        return function(item)

    pool = ThreadPoolExecutor(THREADS)
    started: deque[Future[R]] = deque()
    try:
        for item in items:
            started.append(pool.submit(copy_context().run, piece, item))
            if len(started) > AHEAD:
                yield started.popleft().result()
        while started:
            yield started.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
