"""Which plane to look at a model on.

A point is drawn at its shadow, where the model may say something else than at the point itself.
The share of points for which it says the same is the plane's faithfulness.
"""

from collections.abc import Callable
from typing import TypeVar

import numpy as np

from kernelviz.errors import InputError
from kernelviz.maths.arrays import Floats, Ints
from kernelviz.maths.interrupt import checkpoint, chunks
from kernelviz.maths.kernels import RBF
from kernelviz.maths.methods import as_method
from kernelviz.maths.models import Classifier, terms
from kernelviz.maths.numerics.decision import leads
from kernelviz.maths.own.models import OwnClassifier
from kernelviz.maths.subspace import Subspace, orthonormal

Rows = TypeVar("Rows", Floats, Ints)

MOST_POINTS = 2000  # that a search looks at
MOST_OWN_POINTS = 600  # the same for a user's model, whose speed is not known
SURROGATE_POINTS = 500
GRADIENT_DIRECTIONS = 7  # the search turns the plane within these and the principal ones
PRINCIPAL_DIRECTIONS = 4
SEARCH_WORK = 2e8  # kernel values, which take about a second
FEWEST_POINTS = 200  # a search looks at fewer than the most if the model is slow
POINT_WORK = 40  # about how many predictions the shortest search takes for each point
FEWEST_STEPS = 8
MOST_STEPS = 60
SOFTNESS = 0.08  # of a typical lead: a shadow with less lead than this still counts as in danger
NUDGE = 1e-5  # of the points' spread: the step of a difference
WIDE_NUDGE = 0.15  # the same for scores that jump, and are flat between the jumps
STAND_IN_POINTS = 300
SPREAD = 0.02  # the share of misplaced points that showing all of the variance is worth


def principal_plane(X: Floats) -> Subspace:
    """The plane that keeps the most of the variance."""
    X = _sampled(X, 5 * MOST_POINTS)
    return _upright(Subspace(X.mean(axis=0), _strongest(X - X.mean(axis=0), 2)), X)


def plane_through(X: Floats) -> Subspace:
    """The plane through three points, with the first two along its horizontal axis."""
    sides = X[1:] - X[0]
    lengths = np.linalg.svd(sides, compute_uv=False)
    if lengths[1] <= 1e-9 * lengths[0]:
        raise InputError("These three points lie on one line, so they fix no plane.")
    return Subspace(X.mean(axis=0), orthonormal(sides))


def faithful_plane(model: Classifier, X: Floats) -> Subspace:
    """A plane on which as many rows of X as can be found lie on their own predicted colour.

    It starts along the directions in which the prediction changes most, and is then turned and
    moved downhill on a smooth count of the misplaced shadows.
    """
    affordable = SEARCH_WORK / (POINT_WORK * terms(model))
    most = MOST_OWN_POINTS if isinstance(model, OwnClassifier) else MOST_POINTS
    X = _sampled(X, int(np.clip(affordable, FEWEST_POINTS, most)))
    winners = model.decide(X).winner.astype(int)
    if X.shape[1] == 2 or len(np.unique(winners)) == 1:
        return principal_plane(X)
    centred = X - X.mean(axis=0)
    changing = _strongest(_gradients(X, winners), GRADIENT_DIRECTIONS)
    varying = _strongest(centred, PRINCIPAL_DIRECTIONS)
    # With two classes only one direction may matter, so the principal one is tried beside it.
    room = Subspace(X.mean(axis=0), orthonormal(np.vstack([changing, varying])))
    starts = [changing[:2], np.vstack([changing[0], varying[0]]), varying[:2]]
    scores = model.on_subspace(room).scores

    def lead(Z: Floats, rows: Ints) -> Floats:
        decision = model.decision
        parts = [
            leads(scores(Z[some]), winners[rows[some]], len(model.classes), decision.pairwise)
            for some in chunks(len(Z), decision.count, numbers=2**20)
        ]
        return np.concatenate([np.empty(0), *parts])

    has_jumps = isinstance(model, OwnClassifier) and not model.is_smooth
    search = _Search(room.shadows(X), lead, WIDE_NUDGE if has_jumps else NUDGE)
    work = len(X) * len(model.points) * (1 + len(room.basis) / 3)
    steps = int(np.clip(SEARCH_WORK / work, FEWEST_STEPS, MOST_STEPS))
    has_scores = not isinstance(model, OwnClassifier) or bool(model.scorer)
    within = [orthonormal(start @ room.basis.T) for start in starts]
    found = search.run(within, steps if has_scores else 0)
    plane = _upright(Subspace(room.places(found.origin), found.basis @ room.basis), X)
    if has_scores:
        return plane

    def misplaced(plane: Subspace) -> int:
        return int((model.decide(plane.places(plane.shadows(X))).winner != winners).sum())

    return min(plane, faithful_plane(_stand_in(model, X, winners), X), key=misplaced)


def _stand_in(model: Classifier, X: Floats, winners: Ints) -> Classifier:
    """A smooth imitation of a model that gives no scores, and so no way downhill. It learns from
    points of each class, and from places between them."""
    _, one_of_each = np.unique(winners, return_index=True)
    some = np.vstack([_sampled(X, STAND_IN_POINTS), X[one_of_each]])
    P = np.vstack([some, (some + np.random.default_rng(0).permutation(some)) / 2])
    kernel = RBF(gamma=float(np.clip(1 / X.var(axis=0).sum(), 1e-12, 1e12)))
    imitation = as_method("ridge(lam=0.3)").fit(kernel, P, model.decide(P).winner)
    assert isinstance(imitation, Classifier)
    return imitation


