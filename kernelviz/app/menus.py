"""The menus."""

import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import QMainWindow, QMenu

from kernelviz.app.actions import Actions, Key
from kernelviz.app.dialogs.classes import ClassesDialog
from kernelviz.app.dialogs.examples import ExampleDialog
from kernelviz.app.dialogs.shortcuts import ShortcutsDialog
from kernelviz.app.exporting import Exporting
from kernelviz.app.filing import Filing
from kernelviz.app.layouts import LAYOUTS
from kernelviz.app.lecture.lecturing import Lecturing
from kernelviz.app.lesson_menu import LessonMenu
from kernelviz.app.preferences import Preferences
from kernelviz.app.stage.stage import Stage
from kernelviz.app.toolbar import Toolbar
from kernelviz.app.workspace import Workspace
from kernelviz.drawing.intents import Edit
from kernelviz.scene import edits
from kernelviz.scene.examples import EXAMPLES
from kernelviz.scene.scene import Scene
from kernelviz.workbench.appearance import SCHEMES
from kernelviz.workbench.panel import Context
from kernelviz.workbench.widgets import on

# The text and the key of each tool.
TOOL_ENTRIES = {
    "place": ("Place and move", "P"),
    "brush": ("Brush", "B"),
    "erase": ("Eraser", "E"),
    "select": ("Box select", "S"),
}
NOTE_ENTRIES = {
    "pointer": ("Pointer", "O"),
    "pen": ("Pen", "D"),
    "arrow": ("Arrow note", "A"),
    "text": ("Text note", "N"),
}


def _own_key(usual: str, on_mac: str) -> str:
    """macOS keeps the function keys for itself."""
    return on_mac if sys.platform == "darwin" else usual


