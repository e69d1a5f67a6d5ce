"""Whether a kernel behaves as an inner product on the scene's points."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from kernelviz.analysis.fitting import FitCache
from kernelviz.analysis.request import Lane, Request, sample
from kernelviz.maths.arrays import Ints
from kernelviz.maths.notation import counted, fixed
from kernelviz.maths.numerics.linear_system import is_symmetric
from kernelviz.scene.scene import Problem, Scene

MERCER_POINTS = 250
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
        order = np.argsort(-np.abs(vectors[:, 0]))
        count = 1
        while count < len(K) and np.linalg.eigvalsh(K[order[:count]][:, order[:count]])[0] > -noise:
            count += 1 + count // 4
        verdict = (
            f"Not an inner product: the Gram matrix has the eigenvalue {fixed(eigenvalues[0], 3)}. "
            f"The {counted(min(count, len(K)), 'marked point')} alone would give a negative one."
        )
        return Mercer(verdict, indexes[order[:count]])
