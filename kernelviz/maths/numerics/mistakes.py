"""A perceptron's run: the points in their order, pass after pass, and which it gets wrong."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from kernelviz.maths.arrays import Bools, Floats, Ints
from kernelviz.maths.interrupt import checkpoint
from kernelviz.maths.kernels import Kernel
from kernelviz.maths.kernels.base import MANY_COLUMNS
from kernelviz.maths.numerics.centring import FLAT, Variation
from kernelviz.maths.numerics.decision import Decision
from kernelviz.maths.numerics.expansion import Expansion
from kernelviz.maths.numerics.precision import FINEST, OutOfReach, resolution

KEPT_NUMBERS = 3e7  # kernel values; they take 240 MB
DOUBT = 1e-11  # of the terms' size: a running sum that is nearer to 0 is worked out afresh
UNDERFLOW = 1e-290
LOOKAHEAD = 256  # points that are tested at a time for the next mistake


@dataclass(frozen=True, eq=False)
class Mistakes:
    """One entry for each visit at which any of the S scores was wrong."""

    points: Ints
    epochs: Ints  # counted from 1
    wrong: Bools  # (mistakes, S)
    is_finished: bool  # its last pass had no mistake

    def counts(self, step: int, points: int) -> Floats:
        """(N, S): how often each point was wrong in the first `step` mistakes."""
        columns = [np.bincount(self.points[:step], each, points) for each in self.wrong[:step].T]
        return np.column_stack(columns).astype(float)


class Terms(NamedTuple):
    """k(·, xₙ) as a constant plus the rest, so that a nearly constant kernel keeps its digits."""

    constant: float
    kernel: Kernel
    X: Floats

    @classmethod
    def of(cls, kernel: Kernel, X: Floats) -> "Terms":
        variation = Variation.of(kernel, X) if resolution(kernel, X) < FLAT else None
        if resolution(variation or kernel, X) < FINEST:  # the sign of f would be rounding's
            raise OutOfReach(kernel)
        return cls(variation.constant, variation, X) if variation else cls(0, kernel, X)

    def sum(self, weights: Floats) -> Expansion:
        return Expansion.of(self.kernel, self.X, weights, self.constant * weights.sum(axis=0))


def run_perceptron(terms: Terms, T: Floats, epochs: int) -> Mistakes:
    """At each point with t·f(x) ≤ 0, add t·k(·, x) to f."""
    scores = _RunningScores(terms, T)
    visits: list[tuple[int, int]] = []
    wrongs: list[Bools] = []
    for epoch in range(1, epochs + 1):
        before = len(visits)
        point = scores.next_suspect(0)
        while point < len(T):
            checkpoint()
            if (wrong := scores.wrong_at(point)).any():
                scores.add(point, wrong)
                visits.append((point, epoch))
                wrongs.append(wrong)
            point = scores.next_suspect(point + 1)
        if len(visits) == before:
            break
    points, passes = np.transpose(visits)  # f starts at 0, so the first point is always a mistake
    return Mistakes(points, passes, np.array(wrongs), is_finished=len(visits) == before)


class _RunningScores:
    """f at every training point, kept up to date term by term."""

    def __init__(self, terms: Terms, T: Floats) -> None:
        self._terms = terms
        self._T = np.ascontiguousarray(T.T)
        self._weights = np.zeros(self._T.shape)
        self._F = np.zeros(self._T.shape)  # without the constant
        self._bias = np.zeros((len(self._T), 1))
        self._column = _kernel_columns(terms.kernel, terms.X)
        self._doubt = np.full(len(T), UNDERFLOW)

    def next_suspect(self, start: int) -> int:
        """The first point from here on that is not surely right, or N."""
        for first in range(start, len(self._doubt), LOOKAHEAD):
            some = slice(first, first + LOOKAHEAD)
            leads = self._T[:, some] * (self._F[:, some] + self._bias)
            suspect = np.logical_or.reduce(leads <= self._doubt[some])
            if suspect[index := int(suspect.argmax())]:
                return first + index
        return len(self._doubt)

    def wrong_at(self, point: int) -> Bools:
        f = self._F[:, point] + self._bias[:, 0]
        wrong = self._T[:, point] * f <= 0
        for score in (np.abs(f) <= self._doubt[point]).nonzero()[0]:
            exact = Decision.of(self._terms.sum(self._weights[score]), 2, pairwise=True)
            label = exact(self._terms.X[point, None]).labels[0]
            wrong[score] = label != int(self._T[score, point] > 0)
        return np.asarray(wrong)

    def add(self, point: int, wrong: Bools) -> None:
        k = self._column(point)
        t = self._T[:, point] * wrong
        self._weights[:, point] += t
        self._F += t[:, None] * k
        self._doubt += DOUBT * np.abs(k)
        if self._terms.constant:
            self._bias = self._terms.constant * self._weights.sum(axis=1, keepdims=True)


def _kernel_columns(kernel: Kernel, X: Floats) -> Callable[[int], Floats]:
    """k(·, xₙ) at all the points. The same points are mistaken again and again."""
    if X.shape[1] > MANY_COLUMNS and len(X) ** 2 <= KEPT_NUMBERS:
        K = kernel.gram(X)  # one matrix product is far quicker than a pass through X for each
        return lambda point: K[:, point]
    by_columns = np.asfortranarray(X)
    cached = lru_cache(int(KEPT_NUMBERS / len(X)))
    return cached(lambda point: kernel.gram(by_columns, X[point, None])[:, 0])
