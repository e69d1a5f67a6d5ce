"""Solving with a positive definite matrix by products with it alone."""

from collections.abc import Callable

import numpy as np

from kernelviz.maths.arrays import Floats

RESIDUAL = 1e-13  # as a share of the right side: about what a factorisation leaves
SETTLING_STEPS = 8  # before these, the pace says little


def conjugate_gradients(
    times: Callable[[Floats], Floats],
    roughly_solve: Callable[[Floats], Floats],
    B: Floats,
    most: int,
) -> Floats | None:
    """A⁻¹B, for all columns at once; None as soon as it looks like taking over `most` steps."""
    sizes = np.linalg.norm(B, axis=0)
    solution = np.zeros(B.shape)
    residual = B.copy()
    direction = np.zeros(B.shape)
    energy = np.ones(B.shape[1])
    for step in range(most + 1):
        left = _ratio(np.linalg.norm(residual, axis=0), sizes).max()
        if left <= RESIDUAL:
            return solution
        if step >= SETTLING_STEPS and not left < RESIDUAL ** (step / most / 2):  # at half the pace
            break
        guess = roughly_solve(residual)
        energy, last_energy = (residual * guess).sum(axis=0), energy
        direction = guess + _ratio(energy, last_energy) * direction
        change = times(direction)
        length = _ratio(energy, (direction * change).sum(axis=0))
        solution += length * direction
        residual -= length * change
    return None


def _ratio(top: Floats, bottom: Floats) -> Floats:
    """0 for a column that is solved exactly."""
    return np.asarray(top / np.where(bottom == 0, np.inf, bottom))
