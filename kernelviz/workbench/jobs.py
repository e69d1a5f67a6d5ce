"""The GUI thread's side of the workers: who asked for what, and who gets each result."""

from collections.abc import Callable
from dataclasses import dataclass
from time import perf_counter
from typing import Any

from PySide6.QtCore import QObject, Signal

from kernelviz.analysis.fitting import FitCache
from kernelviz.analysis.request import Request
from kernelviz.workbench.worker import FINISHED, Job, Worker

Receiver = Callable[[Any], object]
STOPPABLE = ("live", "files", "open", "climb")  # the lanes that Stop reaches


@dataclass(frozen=True)
class Chore(Request):
    """Reading a table or writing an export."""

    lane = "files"
    is_urgent = True  # so that reading a table never overtakes the export that writes it

    work: Callable[[], Any]

    def compute(self, fits: FitCache) -> Any:
        return self.work()


@dataclass(frozen=True)
class SceneChore(Chore):
    """Reading a scene, which need not wait for an export."""

    lane = "open"


@dataclass
class Order:
    request: Request
    receiver: Receiver
    jobs: list[Job]  # those that may yet answer, oldest first
    heard_at: float  # when the wait for the next result began


class Jobs(QObject):
    failed = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.fits = FitCache()
        self._workers: dict[str, Worker] = {}
        self._orders: dict[str, Order] = {}
        self._is_closed = False

    def submit(self, key: str, request: Request, receiver: Receiver) -> None:
        """Ask for `request`, unless it is what was last asked for under this key."""
        order = self._orders.get(key)
        if self._is_closed or (order and order.request == request):
            return
        job, waiting = Job(key, request), order.jobs if order else []
        since = order.heard_at if order and waiting else perf_counter()
        self._orders[key] = Order(request, receiver, [*waiting, job], since)
        self._worker(request.lane).submit(job)

    def run(self, key: str, request: Request, receiver: Receiver) -> None:
        """Ask afresh, and drop whatever was asked for under this key before."""
        self.cancel(key)
        self.submit(key, request, receiver)

    def cancel(self, key: str) -> None:
        if order := self._orders.pop(key, None):
            for job in order.jobs:
                job.is_cancelled = True

    def stop(self) -> None:
        for lane in STOPPABLE:
            if lane in self._workers:
                self._workers[lane].stop()

    def waiting(self, prefix: str = "", lanes: tuple[str, ...] = ()) -> float | None:
        """Seconds since anything was heard of the slowest such order; None if all are done."""
        waits = [
            perf_counter() - order.heard_at
            for key, order in self._orders.items()
            if order.jobs
            and key.startswith(prefix)
            and order.request.lane in (lanes or [order.request.lane])
        ]
        return max(waits, default=None)

    def close(self, seconds: float) -> bool:
        """Interrupt the workers, and say whether all of them ended in time."""
        self._is_closed = True
        self._orders.clear()
        for worker in self._workers.values():
            worker.close()
        return all(worker.wait(round(1000 * seconds)) for worker in self._workers.values())

    def join(self, lane: str) -> None:
        """After `close`, wait for this lane's worker however long it takes."""
        if lane in self._workers:
            self._workers[lane].wait()

    def _worker(self, lane: str) -> Worker:
        if lane not in self._workers:
            worker = self._workers[lane] = Worker(self.fits)
            worker.produced.connect(self._deliver)
            worker.failed.connect(self.failed)
            worker.start()
        return self._workers[lane]

    def _deliver(self, job: Job, result: Any) -> None:
        order = self._orders.get(job.key)
        if order is None or job not in order.jobs:
            return  # cancelled, or older than a result already shown
        del order.jobs[: order.jobs.index(job) + (result is FINISHED)]
        order.heard_at = perf_counter()
        if result is not FINISHED:
            order.receiver(result)
