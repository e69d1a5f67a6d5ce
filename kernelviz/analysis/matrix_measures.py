"""What lessons measure of Gram matrices, centroids and bumps."""

from collections.abc import Callable
from functools import partial

import numpy as np

from kernelviz.analysis.bumps import Bumps, chosen_heights
from kernelviz.analysis.fitting import FitCache
from kernelviz.analysis.mercer import MercerRequest
from kernelviz.analysis.request import sample
from kernelviz.analysis.squared_length import least_squared_length, sum_or_zero, tested_rows
from kernelviz.maths.capabilities import NearestMean
from kernelviz.maths.models import Classifier
from kernelviz.scene.scene import Scene

MOST_PAIRED = 2000  # points, as many as the Gram matrix shows


def _entry(n: int, m: int, scene: Scene, fits: FitCache) -> float | None:
    """Of the points with these numbers."""
    problem = scene.problem
    X = problem.scaled(problem.rows[scene.points.indexes_of([n, m])])
    return float(problem.kernel.gram(X)[0, 1]) if len(X) == 2 else None


def _mean_entry(is_within: bool, scene: Scene, fits: FitCache) -> float | None:
    """The diagonal is left out: it would make any labels look right under a narrow kernel."""
    problem = scene.problem
    rows = sample(problem, MOST_PAIRED)
    labels = problem.points.labels[problem.training[rows]]
    pairs = ((labels[:, None] == labels) == is_within) & ~np.eye(len(rows), dtype=bool)
    return float(problem.kernel.gram(problem.X[rows])[pairs].mean()) if pairs.any() else None


def _squared_length(scene: Scene, fits: FitCache) -> float | None:
    problem = scene.problem
    rows = tested_rows(problem, MercerRequest(problem).compute(fits))
    found = least_squared_length(problem.kernel.gram(problem.X[rows])) if len(rows) else None
    return found.total if found else None


def _squared_distance(label: int, scene: Scene, fits: FitCache) -> float | None:
    """From the probe to this class's centroid, in feature space."""
    fitted = fits.fit(scene.problem)
    model = fitted.model
    if not (isinstance(model, NearestMean) and isinstance(model, Classifier) and fitted.classifies):
        return None
    terms = model.terms(scene.problem.scaled_at(np.array([scene.probe])))[:, 0]
    return dict(zip(model.classes.tolist(), map(sum_or_zero, terms.T), strict=True)).get(label)


def _distance(label: int, scene: Scene, fits: FitCache) -> float | None:
    squared = _squared_distance(label, scene, fits)
    return None if squared is None else float(np.sqrt(max(squared, 0)))


def _distance_gap(scene: Scene, fits: FitCache) -> float | None:
    first, second = (_distance(label, scene, fits) for label in (0, 1))
    return None if first is None or second is None else abs(first - second)


def _bumps(scene: Scene, fits: FitCache) -> Bumps:
    return Bumps.of(scene.problem, chosen_heights(scene), fits)


def _largest_miss(scene: Scene, fits: FitCache) -> float:
    return float(np.abs(_bumps(scene, fits).misses).max() * scene.problem.target_scale.spread)


def _largest_height(scene: Scene, fits: FitCache) -> float:
    return float(np.abs(_bumps(scene, fits).a).max())


MATRIX_MEASURES: dict[str, tuple[str, Callable[[Scene, FitCache], float | None]]] = {
    "k12": ("Kernel of points 1 and 2", partial(_entry, 1, 2)),
    "k13": ("Kernel of points 1 and 3", partial(_entry, 1, 3)),
    "k23": ("Kernel of points 2 and 3", partial(_entry, 2, 3)),
    "mean_within": ("Mean kernel of two points of one class", partial(_mean_entry, True)),
    "mean_between": ("Mean kernel of points of different classes", partial(_mean_entry, False)),
    "squared_length": ("aᵀKa of the tested points", _squared_length),
    "distance_a": ("From the probe to the first centroid", partial(_distance, 0)),
    "distance_b": ("From the probe to the second centroid", partial(_distance, 1)),
    "squared_distance_b": ("That second distance, squared", partial(_squared_distance, 1)),
    "distance_gap": ("Difference of the two distances", _distance_gap),
    "largest_miss": ("Largest miss of the sum of bumps", _largest_miss),
    "largest_height": ("Largest height of a bump", _largest_height),
    "solved_heights": ("The heights are solved for", lambda s, _: s.options.solved_heights),
}
