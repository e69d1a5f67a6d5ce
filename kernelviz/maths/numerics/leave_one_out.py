"""Leave-one-out in closed form, with a bound on its rounding for every point."""

from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

import numpy as np

from kernelviz.errors import InputError
from kernelviz.maths.arrays import EPSILON, Bools, Floats, Ints
from kernelviz.maths.kernels import Kernel
from kernelviz.maths.numerics.centring import centred
from kernelviz.maths.numerics.linear_system import is_symmetric
from kernelviz.maths.numerics.places import Places
from kernelviz.maths.numerics.primal import has_design
from kernelviz.maths.numerics.ridge import is_dual_safe, weighted_primal
from kernelviz.maths.parallel import once

FAINTEST = -200  # rows of kernel values are scaled up to e to this power, which keeps their signs


class Estimates(NamedTuple):
    scores: Floats  # (N, S)
    errors: Floats  # bounds on their rounding

    def in_doubt(self, members: Ints) -> Bools:
        """The points whose own class is neither sure to win nor sure to lose."""
        own = members[:, None] == np.arange(self.scores.shape[1])
        with np.errstate(invalid="ignore"):
            low, high = self.scores - self.errors, self.scores + self.errors
        wins = low[own] > np.where(own, -np.inf, high).max(axis=1)
        loses = high[own] < np.where(own, -np.inf, low).max(axis=1)
        return np.asarray(~wins & ~loses)


class _Unseen(NamedTuple):
    """For each place, what ridge makes of it from all the other places."""

    mean: Floats  # (P, S)
    mean_error: Floats
    variance: Floats  # (P, 1), as a Gaussian process would have it
    variance_error: Floats


def _spectrum_of(kernel: Kernel, places: Places) -> tuple[Floats, Floats, Floats]:
    """G = (K + λ/counts)⁻¹ is V diag(1/(eigenvalues + λ)) Vᵀ. Also gives V²."""
    K = kernel.gram(places.X)
    root = np.sqrt(places.counts)
    if not is_symmetric(K):
        raise InputError("Cross-validation needs a symmetric kernel.")
    eigenvalues, U = np.linalg.eigh(root * K * root.T)
    return eigenvalues, root * U, (root * U) ** 2


