"""The legend: rows of markers with their names."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from kernelviz.drawing.anatomy import machine_keys
from kernelviz.drawing.curves import curve_keys
from kernelviz.drawing.ink import Ink
from kernelviz.drawing.markers import BAND, LEVEL, OUTER_BAND, Entry, Marker, outcome_colours
from kernelviz.drawing.placing import FARTHEST_OPACITY
from kernelviz.drawing.progress import step_keys
from kernelviz.drawing.style import Style
from kernelviz.drawing.text import fitted, named
from kernelviz.drawing.theme import Theme
from kernelviz.drawing.true_boundary import true_boundary_keys
from kernelviz.maths.methods import Method
from kernelviz.maths.notation import counted
from kernelviz.scene.scene import Scene, Setting

ROW = 19
MAX_ROWS = 4
SWATCH = 18
GAP = 12
LONGEST_NAME = 170
MARKS = [attrgetter(name) for name in ("ringed", "framed", "at_bound")]  # that a fit may not give


class Spot(NamedTuple):
    entry: Entry
    x: float
    row: int
    room: float  # for the name


@dataclass(frozen=True)
class Legend:
    classes: tuple[Entry, ...]
    keys: tuple[Entry, ...]
    width: float
    theme: Theme

    @classmethod
    def of(
        cls,
        scene: Scene,
        keys: Sequence[Entry],
        width: float,
        theme: Theme,
        methods: Sequence[Method] = (),
    ) -> "Legend":
        """The scene's classes, and then the `keys` to whatever else is drawn.

        If the `methods` on its canvases all cluster, a class is shown only by its shape.
        """
        if not theme.style.legend:
            return cls((), (), width, theme)
        of_points = np.flatnonzero(np.bincount(scene.points.labels)).tolist()
        used = sorted(set(of_points).union(*(method.known_classes for method in methods)))
        classes = tuple(
            (Marker.of(scene, label, theme), named(scene.classes[label].name))
            for label in ([] if scene.problem.is_regression else used)
        )
        if methods and all(method.is_clustering for method in methods):
            shapes = tuple((replace(marker, colour=theme.muted), name) for marker, name in classes)
            classes = shapes if len(shapes) > 1 else ()
        drawn = tuple(key for key in keys if _is_drawn(key[0], theme.style))
        return cls(classes, drawn, width, theme)

    def only_for(self, markers: Sequence[Marker]) -> "Legend":
        """Without the keys to marks that none of these has. It is no taller than before."""
        absent = [mark for mark in MARKS if not any(map(mark, markers))]
        keys = (key for key in self.keys if not (key[0] and any(mark(key[0]) for mark in absent)))
        return replace(self, keys=tuple(keys))

    @property
    def spots(self) -> tuple[Spot, ...]:
        return _arranged(self.classes, self.keys, self.width, self.theme.scale)

    @property
    def height(self) -> float:
        if not self.theme.style.legend:
            return 0
        rows = self.spots[-1].row + 1 if self.spots else 1
        return (rows * ROW + 3) * self.theme.scale

    def draw(self, ink: Ink, left: float, top: float) -> None:
        scale = self.theme.scale
        for (marker, name), x, row, room in self.spots:
            y = top + (row + 0.45) * ROW * scale
            if marker is None:
                ink.text((left + x, y), name, self.theme.muted, room=room)
            else:
                marker.draw(ink, (left + x + 7 * scale, y))
                ink.text((left + x + SWATCH * scale, y), name, room=room)


def _is_drawn(marker: Marker | None, style: Style) -> bool:
    if marker and marker.shape in (BAND, OUTER_BAND):
        return style.shading
    return style.rings or not (marker and marker.ringed)


@lru_cache(maxsize=16)
def _arranged(
    classes: tuple[Entry, ...], keys: tuple[Entry, ...], width: float, scale: float
) -> tuple[Spot, ...]:
    """All the keys, and as many classes as MAX_ROWS leaves room for. The others are counted."""

    def flow(shown: int) -> Iterator[Spot]:
        others = len(classes) - shown
        count: list[Entry] = [(None, f"and {counted(others, 'more class')}")] if others else []
        x = 0.0
        row = 0
        for index, (marker, name) in enumerate((*classes[:shown], *count, *keys)):
            swatch = SWATCH * scale if marker else 0
            room = min(width - swatch, LONGEST_NAME * scale if index < shown else width)
            needed = swatch + fitted(name, int(room) + 1, scale).width
            if x and x + needed > width:
                x = 0
                row = row + 1
            yield Spot((marker, name), x, row, room)
            x += needed + GAP * scale

    for shown in range(len(classes), 2, -1):
        if (spots := tuple(flow(shown)))[-1].row < MAX_ROWS:
            return spots
    return tuple(flow(len(classes) if len(classes) <= 3 else 2))


def canvas_keys(
    scene: Scene, methods: Sequence[Method], theme: Theme, has_markers: bool
) -> list[Entry]:
    """What the canvases of these methods draw. Without markers, points are plain dots."""
    point = replace(Marker.of(scene, 0, theme), shape=0, colour=theme.muted)
    keys: list[Entry] = []
    for method in methods:
        if method.task == "regression":
            keys += curve_keys(scene, method, theme)
        if method.groups:
            groups = zip(method.groups, outcome_colours(scene, method, theme), strict=True)
            keys += [
                (Marker(BAND, theme.as_fill(colour)), group.name)
                for group, colour in groups
                if colour
            ]
        if (
            method.has_probabilities
            and scene.options.probabilities
            and not scene.options.kernel_layer
        ):
            keys.append((Marker(LEVEL, theme.ink), _probability_name(scene, method)))
        keys += machine_keys(scene, method, theme, point if has_markers else None)
        keys += step_keys(method, theme)
        if method.task == "classification" and has_markers:
            keys.append((replace(point, radius=3.4, ringed=1), "misclassified"))
    keys += true_boundary_keys(scene, theme)
    if not scene.frame.is_whole:
        keys += _plane_keys(scene, methods, point, has_markers)
    if scene.points.held_out.any():
        keys.append((replace(point, hollow=True), "held out"))
    return list(dict.fromkeys(keys))


def _probability_name(scene: Scene, method: Method) -> str:
    used = scene.problem_with(Setting(scene.kernel, method)).classes
    whose = named(scene.classes[used[1]].name) if len(used) == 2 else "the likeliest class"
    return f"probability of {whose}"


def _plane_keys(
    scene: Scene, methods: Sequence[Method], point: Marker, has_markers: bool
) -> Iterator[Entry]:
    if scene.problem.is_regression:
        yield point, "partial residual"
        return
    if has_markers and not all(method.components for method in methods):
        yield replace(point, radius=3.4, framed=1), "misplaced"
    yield replace(point, opacity=FARTHEST_OPACITY), "far from the plane"
