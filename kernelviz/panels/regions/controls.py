"""The `regions` panel."""

from PySide6.QtWidgets import QWidget

from kernelviz.panels.regions.component_controls import component_controls
from kernelviz.panels.regions.curve_controls import curve_rows
from kernelviz.panels.regions.figure import RegionsFigure
from kernelviz.workbench.classifier_controls import classifier_rows
from kernelviz.workbench.columns import SceneColumns
from kernelviz.workbench.figure_panel import FigurePanel
from kernelviz.workbench.lines import Lines
from kernelviz.workbench.plane_controls import PlaneControls
from kernelviz.workbench.widgets import row


class RegionsPanel(FigurePanel):
    figure_type = RegionsFigure

    def controls(self) -> list[QWidget]:
        self.columns = SceneColumns(self.document)
        self.follow(self.columns.show_scene)
        lines = Lines(
            self.columns,
            *PlaneControls(self).rows(),
            *classifier_rows(self, lambda scene: [scene.method]),
            *curve_rows(self),
            component_controls(self),
            self._marks_row(),
        )
        return [lines]

    def _marks_row(self) -> QWidget:
        centroids = self.option_toggle("Centroids", "Mark the mean of each class", "centroids")
        points_only = self.option_toggle("Points only", "Leave the model out", "points_only")
        marks = row(centroids, points_only, None)

        def offer() -> None:
            assert isinstance(self.figure, RegionsFigure)
            has_centroids = self.figure.centroids is not None
            hides_model = self.document.scene.options.points_only
            centroids.setVisible(has_centroids and not hides_model)
            points_only.setVisible(hides_model)
            marks.setVisible(has_centroids or hides_model)

        self.answered.connect(offer)
        self.follow(lambda scene: offer())
        return marks
