"""A lesson's task is a range for each of a few measures of the scene."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from kernelviz.analysis.explanation import ExplanationRequest
from kernelviz.analysis.fitting import FitCache
from kernelviz.analysis.mercer import MercerRequest
from kernelviz.analysis.request import Request
from kernelviz.errors import InputError
from kernelviz.files.lessons import Goal
from kernelviz.maths.capabilities import Bayesian
from kernelviz.maths.models import expanded
from kernelviz.panels.gram.analysis import GramRequest
from kernelviz.panels.vectors.analysis import broken_axioms, geometry
from kernelviz.scene.scene import Scene

Measure = Callable[[Scene, FitCache], float | None]


def _figure(name: str) -> Measure:
    return lambda scene, fits: fits.fit(scene.problem).statistics().get(name)


def _rank(scene: Scene, fits: FitCache) -> float:
    *_, grams = GramRequest(scene.problem, side_by_side=False, by_class=False).stages(fits)
    return grams.matrices[0].rank


def _block_contrast(scene: Scene, fits: FitCache) -> float | None:
    """How many times the mean similarity within classes is that between them."""
    means = next(GramRequest(scene.problem, False, True).stages(fits)).matrices[0].block_means
    return float(means.diagonal().min() / means[0, 1]) if len(means) > 1 and means[0, 1] else None


def _uncertainty(scene: Scene, fits: FitCache) -> float | None:
    """The largest standard deviation of a GP between its outermost points."""
    model = fits.fit(scene.problem).model
    if not isinstance(model, Bayesian):
        return None
    return float(model.std(np.linspace(model.points.min(), model.points.max(), 200)).max())


def _explained(scene: Scene, fits: FitCache) -> tuple[float, bool]:
    explanation = ExplanationRequest(scene.problem, scene.probe, 0).compute(fits)
    return explanation.prediction, explanation.is_far


MEASURES: dict[str, Measure] = {
    "cosine": lambda scene, fits: geometry(scene).cosine,
    "inner_product": lambda scene, fits: geometry(scene).xy,
    "norm_x": lambda scene, fits: geometry(scene).norm_x,
    "norm_y": lambda scene, fits: geometry(scene).norm_y,
    "distance": lambda scene, fits: geometry(scene).distance,
    "broken_axioms": lambda scene, fits: len(broken_axioms(scene)),
    "uses_matrix": lambda scene, fits: scene.vectors.product == "matrix",
    "rank": _rank,
    "block_contrast": _block_contrast,
    "probe_prediction": lambda scene, fits: _explained(scene, fits)[0],
    "probe_is_far": lambda scene, fits: _explained(scene, fits)[1],
    "largest_weight": lambda scene, fits: float(
        np.abs(expanded(fits.fit(scene.problem).model).expansion.weights).max()
    ),
    "witnesses": lambda scene, fits: len(MercerRequest(scene.problem).compute(fits).witnesses),
    "uncertainty": _uncertainty,
    "lift": lambda scene, fits: scene.options.lift,
    "points": lambda scene, fits: len(scene.points),
    **{
        name: _figure(name)
        for name in (
            "train_errors",
            "test_errors",
            "train_rmse",
            "support_vectors",
            "log_marginal_likelihood",
        )
    },
}


@dataclass(frozen=True)
class GoalRequest(Request[bool]):
    scene: Scene
    goal: Goal

    @property
    def subject(self) -> object:
        return self.scene.problem

    def compute(self, fits: FitCache) -> bool:
        try:
            measured = [MEASURES[name](self.scene, fits) for name, _, _ in self.goal]
        except InputError:
            return False
        return all(
            value is not None and not math.isnan(value) and least <= value <= most
            for value, (_, least, most) in zip(measured, self.goal, strict=True)
        )
