"""The `dual` panel."""

from bisect import bisect

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QWidget

from kernelviz.analysis.bumps import is_sum_of_bumps
from kernelviz.analysis.score import score_names
from kernelviz.maths.fourier import has_fourier_features
from kernelviz.panels.dual.approximation import COUNTS, counts_for
from kernelviz.panels.dual.bumps import shows_bumps
from kernelviz.panels.dual.figure import DualFigure
from kernelviz.scene import edits
from kernelviz.scene.scene import Scene
from kernelviz.workbench.figure_panel import FigurePanel
from kernelviz.workbench.playing import PlayButton
from kernelviz.workbench.widgets import Slider, row


def _has_random_features(scene: Scene) -> bool:
    is_shown = scene.method.has_expansion and scene.options.dual_view == "primal"
    return is_shown and has_fourier_features(scene.kernel)


def _views(scene: Scene) -> list[tuple[str, str]]:
    views = [("primal", "Primal and dual"), ("matrices", "Only the matrices")]
    if is_sum_of_bumps(scene.problem) or shows_bumps(scene):
        views += [("bumps", "Bumps"), ("equations", "Bumps and Ka")]
    return views


class DualPanel(FigurePanel):
    figure_type = DualFigure

    def controls(self) -> list[QWidget]:
        score = self.option_choice("Score", "score", score_names)
        self._count = Slider(
            "Random features", "M, the number of random Fourier features", len(COUNTS) - 1
        )
        self._count.slid.connect(self._set_count)
        self.follow(self._show_count)
        play = PlayButton(self._count, self.document, self.scheduler)
        view = self.option_choice("View", "dual_view", _views)
        solved = self.option_toggle(
            "Solved heights", "Untick it to drag each bump's height yourself", "solved_heights"
        )
        return [
            row(view, self.only_if(shows_bumps, solved), None),
            self.only_if(lambda scene: score.count() > 1, row("Score", score, None)),
            self.only_if(_has_random_features, row("Random features", self._count, play)),
        ]

    def _show_count(self, scene: Scene) -> None:
        counts = counts_for(scene.problem)
        last = len(counts) - 1
        with QSignalBlocker(self._count):
            self._count.setMaximum(last)
        self._count.display((bisect(counts, scene.options.fourier_features) - 1) / last)

    def _set_count(self, fraction: float, gesture: object) -> None:
        count = COUNTS[self._count.value()]
        self.edit(
            "Random features", lambda s: edits.set_options(s, fourier_features=count), gesture
        )
