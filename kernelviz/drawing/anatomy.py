"""A support vector machine on the canvas: slack, w and the margin's width, with their keys."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QRectF

from kernelviz.analysis.anatomy import Normal
from kernelviz.analysis.picture import Picture
from kernelviz.analysis.slack import MAX_SEGMENTS, Slack
from kernelviz.drawing.axis import tick_text
from kernelviz.drawing.ink import Ink, bounded
from kernelviz.drawing.labels import Label, Labels
from kernelviz.drawing.lines import draw_lines
from kernelviz.drawing.markers import DASHES, HEAVIEST, LEVEL, LIGHTEST, LINE, Entry, Marker
from kernelviz.drawing.plot import Plot, within
from kernelviz.drawing.theme import Theme
from kernelviz.maths.arrays import Floats
from kernelviz.maths.methods import Method
from kernelviz.maths.notation import counted
from kernelviz.scene import steering
from kernelviz.scene.points import Points
from kernelviz.scene.scene import Scene

MANY_SEGMENTS = 50  # from this many they are drawn thinner
SHORTEST_ARROW = 24  # pixels
LONGEST_ARROW = 0.4  # of the plot's shorter side
WHOLE_SHARE = 0.9995  # a shadow this long is w itself, to the digits shown
MOST_AVOIDED = 400  # points that a label tries to stay off
LINE_CORNERS = 12  # enough to follow a line that is straight piece by piece
DIGITS = 3


def draw_slack(ink: Ink, plot: Plot, picture: Picture, scene: Scene, points: Points) -> None:
    """`points` are the scene's, where they are drawn. The picture may be of earlier ones."""
    if picture.anatomy is None or (slack := picture.anatomy.slack) is None:
        return
    older = picture.fit.problem.points
    ends = np.full((len(older), 2), np.nan)
    ends[slack.points] = slack.ends
    ends = points.matched(older, ends, np.nan) + points.xy - scene.points.xy
    is_drawn = ~np.isnan(ends[:, 0]) & steering.in_pair(scene)
    segments = list(np.stack([points.xy, ends], axis=1)[is_drawn])
    is_crowded = len(segments) >= MANY_SEGMENTS
    shade = ink.theme.third
    draw_lines(ink, plot, segments, ink.pen(shade, 0.8, 0.7) if is_crowded else ink.pen(shade, 1.5))


def slack_note(picture: Picture) -> str:
    """Why some of the points that have slack have no segment."""
    slack: Slack | None = picture.anatomy.slack if picture.anatomy else None
    if slack is None or slack.total == len(slack.points):
        return ""
    if slack.total > MAX_SEGMENTS:
        return f"{slack.total:,} points have slack: too many to draw."
    missing = slack.total - len(slack.points)
    start = f"Slack is not drawn for {missing:,} of {counted(slack.total, 'point')}"
    if picture.fit.problem.frame.is_whole:
        return f"{start}: f does not reach their margin."
    return f"{start}: this plane does not show it."


def draw_normals(
    ink: Ink, plot: Plot, picture: Picture, points: Floats, taken: list[QRectF]
) -> None:
    """They keep out of the `taken` areas, and their labels off the `points`. All are pixels."""
    if picture.anatomy is None or not picture.anatomy.normals:
        return
    labels = Labels(replace(ink, written=[*ink.written, *taken]))
    for line in (*picture.boundary, *picture.margins):
        labels.avoid(plot.pixels(line[np.linspace(0, len(line) - 1, LINE_CORNERS).astype(int)]))
    for at in points[:MOST_AVOIDED]:
        labels.avoid([at - 4, at + 4])
    for normal in picture.anatomy.normals:
        width_place, _ = normal.places
        _draw_w(ink, plot, normal, foot_of_w(plot, normal, taken), labels)
        across = np.outer(np.linspace(-1, 1, 9), normal.to_margin)
        _draw_width(ink, plot, normal, _free_foot(plot, normal, width_place, across, taken), labels)
    labels.draw()


def foot_of_w(plot: Plot, normal: Normal, taken: list[QRectF]) -> Floats:
    _, place = normal.places
    return _free_foot(plot, normal, place, np.outer(np.linspace(0, 1, 5), normal.w), taken)


