"""The far field of a separable kernel, where scores are too small for interpolation.

On each tile the largest exponent is taken out and centres that cannot matter are dropped. What is
left is one small matrix product, exact at every pixel.
"""

import numpy as np

from kernelviz.maths.arrays import Floats, Ints
from kernelviz.maths.interrupt import checkpoint, chunks
from kernelviz.maths.numerics.decision import Decision
from kernelviz.maths.numerics.expansion import Scores
from kernelviz.maths.numerics.grid.chebyshev import add_products
from kernelviz.maths.numerics.grid.pixels import PixelGrid
from kernelviz.maths.numerics.wide import FLOOR

LARGEST = 144  # pixels along a tile's side
SMALLEST = 36  # a tile that underflows is halved down to this
TILE_NUMBERS = 2e6  # scores in one tile
NEGLIGIBLE = 45  # a term e^45 times smaller than another changes no digit of their sum
UNDERFLOW = np.exp(FLOOR + 10)


def fill_tiles(grid: PixelGrid, decision: Decision, candidates: Ints | None = None) -> None:
    if not grid.open.any():
        return
    checkpoint()
    grid = _cropped(grid)
    expansion = decision.expansion
    if candidates is None:
        candidates = np.arange(len(expansion.centres))
    candidates = _that_matter(grid, decision, candidates)
    height, width = grid.open.shape
    if max(height, width) <= min(LARGEST, (TILE_NUMBERS / expansion.count) ** 0.5):
        underflowed = _fill(grid, decision, candidates)
        if not underflowed or max(height, width) <= SMALLEST:
            return
    halves = (slice(None, max(height, width) // 2), slice(max(height, width) // 2, None))
    for half in halves:
        fill_tiles(grid[:, half] if width > height else grid[half, :], decision, candidates)


def _cropped(grid: PixelGrid) -> PixelGrid:
    rows, columns = (np.flatnonzero(grid.open.any(axis=axis)) for axis in (1, 0))
    return grid[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]


def _that_matter(grid: PixelGrid, decision: Decision, candidates: Ints) -> Ints:
    """Drop each centre whose term is negligible, all over the tile, beside the strongest one's."""
    expansion = decision.expansion
    kernel = expansion.kernel
    centres = expansion.centres[candidates]
    if not kernel.is_gaussian:
        return candidates
    # The difference of two Gaussians' exponents is linear in x, so it peaks at a corner.
    across = kernel.log_factor(grid.xs[[0, -1], None] - centres[:, 0])
    down = kernel.log_factor(grid.ys[[0, -1], None] - centres[:, 1])
    strength = np.log(expansion.weight_sizes[candidates] + 1e-300)
    strength += expansion.log_fading[candidates]
    best = np.argmax(across.sum(axis=0) / 2 + down.sum(axis=0) / 2 + strength)
    lead = sum((logs - logs[:, best, None]).max(axis=0) for logs in (across, down))
    return np.delete(candidates, lead + strength - strength[best] <= -NEGLIGIBLE)


def _fill(tile: PixelGrid, decision: Decision, candidates: Ints) -> bool:
    """Decide what can be decided, and say whether underflow kept any pixel open."""
    expansion = decision.expansion
    weights = np.column_stack([expansion.weights[candidates], expansion.weight_sizes[candidates]])
    sums = np.zeros((weights.shape[1], *tile.open.shape))
    exponent = float(expansion.bias.order().max())
    kernel = expansion.kernel
    centres = expansion.centres[candidates, :2]
    fading = expansion.log_fading[candidates]
    # With no constant term, all is measured from the tile's strongest centre, pixel by pixel.
    # Then even a tile that spans a huge range of magnitudes does not underflow.
    common: list[Floats] = [np.zeros(1), np.zeros(1)]
    if not (has_bias := expansion.bias.mantissa.any()):
        middle = tile.xs[len(tile.xs) // 2], tile.ys[len(tile.ys) // 2]
        x, y = centres[(kernel.log_factor(middle - centres).sum(axis=1) + fading).argmax()]
        common = [kernel.log_factor(tile.xs - x), kernel.log_factor(tile.ys - y)]
    for some in chunks(len(candidates), LARGEST, numbers=2**17):
        x, y = centres[some].T
        across = kernel.log_factor(tile.xs - x[:, None]) - common[0]
        down = kernel.log_factor(tile.ys - y[:, None]) - common[1]
        peaks = across.max(axis=1, keepdims=True)
        down += peaks + fading[some, None]
        previous = exponent
        exponent = max(exponent, float(down.max()))
        if some.start:
            sums *= _exp(previous - exponent)
        add_products(sums, weights[some], _exp(down - exponent), _exp(across - peaks))
    if has_bias:
        bias = expansion.bias.over(exponent)
        sums += np.append(bias, np.abs(bias).max())[:, None, None]
    error = UNDERFLOW * (weights[:, -1].sum() + 1)
    taken_out = np.maximum(exponent + common[0] + common[1][:, None], FLOOR)
    verdict, doubtful = decision.judge(Scores(sums[:-1], sums[-1], taken_out), error)
    np.copyto(tile.labels, verdict.winner, where=tile.open)
    np.copyto(tile.margin, verdict.margin, where=tile.open, casting="same_kind")
    tile.open[...] &= doubtful | np.isnan(verdict.margin)
    return bool(tile.open.any() and sums[-1][tile.open].min() < 1e14 * error)


def _exp(exponent: Floats | float) -> Floats:
    return np.asarray(np.exp(np.maximum(exponent, FLOOR)))
