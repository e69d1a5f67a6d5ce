"""Climbing a log likelihood to its nearest peak."""

from collections import deque
from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from kernelviz.maths.arrays import EPSILON, Floats

MOST_STEPS = 25  # most climbs take 5 to 15
FIRST_STRIDE = 1.0  # along each axis; a longer one may leap over the nearest peak
LONGEST_STRIDE = 2.0
SHORTEST_STRIDE = 0.01  # with a shorter one, a climb has only stalled
NEAR_PEAK = 3  # once a step promises less log likelihood, the curvature changes slowly
REMEMBERED = 8  # steps, whose gradients correct the curvature
LEVEL = 5e-5  # a step that promises no more log likelihood than this is not taken
NO_LIKELIHOOD = 1e6  # the cost of a place that has none: large, but finite for the optimiser
FLATTEST = 1e-9  # curvature, as a share of the largest: some parameters make no difference


class Slope(NamedTuple):
    height: float  # NaN where there is no likelihood
    gradient: Floats
    information: Floats | None = None  # positive semi-definite, and close to minus the Hessian


def climb(
    slope_at: Callable[[Floats], Slope], place: Floats, bounds: Floats, points: int
) -> Floats:
    """The peak within the bounds (n, 2), for a likelihood of so many points."""
    place, here, is_peak = _by_scoring(slope_at, place, bounds)
    return place if is_peak else _by_gradients(slope_at, place, here, bounds, points)


def _by_scoring(
    slope_at: Callable[[Floats], Slope], place: Floats, bounds: Floats
) -> tuple[Floats, Slope, bool]:
    """Newton's method with the information for curvature: quick, but it may stall on a ridge."""
    here = slope_at(place)
    stride = FIRST_STRIDE
    secants: deque[tuple[Floats, Floats]] = deque(maxlen=REMEMBERED)
    for _ in range(MOST_STEPS):
        if here.information is None or not 0 < here.information.max() < np.inf:
            break
        information = here.information + FLATTEST * here.information.max() * np.eye(len(place))
        room = (bounds - place[:, None]).clip(-stride, stride)
        step, promised = _best_step(here.gradient, _corrected(information, secants), room)
        if promised < LEVEL:  # unless a secant is out of date, this is the peak
            step, promised = _best_step(here.gradient, information, room)
            secants.clear()
        if promised < LEVEL:
            return place, here, stride >= SHORTEST_STRIDE
        there = slope_at(place + step)
        kept = (there.height - here.height) / promised
        if kept > 0:
            fall = here.gradient - there.gradient
            if promised < NEAR_PEAK and fall @ step > step @ information @ step / 100:
                secants.append((step, fall))
            place, here = place + step, there
        if kept > 0.75:
            stride = min(2 * stride, LONGEST_STRIDE)
        elif not kept > 0.25:
            stride = np.abs(step).max() / 3
    return place, here, False


def _corrected(curvature: Floats, secants: Iterable[tuple[Floats, Floats]]) -> Floats:
    """By BFGS, for recent steps and the fall of the gradient along each."""
    for step, fall in secants:
        expected = curvature @ step
        curvature = curvature + np.outer(fall, fall) / (fall @ step)
        curvature -= np.outer(expected, expected) / (expected @ step)
    return curvature


def _best_step(gradient: Floats, curvature: Floats, room: Floats) -> tuple[Floats, float]:
    """To the top of the quadratic within the room (n, 2), and how much higher that is."""
    from scipy.optimize import lsq_linear

    eigenvalues, U = np.linalg.eigh(curvature)
    roots = np.sqrt(np.maximum(eigenvalues, EPSILON * eigenvalues.max()))
    step = lsq_linear((U * roots).T, gradient @ U / roots, tuple(room.T), method="bvls").x
    return step, float(step @ gradient - step @ curvature @ step / 2)


def _by_gradients(
    slope_at: Callable[[Floats], Slope], place: Floats, here: Slope, bounds: Floats, points: int
) -> Floats:
    from scipy.optimize import minimize

    # Within bounds, L-BFGS-B's first step is the whole gradient. On a steep slope that leaps
    # over the peak to where K is diagonal and all is flat. With these units it is at most 1.
    unit = max(float(np.linalg.norm(here.gradient / points)), 1) ** -0.5

    def cost(multiples: Floats) -> tuple[float, Floats]:
        height, gradient, _ = slope_at(multiples * unit)
        if not np.isfinite(height):
            return NO_LIKELIHOOD, np.zeros(len(place))
        return -height / points, -gradient * unit / points

    options = {"maxiter": 200, "ftol": 1e-8, "gtol": 1e-5 * unit}
    found = minimize(
        cost, place / unit, jac=True, method="L-BFGS-B", bounds=bounds / unit, options=options
    )
    return np.asarray(found.x * unit)
