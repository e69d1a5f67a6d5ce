"""A slider and a number box, or a check box, for every parameter of the kernel and the method."""

from collections.abc import Callable, Collection

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QGridLayout, QSizePolicy, QVBoxLayout, QWidget

from kernelviz.analysis.likelihood import can_climb
from kernelviz.drawing.intents import Edit
from kernelviz.panels.model.lock_button import LockButton
from kernelviz.scene import edits
from kernelviz.scene.knobs import Knob, knobs_of, length_column, switches
from kernelviz.scene.scene import Scene
from kernelviz.workbench.document import Document
from kernelviz.workbench.playing import PlayButton
from kernelviz.workbench.scheduler import Scheduler
from kernelviz.workbench.widgets import STEPS, NumberBox, Slider, described, plain_label

LABEL, SLIDER, PLAY, BOX, LOCK = range(5)  # the grid's columns
LEAST_SLIDER = 4  # lines of text long


def _parameters(scene: Scene) -> tuple[Knob, ...]:
    return knobs_of(scene) + switches(scene.setting)


def _unit_title(scene: Scene) -> str | None:
    """The column in whose units a length gets a second box, if it gets one."""
    name = length_column(scene)
    return scene.dataset[name].title if name and scene.scaling.standard else None


class KnobGrid(QWidget):
    def __init__(
        self,
        document: Document,
        scheduler: Scheduler | None = None,
        *,
        only: Collection[str] | None = None,
    ) -> None:
        """With a `scheduler` each slider can be played.

        `only` has the names or keys of the parameters to show, which then have no locks.
        """
        super().__init__()
        self._document = document
        self._scheduler = scheduler
        self._only = only
        self._shape: object = None
        self._followers: list[Callable[[Scene], None]] = []
        self._column = QVBoxLayout(self)
        self._rows = QWidget()
        self._column.setContentsMargins(0, 0, 0, 0)
        self._column.addWidget(self._rows)

    def display(self, scene: Scene) -> None:
        shape = _parameters(scene), _unit_title(scene), scene.method.has_likelihood
        if shape != self._shape:
            self._shape = shape
            self._rebuild(scene)
        for follow in self._followers:
            follow(scene)

    def _rebuild(self, scene: Scene) -> None:
        old = self._rows
        self._rows = QWidget()
        self._followers = []
        grid = QGridLayout(self._rows)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setVerticalSpacing(4)
        grid.setHorizontalSpacing(3)
        grid.setColumnStretch(SLIDER, 1)
        is_combined = len([*scene.kernel.parts()]) > 1
        has_locks = scene.method.has_likelihood and self._only is None
        for knob in filter(self._is_shown, knobs_of(scene)):
            owner = (
                knob.short_owner
                if is_combined and knob.owner not in ("constant", "formula")
                else ""
            )
            self._add_knob(grid, knob, f"{knob.symbol} {owner}".strip())
            if has_locks and can_climb(knob):
                self._add_lock(grid, knob)
            if knob.spec.is_length and (title := _unit_title(scene)) is not None:
                self._add_in_file_units(grid, knob, title)
        for switch in filter(self._is_shown, switches(scene.setting)):
            self._add_switch(grid, switch)
        self._column.replaceWidget(old, self._rows)
        old.hide()
        old.setParent(None)
        old.deleteLater()

    def _is_shown(self, knob: Knob) -> bool:
        return self._only is None or knob.name in self._only or knob.key in self._only

    def _turn(self, knob: Knob, value: float, gesture: object = None) -> None:
        def change(scene: Scene) -> Scene:
            is_there = knob in _parameters(scene)  # a box can lose the focus as it is removed
            return edits.use(scene, knob.turned(scene.setting, value)) if is_there else scene

        label = knob.symbol if knob.spec.is_switch else f"Set {knob.symbol}"
        self._document.apply(Edit(label, change, gesture))

    def _box(self, knob: Knob, name: str, unit: Callable[[Scene], float]) -> NumberBox:
        box = NumberBox(name, knob.spec.effect, digits=5)
        box.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)  # all one width
        box.refused.connect(self._document.refused)
        box.entered.connect(lambda value: self._turn(knob, value / unit(self._document.scene)))
        self._followers.append(lambda scene: box.display(knob.value(scene.setting) * unit(scene)))
        return box

    def _add_knob(self, grid: QGridLayout, knob: Knob, text: str) -> None:
        spec = knob.spec
        name = f"{knob.owner} {knob.name}"
        line = grid.rowCount()
        steps = round(spec.usual[1] - spec.usual[0]) if spec.choices else STEPS
        slider = Slider(name, spec.effect, steps)
        slider.setMinimumWidth(LEAST_SLIDER * self.fontMetrics().height())
        box = self._box(knob, name, lambda scene: 1)
        slider.slid.connect(lambda fraction, gesture: self._turn(knob, spec.at(fraction), gesture))
        box.stepped.connect(
            lambda step: slider.setValue(slider.value() + step * slider.singleStep())
        )
        self._followers.append(
            lambda scene: slider.display(spec.fraction(knob.value(scene.setting)))
        )
        label = plain_label(text)
        label.setToolTip(f"{knob.name}: {spec.effect}")
        grid.addWidget(label, line, LABEL)
        grid.addWidget(slider, line, SLIDER)
        if self._scheduler:
            grid.addWidget(PlayButton(slider, self._document, self._scheduler), line, PLAY)
        grid.addWidget(box, line, BOX)

    def _add_lock(self, grid: QGridLayout, knob: Knob) -> None:
        """At the end of the latest row."""

        def toggled(scene: Scene) -> Scene:
            locked = set(scene.options.locked) ^ {knob.key}
            return edits.set_options(scene, locked=tuple(sorted(locked)))

        lock = LockButton(f"Lock {knob.owner} {knob.name}")
        lock.clicked.connect(
            lambda is_on: self._document.apply(
                Edit(f"{'Lock' if is_on else 'Unlock'} {knob.symbol}", toggled)
            )
        )
        self._followers.append(lambda scene: lock.setChecked(knob.key in scene.options.locked))
        grid.addWidget(lock, grid.rowCount() - 1, LOCK)

    def _add_switch(self, grid: QGridLayout, switch: Knob) -> None:
        box = QCheckBox(switch.symbol)
        described(box, switch.symbol, switch.spec.effect)
        box.clicked.connect(lambda is_on: self._turn(switch, int(is_on)))
        self._followers.append(lambda scene: box.setChecked(bool(switch.value(scene.setting))))
        grid.addWidget(box, grid.rowCount(), LABEL, 1, -1)

    def _add_in_file_units(self, grid: QGridLayout, knob: Knob, column: str) -> None:
        line = grid.rowCount()
        label = plain_label()
        room = 10 * self.fontMetrics().height()
        words = f"   in units of {column}"
        label.setText(self.fontMetrics().elidedText(words, Qt.TextElideMode.ElideRight, room))
        label.setForegroundRole(label.palette().ColorRole.PlaceholderText)
        name = f"{knob.owner} {knob.name} in the file's units"
        grid.addWidget(label, line, LABEL, 1, BOX)
        grid.addWidget(self._box(knob, name, lambda scene: scene.axis_scales[0].spread), line, BOX)
