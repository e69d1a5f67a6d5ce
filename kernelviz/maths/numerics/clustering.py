"""Lloyd's algorithm in feature space, from a seeded start."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from kernelviz.errors import InputError
from kernelviz.maths.arrays import Floats, Ints
from kernelviz.maths.interrupt import checkpoint
from kernelviz.maths.kernels import Kernel
from kernelviz.maths.numerics.centring import centred
from kernelviz.maths.numerics.decision import TIE
from kernelviz.maths.numerics.expansion import Expansion
from kernelviz.maths.numerics.primal import has_design
from kernelviz.maths.numerics.sums import evaluate

UNASSIGNED = -1
MAX_ROUNDS = 300
CANDIDATES = 8  # for each starting point; the one that lowers the sum of squares most is taken
SAME_PLACE = 1e-14  # of k(x, x): a smaller squared distance is only rounding
DOUBT = 1e-8  # of the largest k(x, x): a smaller lead is left to the exact rule
FEW_POINTS = 300  # up to here, the whole Gram matrix is the quickest way to its products

# The cluster whose mean is nearest to each of some points, or TIE, given every point's cluster.
ExactRule = Callable[[Ints, Floats], Ints]


@dataclass(frozen=True, eq=False)
class Rounds:
    members: list[Ints]  # at the start, when each cluster is one point, and after each round
    inertias: list[float]  # Σ‖φ(x) − c‖² to each point's own mean; at the start, to the nearest
    is_finished: bool  # one more round would move no point


def run_kmeans(kernel: Kernel, X: Floats, k: int, seed: int, exact: ExactRule) -> Rounds:
    stable = centred(kernel, X)
    own = stable.diag(X)
    product = _gram_product(stable, X, float(own.max()))
    members = np.full(len(X), UNASSIGNED, np.int16)
    members[_starting_points(stable, X, own, k, seed)] = np.arange(k)
    history: list[Ints] = []
    inertias: list[float] = []
    indicators = np.zeros((len(X), k))
    sums = np.zeros((len(X), k))  # Σᵢ k(xₙ, xᵢ) over each cluster
    while True:
        checkpoint()
        before, indicators = indicators, (members[:, None] == np.arange(k)).astype(float)
        sums += product(indicators - before)
        sizes = indicators.sum(axis=0)
        norms = (indicators * sums).sum(axis=0) / sizes**2
        distances = np.maximum(own[:, None] - 2 * sums / sizes + norms, 0)
        history.append(members)
        inertia = (indicators * distances).sum() if inertias else distances.min(axis=1).sum()
        inertias.append(float(inertia))

        nearest = distances.argmin(axis=1).astype(np.int16)
        first, second = np.partition(distances, 1, axis=1)[:, :2].T
        if len(close := np.flatnonzero(second - first <= DOUBT * own.max())):
            settled = exact(members, X[close])
            at_tie = np.where(members == UNASSIGNED, nearest, members)[close]
            nearest[close] = np.where(settled == TIE, at_tie, settled)
        _fill_empty_clusters(nearest, first, k)
        is_finished = np.array_equal(nearest, members)
        if is_finished or len(history) > MAX_ROUNDS:
            return Rounds(history, inertias, is_finished)
        members = nearest


def _starting_points(kernel: Kernel, X: Floats, own: Floats, k: int, seed: int) -> list[int]:
    """Greedy k-means++: a candidate is drawn by its squared distance from those already taken."""
    random = np.random.default_rng(seed)

    def distances_from(points: Ints) -> Floats:
        sizes = own[points, None] + own
        squares = sizes - 2 * kernel.gram(X[points], X)
        return np.where(squares > SAME_PLACE * np.abs(sizes), squares, 0)

    chosen = [int(random.integers(len(X)))]
    nearest = distances_from(np.array(chosen))[0]
    while len(chosen) < k:
        if not nearest.any():
            raise InputError(
                f"{k} clusters need {k} points that the kernel can tell apart, "
                f"and it finds only {len(chosen)}."
            )
        candidates = random.choice(len(X), CANDIDATES, p=nearest / nearest.sum())
        outcomes = np.minimum(nearest, distances_from(candidates))
        best = outcomes.sum(axis=1).argmin()
        chosen.append(int(candidates[best]))
        nearest = outcomes[best]
    return chosen


def _gram_product(kernel: Kernel, X: Floats, typical: float) -> Callable[[Floats], Floats]:
    """A function from B to KB. After the first rounds few points move, so few rows of B count."""
    if len(X) <= FEW_POINTS:
        K = kernel.gram(X)
        return lambda B: K @ B
    if has_design(kernel, X):
        Phi = kernel.design(X)
        return lambda B: Phi @ (Phi.T @ B)
    return lambda B: evaluate(Expansion.of(kernel, X, B).pruned(), X, typical).T


def _fill_empty_clusters(members: Ints, distances: Floats, k: int) -> None:
    """Each gets the point that is farthest from its mean, from a cluster that can spare it."""
    for empty in np.flatnonzero(np.bincount(members, minlength=k) == 0):
        can_leave = np.bincount(members)[members] > 1
        members[np.where(can_leave, distances, -1).argmax()] = empty
