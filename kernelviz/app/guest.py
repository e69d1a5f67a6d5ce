"""Qt inside someone else's process: a script, a shell or a notebook."""

import atexit
import gc
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING

from kernelviz.app import launch
from kernelviz.app.system import require_display, require_qt
from kernelviz.environment import variable_set
from kernelviz.errors import InputError
from kernelviz.files.sources import Source

if TYPE_CHECKING:
    from kernelviz.app.window import MainWindow

PLATFORM = "QT_QPA_PLATFORM"
FOR_WANT_OF_DISPLAY = "kernelvizFoundNoDisplay"  # a property of an application started offscreen
CLOSING_CHECK_MS = 50


@contextmanager
def drawing_as_guest() -> Iterator[None]:
    """Start Qt so that a window can still follow, and leave no widget behind."""
    require_qt()
    from PySide6.QtCore import QCoreApplication, QEvent

    _start_application()
    was_collecting = gc.isenabled()
    gc.disable()  # a notebook has other threads, and a widget freed on one of them crashes
    try:
        yield
    finally:
        QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        gc.collect(0)  # which now holds all that was made
        if was_collecting:
            gc.enable()


def _start_application() -> None:
    """On the display if there is one, since a process has only one application."""
    from PySide6.QtWidgets import QApplication

    from kernelviz.drawing.theme import application

    if QApplication.instance():
        return
    try:
        require_display()
    except InputError:
        with variable_set(PLATFORM, "offscreen"):
            application().setProperty(FOR_WANT_OF_DISPLAY, True)
    else:
        application()


def show(source: Source, report: Callable[[Source], None]) -> None:
    """Open a window, and `report` what it shows: at the end or, if this does not wait, always."""
    require_display()
    from PySide6.QtWidgets import QApplication

    running = QApplication.instance()
    if running and running.property(FOR_WANT_OF_DISPLAY):  # and now there is one
        running.shutdown()
    if _has_event_loop():
        _OPEN_WINDOWS.add(source, report)
    else:
        report(launch.launch(source, is_given=True, owns_process=False))


def _has_event_loop() -> bool:
    """Whether IPython runs Qt's loop between cells, after `%gui qt` or `%matplotlib qt`."""
    ipython = sys.modules.get("IPython")
    loop = getattr(ipython and ipython.get_ipython(), "active_eventloop", None)
    return str(loop).startswith("qt")


class OpenWindows:
    """The windows that no call waits for. They share the process's settings, as they overlap."""

    def __init__(self) -> None:
        self._windows: list[MainWindow] = []
        self._settings = ExitStack()

    def add(self, source: Source, report: Callable[[Source], None]) -> None:
        from threadpoolctl import threadpool_limits

        from kernelviz.drawing.theme import application

        application()
        if not self._windows:
            self._settings.enter_context(launch.sharing_with_workers())
            self._settings.enter_context(threadpool_limits())  # to undo the workers' own limit
            atexit.register(self._close_all)
            self._settings.callback(atexit.unregister, self._close_all)
        window = launch.open_window(source, is_given=True)
        window.closing_remark = launch.BACK_TO_PYTHON
        self._windows.append(window)
        window.document.changed.connect(lambda: report(launch.shown_source(window)))
        window.closed.connect(lambda: self._free_when_idle(window))

    def _free_when_idle(self, window: "MainWindow") -> None:
        """A worker may be inside a library call that cannot be interrupted."""
        from PySide6.QtCore import QTimer

        def check() -> None:
            if window.scheduler.close(seconds=0):
                self._free(window)
            else:
                self._free_when_idle(window)

        QTimer.singleShot(CLOSING_CHECK_MS, window, check)

    def _free(self, window: "MainWindow") -> None:
        self._windows.remove(window)
        window.deleteLater()
        if not self._windows:
            self._settings.close()

    def _close_all(self) -> None:
        """Python is ending. Unsaved work stays in the recovery copy."""
        for window in self._windows:
            window.interrupt()
            window.scheduler.close(seconds=launch.LAST_JOB_SECONDS)


_OPEN_WINDOWS = OpenWindows()  # one for the process, as the garbage collector's settings are
