"""Labels that step aside for each other and, where they can, for the lines of a diagram."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QPointF, QRectF

from kernelviz.drawing.ink import Ink, bounded
from kernelviz.maths.arrays import Bools, Floats

# The places to try: turns from the wanted direction in degrees, and extra distances in pixels.
TURNS, EXTRAS = np.reshape(
    np.meshgrid([0, 30, -30, 60, -60, 90, -90, 135, -135, 180], [0, 8, 18, 32, 50]), (2, -1)
)
DEGREES_TO_A_PIXEL = 9  # a turn of this much is as bad as a detour of one pixel
CROSSING = 45  # the detour that is worth making to stay off a line


@dataclass(frozen=True)
class Label:
    words: str
    shade: str
    at: Floats  # what it names, in pixels
    towards: Floats | None = None  # the side of `at` that it prefers; None to lie on it
    gap: float = 5
    size: float = 1
    bold: bool = False
    italic: bool = False
    room: float = 300
    roam: float = np.inf  # how far it will go merely to stay off a line
    is_backed: bool = False  # by a chip, where it cannot stay off one
    is_in_crowd: bool = False  # so it is backed wherever it lies


class Labels:
    """Collects labels and lines, and then draws the labels. Those least free to move go first."""

    def __init__(self, ink: Ink) -> None:
        self._ink = ink
        self._labels: list[Label] = []
        self._segments = [np.empty((0, 2, 2))]

    def add(self, label: Label) -> None:
        self._labels.append(label)

    def avoid(self, line: ArrayLike) -> None:
        points = bounded(line)
        self._segments.append(np.stack([points[:-1], points[1:]], axis=1))

    def draw(self) -> None:
        segments = np.concatenate(self._segments)
        for label in sorted(self._labels, key=lambda label: label.roam):
            if self._ink.bounds.contains(QPointF(*label.at)):
                self._draw(label, segments)

    def _draw(self, label: Label, segments: Floats) -> None:
        ink = self._ink
        bounds = self._ink.bounds
        line = ink.fitted(label.words, label.room, label.size, label.bold, label.italic)
        half = np.array([line.width + 4, line.height]) / 2
        wanted = _places(label, half, ink.theme.scale)
        centres = wanted.clip(
            bounds.topLeft().toTuple() + half, bounds.bottomRight().toTuple() - half
        )
        detours = EXTRAS if label.towards is None else EXTRAS + np.abs(TURNS) / DEGREES_TO_A_PIXEL
        is_poor = _crossed(centres, half, segments) | (EXTRAS * ink.theme.scale > label.roam)
        cost = detours + np.abs(centres - wanted).sum(axis=1) + CROSSING * is_poor
        for place in cost.argsort(kind="stable"):
            centre = centres[place]
            if ink.is_free(QRectF(*(centre - half), *(2 * half))):
                ink.text(
                    centre,
                    label.words,
                    label.shade,
                    anchor=(0.5, 0.5),
                    size=label.size,
                    bold=label.bold,
                    italic=label.italic,
                    room=label.room,
                    chip=label.is_in_crowd or (label.is_backed and bool(is_poor[place])),
                )
                return


def _places(label: Label, half: Floats, scale: float) -> Floats:
    """A centre for each of TURNS and EXTRAS."""
    across, down = (0, -1) if label.towards is None else label.towards
    angles = np.arctan2(down, across) + np.radians(TURNS)
    directions = np.column_stack([np.cos(angles), np.sin(angles)])
    distances = scale * EXTRAS
    if label.towards is not None:
        to_edge = 1 / np.abs(directions / half).max(axis=1)
        distances = distances + scale * label.gap + to_edge
    return np.asarray(label.at + directions * distances[:, None])


def _crossed(centres: Floats, half: Floats, segments: Floats) -> Bools:
    """Whether any segment meets each box: none of the three separating axes parts them."""
    reach = (segments[:, 1] - segments[:, 0]) / 2
    offsets = centres[:, None] - segments.mean(axis=1)
    normals = reach[:, ::-1] * (1, -1)
    is_near = (np.abs(offsets) <= half + np.abs(reach)).all(axis=2)
    is_in_line = np.abs((offsets * normals).sum(axis=2)) <= np.abs(normals) @ half
    return np.asarray((is_near & is_in_line).any(axis=1))
