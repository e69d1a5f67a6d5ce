"""The rows that choose the plane, for the panels that show a canvas."""

from collections.abc import Callable

import numpy as np
from PySide6.QtWidgets import QWidget

from kernelviz.errors import InputError
from kernelviz.scene import steering
from kernelviz.scene.limits import require_coordinates
from kernelviz.scene.plane import Names
from kernelviz.scene.scene import Scene
from kernelviz.workbench.panel import Panel
from kernelviz.workbench.playing import PlayButton
from kernelviz.workbench.widgets import Combo, NumberBox, Slider, plain_label, row

LONGEST_NAME = 24  # characters shown
KINDS = {
    "best": "Most faithful",
    "principal": "Principal",
    "columns": "Two columns",
    "pair": "Pair of classes",
    "points": "Three selected points",
}
REACHED_KINDS = {"point": "Through one point", "turned": "Turned by hand"}  # not to be chosen


def _has_many_inputs(scene: Scene) -> bool:
    return len(scene.roles.inputs) > 2


def _has_columns(scene: Scene) -> bool:
    return _has_many_inputs(scene) and scene.frame.axes is not None


def _has_colours(scene: Scene) -> bool:
    """A projection has none, so its principal plane is its best."""
    return steering.can_slant(scene) and not scene.method.components


def _used_classes(scene: Scene) -> list[str]:
    return [scene.classes[k].name for k in np.flatnonzero(np.bincount(scene.records.labels))]


def _kind(scene: Scene) -> str:
    if scene.plane.is_sought and _has_colours(scene):
        return "pair" if scene.plane.pair else "best"
    return scene.plane.kind


def _kinds(scene: Scene) -> list[tuple[str, str]]:
    offered = {"principal", "columns", "points", _kind(scene)}
    if _has_colours(scene):
        offered.add("best")
    if scene.method.task == "classification" and len(_used_classes(scene)) > 2:
        offered.add("pair")
    return [entry for entry in (KINDS | REACHED_KINDS).items() if entry[0] in offered]


def _entries(names: Names | list[str]) -> list[tuple[str, str]]:
    return [(name, name[:LONGEST_NAME]) for name in names]


def _with_one_of_two(both: Names, place: int, name: str) -> tuple[str, str]:
    """Choosing the other one swaps them."""
    other = both[place] if name == both[1 - place] else both[1 - place]
    return (other, name) if place else (name, other)


def _largest_classes(scene: Scene) -> Names:
    largest = np.argsort(-np.bincount(scene.records.labels), kind="stable")[:2]
    return tuple(scene.classes[k].name for k in sorted(largest))


