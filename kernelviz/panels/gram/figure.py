"""Gram matrices, with their eigenvalues below."""

from typing import NamedTuple, TypeVar

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QMouseEvent

from kernelviz.analysis.request import Notice
from kernelviz.drawing.colour_bar import BAR_WIDTH, draw_colour_bar
from kernelviz.drawing.feed import Feed
from kernelviz.drawing.figure import ResultFigure
from kernelviz.drawing.gestures import Drag
from kernelviz.drawing.ink import Ink
from kernelviz.drawing.markers import Marker
from kernelviz.maths.arrays import Ints
from kernelviz.maths.notation import counted, fixed
from kernelviz.panels.gram.analysis import GramRequest, Grams, Matrix
from kernelviz.panels.gram.spectrum import GUTTER, draw_spectrum, place_spectrum
from kernelviz.scene.scene import Scene

T = TypeVar("T")

MARKED_ROWS = 40  # of the selection; more would hide the matrix


class Cell(NamedTuple):
    matrix: int
    row: int
    column: int


class GramFigure(ResultFigure[Grams]):
    name = "gram"
    title = "Gram matrix"
    needs_kernel = True
    export_size = (1080, 500)

    def build(self) -> None:
        super().build()
        self.plots = [self.new_plot() for _ in range(3)]
        self.squares: list[QRectF] = []
        self._pointer: QPointF | None = None

    def request_for(self, scene: Scene) -> GramRequest:
        return GramRequest(scene.problem, scene.options.gram_trio, scene.options.gram_by_class)

    def caption(self) -> str:
        grams = self.feed.value
        order = "sorted by class" if grams and len(grams.block_classes) else "in entry order"
        return self.with_scaling(f"K[i, j] = k(xᵢ, xⱼ), {order}")

    def arrange(self, rect: QRectF) -> None:
        grams = self.feed.value
        scale = self.theme.scale
        matrices = grams.matrices if grams else ()
        self.squares = []
        for plot in self.plots[len(matrices) :]:
            plot.hide()
        if not matrices:
            return
        count = len(matrices)
        height = rect.height() - 20 * scale
        gutter = GUTTER * scale
        bar = BAR_WIDTH * scale
        head = 24 * scale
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
            place_spectrum(plot, spectrum, matrix)

    def draw_result(self, ink: Ink, rect: QRectF, grams: Grams, scene: Scene) -> None:
        scale = self.theme.scale
        for matrix, square, plot in zip(grams.matrices, self.squares, self.plots, strict=False):
            room = square.width() + BAR_WIDTH * scale
            ink.text(
                (square.left(), square.top() - 13 * scale),
                matrix.kernel.short_text,
                bold=True,
                room=room,
            )
            ink.cells(matrix.pixels, square)
            ink.box(square, edge=self.theme.rule)
            draw_colour_bar(ink, square, matrix.scale)
            self._draw_blocks(ink, grams, scene, matrix, square)
            draw_spectrum(ink, plot, matrix)
            if not ink.still:
                self._draw_marks(ink, grams, scene, square)
        at = rect.bottomLeft().toTuple()
        ink.text(at, self._footer(grams, scene), self.theme.muted, anchor=(0, 1), room=rect.width())

    def _footer(self, grams: Grams, scene: Scene) -> str:
        if cell := self._hovered_cell():
            value = fixed(grams.matrices[cell.matrix].values[cell.row, cell.column], 6)
            i, j = self._hovered_ids()
            return f"k(point {i}, point {j}) = {value}"
        count = len(grams.order)
        total = len(scene.problem.training)
        if count < total:
            return f"A random sample of {count:,} of the {total:,} points."
        return counted(count, "point")

    def _draw_blocks(
        self, ink: Ink, grams: Grams, scene: Scene, matrix: Matrix, square: QRectF
    ) -> None:
        edges = grams.block_edges / len(grams.order) * square.width()
        scale = self.theme.scale
        for i, label in enumerate(grams.block_classes):
            shade = Marker.of(scene, int(label), self.theme).colour
            size = edges[i + 1] - edges[i]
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
                words = fixed(matrix.block_means[i, j], 2)
                room = edges[j + 1] - edges[j] - 8
                if ink.width_of(f"mean {words}", 0.9) < room - 16 * scale:
                    words = f"mean {words}"
                ink.text(at, words, anchor=(0.5, 0.5), size=0.9, room=room, chip=True)

    def _draw_marks(self, ink: Ink, grams: Grams, scene: Scene, square: QRectF) -> None:
        side = square.width() / len(grams.order)
        selected = self.focus.selected_in(scene)[:MARKED_ROWS]
        for row in np.flatnonzero(np.isin(grams.order, selected)):
            band = QRectF(square.left(), square.top() + row * side, square.width(), side)
            ink.box(band, edge=self.theme.second, width=1.5)
        if cell := self._hovered_cell():
            corner = square.topLeft() + QPointF(cell.column, cell.row) * side
            mark = QRectF(corner.x(), corner.y(), side, side)
            ink.box(mark.adjusted(-1, -1, 1, 1), edge=self.theme.second, width=2)

    def _hovered_cell(self) -> Cell | None:
        grams = self.feed.value
        at = self._pointer
        for index, square in enumerate(self.squares):
            if grams and at is not None and square.contains(at):
                count = len(grams.order)
                shares = (at - square.topLeft()) / square.width()
                row, column = (min(count - 1, int(s * count)) for s in (shares.y(), shares.x()))
                return Cell(index, row, column)
        return None

    def _hovered_ids(self) -> Ints:
        cell = self._hovered_cell()
        if cell is None or self.feed.result is None:
            return np.empty(0, int)
        grams, scene = self.feed.result
        return scene.points.ids[grams.order[[cell.row, cell.column]]]

    def accept(self, feed: Feed[T], scene: Scene, answer: T | Notice) -> None:
        super().accept(feed, scene, answer)
        self.hover(self._pointer)  # other points may now lie under the mouse

    def hover(self, at: QPointF | None) -> None:
        before = self._hovered_cell()
        self._pointer = at
        if self._hovered_cell() != before:
            self.redraw()
        ids = self._hovered_ids()
        if not np.array_equal(ids, self.focus.marked):
            self.marked.emit(ids)

    def press(self, event: QMouseEvent) -> Drag | None:
        self.hover(event.position())
        self.selected.emit(np.unique(self._hovered_ids()))
        return None
