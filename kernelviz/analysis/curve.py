"""A regression's curve, with the bumps that add up to it and the band around it."""

from dataclasses import dataclass

import numpy as np

from kernelviz.analysis.fitting import Fit
from kernelviz.errors import InputError
from kernelviz.maths.arrays import Floats
from kernelviz.maths.methods import SVR
from kernelviz.maths.methods.gp import ProcessModel, samples
from kernelviz.scene.box import Box
from kernelviz.scene.scene import Options, Pair

MAX_BUMPS = 60
SAMPLES = 4
Z_95 = 1.959964


@dataclass(frozen=True, eq=False)
class Curve:
    """All in the file's units. The many thin curves lie on the coarser `sketch_x`."""

    x: Floats
    mean: Floats
    half_band: Floats | None  # the 95% band of a GP, or the tube of an SVR
    sketch_x: Floats
    bumps: Floats  # each aₙ k(·, xₙ), from the baseline; none if there are too many to read
    draws: Floats
    layer: Floats | None  # k(probe, ·)


def curve(fitted: Fit, box: Box, width: int, options: Options, probe: Pair | None) -> Curve:
    problem, model = fitted.problem, fitted.model
    scaling, kernel = problem.scaling, problem.kernel
    x, sketch_x = (
        _where_defined(fitted, np.linspace(box.left, box.right, count))
        for count in (width + 1, 300)
    )
    P, sketch = (scaling.forward(values, 0)[:, None] for values in (x, sketch_x))

    half_band: Floats | None = None
    draws: Floats = np.empty((0, len(sketch)))
    if isinstance(problem.method, SVR):
        half_band = np.full(len(x), problem.method.epsilon)
    if isinstance(model, ProcessModel):
        half_band = Z_95 * model.std(P)
        if options.samples == "prior":
            draws = samples(kernel.gram(sketch), SAMPLES)
        elif options.samples == "posterior":
            draws = model.predict(sketch) + samples(model.covariance(sketch), SAMPLES)

    a = model.expansion.weights[:, 0]
    shown = model.support[: None if options.bumps and len(model.points) <= MAX_BUMPS else 0]
    bumps = a[shown, None] * kernel.gram(sketch, model.points[shown]).T
    layer = kernel.gram(P, problem.inputs(np.array([probe])))[:, 0] if probe else None
    return Curve(
        x,
        scaling.back(model.predict(P), 1),
        None if half_band is None else half_band * scaling.spread[1],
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
