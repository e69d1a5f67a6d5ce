"""Where the things that a lesson names are drawn, in a figure's own pixels."""

from dataclasses import dataclass, field

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from kernelviz.analysis.centroids import centroids_on_canvas
from kernelviz.analysis.inner_product import geometry
from kernelviz.analysis.picture import Picture
from kernelviz.drawing.anatomy import foot_of_w
from kernelviz.drawing.canvas import Canvas
from kernelviz.drawing.editor import Editor
from kernelviz.drawing.figure import Figure
from kernelviz.drawing.plot import Plot
from kernelviz.files.lessons.vocabulary import class_objects
from kernelviz.maths.arrays import Bools, Floats
from kernelviz.maths.models import Expanded
from kernelviz.panels.dual.analysis import Sketch
from kernelviz.panels.dual.bumps import shows_bumps
from kernelviz.panels.dual.figure import DualFigure
from kernelviz.panels.features.cutting import Cutting
from kernelviz.panels.features.figure import FeaturesFigure
from kernelviz.panels.regions.components import direction_arrow
from kernelviz.panels.regions.figure import RegionsFigure
from kernelviz.panels.vectors.figure import VectorsFigure
from kernelviz.scene.scene import Scene

MOST_SPOTS = 400  # more rings would only be a blur
# The objects that each of the dual figure's tables stands for. A bump is aₙ φ(xₙ)·φ(x).
DUAL_PARTS = (("features", "bumps"), ("gram",), ("heights", "bumps"), ("w",))
EQUATION_TABLES = (("gram",), ("heights",), ("curve",), ("points",))


@dataclass(frozen=True, eq=False)
class Shape:
    """In the coordinates of its plot."""

    plot: Plot
    spots: Floats = field(default_factory=lambda: np.empty((0, 2)))
    lines: list[Floats] = field(default_factory=list)


def shapes_of(name: str, figure: Figure) -> list[Shape]:
    if isinstance(figure, VectorsFigure):
        return _among_vectors(name, figure)
    if isinstance(figure, FeaturesFigure) and figure.cutting:
        return _in_cutting(name, figure.cutting)
    if isinstance(figure, DualFigure) and (sketch := figure.bumps.feed.value):
        return [_among_bumps(name, figure.bumps.plot, sketch)]
    if isinstance(figure, Editor):
        return [_on_canvas(name, canvas, figure.current) for canvas in figure.canvases]
    return []


def boxes_of(name: str, figure: Figure) -> list[QRectF]:
    """For what is drawn beside the plots, such as a table or a bar."""
    if isinstance(figure, VectorsFigure):
        return [figure.gap_row] if name == "gap" and figure.gap_row else []
    if name == "compass" and isinstance(figure, RegionsFigure) and figure.steerer.compass:
        return [figure.steerer.compass.veil(figure.current)]
    if not isinstance(figure, DualFigure):
        return []
    if shows_bumps(figure.current):
        named = zip(figure.bumps.tables, EQUATION_TABLES, strict=False)
        return [box for box, names in named if name in names]
    return [box for box, names in zip(figure.parts, DUAL_PARTS, strict=False) if name in names]


def _in_cutting(name: str, cutting: Cutting) -> list[Shape]:
    if name == "cut":
        return [Shape(cutting.plot, cutting.handles())]
    chosen = _named_points(name, cutting.scene)
    return [Shape(cutting.plot, cutting.places()[chosen][:MOST_SPOTS])]


def _among_bumps(name: str, plot: Plot, sketch: Sketch) -> Shape:
    if name in (spots := {"points": sketch.targets, "heights": sketch.tips}):
        return Shape(plot, spots[name])
    if name == "misses":
        return Shape(plot, lines=list(np.stack([sketch.targets, sketch.feet], axis=1)))
    heights = {"curve": [sketch.f], "bumps": list(sketch.terms)}.get(name, [])
    return Shape(plot, lines=[np.column_stack([sketch.x, y]) for y in heights])


