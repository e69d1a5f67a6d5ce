"""A smooth field from few samples: interpolation on a Chebyshev grid, with its error."""

import math
from dataclasses import dataclass, replace
from functools import reduce

import numpy as np
from numpy.polynomial.chebyshev import chebpts1

from kernelviz.maths.arrays import EPSILON, Floats, grid_points, row_by_row
from kernelviz.maths.interrupt import chunks
from kernelviz.maths.numerics.expansion import Expansion
from kernelviz.maths.numerics.wide import FLOOR, Wide

SPARE = 2  # nodes beyond those needed: their coefficients measure the error
MAX_NODES = 1200
MAX_COEFFICIENTS = 8e6
WORTH_INTERPOLATING = 40_000  # kernel values; fewer are quicker to compute directly
MULTIPLIES_PER_KERNEL_VALUE = 150  # what one exp costs in the units of a matrix product


@dataclass(frozen=True, eq=False)
class Interval:
    """A range of one coordinate, with so many Chebyshev nodes."""

    middle: float
    radius: float
    count: int

    def nodes(self) -> Floats:
        return np.asarray(self.middle + self.radius * chebpts1(self.count))

    def basis(self, x: Floats) -> Floats:
        """(n, count) Chebyshev polynomials at x."""
        T = np.empty((max(2, self.count), len(x)))
        T[0] = 1
        T[1] = (x - self.middle) / (self.radius or 1)
        m = 1  # the last row that is known
        while more := min(m, len(T) - 1 - m):  # T_{m+j} = 2 T_m T_j − T_{m−j} doubles the rows
            np.multiply(2 * T[m], T[1 : more + 1], out=T[m + 1 : m + more + 1])
            T[m + 1 : m + more + 1] -= T[m - more : m][::-1]
            m += more
        return T[: self.count].T


@dataclass(frozen=True, eq=False)
class Interpolant:
    x: Interval
    y: Interval
    coefficients: Floats  # (S, y.count, x.count)
    error: float  # bounds the absolute error of every score
    peak: float

    @property
    def is_precise(self) -> bool:
        return self.error <= 1e-10 * self.peak

    def __add__(self, other: "Interpolant") -> "Interpolant":
        """The sum of two over the same box."""
        x, y = (
            max(axes, key=lambda axis: axis.count)
            for axes in ((self.x, other.x), (self.y, other.y))
        )
        total = np.zeros((len(self.coefficients), y.count, x.count))
        for part in (self, other):
            total[:, : part.y.count, : part.x.count] += part.coefficients
        return Interpolant(x, y, total, self.error + other.error, max(self.peak, other.peak))

    def covers(self, P: Floats) -> bool:
        axes = zip((self.x, self.y), _coordinates(P), strict=True)
        return all(np.abs(c - axis.middle).max(initial=0) <= axis.radius for axis, c in axes)

    def at(self, P: Floats) -> Floats:
        """The scores (S, n) at scattered points."""
        values = np.empty((len(self.coefficients), len(P)))
        for rows in chunks(len(P), self.x.count, numbers=2**18):
            x, y = _coordinates(P[rows])
            across, down = self.x.basis(x).T, self.y.basis(y).T
            for score, coefficients in zip(values, self.coefficients, strict=True):
                score[rows] = np.einsum("in,in->n", down, coefficients @ across)
        return values


