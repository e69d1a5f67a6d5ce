"""The `regions` panel."""

from PySide6.QtWidgets import QWidget

from kernelviz.panels.regions.component_controls import component_controls
from kernelviz.panels.regions.curve_controls import curve_controls
from kernelviz.panels.regions.figure import RegionsFigure
from kernelviz.workbench.classifier_controls import classifier_rows
from kernelviz.workbench.columns import SceneColumns
from kernelviz.workbench.figure_panel import FigurePanel
from kernelviz.workbench.plane_controls import PlaneControls


class RegionsPanel(FigurePanel):
    figure_type = RegionsFigure

    def controls(self) -> list[QWidget]:
        self.columns = SceneColumns(self.document)
        self.follow(self.columns.show_scene)
        return [
            self.columns,
            *PlaneControls(self).rows(),
            *classifier_rows(self, lambda scene: [scene.method]),
            curve_controls(self),
            component_controls(self),
        ]
