"""The primal in M random Fourier features, for every M on offer, beside the exact dual."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from kernelviz.analysis.fitting import shown_subspace
from kernelviz.analysis.score import Score
from kernelviz.maths.arrays import EPSILON, Floats, Ints
from kernelviz.maths.fourier import MAX_COUNT, FourierFeatures
from kernelviz.maths.interrupt import checkpoint
from kernelviz.maths.numerics.grid.chebyshev import evaluate_grid
from kernelviz.maths.numerics.restriction import restrict
from kernelviz.scene.box import Box
from kernelviz.scene.scene import Problem

COUNTS = tuple(2**power for power in range(MAX_COUNT.bit_length()))  # the M on offer
MAX_ENTRIES = 2**21  # of Φ; all the M together then take a fraction of a second
MAP_SIDE = 96
CURVE_POINTS = 300
WELL_POSED = 1e-10  # with a λ of this share of ‖Φ‖², the normal equations keep six digits


class Trial(NamedTuple):
    """The model in the first M features."""

    Phi: Floats  # the rows of the points that are shown
    w: Floats
    f: Floats  # on the grid
    gram_error: float  # ‖ΦΦᵀ − K‖/‖K‖, over the points that are shown
    score_error: float  # the same for f, over the grid


@dataclass(frozen=True, eq=False)
class Approximation:
    """Places are on the canvas's plane or line, in the kernel's units."""

    trials: dict[int, Trial]  # by M
    is_refitted: bool  # w is solved for in the features; otherwise it is Φᵀa
    box: Box
    xs: Floats
    ys: Floats  # on a line, the one number 0
    f: Floats  # the exact score, as (len(ys), len(xs))
    shadows: Floats  # of the points that are shown

    @property
    def is_curve(self) -> bool:
        return len(self.ys) == 1

    def count_for(self, wanted: int) -> int:
        """The largest M here that is at most the one wanted."""
        return max((count for count in self.trials if count <= wanted), default=COUNTS[0])


def counts_for(problem: Problem) -> list[int]:
    return [count for count in COUNTS if count * len(problem.training) <= MAX_ENTRIES]


def approximate(
    problem: Problem, score: Score, rows: Ints, K: Floats, t: Floats | None
) -> Approximation:
    """K is the Gram matrix of the `rows` that are shown. `t` holds a ridge method's targets."""
    plane = shown_subspace(problem)
    shadows = plane.shadows(problem.X)
    box, xs, ys = _grid(shadows)
    exact = score.precise if problem.frame.is_whole else restrict(score.precise, plane)
    f = evaluate_grid(exact, xs, ys)[0] if len(ys) > 1 else exact(xs[:, None])
    counts = counts_for(problem)
    drawn = FourierFeatures.drawn(problem.kernel, len(problem.inputs)).first(counts[-1])
    waves = drawn.waves(problem.X)
    grid = drawn.on_grid(plane, xs, ys)
    a = score.expansion.weights[:, 0]
    bias = score.expansion.bias.plain()[0]
    lam = problem.method.ridge_penalty or 0
    trials = {}
    for count in counts:
        checkpoint()
        amplitude = drawn.first(count).amplitude
        Phi = amplitude * waves[:, :count]
        w = Phi.T @ a if t is None else _ridge(Phi, t, lam)
        f_M = grid.summed(amplitude * w) + bias
        shown = Phi[rows]
        trials[count] = Trial(shown, w, f_M, _error(shown @ shown.T, K), _error(f_M, f))
    return Approximation(trials, t is not None, box, xs, ys, f, shadows[rows])


def _grid(shadows: Floats) -> tuple[Box, Floats, Floats]:
    if shadows.shape[1] == 1:
        box = Box.around(np.pad(shadows, ((0, 0), (0, 1))), margin=0.05)
        return box, np.linspace(box.left, box.right, CURVE_POINTS), np.zeros(1)
    box = Box.around(shadows, margin=0.06).widened(1)
    return box, *box.pixel_centres(MAP_SIDE, MAP_SIDE)


def _ridge(Phi: Floats, t: Floats, lam: float) -> Floats:
    """w = (ΦᵀΦ + λI)⁻¹Φᵀt. That is also Φᵀ(ΦΦᵀ + λI)⁻¹t, a smaller system once M > N."""
    N, M = Phi.shape
    if lam > WELL_POSED * (Phi**2).sum():
        if M <= N:
            return np.linalg.solve(Phi.T @ Phi + lam * np.eye(M), Phi.T @ t)
        return Phi.T @ np.linalg.solve(Phi @ Phi.T + lam * np.eye(N), t)
    U, lengths, directions = np.linalg.svd(Phi, full_matrices=False)
    kept = lengths > max(N, M) * EPSILON * lengths[0]
    gains = lengths[kept] / (lengths[kept] ** 2 + lam)
    return np.asarray(directions[kept].T @ (gains * (t @ U[:, kept])))


def _error(values: Floats, exact: Floats) -> float:
    size = np.linalg.norm(exact)
    return float(np.linalg.norm(values - exact) / size) if size else np.nan
