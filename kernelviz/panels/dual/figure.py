"""The dual representation: Φ, K = ΦΦᵀ, a and w = Φᵀa."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent

from kernelviz.analysis.colouring import ColourScale, shade_regions
from kernelviz.drawing.bars import bar_sides
from kernelviz.drawing.figure import ResultFigure
from kernelviz.drawing.gestures import Drag
from kernelviz.drawing.ink import Ink
from kernelviz.drawing.matrix import write_cells
from kernelviz.drawing.sheet import Sheet, draw_sheet
from kernelviz.drawing.text import named
from kernelviz.maths.arrays import Floats
from kernelviz.maths.notation import counted, fixed
from kernelviz.panels.dual.analysis import (
    INFINITELY_MANY,
    MAX_SHOWN,
    Duality,
    DualityRequest,
    TwoMaps,
)
from kernelviz.panels.dual.approximation import Approximation
from kernelviz.panels.dual.bumps import BumpView, shows_bumps
from kernelviz.panels.dual.convergence import Convergence
from kernelviz.panels.dual.readout import (
    lists_weights,
    write_account,
    write_approximation,
    write_weights,
)
from kernelviz.scene.choices import score_index
from kernelviz.scene.scene import Scene

WIDE = 520  # pixels from which the four parts fit in one row
TWO_SHEETS = 600  # pixels from which the weights fit beside the words
GAP = 22
HEAD = 38  # the room for a title and a subtitle
PLOTS_SHARE = 0.66  # of the room below the four parts


def _is_plain(scene: Scene) -> bool:
    return scene.options.dual_view == "matrices"


def _titles(found: Duality, is_plain: bool) -> list[tuple[str, str]]:
    """The title and the subtitle of Φ, K, a and w."""
    N = len(found.fit.model.points)
    M = len(found.feature_names)
    some = f", {len(found.a)} shown" if len(found.a) < N else ""
    if is_plain:
        return [
            ("φ(xₙ)", f"each point's features{some}"),
            ("K", "the rows' dot products"),
            ("a", f"{counted(N, 'weight')}, one for each point"),
            ("w = Σ aₙ φ(xₙ)", f"{counted(M, 'weight')}, one for each feature" if M else ""),
        ]
    return [
        ("Φ", f"{N:,} × {M:,}{some}" if M else "not available"),
        ("K = ΦΦᵀ", f"{N:,} × {N:,}{some}"),
        ("a", "a weight per point"),
        ("w = Φᵀa", "a weight per feature" if M else "not available"),
    ]


def _fourier_titles(found: Duality, fourier: Approximation, M: int) -> list[tuple[str, str]]:
    N = len(found.fit.model.points)
    part = ", in part" if max(N, M) > MAX_SHOWN else ""
    return [
        ("Φ", f"{N:,} × {M:,}{part}"),
        ("K ≈ ΦΦᵀ", "K above, ΦΦᵀ below"),
        ("a", "a weight per point"),
        (
            "w ≈ Φᵀa" if fourier.is_refitted else "w = Φᵀa",
            f"{MAX_SHOWN} of {M:,} weights" if M > MAX_SHOWN else "a weight per feature",
        ),
    ]


class DualFigure(ResultFigure[Duality]):
    """The number of random features is the current scene's, since a result holds every M."""

    name = "dual"
    title = "Dual"
    needs_kernel = True
    export_size = (1000, 520)

    def build(self) -> None:
        self.feed = self.new_feed(lambda s: None if shows_bumps(s) else self.request_for(s))
        self._convergence = Convergence(self.new_plot)
        self.bumps = BumpView(self)
        self.parts: list[QRectF] = []  # where Φ, K, a and w were last drawn, with their titles

    def request_for(self, scene: Scene) -> DualityRequest:
        return DualityRequest(scene.problem, score_index(scene), scene.plane, _is_plain(scene))

    def caption(self) -> str:
        scene = self.current
        if shows_bumps(scene) and not scene.options.solved_heights:
            return self.with_scaling(f"heights set by hand · {scene.kernel.short_text}")
        return super().caption()

    def draw(self, ink: Ink, rect: QRectF) -> None:
        self.parts = []
        if shows_bumps(self.current):
            self.bumps.draw(ink, rect)
        else:
            super().draw(ink, rect)

    def press(self, event: QMouseEvent) -> Drag | None:
        is_left = event.button() == Qt.MouseButton.LeftButton
        return self.bumps.grab(event.position()) if is_left else None

    def hover(self, at: QPointF | None) -> None:
        can_grab = at is not None and self.bumps.grab(at) is not None
        cursor = Qt.CursorShape.OpenHandCursor if can_grab else Qt.CursorShape.ArrowCursor
        self.viewport().setCursor(cursor)

    def key(self, event: QKeyEvent) -> bool:
        return self.bumps.key(event)

    def _cells(self, rect: QRectF, found: Duality) -> tuple[list[QRectF], QRectF]:
        """The places of Φ, K, a and w, in one row of four or two of two, and the room below."""
        gap = GAP * self.theme.scale
        head = HEAD * self.theme.scale
        if _is_plain(self.current):
            columns = 2
            share = 0.485
        elif rect.width() > max(1.1 * rect.height(), WIDE * self.theme.scale):
            columns = 4
            share = 0.44 if found.fourier else 0.5
        else:
            columns = 2
            share = 0.21 if found.fourier else 0.24 if lists_weights(found) else 0.3
        width = (rect.width() - gap * (columns - 1)) / columns
        height = min((1.5 if _is_plain(self.current) else 1) * width + head, rect.height() * share)
        first = QRectF(rect.left(), rect.top(), width, height)
        places = (divmod(index, columns) for index in range(4))
        cells = [
            first.translated(column * (width + gap), row * (height + gap / 2))
            for row, column in places
        ]
        return cells, rect.adjusted(0, cells[-1].bottom() - rect.top() + gap, 0, 0)

    def _plots_and_words(self, below: QRectF) -> tuple[QRectF, QRectF]:
        """Side by side, or else one above the other."""
        gap = GAP * self.theme.scale
        plots = QRectF(below)
        if below.width() > TWO_SHEETS * self.theme.scale:
            plots.setWidth(PLOTS_SHARE * below.width())
            return plots, below.adjusted(plots.width() + 1.5 * gap, 0, 0, 0)
        plots.setHeight(0.56 * below.height())
        return plots, below.adjusted(0, plots.height() + gap / 4, 0, 0)

    def arrange(self, rect: QRectF) -> None:
        self.bumps.arrange(rect)
        found = self.feed.value
        if found and found.fourier and not shows_bumps(self.current):
            plots, _ = self._plots_and_words(self._cells(rect, found)[1])
            self._convergence.place(plots, found, found.fourier)
        else:
            self._convergence.hide()

    def _titled(self, ink: Ink, cells: list[QRectF], titles: list[tuple[str, str]]) -> list[QRectF]:
        """Write the titles, and return the room under each."""
        scale = self.theme.scale
        width = cells[0].width()
        self.parts = cells
        for cell, (title, subtitle) in zip(cells, titles, strict=True):
            ink.text((cell.left(), cell.top() + 8 * scale), title, bold=True, size=1.05, room=width)
            at = (cell.left(), cell.top() + 25 * scale)
            ink.text(at, subtitle, self.theme.muted, size=0.88, room=width)
        design, gram, dual, primal = (cell.adjusted(0, HEAD * scale, 0, 0) for cell in cells)
        gram.setWidth(min(gram.width(), 1.15 * gram.height()))
        return [design, gram, dual, primal]

    def _draw_approximation(
        self, ink: Ink, rect: QRectF, found: Duality, fourier: Approximation, scene: Scene
    ) -> None:
        M = fourier.count_for(self.current.options.fourier_features)
        trial = fourier.trials[M]
        cells, below = self._cells(rect, found)
        design, gram, dual, primal = self._titled(ink, cells, _fourier_titles(found, fourier, M))
        self._heat(ink, design, trial.Phi[:, :MAX_SHOWN])
        halves = np.triu(found.K) + np.tril(trial.Phi @ trial.Phi.T, -1)
        peak = found.K.max()  # K's own scale in both signs, so that it holds still as M grows
        self._heat(ink, gram, halves, ColourScale(np.array([-peak, peak]), self.theme.is_dark))
        self._bars(ink, dual, found.a, [], self.theme.second)
        self._bars(ink, primal, trial.w[:MAX_SHOWN], [], self.theme.first)
        self._convergence.draw(ink, found, fourier, M, scene)
        account = partial(write_approximation, found=found, fourier=fourier, count=M, scene=scene)
        draw_sheet(ink, self._plots_and_words(below)[1], account, least=270, most=1.1)

    def draw_result(self, ink: Ink, rect: QRectF, found: Duality, scene: Scene) -> None:
        if found.fourier:
            self._draw_approximation(ink, rect, found, found.fourier, scene)
            return
        scale = self.theme.scale
        gap = GAP * scale
        cells, below = self._cells(rect, found)
        design, gram, dual, primal = self._titled(ink, cells, _titles(found, _is_plain(scene)))
        self._heat(ink, gram, found.K)
        self._bars(ink, dual, found.a, [], self.theme.second)
        if found.Phi is not None and found.w is not None:
            self._heat(ink, design, found.Phi)
            self._bars(ink, primal, found.w, found.feature_names, self.theme.first)
        else:
            words = "infinitely many" if found.no_features == INFINITELY_MANY else "not listed"
            for empty in (design, primal):
                ink.box(empty, self.theme.chrome)
                ink.text(empty.center().toTuple(), words, self.theme.muted, anchor=(0.5, 0.5))
        if _is_plain(scene):
            return
        account = partial(write_account, found=found, scene=scene)
        weights = partial(write_weights, found=found)
        if found.maps:
            below = self._maps(ink, below, found.maps, scene)
        elif lists_weights(found) and rect.width() > TWO_SHEETS * scale:
            half = (below.width() + 2 * gap) / 2
            draw_sheet(ink, below.adjusted(half, 0, 0, 0), weights, least=270)
            draw_sheet(ink, below.adjusted(0, 0, -half, 0), account, least=270)
            return

        def write_both(sheet: Sheet) -> None:
            account(sheet)
            weights(sheet)

        draw_sheet(ink, below, write_both, least=200 if found.maps else 270)

    def _heat(
        self, ink: Ink, rect: QRectF, values: Floats, scale: ColourScale | None = None
    ) -> None:
        scale = scale or ColourScale(values, self.theme.is_dark)
        ink.cells(scale.heat(values), rect)
        ink.box(rect, edge=self.theme.rule)
        width = rect.width() / values.shape[1]
        height = rect.height() / len(values)
        if width > 30 * self.theme.scale and height > 13 * self.theme.scale:
            size = 0.88 if width > 44 * self.theme.scale else 0.74
            write_cells(ink, rect, values, scale, size, lambda v: ink.rounded(v, width - 4, size))

    def _bars(
        self, ink: Ink, rect: QRectF, values: Floats, names: Sequence[str], shade: str
    ) -> None:
        scale = self.theme.scale
        height = min(rect.height() / len(values), 60 * scale)
        numbers = [fixed(value, 3) for value in values]
        gutter = max(46 * scale, *(ink.width_of(number, 0.88) for number in numbers)) + 6 * scale
        has_numbers = height >= ink.metrics(0.88).height() and gutter < 0.65 * rect.width()
        left = rect.left() + (0.3 * rect.width() if names and has_numbers else 0)
        width = rect.right() - left - (gutter if has_numbers else 0)
        low = min(float(values.min()), 0)
        high = max(float(values.max()), 0)
        unit = width / ((high - low) or 1)
        zero = left - low * unit
        for index, (top, bottom) in enumerate(bar_sides(rect.top(), height, len(values))):
            if values[index]:
                ink.box(QRectF(zero, top, values[index] * unit, bottom - top), shade)
            y = (top + bottom) / 2
            if has_numbers:
                ink.text((rect.right(), y), numbers[index], anchor=(1, 0.5), size=0.88)
            if has_numbers and names:
                ink.text((rect.left(), y), named(names[index]), size=0.88, room=0.3 * rect.width())
        ink.line(
            [(zero, rect.top()), (zero, rect.top() + height * len(values))], self.theme.muted, 0.7
        )

    def _maps(self, ink: Ink, rect: QRectF, maps: TwoMaps, scene: Scene) -> QRectF:
        """Draw the two maps at the left of `rect`, and return the room that is left."""
        head = 20 * self.theme.scale
        side = max(0, min(rect.height() - head, 0.23 * rect.width()))
        for index, (title, labels) in enumerate(
            (("from k", maps.by_kernel), ("from φ", maps.by_features))
        ):
            square = QRectF(rect.left() + index * (side + 8), rect.top() + head, side, side)
            ink.text((square.left(), rect.top() + head / 2), title, bold=True, room=side)
            pixels = shade_regions(
                labels, np.ones(labels.shape), self.theme.colours(scene), 1, self.theme.is_dark
            )
            ink.cells(pixels, square)
            ink.box(square, edge=self.theme.rule)
        return rect.adjusted(2 * side + 24, 0, 0, 0)
