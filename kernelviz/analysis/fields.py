"""Scores as numbers over the canvas."""

from math import ceil

from kernelviz.maths.arrays import Floats
from kernelviz.maths.numerics.expansion import Expansion
from kernelviz.maths.numerics.grid.chebyshev import evaluate_grid
from kernelviz.maths.numerics.restriction import restrict
from kernelviz.scene.box import Box
from kernelviz.scene.scene import Problem

ROUGH_NODES = 80  # a kernel that needs more interpolation nodes is evaluated term by term
USUAL_WIDTH = 8  # of a view, in the kernel's units
FEW_TERMS = 20  # even a rough kernel is quick with this many
COSTLY_FIELD_STEP = 5  # screen pixels to one value of a field that is slow to compute
CONTOUR_STEP = 3  # pixels between a contour's vertices


def field_values(
    problem: Problem, scores: Expansion, box: Box, size: tuple[int, int], step: float = 1
) -> tuple[Floats, Floats, Floats, slice]:
    """The values (S, len(ys), len(xs)), xs, ys, and which of those a contour needs.

    A draft has a value only at every `step`-th pixel.
    """
    if not problem.frame.is_whole:
        scores = restrict(scores, problem.frame.subspace)
    is_costly = (
        not scores.kernel.separable
        and scores.kernel.nodes(USUAL_WIDTH) > ROUGH_NODES
        and len(scores.centres) > FEW_TERMS
    )
    step = max(step, COSTLY_FIELD_STEP if is_costly else 1)
    xs, ys = box.pixel_centres(*(max(2, int(count / step)) for count in size))
    x_scale, y_scale = problem.axis_scales
    values = evaluate_grid(scores, x_scale.forward(xs), y_scale.forward(ys))
    return values, xs, ys, slice(None, None, ceil(CONTOUR_STEP / step))
