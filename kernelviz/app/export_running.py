"""Running an export on a worker, which turns to the GUI thread only to have figures made."""

from collections.abc import Callable
from concurrent.futures import Future, wait
from dataclasses import dataclass
from traceback import clear_frames
from typing import Any, TypeVar

from PySide6.QtCore import QObject, QPoint, Qt, QTimer, Signal
from PySide6.QtWidgets import QProgressBar, QWidget

from kernelviz.analysis.fitting import FitCache
from kernelviz.analysis.request import Lane, Request
from kernelviz.app.dialogs.base import Button, Dialog
from kernelviz.maths.interrupt import checkpoint
from kernelviz.maths.progress import Progress, following
from kernelviz.workbench.scheduler import Task
from kernelviz.workbench.widgets import plain_label

T = TypeVar("T")

WAKE_SECONDS = 0.02  # a waiting worker checks this often whether it has been stopped
REFRESH_MS = 100
BAR_STEPS = 1000
CORNER_GAP = QPoint(16, 64)  # the progress lies in the window's corner, clear of the figures


class GuiCalls(QObject):
    """An `OnGui` for a worker."""

    _asked = Signal(object, object)

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._asked.connect(self._run, Qt.ConnectionType.QueuedConnection)

    def __call__(self, function: Callable[[], T], /) -> T:
        checkpoint()
        future: Future[T] = Future()
        self._asked.emit(function, future)
        while not wait([future], WAKE_SECONDS).done:
            checkpoint()
        return future.result()

    def _run(self, function: Callable[[], Any], future: Future[Any]) -> None:
        try:
            future.set_result(function())
        except Exception as error:
            clear_frames(error.__traceback__)  # they hold widgets, which no worker may free
            future.set_exception(error)


@dataclass(frozen=True)
class FilmCall(Request[None]):
    """A function that writes a film. It puts its progress where the window can read it."""

    lane = Lane.FILM

    function: Callable[[], None]
    progress: list[Progress]

    def compute(self, fits: FitCache) -> None:
        with following() as progress:
            self.progress.append(progress)
            self.function()


class FilmProgress(Dialog):
    """It leaves the window in use. To close it is to stop the export."""

    def __init__(self, window: QWidget, name: str, task: Task, call: FilmCall) -> None:
        super().__init__(window, f"Exporting {name}", Button.Cancel)
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
        self.setMinimumWidth(22 * self.fontMetrics().height())
        self.label = plain_label("Waiting to start")
        self._bar = QProgressBar(maximum=0, textVisible=False)
        self._progress = call.progress
        self.stack(self.label, self._bar)
        self.buttons.button(Button.Cancel).setText("Stop")
        self.rejected.connect(task.cancel)
        self.adjustSize()
        corner = window.rect().bottomRight() - self.rect().bottomRight()
        self.move(window.mapToGlobal(corner - CORNER_GAP))
        timer = QTimer(self, interval=REFRESH_MS)
        timer.timeout.connect(self._refresh)
        timer.start()

    def _refresh(self) -> None:
        for progress in self._progress:
            share = progress.share
            self.label.setText(progress.text)
            self._bar.setMaximum(0 if share is None else BAR_STEPS)
            self._bar.setValue(round(BAR_STEPS * (share or 0)))
