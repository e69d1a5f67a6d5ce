"""One model twice over: as weights a on the points, and as weights w on the features."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from kernelviz.analysis.bumps import Bumps, Heights
from kernelviz.analysis.feature_names import feature_names
from kernelviz.analysis.fitting import Fit, FitCache, shown_subspace
from kernelviz.analysis.request import Request, sample
from kernelviz.analysis.score import Score, followed_score
from kernelviz.errors import InputError
from kernelviz.maths.arrays import Floats, Ints, grid_points
from kernelviz.maths.capabilities import NearestMean
from kernelviz.maths.fourier import has_fourier_features
from kernelviz.maths.interrupt import chunks
from kernelviz.maths.models import Classifier
from kernelviz.maths.numerics.decision import largest
from kernelviz.maths.numerics.precision import TOLERANCE
from kernelviz.maths.numerics.primal import is_primal
from kernelviz.maths.numerics.ridge_primal import PrimalRidge
from kernelviz.maths.numerics.sums import evaluate
from kernelviz.panels.dual.approximation import Approximation, approximate
from kernelviz.scene.box import Box
from kernelviz.scene.plane import Plane
from kernelviz.scene.scene import Problem

MAX_SHOWN = 60
MAX_ENTRIES = 1e7  # of Φ
MAP_SIDE = 120
CURVE_PLACES = 400
INFINITELY_MANY = "This kernel has infinitely many features, so only K and a can be written down."


def primal_cost(Phi: Floats, w: Floats, t: Floats, lam: float) -> float:
    """J(w) = ½ Σ (wᵀφ(xₙ) − tₙ)² + (λ/2) wᵀw."""
    return float(((Phi @ w - t) ** 2).sum() / 2 + lam / 2 * w @ w)


def dual_cost(Ka: Floats, a: Floats, t: Floats, lam: float) -> float:
    """J(a) = ½ aᵀKKa − aᵀKt + ½ tᵀt + (λ/2) aᵀKa, from the vector Ka."""
    return float(Ka @ Ka / 2 - Ka @ t + t @ t / 2 + lam / 2 * a @ Ka)


class Primal(NamedTuple):
    w: Floats
    primal_cost: float
    dual_cost: float


class TwoMaps(NamedTuple):
    """The scene's class at each pixel, or −1 for a tie, from the bottom row up."""

    by_kernel: Ints
    by_features: Ints

    @property
    def differing(self) -> int:
        return int((self.by_kernel != self.by_features).sum())


@dataclass(frozen=True, eq=False)
class Duality:
    """The matrices and `a` hold the rows of at most MAX_SHOWN points; w is from all of them."""

    fit: Fit
    score: Score
    rows: Ints  # of the points that are shown, among the training points
    K: Floats
    a: Floats
    no_features: str = ""  # why there is no Φ
    feature_names: tuple[str, ...] = ()
    Phi: Floats | None = None
    w: Floats | None = None
    primal: Primal | None = None
    maps: TwoMaps | None = None
    cancels: bool = False  # adding up Φᵀa would lose w in rounding, so w is from the primal
    fourier: Approximation | None = None  # in place of a φ that is infinite


