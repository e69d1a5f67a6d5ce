"""The notes that the user has made on lessons' steps. They are remembered between launches."""

import hashlib
import json
from contextlib import suppress
from dataclasses import replace
from itertools import takewhile

from PySide6.QtCore import QObject, QTimer

from kernelviz.app.preferences import Preferences
from kernelviz.files.lessons import Lesson, Step
from kernelviz.files.lessons.writing import setup_of
from kernelviz.scene.notes import Note
from kernelviz.scene.scene import Scene

PAUSE_MS = 500  # to write at each move of the pen would make it lag


def _key(lesson: Lesson, step: Step) -> str:
    """By what is shown, so that notes outlast new captions but never lie on another figure."""
    view = step.panels, step.setup
    earlier = takewhile(lambda other: other is not step, lesson.steps)
    repeats = sum((other.panels, other.setup) == view for other in earlier)
    shown = json.dumps([lesson.title, view, repeats], sort_keys=True)
    return f"notes/{hashlib.sha256(shown.encode()).hexdigest()[:20]}"


class Annotations:
    def __init__(self, parent: QObject, preferences: Preferences) -> None:
        self._preferences = preferences
        self._unwritten: tuple[Lesson, Step, tuple[Note, ...]] | None = None
        self._pause = QTimer(parent, singleShot=True, interval=PAUSE_MS)
        self._pause.timeout.connect(self.write)

    def keep(self, lesson: Lesson, step: Step, notes: tuple[Note, ...]) -> None:
        if self._unwritten and self._unwritten[1] is not step:
            self.write()
        self._unwritten = lesson, step, notes
        self._pause.start()

    def write(self) -> None:
        if self._unwritten:
            lesson, step, notes = self._unwritten
            self._unwritten = None
            saved = setup_of(Scene(notes=notes)).get("notes", [])
            self._preferences.set(_key(lesson, step), json.dumps(saved))

    def forget(self, lesson: Lesson, step: Step) -> None:
        self.write()
        self._preferences.remove(_key(lesson, step))

    def on_step(self, lesson: Lesson, step: Step) -> Step:
        self.write()
        with suppress(ValueError):  # there are none, or the settings are damaged
            notes = {"notes": json.loads(self._preferences.get(_key(lesson, step), ""))}
            Step(setup=notes).scene()
            return replace(step, setup=step.setup | notes)
        return step

    def on_lesson(self, lesson: Lesson) -> Lesson:
        return replace(lesson, steps=tuple(self.on_step(lesson, step) for step in lesson.steps))
