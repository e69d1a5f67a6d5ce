"""The few controls that a step asks for, by the names that a lesson file gives them."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

from PySide6.QtWidgets import QWidget

from kernelviz.analysis.fitting import FitCache
from kernelviz.analysis.measures import kernel_name
from kernelviz.analysis.request import Lane, Request
from kernelviz.analysis.tuning import best_setting
from kernelviz.files.lessons.vocabulary import CONTROLS, SWITCHES
from kernelviz.maths.kernels import KERNELS
from kernelviz.maths.methods import METHODS
from kernelviz.panels.features.controls import lift_row
from kernelviz.panels.model.kernel_text import KernelText
from kernelviz.panels.model.knob_grid import KnobGrid
from kernelviz.panels.regions.curve_controls import draw_again_button
from kernelviz.panels.vectors.controls import matrix_boxes
from kernelviz.scene import edits, steering
from kernelviz.scene.knobs import knobs_of
from kernelviz.scene.scene import Scene, Setting
from kernelviz.workbench.classifier_controls import Scrubber
from kernelviz.workbench.figure_panel import FigurePanel
from kernelviz.workbench.panel import Panel
from kernelviz.workbench.scheduler import Task
from kernelviz.workbench.widgets import row


@dataclass(frozen=True)
class BestSettingRequest(Request[Setting]):
    lane = Lane.LIKELIHOOD

    scene: Scene

    def compute(self, fits: FitCache) -> Setting:
        return best_setting(self.scene)


@dataclass(frozen=True)
class KernelMenu:
    offered: tuple[str, ...]


Key = str | tuple[str, ...] | KernelMenu  # a control's name, those of some sliders, or a menu


def _kernel(panel: Panel, offered: Sequence[str]) -> QWidget:
    def entries(scene: Scene) -> list[tuple[str, str]]:
        titles = {name: KERNELS[name].title for name in offered}
        current = kernel_name(scene)
        titles.setdefault(current, KERNELS[current].title if current in KERNELS else "As typed")
        return list(titles.items())

    def use(scene: Scene, name: str) -> Scene:
        if name == kernel_name(scene):
            return scene
        kernel = KERNELS[name].suited(len(scene.problem.inputs))
        return edits.use(scene, Setting(kernel, scene.method))

    return row("Kernel", panel.choice("Kernel", entries, kernel_name, use), None)


def _formula(panel: Panel) -> QWidget:
    text = KernelText(panel.document)
    panel.follow(text.display)
    return text


def _method(panel: Panel) -> QWidget:
    def entries(scene: Scene) -> list[tuple[str, str]]:
        same_task = {name: kind for name, kind in METHODS.items() if kind.task == scene.method.task}
        titles = {name: kind.title for name, kind in same_task.items()}
        return list((titles | {scene.method.name: scene.method.title}).items())

    def use(scene: Scene, name: str) -> Scene:
        return scene if name == scene.method.name else edits.use_text(scene, None, name)

    return row("Method", panel.choice("Method", entries, lambda s: s.method.name, use), None)


def _sliders(panel: Panel, only: Collection[str]) -> QWidget:
    grid = KnobGrid(panel.document, panel.scheduler, only=only)
    panel.follow(grid.display)
    return grid


def _every_slider(panel: Panel) -> QWidget:
    """They follow a change of kernel or method. Switches are left out."""
    keys: set[str] = set()
    panel.follow(lambda scene: keys.update(knob.key for knob in knobs_of(scene)))
    return _sliders(panel, keys)


def _tune(panel: Panel) -> QWidget:
    task = Task(panel.scheduler)
    document = panel.document

    def search() -> None:
        problem = document.scene.problem

        def arrived(best: Setting) -> None:
            if document.scene.problem == problem:
                panel.edit("Tune", lambda scene: edits.use(scene, best))

        task.restart(BestSettingRequest(document.scene), document.unless_refused(arrived))

    tip = "The greatest likelihood, or else the least cross-validation error"
    return row(panel.button("Find the best setting", tip, search), None)


def _plane(panel: Panel) -> QWidget:
    def button(name: str, tip: str, change: Callable[[Scene], Scene]) -> QWidget:
        return panel.button(name, tip, lambda: panel.edit(name, change))

    planes = row(
        "Plane",
        button("Principal", "Along which the points spread most", steering.principal),
        button("Most faithful", "On which most points lie on their own colour", steering.seeking),
        None,
    )
    return panel.only_if(steering.can_slant, planes)


def _switch(panel: Panel, option: str) -> QWidget:
    title = option.replace("_", " ").capitalize()
    return row(panel.option_toggle(title, "", option), None)


BUILDERS: dict[str, Callable[[Panel], QWidget]] = {
    "formula": _formula,
    "method": _method,
    "parameters": _every_slider,
    "matrix": matrix_boxes,
    "lift": lift_row,
    "tune": _tune,
    "plane": _plane,
    "draw again": lambda panel: row(draw_again_button(panel), None),
}


class Controls:
    """Each is built when it is first asked for, and then kept."""

    def __init__(self, panel: Panel, canvas: FigurePanel) -> None:
        self._panel = panel
        self._canvas = canvas
        self._built: dict[Key, QWidget] = {}

    def named(self, names: Sequence[str], kernels: tuple[str, ...]) -> dict[str, QWidget]:
        """Sliders share one grid, so that they line up. With no `kernels`, all are offered."""
        sliders = tuple(name for name in names if name not in (*CONTROLS, *SWITCHES))
        keys: dict[str, Key] = {name: sliders if name in sliders else name for name in names}
        if "kernel" in keys:
            keys["kernel"] = KernelMenu(kernels or tuple(KERNELS))
        for key in keys.values():
            if key not in self._built:
                self._built[key] = row(self._build(key))  # so that it can hide itself within
        return {name: self._built[key] for name, key in keys.items()}

    def _build(self, key: Key) -> QWidget:
        if isinstance(key, KernelMenu):
            return _kernel(self._panel, key.offered)
        if isinstance(key, tuple):
            return _sliders(self._panel, key)
        if key in SWITCHES:
            return _switch(self._panel, key)
        if key == "steps":  # only the canvas knows how long a run is
            self._canvas.ensure_built()
            return Scrubber(self._canvas).row
        return BUILDERS[key](self._panel)