class _Search:
    """Over the planes of a few dimensions, in which the points are Z."""

    def __init__(self, Z: Floats, lead: Callable[[Floats, Ints], Floats], nudge: float) -> None:
        self._Z = Z
        self._nudge = nudge
        self._lead = lead
        self._all = np.arange(len(Z))
        self._size = float(np.sqrt(Z.var(axis=0).sum()))
        self._softness = SOFTNESS * float(np.median(np.abs(lead(Z, self._all)))) or 1
        self._fewest = np.inf
        self._best = Subspace(np.zeros(Z.shape[1]), np.eye(2, Z.shape[1]))

    def run(self, starts: list[Floats], steps: int) -> Subspace:
        from scipy.optimize import minimize

        vectors = [np.append(start, np.zeros(start.shape[1])) for start in starts]
        first = min(vectors, key=lambda vector: self._cost(vector, with_slope=False)[0])
        if steps:
            minimize(self._cost, first, jac=True, method="L-BFGS-B", options={"maxfun": steps})
        return self._best

    def _cost(self, vector: Floats, with_slope: bool = True) -> tuple[float, Floats]:
        """The vector holds two rows B that span the plane, and its origin in units of the size."""
        checkpoint()
        B = vector.reshape(3, -1)[:2]
        origin = vector.reshape(3, -1)[2] * self._size
        inverse = np.linalg.pinv(B)
        across = np.eye(len(origin)) - inverse @ B  # keeps the part at right angles to the plane
        offsets = self._Z - origin
        hidden = offsets @ across
        shadows = self._Z - hidden

        lead = np.nan_to_num(self._lead(shadows, self._all))
        danger = (1 - np.tanh(lead / (2 * self._softness))) / 2
        lost = SPREAD * float((hidden**2).sum(axis=1).mean()) / self._size**2
        if (misplaced := np.mean(lead <= 0) + lost) < self._fewest:
            self._fewest = misplaced
            self._best = Subspace(origin, orthonormal(B))
        if not with_slope:
            return float(danger.mean() + lost), vector

        # The slope with respect to each shadow, and from that with respect to B and the origin.
        pull = -2 * SPREAD * hidden / self._size**2
        steepness = danger * (1 - danger) / self._softness
        near = np.flatnonzero(steepness > steepness.max() / 50)
        pull[near] -= steepness[near, None] * self._slopes(shadows[near], near, lead[near])
        pull /= len(shadows)
        moment = offsets.T @ pull
        turning = inverse.T @ (moment + moment.T) @ across
        moving = pull.sum(axis=0) @ across * self._size
        return float(danger.mean() + lost), np.append(turning, moving)

    def _slopes(self, shadows: Floats, rows: Ints, lead: Floats) -> Floats:
        """The gradient of each lead, by differences."""
        step = self._nudge * self._size
        axes = shadows.shape[1]
        moved = (shadows + step * np.eye(axes)[:, None]).reshape(-1, axes)
        moved_lead = self._lead(moved, np.tile(rows, axes)).reshape(axes, -1)
        return np.asarray(np.nan_to_num(moved_lead - lead).T / step)


def _gradients(X: Floats, winners: Ints) -> Floats:
    """Rows that are gradients of a smooth stand-in for the model: ridge on its own predictions."""
    rows = _sampled(np.arange(len(X)), SURROGATE_POINTS)
    X = X[rows]
    T = (winners[rows, None] == np.unique(winners)).astype(float)
    size = np.sqrt(X.var(axis=0).sum()) or 1
    X = (X - X.mean(axis=0)) / size
    K = RBF(gamma=1).gram(X)
    weights = np.linalg.solve(K + np.eye(len(X)), T - T.mean(axis=0))
    return np.vstack([(K * a) @ X - (K @ a)[:, None] * X for a in weights.T])


def _strongest(rows: Floats, count: int) -> Floats:
    """The directions along which these rows are longest, orthonormal and the longest first."""
    from scipy.linalg import eigh

    columns = rows.shape[1]
    size = np.abs(rows).max() or 1
    if count <= len(rows) < columns / 2:  # far quicker than with a matrix of columns × columns
        return np.asarray(np.linalg.svd(rows / size, full_matrices=False)[2][:count])
    leading = (max(0, columns - count), columns - 1)
    _, vectors = eigh((rows / size).T @ (rows / size), subset_by_index=leading)
    return np.asarray(vectors.T[::-1])


def _upright(plane: Subspace, X: Floats) -> Subspace:
    """The same plane, with the points centred and their longer spread horizontal."""
    Z = plane.shadows(X)
    basis = _strongest(Z - Z.mean(axis=0), 2) @ plane.basis
    largest = basis[[0, 1], np.abs(basis).argmax(axis=1)]  # a rule for the signs, which are free
    return Subspace(plane.places(Z.mean(axis=0)), orthonormal(basis * np.sign(largest)[:, None]))


def _sampled(rows: Rows, most: int) -> Rows:
    if len(rows) <= most:
        return rows
    return rows[np.sort(np.random.default_rng(0).choice(len(rows), most, replace=False))]
