"""Taking a lesson or presenting. The user's own scene and layout are set aside, and come back."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QApplication, QMainWindow, QToolBar

from kernelviz.analysis.prose import Symbol
from kernelviz.app.preferences import Preferences
from kernelviz.app.stage.annotations import Annotations
from kernelviz.app.stage.card import CardPanel
from kernelviz.app.stage.glide import Fade, Glide
from kernelviz.app.stage.progress import Outcome, Progress
from kernelviz.app.stage.spotlight import Spotlight
from kernelviz.app.workspace import Workspace
from kernelviz.drawing.intents import NOTE_TOOLS, Edit
from kernelviz.files.lessons import Lesson
from kernelviz.files.lessons.course import lesson_after
from kernelviz.files.sources import Source
from kernelviz.panels.lesson.figure import Card
from kernelviz.scene.notes import MAX_NOTES, Note
from kernelviz.scene.scene import Scene
from kernelviz.workbench.document import Work
from kernelviz.workbench.panel import Context

STEP_GLIDE_MS = 700
SHOW_ME_MS = 1800
RESTING_MS = 300  # a goal must stay met this long, so that dragging through it earns nothing
LESSON_SCALE = 1.2  # a lesson's few points and labels stand beside large prose
SCREEN_HEIGHT = 680  # pixels: when presenting, the screen is magnified until it holds so many
LEAST_SCALE = 1.25
GREATEST_SCALE = 2
LOST_GOAL = "This task needs a point that is gone: undo, or press Reset."


class Stage(QObject):
    changed = Signal()

    def __init__(
        self, window: QMainWindow, context: Context, workspace: Workspace, preferences: Preferences
    ) -> None:
        super().__init__(window)
        self._window = window
        self._document = context.document
        self._appearance = context.appearance
        self._workspace = workspace
        self._preferences = preferences
        self.progress = Progress(preferences)
        self.annotations = Annotations(self, preferences)
        self._kept_notes: tuple[Note, ...] = ()  # the shown step's
        self.card: Card | None = None
        self.is_presenting = False
        self._wants_side_card = False  # while presenting, in place of the strip
        self._works: dict[int, Work] = {}  # each step as the user left it
        self._was_shown: set[int] = set()  # the steps whose solution is on the screen
        panel = workspace.panels["lesson"]
        assert isinstance(panel, CardPanel)
        self.panel = panel
        self.spotlight = Spotlight(window, workspace.panels, panel, context.appearance)
        self._glide = Glide(self, context.document)
        self._fade = Fade(window)
        self._resting = QTimer(self, singleShot=True, interval=RESTING_MS)
        self._resting.timeout.connect(self._tick)
        panel.asked.connect(self._press)
        panel.step_chosen.connect(self._go_to)
        panel.pointed.connect(self._light)
        panel.measured.connect(self._judge)
        self._document.changed.connect(self._light)
        self._document.changed.connect(self._keep_notes)
        self._document.replaced.connect(self._notice_leaving)

    @property
    def is_on(self) -> bool:
        return self.card is not None or self.is_presenting

    @property
    def is_busy(self) -> bool:
        return self._document.passing is not None or self._resting.isActive()

    @property
    def has_motion(self) -> bool:
        return self._preferences.get("motion", "on") == "on"

    def set_motion(self, is_on: bool) -> None:
        self._preferences.set("motion", "on" if is_on else "off")

    # Moving through a lesson.

    def start(self, lesson: Lesson, index: int = 0) -> None:
        self._tick()
        self._works = {}
        self._was_shown = set()
        self._show(lesson, index)

    def go_on(self) -> None:
        """At the very end a lesson is left, but a presentation stays on its last step."""
        if (card := self.card) is None:
            return
        if card.index + 1 < len(card.lesson.steps):
            self._show(card.lesson, card.index + 1)
        elif later := lesson_after(card.lesson):
            self.start(later)
        elif not self.is_presenting:
            self.leave()

    def go_back(self) -> None:
        if self.card and self.card.index:
            self._show(self.card.lesson, self.card.index - 1)

    def _go_to(self, index: int) -> None:
        if self.card and index != self.card.index:
            self._show(self.card.lesson, index)

    def reset(self) -> None:
        if self.card:
            del self._works[self.card.index]
            self.annotations.forget(self.card.lesson, self.card.step)
            self._was_shown.discard(self.card.index)
            self._show(self.card.lesson, self.card.index)

    def leave(self) -> None:
        if self.card:
            self._document.leave_lesson()

    def show_hint(self) -> None:
        if self.card:
            self.card = replace(self.card, shows_hint=True)
            self._display()

    def show_solution(self) -> None:
        if self.card and self.card.step.solution:
            before = self._document.scene
            solved = self.card.step.solved()
            given = self.card.step.scene().notes
            own = tuple(note for note in before.notes if note not in given)
            solved = replace(solved, notes=tuple(dict.fromkeys(solved.notes + own))[:MAX_NOTES])
            self._was_shown.add(self.card.index)
            self.card = replace(self.card, was_shown=True)
            self._display()
            self._document.apply(Edit("Show me", lambda _: solved))
            if self.has_motion:
                self._glide.come_from(before, SHOW_ME_MS)

    def _press(self, button: str) -> None:
        {
            "Hint": self.show_hint,
            "Show me": self.show_solution,
            "Reset": self.reset,
            "Leave": self.leave,
            "Back": self.go_back,
            "Next": self.go_on,
        }[button]()

    def _show(self, lesson: Lesson, index: int) -> None:
        self._tick()  # for a student who moves on at once
        step = lesson.steps[index]
        glides = self.has_motion and self.card is not None
        before = self._document.scene
        if glides:
            self._fade.cover()
        if index not in self._works:
            scene = self.annotations.on_step(lesson, step).scene()
            self._works[index] = Work(Source(scene, lesson.title, lesson=lesson))
        if not step.goal:
            self.progress.note(lesson, step, "seen", {})
        work = self._works[index]
        self._kept_notes = work.history.scene.notes
        work.has_fixed_points = step.fixed_points
        ticks = self.progress.ticks(lesson)
        self.card = Card(lesson, index, work.source.scene, ticks, index in self._was_shown)
        self._magnify()
        self._display()
        self._document.show_lesson(work)
        if self._document.focus.tool not in NOTE_TOOLS and not work.source.holds_table:
            self._document.change_focus(tool="place")  # which the tasks assume
        self._arrange(step.panels)
        if glides:
            self._fade.melt()
            self._glide.come_from(before, STEP_GLIDE_MS)

    @property
    def _is_step_shown(self) -> bool:
        """Not so for a moment, when the card has changed and the scene has yet to."""
        return self.card is not None and self._document.shown is self._works.get(self.card.index)

    def _keep_notes(self) -> None:
        notes = self._document.shown.history.scene.notes
        if self.card and self._is_step_shown and notes != self._kept_notes:
            self._kept_notes = notes
            self.annotations.keep(self.card.lesson, self.card.step, notes)

    def _notice_leaving(self) -> None:
        if self.card and not self._document.in_lesson:
            self.card = None
            self._works = {}
            self._magnify()
            self._undress()
            if self.is_presenting:
                self._arrange(self._workspace.columns_to_present())
            self.changed.emit()

    # Judging.

    def _is_solved(self) -> bool:
        figure = self.panel.figure
        result = figure.now.result
        is_of_scene = result is not None and result.scene == self._document.shown.history.scene
        return is_of_scene and figure.is_met

    def _has_lost_its_goal(self) -> bool:
        """Whether a point has been deleted without which the goal cannot even be measured."""
        figure = self.panel.figure
        card, values, result = self.card, figure.values, figure.now.result
        scene = self._document.shown.history.scene
        if not (card and values and result and result.scene == scene):
            return False
        is_undefined = any(values[each.measure] is None for each in card.step.goal)
        return is_undefined and not np.isin(card.start.points.ids, scene.points.ids).all()

    def _judge(self) -> None:
        if self._has_lost_its_goal():
            self._document.refused.emit(LOST_GOAL)
        if self.card and self.card.index not in self.card.ticks and self._is_solved():
            self._resting.start()
        else:
            self._resting.stop()

    def _tick(self) -> None:
        if (card := self.card) is None or not self._is_solved():
            return
        if QApplication.mouseButtons() != Qt.MouseButton.NoButton:
            self._resting.start()
            return
        outcome: Outcome = "done with the hint" if card.shows_hint else "done"
        if card.was_shown:
            outcome = "shown"
        self.progress.note(card.lesson, card.step, outcome, self.panel.figure.values or {})
        if (ticks := self.progress.ticks(card.lesson)) != card.ticks:
            self.card = replace(card, ticks=ticks)
            self._display()

    def _light(self, symbol: Symbol | None = None) -> None:
        """What a symbol names or, until the first edit, what to touch."""
        history = self._document.shown.history
        is_untouched = self.card is not None and history.scene is self.card.start
        touch = self.card.step.touch if self.card and is_untouched else ""
        if symbol:
            self.spotlight.light(symbol.lights)
        else:
            self.spotlight.light("" if self.is_presenting else touch, only_handles=True)

    # Presenting.

    def toggle_presenting(self) -> None:
        window = self._window
        full_screen = Qt.WindowState.WindowFullScreen
        self.is_presenting = not self.is_presenting
        self._wants_side_card = False
        if self.is_presenting:
            columns = self._workspace.columns_to_present()
            self._workspace.set_aside()
            self._magnify()
            window.setWindowState(window.windowState() | full_screen)
            self._arrange(self.card.step.panels if self.card else columns)
            return
        self._magnify()
        window.setWindowState(window.windowState() & ~full_screen)
        if self.card:
            self._arrange(self.card.step.panels)
        else:
            self._undress()
            self.changed.emit()

    def toggle_side_card(self) -> None:
        if self.card and self.is_presenting:
            self._wants_side_card = not self._wants_side_card
            self._arrange(self.card.step.panels)

    # The window.

    def present_layout(self, columns: Sequence[str]) -> None:
        """One of the named layouts, without its model panel and the tabs behind."""
        fronts = (column.split("+")[0] for column in columns)
        self._arrange(tuple(name for name in fronts if name != "model"))

    def fit_to_window(self) -> None:
        if self.is_on:
            self.panel.fit_to_window()
            self._workspace.fit_to_window()

    def _magnify(self) -> None:
        scale = LESSON_SCALE if self.card else 1
        if self.is_presenting:
            filling = self._window.screen().size().height() / SCREEN_HEIGHT
            scale = min(max(filling, LEAST_SCALE), GREATEST_SCALE)
        if scale != self._appearance.scale:
            self._appearance.magnify(scale, with_controls=self.is_presenting)

    def _arrange(self, columns: tuple[str, ...]) -> None:
        self._workspace.set_aside()
        self._set_chrome(is_shown=False)
        self._display(columns)
        self._workspace.arrange_stage(columns, is_strip=self.panel.is_strip)
        if self.is_presenting:  # so that the arrows turn the page again
            self._workspace.panels[columns[0]].take_focus()
        self._light()

    def _undress(self) -> None:
        if self._document.focus.tool in NOTE_TOOLS:  # the toolbar has no button to show it
            self._document.change_focus(tool=self._document.usual_tool)
        self._set_chrome(is_shown=True)
        self._workspace.put_back()
        self._light()

    def _set_chrome(self, is_shown: bool) -> None:
        window = self._window
        for bar in (window.statusBar(), *window.findChildren(QToolBar)):
            bar.setVisible(is_shown)
        window.menuBar().setVisible(is_shown or not self.is_presenting)
        for panel in self._workspace.panels.values():
            panel.set_bare(not is_shown)

    def _display(self, columns: tuple[str, ...] = ()) -> None:
        is_strip = self.is_presenting and not self._wants_side_card
        if (card := self.card) is None:
            self.panel.display(None, usual_controls(self._document.scene, columns), is_strip)
        else:
            self.panel.display(card, card.step.controls, is_strip)
            self._show_buttons(card)
        self.changed.emit()

    def _show_buttons(self, card: Card) -> None:
        buttons = self.panel.buttons
        buttons["Hint"].setVisible(bool(card.step.hint))
        buttons["Hint"].setEnabled(not card.shows_hint)
        buttons["Show me"].setVisible(bool(card.step.solution))
        buttons["Back"].setEnabled(card.index > 0)
        ending = "Next lesson" if lesson_after(card.lesson) else "Finish"
        buttons["Next"].setText("Next" if card.index + 1 < len(card.lesson.steps) else ending)


def usual_controls(scene: Scene, columns: tuple[str, ...]) -> tuple[str, ...]:
    """For a view that has no lesson to say which."""
    if columns == ("vectors",):
        return ("matrix",) if scene.vectors.product == "matrix" else ()
    if not scene.method.has_kernel:
        return ()
    extras = {"lift": "features" in columns, "steps": scene.method.is_iterative}
    return ("method", "kernel", "parameters", *(name for name in extras if extras[name]))
