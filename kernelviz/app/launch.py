"""Starting the window, and ending it promptly."""

import gc
import logging
import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import replace
from logging.handlers import RotatingFileHandler
from typing import TYPE_CHECKING

from kernelviz.app.system import require_display
from kernelviz.files.sources import Source

if TYPE_CHECKING:
    from kernelviz.app.window import MainWindow

INTERRUPTED = 130  # the shell's exit status for Ctrl+C
COLLECTION_MS = 500
PARTIAL_COLLECTIONS = 100  # between full ones, which are slow enough to stall a drag
SWITCH_SECONDS = 0.0005  # the longest that a worker keeps the window waiting for the interpreter
LOG_BYTES = 10**6
LAST_JOB_SECONDS = 3600  # in effect no limit: Qt aborts if a thread is freed while it runs
BACK_TO_PYTHON = "Python gets the scene as it is now, whether or not you save a file."


@contextmanager
def sharing_with_workers() -> Iterator[None]:
    """Collect garbage on this thread only, as Qt objects freed on a worker crash; switch often."""
    from PySide6.QtCore import QTimer

    def collect() -> None:
        new_objects, _, partial_collections = gc.get_count()
        if new_objects > gc.get_threshold()[0]:
            gc.collect(1 if partial_collections < PARTIAL_COLLECTIONS else 2)

    interval = sys.getswitchinterval()
    was_enabled = gc.isenabled()
    timer = QTimer(interval=COLLECTION_MS)
    timer.timeout.connect(collect)
    timer.start()
    gc.disable()
    sys.setswitchinterval(SWITCH_SECONDS)
    try:
        yield
    finally:
        timer.stop()
        sys.setswitchinterval(interval)
        if was_enabled:
            gc.enable()


@contextmanager
def noting_interrupts(owns_process: bool) -> Iterator[threading.Event]:
    """Make Ctrl+C set an event. Raised inside Qt's loop, it would break off whatever slot ran."""
    interrupted = threading.Event()

    def note(number: int, frame: object) -> None:
        interrupted.set()
        if owns_process:  # a second Ctrl+C ends even a window that has hung
            signal.signal(signal.SIGINT, signal.SIG_DFL)

    previous = signal.signal(signal.SIGINT, note)
    try:
        yield interrupted
    finally:
        signal.signal(signal.SIGINT, previous)


def open_window(source: Source, is_given: bool) -> "MainWindow":
    """`is_given` says that the user asked for these points."""
    from PySide6.QtCore import QTimer

    from kernelviz.app.preferences import data_folder
    from kernelviz.app.window import MainWindow, log
    from kernelviz.workbench.columns import skipped_text

    lesson = source.lesson
    window = MainWindow(Source.first() if lesson else source, data_folder())
    with suppress(OSError):
        handler = RotatingFileHandler(
            data_folder() / "kernelviz.log",
            maxBytes=LOG_BYTES,
            backupCount=1,
            encoding="utf-8",
            delay=True,
        )
        handler.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
        log.handlers = [handler, logging.StreamHandler()]
    window.show()
    if lesson:
        window.document.lesson_opened.emit(lesson)
    elif is_given and window.panels["regions"].isHidden():
        window.workspace.reveal("regions")
    if not window.panels["regions"].isHidden():
        window.panels["regions"].take_focus()
    if source.remarks or source.dropped_columns:
        window.toast.tell(f"{skipped_text(source)} {source.note}".strip())
    if not is_given:
        window.welcome.offer()
    QTimer.singleShot(0, window, window.filing.offer_recovery)
    return window


def shown_source(window: "MainWindow") -> Source:
    """What the window shows now."""
    return replace(window.document.shown.source, scene=window.document.scene)


def launch(source: Source, is_given: bool, owns_process: bool) -> Source:
    """Show the window until it closes, and return what it showed last."""
    require_display()
    from PySide6.QtCore import QEvent, QEventLoop, QTimer
    from threadpoolctl import threadpool_limits

    from kernelviz.drawing.theme import application

    app = application()
    with (
        noting_interrupts(owns_process) as interrupted,
        sharing_with_workers(),
        nullcontext() if owns_process else threadpool_limits(1),
    ):
        window = open_window(source, is_given)
        if owns_process:
            gc.freeze()  # all this lives to the end, and to search it for garbage stalls the window
        else:
            window.closing_remark = BACK_TO_PYTHON
        watch = QTimer(window, interval=100)
        watch.timeout.connect(lambda: window.interrupt() if interrupted.is_set() else None)
        watch.start()
        hook = sys.excepthook
        sys.excepthook = lambda kind, error, trace: window.report(error)
        loop = QEventLoop()
        window.closed.connect(loop.quit)
        try:
            loop.exec()
        finally:
            sys.excepthook = hook
            window.shut_down()
        status = INTERRUPTED if interrupted.is_set() else 0
        if owns_process and not window.scheduler.close(seconds=0):
            os._exit(status)  # a worker is inside a library call that cannot be interrupted
        window.scheduler.close(seconds=LAST_JOB_SECONDS)
        last = shown_source(window)
        window.deleteLater()
        # No loop runs after this, and the window has to leave the screen.
        app.sendPostedEvents(window, QEvent.Type.DeferredDelete)
        app.processEvents()
    if owns_process and status:
        sys.exit(status)
    return last
