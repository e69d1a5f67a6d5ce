"""Gram matrices, with their eigenvalues below."""

import math

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QMouseEvent

from kernelviz.analysis.request import Request
from kernelviz.drawing.bars import bar_sides
from kernelviz.drawing.colour_bar import BAR_WIDTH, draw_colour_bar
from kernelviz.drawing.figure import Figure
from kernelviz.drawing.gestures import Drag
from kernelviz.drawing.ink import Ink
from kernelviz.drawing.markers import Marker
from kernelviz.drawing.plot import Plot
from kernelviz.maths.arrays import Floats
from kernelviz.maths.notation import counted, fixed, superscript
from kernelviz.panels.gram.analysis import GramRequest, Grams, Matrix
from kernelviz.scene.box import Box

DECADES = 14
MAX_EIGENVALUES = 120


class GramFigure(Figure):
    name = "gram"
    title = "Gram matrix"
    export_size = (1080, 500)

    def build(self) -> None:
        self.plots = [self.new_plot() for _ in range(3)]
        self.squares: list[QRectF] = []
        self._cell: tuple[int, int, int] | None = None  # matrix, row, column

    def requests(self) -> dict[str, Request]:
        scene = self.current
        return {
            "main": GramRequest(scene.problem, scene.options.gram_trio, scene.options.gram_by_class)
        }

    def caption(self) -> str:
        grams = self.outcome()
        order = "sorted by class" if grams and len(grams.block_classes) else "in entry order"
        return f"K[i, j] = k(xᵢ, xⱼ), {order}" + " · standardised" * self.current.scaling.standard

    def arrange(self, rect: QRectF) -> None:
        grams, scale = self.outcome(), self.theme.scale
        matrices = grams.matrices if grams else ()
        self.squares = []
        for plot in self.plots[len(matrices) :]:
            plot.hide()
        if not matrices:
            return
        count, height = len(matrices), rect.height() - 20 * scale
        gutter, bar, head = 42 * scale, BAR_WIDTH * scale, 24 * scale
        # The eigenvalues go below each matrix or, if that leaves larger matrices, beside it.
        under = min(rect.width() / count - gutter - bar, height - head - 135 * scale)
        beside = min(0.56 * rect.width() - bar, height / count - head - 10 * scale)
        side = max(30, under, beside)
        for index, (plot, matrix) in enumerate(zip(self.plots, matrices, strict=False)):
            if under >= beside:
                width = rect.width() / count
                left = rect.left() + index * width + (width - side - bar + gutter) / 2
                square = QRectF(left, rect.top() + head, side, side)
                tall = min(height - side - 2.3 * head, 190 * scale)
                spectrum = QRectF(left - gutter, square.bottom() + 1.3 * head, side + gutter, tall)
            else:
                square = QRectF(
                    rect.left() + 12 * scale, rect.top() + index * height / count + head, side, side
                )
                spectrum = QRectF(
                    QPointF(square.right() + bar, square.top()),
                    QPointF(rect.right(), square.bottom()),
                )
            self.squares.append(square)
            self._place_spectrum(plot, spectrum, matrix)

    def _place_spectrum(self, plot: Plot, rect: QRectF, matrix: Matrix) -> None:
        values = matrix.eigenvalues if matrix.rank else None
        sizes = np.ones(1) if values is None else np.abs(values[values != 0])
        top = math.ceil(math.log10(sizes.max()) + 0.2)
        bottom = max(min(math.floor(math.log10(sizes.min()) - 0.2), top - 3), top - DECADES)
        shown = self._drawn_ranks(matrix)
        count = len(shown)
        plot.place(rect, Box(0.3, count + 0.7, bottom, top + 0.3), ("", ""), gutter=42)
        step = max(1, math.ceil((top - bottom) * 24 * self.theme.scale / plot.area.height()))
        across = [(i + 1.0, str(shown[i] + 1)) for i in sorted({0, (count - 1) // 2, count - 1})]
        plot.set_ticks(across, [(p, f"10{superscript(p)}") for p in range(top, bottom, -step)])

    def _drawn_ranks(self, matrix: Matrix) -> np.ndarray:
        """Which eigenvalues get a bar: a long tail of zeros is cut, and the rest thinned."""
        count = len(matrix.values)
        if matrix.eigenvalues is not None and matrix.eigenvalues[-1] >= 0:
            count = min(count, max(20, matrix.rank * 5 // 4))
        return np.linspace(0, count - 1, min(count, MAX_EIGENVALUES)).round().astype(int)

    def draw(self, ink: Ink, rect: QRectF) -> None:
        grams: Grams = self.outcome()
        scale = self.theme.scale
        for matrix, square, plot in zip(grams.matrices, self.squares, self.plots, strict=False):
            room = square.width() + BAR_WIDTH * scale
            ink.text(
                (square.left(), square.top() - 13 * scale), str(matrix.kernel), bold=True, room=room
            )
            ink.cells(matrix.pixels, square)
            ink.box(square, edge=self.theme.rule)
            draw_colour_bar(ink, square, matrix.scale)
            self._draw_blocks(ink, grams, matrix, square)
            self._draw_spectrum(ink, plot, matrix)
            if not ink.still:
                self._draw_marks(ink, grams, square)
        at = rect.bottomLeft().toTuple()
        ink.text(at, self._footer(grams), self.theme.muted, anchor=(0, 1), room=rect.width())

    def _footer(self, grams: Grams) -> str:
        count, total = len(grams.order), len(grams.problem.training)
        if self._cell and self._cell[0] < len(grams.matrices) and max(self._cell[1:]) < count:
            which, i, j = self._cell
            value = fixed(grams.matrices[which].values[i, j], 6)
            return f"k(point {grams.order[i] + 1}, point {grams.order[j] + 1}) = {value}"
        return (
            f"A random sample of {count:,} of the {total:,} points."
            if count < total
            else counted(count, "point")
        )

    def _draw_blocks(self, ink: Ink, grams: Grams, matrix: Matrix, square: QRectF) -> None:
        edges, scale = grams.block_edges / len(grams.order) * square.width(), self.theme.scale
        for i, label in enumerate(grams.block_classes):
            shade, size = (
                Marker.of(self.current, int(label), self.theme).colour,
                edges[i + 1] - edges[i],
            )
            ink.box(
                QRectF(square.left() - 7 * scale, square.top() + edges[i], 4 * scale, size), shade
            )
            ink.box(
                QRectF(square.left() + edges[i], square.top() + edges[i], size, size),
                edge=shade,
                width=1.8,
            )
            for j in np.flatnonzero(np.diff(edges) > 40 * scale) if size > 20 * scale else ():
                at = square.left() + edges[j : j + 2].mean(), square.top() + edges[i : i + 2].mean()
                words, room = fixed(matrix.block_means[i, j], 2), edges[j + 1] - edges[j] - 8
                if ink.width_of(f"mean {words}", 0.9) < room - 16 * scale:
                    words = f"mean {words}"
                ink.text(at, words, anchor=(0.5, 0.5), size=0.9, room=room, chip=True)

    def _draw_marks(self, ink: Ink, grams: Grams, square: QRectF) -> None:
        cell = square.width() / len(grams.order)
        for row in np.flatnonzero(np.isin(grams.order, self.focus.selection[:40])):
            band = QRectF(square.left(), square.top() + row * cell, square.width(), cell)
            ink.box(band, edge=self.theme.second, width=1.5)
        if self._cell and max(self._cell[1:]) < len(grams.order):
            mark = QRectF(
                square.left() + self._cell[2] * cell,
                square.top() + self._cell[1] * cell,
                cell,
                cell,
            )
            ink.box(mark.adjusted(-1, -1, 1, 1), edge=self.theme.second, width=2)

    def _draw_spectrum(self, ink: Ink, plot: Plot, matrix: Matrix) -> None:
        plot.draw_axes(ink)
        words, area = "Computing the eigenvalues…", plot.area
        if matrix.eigenvalues is not None:
            negative = int((matrix.eigenvalues < 0).sum())
            kind = "numerical rank" if matrix.fades_out else "rank"
            words = f"Eigenvalues: {kind} {matrix.rank}" + f", {negative} negative" * (negative > 0)
            self._draw_bars(ink, plot, matrix.eigenvalues[self._drawn_ranks(matrix)])
        room = area.width() + 40 * self.theme.scale
        ink.text((area.left(), area.top() - 12 * self.theme.scale), words, size=0.92, room=room)

    def _draw_bars(self, ink: Ink, plot: Plot, values: Floats) -> None:
        floor = plot.area.bottom()
        sides = bar_sides(plot.pixels((0.5, 0))[0], 1 / plot.unit[0], len(values))
        for (left, right), value in zip(sides[values != 0], values[values != 0], strict=True):
            top = min(plot.pixels((0, np.log10(abs(value))))[1], floor - 1)
            shade = self.theme.first if value > 0 else self.theme.bad
            ink.box(QRectF(QPointF(left, top), QPointF(right, floor)), shade)

    def hover(self, at: QPointF | None) -> None:
        grams, before, self._cell = self.outcome(), self._cell, None
        for index, square in enumerate(self.squares):
            if at is not None and square.contains(at):
                count, offset = len(grams.order), (at - square.topLeft()) / square.width()
                row, column = (
                    min(count - 1, int(share * count)) for share in (offset.y(), offset.x())
                )
                self._cell = index, row, column
        if self._cell != before:
            pair = grams.order[list(self._cell[1:])].tolist() if self._cell else ()
            self.focused.emit({"marked": tuple(pair)})

    def press(self, event: QMouseEvent) -> Drag | None:
        self.hover(event.position())
        self.focused.emit({"selection": np.unique(np.array(self.focus.marked, dtype=int))})
        return None
