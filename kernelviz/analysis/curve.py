"""A regression's curve, with the bumps that add up to it and the band around it."""

from dataclasses import dataclass

import numpy as np

from kernelviz.analysis.fitting import Fit
from kernelviz.errors import InputError
from kernelviz.maths.arrays import Floats
from kernelviz.maths.capabilities import Bayesian
from kernelviz.maths.models import Expanded, Regressor
from kernelviz.scene.box import Box
from kernelviz.scene.scene import Options, Position

MAX_BUMPS = 60
SAMPLES = 4
SKETCH_PLACES = 300  # enough for a thin curve to look smooth


@dataclass(frozen=True, eq=False)
class Curve:
    """All in the file's units. The many thin curves lie on the coarser `sketch_x`."""

    x: Floats
    mean: Floats
    bands: list[Floats]  # their half-widths, from the innermost
    is_prior: bool  # the mean, bands and draws are from before the model has seen any point
    sketch_x: Floats
    bumps: Floats  # each aₙ k(·, xₙ), from the baseline; none if there are too many to read
    draws: Floats
    layer: Floats | None  # k(probe, ·)


def curve(fitted: Fit, box: Box, width: int, options: Options, probe: Position | None) -> Curve:
    problem = fitted.problem
    model = fitted.model
    scale = problem.target_scale
    x, sketch_x = (
        _where_defined(fitted, np.linspace(box.left, box.right, count))
        for count in (width + 1, SKETCH_PLACES)
    )
    P, sketch = (problem.scaled_at(_on_x_axis(values)) for values in (x, sketch_x))

    assert isinstance(model, Regressor)
    draws: Floats = np.empty((0, len(sketch)))
    is_prior = False
    if isinstance(model, Bayesian) and options.samples != "none":
        is_prior = options.samples == "prior"
        model = model.prior() if is_prior else model
        draws = model.samples(sketch, SAMPLES)
    bumps = _bumps(model, sketch) if options.bumps else np.empty((0, len(sketch)))
    layer = problem.kernel.gram(P, problem.scaled_at(np.array([probe])))[:, 0] if probe else None
    return Curve(
        x,
        scale.back(model.predict(P)),
        [half_width * scale.spread for half_width in model.bands(P)],
        is_prior,
        sketch_x,
        scale.back(bumps),
        scale.back(draws),
        None if layer is None else scale.back(layer),
    )


def _on_x_axis(x: Floats) -> Floats:
    """Places on the canvas. Their height does not matter, since that is the target."""
    return np.column_stack([x, np.zeros(len(x))])


def _bumps(model: Regressor, P: Floats) -> Floats:
    if not isinstance(model, Expanded) or len(model.points) > MAX_BUMPS:
        return np.empty((0, len(P)))
    terms = (
        model.expansion.weights[model.support] * model.kernel.gram(P, model.points[model.support]).T
    )
    return np.asarray(terms)


def _where_defined(fitted: Fit, x: Floats) -> Floats:
    """A typed kernel, such as sqrt(x*y), may have no value in part of the view."""
    if fitted.problem.kernel.is_mercer:
        return x
    defined = np.isfinite(fitted.predict_at(_on_x_axis(x)))
    if not defined.any():
        raise InputError(f"The kernel {fitted.problem.kernel} is undefined in all of this view.")
    return np.compress(defined, x)