class LeaveOneOut:
    """The work on one kernel and one set of points, which every λ shares."""

    def __init__(self, kernel: Kernel, X: Floats) -> None:
        self.kernel = kernel
        self.X = X
        self._spectrum = once(lambda: _spectrum_of(kernel, Places.of(X)))

    def centroid(self, members: Ints) -> Estimates:
        """Leaving a point out takes its row and column from its own class's sums."""
        K = centred(self.kernel, self.X).gram(self.X)
        own = K.diagonal().copy()
        np.fill_diagonal(K, 0)
        member = np.eye(members.max() + 1)[members]
        count = member.sum(axis=0) - member
        rows, columns = K @ member, K.T @ member
        mutual = ((member * rows).sum(axis=0) - member * (rows + columns)) / count**2
        diagonal = (own @ member - member * own[:, None]) / count**2
        diagonal_size = np.abs(diagonal) if np.ptp(own) else 0  # equal values add up exactly
        diagonal = diagonal - diagonal.min(axis=1, keepdims=True)
        sizes = np.abs(K) @ member
        size = sizes / count + (member * sizes).sum(axis=0) / count**2 + diagonal_size
        return Estimates(2 * rows / count - mutual - diagonal, 100 * EPSILON * size)

    def ridge(self, T: Floats, lam: float) -> Estimates:
        with np.errstate(all="ignore"):
            return self._for_points(self._unseen(T, lam), self._neighbours(T), lam)

    def ridge_contest(self, T: Floats, lam: float) -> Estimates:
        """Scores with the winner of `ridge`, also where a narrow kernel makes them vanish."""
        neighbours = self._neighbours(T)
        neighbours -= neighbours.max(axis=1, keepdims=True)
        with np.errstate(all="ignore"):
            unseen = self._unseen(T, lam)
            estimates = self._for_points(unseen, neighbours, lam)
            doubtful = np.unique(self._places.of_point[estimates.in_doubt(T.argmax(axis=1))])
            if len(doubtful) == 0 or self._needs_primal(lam):
                return estimates
            unseen.mean[doubtful], unseen.mean_error[doubtful] = self._summed(doubtful, T, lam)
            return self._for_points(unseen, neighbours, lam)

    @cached_property
    def _places(self) -> Places:
        return Places.of(self.X)

    def _neighbours(self, T: Floats) -> Floats:
        """The sum of the targets of the other points in each point's place."""
        return self._places.sums(T)[self._places.of_point] - T

    def _for_points(self, unseen: _Unseen, neighbours: Floats, lam: float) -> Estimates:
        """With m others in its place, a point gets (λ·mean + variance·Σt)/(λ + m·variance)."""
        of_point = self._places.of_point
        mean, mean_error, variance, variance_error = (array[of_point] for array in unseen)
        others = self._places.counts[of_point] - 1
        divisor = lam + others * variance
        scores = (lam * mean + variance * neighbours) / divisor
        errors = (
            lam * mean_error + variance_error * np.abs(neighbours - others * scores)
        ) / divisor
        is_alone = others == 0
        return Estimates(
            np.where(is_alone, mean, scores), np.where(is_alone, mean_error, np.abs(errors))
        )

    def _needs_primal(self, lam: float) -> bool:
        return has_design(self.kernel, self.X) and not is_dual_safe(self.kernel, self._places, lam)

    def _unseen(self, T: Floats, lam: float) -> _Unseen:
        means = self._places.sums(T) / self._places.counts
        if self._needs_primal(lam):
            with suppress(np.linalg.LinAlgError):
                return self._in_primal(means, lam)
        return self._in_dual(means, lam)

    def _in_primal(self, means: Floats, lam: float) -> _Unseen:
        """Leaving a place out divides its residual by 1 − leverage."""
        counts = self._places.counts
        primal, twin = weighted_primal(self.kernel, self._places, means, lam)
        freedom = 1 - primal.leverages[:, None]
        twin_freedom = 1 - twin.leverages[:, None]
        mean = means - primal.residuals / np.sqrt(counts) / freedom
        twin_mean = means - twin.residuals / np.sqrt(counts) / twin_freedom
        variance = lam / counts * (1 / freedom - 1)
        twin_variance = lam / counts * (1 / twin_freedom - 1)
        # The share of 1 − leverage that is lost in that subtraction. Both twins lose it alike.
        lost = np.where(freedom > 1000 * EPSILON, 10 * EPSILON / freedom, np.inf)
        mean_error = 10 * np.abs(mean - twin_mean) + lost * (np.abs(mean) + np.abs(means).max())
        variance_error = 10 * np.abs(variance - twin_variance) + lost * (variance + lam)
        return _Unseen(mean, mean_error, variance, variance_error)

    def _inverse(self, lam: float) -> tuple[Floats, float]:
        """The eigenvalues of G, and the rounding of those of K: infinite if it swamps any."""
        eigenvalues = self._spectrum()[0]
        rounding = 4 * EPSILON * (np.abs(eigenvalues).max() + lam)
        is_swamped = np.abs(eigenvalues + lam).min() <= 10 * rounding
        return 1 / (eigenvalues + lam), np.inf if is_swamped else rounding

    def _in_dual(self, means: Floats, lam: float) -> _Unseen:
        """Leaving place n out moves its prediction to tₙ − aₙ/Gₙₙ."""
        (_, V, squares) = self._spectrum()
        (inverse, rounding) = self._inverse(lam)
        a = V @ (inverse[:, None] * (V.T @ means))
        G_nn = (squares @ inverse)[:, None]
        reach = np.sqrt(squares @ inverse**2)[:, None] / np.abs(G_nn)  # ‖row n of G‖/Gₙₙ
        mean_error = rounding * reach * (np.linalg.norm(a, axis=0) + reach * np.abs(a))
        variance = 1 / G_nn - lam / self._places.counts
        return _Unseen(means - a / G_nn, mean_error, variance, rounding * reach**2)

    def _summed(self, left_out: Ints, T: Floats, lam: float) -> tuple[Floats, Floats]:
        """The means again, with their errors, as Σ aⱼ k(x, xⱼ) over the other places.

        tₙ − aₙ/Gₙₙ cancels when the kernel is narrow. This sum does not.
        """
        places = self._places
        (_, V, _) = self._spectrum()
        (inverse, rounding) = self._inverse(lam)
        a = V @ (inverse[:, None] * (V.T @ (places.sums(T) / places.counts)))
        own = (np.arange(len(left_out)), left_out)
        G = (V[left_out] * inverse) @ V.T
        shift = a[left_out] / G[own][:, None]  # the weights without place n are a − Gₙ·shift
        k = self.kernel.values(places.X[left_out], places.X).without(own)
        if k.is_plain:
            K = k.plain()
        else:
            top = k.order().max(axis=1, keepdims=True)
            K = k.over(top) * np.exp(np.maximum(top, FAINTEST))
        mean = K @ a - (K * G).sum(axis=1, keepdims=True) * shift
        weight_error = rounding * np.abs(inverse).max() * 2 * np.linalg.norm(a, axis=0)
        return mean, np.linalg.norm(K, axis=1, keepdims=True) * weight_error
