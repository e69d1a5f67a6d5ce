"""A regression's curve, with the bumps that add up to it and the band around it."""

from dataclasses import dataclass

import numpy as np

from kernelviz.analysis.fitting import Fit
from kernelviz.errors import InputError
from kernelviz.maths.arrays import Floats
from kernelviz.maths.methods import SVR, GaussianProcess
from kernelviz.maths.methods.gp import ProcessModel, samples
from kernelviz.scene.box import Box
from kernelviz.scene.scene import Options, Position

MAX_BUMPS = 60
SAMPLES = 4
Z_95 = 1.959964


@dataclass(frozen=True, eq=False)
class Curve:
    """All in the file's units. The many thin curves lie on the coarser `sketch_x`."""

    x: Floats
    mean: Floats
    half_band: Floats | None  # a GP's 95% band of f, or the tube of an SVR
    half_outer_band: Floats | None  # a GP's 95% band of a new observation, which adds the noise
    is_prior: bool  # the mean, bands and draws are a GP's before it has seen any point
    sketch_x: Floats
    bumps: Floats  # each aₙ k(·, xₙ), from the baseline; none if there are too many to read
    draws: Floats
    layer: Floats | None  # k(probe, ·)


def curve(fitted: Fit, box: Box, width: int, options: Options, probe: Position | None) -> Curve:
    problem, model = fitted.problem, fitted.model
    scaling, kernel = problem.scaling, problem.kernel
    x, sketch_x = (
        _where_defined(fitted, np.linspace(box.left, box.right, count))
        for count in (width + 1, 300)
    )
    P, sketch = (scaling.forward(values, 0)[:, None] for values in (x, sketch_x))

    is_prior = isinstance(model, ProcessModel) and options.samples == "prior"
    mean = np.zeros(len(x)) if is_prior else model.predict(P)
    half_band: Floats | None = None
    half_outer_band: Floats | None = None
    draws: Floats = np.empty((0, len(sketch)))
    if isinstance(problem.method, SVR):
        half_band = np.full(len(x), problem.method.epsilon * scaling.spread[1])
    if isinstance(model, ProcessModel) and isinstance(problem.method, GaussianProcess):
        std = np.sqrt(np.maximum(kernel.diag(P), 0)) if is_prior else model.std(P)
        half_band = Z_95 * std * scaling.spread[1]
        half_outer_band = Z_95 * np.hypot(std, problem.method.noise) * scaling.spread[1]
        if is_prior:
            draws = samples(kernel.gram(sketch), SAMPLES)
        elif options.samples == "posterior":
            draws = model.predict(sketch) + samples(model.covariance(sketch), SAMPLES)

    a = model.expansion.weights[:, 0]
    has_bumps = options.bumps and len(model.points) <= MAX_BUMPS and not is_prior
    shown = model.support if has_bumps else model.support[:0]
    bumps = a[shown, None] * kernel.gram(sketch, model.points[shown]).T
    layer = kernel.gram(P, problem.inputs(np.array([probe])))[:, 0] if probe else None
    return Curve(
        x,
        scaling.back(mean, 1),
        half_band,
        half_outer_band,
        is_prior,
        sketch_x,
        scaling.back(bumps, 1),
        scaling.back(draws, 1),
        None if layer is None else scaling.back(layer, 1),
    )


def _where_defined(fitted: Fit, x: Floats) -> Floats:
    """A typed kernel, such as sqrt(x*y), may have no value in part of the view."""
    if fitted.problem.kernel.is_mercer:
        return x
    defined = np.isfinite(fitted.predict(np.column_stack([x, x])))
    if not defined.any():
        raise InputError(f"The kernel {fitted.problem.kernel} is undefined in all of this view.")
    return np.compress(defined, x)
