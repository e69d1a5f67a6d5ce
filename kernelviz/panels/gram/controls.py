"""The `gram` panel."""

from PySide6.QtWidgets import QWidget

from kernelviz.panels.gram.figure import GramFigure
from kernelviz.scene.scene import Scene
from kernelviz.workbench.figure_panel import FigurePanel
from kernelviz.workbench.lines import Lines

VIEWS = [("eigenvalues", "K and eigenvalues"), ("table", "K alone"), ("test", "Test of aᵀKa ≥ 0")]
TRIO_OR_NOT = [(False, "Current kernel"), (True, "Linear, polynomial, RBF")]


def _can_sort(scene: Scene) -> bool:
    return scene.method.task == "classification" and scene.options.gram_view != "test"


class GramPanel(FigurePanel):
    figure_type = GramFigure

    def controls(self) -> list[QWidget]:
        view = self.option_choice("View", "gram_view", lambda scene: VIEWS)
        kernels = self.option_choice("Kernels", "gram_trio", lambda scene: TRIO_OR_NOT)
        order = self.option_toggle(
            "Sort by class", "Group the rows into blocks, with their means", "gram_by_class"
        )
        self.only_if(lambda scene: scene.options.gram_view == "eigenvalues", kernels)
        self.only_if(_can_sort, order)
        return [Lines(view, kernels, order)]
