"""How truly a plane shows a model of many columns, and the search for the plane that does best."""

from dataclasses import dataclass

import numpy as np

from kernelviz.analysis.fitting import Fit, FitCache
from kernelviz.analysis.request import Lane, Request
from kernelviz.maths.arrays import Bools, Floats
from kernelviz.maths.models import Classifier
from kernelviz.maths.planes import faithful_plane, principal_plane
from kernelviz.maths.subspace import Subspace
from kernelviz.scene import steering
from kernelviz.scene.scene import Problem, Scene


@dataclass(frozen=True, eq=False)
class Faithfulness:
    """Each array has an entry for every point."""

    # For a classifier, the share of shadows that lie on their own point's predicted colour. For a
    # number, the share of its variance over the points that is also there at their shadows.
    share: float
    misplaced: Bools  # the model says something else at the shadow than at the point
    distances: Floats  # from the plane, in the kernel's units
    at_shadows: Floats  # what the model says there, as `Fit.predict` gives it


def faithfulness(fitted: Fit, component: int = 0) -> Faithfulness:
    problem, model = fitted.problem, fitted.model
    subspace = problem.frame.subspace
    X = problem.records.scaled(problem.inputs, problem.scaling)
    distances = subspace.distances(X)
    if isinstance(model, Classifier):
        labels = fitted.scene_labels(fitted.on_plane.labels(subspace.shadows(X)))
        misplaced = labels != fitted.predictions
        return Faithfulness(1 - float(misplaced.mean()), misplaced, distances, labels.astype(float))
    at_shadows = fitted.predict_at(problem.points.xy).astype(float)
    own, shown = fitted.predictions, at_shadows
    if own.ndim == 2:
        own, shown = (values[:, component % own.shape[1]] for values in (own, shown))
    # The fixed columns lift a curve as a whole, and its partial residuals with it.
    error = np.var(own - shown) if problem.is_regression else np.mean((own - shown) ** 2)
    lost = error / (own.var() or 1)
    return Faithfulness(max(0.0, 1 - float(lost)), np.zeros(len(X), bool), distances, at_shadows)


@dataclass(frozen=True)
class PlaneRequest(Request[Subspace]):
    """The most faithful plane for the training points, or for those of two classes."""

    lane = Lane.PLANE

    problem: Problem
    pair: tuple[int, ...] = ()

    @classmethod
    def of(cls, scene: Scene) -> "PlaneRequest":
        return cls(scene.problem, steering.pair_labels(scene))

    def compute(self, fits: FitCache) -> Subspace:
        problem = self.problem
        model = fits.fit(problem).model
        is_wanted = np.isin(problem.records.labels[problem.training], self.pair)
        X = problem.X[is_wanted] if is_wanted.any() else problem.X
        return faithful_plane(model, X) if isinstance(model, Classifier) else principal_plane(X)


def is_waiting_for_plane(scene: Scene) -> bool:
    return scene.plane.is_sought and steering.can_slant(scene)


def on_found_plane(scene: Scene, found: Subspace) -> Scene:
    if scene.plane.kind != "principal":  # the user knows this view, and it should not be mirrored
        agreements = (found.basis * scene.frame.subspace.basis).sum(axis=1, keepdims=True)
        found = Subspace(found.origin, np.where(agreements < 0, -found.basis, found.basis))
    if scene.method.components:  # a projection has no colours to be faithful to
        return steering.framed(steering.slanted(scene, found, "principal"))
    if steering.pair_labels(scene):
        return steering.framed(steering.slanted(scene, found, "pair", scene.plane.pair))
    return steering.framed(steering.slanted(scene, found, "best"))


def with_plane_found(scene: Scene, fits: FitCache) -> Scene:
    """For those who can wait: the scene with the plane that it asks for."""
    if not is_waiting_for_plane(scene):
        return scene
    return on_found_plane(scene, PlaneRequest.of(scene).compute(fits))
