"""The `explain` panel. While it is open the canvas shows the probe."""

from dataclasses import replace

from PySide6.QtWidgets import QWidget

from kernelviz.panels.explain.figure import ExplainFigure
from kernelviz.scene.points import Points
from kernelviz.scene.scene import Scene
from kernelviz.workbench.figure_panel import FigurePanel
from kernelviz.workbench.number_text import USUAL_SPAN
from kernelviz.workbench.widgets import NumberBox, row


class ExplainPanel(FigurePanel):
    figure_type = ExplainFigure

    def controls(self) -> list[QWidget]:
        self.follow(self._show_probe)
        layer = self.option_toggle(
            "Show k(probe, ·)", "Shade the canvas by likeness to the probe", "kernel_layer"
        )
        return [row("Probe", self._coordinate(0), self._coordinate(1), layer, None)]

    def _show_probe(self, scene: Scene) -> None:
        if not self.document.focus.probing:
            self.document.change_focus(probing=True)

    def rest(self) -> None:
        super().rest()
        self.document.change_focus(probing=False)

    def _coordinate(self, axis: int) -> NumberBox:
        def change(scene: Scene, value: float) -> Scene:
            x, y = scene.probe
            ((x, y),) = Points.of((x, value) if axis else (value, y)).xy.tolist()  # checks its size
            return replace(scene, probe=(x, y))

        def span(scene: Scene) -> float:
            return min(USUAL_SPAN, scene.view.height if axis else scene.view.width)

        return self.number(f"Probe {'xy'[axis]}", lambda scene: scene.probe[axis], change, span)
