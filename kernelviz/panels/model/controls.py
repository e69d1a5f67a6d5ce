"""The `model` panel: the method, the kernel and their parameters."""

from collections.abc import Mapping
from dataclasses import replace

from PySide6.QtWidgets import QFormLayout, QWidget

from kernelviz.analysis.likelihood import LikelihoodRequest
from kernelviz.maths.kernels import KERNELS, Kernel, as_kernel
from kernelviz.maths.kernels.base import Function
from kernelviz.maths.kernels.composite import Combination
from kernelviz.maths.methods import METHODS
from kernelviz.maths.parameters import Parameterised
from kernelviz.panels.model.figure import ModelFigure
from kernelviz.panels.model.held_out import SplitEntries, choose_split, current_split
from kernelviz.panels.model.kernel_text import KernelText
from kernelviz.panels.model.knob_grid import KnobGrid
from kernelviz.panels.model.method_menu import HEADING, TASKS, grouped, mark_headings
from kernelviz.panels.model.scrolling import ScrollingColumn
from kernelviz.scene import edits
from kernelviz.scene.scene import Scene, Setting
from kernelviz.workbench.figure_panel import FigurePanel
from kernelviz.workbench.scheduler import Task
from kernelviz.workbench.widgets import row

# The kernels that the menu's "Sum or product" and "Typed formula" start from.
FIRST_SUM = "rbf(gamma=2) + 0.1*linear"
FIRST_FORMULA = "exp(-norm(x-y)^2) * (1 + dot(x,y))"


def _titles(registry: Mapping[str, type[Parameterised]]) -> list[tuple[str, str]]:
    return [(name, kind.title) for name, kind in registry.items()]


def _method_entries(scene: Scene) -> list[tuple[str, str]]:
    """The user's own model is on offer only to the scene that came with it."""
    own = edits.own_setting(scene)
    entries = grouped(METHODS.values())
    return [(own.method.name, str(own)), *entries] if own else entries


def _kernel_entry(scene: Scene) -> str:
    if isinstance(scene.kernel, Combination):
        return FIRST_SUM
    return scene.kernel.name if scene.kernel.name in (*KERNELS, Function.name) else FIRST_FORMULA


def _new_kernel(entry: str, columns: int) -> Kernel:
    """The menu's entry, with parameters that suit so many columns."""
    if entry in KERNELS:
        return KERNELS[entry].suited(columns)
    if columns <= 2:
        return as_kernel(entry)
    if entry == FIRST_SUM:
        return as_kernel(f"rbf(gamma={4 / columns:.3g}) + {0.2 / columns:.3g}*linear")
    return as_kernel(f"exp(-norm(x-y)^2/{columns}) * (1 + dot(x,y)/{columns})")


class ModelPanel(FigurePanel):
    figure_type = ModelFigure

    def build(self) -> QWidget:
        area = ScrollingColumn(super().build())
        self.follow(lambda scene: self.figure.setMinimumHeight(round(self.figure.natural_height())))
        return area

    def controls(self) -> list[QWidget]:
        self._maximising = Task(self.scheduler)
        self._last_used: dict[str, Setting] = {}  # so that switching away and back loses no slider
        self._columns = 0  # how many inputs those settings were for
        self.text = KernelText(self.document)
        self.knobs = KnobGrid(self.document, self.scheduler)
        self.document.replaced.connect(lambda: self._last_used.clear())
        self.follow(self._remember)
        self.follow(self.text.display)
        self.follow(self.knobs.display)
        self.method = method = self.choice(
            "Method", _method_entries, lambda s: s.method.name, self._use_method
        )
        method.setMaxVisibleItems(len(METHODS) + 2 * len(TASKS))
        self.follow(lambda scene: mark_headings(method))
        kernel = self.choice("Kernel", self._kernel_entries, _kernel_entry, self._use_kernel)
        held_out = self.choice(
            "Held out",
            SplitEntries(),
            current_split,
            choose_split,
            "Keep some points from the fit, to test it on",
        )
        standardise = self.toggle(
            "Standardise",
            "The kernel sees each axis with mean 0 and deviation 1; the axes keep their units",
            lambda scene: scene.scaling.standard,
            lambda scene, on: edits.rescale(scene, "standard" if on else "none"),
        )
        maximise = self.button(
            "Maximise likelihood",
            "Climb to the nearest peak. A locked parameter stays as it is",
            self._maximise,
        )
        maximise_row = self.only_if(lambda scene: scene.method.has_likelihood, maximise)
        choices = _form(("Method", method), ("Kernel", kernel))
        self.follow(lambda scene: _show_row(choices, kernel, scene.method.has_kernel))
        return [
            choices,
            self._with_kernel(self.text),
            self._with_kernel(self.knobs),
            maximise_row,
            self._with_kernel(_form(("Held out", held_out))),
            self._with_kernel(row(standardise, None)),
        ]

    def _with_kernel(self, widget: QWidget) -> QWidget:
        """A user's own model is fitted already, so nothing about fitting applies to it."""
        return self.only_if(lambda scene: scene.method.has_kernel, widget)

    def take_focus(self) -> None:
        self.ensure_built()
        self.method.setFocus()

    def _remember(self, scene: Scene) -> None:
        if len(scene.roles.inputs) != self._columns:
            self._columns = len(scene.roles.inputs)
            for entry in (*KERNELS, FIRST_SUM, FIRST_FORMULA):
                self._last_used.pop(entry, None)
        self._last_used[scene.method.name] = self._last_used[_kernel_entry(scene)] = scene.setting

    def _kernel_entries(self, scene: Scene) -> list[tuple[str, str]]:
        """A Python function is on offer only to the scene that came with one."""
        entries = [
            *_titles(KERNELS),
            (FIRST_SUM, "Sum or product"),
            (FIRST_FORMULA, "Typed formula"),
        ]
        if isinstance(scene.kernel, Function) or Function.name in self._last_used:
            return [*entries, (Function.name, Function.title)]
        return entries

    def _use_method(self, scene: Scene, name: str) -> Scene:
        if name == HEADING:
            return scene
        own = edits.own_setting(scene)
        if own and own.method.name == name:
            return edits.use(scene, Setting(scene.kernel, own.method))
        scene = edits.with_own_model_pinned(scene)
        last = self._last_used.get(name)
        return edits.use(scene, Setting(scene.kernel, last.method if last else METHODS[name]()))

    def _use_kernel(self, scene: Scene, entry: str) -> Scene:
        last = self._last_used.get(entry)
        kernel = last.kernel if last else _new_kernel(entry, len(scene.problem.inputs))
        return replace(scene, kernel=kernel)

    def _maximise(self) -> None:
        request = LikelihoodRequest.of(self.document.scene)

        def arrived(best: Setting) -> None:
            if LikelihoodRequest.of(self.document.scene) == request:
                self.edit("Maximise likelihood", lambda scene: edits.use(scene, best))
            else:
                self.document.noted.emit(
                    "The scene changed during the search, so its result was dropped."
                )

        self._maximising.restart(request, self.document.unless_refused(arrived))


def _show_row(form: QWidget, field: QWidget, is_shown: bool) -> None:
    layout = form.layout()
    assert isinstance(layout, QFormLayout)
    layout.setRowVisible(field, is_shown)


def _form(*rows: tuple[str, QWidget]) -> QWidget:
    holder = QWidget()
    form = QFormLayout(holder)
    form.setContentsMargins(0, 0, 0, 0)
    form.setVerticalSpacing(5)
    for name, widget in rows:
        form.addRow(name, widget)
    return holder
