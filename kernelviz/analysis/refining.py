"""Probabilities on a fine lattice from few evaluations.

A coarse lattice is halved again and again by cubic interpolation of log p. The model is asked at
the middle of each doubtful cell, and only where the interpolation missed are the quarters doubtful.
"""

from collections.abc import Callable

import numpy as np

from kernelviz.maths.arrays import Bools, Floats

HALVINGS = 3
TOLERANCE = 0.002  # of a probability; under one step of the shading
LEAST_PROBABILITY = 1e-30  # so that every logarithm is finite
# A kernel that needs this many times a lattice's nodes for twelve digits may hide a bump in a cell.
UNRESOLVED = 3


def lattice_size(least: int) -> int:
    """The fewest nodes along a side, from `least` up, that can be reached by halving."""
    cells = max(3, -(-(least - 1) // 2**HALVINGS))  # a cubic needs four nodes
    return int(cells * 2**HALVINGS + 1)


def refined(
    probabilities: Callable[[Floats], Floats], xs: Floats, ys: Floats, bumps: Floats, detail: float
) -> Floats:
    """(classes, len(ys), len(xs)), for evenly spaced xs and ys that have a `lattice_size`.

    `bumps` are the places where a narrow one may lie, and `detail` is the kernel's `nodes` for xs.
    """

    def log_p(where: Bools, step: int) -> Floats:
        rows, columns = np.nonzero(where)
        p = probabilities(np.column_stack([xs[columns * step], ys[rows * step]]))
        return np.asarray(np.log(np.fmax(p.T, LEAST_PROBABILITY)))

    step = 2**HALVINGS
    shape = len(ys[::step]), len(xs[::step])
    field = log_p(np.ones(shape, bool), step).reshape(-1, *shape)
    doubtful = np.ones((shape[0] - 1, shape[1] - 1), bool)  # for each cell
    while step > 1:
        missed = np.zeros_like(doubtful)
        if detail > UNRESOLVED * field.shape[2]:
            missed = np.histogram2d(bumps[:, 1], bumps[:, 0], [ys[::step], xs[::step]])[0] > 0
        step //= 2
        field = _halved(_halved(field).swapaxes(1, 2)).swapaxes(1, 2)
        middles = np.zeros(field.shape[1:], bool)
        middles[1::2, 1::2] = doubtful
        if doubtful.any():
            guessed = _as_probabilities(field[:, middles])
            field[:, middles] = log_p(middles, step)
            errors = np.abs(np.exp(field[:, middles]) - guessed).max(axis=0)
            missed[doubtful] |= errors > TOLERANCE
        if missed.any():
            # One middle may be right by chance, so a cell beside a miss is doubted too.
            missed = _grown(missed)
            sides = _sides(missed)
            field[:, sides] = log_p(sides, step)
        doubtful = missed.repeat(2, axis=0).repeat(2, axis=1)
    return _as_probabilities(field)


def _as_probabilities(log_p: Floats) -> Floats:
    p = np.exp(log_p - log_p.max(axis=0))
    return np.asarray(p / p.sum(axis=0))


def _halved(field: Floats) -> Floats:
    """With a new row between each two, on the cubic through the four nearest."""
    classes, rows, columns = field.shape
    finer = np.empty((classes, 2 * rows - 1, columns))
    finer[:, ::2] = field
    finer[:, 3:-3:2] = (9 * (field[:, 1:-2] + field[:, 2:-1]) - field[:, :-3] - field[:, 3:]) / 16
    at_the_edge = np.array([5, 15, -5, 1]) / 16
    finer[:, 1] = at_the_edge @ field[:, :4]
    finer[:, -2] = at_the_edge[::-1] @ field[:, -4:]
    return finer


def _grown(cells: Bools) -> Bools:
    padded = np.pad(cells, 1)
    beside = padded[:-2, 1:-1] | padded[2:, 1:-1] | padded[1:-1, :-2] | padded[1:-1, 2:]
    return np.asarray(cells | beside)


def _sides(cells: Bools) -> Bools:
    """On the halved lattice, the middle of each side of these cells."""
    padded = np.pad(cells, 1)
    sides = np.zeros((2 * cells.shape[0] + 1, 2 * cells.shape[1] + 1), bool)
    sides[::2, 1::2] = padded[:-1, 1:-1] | padded[1:, 1:-1]
    sides[1::2, ::2] = padded[1:-1, :-1] | padded[1:-1, 1:]
    return sides