@dataclass(frozen=True)
class DualityRequest(Request[Duality]):
    problem: Problem
    score: int
    plane: Plane | None = None  # so that a turn is a new request: problems compare without it
    is_plain: bool = False  # only Φ, K, a and w: no second solution, and no random features

    def compute(self, fits: FitCache) -> Duality:
        problem = self.problem
        fitted = fits.fit(problem)
        score = followed_score(fitted, self.score)
        rows = sample(problem, MAX_SHOWN)
        a = score.expansion.weights[:, 0]
        K = problem.kernel.gram(problem.X[rows])
        shown = Duality(fitted, score, rows, K, a[rows])
        if has_fourier_features(problem.kernel):
            if self.is_plain:
                return replace(shown, no_features=INFINITELY_MANY)
            return replace(shown, fourier=approximate(problem, score, rows, K, self._t(score)))
        try:
            names = feature_names(problem)
            if len(names) * len(a) > MAX_ENTRIES:
                raise InputError(f"Φ would be {len(a):,} × {len(names):,}: too large to show.")
        except InputError as reason:
            return replace(shown, no_features=str(reason))
        Phi = problem.kernel.design(problem.X)
        w = score.primal_weights()
        cancels = np.abs(Phi.T @ a - w).max() > TOLERANCE * np.abs(w).max()
        cancels = bool(cancels and is_primal(score.precise))
        w = w if cancels or not is_primal(score.precise) else Phi.T @ a
        return replace(
            shown,
            feature_names=names,
            Phi=Phi[rows],
            w=w,
            primal=None if self.is_plain else self._primal(Phi, score),
            maps=None if self.is_plain else self._maps(fitted, Phi),
            cancels=cancels,
        )

    def _t(self, score: Score) -> Floats | None:
        """The targets that the score was fitted to, if that was by ridge."""
        y = self.problem.y
        if self.problem.method.ridge_penalty is None:
            return None
        return np.where(y == score.sides[0], 1.0, -1.0) if score.sides else y.astype(float)

    def _primal(self, Phi: Floats, score: Score) -> Primal | None:
        """Ridge solved again, from the features alone."""
        lam = self.problem.method.ridge_penalty
        t = self._t(score)
        if lam is None or t is None:
            return None
        a = score.expansion.weights[:, 0]
        Ka = evaluate(score.precise, self.problem.X, np.abs(t).max())[0]
        try:
            w = PrimalRidge(Phi, t[:, None], lam).W[:, 0]
        except np.linalg.LinAlgError:
            return None
        return Primal(w, primal_cost(Phi, w, t, lam), dual_cost(Ka, a, t, lam))

    def _maps(self, fitted: Fit, Phi: Floats) -> TwoMaps | None:
        """The nearest centroid found again, on the canvas's plane, from explicit features."""
        model = fitted.model
        if not (
            isinstance(model, NearestMean) and isinstance(model, Classifier) and fitted.classifies
        ):
            return None
        centroids = model.means(Phi)
        plane = shown_subspace(self.problem)
        box = Box.around(plane.shadows(self.problem.X)).widened(1)
        xs, ys = box.pixel_centres(MAP_SIDE, MAP_SIDE)
        grid = grid_points(xs, ys)
        explicit = np.empty(len(grid), np.int16)
        for rows in chunks(len(grid), max(Phi.shape[1], len(plane.origin)), numbers=2**20):
            features = model.kernel.design(plane.places(grid[rows]))
            distances = np.array([((features - mean) ** 2).sum(axis=1) for mean in centroids])
            explicit[rows] = largest(-distances).labels
        by_kernel = fitted.on_plane.pixel_grid(xs, ys).labels
        by_features = explicit.reshape(MAP_SIDE, MAP_SIDE)
        return TwoMaps(fitted.scene_labels(by_kernel), fitted.scene_labels(by_features))


class Sketch(NamedTuple):
    """Bumps as they are drawn, in the file's units."""

    bumps: Bumps
    x: Floats
    terms: Floats
    f: Floats
    ground: float  # the height that the kernel sees as 0
    targets: Floats  # (N, 2), like the next two
    feet: Floats  # the curve at each point
    tips: Floats  # each bump at its own point


@dataclass(frozen=True)
class BumpsRequest(Request[Sketch]):
    problem: Problem
    heights: Heights | None
    left: float
    right: float

    def compute(self, fits: FitCache) -> Sketch:
        problem = self.problem
        bumps = Bumps.of(problem, self.heights, fits)
        scale = problem.target_scale
        own_x = problem.rows[problem.training, 0]
        x = np.linspace(self.left, self.right, CURVE_PLACES)
        # A bump may be narrower than the step between two places, so its own point is one too.
        x = np.union1d(x, own_x.clip(self.left, self.right))
        P = problem.scaled(x[:, None])
        t = problem.y.astype(float)
        heights = (t, t - bumps.misses, bumps.a * bumps.K.diagonal())
        targets, feet, tips = (np.column_stack([own_x, scale.back(h)]) for h in heights)
        terms, f = scale.back(bumps.terms(P)), scale.back(bumps.f(P))
        return Sketch(bumps, x, terms, f, scale.centre, targets, feet, tips)
