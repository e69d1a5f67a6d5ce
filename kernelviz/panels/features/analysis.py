"""Feature space in three dimensions."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from kernelviz.analysis.feature_names import feature_names
from kernelviz.analysis.fitting import Fit, FitCache, shown_subspace
from kernelviz.analysis.request import Request, sample
from kernelviz.analysis.score import Score, followed_score
from kernelviz.maths.anatomy import PointKind
from kernelviz.maths.arrays import Bools, Floats, Ints
from kernelviz.maths.capabilities import Iterative, MaximumMargin, Projection
from kernelviz.maths.models import Classifier, Model
from kernelviz.maths.numerics.centring import centred
from kernelviz.maths.numerics.components import centred_gram, leading
from kernelviz.maths.numerics.primal import FeatureMap
from kernelviz.maths.numerics.sums import evaluate
from kernelviz.scene.box import Box
from kernelviz.scene.plane import Plane
from kernelviz.scene.scene import Problem

MAX_SHOWN = 500
MESH_LINES = 13
MESH_POINTS = 36

Chart = Callable[[Floats], Floats]  # inputs (n, d) to coordinates (n, 3)


@dataclass(frozen=True, eq=False)
class Embedding:
    """Each `flat` array is on the canvas's plane, and its `lifted` twin in feature space."""

    shown: Ints  # scene points
    flat: Floats
    lifted: Floats
    flat_mesh: Floats  # (lines, points, 3)
    lifted_mesh: Floats
    axes: dict[str, Floats]  # the named directions
    hidden_variance: float | None  # None for the true φ
    sides: tuple[int, ...]
    plane: tuple[Floats, float] | None  # w and b of w·z + b = 0
    has_margins: bool  # there are planes at w·z + b = ±1 too
    support: Floats  # each shown point's weight as a support vector of this score, from 0 to 1
    at_bound: Bools  # whether its α = C there
    clusters: Ints  # each shown point's, or −1


@dataclass(frozen=True)
class EmbeddingRequest(Request[Embedding]):
    problem: Problem
    score: int
    plane: Plane | None = None  # the problem's, which it does not compare

    def compute(self, fits: FitCache) -> Embedding:
        problem = self.problem
        fitted = fits.fit(problem)
        rows = sample(problem, MAX_SHOWN)
        score = followed_score(fitted, self.score)
        X = problem.X[rows]
        shown = shown_subspace(problem)
        shadows = shown.shadows(X)
        hidden = None
        if names := _true_axes(fitted):
            chart, normal, frame = _true_chart(problem, score)
            axes = dict(zip(names, frame, strict=False))
        else:
            chart, normal, hidden = _projection(fitted, score, X, shadows)
            axes = {"z₁" if isinstance(fitted.model, Projection) else "w": np.eye(3)[2]}
        has_plane = isinstance(fitted.model, Classifier) and bool(normal.any())
        bias = float(score.precise(X[:1])[0, 0] - normal @ chart(X[:1])[0])
        mesh = _mesh(shadows)
        return Embedding(
            problem.training[rows],
            _padded(shadows),
            chart(X),
            _padded(mesh),
            chart(shown.places(mesh.reshape(-1, shadows.shape[1]))).reshape(*mesh.shape[:2], 3),
            axes,
            hidden,
            score.sides,
            (normal, bias) if has_plane else None,
            has_plane and problem.method.has_margins,
            _support(problem, score)[rows],
            _at_bound(fitted.model, self.score)[rows],
            _clusters(fitted.model)[rows],
        )


def _support(problem: Problem, score: Score) -> Floats:
    sizes = score.expansion.weight_sizes * problem.method.has_support_vectors
    return np.asarray(sizes / (sizes.max() or 1))


def _at_bound(model: Model, score: int) -> Bools:
    at_bound = np.zeros(len(model.points), bool)
    if isinstance(model, MaximumMargin):
        machine = model.machines[score % len(model.machines)]
        at_bound[machine.points] = machine.kinds == PointKind.AT_BOUND
    return at_bound


def _clusters(model: Model) -> Ints:
    if isinstance(model, Iterative) and model.latest.members is not None:
        return model.latest.members
    return np.full(len(model.points), -1)


def _true_axes(fitted: Fit) -> tuple[str, ...]:
    problem = fitted.problem
    is_small = problem.kernel.feature_count(len(problem.inputs)) <= 3
    return feature_names(problem) if is_small else ()


def _true_chart(problem: Problem, score: Score) -> tuple[Chart, Floats, Floats]:
    """φ itself and w. A φ of three coordinates is turned, rigidly, so that w points up."""
    features = FeatureMap.centred_on(problem.kernel, problem.X)
    w = _padded(score.primal_weights())
    frame: Floats = np.eye(3)
    if w.any() and problem.kernel.feature_count(len(problem.inputs)) == 3:
        frame = upright_frame(w)
    return lambda P: _padded(features.design(P)) @ frame, w @ frame, frame


def upright_frame(w: Floats) -> Floats:
    """Orthonormal columns, the last along w."""
    up = w / np.linalg.norm(w)
    across = np.cross(up, (0, 1, 0) if abs(up[1]) < 0.99 else (1, 0, 0))
    side = across / np.linalg.norm(across)
    return np.column_stack([side, np.cross(up, side), up])


def _projection(
    fitted: Fit, score: Score, X: Floats, shadows: Floats
) -> tuple[Chart, Floats, float]:
    """Height is along w, which keeps the plane true; the floor takes the most of what is left."""
    kernel = centred(fitted.problem.kernel, X)
    length = score.length()
    at_points = score.precise(X)[0]
    middle = at_points.mean()
    typical = float(np.ptp(at_points))

    def height(P: Floats) -> Floats:
        f = evaluate(score.precise.pruned(), P, typical)[0]
        return np.asarray((f - middle) / length) if length else np.zeros(len(P))

    K = kernel.gram(X)
    h = height(X)
    rest = K - np.outer(h, h)
    eigenvalues, U = leading(centred_gram(rest), 2, float(np.abs(K.diagonal()).sum()))
    floor = (U - U.mean(axis=0)) * (eigenvalues > 0) / np.sqrt(eigenvalues + (eigenvalues == 0))
    # Turning the floor to face the canvas's plane keeps the lift, and a drag, from spinning it.
    left, _, right = np.linalg.svd(
        (rest @ floor).T @ _padded(shadows - shadows.mean(axis=0))[:, :2]
    )
    floor = floor @ left @ right

    def chart(P: Floats) -> Floats:
        up = height(P)
        return np.column_stack([kernel.gram(P, X) @ floor - np.outer(up, h @ floor), up])

    total = float(centred_gram(K).trace())
    seen = eigenvalues.sum() + len(h) * h.var()
    hidden = float(np.clip(1 - seen / total, 0, 1)) if total > 0 else 0.0
    return chart, np.array([0, 0, length]), hidden


def _padded(points: Floats) -> Floats:
    return np.pad(points, [(0, 0)] * (points.ndim - 1) + [(0, 3 - points.shape[-1])])


def _mesh(shadows: Floats) -> Floats:
    """Grid lines over the shadows, to show what becomes of the plane itself."""
    box = Box.around(_padded(shadows)[:, :2], margin=0.02)
    if shadows.shape[1] == 1:
        return np.linspace(box.left, box.right, 8 * MESH_POINTS)[None, :, None]
    grid = np.stack(np.meshgrid(np.linspace(0, 1, MESH_POINTS), np.linspace(0, 1, MESH_LINES)), -1)
    lines = np.concatenate([grid, grid[..., ::-1]])
    return np.asarray(lines * (box.width, box.height) + (box.left, box.bottom))
