"""An expansion at many scattered points, by the quickest route, with a bound on its error.

Whatever that bound leaves in doubt is then worked out by the expansion itself.
"""

from dataclasses import replace
from math import exp
from typing import NamedTuple

import numpy as np

from kernelviz.maths.arrays import EPSILON, Floats, Ints
from kernelviz.maths.interrupt import chunks
from kernelviz.maths.kernels.base import MAX_FEATURES
from kernelviz.maths.numerics.blocks import USUAL_ROUNDING, WORTH_THREADS, Blocks, sides
from kernelviz.maths.numerics.decision import Decision, Verdict
from kernelviz.maths.numerics.expansion import Expansion
from kernelviz.maths.numerics.grid.chebyshev import WORTH_INTERPOLATING, Interpolant, interpolate_at
from kernelviz.maths.numerics.reach import WIDEST_CELL, cells, reach
from kernelviz.maths.numerics.restriction import Restricted
from kernelviz.maths.parallel import in_parallel

MANY_PAIRS = 1e6  # of a point and a centre; with fewer, only interpolation is worth setting up
FEW_POINTS = 100  # with fewer, so is it: reading the centres is then most of the work
LOG_NEGLIGIBLE = -38.0  # a kernel value of e to this power is below the rounding of k(x, x)
PAIRS_PER_FEATURE = 10  # kernel values that take as long as one coordinate of one φ(x)
SAFETY = 4  # times the rounding that is expected


class Estimate(NamedTuple):
    scores: Floats  # (S, n)
    error: Floats  # (n,): bounds the absolute error of every score there


def evaluate(expansion: Expansion, P: Floats, typical: float) -> Floats:
    """The scores (S, n) at P, to 9 digits of their own or of a `typical` size."""
    found = estimate(expansion, P)
    if found is None:
        return expansion(P)
    scores, error = found
    # A polynomial can be so large at the edge of P that its rounding swamps the middle.
    swamped = ~(error <= 1e-9 * np.maximum(np.abs(scores).max(axis=0), typical))
    if swamped.any():
        scores[:, swamped] = expansion(P[swamped])
    return scores


def decide(decision: Decision, P: Floats, field: Interpolant | None = None) -> Verdict:
    """The exact verdict at each row of P. `field` interpolates the scores, perhaps elsewhere."""
    is_long = len(P) >= FEW_POINTS or len(P) * len(decision.expansion.centres) > WORTH_INTERPOLATING
    is_covered = is_long and field and field.covers(P) and field.is_precise
    winner = np.empty(len(P), np.int16)
    margin = np.zeros(len(P))
    for rows in chunks(len(P), decision.count, numbers=2**22):
        doubt: Floats | float = 0
        some = P[rows]
        found = _from(field, some) if field and is_covered else estimate(decision.expansion, some)
        if found:
            winner[rows], margin[rows] = decision.rule(found.scores)
            doubt = 2 * found.error
        doubtful = rows.start + np.flatnonzero(~(margin[rows] > doubt))
        if len(doubtful):
            winner[doubtful], margin[doubtful] = _exactly(decision, P[doubtful])
    return Verdict(winner, margin)


