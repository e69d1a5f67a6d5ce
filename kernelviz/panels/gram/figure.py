"""Gram matrices, with their eigenvalues, or alone, or with the sum aᵀKa."""

from functools import partial
from typing import NamedTuple, TypeVar

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QMouseEvent

from kernelviz.analysis.request import Notice, Request
from kernelviz.drawing.colour_bar import BAR_WIDTH, draw_colour_bar
from kernelviz.drawing.feed import Feed
from kernelviz.drawing.figure import ResultFigure
from kernelviz.drawing.gestures import Drag
from kernelviz.drawing.ink import Ink
from kernelviz.drawing.markers import Marker
from kernelviz.drawing.sheet import draw_sheet
from kernelviz.maths.arrays import Ints
from kernelviz.maths.notation import counted, fixed
from kernelviz.panels.gram import layout
from kernelviz.panels.gram.analysis import GramRequest, Grams, KernelTestRequest, Matrix
from kernelviz.panels.gram.spectrum import draw_spectrum, place_spectrum
from kernelviz.panels.gram.table import HEADINGS, MOST_ROWS, draw_numbered, write_test
from kernelviz.scene.scene import Scene

T = TypeVar("T")

FOOTER = 20  # pixels
MARKED_ROWS = 40  # of the selection; more would hide the matrix


class Cell(NamedTuple):
    matrix: int
    row: int
    column: int


def _has_numbers(grams: Grams) -> bool:
    return (grams.is_alone or grams.test is not None) and len(grams.order) <= MOST_ROWS


def _with_spectra(grams: Grams) -> tuple[Matrix, ...]:
    if grams.test:
        return (grams.test.whole,) if grams.test.whole else ()
    return () if grams.is_alone else grams.matrices


class GramFigure(ResultFigure[Grams]):
    name = "gram"
    title = "Gram matrix"
    needs_kernel = True
    export_size = (1080, 500)

    def build(self) -> None:
        super().build()
        self.plots = [self.new_plot() for _ in range(3)]
        self.places = layout.Layout([], [])
        self._pointer: QPointF | None = None

    @property
    def squares(self) -> list[QRectF]:
        return self.places.squares

    def request_for(self, scene: Scene) -> Request[Grams]:
        options = scene.options
        if options.gram_view == "test":
            return KernelTestRequest(scene.problem, self.theme.is_dark)
        is_alone = options.gram_view == "table"
        is_trio = options.gram_trio and not is_alone
        return GramRequest(
            scene.problem, is_trio, options.gram_by_class, self.theme.is_dark, is_alone
        )

    def caption(self) -> str:
        grams = self.feed.value
        order = "sorted by class" if grams and len(grams.block_classes) else "in entry order"
        words = f"K[n, m] = k(xₙ, xₘ), {order}"
        if self.current.options.gram_view != "eigenvalues":  # whose titles name their kernels
            words += f" · {self.current.kernel.short_text}"
        return self.with_scaling(words)

    def arrange(self, rect: QRectF) -> None:
        grams = self.feed.value
        self.places = self._layout(rect, grams) if grams else layout.Layout([], [])
        matrices = _with_spectra(grams) if grams else ()
        for plot in self.plots[len(matrices) :]:
            plot.hide()
        for plot, room, matrix in zip(self.plots, self.places.spectra, matrices, strict=False):
            place_spectrum(plot, room, matrix)

    def _layout(self, rect: QRectF, grams: Grams) -> layout.Layout:
        scale = self.theme.scale
        room = rect.adjusted(0, 0, 0, -FOOTER * scale)
        rows = len(grams.order)
        if grams.test:
            return layout.with_sum(room, rows, grams.test.whole is not None, scale)
        if grams.is_alone:
            after = 0 if _has_numbers(grams) else BAR_WIDTH
            return layout.Layout([layout.alone(room, rows, after, scale)], [])
        return layout.with_spectra(room, len(grams.matrices), scale)

    def draw_result(self, ink: Ink, rect: QRectF, grams: Grams, scene: Scene) -> None:
        for matrix, square in zip(grams.matrices, self.squares, strict=True):
            self._draw_matrix(ink, grams, scene, matrix, square)
            if not ink.still:
                self._draw_marks(ink, grams, scene, square)
        for plot, matrix in zip(self.plots, _with_spectra(grams), strict=False):
            draw_spectrum(ink, plot, matrix)
        if self.places.sum:
            draw_sheet(ink, self.places.sum, partial(write_test, grams=grams), least=260)
        at = rect.bottomLeft().toTuple()
        ink.text(at, self._footer(grams, scene), self.theme.muted, anchor=(0, 1), room=rect.width())

    def _draw_matrix(
        self, ink: Ink, grams: Grams, scene: Scene, matrix: Matrix, square: QRectF
    ) -> None:
        scale = self.theme.scale
        title = matrix.kernel.short_text
        if grams.test and grams.test.whole:
            title = f"K of the {counted(len(grams.order), 'marked point')}"
        elif grams.test or grams.is_alone:
            title = "The Gram matrix K"
        above = 13 + (HEADINGS if _has_numbers(grams) else 0)
        at = (square.left(), square.top() - above * scale)
        ink.text(at, title, bold=True, room=square.width() + BAR_WIDTH * scale)
        if _has_numbers(grams):
            a = grams.test.length.a if grams.test and grams.test.length else None
            draw_numbered(ink, square, matrix.values, scene.points.ids[grams.order], a)
            return
        ink.cells(matrix.pixels, square)
        ink.box(square, edge=self.theme.rule)
        draw_colour_bar(ink, square, matrix.scale)
        self._draw_blocks(ink, grams, scene, matrix, square)

    def _footer(self, grams: Grams, scene: Scene) -> str:
        if cell := self._hovered_cell():
            value = fixed(grams.matrices[cell.matrix].values[cell.row, cell.column], 6)
            i, j = self._hovered_ids()
            return f"k(point {i}, point {j}) = {value}"
        count = len(grams.test.whole.values if grams.test and grams.test.whole else grams.order)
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
            has_means = size > 20 * scale and not grams.is_alone
            for j in np.flatnonzero(np.diff(edges) > 40 * scale) if has_means else ():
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