class Menus:
    def __init__(
        self,
        window: QMainWindow,
        context: Context,
        preferences: Preferences,
        workspace: Workspace,
        filing: Filing,
        exporting: Exporting,
        stage: Stage,
        lecturing: Lecturing,
    ) -> None:
        self.window = window
        self.document = context.document
        self.scheduler = context.scheduler
        self.appearance = context.appearance
        self.preferences = preferences
        self.workspace = workspace
        self.filing = filing
        self.exporting = exporting
        self.stage = stage
        self.lecturing = lecturing
        self._context = context
        self.actions = Actions(window)
        self._add = self.actions.add
        self._example = next(iter(EXAMPLES))
        for title, fill in (
            ("&File", self._file),
            ("&Edit", self._edit),
            ("&View", self._view),
            ("&Model", self._model),
            ("E&xamples", self._examples),
            ("&Lessons", self._lessons),
            ("&Help", self._help),
        ):
            fill(window.menuBar().addMenu(title))
        self.toolbar = Toolbar(context, self.actions, TOOL_ENTRIES, self.lessons.menu)
        window.addToolBar(self.toolbar)
        self.document.changed.connect(self.refresh)
        self.refresh()

    def _editing(
        self,
        menu: QMenu,
        text: str,
        change: Callable[[Scene], Scene],
        *keys: Key | str,
        icon: str = "",
    ) -> None:
        self._add(menu, text, lambda: self.document.apply(Edit(text, change)), *keys, icon=icon)

    def _file(self, menu: QMenu) -> None:
        filing = self.filing
        exporting = self.exporting
        self._add(menu, "New", filing.new, Key.New)
        self._add(menu, "Open…", filing.browse, Key.Open, icon="open")
        self.recent = menu.addMenu("Open recent")
        self.recent.aboutToShow.connect(self._list_recent)
        self._add(menu, "Recover unsaved work…", lambda: filing.offer_recovery(say_if_none=True))
        menu.addSeparator()
        self._add(menu, "Save", filing.save, Key.Save, icon="save")
        self._add(menu, "Save as…", lambda: filing.save(ask=True), "Ctrl+Shift+S", Key.SaveAs)
        menu.addSeparator()
        self._add(
            menu,
            "Export figure…",
            lambda: exporting.figure(self.workspace.active_figure),
            "Ctrl+E",
            icon="export",
        )
        self._add(menu, "Export motion…", lambda: exporting.motion(self.workspace.active_figure))
        menu.addSeparator()
        self._add(menu, "Export points and predictions…", exporting.points)
        self._add(menu, "Export curve…", exporting.curve)
        self._add(menu, "Export Gram matrix…", exporting.gram)
        self._add(menu, "Predict for a table…", exporting.predict_for_table)
        menu.addSeparator()
        self._add(menu, "Quit", self.window.close, "Ctrl+Q", Key.Quit)

    def _list_recent(self) -> None:
        self.recent.clear()
        for path in self.preferences.recent:
            action = self.recent.addAction(str(path).replace("&", "&&"))
            on(action.triggered, partial(self.filing.open, path))
        if self.recent.isEmpty():
            self.recent.addAction("Nothing yet").setEnabled(False)

    def _edit(self, menu: QMenu) -> None:
        document = self.document
        self._add(menu, "Undo", document.undo, Key.Undo, icon="undo")
        self._add(menu, "Redo", document.redo, Key.Redo, "Ctrl+Y", icon="redo")
        menu.addSeparator()
        self._add(
            menu,
            "Copy figure",
            lambda: self.exporting.copy_figure(self.workspace.active_figure),
            Key.Copy,
        )
        self._add(menu, "Copy as Python", self.exporting.copy_python, "Ctrl+Shift+C")
        self._add(menu, "Paste table…", self.filing.paste, Key.Paste)
        if sys.platform == "darwin":  # its file dialogs get ⌘C and ⌘V only through items so named
            self.actions["Copy figure"].setText("Copy")
            self.actions["Paste table"].setText("Paste")
        menu.addSeparator()
        self._tools = QActionGroup(menu)
        for tool, (text, key) in TOOL_ENTRIES.items():
            self._add_tool(menu, tool, text, key, icon=tool)
        notes = menu.addMenu("Point and annotate")
        for tool, (text, key) in NOTE_ENTRIES.items():
            self._add_tool(notes, tool, text, key)
        notes.addSeparator()
        self._editing(notes, "Clear notes", lambda scene: replace(scene, notes=()), "Shift+D")
        menu.addSeparator()
        self._add(menu, "Select all", self._select_all, Key.SelectAll)
        self._editing(
            menu,
            "Relabel selection to current class",
            lambda scene: edits.relabel(
                scene, document.focus.selected_in(scene), document.focus.label
            ),
            "L",
        )
        self._editing(
            menu,
            "Delete selection",
            lambda scene: edits.delete(scene, document.focus.selected_in(scene)),
            _own_key("Del", "Backspace"),
            Key.Delete,
            "Backspace",
        )
        self._editing(menu, "Clear all points", edits.clear, icon="clear")
        menu.addSeparator()
        self._add(
            menu,
            "Rename and recolour classes…",
            lambda: ClassesDialog(self.window, document, self.appearance.theme).open(),
        )

    def _add_tool(self, menu: QMenu, tool: str, text: str, key: str, icon: str = "") -> None:
        """Choosing a tool for notes a second time puts it down."""

        def choose() -> None:
            document = self.document
            is_put_down = tool == document.focus.tool and tool in NOTE_ENTRIES
            document.change_focus(tool=document.usual_tool if is_put_down else tool)

        action = self._add(menu, text, choose, key, icon=icon)
        action.setCheckable(True)
        self._tools.addAction(action)

    def _select_all(self) -> None:
        self.document.change_focus(selection=self.document.scene.points.ids)

    def _view(self, menu: QMenu) -> None:
        self._editing(menu, "Fit to data", edits.fit_view, "F", icon="fit")
        menu.addSeparator()
        for name, panel in self.workspace.panels.items():
            if panel is self.stage.panel:
                continue
            action = self._add(menu, f"{panel.title} panel", partial(self.workspace.toggle, name))
            action.setCheckable(True)
            panel.toggleViewAction().toggled.connect(action.setChecked)
        self._add(
            menu, "Go to the next panel", self.workspace.focus_next_panel, _own_key("F6", "Ctrl+]")
        )
        menu.addSeparator()
        layouts = menu.addMenu("Layout")
        for number, name in enumerate(LAYOUTS, 1):
            action = self._add(
                layouts, f"{name} layout", partial(self._use_layout, name), f"Ctrl+{number}"
            )
            action.setIconText(name)
        self._add(menu, "Reset layout", lambda: self._arrange(self.workspace.usual_layout))
        themes = menu.addMenu("Theme")
        group = QActionGroup(menu)
        for scheme in SCHEMES:
            action = self._add(themes, scheme.capitalize(), partial(self.use_scheme, scheme))
            action.setCheckable(True)
            action.setChecked(scheme == self.appearance.scheme)
            group.addAction(action)
        present = self._add(
            menu,
            "Presentation mode",
            self._toggle_presenting,
            _own_key("F5", "Ctrl+Shift+Return"),
            _own_key("F11", "F5"),
            icon="present",
        )
        present.setCheckable(True)
        self.stage.changed.connect(lambda: present.setChecked(self.stage.is_presenting))
        motion: QAction = self._add(
            menu, "Glide between steps", lambda: self.stage.set_motion(motion.isChecked())
        )
        motion.setCheckable(True)
        motion.setChecked(self.stage.has_motion)

    def _use_layout(self, name: str) -> None:
        self.filing.example_for_layout(name)
        self._arrange(LAYOUTS[name])

    def _arrange(self, columns: Sequence[str]) -> None:
        if self.stage.is_on:
            self.stage.present_layout(columns)
        else:
            self.workspace.arrange(columns)

    def use_scheme(self, scheme: str) -> None:
        self.preferences.set("theme", scheme)
        self.appearance.choose(scheme)

    def _model(self, menu: QMenu) -> None:
        self._add(menu, "Pin for comparison", self._pin, "Ctrl+P")
        menu.addSeparator()
        self._add(menu, "Stop", self.scheduler.stop, "Ctrl+.")
        self._add(menu, "Run again", self._run_again, "Ctrl+R")

    def _run_again(self) -> None:
        self.scheduler.fits.clear()
        for panel in self.workspace.seen_figure_panels():
            panel.forget()
            panel.sync()

    def _pin(self) -> None:
        self.document.apply(Edit("Pin", edits.pin))
        self.workspace.reveal("compare")

    def _examples(self, menu: QMenu) -> None:
        for name, example in EXAMPLES.items():
            if name == "noisy-sine":
                menu.addSeparator()
            self._add(menu, example.title, partial(self._show_example, name))
        menu.addSeparator()
        self._add(menu, "Size and noise…", self._vary_example)

    def _show_example(self, name: str) -> None:
        self._example = name
        self.filing.example(name)
        if not any(self.workspace.panels[canvas].is_seen for canvas in ("regions", "compare")):
            self.workspace.reveal("regions")

    def _vary_example(self) -> None:
        dialog = ExampleDialog(self.window, self._example)
        dialog.chosen.connect(partial(self.filing.example, gesture=object()))
        dialog.show()

    def _lessons(self, menu: QMenu) -> None:
        self.lessons = LessonMenu(menu, self._context, self.stage, self.filing)
        self._add(menu, "Save my results…", self.lessons.save_results)
        self._add(menu, "Forget my progress…", self.lessons.forget_progress)
        menu.addSeparator()
        own = menu.addMenu("Write your own")
        self._add(own, "Add this view as a step", self.lecturing.add_view, "Ctrl+L")
        self._add(own, "Edit the lecture…", self.lecturing.edit)
        self._add(own, "New lecture", self.lecturing.new)
        handout = self._add(menu, "Export handout…", self._export_handout)
        handout.setEnabled(False)
        self.stage.changed.connect(lambda: handout.setEnabled(self.stage.card is not None))

    def _toggle_presenting(self) -> None:
        self.lecturing.toggle_presenting()
        self.actions["Presentation mode"].setChecked(self.stage.is_presenting)  # it may be refused

    def _export_handout(self) -> None:
        if self.stage.card:
            self.exporting.lesson(self.stage.annotations.on_lesson(self.stage.card.lesson))

    def _help(self, menu: QMenu) -> None:
        self._add(
            menu,
            "Shortcuts",
            lambda: ShortcutsDialog(self.window, self.actions).show(),
            _own_key("F1", "Ctrl+/"),
        )

    def refresh(self) -> None:
        history = self.document.shown.history
        focus = self.document.focus
        for name, steps in (("Undo", history.past), ("Redo", history.future)):
            self.actions[name].setEnabled(bool(steps))
            self.actions[name].setText(f"{name}: {steps[-1].label}" if steps else name)
        has_selection = len(focus.selected_in(self.document.scene)) > 0
        for name in ("Delete selection", "Relabel selection to current class"):
            self.actions[name].setEnabled(has_selection)
        self.actions["Export curve"].setVisible(self.document.scene.problem.is_regression)
        self.actions[(TOOL_ENTRIES | NOTE_ENTRIES)[focus.tool][0]].setChecked(True)
