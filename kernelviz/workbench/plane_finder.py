"""Looking in the background for the plane that the scene asks for."""

from functools import partial

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtGui import QGuiApplication

from kernelviz.analysis.faithfulness import PlaneRequest, is_waiting_for_plane, on_found_plane
from kernelviz.analysis.request import Notice
from kernelviz.drawing.intents import Edit
from kernelviz.maths.subspace import Subspace
from kernelviz.scene import steering
from kernelviz.workbench.document import Document
from kernelviz.workbench.scheduler import Scheduler, Task
from kernelviz.workbench.worker import STOPPED

RETRY_MS = 100


class PlaneFinder(QObject):
    """While the fit fails the stand-in stays, and each new model gets another try."""

    def __init__(self, parent: QObject, document: Document, scheduler: Scheduler) -> None:
        super().__init__(parent)
        self._document = document
        self._task = Task(scheduler)
        document.changed.connect(self._ask)
        self._ask()

    def _wanted(self) -> PlaneRequest | None:
        scene = self._document.scene
        return PlaneRequest.of(scene) if is_waiting_for_plane(scene) else None

    def _ask(self) -> None:
        if (request := self._wanted()) is None:
            self._task.cancel()
        else:
            self._task.submit(request, partial(self._receive, request))

    def _receive(self, request: PlaneRequest, found: Subspace | Notice) -> None:
        if request != self._wanted():
            return
        if QGuiApplication.mouseButtons() != Qt.MouseButton.NoButton:  # never turn under a drag
            QTimer.singleShot(RETRY_MS, self, partial(self._receive, request, found))
        elif isinstance(found, Subspace):
            self._document.apply(Edit("", partial(on_found_plane, found=found)))
        elif found.text == STOPPED:
            self._document.apply(Edit("", steering.not_seeking))
