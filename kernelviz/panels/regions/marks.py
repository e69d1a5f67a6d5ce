"""What the canvas adds for a few points: their numbers and arrows, and the classes' centroids."""

import numpy as np

from kernelviz.analysis.centroids import Centroids
from kernelviz.drawing.canvas import Canvas
from kernelviz.drawing.ink import Ink, bounded
from kernelviz.drawing.labels import Label, Labels
from kernelviz.drawing.markers import CROSS, Marker
from kernelviz.drawing.text import named
from kernelviz.maths.arrays import Floats, Ints
from kernelviz.maths.kernels import Linear
from kernelviz.scene.scene import Scene

MOST_NUMBERED = 8
CROSS_RADIUS = 10
CORNER = 11  # pixels: the side of the mark of a right angle
ARROW_GAP = 6  # pixels between an arrow's tip and the middle of its point
MOST_AVOIDED = 400  # points that a label stays off


def draw_numbers(ink: Ink, canvas: Canvas, scene: Scene, marked: Ints) -> None:
    """Of all the points if they are few, and otherwise of those with the `marked` ids."""
    points = canvas.points
    is_few = len(points) <= MOST_NUMBERED
    indexes = np.arange(len(points)) if is_few else points.indexes_of(marked)[:MOST_NUMBERED]
    places = canvas.plot.pixels(points.xy[indexes])
    others = _nearest_others(places)
    # The linear kernel multiplies the points as they are, so each is an arrow from the origin.
    if is_few and isinstance(scene.kernel, Linear) and _shows_inputs_as_they_are(scene):
        origin = canvas.plot.pixels((0, 0))
        others = np.broadcast_to(origin, places.shape)
        for at in places:
            length = max(float(np.linalg.norm(at - origin)), 1)
            share = max(0, 1 - ARROW_GAP * ink.theme.scale / length)
            ink.arrow(origin, origin + share * (at - origin), ink.theme.muted, 1.8)
    labels = Labels(ink)
    gap = 16 if is_few else 9  # pixels; in a crowd, a number must be near its own point
    for index, at, other in zip(indexes, places, others, strict=True):
        ink.keep_clear(at, 7)
        number = str(points.ids[index])
        labels.add(Label(number, ink.theme.ink, at, at - other, gap=gap, size=1.4, bold=True))
    labels.draw()


def _nearest_others(places: Floats) -> Floats:
    """For each place the nearest other, from which its number turns away."""
    if len(places) < 2:
        return places
    distances = np.linalg.norm(places[:, None] - places, axis=2)
    return np.asarray(places[distances.argsort(axis=1)[:, 1]])


def _shows_inputs_as_they_are(scene: Scene) -> bool:
    return scene.frame.is_whole and not scene.problem.is_regression and not scene.scaling.standard


def draw_centroids(
    ink: Ink, canvas: Canvas, centroids: Centroids, scene: Scene, probe: Floats | None
) -> None:
    """With lines to the `probe`, if there is one, in the classes' colours."""
    plot = canvas.plot
    places = bounded(plot.pixels(centroids.xy))
    labels = Labels(ink)
    if len(places) == 2:
        _draw_join(ink, places)
        labels.avoid(places)
    for at in plot.pixels(canvas.points.xy[:MOST_AVOIDED]):
        labels.avoid([at - 4, at + 4])
    for label, at in zip(centroids.labels.tolist(), places, strict=True):
        shade = Marker.of(scene, label, ink.theme).colour
        if probe is not None:
            ink.line([plot.pixels(probe), at], shade, 2.2)
            labels.avoid([plot.pixels(probe), at])
        Marker(CROSS, shade, CROSS_RADIUS).draw(ink, at)
        ink.keep_clear(at, CROSS_RADIUS)
        words = f"centroid of {named(scene.classes[label].name)}"
        away = at - places.mean(axis=0)
        labels.add(Label(words, ink.theme.ink, at, away, gap=12, bold=True, is_backed=True))
    labels.draw()


def _draw_join(ink: Ink, ends: Floats) -> None:
    """The boundary halves this line at a right angle."""
    ink.line(ends, ink.theme.ink, 1.2, 0.8, dashed=True)
    side = CORNER * ink.theme.scale
    length = float(np.linalg.norm(ends[1] - ends[0]))
    if length > 4 * side:
        along = side * (ends[1] - ends[0]) / length
        across = along[::-1] * (1, -1)
        ink.line(ends.mean(axis=0) + np.array([along, along + across, across]), ink.theme.ink)
