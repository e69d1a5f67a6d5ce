"""Saving scenes one at a time, and never unasked over what someone else has written."""

import re
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from PySide6.QtWidgets import QFileDialog, QWidget

from kernelviz.analysis.fitting import FitCache
from kernelviz.analysis.request import Lane, Notice, Request
from kernelviz.app.dialogs import base as dialogs
from kernelviz.app.preferences import Preferences
from kernelviz.errors import InputError
from kernelviz.files.atomic import ChangedOnDisk
from kernelviz.files.scene_file import require_savable, save_scene
from kernelviz.files.suffixes import SCENE_SUFFIX
from kernelviz.scene.edits import own_setting, without_own_model
from kernelviz.scene.scene import Scene
from kernelviz.workbench.document import Work
from kernelviz.workbench.panel import Context
from kernelviz.workbench.scheduler import Task

Then = Callable[[], object]

NOT_IN_NAMES = re.compile(r'[<>:"/\\|?*]')  # of files, on Windows
SAVE_THE_REST = "Save without the model"


@dataclass(frozen=True)
class Write(Request[str | ChangedOnDisk]):
    lane = Lane.SAVE

    scene: Scene
    path: Path
    expected: str | None

    def compute(self, fits: FitCache) -> str | ChangedOnDisk:
        try:
            return save_scene(without_own_model(self.scene), self.path, self.expected)
        except ChangedOnDisk as conflict:
            return conflict


class Save(NamedTuple):
    work: Work
    scene: Scene  # as it was when the user asked
    needs_name: bool
    then: Then


class Saving:
    def __init__(self, window: QWidget, context: Context, preferences: Preferences) -> None:
        self._window = window
        self._preferences = preferences
        self._document = context.document
        self._task = Task(context.scheduler)
        self._saves: deque[Save] = deque()  # the first is under way
        self._waiting: deque[Then] = deque()
        self._has_failed = False  # the latest write, whose warning may still be on show
        self.count = 0  # of the saves asked for so far

    def save(self, work: Work, needs_name: bool, then: Then) -> None:
        """Save the work as it is now. `then` follows only if that succeeds."""
        self.count += 1
        self._saves.append(Save(work, work.history.scene, needs_name, then))
        if len(self._saves) == 1:
            self._start(needs_name)

    def afterwards(self, then: Then) -> None:
        """Go on once every save has ended. If one fails, the user has to ask again."""
        if self._saves:
            self._waiting.append(then)
        else:
            then()

    def ask_path(self, title: str, stem: str, suffix: str, *others: str) -> Path | None:
        """A name gets the `suffix`, unless it was typed with that or one of the `others`."""
        start = self._preferences.last_folder / f"{NOT_IN_NAMES.sub('', stem)}{suffix}"
        kind = f"{suffix[1:].upper()} (*{suffix})"
        name, _ = QFileDialog.getSaveFileName(self._window, title, str(start), kind)
        if not name:
            return None
        path = Path(name if name.lower().endswith((suffix, *others)) else name + suffix)
        is_unasked = path != Path(name) and path.exists()  # the dialog saw only the name as typed
        question = f"{path.name} exists already."
        if is_unasked and dialogs.ask(self._window, question, "Replace", "Cancel") != "Replace":
            return None
        self._preferences.set("folder", str(path.parent))
        return path

    def _start(self, needs_name: bool) -> None:
        save = self._saves[0]
        try:
            require_savable(without_own_model(save.scene))  # before the user is troubled for a name
        except InputError as error:
            self._document.refused.emit(str(error))
            self._end(is_saved=False)
            return
        if not self._may_leave_out_own_model(save.scene):
            self._end(is_saved=False)
            return
        path = save.work.source.path
        if needs_name or path is None:
            path = self.ask_path("Save scene", Path(save.work.source.title).stem, SCENE_SUFFIX)
        if path is None:
            self._end(is_saved=False)
        else:
            self._write(path, save.work.source.digest if save.work.is_kept_in(path) else None)

    def _may_leave_out_own_model(self, scene: Scene) -> bool:
        own = own_setting(scene)
        if own is None:
            return True
        question = (
            f"A scene file cannot hold your {own}. It will keep the points, the plane and the "
            f"view, and open with {without_own_model(scene).setting}."
        )
        return dialogs.ask(self._window, question, SAVE_THE_REST, "Cancel") == SAVE_THE_REST

    def _write(self, path: Path, expected: str | None) -> None:
        save = self._saves[0]

        def arrived(outcome: str | ChangedOnDisk | Notice) -> None:
            if isinstance(outcome, ChangedOnDisk):
                self._settle_conflict(path, outcome)
            elif isinstance(outcome, Notice):
                self._document.refused.emit(outcome.text)
                self._has_failed = True
                self._end(is_saved=False)
            else:
                self._document.mark_saved(save.work, save.scene, path, outcome)
                self._preferences.remember(path)
                if self._has_failed:
                    self._document.noted.emit(f"Saved {path.name}.")
                self._has_failed = False
                self._end(is_saved=True)

        self._task.restart(Write(save.scene, path, expected), arrived)

    def _settle_conflict(self, path: Path, conflict: ChangedOnDisk) -> None:
        answer = dialogs.ask(self._window, str(conflict), "Save as…", "Replace", "Cancel")
        if answer == "Replace":
            self._write(path, conflict.digest)
        elif answer == "Save as…":
            self._start(needs_name=True)
        else:
            self._end(is_saved=False)

    def _end(self, is_saved: bool) -> None:
        ended = self._saves.popleft()
        if is_saved:
            self._waiting.append(ended.then)
        else:
            self._waiting.clear()
        if self._saves:
            self._start(self._saves[0].needs_name)
        while self._waiting and not self._saves:
            self._waiting.popleft()()
