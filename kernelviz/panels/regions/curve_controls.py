"""The controls of a regression's curve."""

from PySide6.QtWidgets import QWidget

from kernelviz.analysis.curve import MAX_BUMPS, MAX_SAMPLES, has_bumps, has_parts
from kernelviz.drawing.curves import MAX_RESIDUALS
from kernelviz.scene import edits
from kernelviz.scene.examples import true_function
from kernelviz.scene.scene import Scene
from kernelviz.workbench.panel import Panel
from kernelviz.workbench.widgets import row

SAMPLES = [
    ("none", "No samples"),
    ("prior", "Prior samples"),
    ("prior_with_fit", "Prior samples and fit"),
    ("posterior", "Posterior samples"),
]
SAMPLE_COUNTS = (1, 2, 3, 4, 5, 10, MAX_SAMPLES)


def curve_rows(panel: Panel) -> list[QWidget]:
    def has_samples(scene: Scene) -> bool:
        return scene.problem.is_regression and scene.method.is_bayesian

    return [
        panel.only_if(lambda scene: scene.problem.is_regression, _layer_controls(panel)),
        panel.only_if(has_samples, _sample_controls(panel)),
    ]


def _layer_controls(panel: Panel) -> QWidget:
    residuals = panel.option_toggle("Residuals", "Join each point to the curve", "residuals")
    bumps = panel.option_toggle(
        "Bumps", f"Draw each term aₙ k(·, xₙ), for up to {MAX_BUMPS} of them", "bumps"
    )
    parts = panel.option_toggle("Parts", "Draw what each term of the kernel adds", "parts")
    truth = panel.option_toggle("True function", "Draw the curve that made the example", "truth")
    weights = panel.option_toggle(
        "Weights", "Show how much each point counts at the probe", "kernel_layer"
    )
    return row(
        panel.only_if(lambda scene: len(scene.points) <= MAX_RESIDUALS, residuals),
        panel.only_if(lambda scene: has_bumps(scene.problem), bumps),
        panel.only_if(lambda scene: has_parts(scene.problem), parts),
        panel.only_if(lambda scene: scene.method.is_smoother, weights),
        panel.only_if(true_function, truth),
        None,
    )


def _sample_controls(panel: Panel) -> QWidget:
    kind = panel.option_choice("Samples", "samples", lambda scene: SAMPLES)
    count = panel.option_choice("Sample count", "sample_count", _counts)
    again = draw_again_button(panel)
    drawing = panel.only_if(lambda scene: scene.options.samples != "none", row(count, again))
    outer = panel.option_toggle("Outer band", "Draw the band of a new observation", "noise_band")
    # It is offered only to a scene that lacks it, such as a lesson's.
    return row(kind, drawing, panel.only_if(lambda s: not s.options.noise_band, outer), None)


def _counts(scene: Scene) -> list[tuple[int, str]]:
    return [(count, str(count)) for count in sorted({*SAMPLE_COUNTS, scene.options.sample_count})]


def draw_again_button(panel: Panel) -> QWidget:
    return panel.button(
        "Draw again", "Draw other random functions", lambda: panel.edit("Draw again", _drawn_again)
    )


def _drawn_again(scene: Scene) -> Scene:
    return edits.set_options(scene, sample_seed=scene.options.sample_seed + 1)
