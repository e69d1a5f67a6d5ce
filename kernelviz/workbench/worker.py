"""The background thread that runs requests."""

import sys
import threading
from collections.abc import Iterator
from dataclasses import dataclass
from time import perf_counter
from typing import Any

from PySide6.QtCore import QThread, Signal
from threadpoolctl import threadpool_limits

from kernelviz.analysis.fitting import FitCache
from kernelviz.analysis.request import Notice, Request
from kernelviz.errors import InputError
from kernelviz.maths.interrupt import Interrupted, watcher

PATIENCE = 0.5  # seconds after which a first result is too slow to be worth finishing in a drag
STOPPED = "Stopped before it finished. Change a setting, or choose Model ▸ Run again."
FINISHED = object()  # sent after a job's last result


@dataclass(eq=False)
class Job:
    key: str
    request: Request
    steps: Iterator[Any] | None = None  # set once it has given a result: the rest is refinement
    is_cancelled: bool = False


class Worker(QThread):
    """Holds one running job, and for each key one pending job that a newer one replaces."""

    produced = Signal(object, object)  # a Job, and one of its results or FINISHED
    failed = Signal(object)  # an unexpected exception

    def __init__(self, fits: FitCache) -> None:
        super().__init__()
        self._fits = fits
        self._change = threading.Condition()
        self._pending: dict[str, Job] = {}
        self._due: dict[str, float] = {}
        self._is_busy = self._is_stopping = self._is_closing = False
        self._canvas_done_at, self._modules_seen = 0.0, 0

    def submit(self, job: Job) -> None:
        with self._change:
            self._pending[job.key], self._is_stopping = job, False
            self._change.notify()

    def stop(self) -> None:
        """Make every job that is in hand end with a notice."""
        self._is_stopping = True

    def close(self) -> None:
        with self._change:
            self._is_closing = True
            self._change.notify()

    def run(self) -> None:
        while job := self._take():
            self._use_one_blas_thread()
            self._step(job)

    def _take(self) -> Job | None:
        with self._change:
            self._is_busy = bool(self._pending)
            self._change.wait_for(lambda: self._pending or self._is_closing)
            while not self._is_closing:
                job = min(self._pending.values(), key=self._turn)
                rest = self._due.get(job.key, 0) - perf_counter()
                if job.request.is_urgent or job.steps or rest <= 0:
                    return self._pending.pop(job.key)
                self._change.wait(rest)
            return None

    def _turn(self, job: Job) -> tuple[bool, int, float]:
        """First results go before refinements. The canvas goes first, and between its pictures
        go the panels that are due."""
        due = self._due.get(job.key, 0)
        is_owed = self._is_busy and due < self._canvas_done_at
        rank = 1 if job.request.is_urgent else 0 if is_owed else 2
        return job.steps is not None, rank, due

    def _step(self, job: Job) -> None:
        started, steps = perf_counter(), job.steps or job.request.results(self._fits)
        watcher.set(lambda: self._watch(job, started))
        try:
            result = FINISHED if job.is_cancelled else next(steps, FINISHED)
        except Interrupted:
            return
        except Exception as error:
            self.failed.emit(error)
            result = Notice("Something went wrong here. The scene is unharmed.")
        now = perf_counter()
        if job.steps is None and job.request.is_urgent:
            self._canvas_done_at = now
        elif job.steps is None:  # it now rests, to take only a small share of a drag
            rest = 2 * max(1, len(self._pending)) * max(now - started, 0.008)
            self._due[job.key] = now + min(rest, PATIENCE / 2)
        self.produced.emit(job, result)
        if result is not FINISHED:
            job.steps = steps
            with self._change:
                self._pending.setdefault(job.key, job)

    def _watch(self, job: Job, started: float) -> None:
        if self._is_closing or job.is_cancelled:
            raise Interrupted
        if self._is_stopping:
            raise InputError(STOPPED)
        if newer := self._pending.get(job.key):
            is_slow = perf_counter() - started > PATIENCE
            if job.steps or (is_slow and newer.request.subject != job.request.subject):
                raise Interrupted

    def _use_one_blas_thread(self) -> None:
        """Threads that share cores with the window make products slower. scipy brings its own."""
        loaded = 1 + ("scipy.linalg" in sys.modules)
        if loaded != self._modules_seen:
            self._modules_seen = loaded
            threadpool_limits(1, user_api="blas")
