"""The `dual` panel."""

from PySide6.QtWidgets import QWidget

from kernelviz.analysis.score import score_names
from kernelviz.panels.dual.figure import DualFigure
from kernelviz.workbench.figure_panel import FigurePanel
from kernelviz.workbench.widgets import row


class DualPanel(FigurePanel):
    figure_type = DualFigure

    def controls(self) -> list[QWidget]:
        score = self.option_choice("Score", "score", score_names)
        return [self.only_if(lambda scene: score.count() > 1, row("Score", score, None))]
