"""The rows for what a canvas shows of a classifier, and for the steps of a run."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QToolButton, QWidget

from kernelviz.analysis.picture import Picture
from kernelviz.drawing.anatomy import may_have_slack
from kernelviz.drawing.editor import Editor
from kernelviz.maths.capabilities import Iterative
from kernelviz.maths.methods import Method
from kernelviz.scene.examples import true_boundary
from kernelviz.scene.scene import Scene
from kernelviz.workbench.figure_panel import FigurePanel
from kernelviz.workbench.playing import PlayButton
from kernelviz.workbench.widgets import Slider, described, on, plain_label, row

SLOWNESS = 3  # against the play of a parameter, since each step is to be taken in


def _pictures(panel: FigurePanel) -> list[Picture]:
    assert isinstance(panel.figure, Editor)
    shown = (canvas for canvas in panel.figure.canvases if canvas.plot.is_shown)
    return [canvas.picture for canvas in shown if canvas.picture]


def classifier_rows(panel: FigurePanel, methods: Callable[[Scene], list[Method]]) -> list[QWidget]:
    """`methods` gives those that the panel's canvases show."""
    return [_marks_row(panel, methods), Scrubber(panel).row]


def _marks_row(panel: FigurePanel, methods: Callable[[Scene], list[Method]]) -> QWidget:
    def if_any(applies: Callable[[Method], bool], widget: QWidget) -> QWidget:
        return panel.only_if(lambda scene: any(map(applies, methods(scene))), widget)

    slack = panel.option_toggle(
        "Slack", "Join each point that has slack to the nearest place on its margin", "slack"
    )
    contours = panel.option_toggle("Contours", "Draw contours of the score f(x)", "score_contours")
    normal = panel.option_toggle("w and width", "Draw w and the margin's width", "weight_vector")
    probabilities = panel.option_toggle(
        "Probabilities", "Shade by probability, and draw its contours", "probabilities"
    )
    truth = panel.option_toggle(
        "True boundary",
        "Draw the best boundary for the distribution that made the example",
        "truth",
    )

    # These two are offered only to a scene, such as a lesson's, that departs from their defaults.
    alpha = panel.option_toggle("α", "Tell the support vectors apart by their α", "alpha_marks")
    probe = panel.option_toggle("Probe", "Show the probe", "shows_probe")

    def hides_alpha(scene: Scene) -> bool:
        return not scene.options.alpha_marks and any(each.has_slack for each in methods(scene))

    def offer_normal() -> None:
        """Only a fit says whether a kernel is linear, since a typed one may be."""
        pictures = _pictures(panel)
        if pictures and all(picture.statistics for picture in pictures):
            normal.setVisible(any(each.anatomy and each.anatomy.is_linear for each in pictures))

    def has_marks(scene: Scene) -> bool:
        has_own = any(method.has_slack or method.has_probabilities for method in methods(scene))
        return has_own or scene.options.shows_probe or true_boundary(scene) is not None

    marks = row(
        if_any(may_have_slack, slack),
        if_any(lambda method: method.has_margins, contours),
        normal,
        panel.only_if(hides_alpha, alpha),
        panel.only_if(lambda scene: scene.options.shows_probe, probe),
        if_any(lambda method: method.has_probabilities, probabilities),
        panel.only_if(true_boundary, truth),
        None,
    )
    normal.hide()
    panel.answered.connect(offer_normal)
    return panel.only_if(has_marks, marks)


class Scrubber:
    """Its slider has a place for each step of the run from 0, and one more for the end.

    The end is not a number, so that a model stays finished when an edit makes its run longer.
    """

    def __init__(self, panel: FigurePanel) -> None:
        self._panel = panel
        self._steps = 0  # of the run that was last pictured
        self._slider = Slider("Step", "How far the learning has gone", steps=1)
        self._slider.slid.connect(lambda _, gesture: self._go_to(self._slider.value(), gesture))
        self._count = plain_label()
        self._count.setAccessibleName("Step shown")
        self._back = self._button("Step back", "−1", -1)
        self._forward = self._button("Step forward", "+1", 1)
        play = PlayButton(self._slider, panel.document, panel.scheduler, slowness=SLOWNESS)
        controls = row("Step", self._back, self._forward, self._slider, play, self._count)
        self.row = panel.only_if(lambda scene: scene.method.is_iterative, controls)
        panel.follow(self._show)
        panel.answered.connect(lambda: self._count_steps())

    def _button(self, name: str, text: str, by: int) -> QToolButton:
        button = QToolButton()
        button.setText(text)
        button.setAutoRepeat(True)
        described(button, name)
        on(button.clicked, lambda: self._step(by))
        return button

    def _place(self, scene: Scene) -> int:
        step = scene.method.shown_step
        return self._steps + 1 if step is None else min(step, self._steps)

    def _step(self, by: int) -> None:
        """From the end, a step forward starts the run again."""
        place = self._place(self._panel.document.scene) + by
        self._go_to(place if place <= self._steps + 1 else 0, self)

    def _go_to(self, place: int, gesture: object) -> None:
        step = max(place, 0) if place <= self._steps else None
        self._panel.edit("Step", lambda s: replace(s, method=s.method.at_step(step)), gesture)

    def _count_steps(self) -> None:
        scene = self._panel.document.scene
        runs = [
            picture.fit.model.steps
            for picture in _pictures(self._panel)
            if isinstance(picture.fit.model, Iterative)
            and picture.fit.problem.method.at_step(None) == scene.method.at_step(None)
        ]
        self._steps = max(runs, default=self._steps)
        self._show(scene)

    def _show(self, scene: Scene) -> None:
        if not scene.method.is_iterative:
            return
        end = self._steps + 1
        place = self._place(scene)
        with QSignalBlocker(self._slider):
            self._slider.setMaximum(end)
        self._slider.setSingleStep(1)
        self._slider.setPageStep(max(1, end // 8))
        self._slider.display(place / end)
        total = f"{self._steps:,}"
        self._count.setText(f"all {total}" if place == end else f"{place:,} of {total}")
        # As wide as it will get, so that the slider does not move under the mouse.
        self._count.setMinimumWidth(
            self._count.fontMetrics().horizontalAdvance(f"{total} of {total} ")
        )
        self._back.setEnabled(place > 0)
