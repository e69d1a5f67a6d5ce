"""Opening, saving and recovering scenes. The disk is touched only on a worker."""

from collections.abc import Callable
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import TypeVar

import numpy as np
from PySide6.QtWidgets import QApplication, QFileDialog, QWidget

from kernelviz.analysis.request import Lane
from kernelviz.app.dialogs import base as dialogs
from kernelviz.app.dialogs.table import Reader, Reading, TableDialog, read
from kernelviz.app.dialogs.table_format import Overrides
from kernelviz.app.preferences import Preferences
from kernelviz.app.recovery import Recovery, discard, origin_of
from kernelviz.app.saving import Saving, Then
from kernelviz.drawing.intents import Edit
from kernelviz.files import lessons, tables
from kernelviz.files.scene_file import load_scene
from kernelviz.files.sources import OpenOptions, Source, is_table, open_source
from kernelviz.files.suffixes import LESSON_SUFFIX
from kernelviz.scene.examples import EXAMPLES
from kernelviz.scene.history import differs
from kernelviz.scene.scene import Scene
from kernelviz.workbench.columns import skipped_text
from kernelviz.workbench.panel import Context
from kernelviz.workbench.scheduler import FileCall, Task

T = TypeVar("T")
TABLE_FILES = (
    "*.csv *.tsv *.txt *.dat *.data *.tab *.xls* *.ods *.arff *.mat *.npy *.npz *.json* *.gz *.zip"
)
EXAMPLE_FOR_LAYOUT = {"Regress": "noisy-sine", "Classify": "two-blobs"}


class OpenCall(FileCall[T]):
    """A function that reads a scene."""

    lane = Lane.OPEN


