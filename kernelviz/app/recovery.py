"""A copy of unsaved work, kept up to date in case of a crash.

Each window writes its own file and holds its lock. A file whose lock is free was left by a crash.
"""

import logging
import os
import uuid
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer

from kernelviz.analysis.fitting import FitCache
from kernelviz.analysis.request import Lane, Notice, Request
from kernelviz.files.atomic import replacing
from kernelviz.files.scene_file import has_text_form, save_scene
from kernelviz.files.suffixes import SCENE_SUFFIX
from kernelviz.scene.edits import own_setting, without_own_model
from kernelviz.scene.scene import Scene
from kernelviz.workbench.document import Document
from kernelviz.workbench.scheduler import Scheduler, Task

DELAY_MS = 700
CELLS_PER_MS = 150  # a large scene is slow to write, so its copy is made less often
LONGEST_WAIT_MS = 10_000
ORIGIN = ".origin"
WITHOUT_FUNCTION = (
    "A kernel given as a Python function cannot be saved, "
    "so the recovery copy keeps everything but that kernel."
)
WITHOUT_MODEL = "A file cannot hold your {}, so the recovery copy keeps everything but that model."


@dataclass(frozen=True)
class Backup(Request[None]):
    lane = Lane.BACKUP

    scene: Scene | None  # None when there is nothing unsaved
    path: Path
    origin: str  # the scene's own file, or else its title
    digest: str  # of that file, when it was last read or written

    def compute(self, fits: FitCache) -> None:
        if self.scene is None:
            discard(self.path)
            return
        with replacing(self.path.with_suffix(ORIGIN)) as scratch:
            scratch.write_bytes(os.fsencode(f"{self.origin}\0{self.digest}"))
        save_scene(self.scene, self.path)

    @property
    def subject(self) -> object:
        return self.path  # always finished, so that constant editing still leaves a copy


def discard(backup: Path) -> None:
    for path in (backup, backup.with_suffix(ORIGIN)):
        with suppress(OSError):
            path.unlink()


def origin_of(backup: Path) -> tuple[Path, str]:
    """The absolute path and digest of the scene file that the work was on, or else just a name."""
    try:
        text = os.fsdecode(backup.with_suffix(ORIGIN).read_bytes())
    except OSError:
        text = ""
    origin, _, digest = text.partition("\0")
    return Path(origin or "Untitled"), digest


def _savable(scene: Scene) -> Scene:
    """Without the user's own model, and with the default kernel in place of a Python function."""
    scene = without_own_model(scene)
    kernel = scene.kernel if has_text_form(scene.kernel) else Scene().kernel
    pinned = tuple(setting for setting in scene.pinned if has_text_form(setting.kernel))
    return replace(scene, kernel=kernel, pinned=pinned)


def lock_of(path: Path) -> QLockFile | None:
    lock = QLockFile(str(path.with_suffix(".lock")))
    lock.setStaleLockTime(0)  # stale only when its process is gone, however old it is
    return lock if lock.tryLock(0) else None


class Recovery(QObject):
    def __init__(self, folder: Path, document: Document, scheduler: Scheduler) -> None:
        super().__init__()
        with suppress(OSError):  # the first backup will say why it cannot be written
            folder.mkdir(parents=True, exist_ok=True, mode=0o700)
        self.path = folder / f"{uuid.uuid4().hex}{SCENE_SUFFIX}"
        self._lock = lock_of(self.path)
        self._document = document
        self._scheduler = scheduler
        self._task = Task(scheduler)
        self._has_warned = False
        self._has_explained = False
        self._timer = QTimer(self, singleShot=True, interval=DELAY_MS)
        self._timer.timeout.connect(self.back_up)
        document.changed.connect(self._schedule)

    def _schedule(self) -> None:
        if not self._timer.isActive():
            dataset = self._document.own.history.scene.dataset
            cells = len(dataset) * len(dataset.columns)
            self._timer.start(DELAY_MS + min(cells // CELLS_PER_MS, LONGEST_WAIT_MS))

    def back_up(self) -> None:
        backup = self._backup()
        self._task.submit(backup, self._report)
        scene = self._document.own.history.scene
        is_partial = backup.scene is not None and backup.scene != scene
        if is_partial and not self._has_explained:
            self._has_explained = True
            own = own_setting(scene)
            self._document.noted.emit(WITHOUT_MODEL.format(own) if own else WITHOUT_FUNCTION)

    def _backup(self) -> Backup:
        work = self._document.own
        scene = _savable(work.history.scene) if work.is_modified else None
        return Backup(
            scene, self.path, str(work.source.path or work.source.title), work.source.digest
        )

    def _report(self, result: Notice | None) -> None:
        if result and not self._has_warned:
            self._has_warned = True
            self._document.refused.emit(f"Crash recovery is not working. {result.text}")

    def orphan(self) -> Path | None:
        """The newest file that a crash left."""
        with suppress(OSError):
            found = sorted(
                self.path.parent.glob(f"*{SCENE_SUFFIX}"), key=lambda p: -p.stat().st_mtime
            )
            for path in found:
                if lock := lock_of(path):
                    lock.unlock()
                    return path
        return None

    def adopt(self, orphan: Path) -> None:
        with suppress(OSError):
            orphan.replace(self.path)
            orphan.with_suffix(ORIGIN).replace(self.path.with_suffix(ORIGIN))

    def close(self, keep_unsaved: bool) -> None:
        """Call this once the scheduler is closed. A copy that is kept is offered like a crash's."""
        self._timer.stop()
        self._scheduler.join(Backup.lane)  # or an older copy could land after this
        if keep_unsaved:
            if failure := self._backup().final():
                logging.getLogger("kernelviz").error(failure.text)
        else:
            discard(self.path)
        if self._lock:
            self._lock.unlock()
