"""The background thread that runs one lane's requests."""

import sys
import threading
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from math import inf
from time import perf_counter
from typing import Any

from PySide6.QtCore import QThread, Signal
from threadpoolctl import ThreadpoolController

from kernelviz.analysis.fitting import FitCache
from kernelviz.analysis.pace import paint_seconds
from kernelviz.analysis.request import BROKEN, Lane, Notice, Request
from kernelviz.errors import InputError
from kernelviz.maths.interrupt import Interrupted, watcher

PATIENCE = 0.5  # seconds after which a first result is too slow to be worth finishing in a drag
QUIET = 0.04  # seconds without a new request, after which the mouse is taken to be at rest
LEAST_COST = 0.004  # seconds that even the quickest result takes from the window
LONGEST_REST = 1  # seconds, so that no panel is left far behind
SIDE_SHARE = 1 / 8  # of a drag's time, for all the jobs that do not have priority
STACK_BYTES = 8 * 2**20  # as on Linux. macOS would give 512 KB, which OpenBLAS can overflow
STOPPED = "Stopped before it finished. Change a setting, or choose Model ▸ Run again."
FINISHED = object()  # sent after a job's last result


@dataclass(eq=False)
class QueuePlace:
    """A task's place in a worker's queue.

    The worker never holds the task itself, which leads to widgets: to free one here would crash.
    """

    rests_until: float = 0.0
    asked_at: float = -inf
    is_in_drag: bool = False  # its latest request came soon after the one before
    paint_seconds: float = 0.0  # what each of its results costs the window


@dataclass(eq=False)
class Job:
    """One run of a request."""

    place: QueuePlace
    request: Request[Any]
    has_priority: bool = False  # it goes before the rest of its lane, and never rests
    gives_way: bool = False  # to a job with priority, in any lane
    refinements: Iterator[Any] | None = None  # the remaining results, once it has given its first
    is_cancelled: bool = False

    @property
    def due_at(self) -> float:
        """In a drag, refinements wait for the mouse to rest, and first results for their turn."""
        if not self.place.is_in_drag or self.request.lane.keeps_order:
            return 0
        at_rest = self.place.asked_at + QUIET
        return at_rest if self.refinements else min(at_rest, self.place.rests_until)


class Worker(QThread):
    """Holds one running job, and in each place one pending job that a newer one replaces."""

    produced = Signal(object, object)  # a Job, and one of its results or FINISHED
    failed = Signal(object)  # an unexpected exception

    def __init__(self, fits: FitCache, lane: Lane) -> None:
        super().__init__()
        self.setStackSize(STACK_BYTES)
        self._fits = fits
        self._lane = lane
        self._change = threading.Condition()
        self._pending: dict[QueuePlace, Job] = {}
        self._has_backlog = False
        self._is_stopping = False
        self._is_closing = False
        self._priority_done_at = 0.0
        self._limited: ThreadpoolController | None = None

    def submit(self, job: Job) -> None:
        self._use_one_blas_thread()
        with self._change:
            now = perf_counter()
            job.place.is_in_drag = now - job.place.asked_at < QUIET
            job.place.asked_at = now
            self._pending[job.place] = job
            self._is_stopping = False
            self._change.notify()

    def stop(self) -> None:
        """Make every running or pending job end with a notice."""
        self._is_stopping = True

    def close(self) -> None:
        with self._change:
            self._is_closing = True
            self._change.notify()

    def run(self) -> None:
        while job := self._take():
            self._advance(job)

    def _take(self) -> Job | None:
        with self._change:
            self._has_backlog = bool(self._pending)
            self._change.wait_for(lambda: self._pending or self._is_closing)
            while not self._is_closing:
                now = perf_counter()
                if due := [job for job in self._pending.values() if job.due_at <= now]:
                    return self._pending.pop(min(due, key=self._turn).place)
                self._change.wait(min(job.due_at for job in self._pending.values()) - now)
            return None

    def _turn(self, job: Job) -> tuple[bool, int, float]:
        """The sort key of the queue. Jobs with equal keys run in the order they came.

        First results go before refinements. A job with priority goes before the others, except
        those that its last run kept waiting.
        """
        if job.has_priority:
            rank = 1
        elif self._has_backlog and job.place.rests_until < self._priority_done_at:
            rank = 0
        else:
            rank = 2
        return job.refinements is not None, rank, job.place.rests_until

    def _advance(self, job: Job) -> None:
        """Compute the job's next result, and queue the job again for the one after."""
        started = perf_counter()
        results = job.refinements or job.request.results(self._fits)
        paint_seconds.set(job.place.paint_seconds)
        watcher.set(lambda: self._watch(job, started))
        try:
            result = FINISHED if job.is_cancelled else next(results, FINISHED)
        except Interrupted:
            return
        except Exception as error:
            self.failed.emit(error)
            result = Notice(BROKEN)
        if job.refinements is None:
            self._pace(job, started)
        self.produced.emit(job, result)
        if result is not FINISHED:
            job.refinements = results
            with self._change:
                self._pending.setdefault(job.place, job)

    def _pace(self, job: Job, started: float) -> None:
        """After its first result an ordinary job rests, to take only a small share of a drag."""
        now = perf_counter()
        if job.has_priority:
            self._priority_done_at = now
            job.place.rests_until = 0
        elif not self._lane.keeps_order:
            cost = now - started + job.place.paint_seconds + LEAST_COST
            others = sum(not other.has_priority for other in list(self._pending.values()))
            turns = max(1, others) / SIDE_SHARE if job.gives_way else 2
            job.place.rests_until = min(started + turns * cost, now + LONGEST_REST)

    def _watch(self, job: Job, started: float) -> None:
        """Called at each checkpoint of the computation, which it ends by raising."""
        if self._is_closing or job.is_cancelled:
            raise Interrupted
        if self._is_stopping:
            raise InputError(STOPPED)
        if newer := self._pending.get(job.place):
            is_slow = perf_counter() - started > PATIENCE
            if job.refinements or (is_slow and newer.request.subject != job.request.subject):
                raise Interrupted

    def _use_one_blas_thread(self) -> None:
        """Threads that share cores with the window make products slower.

        It is the GUI thread that calls this, as threadpoolctl obeys only the first thread to ask.
        """
        linalg = sys.modules.get("scipy.linalg")  # another thread may only have begun to import it
        libraries = _libraries(has_scipy=hasattr(linalg, "eigh"))
        if libraries is not self._limited:
            self._limited = libraries
            libraries.limit(limits=1, user_api="blas")


@cache
def _libraries(has_scipy: bool) -> ThreadpoolController:
    """They are slow to find, so they are sought again only once scipy has brought its own BLAS."""
    return ThreadpoolController()
