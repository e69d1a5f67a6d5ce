"""What the canvas shows of a support vector machine besides its regions and margins."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from kernelviz.analysis.fitting import Fit
from kernelviz.analysis.slack import Slack, slack_segments
from kernelviz.maths.anatomy import Machine, PointKind
from kernelviz.maths.arrays import Bools, Floats, Ints
from kernelviz.maths.capabilities import MaximumMargin
from kernelviz.scene.box import Box
from kernelviz.scene.scene import Options

ANATOMY_OPTIONS = ("slack", "weight_vector")  # those of a scene's options that reach `anatomy`
MOST_NORMALS = 6  # more would bury the picture in arrows
BOUNDARY_PLACES = 400  # at which a straight boundary is tried for room for the marks
# How far along the boundary the width and w stand. The points crowd around the middle of a lone
# boundary, and around the inner end of one among several.
LONE_PLACES = (0.12, 0.88)
SHARED_PLACES = (0.2, 0.45)  # from its outer end
LEAST_SHARE = 1e-6  # of w that must lie in a plane for the plane to cross the boundary


class Normal(NamedTuple):
    """w and the margin of one linear machine. Places and steps are in the canvas's units."""

    feet: Floats  # places along the boundary where there is room for them
    places: tuple[float, float]  # how far along those the width and w should stand
    w: Floats  # or its shadow
    to_margin: Floats  # from the boundary straight to where f is 1
    norm: float  # ‖w‖, in the kernel's units
    share: float  # the length of w's shadow, against its own


@dataclass(frozen=True, eq=False)
class Anatomy:
    at_bound: Bools  # for each of the problem's points, whether α = C in any machine
    slack: Slack | None
    is_linear: bool  # it has margins, and they are straight
    normals: list[Normal]


def anatomy(
    fitted: Fit, model: MaximumMargin, box: Box, labels: Ints | None, options: Options
) -> Anatomy:
    """`labels` are the classes at the pixels of the picture of `box`."""
    problem = fitted.problem
    at_bound = np.zeros(len(problem.points), bool)
    for machine in model.machines:
        at_bound[problem.training[machine.points]] |= machine.kinds == PointKind.AT_BOUND
    slack = slack_segments(fitted, model) if options.slack else None
    is_linear = problem.method.has_margins and model.machines[0].w is not None
    normals = []
    if is_linear and options.weight_vector and labels is not None:
        is_lone = len(model.machines) == 1
        shown = model.machines if is_lone else _with_longest_boundaries(model.machines, labels)
        normals = [found for each in shown if (found := _normal(fitted, each, box, is_lone))]
    return Anatomy(at_bound, slack, is_linear, normals)


def _with_longest_boundaries(machines: list[Machine], labels: Ints) -> list[Machine]:
    """The few whose two classes meet at the most pixels."""
    meetings: Counter[tuple[int, ...]] = Counter()
    for one, other in ((labels[1:], labels[:-1]), (labels[:, 1:], labels[:, :-1])):
        differ = one != other
        pairs = np.sort([one[differ], other[differ]], axis=0)
        meetings.update(map(tuple, pairs.T.tolist()))
    longest = dict(meetings.most_common(MOST_NORMALS))
    return [machine for machine in machines if machine.classes in longest]


def _normal(fitted: Fit, machine: Machine, box: Box, is_lone: bool) -> Normal | None:
    """None unless the machine is linear, and its boundary parts two regions in view.

    Among several machines, both of its margins must be in view too.
    """
    if machine.w is None or machine.classes is None:
        return None
    problem = fitted.problem
    w, b = machine.w, machine.b
    if not problem.frame.is_whole:
        plane = problem.frame.subspace
        w, b = plane.basis @ w, b + float(plane.origin @ w)
    length = float(np.linalg.norm(w))
    if length <= LEAST_SHARE * machine.norm:
        return None
    scales = problem.axis_scales
    centres, spreads = np.array([(scale.centre, scale.spread) for scale in scales]).T
    low, high = (np.reshape(box, (2, 2)).T - centres) / spreads
    to_margin = w / length**2
    middle = (low + high) / 2
    along = np.array([-w[1], w[0]]) / length
    along *= 1 if along[1] >= 0 else -1  # so that the marks keep their ends if w turns round
    steps = np.linspace(-0.5, 0.5, BOUNDARY_PLACES) * np.linalg.norm(high - low)
    Z = middle - (middle @ w + b) * to_margin + steps[:, None] * along

    def is_seen(places: Floats) -> Bools:
        return np.asarray(((low < places) & (places < high)).all(axis=1))

    def is_between_its_classes(share: float) -> Bools:
        """Whether they win at this share of the way to each margin, and by this machine's score."""
        sides = [fitted.on_plane.decide(Z + sign * share * to_margin) for sign in (-1, 1)]
        own = [
            (side.winner == label) & np.isclose(side.margin, share, rtol=1e-3)
            for side, label in zip(sides, machine.classes or (), strict=True)
        ]
        return np.asarray(own[0] & own[1])

    on_boundary = is_seen(Z) & is_between_its_classes(0.01)
    has_room = on_boundary & is_between_its_classes(1)
    has_room &= is_seen(Z - to_margin) & is_seen(Z + to_margin)
    feet = Z[on_boundary if is_lone and not has_room.any() else has_room]
    if len(feet) == 0:
        return None
    if not is_lone:
        first, last = np.linalg.norm(feet[[0, -1]] - fitted.on_plane.shadows.mean(axis=0), axis=1)
        feet = feet if first > last else feet[::-1]
    return Normal(
        feet * spreads + centres,
        LONE_PLACES if is_lone else SHARED_PLACES,
        w * spreads,
        to_margin * spreads,
        machine.norm,
        length / machine.norm,
    )
