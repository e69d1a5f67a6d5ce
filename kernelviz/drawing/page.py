"""The size, resolution and trimmings of an exported figure."""

from dataclasses import dataclass, fields, replace
from math import sqrt
from typing import Any

from PySide6.QtCore import QSize

from kernelviz.drawing.style import AS_IN_WINDOW, Style
from kernelviz.drawing.theme import LIGHT, Theme
from kernelviz.errors import InputError
from kernelviz.files.render_options import FILM_FORMATS, RenderOptions

LAYOUT_DPI = 96
SIDES = (160, 8000)
DPIS = (24, 2400)
MAX_PIXELS = 64e6
LONGEST_FILM_SIDE = 4096  # pixels; many players take no larger video
# In SVG and PDF it is the images' dpi. A video or a web page often fills a screen.
USUAL_DPIS = {".png": 96, ".svg": 288, ".pdf": 288, ".gif": 96, ".mp4": 192, ".html": 144}
SLIDE_SCALE = 1.15
SLIDE_SIDE = 450  # pixels; a smaller figure has no room for larger text


def usual_dpi(size: tuple[int, int], suffix: str) -> float:
    """Less for a page so large that it would pass a limit on pixels."""
    if suffix in FILM_FORMATS:
        room = LONGEST_FILM_SIDE / max(1, *size)
    else:
        room = 0.99 * sqrt(MAX_PIXELS / max(1, size[0] * size[1]))
    return min(USUAL_DPIS[suffix], LAYOUT_DPI * max(1, room))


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
        chosen: dict[str, Any] = dict(options)
        style = {field.name: chosen[field.name] for field in fields(Style) if field.name in chosen}
        page = cls(
            size,
            options.get("dpi", usual_dpi(size, suffix)),
            options.get("title", ""),
            options.get("caption", True),
            options.get("transparent", False),
            Style(**style),
        )
        if suffix in FILM_FORMATS:
            page._check_for_film(suffix[1:].upper())
        return page

    def _check_for_film(self, kind: str) -> None:
        if self.transparent:
            raise InputError(f"The background of {kind} cannot be transparent.")
        if (side := max(self.pixels.width(), self.pixels.height())) > LONGEST_FILM_SIDE:
            raise InputError(
                f"This size and dpi make a side of {side:,} pixels: "
                f"the limit for {kind} is {LONGEST_FILM_SIDE:,}."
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