def _exactly(decision: Decision, P: Floats) -> Verdict:
    pieces = int(len(P) * len(decision.expansion.centres) // WORTH_THREADS)
    if pieces < 2:
        return decision(P)
    verdicts = in_parallel(decision, np.array_split(P, min(pieces, len(P))))
    return Verdict(*map(np.concatenate, zip(*verdicts, strict=True)))


def estimate(expansion: Expansion, P: Floats) -> Estimate | None:
    """None if there is no quicker route than the expansion's own."""
    kernel, centres = expansion.kernel, expansion.centres
    if isinstance(kernel, Restricted) and _is_large(expansion, P):
        whole = replace(expansion, kernel=kernel.kernel)
        return by_shortcut(expansion, P) or estimate(whole, kernel.subspace.places(P))
    if not (kernel.is_mercer and _is_large(expansion, P)):
        return by_shortcut(expansion, P)
    with np.errstate(all="ignore"):
        distance = reach(kernel, np.vstack([P, centres]), LOG_NEGLIGIBLE)
        if distance < np.inf and np.ptp(P, axis=0).max() > WIDEST_CELL * distance:
            return _cell_by_cell(expansion, P, distance)
        return by_shortcut(expansion, P) or _by_blocks(expansion, P)


def by_shortcut(expansion: Expansion, P: Floats) -> Estimate | None:
    """Without a kernel value for each pair of a point and a centre; None if there is no way."""
    if field := interpolate_at(expansion, P):
        return _from(field, P)
    if not (expansion.kernel.is_mercer and _is_large(expansion, P)):
        return None
    most = min(MAX_FEATURES, min(len(P), len(expansion.centres)) / PAIRS_PER_FEATURE)
    features = expansion.kernel.feature_count(P.shape[1])
    return _by_features(expansion, P, int(features)) if features <= most else None


def _from(field: Interpolant, P: Floats) -> Estimate:
    return Estimate(field.at(P), np.full(len(P), field.error))


def _is_large(expansion: Expansion, P: Floats) -> bool:
    return len(P) >= FEW_POINTS and len(P) * len(expansion.centres) >= MANY_PAIRS


def _cell_by_cell(expansion: Expansion, P: Floats, distance: float) -> Estimate:
    """Each compact group of points takes only the centres near it."""
    centres, weights = expansion.centres, expansion.weights

    def in_cell(cell: tuple[Ints, Ints]) -> tuple[Ints, Estimate]:
        rows, near = cell
        near = near if len(near) else np.zeros(1, int)  # an expansion needs a centre
        local = replace(expansion, centres=centres[near], weights=weights[near])
        return rows, by_shortcut(local, P[rows]) or _by_blocks(local, P[rows])

    scores, error = np.empty((expansion.count, len(P))), np.empty(len(P))
    is_long = len(P) * len(centres) > 10 * WORTH_THREADS  # most of those pairs are never visited
    for rows, part in in_parallel(in_cell, cells(P, centres, distance), is_long):
        scores[:, rows], error[rows] = part
    dropped = exp(LOG_NEGLIGIBLE) * expansion.kernel.diag(P[:1]) * expansion.weight_sizes.sum()
    return Estimate(scores, error + dropped)


def _by_features(expansion: Expansion, P: Floats, features: int) -> Estimate:
    """Σ aₙ k(x, xₙ) = wᵀφ(x), where w = Σ aₙ φ(xₙ)."""
    design, centres, weights = expansion.kernel.design, expansion.centres, expansion.weights
    sums = np.empty((expansion.count, len(P)))
    W = np.zeros((expansion.count, features))
    with np.errstate(all="ignore"):
        for some in chunks(len(centres), features, numbers=2**22):
            W += weights[some].T @ design(centres[some])
        for rows in chunks(len(P), features, numbers=2**22):
            sums[:, rows] = W @ design(P[rows]).T
        return _with_bias(expansion, P, sums, USUAL_ROUNDING * EPSILON)


def _by_blocks(expansion: Expansion, P: Floats) -> Estimate:
    """At the centres themselves K is symmetric, so each block serves its mirror image too."""
    blocks = Blocks.of(expansion.kernel, P, expansion.centres)
    weights = np.ascontiguousarray(expansion.weights.T)
    is_symmetric = np.array_equal(P, expansion.centres)

    def band(rows: slice) -> tuple[slice, Floats]:
        """What these rows of K add to the sums, and where."""
        reached = slice(rows.start, len(P)) if is_symmetric else rows
        part = np.zeros((len(weights), reached.stop - reached.start))
        own = part[:, : rows.stop - rows.start]
        for columns in sides(weights.shape[1], rows.start if is_symmetric else 0):
            K = blocks.plain(rows, columns)
            own += weights[:, columns] @ K.T
            if is_symmetric and columns != rows:
                mirrored = slice(columns.start - rows.start, columns.stop - rows.start)
                part[:, mirrored] = weights[:, rows] @ K
        return reached, part

    sums = np.zeros((len(weights), len(P)))
    for reached, part in in_parallel(
        band, sides(len(P)), sums[0].size * weights.shape[1] > WORTH_THREADS
    ):
        sums[:, reached] += part
    return _with_bias(expansion, P, sums, blocks.rounding)


def _with_bias(expansion: Expansion, P: Floats, sums: Floats, rounding: float) -> Estimate:
    """No term exceeds |aₙ| √(k(x, x) k(xₙ, xₙ)). The terms' errors are partly independent, and
    partly one factor that they share."""
    kernel = expansion.kernel
    independent = np.sqrt(
        kernel.diag(P) * (expansion.weight_sizes**2 @ kernel.diag(expansion.centres))
    )
    bias = expansion.bias.plain()[:, None]
    size = independent + (np.abs(sums) + np.abs(bias)).max(axis=0)
    return Estimate(sums + bias, SAFETY * rounding * size)