class Filing:
    def __init__(self, window: QWidget, context: Context, preferences: Preferences) -> None:
        self._window = window
        self._preferences = preferences
        self._document = context.document
        self._scheduler = context.scheduler
        self._opening = Task(context.scheduler)
        self._saving = Saving(window, context, preferences)
        self.recovery = Recovery(preferences.folder / "recovery", self._document, self._scheduler)

    def guard(self, then: Then, remark: str = "") -> None:
        """Go on only once the user's unsaved work is saved or given up."""

        def settle() -> None:
            self._opening.cancel()  # the later command wins, and nothing arrives mid-question
            work = self._document.own
            answer = "Discard"
            if work.is_modified:
                name = f"“{work.source.title}”"
                if work is not self._document.shown:
                    name = f"Your own scene {name}, which the lesson hides,"
                question = f"{name} has changes that are not saved. {remark}".strip()
                answer = dialogs.ask(self._window, question, "Save", "Discard", "Cancel")
            if answer == "Save":
                self._saving.save(work, needs_name=False, then=settle)
            elif answer == "Discard":
                then()

        self._saving.afterwards(settle)

    def new(self) -> None:
        self.guard(lambda: self._document.open(Source(Scene())))

    def browse(self) -> None:
        kinds = f"All files (*);;Scenes (*.kviz);;Tables ({TABLE_FILES})"
        folder = str(self._preferences.last_folder)
        name, _ = QFileDialog.getOpenFileName(self._window, "Open", folder, kinds)
        if name:
            self.open(Path(name))

    def open(self, path: Path) -> None:
        def adopt(source: Source) -> None:
            self._document.open(source)
            self._preferences.remember(path)

        def show_lesson(lesson: lessons.Lesson) -> None:
            self._document.lesson_opened.emit(lesson)
            self._preferences.remember(path)

        if path.suffix.lower() == LESSON_SUFFIX:  # it only sets the user's work aside
            reading = OpenCall(lambda: lessons.load_lesson(path))
            self._opening.restart(reading, self._document.unless_refused(show_lesson))
        elif is_table(str(path.absolute())):
            self._preview(lambda chosen: tables.read_table(path, **chosen._asdict()), path)
        else:
            self._replace_work(lambda: open_source(str(path.absolute()), OpenOptions()), adopt)

    def _replace_work(self, read: Callable[[], T], adopt: Callable[[T], None]) -> None:
        """Ask about unsaved work, and only then read, since the answer may write that very file."""

        def start_reading() -> None:
            work = self._document.own
            settled = work.history.scene
            saves = self._saving.count

            def arrived(reading: T) -> None:
                if differs(work.history.scene, settled) or self._saving.count != saves:
                    self.guard(start_reading)  # the answer, or the file, is out of date
                else:
                    adopt(reading)

            self._opening.restart(OpenCall(read), self._document.unless_refused(arrived))

        self.guard(start_reading)

    def paste(self) -> None:
        text = QApplication.clipboard().text()

        def parse(chosen: Overrides) -> tables.Table:
            return tables.parse_table(
                text,
                "Pasted table",
                chosen.sheet,
                separator=chosen.separator,
                header_line=chosen.header_line,
            )

        self._preview(parse, None)

    def _preview(self, reader: Reader, path: Path | None) -> None:
        scene = self._document.scene
        start = Scene(method=scene.method, vectors=scene.vectors)
        if len(scene.roles.inputs) == 2:  # a kernel for many columns suits only those
            start = replace(start, kernel=scene.kernel)

        def show(first: Reading) -> None:
            dialog = TableDialog(self._window, self._scheduler, reader, start, first)
            dialog.accepted.connect(lambda: self._adopt_table(dialog.reading.source, path))
            dialog.open()

        call = FileCall(lambda: read(reader, Overrides(), start))
        self._opening.restart(call, self._document.unless_refused(show))

    def _adopt_table(self, source: Source | None, path: Path | None) -> None:
        def adopt(source: Source) -> None:
            self._document.open(source, is_saved=path is not None)
            if path:
                self._preferences.remember(path)
            self._document.noted.emit(skipped_text(source))

        if source:
            self.guard(lambda: adopt(source))

    def example(
        self, name: str, size: int | None = None, noise: float | None = None, gesture: object = None
    ) -> None:
        """An edit that can be undone, unless it would replace a file's points or the user's."""
        document = self._document

        def scene() -> Scene:
            return EXAMPLES[name].under(document.scene, size, noise)

        def show() -> None:
            work = document.shown
            is_users = work.source.path or work.source.holds_table or work.has_own_points
            if is_users and not document.in_lesson:
                self.guard(lambda: document.open(Source(scene())))
            else:
                example = scene()
                work.expect_example(example)
                document.change_focus(selection=np.empty(0, int))  # its points reuse the ids
                document.apply(Edit(EXAMPLES[name].title, lambda _: example, gesture))

        self._saving.afterwards(show)  # a first save is what gives the work its file

    def example_for_layout(self, layout: str) -> None:
        """Bring points that suit the layout, if the present ones are still an example's."""
        if layout not in EXAMPLE_FOR_LAYOUT or self._document.in_lesson:
            return
        work = self._document.shown
        scene = self._document.scene
        is_from_file = work.source.path or work.source.holds_table
        is_unedited = work.saved is not None and scene.points is work.saved.points
        is_suited = scene.problem.is_regression == (layout == "Regress")
        if is_unedited and not is_from_file and not is_suited:
            self.example(EXAMPLE_FOR_LAYOUT[layout])

    def save(self, ask: bool = False) -> None:
        self._saving.save(self._document.shown, needs_name=ask, then=lambda: None)

    def ask_path(self, title: str, stem: str, suffix: str, *others: str) -> Path | None:
        return self._saving.ask_path(title, stem, suffix, *others)

    def offer_recovery(self, say_if_none: bool = False) -> None:
        if (orphan := self.recovery.orphan()) is None:
            if say_if_none:
                self._document.noted.emit("There is no unsaved work to recover.")
            return
        when = datetime.fromtimestamp(orphan.stat().st_mtime).strftime("%d %B at %H:%M")
        origin, digest = origin_of(orphan)
        question = f"kernelviz ended on {when} with unsaved work in “{origin.name}”."
        answer = dialogs.ask(self._window, question, "Recover", "Discard", "Later")

        def recover(scene: Scene) -> None:
            path = origin if origin.is_absolute() else None
            self._document.open(Source(scene, origin.name, path, digest=digest), is_saved=False)
            self.recovery.adopt(orphan)

        if answer == "Recover":
            self._replace_work(lambda: load_scene(orphan), recover)
        elif answer == "Discard":
            discard(orphan)
