"""Gram matrices and their spectra."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from kernelviz.analysis.colouring import ColourScale, Pixels
from kernelviz.analysis.fitting import FitCache
from kernelviz.analysis.mercer import MERCER_POINTS, MercerRequest
from kernelviz.analysis.request import Lane, Request, sample
from kernelviz.analysis.squared_length import SquaredLength, least_squared_length, tested_rows
from kernelviz.maths.arrays import EPSILON, Floats, Ints
from kernelviz.maths.interrupt import linger
from kernelviz.maths.kernels import Kernel
from kernelviz.maths.numerics.low_rank import low_rank_factor
from kernelviz.maths.numerics.places import Places
from kernelviz.scene.choices import trio
from kernelviz.scene.scene import Problem

MAX_SHOWN = 2000
QUICK = 200  # points whose eigenvalues take well under a frame
SETTLING_SECONDS = 0.1  # eigenvalues cannot be interrupted, so they wait for a drag to end


@dataclass(frozen=True, eq=False)
class Matrix:
    kernel: Kernel
    values: Floats
    scale: ColourScale
    pixels: Pixels
    block_means: Floats
    greatest_rank: float  # the number of different points, or of features
    eigenvalues: Floats | None = None  # descending, with what is only rounding set to 0

    @property
    def rank(self) -> int:
        return 0 if self.eigenvalues is None else int(np.count_nonzero(self.eigenvalues))

    @property
    def fades_out(self) -> bool:
        """Whether the true rank may be higher, with its further eigenvalues lost in rounding."""
        return self.eigenvalues is not None and self.rank < self.greatest_rank


class KernelTest(NamedTuple):
    """Whether the kernel is an inner product."""

    verdict: str
    length: SquaredLength | None  # of the points that are shown
    whole: Matrix | None  # of all the points, if they are more than those


@dataclass(frozen=True, eq=False)
class Grams:
    order: Ints  # the scene point of each row
    block_classes: Ints  # empty in entry order
    block_edges: Ints
    matrices: tuple[Matrix, ...]
    test: KernelTest | None = None
    is_alone: bool = False  # one matrix, with no eigenvalues and no means


@dataclass(frozen=True)
class GramRequest(Request[Grams]):
    lane = Lane.SIDE

    problem: Problem
    side_by_side: bool
    by_class: bool
    is_dark: bool = False  # the background that they will lie on
    is_alone: bool = False

    def stages(self, fits: FitCache) -> Iterator[Grams]:
        problem = self.problem
        rows = sample(problem, MAX_SHOWN)
        labels = problem.points.labels[problem.training[rows]]
        classes = labels[:0]
        starts = np.empty(0, int)
        if self.by_class and problem.method.task == "classification":
            rows = rows[np.argsort(labels, kind="stable")]
            classes, starts = np.unique(np.sort(labels), return_index=True)
        X = problem.X[rows]
        edges = np.append(starts, len(rows))
        kernels = trio(problem) if self.side_by_side else (problem.kernel,)
        matrices = [_matrix(kernel, X, edges, self.is_dark) for kernel in kernels]
        if self.is_alone:
            yield Grams(problem.training[rows], classes, edges, tuple(matrices), is_alone=True)
            return
        for index, matrix in enumerate(matrices):
            if len(X) > QUICK:
                yield Grams(problem.training[rows], classes, edges, tuple(matrices))
                linger(SETTLING_SECONDS)
            matrices[index] = replace(matrix, eigenvalues=spectrum(matrix, X))
        yield Grams(problem.training[rows], classes, edges, tuple(matrices))


@dataclass(frozen=True)
class KernelTestRequest(Request[Grams]):
    """The matrix of the few points that test the kernel, if any do."""

    lane = Lane.SIDE

    problem: Problem
    is_dark: bool = False

    def compute(self, fits: FitCache) -> Grams:
        problem = self.problem
        mercer = MercerRequest(problem).compute(fits)
        rows = tested_rows(problem, mercer)
        none = rows[:0]

        def matrix_of(X: Floats) -> Matrix:
            return _matrix(problem.kernel, X, np.array([len(X)]), self.is_dark)

        whole = None
        if len(rows) < len(problem.training):
            X = problem.X[sample(problem, MERCER_POINTS)]
            whole = matrix_of(X)
            whole = replace(whole, eigenvalues=spectrum(whole, X))
        if len(rows) == 0:
            return Grams(none, none, none, (), KernelTest(mercer.verdict, None, whole))
        matrix = matrix_of(problem.X[rows])
        test = KernelTest(mercer.verdict, least_squared_length(matrix.values), whole)
        return Grams(problem.training[rows], none, none, (matrix,), test)


def _matrix(kernel: Kernel, X: Floats, edges: Ints, is_dark: bool) -> Matrix:
    K = kernel.gram(X)
    sizes = np.diff(edges)
    sums = np.add.reduceat(np.add.reduceat(K, edges[:-1], axis=1), edges[:-1], axis=0)
    scale = ColourScale(K, is_dark)
    greatest_rank = min(len(Places.of(X).X), kernel.feature_count(X.shape[1]))
    return Matrix(kernel, K, scale, scale.heat(K), sums / np.outer(sizes, sizes), greatest_rank)


def spectrum(matrix: Matrix, X: Floats) -> Floats:
    """The eigenvalues of the symmetric part, with numpy's rule for what counts as zero."""
    L = low_rank_factor(matrix.kernel, X)
    K = matrix.values
    values = np.linalg.eigvalsh((K + K.T) / 2 if L is None else L.T @ L)
    values = np.sort(np.pad(values, (0, len(K) - len(values))))[::-1]
    return np.where(np.abs(values) > np.abs(values).max() * len(K) * EPSILON, values, 0)
