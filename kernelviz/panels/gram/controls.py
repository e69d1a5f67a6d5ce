"""The `gram` panel."""

from PySide6.QtWidgets import QWidget

from kernelviz.panels.gram.figure import GramFigure
from kernelviz.workbench.figure_panel import FigurePanel
from kernelviz.workbench.widgets import row

KERNELS = [(False, "Current kernel"), (True, "Linear, polynomial, RBF")]


class GramPanel(FigurePanel):
    figure_type = GramFigure

    def controls(self) -> list[QWidget]:
        kernels = self.option_choice("Kernels", "gram_trio", lambda scene: KERNELS)
        order = self.option_toggle(
            "Sort by class", "Group the rows into blocks, with their means", "gram_by_class"
        )
        return [
            row(kernels, self.only_if(lambda s: s.method.task == "classification", order), None)
        ]
