"""The size, resolution and trimmings of an exported figure."""

from dataclasses import dataclass, fields, replace
from math import sqrt
from typing import Any

from PySide6.QtCore import QSize

from kernelviz.drawing.style import AS_IN_WINDOW, Style
from kernelviz.drawing.theme import LIGHT, Theme
from kernelviz.errors import InputError
from kernelviz.files.render_options import RenderOptions

LAYOUT_DPI = 96
SIDES = (160, 8000)
DPIS = (24, 2400)
MAX_PIXELS = 64e6
VECTOR_FORMATS = (".svg", ".pdf")
VECTOR_DPI = 288  # of the images in them
SLIDE_SCALE = 1.15
SLIDE_SIDE = 450  # pixels; a smaller figure has no room for larger text


def _sharpest_dpi(size: tuple[int, int]) -> float:
    """Less than usual only for a page so large that it would pass the limit on pixels."""
    room = 0.99 * sqrt(MAX_PIXELS / max(1, size[0] * size[1]))
    return min(VECTOR_DPI, LAYOUT_DPI * room)


@dataclass(frozen=True)
class Page:
    size: tuple[int, int]  # the layout, at 96 dpi
    dpi: float = LAYOUT_DPI
    title: str = ""
    caption: bool = True
    transparent: bool = False
    style: Style = AS_IN_WINDOW

    @classmethod
    def of(cls, options: RenderOptions, usual_size: tuple[int, int], suffix: str) -> "Page":
        size = options.get("size", usual_size)
        dpi = _sharpest_dpi(size) if suffix in VECTOR_FORMATS else LAYOUT_DPI
        chosen: dict[str, Any] = dict(options)
        style = {field.name: chosen[field.name] for field in fields(Style) if field.name in chosen}
        return cls(
            size,
            options.get("dpi", dpi),
            options.get("title", ""),
            options.get("caption", True),
            options.get("transparent", False),
            Style(**style),
        )

    def __post_init__(self) -> None:
        least, most = SIDES
        width, height = self.size
        if not (least <= width <= most and least <= height <= most):
            raise InputError(
                f"The size {width}x{height} is refused: each side must be {least} to {most}."
            )
        if not DPIS[0] <= self.dpi <= DPIS[1]:
            raise InputError(f"The dpi must be from {DPIS[0]} to {DPIS[1]}, not {self.dpi:g}.")
        if (count := self.pixels.width() * self.pixels.height()) > MAX_PIXELS:
            raise InputError(
                f"This size and dpi make {count / 1e6:,.0f} megapixels: "
                f"the limit is {MAX_PIXELS / 1e6:g}."
            )

    @property
    def theme(self) -> Theme:
        """Always light, with text large enough for a slide where there is room."""
        scale = SLIDE_SCALE if min(self.size) >= SLIDE_SIDE else 1
        return replace(LIGHT, scale=scale, style=self.style)

    @property
    def pixels(self) -> QSize:
        return QSize(*(round(side * self.dpi / LAYOUT_DPI) for side in self.size))
