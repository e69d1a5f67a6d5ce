"""The `features` panel."""

from PySide6.QtWidgets import QWidget

from kernelviz.analysis.score import score_names
from kernelviz.panels.features.figure import FeaturesFigure
from kernelviz.scene import edits
from kernelviz.workbench.figure_panel import FigurePanel
from kernelviz.workbench.widgets import Slider, row


class FeaturesPanel(FigurePanel):
    figure_type = FeaturesFigure

    def controls(self) -> list[QWidget]:
        lift = Slider("Lift", "Slides the points from the plane up into feature space")
        lift.slid.connect(self._lift)
        self.follow(lambda scene: lift.display(min(max(scene.options.lift, 0), 1)))
        score = self.option_choice("Plane", "score", score_names)
        return [row("Lift", lift, self.only_if(lambda scene: score.count() > 1, score))]

    def _lift(self, fraction: float, gesture: object) -> None:
        self.edit("Lift", lambda scene: edits.set_options(scene, lift=fraction), gesture)
