"""The lecture being written: its changes, its file, and a copy in case of a crash."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from itertools import count
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer, Signal
from PySide6.QtWidgets import QWidget

from kernelviz.analysis.request import Lane, Notice
from kernelviz.app.dialogs import base as dialogs
from kernelviz.app.filing import Filing
from kernelviz.app.preferences import Preferences
from kernelviz.app.recovery import lock_of
from kernelviz.app.saving import Then
from kernelviz.errors import InputError
from kernelviz.files.lessons import Lesson, Step
from kernelviz.files.lessons.reading import MAX_STEPS, parse_lesson, require_sound
from kernelviz.files.lessons.writing import lesson_text, save_lesson
from kernelviz.files.suffixes import LESSON_SUFFIX
from kernelviz.workbench.panel import Context
from kernelviz.workbench.scheduler import FileCall, Task

BACKUP_MS = 1500
MOST_WINDOWS = 20  # that can each keep a copy
MOST_UNDONE = 200
UNTITLED = "My lecture"
COMMENT = re.compile(r"(?m)(^|\s)#")


class SaveCall(FileCall[str]):
    lane = Lane.SAVE


class BackupCall(FileCall[object]):
    lane = Lane.BACKUP


class Draft(QObject):
    changed = Signal()

    def __init__(
        self, window: QWidget, context: Context, filing: Filing, preferences: Preferences
    ) -> None:
        super().__init__(window)
        self._window = window
        self._document = context.document
        self._scheduler = context.scheduler
        self._filing = filing
        self._preferences = preferences
        self.lesson = Lesson(UNTITLED, ())
        self._saved: Lesson | None = self.lesson
        self._past: list[Lesson] = []
        self._gesture: object = None
        self._saving = Task(context.scheduler)
        self._backing_up = Task(context.scheduler)
        self._lock: QLockFile | None = None
        self._backup: Path | None = None
        self._timer = QTimer(self, singleShot=True, interval=BACKUP_MS)
        self._timer.timeout.connect(self._back_up)

    @property
    def is_modified(self) -> bool:
        return self.lesson is not self._saved and bool(self.lesson.steps)

    @property
    def can_undo(self) -> bool:
        return bool(self._past)

    def change(self, gesture: object = None, **changes: object) -> None:
        """Changes in a row with one gesture, such as typing in a box, are undone together."""
        if gesture is None or gesture != self._gesture:
            self._past = [*self._past[-MOST_UNDONE:], self.lesson]
        self._gesture = gesture
        self._become(replace(self.lesson, **changes))  # type: ignore[arg-type]

    def change_step(self, index: int, gesture: object = None, **changes: object) -> None:
        steps = list(self.lesson.steps)
        steps[index] = replace(steps[index], **changes)  # type: ignore[arg-type]
        self.change(gesture, steps=tuple(steps))

    def add(self, step: Step) -> None:
        if len(self.lesson.steps) == MAX_STEPS:
            raise InputError(f"A lesson has at most {MAX_STEPS} steps.")
        self.change(steps=(*self.lesson.steps, step))

    def undo(self) -> None:
        if self._past:
            self._gesture = None
            earlier = self._past.pop()
            is_same_file = (earlier.path, earlier.digest) == (self.lesson.path, self.lesson.digest)
            here = replace(earlier, path=self.lesson.path, digest=self.lesson.digest)
            self._become(earlier if is_same_file else here)

    def _become(self, lesson: Lesson) -> None:
        self.lesson = lesson
        self._timer.start()
        self.changed.emit()

    def take(self, lesson: Lesson, then: Then) -> None:
        """Go on with another lesson, once this one is saved or given up."""

        def adopt() -> None:
            self._saved = replace(lesson, name="")
            self._past = []
            self._become(self._saved)
            then()

        self.guard(adopt)

    # Its file.

    def guard(self, then: Then) -> None:
        answer = "Discard"
        if self.is_modified:
            question = f"The lecture “{self.lesson.title}” has changes that are not saved."
            answer = dialogs.ask(self._window, question, "Save", "Discard", "Cancel")
        if answer == "Save":
            self.save(then=lambda: self.guard(then))
        elif answer == "Discard":
            then()

    def save(self, ask: bool = False, then: Then = lambda: None) -> None:
        lesson = self.lesson
        if not lesson.steps:
            self._document.refused.emit("There is no step to save yet.")
            return
        path = lesson.path
        if path and not ask and self._has_comments(path):
            question = f"Saving over {path.name} would lose the comments in it."
            answer = dialogs.ask(self._window, question, "Save as…", "Replace", "Cancel")
            if answer == "Cancel":
                return
            ask = answer == "Save as…"
        expected = None if ask or path is None else lesson.digest
        if ask or path is None:
            stem = path.stem if path else re.sub(r"\W+", "-", lesson.title).strip("-")
            path = self._filing.ask_path("Save the lecture", stem or "lecture", LESSON_SUFFIX)
        if path:
            self._write(lesson, path.absolute(), expected, then)

    def _has_comments(self, path: Path) -> bool:
        with suppress(OSError):
            return bool(COMMENT.search(path.read_text(encoding="utf-8", errors="replace")))
        return False

    def _write(self, lesson: Lesson, path: Path, expected: str | None, then: Then) -> None:
        def write() -> str:
            require_sound(parse_lesson(lesson_text(lesson)))  # or the file would not open
            return save_lesson(lesson, path, expected)

        def written(digest: str | Notice) -> None:
            if isinstance(digest, Notice):
                self._document.refused.emit(f"The lecture is not saved. {digest.text}")
                return
            is_unchanged = self.lesson is lesson
            in_file = replace(self.lesson, path=path, digest=digest)
            self._saved = in_file if is_unchanged else None
            self._preferences.remember(path)
            self._become(in_file)
            then()

        self._saving.submit(SaveCall(write), written)

    # The copy. Each window locks a place for its own, and inherits what a crash left there.

    def recover(self) -> bool:
        """Call this before the first change. It says whether there was unsaved work."""
        if self._backup is not None:
            return False
        folder = self._preferences.folder / "recovery"
        for number in count(1):
            self._backup = folder / f"lecture-{number}{LESSON_SUFFIX}"
            self._lock = lock_of(self._backup)
            if self._lock or number == MOST_WINDOWS:
                break
        with suppress(OSError, InputError, UnicodeError):
            if self._lock and self._backup:
                self._saved = None
                self._become(parse_lesson(self._backup.read_text(encoding="utf-8")))
                return True
        return False

    def _copying(self, keeps_copy: bool) -> Callable[[], object]:
        lesson = self.lesson
        path = self._backup
        if path is None or self._lock is None:
            return lambda: None
        if keeps_copy and self.is_modified:
            return lambda: save_lesson(lesson, path)
        return lambda: path.unlink(missing_ok=True)

    def _back_up(self) -> None:
        if self._backing_up.is_busy:
            self._timer.start()
        else:
            call = BackupCall(self._copying(keeps_copy=True))
            self._backing_up.submit(call, self._document.unless_refused(lambda _: None))

    def close(self, keep_unsaved: bool) -> None:
        """Call this once the scheduler is closed."""
        self._timer.stop()
        self._scheduler.join(Lane.BACKUP)
        with suppress(OSError, InputError):
            self._copying(keep_unsaved)()
        if self._lock:
            self._lock.unlock()
