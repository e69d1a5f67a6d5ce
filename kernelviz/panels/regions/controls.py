"""The `regions` panel."""

from PySide6.QtWidgets import QWidget

from kernelviz.panels.regions.figure import RegionsFigure
from kernelviz.scene.scene import Scene
from kernelviz.workbench.columns import SceneColumns
from kernelviz.workbench.figure_panel import FigurePanel
from kernelviz.workbench.plane_controls import PlaneControls
from kernelviz.workbench.widgets import row

SAMPLES = [("none", "No samples"), ("prior", "Prior samples"), ("posterior", "Posterior samples")]


def _components(scene: Scene) -> list[tuple[int, str]]:
    return [(j, f"Component {j + 1}") for j in range(scene.method.components)]


class RegionsPanel(FigurePanel):
    figure_type = RegionsFigure

    def controls(self) -> list[QWidget]:
        self.columns = SceneColumns(self.document)
        self.follow(self.columns.show_scene)
        samples = self.option_choice("Samples", "samples", lambda scene: SAMPLES)
        curve = row(
            self.option_toggle(
                "Bumps", "Draw each term aₙ k(·, xₙ), for up to 60 of them", "bumps"
            ),
            self.option_toggle("Residuals", "Join each point to the curve", "residuals"),
            self.only_if(lambda scene: scene.method.is_bayesian, samples),
            None,
        )
        component = row(self.option_choice("Component", "component", _components), None)
        return [
            self.columns,
            *PlaneControls(self).rows(),
            self.only_if(lambda scene: scene.problem.is_regression, curve),
            self.only_if(lambda scene: scene.method.components, component),
        ]
