"""Opening, saving and recovering scenes. The disk is touched only on a worker."""

from collections.abc import Callable
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QApplication, QFileDialog, QWidget

from kernelviz.analysis.request import Notice
from kernelviz.app.columns import skipped_text
from kernelviz.app.dialogs import base as dialogs
from kernelviz.app.dialogs.table import Reader, Reading, TableDialog, read
from kernelviz.app.document import Work
from kernelviz.app.jobs import Chore
from kernelviz.app.panel import Context
from kernelviz.app.preferences import Preferences
from kernelviz.app.recovery import Recovery, discard, origin_of
from kernelviz.files import tables
from kernelviz.files.scene_file import SUFFIX, load_scene, save_scene
from kernelviz.files.sources import Source, Wishes, is_table, open_source
from kernelviz.plots.intents import Edit
from kernelviz.scene.examples import EXAMPLES
from kernelviz.scene.scene import Scene

Then = Callable[[], object]


class Filing:
    def __init__(self, window: QWidget, context: Context, preferences: Preferences) -> None:
        self._window, self._preferences = window, preferences
        self._document, self._jobs = context.document, context.jobs
        self.recovery = Recovery(preferences.folder / "recovery", context.document, context.jobs)

    def chore(self, key: str, work: Callable[[], Any], then: Callable[[Any], object]) -> None:
        """Do `work` in the background, and pass on its result or show why there is none."""

        def arrived(result: Any) -> None:
            if isinstance(result, Notice):
                self._document.refused.emit(result.text)
            else:
                then(result)

        self._jobs.run(key, Chore(work), arrived)

    def guard(self, then: Then) -> None:
        """Go on only once the user's unsaved work is saved or given up."""
        work, answer = self._document.own, "Discard"
        if work.is_modified:
            question = f"“{work.source.title}” has changes that are not saved."
            answer = dialogs.ask(self._window, question, "Save", "Discard", "Cancel")
        if answer == "Save":
            self.save(work=work, then=lambda: self.guard(then))
        elif answer == "Discard":
            then()

    def new(self) -> None:
        self.guard(lambda: self._document.open(Source(Scene())))

    def browse(self) -> None:
        kinds = "All files (*);;Scenes (*.kviz);;Tables (*.csv *.tsv *.txt *.xls* *.ods *.arff)"
        name, _ = QFileDialog.getOpenFileName(self._window, "Open", str(self._folder), kinds)
        if name:
            self.open(Path(name))

    def open(self, path: Path) -> None:
        if is_table(str(path.absolute())):
            self._preview(lambda sheet: tables.read_table(path, sheet), path)
        else:
            self.chore(
                "open",
                lambda: open_source(str(path.absolute()), Wishes()),
                lambda s: self._adopt(s, path),
            )

    def paste(self) -> None:
        text = QApplication.clipboard().text()
        self._preview(lambda sheet: tables.parse_table(text, "Pasted table"), None)

    def _preview(self, reader: Reader, path: Path | None) -> None:
        scene = self._document.scene
        start = Scene(kernel=scene.kernel, method=scene.method, vectors=scene.vectors)

        def show(first: Reading) -> None:
            dialog = TableDialog(self._window, self._jobs, reader, start, first)
            dialog.accepted.connect(lambda: self._adopt(dialog.reading.source, path))
            dialog.open()

        self.chore("open", lambda: read(reader, None, start), show)

    def _adopt(self, source: Source | None, path: Path | None) -> None:
        def adopt(source: Source) -> None:
            self._document.open(source, is_saved=path is not None)
            if path:
                self._preferences.remember(path)
            if source.table:
                self._document.noted.emit(skipped_text(source))

        if source:
            self.guard(lambda: adopt(source))

    def example(
        self, name: str, size: int | None = None, noise: float | None = None, gesture: object = None
    ) -> None:
        """An edit that can be undone, unless it would take the place of a file's scene."""
        document, work = self._document, self._document.shown
        scene = EXAMPLES[name].under(document.scene, size, noise)
        if work is document.own and (work.source.path or work.source.table):
            self.guard(lambda: document.open(Source(scene)))
            return
        if not work.is_modified:
            work.saved = scene
        elif work.saved:  # other changes remain unsaved, but these points are nobody's work
            work.saved = replace(work.saved, points=scene.points)
        document.apply(Edit(EXAMPLES[name].title, lambda _: scene, gesture))

    def save(self, ask: bool = False, work: Work | None = None, then: Then = lambda: None) -> None:
        saving = work or self._document.shown
        path = None if ask else saving.source.path
        if path := path or self.ask_path("Save scene", Path(saving.source.title).stem, SUFFIX):
            scene = saving.history.scene

            def saved(_: None) -> None:
                self._document.mark_saved(saving, scene, path)
                self._preferences.remember(path)
                then()

            self.chore(f"save {path}", lambda: save_scene(scene, path), saved)

    @property
    def _folder(self) -> Path:
        return Path(
            self._preferences.get("folder", "")
            or next((p.parent for p in self._preferences.recent), ".")
        )

    def ask_path(self, title: str, stem: str, suffix: str) -> Path | None:
        start, kind = self._folder / f"{stem}{suffix}", f"{suffix[1:].upper()} (*{suffix})"
        name, _ = QFileDialog.getSaveFileName(self._window, title, str(start), kind)
        if not name:
            return None
        path = Path(name if name.lower().endswith(suffix) else name + suffix)
        is_unasked = path != Path(name) and path.exists()  # the dialog saw only the name as typed
        question = f"{path.name} exists already."
        if is_unasked and dialogs.ask(self._window, question, "Replace", "Cancel") != "Replace":
            return None
        self._preferences.set("folder", str(path.parent))
        return path

    def offer_recovery(self, say_if_none: bool = False) -> None:
        if (orphan := self.recovery.orphan()) is None:
            if say_if_none:
                self._document.noted.emit("There is no unsaved work to recover.")
            return
        when = datetime.fromtimestamp(orphan.stat().st_mtime).strftime("%d %B at %H:%M")
        origin = origin_of(orphan)
        question = f"kernelviz ended on {when} with unsaved work in “{origin.name}”."
        answer = dialogs.ask(self._window, question, "Recover", "Discard", "Later")

        def recover(scene: Scene) -> None:
            self._document.open(
                Source(scene, origin.name, origin if origin.is_absolute() else None), is_saved=False
            )
            self.recovery.adopt(orphan)

        if answer == "Recover":
            self.chore("open", lambda: load_scene(orphan), lambda s: self.guard(lambda: recover(s)))
        elif answer == "Discard":
            discard(orphan)
