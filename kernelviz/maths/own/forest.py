"""A forest's votes at every pixel, from its splits.

Tracing suits a forest badly: its regions have slivers a pixel wide, and each call costs as much as
thousands of pixels. But on a plane each split is a straight line, so each leaf is a polygon. The
view is cut into trapezoids on the way down the trees, and the leaves' votes are added along their
sides and then summed across each row.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from kernelviz.maths.arrays import Floats, Ints
from kernelviz.maths.interrupt import checkpoint, chunks

# Those whose probabilities are the mean of their leaves'. A subclass might do anything else.
AVERAGING = (
    "RandomForestClassifier",
    "ExtraTreesClassifier",
    "DecisionTreeClassifier",
    "ExtraTreeClassifier",
)
LEAF = -1  # scikit-learn's child of a leaf
SIDE_PIXELS = 2**21  # worked out at once, which bounds the memory


class Trapezoids(NamedTuple):
    """In pixels. Each lies in one node, from row `first` up to but not including `last`."""

    node: Ints
    first: Floats
    last: Floats
    left: Floats  # (n, 2): the side's column at row 0, and its change with each row
    right: Floats

    def take(self, index: Any) -> "Trapezoids":
        return Trapezoids(*(part[index] for part in self))

    @staticmethod
    def joined(parts: list["Trapezoids"]) -> "Trapezoids":
        return Trapezoids(*map(np.concatenate, zip(*parts, strict=True)))


@dataclass(frozen=True, eq=False)
class Forest:
    """The nodes of all the trees, numbered as one list."""

    roots: Ints
    children: Ints  # (nodes, 2): where a feature is at most the threshold, and where it is above
    feature: Ints
    threshold: Floats
    votes: Floats  # (nodes, classes): a leaf's part of the forest's probabilities

    @classmethod
    def of(cls, estimator: Any) -> "Forest | None":
        kind = type(estimator)
        if kind.__name__ not in AVERAGING or not kind.__module__.startswith("sklearn."):
            return None
        trees = [each.tree_ for each in getattr(estimator, "estimators_", [estimator])]
        roots = np.cumsum([0, *(tree.node_count for tree in trees[:-1])])
        children = [np.column_stack([tree.children_left, tree.children_right]) for tree in trees]
        renumbered = [
            np.where(c == LEAF, LEAF, c + r) for c, r in zip(children, roots, strict=True)
        ]
        return cls(
            roots,
            np.concatenate(renumbered),
            np.concatenate([tree.feature for tree in trees]),
            _before_rounding(np.concatenate([tree.threshold for tree in trees])),
            np.concatenate([tree.value[:, 0] for tree in trees]) / len(trees),
        )

    def leaves(self, features: Floats, height: int, width: int) -> Trapezoids:
        """`features` (3, d) are those of the first pixel, and their changes across and up."""
        count = len(self.roots)
        sides = (np.tile([column, 0], (count, 1)) for column in (-0.5, width - 0.5))
        pieces = Trapezoids(self.roots, np.zeros(count), np.full(count, float(height)), *sides)
        found = []
        while len(pieces.node):
            checkpoint()
            is_leaf = self.children[pieces.node, 0] == LEAF
            found.append(pieces.take(is_leaf))
            pieces = self._split(pieces.take(~is_leaf), features)
        return Trapezoids.joined(found)

    def _split(self, pieces: Trapezoids, features: Floats) -> Trapezoids:
        """Each into at most three bands of rows, and the band that the line crosses into two."""
        start, across, up = features[:, self.feature[pieces.node]]
        excess = np.column_stack([start - self.threshold[pieces.node], up])  # in column 0
        along_left = excess + across[:, None] * pieces.left
        along_right = excess + across[:, None] * pieces.right
        with np.errstate(all="ignore"):
            line = -excess / across[:, None]
            zeros = [np.ceil(-side[:, 0] / side[:, 1]) for side in (along_left, along_right)]
        meetings = np.fmin(np.fmax(zeros, pieces.first), pieces.last)
        ends = np.array([pieces.first, meetings.min(axis=0), meetings.max(axis=0), pieces.last])

        band, source = np.nonzero(ends[:-1] < ends[1:])
        bands = pieces.take(source)._replace(first=ends[band, source], last=ends[band + 1, source])
        middle = (bands.first + bands.last - 1) / 2
        on_left, on_right = (
            self.children[bands.node, (side[source, 0] + side[source, 1] * middle > 0).astype(int)]
            for side in (along_left, along_right)
        )
        is_crossed = on_left != on_right
        cut = line[source[is_crossed]]
        beyond = bands.take(is_crossed)._replace(node=on_right[is_crossed], left=cut)
        bands.right[is_crossed] = cut
        return Trapezoids.joined([bands._replace(node=on_left), beyond])


def summed(leaves: Trapezoids, values: Floats, height: int, width: int) -> Floats:
    """(height, width): at each pixel, the sum of the `values` of the trapezoids that hold it."""
    used = np.flatnonzero(values)
    sides = np.vstack([leaves.left[used], leaves.right[used]])
    first, last = (np.tile(rows[used].astype(int), 2) for rows in (leaves.first, leaves.last))
    jumps = np.append(values[used], -values[used])
    changes = np.zeros((height + 1, width + 1))  # from each pixel to the next on its right

    # An upright side makes the same change in all of its rows, so only its ends are marked.
    is_upright = sides[:, 1] == 0
    columns = _next_pixel(sides[is_upright, 0], width)
    np.add.at(changes, (first[is_upright], columns), jumps[is_upright])
    np.add.at(changes, (last[is_upright], columns), -jumps[is_upright])
    for row in range(1, height):  # several times quicker than cumsum down the columns
        changes[row] += changes[row - 1]

    slanted = (part[~is_upright] for part in (sides, first, last, jumps))
    for pixels, amounts in _along_sides(width, *slanted):
        np.add.at(changes.reshape(-1), pixels, amounts)
    return np.cumsum(changes, axis=1, out=changes)[:-1, :-1]


def _along_sides(
    width: int, sides: Floats, first: Ints, last: Ints, jumps: Floats
) -> Iterator[tuple[Ints, Floats]]:
    """The pixel after each side in each of its rows, and the jump there."""
    heights = last - first
    for some in chunks(len(sides), int(heights.mean()) if len(sides) else 1, SIDE_PIXELS):
        counts = heights[some]
        rows = np.arange(counts.sum()) - np.repeat(counts.cumsum() - last[some], counts)
        columns = np.repeat(sides[some, 1], counts) * rows + np.repeat(sides[some, 0], counts)
        yield rows * (width + 1) + _next_pixel(columns, width), np.repeat(jumps[some], counts)


def _next_pixel(columns: Floats, width: int) -> Ints:
    return np.clip(columns + 1, 0, width).astype(int)


def _before_rounding(thresholds: Floats) -> Floats:
    """A tree compares in single precision. These split unrounded features in the same way."""
    below = thresholds.astype(np.float32)
    below = np.where(below > thresholds, np.nextafter(below, np.float32(-np.inf)), below)
    above = np.nextafter(below, np.float32(np.inf))
    return np.asarray((below.astype(float) + above) / 2)
