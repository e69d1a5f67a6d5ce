"""A regression's curve, with the bands around it and the thin curves that explain it."""

from dataclasses import dataclass

import numpy as np

from kernelviz.analysis.fitting import Fit
from kernelviz.analysis.samples import deviations
from kernelviz.analysis.uncertainty import bands_along, places_along
from kernelviz.errors import InputError
from kernelviz.maths.arrays import Floats
from kernelviz.maths.capabilities import Bayesian, Smoother
from kernelviz.maths.models import Expanded, Model, Regressor
from kernelviz.maths.numerics.expansion import Expansion
from kernelviz.scene.box import Box
from kernelviz.scene.scaling import Scale
from kernelviz.scene.scene import Options, Position, Problem

# The options that change a curve, and are not only a matter of drawing it.
CURVE_OPTIONS = ("bumps", "parts", "samples", "sample_count", "sample_seed")
MAX_BUMPS = 60
MAX_PARTS = 6  # more strips would be too low to read
MAX_SAMPLES = 20
BUMP_PLACES = 300  # enough for a bump to look smooth
PARTS_TOLERANCE = 1e-4  # of the curve's size; parts that add up less well than this are not shown


@dataclass(frozen=True, eq=False)
class Curve:
    """All in the file's units. Bumps rise from the height that the kernel sees as 0."""

    x: Floats
    mean: Floats
    bands: list[Floats]  # their half-widths, from the innermost
    is_prior: bool  # the mean, bands and draws are from before the model has seen any point
    draws: list[Floats]
    parts: list[Floats]  # what each term of the kernel adds to the mean
    sketch_x: Floats  # a coarser x, for the many bumps
    bumps: Floats  # each aₙ k(·, xₙ); none if there are too many to read
    layer: Floats | None  # k(probe, ·)
    weights: Floats | None  # in its place for a weighted mean: the training points' weights there
    refusals: list[str]  # why something that was asked for is not there


def has_only_a_prior(problem: Problem) -> bool:
    return problem.method.is_bayesian and len(problem.training) == 0


def shows_prior(problem: Problem, options: Options) -> bool:
    return has_only_a_prior(problem) or (problem.method.is_bayesian and options.samples == "prior")


def has_bumps(problem: Problem) -> bool:
    return problem.method.has_expansion and len(problem.training) <= MAX_BUMPS


def has_parts(problem: Problem) -> bool:
    is_sum = 1 < len(problem.kernel.terms()) <= MAX_PARTS
    return is_sum and problem.is_regression and problem.method.has_expansion


def prior_fit(problem: Problem) -> Fit:
    return Fit(problem, problem.method.prior(problem.kernel, len(problem.inputs)))


def curve(fitted: Fit, box: Box, width: int, options: Options, probe: Position | None) -> Curve:
    problem = fitted.problem
    scale = problem.target_scale
    x, sketch_x = (
        _where_defined(fitted, np.linspace(box.left, box.right, count))
        for count in (width + 1, BUMP_PLACES)
    )
    P, sketch = (places_along(problem, values) for values in (x, sketch_x))
    is_prior = shows_prior(problem, options)
    model = prior_fit(problem).model if is_prior else fitted.model
    assert isinstance(model, Regressor)
    mean = model.predict(P)
    bands = bands_along(problem, model, x) if isinstance(model, Bayesian) else model.bands(P)

    refusals = []
    draws: list[Floats] = []
    if isinstance(model, Bayesian) and options.samples != "none" and len(x) > 1:
        count = min(max(options.sample_count, 1), MAX_SAMPLES)
        drawn = model if options.samples == "posterior" else prior_fit(problem).model
        assert isinstance(drawn, Bayesian)
        try:
            middle = mean if drawn is model else drawn.predict(P)
            draws = list(middle + deviations(problem, drawn, x, count, options.sample_seed))
        except InputError as error:
            refusals.append(f"No samples. {error}")
    parts: list[Floats] = []
    if isinstance(model, Expanded) and options.parts and has_parts(problem):
        try:
            parts = _parts(model, P, mean, scale)
        except InputError as error:
            refusals.append(f"No parts. {error}")
    bumps = _bumps(model, sketch) if options.bumps else np.empty((0, len(sketch)))
    layer = weights = None
    if probe:
        place = problem.scaled_at(np.array([probe]))
        if isinstance(model, Smoother):
            weights = model.weights_at(place)[0]
        else:
            layer = scale.back(problem.kernel.gram(P, place)[:, 0])
    return Curve(
        x=x,
        mean=scale.back(mean),
        bands=[half_width * scale.spread for half_width in bands],
        is_prior=is_prior,
        draws=[scale.back(draw) for draw in draws],
        parts=parts,
        sketch_x=sketch_x,
        bumps=scale.back(bumps),
        layer=layer,
        weights=weights,
        refusals=refusals,
    )


def _parts(model: Expanded, P: Floats, mean: Floats, scale: Scale) -> list[Floats]:
    """Σ aₙ kⱼ(x, xₙ) for each term kⱼ.

    The first also takes any intercept and the targets' centre, so that they add up to the curve.
    """
    expansion = model.expansion.pruned()
    parts = [
        Expansion.of(term, expansion.centres, expansion.weights)(P)[0]
        for term in model.kernel.terms()
    ]
    parts[0] += expansion.bias.plain()[0]
    if not np.abs(sum(parts) - mean).max() <= PARTS_TOLERANCE * max(np.abs(mean).max(), 1):
        raise InputError("They cancel in too many digits: regularise more.")
    return [scale.back(parts[0]), *(part * scale.spread for part in parts[1:])]


def _bumps(model: Model, P: Floats) -> Floats:
    if not isinstance(model, Expanded) or len(model.points) > MAX_BUMPS:
        return np.empty((0, len(P)))
    terms = (
        model.expansion.weights[model.support] * model.kernel.gram(P, model.points[model.support]).T
    )
    return np.asarray(terms)


def _where_defined(fitted: Fit, x: Floats) -> Floats:
    """In part of the view a typed kernel, such as sqrt(x*y), may have no value, or a smoother no
    point within reach."""
    problem = fitted.problem
    if problem.kernel.is_mercer and not problem.method.is_smoother:
        return x
    P = places_along(problem, x)
    if has_only_a_prior(problem):  # there is no point to pair with, so the last place stands in
        with np.errstate(all="ignore"):
            values = problem.kernel.values(P, P[-1:]).plain()[:, 0]
    else:
        values = fitted.model.predict(P)
    defined = np.isfinite(values)
    if not defined.any():
        raise InputError(f"The kernel {problem.kernel} is undefined in all of this view.")
    return np.compress(defined, x)
