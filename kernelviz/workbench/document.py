"""The scene that a window is working on: its history, its file, and the user's focus."""

from collections.abc import Callable
from dataclasses import replace
from os.path import realpath
from pathlib import Path
from typing import Any, TypeVar
from weakref import WeakSet

from PySide6.QtCore import QObject, Signal

from kernelviz.analysis.request import Notice
from kernelviz.drawing.intents import Edit, Focus
from kernelviz.errors import InputError
from kernelviz.files.sources import Source
from kernelviz.scene.dataset import Dataset
from kernelviz.scene.history import History, differs
from kernelviz.scene.limits import require_in_range
from kernelviz.scene.scene import Scene

T = TypeVar("T")


class Work:
    def __init__(self, source: Source, is_saved: bool = True) -> None:
        self.source = source
        self.history = History(source.scene)
        self.has_fixed_points = False  # a lesson's step may say so
        self.saved = source.scene if is_saved else None  # what it would cost nothing to drop
        self._given = WeakSet[Dataset]()  # those that were handed to the user, not made by them
        if is_saved:
            self._given.add(source.scene.dataset)

    @property
    def is_modified(self) -> bool:
        return self.saved is None or differs(self.history.scene, self.saved)

    @property
    def has_own_points(self) -> bool:
        """Whether the user has placed, moved, deleted, relabelled or renamed any."""
        scene = self.history.scene
        is_as_given = any(given.has_same_values(scene.dataset) for given in self._given)
        return len(scene.points) > 0 and not is_as_given

    def is_kept_in(self, path: Path) -> bool:
        return self.source.path is not None and realpath(self.source.path) == realpath(path)

    def expect_example(self, scene: Scene) -> None:
        """Let the coming move to this example count as no change."""
        self._given.add(scene.dataset)
        if not self.is_modified:
            self.saved = scene
        elif self.saved:  # the user's settings remain unsaved
            self.saved = replace(
                self.saved, dataset=scene.dataset, roles=scene.roles, plane=scene.plane
            )


class Document(QObject):
    changed = Signal()  # the scene or the focus
    replaced = Signal()  # by another scene altogether; `changed` follows
    lesson_opened = Signal(object)  # a Lesson, for the stage to show
    refused = Signal(str)
    noted = Signal(str)

    def __init__(self, source: Source) -> None:
        super().__init__()
        self.own = Work(source)  # the user's, which is set aside during a lesson
        self.shown = self.own
        self.passing: Scene | None = None  # shown on the way to the real scene, during a glide
        self.focus = Focus(tool="select") if source.holds_table else Focus()

    @property
    def scene(self) -> Scene:
        return self.passing or self.shown.history.scene

    @property
    def in_lesson(self) -> bool:
        return self.shown is not self.own

    @property
    def usual_tool(self) -> str:
        return "select" if self.shown.source.holds_table else "place"

    def apply(self, edit: Edit) -> None:
        self.passing = None
        before = self.scene
        try:
            scene = edit.change(before)
            require_in_range(scene)
            if self.shown.has_fixed_points and not scene.records.is_like(before.records):
                raise InputError("In this step the points stay as they are.")
            self.shown.history.record(scene, edit.label, edit.gesture)
            self._deselect_newcomers(before)
        except InputError as error:
            self.refused.emit(str(error))
        self.changed.emit()

    def undo(self) -> None:
        self.passing = None
        self.shown.history.undo()
        self.changed.emit()

    def redo(self) -> None:
        self.passing = None
        self.shown.history.redo()
        self.changed.emit()

    def pass_through(self, scene: Scene | None) -> None:
        """Show a scene that is no edit, until None is given or the user edits."""
        self.passing = scene
        self.changed.emit()

    def change_focus(self, **changes: Any) -> None:
        self.focus = replace(self.focus, **changes)
        self.changed.emit()

    def unless_refused(self, then: Callable[[T], object]) -> Callable[[T | Notice], None]:
        """A receiver that passes a result on, or else tells the user why there is none."""

        def receive(result: T | Notice) -> None:
            if isinstance(result, Notice):
                self.refused.emit(result.text)
            else:
                then(result)

        return receive

    def open(self, source: Source, is_saved: bool = True) -> None:
        self.own = Work(source, is_saved)
        self._show(self.own)

    def show_lesson(self, work: Work) -> None:
        self._show(work)

    def leave_lesson(self) -> None:
        self._show(self.own)

    def mark_saved(self, work: Work, scene: Scene, path: Path, digest: str) -> None:
        if work is not self.own and self.own.is_kept_in(path):
            self.own.saved = None  # a lesson's scene has taken its place on disk
        work.source = replace(work.source, title=path.name, path=path, digest=digest)
        work.saved = scene
        self.changed.emit()

    def _show(self, work: Work) -> None:
        tool = self.focus.tool
        if work.source.holds_table:  # so that a stray click invents no data
            tool = "select"
        elif self.shown.source.holds_table:
            tool = "place"
        self.shown = work
        self.passing = None
        self.focus = Focus(tool=tool, probing=self.focus.probing)
        self.replaced.emit()
        self.changed.emit()

    def _deselect_newcomers(self, before: Scene) -> None:
        """After an undone addition, a new point takes the id of the one that went."""
        if len(self.focus.selection) and len(self.scene.points) > len(before.points):
            selection = before.points.ids[self.focus.selected_in(before)]
            self.focus = replace(self.focus, selection=selection)
