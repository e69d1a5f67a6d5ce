"""The scene that a window is working on: its history, its file, and the user's focus."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal

from kernelviz.errors import InputError
from kernelviz.files.sources import Source
from kernelviz.plots.intents import Edit, Focus
from kernelviz.scene.history import History, differs
from kernelviz.scene.scene import Scene


@dataclass
class Work:
    source: Source
    history: History
    saved: Scene | None  # what it would cost nothing to drop

    @classmethod
    def of(cls, source: Source) -> "Work":
        return cls(source, History(source.scene), source.scene)

    @property
    def is_modified(self) -> bool:
        return self.saved is None or differs(self.history.scene, self.saved)


class Document(QObject):
    changed = Signal()  # the scene or the focus
    replaced = Signal()  # by another scene altogether; `changed` follows
    refused = Signal(str)
    noted = Signal(str)

    def __init__(self, source: Source) -> None:
        super().__init__()
        self.own = Work.of(source)  # the user's; a lesson only ever covers it
        self.shown = self.own
        self.focus = Focus()

    @property
    def scene(self) -> Scene:
        return self.shown.history.scene

    @property
    def in_lesson(self) -> bool:
        return self.shown is not self.own

    def apply(self, edit: Edit) -> None:
        before = self.scene
        try:
            self.shown.history.record(edit.change(before), edit.label, edit.gesture)
        except InputError as error:
            self.refused.emit(str(error))
        self._moved_from(before)

    def undo(self) -> None:
        before = self.scene
        self.shown.history.undo()
        self._moved_from(before)

    def redo(self) -> None:
        before = self.scene
        self.shown.history.redo()
        self._moved_from(before)

    def attend(self, changes: dict[str, Any]) -> None:
        focus = replace(self.focus, **changes)
        known = focus.selection < len(self.scene.points)  # a panel's result may lag the scene
        self.focus = focus if known.all() else replace(focus, selection=focus.selection[known])
        self.changed.emit()

    def open(self, source: Source, is_saved: bool = True) -> None:
        self.own = Work.of(source)
        self.own.saved = source.scene if is_saved else None
        self._show(self.own)

    def cover(self, source: Source) -> None:
        self._show(Work.of(source))

    def uncover(self) -> None:
        self._show(self.own)

    def mark_saved(self, work: Work, scene: Scene, path: Path) -> None:
        work.source, work.saved = replace(work.source, title=path.name, path=path), scene
        self.changed.emit()

    def _show(self, work: Work) -> None:
        self.shown, self.focus = work, Focus(tool=self.focus.tool, probing=self.focus.probing)
        self.replaced.emit()
        self.changed.emit()

    def _moved_from(self, before: Scene) -> None:
        if len(self.scene.points) != len(before.points):  # the indexes no longer mean the same
            self.focus = replace(self.focus, selection=self.focus.selection[:0], marked=())
        self.changed.emit()