class PlaneControls:
    def __init__(self, panel: Panel) -> None:
        self._panel = panel
        self._fixed_column = ""  # the one that the slider sets

    def rows(self) -> list[QWidget]:
        only_if = self._panel.only_if
        return [
            only_if(lambda scene: _has_many_inputs(scene) or scene.frame.held, self._plane_row()),
            only_if(_has_columns, self._slider_row()),
        ]

    def _plane_row(self) -> QWidget:
        panel = self._panel
        label = plain_label()
        panel.follow(
            lambda scene: label.setText("Along" if scene.problem.is_regression else "Plane")
        )
        kind = panel.choice("Plane", _kinds, _kind, self._with_kind, "The plane to look at")
        along = panel.choice(
            "Column across",
            lambda scene: _entries(scene.problem.inputs),
            lambda scene: (scene.frame.axes or scene.plane.axes)[0],
            steering.along_column,
        )
        up = panel.choice(
            "Column up",
            lambda scene: _entries(scene.problem.inputs),
            lambda scene: scene.plane.y,
            lambda scene, name: steering.along_columns(
                scene, *_with_one_of_two(scene.plane.axes, 1, name)
            ),
        )
        best = panel.button(
            "Find best",
            "Find the most faithful plane for the model as it is now",
            lambda: self._change(lambda scene: steering.seeking(scene, scene.plane.pair)),
        )
        through = panel.button(
            "Through point",
            "Move the plane through the selected point, to show its surroundings truly",
            lambda: self._change(self._through_selected),
        )
        panel.follow(
            lambda scene: through.setEnabled(len(panel.document.focus.selected_in(scene)) == 1)
        )
        return row(
            label,
            panel.only_if(steering.can_slant, kind),
            panel.only_if(_has_columns, along),
            panel.only_if(lambda scene: _has_columns(scene) and steering.can_slant(scene), up),
            self._class_choice("First class", 0),
            self._class_choice("Second class", 1),
            panel.only_if(_has_colours, best),
            through,
            None,
        )

    def _class_choice(self, name: str, place: int) -> QWidget:
        combo = self._panel.choice(
            name,
            lambda scene: _entries(_used_classes(scene) if scene.plane.pair else []),
            lambda scene: scene.plane.pair[place] if steering.pair_labels(scene) else None,
            lambda scene, chosen: steering.seeking(
                scene, _with_one_of_two(scene.plane.pair, place, chosen)
            ),
        )
        return self._panel.only_if(steering.pair_labels, combo)

    def _change(self, change: Callable[[Scene], Scene]) -> None:
        self._panel.edit("", change)

    def _with_kind(self, scene: Scene, kind: str) -> Scene:
        match kind:
            case "best":
                return steering.seeking(scene)
            case "principal":
                return steering.principal(scene)
            case "columns":
                return steering.along_columns(scene, *scene.plane.axes)
            case "pair":
                has_pair = steering.pair_labels(scene)
                pair = scene.plane.pair if has_pair else _largest_classes(scene)
                return steering.seeking(scene, pair)
            case "points":
                return steering.through_three(scene, self._panel.document.focus.selection)
        return scene

    def _through_selected(self, scene: Scene) -> Scene:
        selected = self._panel.document.focus.selected_in(scene)
        if len(selected) != 1:
            raise InputError("Select one point first.")
        return steering.through_point(scene, int(selected[0]))

    # The columns that are held fixed. One slider serves them all, however many there are.

    def _slider_row(self) -> QWidget:
        self._columns = Combo("Fixed column", "The column that the slider sets")
        self._slider = Slider("Fixed value", "From this column's least value to its greatest")
        self._number = NumberBox("Fixed value", digits=4)
        medians = self._panel.button(
            "Medians",
            "Put every fixed column back at its median",
            lambda: self._change(lambda s: steering.with_through(s, steering.medians(s))),
        )
        self._panel.follow(self._show_fixed)
        self._columns.activated.connect(self._choose_fixed)
        self._slider.slid.connect(lambda share, _: self._fix(self._value_at(share)))
        self._number.entered.connect(self._fix)
        self._number.stepped.connect(lambda step: self._slider.setValue(self._stepped(step)))
        self._number.refused.connect(self._panel.document.refused)
        play = PlayButton(self._slider, self._panel.document, self._panel.scheduler)
        self._columns.activated.connect(play.pause)
        medians.clicked.connect(play.pause)
        return row("Fix", self._columns, "at", self._slider, play, self._number, medians)

    def _stepped(self, step: int) -> int:
        return self._slider.value() + step * self._slider.singleStep()

    def _fixed_columns(self) -> list[str]:
        frame = self._panel.document.scene.frame
        return [name for name in frame.inputs if name not in frame.shown_inputs]

    def _choose_fixed(self, index: int) -> None:
        self._fixed_column = self._fixed_columns()[index]
        self._show_fixed(self._panel.document.scene)

    def _show_fixed(self, scene: Scene) -> None:
        if not _has_columns(scene):
            return
        names = self._fixed_columns()
        if self._fixed_column not in names:
            self._fixed_column = names[0]
        texts = [text for _, text in _entries(names)]
        self._columns.display(texts, names.index(self._fixed_column))
        value = float(scene.frame.through[scene.frame.inputs.index(self._fixed_column)])
        low = self._value_at(0)
        span = self._value_at(1) - low or 1
        self._slider.display(float(np.clip((value - low) / span, 0, 1)))
        self._number.display(value, span)

    def _value_at(self, share: float) -> float:
        values = self._panel.document.scene.records.columns((self._fixed_column,))
        return float(values.min() + share * np.ptp(values)) if len(values) else share

    def _fix(self, value: float) -> None:
        def fixed(scene: Scene) -> Scene:
            require_coordinates(value)
            return steering.with_through(scene, {self._fixed_column: value})

        self._change(fixed)
