"""Contours that carry their value, and the places where there is room to write it."""

from typing import NamedTuple

import numpy as np

from kernelviz.analysis.contours import Lines, contour
from kernelviz.maths.arrays import Floats, grid_points
from kernelviz.maths.numerics.grid.pixels import PixelGrid
from kernelviz.maths.slices import Slice
from kernelviz.scene.box import Box

# Lengths are shares of the picture's longer side.
SHORTEST_LABELLED = 0.12  # a label would take too much of a shorter line
LEAST_ROOM = 0.012  # around the middle of a label
AMPLE_ROOM = 0.06  # more is no better
LABELS_TO_A_LEVEL = 4
PLACES_TRIED = 24  # along each line
MOST_OBSTACLES = 600  # of each kind; so many leave no gap that more would close
SCORE_STEPS = (0.25, 0.5, 1, 2, 5, 10, 20, 50, 100)  # between the contours of a score
SCORE_LEVELS = 5  # about so many on each side of the boundary span the points' scores
MOST_SCORE_LEVELS = 10
TRACED_STEP = 3  # of a traced grid's pixels, between those where a score is computed for contours


class Level(NamedTuple):
    value: float
    lines: Lines


class LevelLabel(NamedTuple):
    value: float
    places: Floats  # along one of that level's lines, the best first


def score_levels(shown: Slice, grid: PixelGrid, xs: Floats, ys: Floats) -> list[Level]:
    """Of a machine's f or, with several classes, of the winner's weakest score.

    The boundary and the margins, at 0 and ±1, are left out.
    """
    labels, lead = grid.labels, grid.margin
    if grid.was_traced:  # its margins are exact only beside the boundary
        every = slice(None, None, TRACED_STEP)
        xs, ys = xs[every], ys[every]
        verdict = shown.decide(grid_points(grid.xs[every], grid.ys[every]))
        labels = verdict.winner.reshape(len(ys), len(xs))
        lead = verdict.margin.reshape(labels.shape)
    # Measured at the points, so that panning does not change the levels.
    least = np.nanmax(shown.decide(shown.shadows).margin, initial=0) / SCORE_LEVELS
    step = next((each for each in SCORE_STEPS if each >= least), SCORE_STEPS[-1])
    values = [n * step for n in range(1, MOST_SCORE_LEVELS + 1) if n * step != 1]
    if shown.decision.classes == 2:
        lead = np.where(labels == 0, -lead, lead)
        values += [-value for value in values]
    low, high = np.nanmin(lead), np.nanmax(lead)
    return [Level(v, contour(lead, xs, ys, v)) for v in values if low < v < high]


def label_places(
    levels: list[Level], points: Floats, lines: Lines, box: Box, size: tuple[int, int]
) -> list[LevelLabel]:
    """On each level's longest lines, clear of the `points`, the other `lines` and each other."""
    if not levels:
        return []
    from scipy.spatial.distance import cdist

    sides = np.divide(size, max(size))
    corner = np.array([box.left, box.bottom])
    stretch = sides / (box.width, box.height)
    kinds = (points, np.concatenate([np.empty((0, 2)), *lines]))
    obstacles = np.vstack([each[:: 1 + len(each) // MOST_OBSTACLES] for each in kinds])
    obstacles = (obstacles - corner) * stretch

    def length(line: Floats) -> float:
        return float(np.linalg.norm(np.diff(line, axis=0) * stretch, axis=1).sum())

    labels = []
    for value, own in levels:
        for line in sorted(own, key=len, reverse=True)[:LABELS_TO_A_LEVEL]:
            if length(line) < SHORTEST_LABELLED:
                continue
            tried = line[np.linspace(0, len(line) - 1, PLACES_TRIED).astype(int)]
            places = (tried - corner) * stretch
            room = np.minimum(places, sides - places).min(axis=1)
            room = np.minimum(room, cdist(places, obstacles).min(axis=1))
            # Of places with ample room the highest, so that a label holds still in a drag.
            ranked = np.lexsort((places[:, 1], np.minimum(room, AMPLE_ROOM)))[::-1]
            ranked = ranked[room[ranked] >= LEAST_ROOM]
            labels.append(LevelLabel(value, tried[ranked]))
            obstacles = np.vstack([obstacles, places[ranked[:1]]])
    return labels