def interpolate(expansion: Expansion, xs: Floats, ys: Floats, budget: float) -> Interpolant | None:
    """Over the box around xs and ys; None if that costs more than `budget` direct evaluations."""
    if not expansion.kernel.is_smooth:
        return None
    if len(terms := expansion.kernel.terms()) > 1:  # each by its own quickest route
        biases = [expansion.bias, *[Wide(np.zeros(expansion.count))] * (len(terms) - 1)]
        parts = [replace(expansion, kernel=k, bias=b) for k, b in zip(terms, biases, strict=True)]
        fields = [interpolate(part, xs, ys, budget) for part in parts]
        found = [field for field in fields if field]
        return reduce(Interpolant.__add__, found) if len(found) == len(fields) else None
    x, y = _interval(expansion, xs), _interval(expansion, ys)
    if x is None or y is None:
        return None
    nodes = x.count * y.count
    exponentials = x.count + y.count if expansion.kernel.separable else nodes
    per_centre = np.count_nonzero(expansion.weights) / len(expansion.centres)
    cost = exponentials + nodes * per_centre / MULTIPLIES_PER_KERNEL_VALUE
    if cost > budget * max(1, per_centre) or nodes * expansion.count > MAX_COEFFICIENTS:
        return None
    with np.errstate(all="ignore"):
        samples = _sample(expansion, x.nodes(), y.nodes())
        # The nodes as rounded are the ones inverted, so a box far from the origin loses nothing.
        coefficients = np.linalg.inv(y.basis(y.nodes())) @ samples
        coefficients = coefficients @ np.linalg.inv(x.basis(x.nodes())).T
        sizes = np.abs(coefficients)
        tail = sizes[:, :, max(1, x.count - SPARE) :].sum(axis=(1, 2))
        tail += sizes[:, max(1, y.count - SPARE) :].sum(axis=(1, 2))
        peak = float(np.abs(samples).max())
        # Each source of error has a generous safety factor.
        truncation = 4 * tail.max()
        rounding = 100 * EPSILON * peak
        underflow = 1e20 * math.exp(FLOOR) * expansion.weight_sizes.sum()
        error = float(truncation + rounding + underflow)
    return Interpolant(x, y, coefficients, error, peak) if math.isfinite(error) else None


def interpolate_at(expansion: Expansion, P: Floats) -> Interpolant | None:
    """An interpolant that covers the points P, if that is quicker than evaluating at each."""
    if P.shape[1] > 2 or len(P) * len(expansion.centres) < WORTH_INTERPOLATING:
        return None
    return interpolate(expansion, *_coordinates(P), budget=len(P) / 2)


def evaluate_grid(expansion: Expansion, xs: Floats, ys: Floats) -> Floats:
    """The scores (S, len(ys), len(xs)) on a grid, to 10 digits of the largest."""
    field = interpolate(expansion, xs, ys, budget=len(xs) * len(ys) / 2)
    if field and field.is_precise:
        return np.asarray(field.y.basis(ys) @ field.coefficients @ field.x.basis(xs).T)
    return _sample(expansion, xs, ys)


def _sample(expansion: Expansion, xs: Floats, ys: Floats) -> Floats:
    return (_separably if expansion.kernel.separable else _directly)(expansion, xs, ys)


def _coordinates(P: Floats) -> tuple[Floats, Floats]:
    """Points on a line are points of the plane with y = 0."""
    return P[:, 0], P[:, 1] if P.shape[1] > 1 else np.zeros(len(P))


def _interval(expansion: Expansion, values: Floats) -> Interval | None:
    low, high = float(values.min()), float(values.max())
    if low == high:
        return Interval(low, 0, 1)
    count = expansion.kernel.nodes(high - low) + SPARE
    nodes_would_coincide = high - low < 100 * EPSILON * count**2 * max(-low, high)
    if count > MAX_NODES or nodes_would_coincide:
        return None
    return Interval((low + high) / 2, (high - low) / 2, math.ceil(count))


def _directly(expansion: Expansion, xs: Floats, ys: Floats) -> Floats:
    P = grid_points(xs, ys)
    return expansion(P[:, : expansion.centres.shape[1]]).reshape(-1, len(ys), len(xs))


def _separably(expansion: Expansion, xs: Floats, ys: Floats) -> Floats:
    """A row factor times a column factor: len(xs) + len(ys) exponentials for each centre."""
    samples = np.zeros((expansion.count, len(ys), len(xs))) + expansion.bias.plain()[:, None, None]
    log_factor = expansion.kernel.log_factor
    for some in chunks(len(expansion.centres), len(xs) + len(ys), numbers=2**17):
        x, y = map(np.ascontiguousarray, _coordinates(expansion.centres[some]))
        with row_by_row():
            across, down = log_factor(xs[:, None] - x), log_factor(ys[:, None] - y)
            down += expansion.log_fading[some]
            for logs in (across, down):
                np.exp(logs.clip(FLOOR, None, out=logs), out=logs)
            add_products(samples, expansion.weights[some], down.T, across.T)
    return samples


def add_products(total: Floats, weights: Floats, down: Floats, across: Floats) -> None:
    """total[s] += Σᵢ weights[i, s] · down[i] ⊗ across[i], skipping the zero weights."""
    for score, column in zip(total, weights.T, strict=True):
        used = slice(None) if column.all() else np.flatnonzero(column)
        score += (down[used] * column[used, None]).T @ across[used]
