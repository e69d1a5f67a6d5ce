"""A classifier's lines and words on the canvas, in the order in which they are painted."""

from dataclasses import replace

from PySide6.QtCore import QRectF

from kernelviz.analysis.picture import Picture
from kernelviz.drawing import anatomy
from kernelviz.drawing.ink import Ink
from kernelviz.drawing.levels import draw_levels
from kernelviz.drawing.lines import draw_lines
from kernelviz.drawing.markers import outcome_colours
from kernelviz.drawing.plot import Plot
from kernelviz.drawing.progress import draw_earlier_boundary, draw_step
from kernelviz.drawing.remark import Remark
from kernelviz.maths.arrays import Floats
from kernelviz.scene.points import Points
from kernelviz.scene.scene import Scene

MANY_CLASSES = 9  # from this many the boundary is drawn thinner


def draw_outlines(
    ink: Ink, plot: Plot, picture: Picture, scene: Scene, markers: Floats, covered: QRectF
) -> None:
    """Words keep off the `markers`, which are in pixels, and off what an inset has `covered`."""
    shade = ink.theme.ink
    width = 1.5 if len(scene.classes) < MANY_CLASSES else 1
    draw_lines(ink, plot, picture.contours, ink.pen(shade, 0.7, 0.35))
    taken = [covered, _remark(ink, plot, picture, covered).rect]
    draw_levels(replace(ink, written=taken), plot, picture, markers)
    if picture.progress:
        draw_earlier_boundary(ink, plot, picture.progress)
    draw_lines(ink, plot, picture.margins, ink.pen(shade, 1, 0.7, dashed=True))
    draw_lines(ink, plot, picture.boundary, ink.pen(shade, width))


def draw_latest_step(
    ink: Ink, plot: Plot, picture: Picture, scene: Scene, points: Points, size: float
) -> None:
    """`points` are the scene's, drawn at this `size`. The picture may be of earlier ones."""
    if progress := picture.progress:
        problem = picture.fit.problem
        at = plot.pixels(points.xy[points.indexes_of(problem.points.ids[progress.points])])
        draw_step(ink, plot, progress, at, size, outcome_colours(scene, problem.method, ink.theme))


def draw_words(ink: Ink, plot: Plot, picture: Picture, markers: Floats, covered: QRectF) -> None:
    remark = _remark(ink, plot, picture, covered)
    remark.draw(ink)
    anatomy.draw_normals(ink, plot, picture, markers, [covered, remark.rect])


def _remark(ink: Ink, plot: Plot, picture: Picture, covered: QRectF) -> Remark:
    """What the latest step was, or which slack is not drawn."""
    caption = picture.progress.caption if picture.progress else ""
    words = caption[:1].upper() + caption[1:] or anatomy.slack_note(picture)
    return Remark.of(ink, words, plot.area, covered)
