"""What `regions` shows of a projection besides the field of one component."""

import numpy as np
from PySide6.QtCore import QRectF

from kernelviz.analysis.picture import Picture
from kernelviz.drawing.canvas import Canvas
from kernelviz.drawing.compass import Compass
from kernelviz.drawing.ink import Ink, bounded
from kernelviz.drawing.labels import Label, Labels
from kernelviz.drawing.markers import CROSS, Marker, draw_points
from kernelviz.drawing.plot import Plot, within
from kernelviz.maths.arrays import Floats
from kernelviz.maths.capabilities import Projection
from kernelviz.maths.kernels import Linear
from kernelviz.maths.notation import subscript
from kernelviz.scene.scene import Scene

INSET_SHARE = 0.34  # of the canvas's shorter side
ARROW_SHARE = 0.3  # likewise
INSET_POINTS = 1000


def direction_arrow(plot: Plot, picture: Picture, scene: Scene) -> tuple[int, Floats] | None:
    """Under the linear kernel a component is a direction on the canvas, from the points' mean.

    Gives the component, and its arrow's foot and tip in pixels.
    """
    fitted = picture.fit
    problem = fitted.problem
    is_plain = isinstance(problem.kernel, Linear) and problem.frame.is_whole
    if not (is_plain and isinstance(fitted.model, Projection)):
        return None
    component = scene.options.component % len(fitted.model.eigenvalues)
    if not fitted.model.eigenvalues[component]:
        return None
    mean = problem.points.xy[problem.training].mean(axis=0)
    # z is 0 at the mean and linear, so its values a pixel right and a pixel up are its gradient.
    rise = fitted.predict_at(mean + np.diag(plot.unit))[:, component] * (1, -1)
    direction = rise / np.linalg.norm(rise)
    foot = bounded(plot.pixels(mean))
    tip = foot + direction * ARROW_SHARE * min(plot.area.width(), plot.area.height())
    return component, np.array([foot, tip])


def draw_direction(ink: Ink, canvas: Canvas, picture: Picture, scene: Scene) -> None:
    plot = canvas.plot
    if (arrow := direction_arrow(plot, picture, scene)) is None:
        return
    component, (foot, tip) = arrow
    direction = tip - foot
    shade = ink.theme.third
    with ink.clipped(plot.area):
        ink.arrow(foot, tip, shade, 2.2)
        Marker(CROSS, shade, 7).draw(ink, foot)
        labels = Labels(ink)
        labels.avoid([foot, tip])
        labels.add(Label("c", shade, foot, -direction, gap=12, bold=True))
        labels.add(Label(f"v{subscript(component + 1)}", shade, tip, direction, bold=True))
        labels.draw()


def draw_inset(
    ink: Ink, canvas: Canvas, compass: Compass | None, picture: Picture, scene: Scene
) -> None:
    """For a projection, an inset of the points along the chosen component and the next."""
    model = picture.fit.model
    if not isinstance(model, Projection) or picture.statistics is None:
        return
    pair = (scene.options.component + np.arange(2)) % len(model.eigenvalues)
    area = canvas.plot.area
    side = INSET_SHARE * min(area.width(), area.height())
    inset = _emptiest_corner(canvas, compass, side, side + 17 * ink.theme.scale)
    ink.box(inset, ink.theme.background, 0.94, ink.theme.rule, corner=4)
    shown = np.arange(len(scene.points))[:: 1 + len(scene.points) // INSET_POINTS]
    Z = picture.fit.predictions[shown][:, pair]
    middle = np.array([inset.center().x(), inset.top() + side / 2])
    offsets = Z / (np.abs(Z).max() or 1) * (0.44 * side, -0.44 * side)
    draw_points(ink, scene, shown, middle + offsets, 0.55)
    words = f"z{subscript(pair[0] + 1)} across, z{subscript(pair[1] + 1)} up"
    foot = (inset.center().x(), inset.bottom() - 3)
    ink.text(foot, words, ink.theme.muted, anchor=(0.5, 1), size=0.82, room=side)


def _emptiest_corner(
    canvas: Canvas, compass: Compass | None, width: float, height: float
) -> QRectF:
    area = canvas.plot.area.adjusted(8, 8, -8, -8)
    places = canvas.plot.pixels(canvas.points.xy)
    corners = [
        QRectF(left, top, width, height)
        for top in (area.top(), area.bottom() - height)
        for left in (area.right() - width, area.left())
    ]
    if compass:
        corners = [each for each in corners if not each.intersects(compass.box)] or corners
    return min(corners, key=lambda corner: within(corner, places).sum())
