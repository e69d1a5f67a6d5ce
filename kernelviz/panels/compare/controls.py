"""The `compare` panel."""

from itertools import combinations

from PySide6.QtWidgets import QMenu, QPushButton, QWidget

from kernelviz.panels.compare.figure import CompareFigure
from kernelviz.scene import edits
from kernelviz.scene.choices import compared, compared_names, disagreement_indexes
from kernelviz.scene.scene import Scene, Setting
from kernelviz.workbench.classifier_controls import classifier_rows
from kernelviz.workbench.figure_panel import FigurePanel
from kernelviz.workbench.lines import Lines
from kernelviz.workbench.plane_controls import PlaneControls
from kernelviz.workbench.widgets import described, on, row


def _pairs(scene: Scene) -> list[tuple[tuple[int, int], str]]:
    classifiers = [i for i, s in enumerate(compared(scene)) if s.method.task == "classification"]
    pairs = [((a, b), f"Hatch where {a + 1} ≠ {b + 1}") for a, b in combinations(classifiers, 2)]
    return [((0, 0), "No hatching"), *pairs]


def _hatch(scene: Scene, pair: tuple[int, int]) -> Scene:
    names = compared_names(scene)
    first, second = pair
    chosen = () if first == second else (names[first], names[second])
    return edits.set_options(scene, disagreement=chosen)


class ComparePanel(FigurePanel):
    figure_type = CompareFigure

    def controls(self) -> list[QWidget]:
        pin = self.button(
            "Pin model",
            "Keep the current kernel and method here",
            lambda: self.edit("Pin", edits.pin),
        )
        pinned = QPushButton("Pinned")
        self.menu = QMenu(self)
        described(pinned, "Pinned models", "Unpin a model, or make it the current one")
        pinned.setMenu(self.menu)
        self.menu.aboutToShow.connect(self._list_pinned)
        self.follow(lambda scene: pinned.setEnabled(bool(scene.pinned)))
        hatching = self.choice("Disagreement", _pairs, disagreement_indexes, _hatch)
        lines = Lines(
            row(pin, pinned, hatching, None),
            *PlaneControls(self).rows(),
            *classifier_rows(self, lambda scene: [each.method for each in compared(scene)]),
        )
        return [lines]

    def _list_pinned(self) -> None:
        self.menu.clear()
        for number, setting in enumerate(self.document.scene.pinned, 1):
            self._offer(f"{number}  {str(setting)[:70]}", setting)

    def _offer(self, name: str, setting: Setting) -> None:
        use = self.menu.addAction(f"Use {name}")
        unpin = self.menu.addAction(f"Unpin {name}")
        self.menu.addSeparator()
        on(use.triggered, lambda: self.edit("Use", lambda scene: edits.use(scene, setting)))
        on(unpin.triggered, lambda: self.edit("Unpin", lambda scene: edits.unpin(scene, setting)))
