"""The GUI thread's side of background work: what is asked for, and who gets each result."""

from collections.abc import Callable
from dataclasses import dataclass
from math import inf
from time import perf_counter
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Signal

from kernelviz.analysis.fitting import FitCache
from kernelviz.analysis.request import Lane, Notice, Request
from kernelviz.workbench.worker import FINISHED, QUIET, Job, QueuePlace, Worker

T = TypeVar("T")
Receiver = Callable[[T | Notice], object]


@dataclass(frozen=True)
class FileCall(Request[T]):
    """A function that reads a table or writes an export."""

    lane = Lane.FILES

    function: Callable[[], T]

    def compute(self, fits: FitCache) -> T:
        return self.function()


class Task:
    """One standing need for background work, such as a panel's picture. Its owner holds it.

    A newer request replaces one that has not begun. One that has begun may still answer first.
    """

    def __init__(self, scheduler: "Scheduler") -> None:
        self._scheduler = scheduler
        self.place = QueuePlace()
        self.request: Request[Any] | None = None  # the latest
        # The jobs that may yet answer, oldest first.
        self._receivers: dict[Job, Receiver[Any]] = {}
        self._waiting_since = 0.0

    @property
    def is_busy(self) -> bool:
        return bool(self._receivers)

    @property
    def lane(self) -> Lane | None:
        return self.request.lane if self.request else None

    def seconds_waited(self) -> float:
        """How long the next result has been awaited, or 0 if none is. A rest does not count."""
        since = max(self._waiting_since, self.place.rests_until if self.place.is_in_drag else 0)
        return max(0, perf_counter() - since) if self.is_busy else 0

    def submit(self, request: Request[T], receiver: Receiver[T], is_urgent: bool = False) -> None:
        """Ask for `request`, unless it is what was last asked for.

        An urgent one has priority, whatever its kind.
        """
        if self._scheduler.is_closed or request == self.request:
            return
        if not self.is_busy:
            self._waiting_since = perf_counter()
        self.request = request
        job = Job(self.place, request, request.has_priority or is_urgent)
        self._receivers[job] = receiver
        self._scheduler.start(self, job)

    def restart(self, request: Request[T], receiver: Receiver[T]) -> None:
        """Drop whatever was asked for before, and ask afresh."""
        self.cancel()
        self.submit(request, receiver)

    def cancel(self) -> None:
        for job in self._receivers:
            job.is_cancelled = True
        self._receivers.clear()
        self.request = None
        self._scheduler.release(self)

    def deliver(self, job: Job, result: Any) -> None:
        if job not in self._receivers:
            return  # cancelled, or older than a result already delivered
        jobs = list(self._receivers)
        for older in jobs[: jobs.index(job)]:
            del self._receivers[older]
        self._waiting_since = perf_counter()
        if result is not FINISHED:
            self._receivers[job](result)
            return
        del self._receivers[job]
        if not self.is_busy:
            self._scheduler.release(self)


class Scheduler(QObject):
    """Runs the tasks' jobs, on one worker for each lane."""

    failed = Signal(object)  # an unexpected exception

    def __init__(self) -> None:
        super().__init__()
        self.fits = FitCache()
        self.is_closed = False
        self._workers: dict[Lane, Worker] = {}
        self._busy: dict[QueuePlace, Task] = {}
        self._priority_asked_at = -inf

    def is_busy(self, *lanes: Lane) -> bool:
        """Whether work is unfinished in any of these lanes, or in any lane if none is given."""
        return any(not lanes or task.lane in lanes for task in self._busy.values())

    def longest_wait(self, *lanes: Lane) -> float:
        """In seconds, among the tasks in these lanes."""
        tasks = (task for task in self._busy.values() if task.lane in lanes)
        return max((task.seconds_waited() for task in tasks), default=0)

    def longest_stoppable_wait(self) -> float:
        """In seconds, among the tasks that `stop` would end."""
        return self.longest_wait(*(lane for lane in Lane if lane.is_stoppable))

    def stop(self) -> None:
        for lane, worker in self._workers.items():
            if lane.is_stoppable:
                worker.stop()

    def close(self, seconds: float) -> bool:
        """Interrupt the workers, and say whether all of them ended in time."""
        self.is_closed = True
        self._busy.clear()
        for worker in self._workers.values():
            worker.close()
        return all(worker.wait(round(1000 * seconds)) for worker in self._workers.values())

    def join(self, lane: Lane) -> None:
        """After `close`, wait for this lane's worker however long it takes."""
        if lane in self._workers:
            self._workers[lane].wait()

    # What a task calls.

    def start(self, task: Task, job: Job) -> None:
        if job.has_priority:
            self._priority_asked_at = perf_counter()
        job.gives_way = perf_counter() - self._priority_asked_at < QUIET
        self._busy[task.place] = task
        self._worker(job.request.lane).submit(job)

    def release(self, task: Task) -> None:
        self._busy.pop(task.place, None)

    def _worker(self, lane: Lane) -> Worker:
        if lane not in self._workers:
            worker = Worker(self.fits, lane)
            worker.produced.connect(self._deliver)
            worker.failed.connect(self.failed)
            worker.start()
            self._workers[lane] = worker
        return self._workers[lane]

    def _deliver(self, job: Job, result: Any) -> None:
        if task := self._busy.get(job.place):
            task.deliver(job, result)
