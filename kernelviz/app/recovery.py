"""A copy of unsaved work, kept up to date in case of a crash.

Each window writes its own file and holds its lock. A file whose lock is free was left by a crash.
"""

import os
import uuid
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer

from kernelviz.analysis.request import Notice, Request
from kernelviz.app.document import Document
from kernelviz.app.jobs import Jobs
from kernelviz.files.atomic import replacing
from kernelviz.files.scene_file import SUFFIX, save_scene
from kernelviz.scene.scene import Scene

DELAY_MS = 700
ORIGIN = ".origin"


@dataclass(frozen=True)
class Backup(Request):
    lane = "backup"

    scene: Scene | None  # None when there is nothing unsaved
    path: Path
    origin: str = ""  # the scene's own file, or else its title

    def compute(self) -> None:
        if self.scene is None:
            discard(self.path)
            return
        with replacing(self.path.with_suffix(ORIGIN)) as scratch:
            scratch.write_bytes(os.fsencode(self.origin))
        save_scene(self.scene, self.path)

    @property
    def subject(self) -> object:
        return self.path  # always finished, so that constant editing still leaves a copy


def discard(backup: Path) -> None:
    for path in (backup, backup.with_suffix(ORIGIN)):
        with suppress(OSError):
            path.unlink()


def origin_of(backup: Path) -> Path:
    """An absolute path if the work was on a scene file, and otherwise just a name."""
    try:
        return Path(os.fsdecode(backup.with_suffix(ORIGIN).read_bytes()) or "Untitled")
    except OSError:
        return Path("Untitled")


def _lock(path: Path) -> QLockFile | None:
    lock = QLockFile(str(path.with_suffix(".lock")))
    lock.setStaleLockTime(0)  # stale only when its process is gone, however old it is
    return lock if lock.tryLock(0) else None


class Recovery(QObject):
    def __init__(self, folder: Path, document: Document, jobs: Jobs) -> None:
        super().__init__()
        with suppress(OSError):  # the first backup will say why it cannot be written
            folder.mkdir(parents=True, exist_ok=True, mode=0o700)
        self.path = folder / f"{uuid.uuid4().hex}{SUFFIX}"
        self._lock = _lock(self.path)
        self._document, self._jobs, self._has_warned = document, jobs, False
        self._timer = QTimer(self, singleShot=True, interval=DELAY_MS)
        self._timer.timeout.connect(self.back_up)
        document.changed.connect(self._schedule)

    def _schedule(self) -> None:
        if not self._timer.isActive():
            self._timer.start(DELAY_MS + len(self._document.own.history.scene.points) // 40)

    def back_up(self) -> None:
        work = self._document.own
        backup = Backup(
            work.history.scene if work.is_modified else None,
            self.path,
            str(work.source.path or work.source.title),
        )
        self._jobs.submit("backup", backup, self._report)

    def _report(self, result: Notice | None) -> None:
        if result and not self._has_warned:
            self._has_warned = True
            self._document.refused.emit(f"Crash recovery is not working. {result.text}")

    def orphan(self) -> Path | None:
        """The newest file that a crash left."""
        with suppress(OSError):
            found = sorted(self.path.parent.glob(f"*{SUFFIX}"), key=lambda p: -p.stat().st_mtime)
            for path in found:
                if lock := _lock(path):
                    lock.unlock()
                    return path
        return None

    def adopt(self, orphan: Path) -> None:
        with suppress(OSError):
            orphan.replace(self.path)
            orphan.with_suffix(ORIGIN).replace(self.path.with_suffix(ORIGIN))

    def close(self) -> None:
        self._timer.stop()
        discard(self.path)
        if self._lock:
            self._lock.unlock()
