"""Colours, type and marker shapes."""

import math
from dataclasses import dataclass
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QColor, QFont, QFontDatabase, QFontInfo, QPainterPath, QPolygonF
from PySide6.QtWidgets import QApplication

from kernelviz.analysis.colouring import glow
from kernelviz.drawing.style import AS_IN_WINDOW, Style
from kernelviz.scene.scene import Scene

TEXT_PIXELS = 12.5
LIFT = 0.37  # of the way to white, for a marker to stand out on its class's region in the dark


@dataclass(frozen=True)
class Theme:
    background: str = "#ffffff"
    chrome: str = "#f3f4f6"
    field: str = "#ffffff"  # of boxes to type in
    rule: str = "#d3d7de"
    ink: str = "#1d2433"
    muted: str = "#5f6879"
    first: str = "#0068a5"  # the vector x, curves and highlights
    second: str = "#c85400"  # the vector y
    third: str = "#6b46b0"
    good: str = "#087f5b"
    bad: str = "#c0283c"
    scale: float = 1.0  # of text, lines and markers
    gives_advice: bool = True  # on what to do next
    style: Style = AS_IN_WINDOW

    @property
    def is_dark(self) -> bool:
        return QColor(self.background).lightness() < 128

    def readable(self, colour: str) -> str:
        """A class's colour, lightened on a dark background."""
        if not self.is_dark:
            return colour
        shade = QColor(colour)
        lightness = LIFT + (1 - LIFT) * shade.lightnessF()
        # A green is bright already, and would turn neon if it kept all its saturation.
        is_green = shade.green() > max(shade.red(), shade.blue())
        saturation = shade.hslSaturationF() * (0.6 if is_green else 1)
        # A light orange passes for yellow, unless it is turned a little towards red.
        hue = np.interp(360 * shade.hslHueF(), (0, 26, 41, 56, 360), (0, 18, 36, 56, 360)) / 360
        return QColor.fromHslF(float(hue), saturation, lightness).name()

    def as_fill(self, colour: str) -> str:
        """The colour that a region gets for a readable one, before it is made translucent."""
        return QColor(*glow(colour).round().astype(int).tolist()).name() if self.is_dark else colour

    def wash(self, opacity: float) -> float:
        """A faint band needs more of its colour on a dark background, to be seen as well."""
        return 1.5 * opacity if self.is_dark else opacity

    def colours(self, scene: Scene) -> tuple[str, ...]:
        return tuple(self.readable(category.colour) for category in scene.classes)


LIGHT = Theme()
DARK = Theme(
    background="#16191f",
    chrome="#21252d",
    field="#303642",
    rule="#3a404c",
    ink="#e8eaef",
    muted="#a0a8b8",
    first="#5ab3f0",
    second="#f5a05a",
    third="#b79cf0",
    good="#4fd1a1",
    bad="#ff7b88",
)


def application() -> QApplication:
    """The running application, or a new one that is sure to have a font: Qt ships none."""
    if isinstance(running := QApplication.instance(), QApplication):
        return running
    started = QApplication(["kernelviz"])
    if not QFontDatabase.families() and (spec := find_spec("ziafont")) and spec.origin:
        QFontDatabase.addApplicationFont(str(Path(spec.origin).parent / "fonts" / "DejaVuSans.ttf"))
        QApplication.setFont(QFont("DejaVu Sans"))
    return started


@lru_cache(maxsize=128)
def font(size: float, bold: bool = False, italic: bool = False) -> QFont:
    result = QFont(QFontInfo(QApplication.font()).family())  # SVG needs a real family's name
    result.setPixelSize(max(5, int(TEXT_PIXELS * size)))
    result.setBold(bold)
    result.setItalic(italic)
    result.setFeature(QFont.Tag("tnum"), 1)  # digits of one width
    result.setHintingPreference(QFont.HintingPreference.PreferVerticalHinting)
    return result


# (corners, turn in degrees, outer radius, inner radius of a star)
SHAPES = (
    (0, 0, 1.0, 0),
    (3, 0, 1.35, 0),
    (4, 45, 1.27, 0),
    (4, 0, 1.32, 0),
    (3, 180, 1.35, 0),
    (5, 0, 1.45, 0.68),
    (4, 45, 1.5, 0.62),
    (5, 0, 1.15, 0),
    (4, 0, 1.5, 0.62),
    (3, 90, 1.35, 0),
    (3, 270, 1.35, 0),
)


def marker_path(index: int, radius: float) -> QPainterPath:
    """The shape of class `index`. There are 11, so shape and colour repeat out of step."""
    corners, turn, outer, inner = SHAPES[index % len(SHAPES)]
    path = QPainterPath()
    if corners == 0:
        path.addEllipse(QPointF(), radius, radius)
        return path
    radii = [outer, inner] * corners if inner else [outer] * corners
    angles = [math.radians(turn) + math.tau * i / len(radii) for i in range(len(radii))]
    points = [
        QPointF(math.sin(a), -math.cos(a)) * r * radius for a, r in zip(angles, radii, strict=True)
    ]
    path.addPolygon(QPolygonF(points))
    path.closeSubpath()
    return path
