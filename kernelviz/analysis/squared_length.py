"""aᵀKa on a few points: the squared length of Σ aₙ φ(xₙ), if the kernel has a φ."""

from typing import NamedTuple

import numpy as np

from kernelviz.analysis.mercer import Mercer
from kernelviz.maths.arrays import EPSILON, Floats, Ints
from kernelviz.maths.numerics.linear_system import is_symmetric
from kernelviz.scene.scene import Problem

MOST_TESTED = 8  # points that are tested all together, since their table can still be read
MOST_DECIMALS = 8


def sum_or_zero(terms: Floats) -> float:
    """Terms that cancel leave only rounding, which must not pass for a negative squared length."""
    total = float(terms.sum())
    return total if abs(total) > terms.size * EPSILON * np.abs(terms).sum() else 0.0


class SquaredLength(NamedTuple):
    a: Floats
    terms: Floats  # aₙ aₘ Kₙₘ

    @property
    def total(self) -> float:
        return sum_or_zero(self.terms)


def tested_rows(problem: Problem, mercer: Mercer) -> Ints:
    """Rows of `problem.X`: all if they are few, and otherwise those that show a failure."""
    if len(problem.training) <= MOST_TESTED:
        return np.arange(len(problem.training))
    return np.flatnonzero(np.isin(problem.training, mercer.witnesses))


def least_squared_length(K: Floats) -> SquaredLength | None:
    """The weights lie along the lowest eigenvector, and the largest is 1.

    They are rounded, so that the sum can be checked by hand, but never so far as to hide a failure.
    """
    if len(K) == 0 or not is_symmetric(K):
        return None
    lowest = np.linalg.eigh(K)[1][:, 0]
    lowest = lowest / lowest[np.abs(lowest).round(MOST_DECIMALS).argmax()]
    roundings = (lowest.round(decimals) + 0.0 for decimals in range(1, MOST_DECIMALS + 1))
    trials = [SquaredLength(a, np.outer(a, a) * K) for a in roundings]
    return next((trial for trial in trials if trial.total < 0), trials[0])
