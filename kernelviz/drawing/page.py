"""The size, resolution and trimmings of an exported figure."""

from dataclasses import dataclass, replace

from PySide6.QtCore import QSize

from kernelviz.drawing.theme import LIGHT, Theme
from kernelviz.errors import InputError

LAYOUT_DPI = 96
SIDES = (160, 8000)
DPIS = (24, 2400)
MAX_PIXELS = 64e6
SLIDE_SCALE = 1.15
SLIDE_SIDE = 450  # pixels; a smaller figure has no room for larger text


@dataclass(frozen=True)
class Page:
    size: tuple[int, int]  # the layout, at 96 dpi
    dpi: float = LAYOUT_DPI
    title: str = ""
    caption: bool = True
    transparent: bool = False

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
        return replace(LIGHT, scale=SLIDE_SCALE if min(self.size) >= SLIDE_SIDE else 1)

    @property
    def pixels(self) -> QSize:
        return QSize(*(round(side * self.dpi / LAYOUT_DPI) for side in self.size))
