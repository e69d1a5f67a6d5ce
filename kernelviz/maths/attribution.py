"""Integrated gradients: the change of a score between two rows, shared out among the columns.

Column j gets (xⱼ − rⱼ) times the mean of ∂f/∂xⱼ along the straight path from r to x. These parts
add up to f(x) − f(r), as closely as the mean is worked out.
"""

from collections.abc import Callable

import numpy as np

from kernelviz.errors import InputError
from kernelviz.maths.arrays import Floats
from kernelviz.maths.capabilities import Smoother
from kernelviz.maths.interrupt import checkpoint
from kernelviz.maths.kernels import Kernel
from kernelviz.maths.kernels.base import Symmetry
from kernelviz.maths.kernels.composite import Product, Sum
from kernelviz.maths.numerics.expansion import Expansion
from kernelviz.maths.subspace import orthonormal

NODES = (24, 96, 384)  # places on the path, tried in turn
CLOSE_ENOUGH = 1e-5  # of the parts' total size
NUDGE = 1e-6  # of the path's length: the step of a central difference
FAINTEST = 1e-250  # the slopes of smaller kernel values underflow
MOST_WORK = 1e8  # numbers to compute for one try, which take a second or two


def contributions(score: Expansion, reference: Floats, x: Floats) -> Floats:
    """Each column's part (d,) of f(x) − f(reference), for an expansion of one score."""
    score = score.pruned()
    change = float(np.diff(score(np.array([reference, x]))[0])[0])
    return _integrated(score.kernel, score.centres, lambda _: score.weights.T, reference, x, change)


def mean_contributions(model: Smoother, reference: Floats, x: Floats) -> Floats:
    """The same for a weighted mean y, whose gradient is Σ (tₙ − y) ∇k(x, xₙ) / Σ k(x, xₙ)."""

    def weights_along(path: Floats) -> Floats:
        totals = model.kernel.gram(path, model.points).sum(axis=1, keepdims=True)
        if not (totals > FAINTEST).all():
            raise InputError("The way from the median row passes too far from every point.")
        return np.asarray((model.targets - model.scores(path)) / totals)

    change = float(np.diff(model.predict(np.array([reference, x])))[0])
    return _integrated(model.kernel, model.points, weights_along, reference, x, change)


def _integrated(
    kernel: Kernel,
    centres: Floats,
    weights_along: Callable[[Floats], Floats],
    reference: Floats,
    x: Floats,
    change: float,
) -> Floats:
    """For a gradient Σ aₙ ∇k(x, xₙ), where `weights_along` gives the a at each place on a path."""
    from scipy.special import roots_legendre

    step = x - reference
    if not step.any():
        return step
    work_per_node = len(centres) * _work(kernel, len(x))
    affordable = [count for count in NODES if count * work_per_node <= MOST_WORK]
    if not affordable:
        raise InputError("With this kernel on so many columns, their parts take too long to find.")
    for count in affordable:
        nodes, node_weights = roots_legendre(count)
        path = reference + np.outer((nodes + 1) / 2, step)
        weights = node_weights[:, None] / 2 * weights_along(path)
        parts = step * _gradient(kernel, path, centres, weights)
        if abs(change - parts.sum()) <= CLOSE_ENOUGH * np.abs(parts).sum():
            break
    return np.asarray(parts)


def _work(kernel: Kernel, columns: int) -> int:
    """About how many numbers `_gradient` computes for each place and centre."""
    if kernel.symmetry != Symmetry.NONE:
        return 1
    if isinstance(kernel, Sum | Product):
        return _work(kernel.left, columns) + _work(kernel.right, columns)
    return columns if kernel.separable else columns**2


def _gradient(kernel: Kernel, path: Floats, centres: Floats, weights: Floats) -> Floats:
    """Σₘₙ weights[m, n] ∇k(path[m], centres[n]), by the quickest way that the kernel allows."""
    nudge = NUDGE * float(np.linalg.norm(path[-1] - path[0]))
    if kernel.symmetry != Symmetry.NONE:
        return _in_three_dimensions(kernel, path, centres, weights, nudge)
    if isinstance(kernel, Sum):
        left = _gradient(kernel.left, path, centres, weights)
        return left + _gradient(kernel.right, path, centres, weights)
    if isinstance(kernel, Product):
        left = _gradient(kernel.left, path, centres, weights * kernel.right.gram(path, centres))
        weights = weights * kernel.left.gram(path, centres)
        return left + _gradient(kernel.right, path, centres, weights)
    if kernel.separable:
        return _by_factors(kernel, path, centres, weights, nudge)
    nudges = nudge * np.eye(path.shape[1])
    return np.array([(weights * _slopes(kernel, path, centres, each)).sum() for each in nudges])


def _in_three_dimensions(
    kernel: Kernel, path: Floats, centres: Floats, weights: Floats, nudge: float
) -> Floats:
    """Such a kernel sees only the plane of the path and the origin, and one more direction for each
    centre: that in which the centre lies off the plane."""
    axes = orthonormal(np.array([path[-1] - path[0], path[0]]))
    along = centres @ axes.T
    off_plane = centres - along @ axes
    heights = np.linalg.norm(off_plane, axis=1)
    turned_centres = np.column_stack([along, heights])
    turned_path = np.column_stack([path @ axes.T, np.zeros(len(path))])
    *in_plane, upwards = (
        (weights * _slopes(kernel, turned_path, turned_centres, each)).sum(axis=0)
        for each in nudge * np.eye(len(axes) + 1)
    )
    upwards /= np.where(heights > 0, heights, 1)
    return np.asarray(np.sum(in_plane, axis=1) @ axes + upwards @ off_plane)


def _by_factors(
    kernel: Kernel, path: Floats, centres: Floats, weights: Floats, nudge: float
) -> Floats:
    """With a factor for each column, ∂k/∂xⱼ is k times the slope of that factor's logarithm."""
    gradient = np.zeros(path.shape[1])
    for place, terms in zip(path, weights * kernel.gram(path, centres), strict=True):
        checkpoint()
        offsets = place - centres
        rises = kernel.log_factor(offsets + nudge) - kernel.log_factor(offsets - nudge)
        gradient += terms @ rises / (2 * nudge)
    return gradient


def _slopes(kernel: Kernel, path: Floats, centres: Floats, nudge: Floats) -> Floats:
    """The slope of each k(path[m], centres[n]) in the direction of `nudge`."""
    rises = kernel.gram(path + nudge, centres) - kernel.gram(path - nudge, centres)
    return np.asarray(rises / (2 * np.linalg.norm(nudge)))