def _free_foot(
    plot: Plot, normal: Normal, place: float, steps: Floats, taken: list[QRectF]
) -> Floats:
    """The foot nearest to `place` from which none of these steps leads into a taken area."""
    feet = normal.feet
    reached = plot.pixels((feet[:, None] + steps).reshape(-1, 2))
    is_taken = np.any([within(rect, reached) for rect in taken], axis=0).reshape(len(feet), -1)
    detours = np.abs(np.linspace(0, 1, len(feet)) - place)
    return np.asarray(feet[(detours + is_taken.any(axis=1)).argmin()])


def _draw_w(ink: Ink, plot: Plot, normal: Normal, foot: Floats, labels: Labels) -> None:
    start = plot.pixels(foot)
    step = normal.w / plot.unit * (1, -1)
    length = float(np.linalg.norm(step))
    direction = step / length
    longest = LONGEST_ARROW * min(plot.area.width(), plot.area.height())
    drawn = max(
        min(length, longest, _room(plot, start, direction)), SHORTEST_ARROW * ink.theme.scale
    )
    tip = start + drawn * direction
    ink.arrow(start, tip, ink.theme.ink, 1.8)
    words = "w" if normal.share >= WHOLE_SHARE else "w's shadow"
    words += "" if drawn == length else ", not to scale"
    labels.avoid([start, tip])
    labels.add(Label(words, ink.theme.ink, tip, direction, bold=words == "w", is_backed=True))


def _room(plot: Plot, start: Floats, direction: Floats) -> float:
    """How far it is from a pixel to the plot's edge, in that direction."""
    area = plot.area.adjusted(4, 4, -4, -4)
    edges = np.where(direction > 0, area.bottomRight().toTuple(), area.topLeft().toTuple())
    is_moving = direction != 0
    return float(((edges - start)[is_moving] / direction[is_moving]).min())


def _draw_width(ink: Ink, plot: Plot, normal: Normal, foot: Floats, labels: Labels) -> None:
    shade = ink.theme.ink
    ends = bounded(plot.pixels([foot - normal.to_margin, foot + normal.to_margin]))
    middle = plot.pixels(foot)
    for end in ends:
        ink.arrow(middle, end, shade, 1.1)
    words = f"2/‖w‖ = {tick_text(2 / normal.norm, DIGITS)}"
    if normal.share < WHOLE_SHARE:
        words += f" ({tick_text(2 / normal.norm / normal.share, DIGITS)} on this plane)"
    labels.avoid(ends)
    seen = ends[within(plot.area, ends)]
    if len(seen) == 0:
        labels.add(Label(words, shade, middle, ends[1] - middle, is_backed=True))
        return
    # Beyond the end that is nearer the middle of the plot, where there is most room.
    end = seen[np.linalg.norm(seen - plot.area.center().toTuple(), axis=1).argmin()]
    labels.add(Label(words, shade, end, end - middle, is_backed=True))


def may_have_slack(method: Method) -> bool:
    return method.has_slack and not method.has_hard_margin


def machine_keys(
    scene: Scene, method: Method, theme: Theme, point: Marker | None
) -> Iterator[Entry]:
    """`point` is a plain marker, or None if the points are only dots."""
    if method.has_margins:
        yield Marker(DASHES, theme.ink), "margin"
        if scene.options.score_contours and not scene.options.kernel_layer:
            has_two = len(np.unique(scene.records.labels[scene.problem.training])) == 2
            yield Marker(LEVEL, theme.ink), "f(x)" if has_two else "weakest score of the winner"
    if may_have_slack(method) and scene.options.slack:
        is_true = scene.frame.is_whole or scene.problem.is_regression
        yield Marker(LINE, theme.third), "slack ξ" if is_true else "slack of the shadow"
    if point is None or not method.has_support_vectors:
        return
    heaviest = replace(point, radius=HEAVIEST * point.radius, outlined=True)
    if not (method.has_slack and scene.options.alpha_marks):
        yield heaviest, "has a term" if method.is_iterative else "support vector"
        return
    if scene.frame.is_whole:  # a plane has keys of its own, and the plain marker needs none
        yield replace(point, radius=LIGHTEST * point.radius), "α = 0"
    if method.has_hard_margin:
        yield heaviest, "support vector, α > 0"
        return
    bound = "1" if method.task == "unsupervised" else "C"  # with no targets, nothing sets a cost
    yield heaviest, f"support vector, 0 < α < {bound}"
    yield replace(heaviest, at_bound=True), f"α = {bound}"
