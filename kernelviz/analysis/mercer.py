"""Whether a kernel behaves as an inner product on the scene's points."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from kernelviz.analysis.fitting import FitCache
from kernelviz.analysis.request import Lane, Request, sample
from kernelviz.maths.arrays import Floats, Ints
from kernelviz.maths.notation import counted, fixed
from kernelviz.maths.numerics.linear_system import is_symmetric
from kernelviz.scene.scene import Problem, Scene

MERCER_POINTS = 250
FEW_POINTS = 3  # whose matrix can be checked by hand
CANDIDATES = 16  # points from which those few are chosen
ROUNDING = 1e-10  # of the largest eigenvalue: a negative one this small proves nothing


class Mercer(NamedTuple):
    verdict: str
    witnesses: Ints  # scene points that are enough to show a failure; none for a pass


@dataclass(frozen=True)
class MercerRequest(Request[Mercer]):
    lane = Lane.SIDE

    problem: Problem

    @classmethod
    def if_in_doubt(cls, scene: Scene) -> "MercerRequest | None":
        is_in_doubt = scene.method.has_kernel and not scene.kernel.is_mercer
        return cls(scene.problem) if is_in_doubt else None

    def compute(self, fits: FitCache) -> Mercer:
        rows = sample(self.problem, MERCER_POINTS)
        K = self.problem.kernel.gram(self.problem.X[rows])
        indexes = self.problem.training[rows]
        if not is_symmetric(K):
            i, j = np.unravel_index(np.abs(K - K.T).argmax(), K.shape)
            verdict = (
                f"Not an inner product: on the two marked points k(x, y) = {fixed(K[i, j])} "
                f"but k(y, x) = {fixed(K[j, i])}."
            )
            return Mercer(verdict, indexes[[i, j]])
        eigenvalues, vectors = np.linalg.eigh(K)
        noise = ROUNDING * np.abs(eigenvalues).max()
        if eigenvalues[0] >= -noise:
            some = "a sample of " if len(rows) < len(self.problem.training) else ""
            verdict = (
                f"Symmetric with no negative eigenvalue on {some}{counted(len(rows), 'point')}. "
                "That is no proof: other points may fail."
            )
            return Mercer(verdict, indexes[:0])
        marked = _witnesses(K, np.argsort(-np.abs(vectors[:, 0])), noise)
        verdict = (
            f"Not an inner product: the Gram matrix has the eigenvalue {fixed(eigenvalues[0], 3)}. "
            f"The {counted(len(marked), 'marked point')} alone would give a negative one."
        )
        return Mercer(verdict, indexes[marked])


def _witnesses(K: Floats, order: Ints, noise: float) -> Ints:
    """A few rows whose own matrix has a clearly negative eigenvalue. The likeliest come first."""

    def lowest(rows: Ints) -> float:
        return float(np.linalg.eigvalsh(K[np.ix_(rows, rows)])[0])

    count = CANDIDATES
    while count < len(K) and lowest(order[:count]) > -noise:
        count += count // 4
    rows = order[:count]
    while FEW_POINTS < len(rows) <= 2 * CANDIDATES:  # any more would take too long to thin out
        fewer = min((np.delete(rows, index) for index in range(len(rows))), key=lowest)
        if lowest(fewer) > -noise:
            break
        rows = fewer
    return np.sort(rows)