def _among_vectors(name: str, figure: VectorsFigure) -> list[Shape]:
    scene = figure.current
    origin = np.zeros(2)
    tips = {"x": np.array(scene.vectors.x), "y": np.array(scene.vectors.y)}
    tips["projection"] = (geometry(scene).projection or 0) * tips["x"]
    if name in tips and scene.vectors.construction == "glow":  # which has no arrows
        return [Shape(figure.plane, tips[name][None])]
    if name in tips:
        return [Shape(figure.plane, tips[name][None], [np.array([origin, tips[name]])])]
    if name == "bound" and figure.wave:
        return [Shape(figure.side, lines=figure.wave.bound_lines)]
    x, y = tips["x"], tips["y"]
    lines = {
        "angle": [0.3 * x, origin, 0.3 * y],
        "rest": [tips["projection"], y],
        "sum": [origin, x + y],
        "distance": [x, y],
    }
    return [Shape(figure.plane, lines=[np.array(lines[name])])] if name in lines else []


def _on_canvas(name: str, canvas: Canvas, scene: Scene) -> Shape:
    if name == "probe":
        return Shape(canvas.plot, np.array([scene.probe]))
    if len(canvas.points) == len(scene.points) and (chosen := _points(name, canvas, scene)).any():
        return Shape(canvas.plot, canvas.points.xy[chosen][:MOST_SPOTS])
    if (picture := canvas.picture) is None:
        return Shape(canvas.plot)
    if name == "centroids" and (centroids := centroids_on_canvas(picture.fit)):
        return Shape(canvas.plot, centroids.xy)
    if name == "component" and (arrow := direction_arrow(canvas.plot, picture, scene)):
        ends = np.array([canvas.plot.data(QPointF(*end)) for end in arrow[1]])
        return Shape(canvas.plot, lines=[ends])
    lines = {"boundary": picture.boundary, "margins": picture.margins}
    lines |= _anatomy(canvas, picture)
    if curve := picture.curve:
        edges = [curve.mean + sign * half for half in curve.bands[:1] for sign in (-1, 1)]
        lines["curve"] = [np.column_stack([curve.x, curve.mean])]
        xy = picture.fit.problem.points.xy[:MOST_SPOTS]
        feet = np.column_stack([xy[:, 0], np.interp(xy[:, 0], curve.x, curve.mean)])
        lines["misses"] = list(np.stack([xy, feet], axis=1)) if scene.frame.is_whole else []
        lines["samples"] = [np.column_stack([curve.x, draw]) for draw in curve.draws]
        lines["band"] = [np.column_stack([curve.x, edge]) for edge in edges]
    return Shape(canvas.plot, lines=lines.get(name, []))


def _anatomy(canvas: Canvas, picture: Picture) -> dict[str, list[Floats]]:
    if (anatomy := picture.anatomy) is None:
        return {}
    feet = [foot_of_w(canvas.plot, normal, [canvas.covered]) for normal in anatomy.normals]
    arrows = zip(feet, anatomy.normals, strict=True)
    lines = {"w": [np.array([foot, foot + normal.w]) for foot, normal in arrows]}
    if slack := anatomy.slack:
        starts = picture.fit.problem.points.xy[slack.points]
        lines["slack"] = list(np.stack([starts, slack.ends], axis=1))
    return lines


def _named_points(name: str, scene: Scene) -> Bools:
    """Those that are known without a fit."""
    points = scene.points
    if name in (classes := class_objects(scene)):
        return np.asarray(points.labels == classes.index(name))
    if name.startswith("point "):
        return np.asarray(points.ids.astype(str) == name.removeprefix("point "))
    if name == "held out":
        return points.held_out
    return np.full(len(points), name == "points")


def _points(name: str, canvas: Canvas, scene: Scene) -> Bools:
    points = scene.points
    chosen = _named_points(name, scene)
    if (picture := canvas.picture) is None or picture.statistics is None:
        return chosen
    fitted = picture.fit
    older = fitted.problem.points
    if name == "errors" and fitted.classifies:
        return points.matched(older, fitted.wrong, False)
    if name == "support vectors" and isinstance(fitted.model, Expanded):
        return np.isin(points.ids, older.ids[fitted.problem.training[fitted.model.support]])
    return chosen
