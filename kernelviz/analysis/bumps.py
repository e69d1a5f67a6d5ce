"""A regression curve as a sum of bumps, f(x) = Σ aₙ k(x, xₙ), with solved or chosen heights aₙ."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from kernelviz.analysis.curve import MAX_BUMPS
from kernelviz.analysis.fitting import NO_POINTS, Fit, FitCache
from kernelviz.errors import InputError
from kernelviz.maths.arrays import Floats
from kernelviz.maths.models import expanded
from kernelviz.scene import edits
from kernelviz.scene.scene import Problem, Scene

Heights = tuple[tuple[int, float], ...]  # a point's id, and its aₙ


def is_sum_of_bumps(problem: Problem) -> bool:
    return problem.is_regression and problem.method.has_expansion and len(problem.inputs) == 1


def chosen_heights(scene: Scene) -> Heights | None:
    """None if they are to be solved for."""
    return None if scene.options.solved_heights else scene.options.heights


def set_height(scene: Scene, point_id: int, height: float) -> Scene:
    heights = dict(scene.options.heights) | {point_id: height}
    return edits.set_options(scene, heights=tuple(sorted(heights.items())))


@dataclass(frozen=True, eq=False)
class Bumps:
    """In the kernel's units."""

    problem: Problem
    a: Floats
    fit: Fit | None = None  # if the heights are its own

    @classmethod
    def of(cls, problem: Problem, heights: Heights | None, fits: FitCache) -> "Bumps":
        if not is_sum_of_bumps(problem):
            raise InputError("Bumps need a regression on one input that is a sum of kernels.")
        if len(problem.training) == 0:
            raise InputError(NO_POINTS)
        if len(problem.training) > MAX_BUMPS:
            raise InputError(f"More than {MAX_BUMPS} bumps cannot be told apart.")
        if heights is None:
            fitted = fits.fit(problem)
            return cls(problem, expanded(fitted.model).expansion.weights[:, 0], fitted)
        chosen = dict(heights)
        ids = problem.points.ids[problem.training].tolist()
        return cls(problem, np.array([chosen.get(n, 0.0) for n in ids]))

    @cached_property
    def K(self) -> Floats:
        return self.problem.kernel.gram(self.problem.X)

    @property
    def offset(self) -> float:
        return float(expanded(self.fit.model).expansion.bias[0].plain()) if self.fit else 0.0

    def terms(self, P: Floats) -> Floats:
        """(N, len(P)): each aₙ k(x, xₙ)."""
        return self.a[:, None] * self.problem.kernel.gram(P, self.problem.X).T

    def f(self, P: Floats) -> Floats:
        """A model knows its own sum better, where large terms cancel."""
        return np.asarray(self.fit.model.predict(P) if self.fit else self.terms(P).sum(axis=0))

    @cached_property
    def misses(self) -> Floats:
        """tₙ − f(xₙ)."""
        return np.asarray(self.problem.y - self.f(self.problem.X))
