"""The controls of a regression's curve."""

from PySide6.QtWidgets import QWidget

from kernelviz.workbench.panel import Panel
from kernelviz.workbench.widgets import row

SAMPLES = [("none", "No samples"), ("prior", "Prior samples"), ("posterior", "Posterior samples")]


def curve_controls(panel: Panel) -> QWidget:
    samples = panel.option_choice("Samples", "samples", lambda scene: SAMPLES)
    controls = row(
        panel.option_toggle("Bumps", "Draw each term aₙ k(·, xₙ), for up to 60 of them", "bumps"),
        panel.option_toggle("Residuals", "Join each point to the curve", "residuals"),
        panel.only_if(lambda scene: scene.method.is_bayesian, samples),
        None,
    )
    return panel.only_if(lambda scene: scene.problem.is_regression, controls)
