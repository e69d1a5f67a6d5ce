"""The `dual` panel."""

from PySide6.QtWidgets import QWidget

from kernelviz.analysis.score import score_names
from kernelviz.app.panel import FigurePanel
from kernelviz.app.widgets import row
from kernelviz.plots.figures.dual import DualFigure


class DualPanel(FigurePanel):
    figure_type = DualFigure

    def controls(self) -> list[QWidget]:
        score = self.option_choice("Score", "score", score_names)
        return [self.only_if(lambda scene: score.count() > 1, row("Score", score, None))]
