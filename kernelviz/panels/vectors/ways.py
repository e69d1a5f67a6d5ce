"""One number worked out twice, side by side: as φ(x)·φ(y), and by the kernel's own formula."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QRectF

from kernelviz.analysis.two_ways import LongWay, kernel_value
from kernelviz.drawing.ink import Ink
from kernelviz.errors import InputError
from kernelviz.maths.geometry import Geometry
from kernelviz.maths.kernels import RBF, Polynomial
from kernelviz.maths.notation import fixed, superscript
from kernelviz.scene.scene import Scene

HEIGHT = 270  # pixels, and the least width, at which the text has its full size
WIDTH = 640
LONG_SHARE = 0.56  # of the width
GAP = 22  # on each side of the equals sign
ROW = 28
MOST_ROWS = 4
DOTS = (3, 24)  # rows and columns of the dots that stand for the features left out
TEXT = 1.3
COLUMNS = (0.44, 0.5, 0.68, 0.74, 0.97)  # where the cells of a row of features end

Run = tuple[str, str | None]  # words, and their colour


def _short(value: float, decimals: int = 3) -> str:
    """With no zeros at the end. The last bits, in which the two ways differ, decide no digit."""
    words = fixed(float(f"{value:.11g}"), decimals)
    return words if "×" in words else re.sub(r"\.?0+$", "", words)


def _factor(value: float) -> str:
    return f"({_short(value)})" if value < 0 else _short(value)


def draw_ways(ink: Ink, rect: QRectF, scene: Scene) -> None:
    theme = ink.theme
    scale = min(theme.scale, rect.width() / WIDTH, rect.height() / HEIGHT)
    ink = replace(ink, theme=replace(theme, scale=max(0.4, int(25 * scale) / 25)))
    spare = max(rect.height() - HEIGHT * scale, 0) / 2
    rect = rect.adjusted(0, spare, 0, -spare)
    middle = rect.left() + LONG_SHARE * rect.width()
    gap = GAP * ink.theme.scale
    left = rect.adjusted(0, 0, middle - gap - rect.right(), 0)
    right = rect.adjusted(middle + gap - rect.left(), 0, 0, 0)
    _draw_frame(ink, left, "The long way: lift, then multiply")
    _draw_frame(ink, right, "The short way: never lift")
    _draw_short_way(ink, right, scene)
    try:
        long_way = LongWay.of(scene)
    except InputError:
        _draw_lines(ink, left, [[(line, theme.muted)] for line in _why_not(ink, left, scene)])
        return
    _draw_features(ink, left, long_way)
    _draw_answer(ink, left, "φ(x)·φ(y)", long_way.total)
    at = (middle, _answer_height(ink, rect))
    # At a high degree large products can cancel, and then rounding shows in the long way.
    sign = "=" if _short(long_way.total, 4) == _short(kernel_value(scene), 4) else "≈"
    ink.text(at, sign, theme.good, anchor=(0.5, 0.5), size=2.2, bold=True)


def _why_not(ink: Ink, box: QRectF, scene: Scene) -> list[str]:
    count = scene.kernel.feature_count(2)
    if isinstance(scene.kernel, RBF):
        why = "This φ has infinitely many features, so the long way would never end."
    elif math.isfinite(count):
        why = f"This φ has {count:,} features: too many to list."
    else:
        why = "No finite list of features is known for this kernel."
    return ink.wrapped(why, 0.85 * box.width(), TEXT)


def _draw_frame(ink: Ink, box: QRectF, title: str) -> None:
    scale = ink.theme.scale
    ink.box(box, ink.theme.chrome, corner=8)
    at = (box.center().x(), box.top() + 20 * scale)
    ink.text(at, title, anchor=(0.5, 0.5), size=1.2, bold=True, room=box.width() - 8)


def _row_height(ink: Ink, box: QRectF, row: int) -> float:
    return box.top() + (54 + ROW * row) * ink.theme.scale


def _answer_height(ink: Ink, box: QRectF) -> float:
    return box.bottom() - 25 * ink.theme.scale


def _draw_answer(ink: Ink, box: QRectF, name: str, value: float) -> None:
    at = (box.center().x(), _answer_height(ink, box))
    words = f"{name} = {_short(value, 4)}"
    ink.text(at, words, ink.theme.good, anchor=(0.5, 0.5), size=1.6, bold=True, room=box.width())


def _draw_features(ink: Ink, box: QRectF, way: LongWay) -> None:
    theme = ink.theme
    count = len(way.names)
    listed = count if count <= MOST_ROWS else MOST_ROWS - 1
    rows = [[f"{count:,} features", "φ(x)", "", "φ(y)", "", "product"]]
    for name, a, b, product in zip(
        way.names[:listed], way.of_x, way.of_y, way.products, strict=False
    ):
        rows.append([name, _short(a), "×", _short(b), "=", _short(product, 4)])
    if listed < count:
        rows.append([f"{count - listed:,} more", *" " * 4, _short(way.products[listed:].sum(), 4)])
        _draw_dots(ink, box, count - listed)
    rows.append(["sum", *" " * 4, _short(way.total, 4)])
    shades = (theme.first, theme.muted, theme.second, theme.muted, theme.ink)
    left = box.left() + 0.04 * box.width()
    for index, (name, *cells) in enumerate(rows):
        y = _row_height(ink, box, index)
        ink.text((left, y), name, theme.muted, size=TEXT, room=0.3 * box.width())
        for cell, end, shade, share in zip(
            cells, COLUMNS, shades, np.diff([0.26, *COLUMNS]), strict=True
        ):
            at = (box.left() + end * box.width(), y)
            ink.text(at, cell, shade, anchor=(1, 0.5), size=TEXT, room=share * box.width())
    for row in (0, len(rows) - 2):
        y = _row_height(ink, box, row) + ROW / 2 * theme.scale
        ink.line([(left, y), (box.left() + COLUMNS[-1] * box.width(), y)], theme.rule)


def _draw_dots(ink: Ink, box: QRectF, count: int) -> None:
    """One for each feature that is not listed, unless there are too many even for that."""
    rows, columns = DOTS
    step = 0.46 * box.width() / columns
    for index in range(count if count <= rows * columns else 0):
        column, row = divmod(index, rows)
        x = box.left() + 0.3 * box.width() + column * step
        y = _row_height(ink, box, MOST_ROWS) + 7.5 * (row - 1) * ink.theme.scale
        ink.disc((x, y), 2.6, ink.theme.third)


def _draw_short_way(ink: Ink, box: QRectF, scene: Scene) -> None:
    theme = ink.theme
    kernel = scene.kernel
    pair = np.array([scene.vectors.x, scene.vectors.y])
    g = Geometry.of(pair @ pair.T)
    x1, x2 = ((_factor(value), theme.first) for value in pair[0])
    y1, y2 = ((_factor(value), theme.second) for value in pair[1])
    lines: list[list[Run]] = [[(kernel.short_text, None)]]
    name = "k(x, y)"
    if isinstance(kernel, Polynomial):
        power = superscript(int(kernel.degree))
        plus_c = f" + {_factor(kernel.c)}" if kernel.c else ""
        name = f"(x·y{plus_c}){power}"
        times: Run = (" × ", None)
        base = f"({_short(g.xy, 4)}{plus_c})" if plus_c or g.xy < 0 else _short(g.xy, 4)
        lines = [
            [("one plain dot product", theme.muted)],
            [("x·y = ", None), x1, times, y1, (" + ", None), x2, times, y2],
            [(f"= {_short(g.xy, 4)}", None)],
            [("then one power", theme.muted)],
            [(base + power, None)],
        ]
    elif isinstance(kernel, RBF):
        squared = _short(float(((pair[0] - pair[1]) ** 2).sum()), 4)
        lines = [
            [("one squared distance", theme.muted)],
            [(f"‖x − y‖² = {squared}", None)],
            [("then one exponential", theme.muted)],
            [(f"exp(−{kernel.gamma:.4g} × {squared})", None)],
        ]
    _draw_lines(ink, box, lines)
    _draw_answer(ink, box, name, kernel_value(scene))


def _draw_lines(ink: Ink, box: QRectF, lines: Sequence[Sequence[Run]]) -> None:
    """Centred, and each shrunk as a whole if it is too long."""
    for row, runs in enumerate(lines):
        natural = sum(ink.width_of(words, TEXT) for words, _ in runs)
        size = TEXT * min(1, 0.92 * box.width() / (natural or 1))
        x = box.center().x() - sum(ink.width_of(words, size) for words, _ in runs) / 2
        for words, shade in runs:
            x = ink.text((x, _row_height(ink, box, row)), words, shade, size=size).right()
