"""The numbers of a scene that a lesson can show, or set a goal for, by name."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from kernelviz.analysis.explanation import Explanation, ExplanationRequest
from kernelviz.analysis.fitting import FitCache
from kernelviz.analysis.inner_product import broken_axioms, geometry
from kernelviz.analysis.matrix_measures import MATRIX_MEASURES
from kernelviz.analysis.mercer import MercerRequest
from kernelviz.analysis.model_measures import MODEL_MEASURES, OfFit, widest_band
from kernelviz.analysis.vector_measures import VECTOR_MEASURES
from kernelviz.errors import InputError
from kernelviz.maths.kernels import KERNELS
from kernelviz.maths.kernels.composite import Combination
from kernelviz.maths.kernels.formula import Formula
from kernelviz.maths.kernels.text import is_difference
from kernelviz.maths.methods import METHODS
from kernelviz.maths.models import expanded
from kernelviz.scene.knobs import knobs_of
from kernelviz.scene.scene import Scene

Value = float | str | None  # None where the scene has no such thing
COMBINED = "combined"  # stands for any sum or product of kernels


class Measure(NamedTuple):
    title: str
    of: Callable[[Scene, FitCache], Value]


def _plain(title: str, of: Callable[[Scene], Value]) -> Measure:
    """One that needs no fit."""
    return Measure(title, lambda scene, fits: of(scene))


def _statistic(title: str, name: str) -> Measure:
    return Measure(title, lambda scene, fits: fits.fit(scene.problem).statistics().get(name))


def _of_fit(title: str, of: OfFit) -> Measure:
    return Measure(title, lambda scene, fits: of(scene, fits.fit(scene.problem)))


def kernel_name(scene: Scene) -> str:
    return COMBINED if isinstance(scene.kernel, Combination) else scene.kernel.name


def _degrees(scene: Scene) -> float | None:
    angle = geometry(scene).angle
    return None if angle is None else math.degrees(angle)


def _rank(scene: Scene) -> float:
    return float(np.linalg.matrix_rank(scene.kernel.gram(scene.problem.X)))


def _at_probe(scene: Scene, fits: FitCache) -> Explanation:
    return ExplanationRequest(scene.problem, scene.probe, 0).compute(fits)


def _probe_class(scene: Scene, fits: FitCache) -> str | None:
    fitted = fits.fit(scene.problem)
    if not fitted.classifies:
        return None
    names = [*scene.class_names, None]  # a tie is −1
    return names[int(fitted.predict_at(np.array([scene.probe]))[0])]


def _largest_weight(scene: Scene, fits: FitCache) -> float:
    return float(np.abs(expanded(fits.fit(scene.problem).model).expansion.weights).max())


def _witnesses(scene: Scene, fits: FitCache) -> float:
    return len(MercerRequest(scene.problem).compute(fits).witnesses)


MEASURES = {
    "x1": _plain("First component of x", lambda scene: scene.vectors.x[0]),
    "x2": _plain("Second component of x", lambda scene: scene.vectors.x[1]),
    "y1": _plain("First component of y", lambda scene: scene.vectors.y[0]),
    "y2": _plain("Second component of y", lambda scene: scene.vectors.y[1]),
    "inner_product": _plain("Inner product of x and y", lambda scene: geometry(scene).xy),
    "norm_x": _plain("Length of x", lambda scene: geometry(scene).norm_x),
    "norm_y": _plain("Length of y", lambda scene: geometry(scene).norm_y),
    "cosine": _plain("Cosine of their angle", lambda scene: geometry(scene).cosine),
    "angle": _plain("Their angle, in degrees", _degrees),
    "distance": _plain("Distance from x to y", lambda scene: geometry(scene).distance),
    "broken_axioms": _plain("Broken axioms", lambda scene: len(broken_axioms(scene))),
    "kernel": _plain("Kernel", kernel_name),
    "is_difference": _plain("One kernel less another", lambda scene: is_difference(scene.kernel)),
    "method": _plain("Method", lambda scene: scene.method.name),
    "points": _plain("Points", lambda scene: len(scene.points)),
    "view_width": _plain("Width of the view", lambda scene: scene.view.width),
    "lift": _plain("Lift", lambda scene: scene.options.lift),
    "rank": _plain("Rank of the Gram matrix", _rank),
    "witnesses": Measure("Points that show a kernel to be invalid", _witnesses),
    "probe_x": _plain("The probe's place, across", lambda scene: scene.probe[0]),
    "probe_y": _plain("The probe's place, up", lambda scene: scene.probe[1]),
    "probe_class": Measure("Class at the probe", _probe_class),
    "probe_is_far": Measure("The probe is far from all points", lambda *a: _at_probe(*a).is_far),
    "largest_weight": Measure("Largest weight of a point", _largest_weight),
    "widest_band": Measure("Greatest reach of the inner band in view", widest_band),
    "train_errors": _statistic("Training errors", "train_errors"),
    "test_errors": _statistic("Test errors", "test_errors"),
    "train_rmse": _statistic("Training RMSE", "train_rmse"),
    "test_rmse": _statistic("Test RMSE", "test_rmse"),
    "support_vectors": _statistic("Support vectors", "support_vectors"),
    "margin_width": _statistic("Width of the margin", "margin_width"),
    "slack_sum": _statistic("Sum of the slacks", "slack_sum"),
    "log_marginal_likelihood": _statistic("Log marginal likelihood", "log_marginal_likelihood"),
    **{name: _plain(*measure) for name, measure in VECTOR_MEASURES.items()},
    **{name: _of_fit(*measure) for name, measure in MODEL_MEASURES.items()},
    **{name: Measure(*measure) for name, measure in MATRIX_MEASURES.items()},
}


def measure_names(scene: Scene) -> set[str]:
    """A parameter counts too, even of a kernel or method that the student has yet to choose."""
    kinds = (*KERNELS.values(), *METHODS.values())
    parameters = {name for kind in kinds for name in kind.specs()}
    own = {name for knob in knobs_of(scene) for name in (knob.name, knob.key)}
    return {*MEASURES, *parameters, *own}


def possible_names(measure: str, scene: Scene) -> list[str]:
    """What a measure may be, if it is a name and not a number."""
    return {
        "kernel": [*KERNELS, Formula.name, COMBINED],
        "method": [*METHODS],
        "probe_class": scene.class_names,
    }.get(measure, [])


def measured(name: str, scene: Scene, fits: FitCache) -> Value:
    if name not in MEASURES:
        named = (knob for knob in knobs_of(scene) if name in (knob.name, knob.key))
        return next((knob.value(scene.setting) for knob in named), None)
    try:
        value = MEASURES[name].of(scene, fits)
    except InputError:
        return None
    if value is None or isinstance(value, str):
        return value
    return None if math.isnan(value) else float(value)
