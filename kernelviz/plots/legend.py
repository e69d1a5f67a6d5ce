"""Keys to a figure: a row of markers with names, and a colour bar."""

from dataclasses import replace
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QFontMetricsF

from kernelviz.analysis.colouring import ColourScale
from kernelviz.maths.methods import SVR, GaussianProcess
from kernelviz.plots.axis import tick_text
from kernelviz.plots.ink import Ink
from kernelviz.plots.markers import BAND, LINE, Marker
from kernelviz.plots.theme import Theme, font
from kernelviz.scene.scene import Scene

Entry = tuple[Marker, str]
ROW, MAX_ROWS, LONGEST_NAME = 19, 4, 170
BAR_WIDTH = 58  # with its numbers


def class_entries(scene: Scene, theme: Theme) -> list[Entry]:
    if scene.problem.is_regression:
        return []
    used = np.flatnonzero(np.bincount(scene.points.labels)).tolist()
    return [(Marker.of(scene, label, theme), scene.classes[label].name) for label in used]


def role_entry(theme: Theme, name: str, **role: bool) -> Entry:
    return replace(Marker(0, theme.muted, 3.4), **role), name  # type: ignore[arg-type]


def curve_entries(scene: Scene, theme: Theme, has_bumps: bool) -> list[Entry]:
    is_gp, samples = isinstance(scene.method, GaussianProcess), scene.options.samples
    entries = [
        (True, Marker(LINE, theme.first), "mean" if is_gp else "fit"),
        (is_gp, Marker(BAND, theme.first), "95% band"),
        (isinstance(scene.method, SVR), Marker(BAND, theme.first), "ε-tube"),
        (has_bumps, Marker(LINE, theme.second), "aₙ k(·, xₙ)"),
        (is_gp and samples != "none", Marker(LINE, theme.third), f"{samples} samples"),
        (scene.options.kernel_layer, Marker(LINE, theme.good), "k(probe, ·)"),
    ]
    return [(marker, name) for applies, marker, name in entries if applies]


@lru_cache(maxsize=16)
def flow(entries: tuple[Entry, ...], width: float, theme: Theme) -> list[tuple[float, int]]:
    """Where each entry starts: its x, and its row."""
    metrics, places, x, row = QFontMetricsF(font(theme.scale)), [], 0.0, 0
    for _, name in entries:
        needed = (
            min(metrics.horizontalAdvance(name[:99]), LONGEST_NAME * theme.scale) + 18 * theme.scale
        )
        if x and x + needed > width:
            x, row = 0, row + 1
        places.append((x, row))
        x += needed + 12 * theme.scale
    return places


def legend_height(entries: list[Entry], width: float, theme: Theme) -> float:
    rows = flow(tuple(entries), width, theme)[-1][1] + 1 if entries else 1
    return (min(rows, MAX_ROWS) * ROW + 3) * theme.scale


def draw_legend(ink: Ink, rect: QRectF, entries: list[Entry]) -> None:
    scale, places = ink.theme.scale, flow(tuple(entries), rect.width(), ink.theme)
    fitting = sum(row < MAX_ROWS for _, row in places)
    for index, ((marker, name), (x, row)) in enumerate(
        zip(entries[:fitting], places, strict=False)
    ):
        x, y = rect.left() + x, rect.top() + (row + 0.45) * ROW * scale
        if index == fitting - 1 and fitting < len(entries):
            ink.text((x, y), f"+{len(entries) - index}", ink.theme.muted)
        else:
            marker.draw(ink, (x + 7 * scale, y))
            ink.text((x + 18 * scale, y), name, room=LONGEST_NAME * scale)


def draw_colour_bar(
    ink: Ink, beside: QRectF, scale: ColourScale, suffix: str = "", is_cut: bool = False
) -> None:
    size = ink.theme.scale
    bar = QRectF(beside.right() + 7 * size, beside.top(), 9 * size, beside.height())
    ink.cells(scale.heat(np.linspace(scale.high, scale.low, 256)[:, None]), bar)
    ink.box(bar, edge=ink.theme.rule)
    for share in (0, 0.5, 1) if bar.height() > 50 * size else (0, 1):
        value = "≥" * (is_cut and share == 0)
        value += tick_text(scale.high + share * (scale.low - scale.high), 3) + suffix
        at = (bar.right() + 4 * size, bar.top() + share * bar.height())
        ink.text(at, value, ink.theme.muted, anchor=(0, share), size=0.82)
