"""The `features` panel."""

from math import tau

from PySide6.QtWidgets import QWidget

from kernelviz.analysis.cuts import has_two_classes
from kernelviz.analysis.score import score_names
from kernelviz.panels.features.camera import lift_of
from kernelviz.panels.features.figure import FeaturesFigure
from kernelviz.scene import edits
from kernelviz.scene.scene import Scene
from kernelviz.workbench.figure_panel import FigurePanel
from kernelviz.workbench.panel import Panel
from kernelviz.workbench.playing import PlayButton
from kernelviz.workbench.widgets import Slider, row

CUTS = {
    "fitted": "The model's",
    "threshold": "Your own: a threshold on x",
    "line": "Your own: a line in (x, x²)",
    "plane": "Your own: a plane in 3-D",
}


def _can_cut_by_hand(scene: Scene) -> bool:
    """The menu also stays while such a cut is chosen, as the way back."""
    return scene.options.cut != "fitted" or has_two_classes(scene)


def _share_of_turn(angle: float) -> float:
    """A whole turn is left at 1, or the slider would jump back from its end."""
    return 1 if angle == tau else angle / tau % 1


def lift_row(panel: Panel) -> QWidget:
    def lift(fraction: float, gesture: object) -> None:
        panel.edit("Lift", lambda scene: edits.set_options(scene, lift=fraction), gesture)

    slider = Slider("Lift", "Slides the points from the plane up into feature space")
    slider.slid.connect(lift)
    panel.follow(lambda scene: slider.display(lift_of(scene.options)))
    return row("Lift", slider, PlayButton(slider, panel.document, panel.scheduler))


class FeaturesPanel(FigurePanel):
    figure_type = FeaturesFigure

    def controls(self) -> list[QWidget]:
        turn = Slider("Turn", "Turns the view about the upright axis")
        turn.slid.connect(self._turn)
        self.follow(lambda scene: turn.display(_share_of_turn(scene.options.turn)))
        play_turn = PlayButton(turn, self.document, self.scheduler, loops=True)
        score = self.option_choice("Plane", "score", score_names)
        cut = self.option_choice("Cut", "cut", lambda scene: [*CUTS.items()])
        lifting = self._only_for(("fitted", "line", "plane"), lift_row(self))
        turning = self._only_for(("fitted", "plane"), row("Turn", turn, play_turn))
        scores = self.only_if(
            lambda scene: scene.options.cut == "fitted" and score.count() > 1, row("Plane", score)
        )
        cuts = self.only_if(_can_cut_by_hand, row("Cut", cut))
        return [row(lifting, turning), row(cuts, scores, None)]

    def _only_for(self, cuts: tuple[str, ...], widget: QWidget) -> QWidget:
        return self.only_if(lambda scene: scene.options.cut in cuts, widget)

    def _turn(self, fraction: float, gesture: object) -> None:
        self.edit("Rotate", lambda scene: edits.set_options(scene, turn=fraction * tau), gesture)
