"""The `tuning` panel."""

from typing import TypeVar

from PySide6.QtWidgets import QWidget

from kernelviz.analysis.request import Notice
from kernelviz.analysis.tuning import TuningRequest, tuned_knobs
from kernelviz.drawing.feed import Feed
from kernelviz.panels.tuning.figure import TuningFigure
from kernelviz.panels.tuning.wording import MEASURE_TITLES
from kernelviz.scene import edits
from kernelviz.scene.choices import tuned_indexes
from kernelviz.scene.knobs import knobs
from kernelviz.scene.scene import Scene
from kernelviz.workbench.figure_panel import FigurePanel
from kernelviz.workbench.widgets import Combo, row

T = TypeVar("T")


def _measures(scene: Scene) -> list[tuple[str, str]]:
    """A curve of the likelihood has its terms beside it."""
    names = MEASURE_TITLES if len(tuned_knobs(scene)) == 2 else ("likelihood", "error")
    return [(name, MEASURE_TITLES[name]) for name in names]


class TuningPanel(FigurePanel):
    figure_type = TuningFigure
    figure: TuningFigure

    def controls(self) -> list[QWidget]:
        self._stopped: TuningRequest | None = None
        self.best = self.button("Use best", "Apply the best cell", self._use_best)
        self.stop = self.button("Stop", "Stop the search, or start it again", self._stop_or_restart)
        axes = row(self._axis(0), "and", self._axis(1))
        has_choice = self.only_if(lambda scene: len(knobs(scene.setting)) > 1, axes)
        measure = self.option_choice("Measure", "measure", _measures)
        return [
            self.only_if(lambda scene: scene.method.has_likelihood, row(measure, None)),
            row(has_choice, None, self.best, self.stop),
        ]

    def _axis(self, which: int) -> Combo:
        def change(scene: Scene, index: int) -> Scene:
            indexes = list(tuned_indexes(scene))
            indexes[which] = index
            offered = knobs(scene.setting)
            return edits.set_options(scene, tuned=tuple(offered[i].key for i in indexes))

        return self.choice(
            f"Tuned parameter {which + 1}",
            lambda scene: [(i, knob.label) for i, knob in enumerate(knobs(scene.setting))],
            lambda scene: tuned_indexes(scene)[which],
            change,
            "The parameters to search. Choose the same one twice for a curve",
        )

    def ask(self) -> None:
        if self._stopped != TuningRequest.of(self.document.scene):
            self._stopped = None
            super().ask()
        self._show_state()

    def receive(self, feed: Feed[T], scene: Scene, answer: T | Notice) -> None:
        super().receive(feed, scene, answer)
        self._show_state()

    def forget(self) -> None:
        super().forget()
        self._stopped = None

    def _show_state(self) -> None:
        found = self.figure.landscape
        self.best.setEnabled(bool(found and found.best))
        self.stop.setEnabled(bool(found and found.done < found.errors.size))
        self.stop.setText("Restart" if self._stopped else "Stop")

    def _use_best(self) -> None:
        self.figure.apply(self.figure.landscape.best if self.figure.landscape else None)

    def _stop_or_restart(self) -> None:
        self.tasks[self.figure.feed].cancel()
        self._stopped = None if self._stopped else TuningRequest.of(self.document.scene)
        self.ask()
