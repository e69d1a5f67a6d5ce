"""Solving (K + λI)a = t in whichever form keeps its digits, and checking the answer."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from kernelviz.maths.arrays import EPSILON, Floats
from kernelviz.maths.kernels import Kernel
from kernelviz.maths.numerics.expansion import Expansion
from kernelviz.maths.numerics.linear_system import System, regularised, solved_once
from kernelviz.maths.numerics.places import Places
from kernelviz.maths.numerics.posterior import DualPosterior, Posterior, PrimalPosterior
from kernelviz.maths.numerics.precision import TOLERANCE, OutOfReach, check_places, jittered
from kernelviz.maths.numerics.primal import FeatureMap, has_design, primal_expansion
from kernelviz.maths.numerics.ridge_primal import PrimalRidge
from kernelviz.maths.numerics.sums import evaluate

SAFE_CONDITION = 4e6  # of K + λI; up to here the dual keeps nine digits whatever the targets
REMEDY = "regularise more, or choose a simpler kernel"


@dataclass(frozen=True, eq=False)
class RidgeFit:
    """For S columns of targets at once."""

    weights: Floats  # a = (K + λI)⁻¹t
    scores: Expansion  # Σ aₙ k(x, xₙ), in a form that keeps its digits


@dataclass(frozen=True, eq=False)
class RidgeSolution(RidgeFit):
    """With what a Gaussian process also needs, and only the factors of K + λI give."""

    misfit: Floats  # tᵀ(K + λI)⁻¹t
    log_determinant: float  # of K + λI; NaN unless that is positive definite
    posterior: Posterior


def fit_ridge(kernel: Kernel, X: Floats, T: Floats, lam: float) -> RidgeFit:
    """The weights and scores of `solve_ridge`, which alone can be had more quickly."""
    places = Places.of(X)
    if not is_dual_safe(kernel, places, lam):
        return solve_ridge(kernel, X, T, lam)
    means = places.sums(T) / places.counts
    is_mirrored = T.shape[1] == 2 and not T.sum(axis=1).any()  # as two classes' targets are
    with np.errstate(all="ignore"):
        a = solved_once(kernel, places.X, lam / places.counts[:, 0], means[:, int(is_mirrored) :])
    a = a * [-1, 1] if is_mirrored else a
    weights = (a / places.counts)[places.of_point] + (T - means[places.of_point]) / lam
    return RidgeFit(weights, Expansion.of(kernel, places.X, a))


def solve_ridge(kernel: Kernel, X: Floats, T: Floats, lam: float) -> RidgeSolution:
    """n points in one place act as one point with their mean target and λ/n."""
    places = Places.of(X)
    means = places.sums(T) / places.counts
    with np.errstate(all="ignore"):
        merged = next(_precise_solutions(kernel, places, means, lam), None)
    if merged is None:
        raise OutOfReach(kernel, REMEDY)
    weights = (merged.weights / places.counts)[places.of_point]
    if (repeats := len(X) - len(places.X)) == 0:
        return replace(merged, weights=weights)
    if lam == 0:
        return replace(merged, weights=weights, log_determinant=np.nan)
    scatter = T - means[places.of_point]
    return replace(
        merged,
        weights=weights + scatter / lam,
        misfit=merged.misfit + (scatter**2).sum(axis=0) / lam,
        log_determinant=merged.log_determinant
        + np.log(places.counts).sum()
        + repeats * np.log(lam),
    )


def is_dual_safe(kernel: Kernel, places: Places, lam: float) -> bool:
    largest_eigenvalue = len(places.of_point) * kernel.diag(places.X).max()  # at the very most
    return kernel.is_mercer and bool(largest_eigenvalue < SAFE_CONDITION * lam)


def weighted_primal(
    kernel: Kernel, places: Places, means: Floats, lam: float
) -> tuple[PrimalRidge, PrimalRidge]:
    """The primal solved twice, with Φ rounded in two ways. What differs is rounding error."""
    root = np.sqrt(places.counts)
    Phi = root * kernel.design(places.X)
    kernel.require_finite(Phi)
    return PrimalRidge(Phi, root * means, lam), PrimalRidge(jittered(Phi), root * means, lam)


def _precise_solutions(
    kernel: Kernel, places: Places, means: Floats, lam: float
) -> Iterator[RidgeSolution]:
    """Those that pass their check, the best first."""
    X = places.X
    is_safe = is_dual_safe(kernel, places, lam)
    if not is_safe and has_design(kernel, X):
        with suppress(np.linalg.LinAlgError):
            yield from _in_primal(kernel, places, means, lam)
    diagonal = lam / places.counts
    if (system := regularised(kernel, X, diagonal[:, 0])) is None:
        return
    a = system.solve(means)
    scores = Expansion.of(kernel, X, a)
    if is_safe or _is_precise(scores, _dual_error(scores, system, means, diagonal), X, means):
        log_determinant = system.log_determinant
        posterior = DualPosterior(kernel, X, system)
        yield RidgeSolution(a, scores, (means * a).sum(axis=0), log_determinant, posterior)


def _in_primal(
    kernel: Kernel, places: Places, means: Floats, lam: float
) -> Iterator[RidgeSolution]:
    primal, twin = weighted_primal(kernel, places, means, lam)
    features = FeatureMap(kernel)
    columns = places.X.shape[1]
    scores = primal_expansion(features, columns, primal.W)
    if _is_precise(scores, primal_expansion(features, columns, twin.W - primal.W), places.X, means):
        yield RidgeSolution(
            primal.dual_weights * np.sqrt(places.counts),
            scores,
            primal.misfit,
            primal.log_determinant - np.log(places.counts).sum(),
            PrimalPosterior(features, primal, twin),
        )


def _dual_error(scores: Expansion, system: System, T: Floats, diagonal: Floats) -> Expansion:
    """What would change if the residual were solved for, and K were rounded another way."""
    kernel = scores.kernel
    X = scores.centres
    a = scores.weights
    residual = T - diagonal * a - evaluate(scores, X, typical=np.abs(T).max()).T
    lengths = np.sqrt(np.abs(kernel.diag(X)))[:, None]
    rounding = EPSILON * lengths * np.linalg.norm(lengths * a, axis=0)
    signs = np.random.default_rng(0).standard_normal(T.shape)
    return Expansion.of(kernel, X, system.solve(residual + signs * rounding))


def _is_precise(scores: Expansion, error: Expansion, X: Floats, T: Floats) -> bool:
    if not (np.isfinite(scores.weights).all() and np.isfinite(error.weights).all()):
        return False
    P = check_places(X)
    size = np.maximum(np.abs(scores(P)), np.abs(T).max())
    # Where a typed kernel is undefined, NaN compares as False.
    return not (np.abs(error(P)) + scores.rounding(P) > TOLERANCE * size).any()


def require_precise_std(solution: RidgeSolution, kernel: Kernel, X: Floats, t: Floats) -> None:
    P = check_places(X) if kernel.is_mercer else X[:1]  # a typed one may be undefined elsewhere
    std = np.sqrt(np.maximum(solution.posterior.variance(P), 0))
    error = solution.posterior.variance_error(P)
    if (np.sqrt(std**2 + error) - std > TOLERANCE * max(std.max(), np.abs(t).max() or 1)).any():
        raise OutOfReach(kernel, REMEDY)
