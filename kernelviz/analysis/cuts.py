"""Straight cuts that the user places between two classes, and the mistakes that they make.

A threshold cuts x, a line cuts (x, x²), and a level plane cuts (x₁, x₂, x₁² + x₂²).
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from kernelviz.errors import InputError
from kernelviz.maths.arrays import Bools, Floats, Ints
from kernelviz.scene.box import Box
from kernelviz.scene.scene import Scene

HEADROOM = 1.12  # above the highest lifted point, so that a cut can pass over all of them
LEAST_APART = 0.02  # of the view; handles any closer could not be told apart


def parabola(x: Floats) -> Floats:
    return np.column_stack([x, x**2])


def bowl(xy: Floats) -> Floats:
    return np.column_stack([xy, (xy**2).sum(axis=1)])


def parabola_box(scene: Scene) -> Box:
    """Where the threshold and the line's handles can be."""
    lifted = parabola(scene.points.xy[:, 0])
    top = HEADROOM * float(lifted[:, 1].max(initial=0)) or 1
    return Box.around(lifted)._replace(bottom=-0.06 * top, top=top)


def bowl_top(scene: Scene) -> float:
    return HEADROOM * float(bowl(scene.points.xy)[:, 2].max(initial=0)) or 1


def threshold(scene: Scene) -> float:
    box = parabola_box(scene)
    return min(max(scene.options.cut_threshold, box.left), box.right)


def handles_within(box: Box, ends: ArrayLike) -> Floats | None:
    """The nearest two places in the box, unless they are too close together to fix a line."""
    inside = np.clip(ends, (box.left, box.bottom), (box.right, box.top))
    apart = np.abs(inside[1] - inside[0]) / (box.width, box.height)
    return np.asarray(inside, float) if apart.max() >= LEAST_APART else None


def handles(scene: Scene) -> Floats:
    """Two places on the line. Any that were left on other points are brought within reach."""
    box = parabola_box(scene)
    ends = handles_within(box, scene.options.cut_line)
    return np.add(box.centre, [(-box.width / 4, 0), (box.width / 4, 0)]) if ends is None else ends


def height(scene: Scene) -> float:
    return min(max(scene.options.cut_height, 0), bowl_top(scene))


def line_of(ends: Floats) -> tuple[Floats, float]:
    """The w and b of w·z + b = 0."""
    across, up = ends[1] - ends[0]
    w = np.array([-up, across])
    return w, float(-w @ ends[0])


def is_beyond(scene: Scene, xy: Floats) -> Bools:
    """Which side of the scene's cut these places on the canvas are lifted to."""
    match scene.options.cut:
        case "threshold":
            return xy[:, 0] > threshold(scene)
        case "line":
            w, b = line_of(handles(scene))
            return np.asarray(parabola(xy[:, 0]) @ w + b > 0)
        case "plane":
            return bowl(xy)[:, 2] > height(scene)
    raise InputError("No cut has been placed by hand.")


def crossings(scene: Scene) -> Floats:
    """The x at which the line meets the parabola within view, in order."""
    (slope, bend), b = line_of(handles(scene))
    box = parabola_box(scene)
    roots = np.roots([bend, slope, b])
    real = np.sort(roots[np.isreal(roots)].real)
    return np.asarray(real[(box.left < real) & (real < box.right)])


def has_two_classes(scene: Scene) -> bool:
    used = np.count_nonzero(np.bincount(scene.points.labels))
    return used == 2 and not scene.problem.is_regression


def two_classes(scene: Scene) -> tuple[int, int]:
    if not has_two_classes(scene):
        raise InputError("A cut by hand needs points of exactly two classes.")
    labels = scene.points.labels
    return int(labels.min()), int(labels.max())


@dataclass(frozen=True, eq=False)
class Tally:
    """The two sides go to the two classes whichever way round makes fewer mistakes."""

    classes: tuple[int, int]  # of the near side, and of the side beyond
    wrong: Bools

    @classmethod
    def of(cls, scene: Scene) -> "Tally":
        first, second = two_classes(scene)
        points = scene.points
        wrong = is_beyond(scene, points.xy) != (points.labels == second)
        if 2 * wrong.sum() > len(wrong):
            return cls((second, first), ~wrong)
        return cls((first, second), wrong)

    @property
    def mistakes(self) -> int:
        return int(self.wrong.sum())


def staircase(scene: Scene) -> tuple[Floats, Ints]:
    """`threshold_mistakes` along the points' x."""
    points = scene.points
    return threshold_mistakes(points.xy[:, 0], points.labels == two_classes(scene)[1])


def threshold_mistakes(values: ArrayLike, is_second: Bools) -> tuple[Floats, Ints]:
    """The distinct values, and the mistakes of a threshold before, between and after them."""
    distinct, place = np.unique(np.asarray(values, float), return_inverse=True)
    # Raising the threshold past a value mends the first class's points and spoils the second's.
    changes = np.bincount(place, np.where(is_second, 1, -1)).astype(int)
    wrong = (~is_second).sum() + np.concatenate([[0], changes.cumsum()])
    return distinct, np.minimum(wrong, len(is_second) - wrong)
