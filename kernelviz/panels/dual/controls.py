"""The `dual` panel."""

from bisect import bisect

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QWidget

from kernelviz.analysis.score import score_names
from kernelviz.maths.fourier import has_fourier_features
from kernelviz.panels.dual.approximation import COUNTS, counts_for
from kernelviz.panels.dual.figure import DualFigure
from kernelviz.scene import edits
from kernelviz.scene.scene import Scene
from kernelviz.workbench.figure_panel import FigurePanel
from kernelviz.workbench.playing import PlayButton
from kernelviz.workbench.widgets import Slider, row


def _has_random_features(scene: Scene) -> bool:
    return scene.method.has_expansion and has_fourier_features(scene.kernel)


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
        return [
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
