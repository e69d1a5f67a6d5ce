"""The key to a heat map."""

import numpy as np
from PySide6.QtCore import QRectF

from kernelviz.analysis.colouring import ColourScale
from kernelviz.drawing.axis import tick_text
from kernelviz.drawing.ink import Ink

BAR_WIDTH = 62  # with its numbers
TEXT_SIZE = 0.82


def draw_colour_bar(
    ink: Ink,
    beside: QRectF,
    scale: ColourScale,
    suffix: str = "",
    is_capped: bool = False,
    is_floored: bool = False,
) -> None:
    """`is_capped` says that the top colour also stands for all greater values, and
    `is_floored` that the bottom one stands for all lesser values."""
    size = ink.theme.scale
    bar = QRectF(beside.right() + 7 * size, beside.top(), 9 * size, beside.height())
    ink.cells(scale.heat(np.linspace(scale.high, scale.low, 256)[:, None]), bar)
    ink.box(bar, edge=ink.theme.rule)
    shares = (0, 0.5, 1) if bar.height() > 50 * size else (0, 1)
    values = [scale.high + share * (scale.low - scale.high) for share in shares]
    digits = next(
        (n for n in (3, 4, 5) if len({tick_text(v, n) for v in values}) == len(values)), 3
    )
    room = (BAR_WIDTH - 20) * size
    for share, value in zip(shares, values, strict=True):
        sign = "≥" if is_capped and share == 0 else "≤" if is_floored and share == 1 else ""
        form = sign + "{}" + suffix
        words = ink.rounded(value, room, TEXT_SIZE, digits, form)
        at = (bar.right() + 4 * size, bar.top() + share * bar.height())
        ink.text(
            at, words, ink.theme.muted, anchor=(0, share), size=TEXT_SIZE, room=room, optional=True
        )
