"""The dual representation: Φ, K = ΦΦᵀ, a and w = Φᵀa."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QRectF

from kernelviz.analysis.colouring import ColourScale
from kernelviz.analysis.request import Request
from kernelviz.drawing.bars import bar_sides
from kernelviz.drawing.figure import Figure
from kernelviz.drawing.ink import Ink
from kernelviz.drawing.sheet import Sheet, draw_sheet
from kernelviz.drawing.text import named
from kernelviz.maths.arrays import Floats
from kernelviz.maths.notation import counted, fixed
from kernelviz.panels.dual.analysis import MAP_SIDE, Duality, DualityRequest, TwoMaps

MAX_WEIGHTS = 6


class DualFigure(Figure):
    name = "dual"
    title = "Dual"
    export_size = (1000, 520)

    def requests(self) -> dict[str, Request]:
        scene = self.current
        return {
            "main": DualityRequest(scene.problem, scene.options.score, self.theme.colours(scene))
        }

    def draw(self, ink: Ink, rect: QRectF) -> None:
        found: Duality = self.outcome()
        scale, is_wide = (
            self.theme.scale,
            rect.width() > max(1.1 * rect.height(), 520 * self.theme.scale),
        )
        gap, head = 22 * scale, 38 * scale
        columns = 4 if is_wide else 2
        width = (rect.width() - gap * (columns - 1)) / columns
        height = min(
            width + head, rect.height() * (0.5 if is_wide else 0.24 if found.primal else 0.3)
        )
        cells = [
            QRectF(
                rect.left() + i % columns * (width + gap),
                rect.top() + i // columns * (height + gap / 2),
                width,
                height,
            )
            for i in range(4)
        ]
        N, M = len(found.fit.model.points), len(found.feature_names)
        some = f", {len(found.a)} shown" if len(found.a) < N else ""
        titles = [
            ("Φ", f"{N:,} × {M or '∞'}{some}" if M else "not available"),
            ("K = ΦΦᵀ", f"{N:,} × {N:,}{some}"),
            ("a", "a weight per point"),
            ("w = Φᵀa", "a weight per feature" if M else "not available"),
        ]
        for cell, (title, subtitle) in zip(cells, titles, strict=True):
            ink.text((cell.left(), cell.top() + 8 * scale), title, bold=True, size=1.05, room=width)
            ink.text(
                (cell.left(), cell.top() + 25 * scale),
                subtitle,
                self.theme.muted,
                size=0.88,
                room=width,
            )
        design, gram, dual, primal = (cell.adjusted(0, head, 0, 0) for cell in cells)
        gram.setWidth(min(gram.width(), 1.15 * gram.height()))
        self._heat(ink, gram, found.K)
        self._bars(ink, dual, found.a, [], self.theme.second)
        if found.Phi is not None and found.w is not None:
            self._heat(ink, design, found.Phi)
            self._bars(ink, primal, found.w, found.feature_names, self.theme.first)
        else:
            for empty in (design, primal):
                ink.box(empty, self.theme.chrome)
                ink.text(empty.center().toTuple(), "no φ", self.theme.muted, anchor=(0.5, 0.5))
        below = rect.adjusted(0, cells[-1].bottom() - rect.top() + gap, 0, 0)
        if found.maps:
            below = self._maps(ink, below, found.maps)
        elif found.primal and rect.width() > 600 * scale:
            half = (below.width() + 2 * gap) / 2
            draw_sheet(ink, below.adjusted(half, 0, 0, 0), self._write_weights, least=270)
            draw_sheet(ink, below.adjusted(0, 0, -half, 0), self._write, least=270)
            return

        def write_all(sheet: Sheet) -> None:
            self._write(sheet)
            self._write_weights(sheet)

        draw_sheet(ink, below, write_all, least=200 if found.maps else 270)

    def _heat(self, ink: Ink, rect: QRectF, values: Floats) -> None:
        scale = ColourScale(values)
        ink.cells(scale.heat(values), rect)
        ink.box(rect, edge=self.theme.rule)
        width, height = rect.width() / values.shape[1], rect.height() / len(values)
        if width > 30 * self.theme.scale and height > 13 * self.theme.scale:
            size = 0.88 if width > 44 * self.theme.scale else 0.74
            for (i, j), value in np.ndenumerate(values):
                at = (rect.left() + (j + 0.5) * width, rect.top() + (i + 0.5) * height)
                shade = "#ffffff" if abs(value) > 0.55 * scale.high else "#1d2433"
                words = ink.rounded(float(value), width - 4, size)
                ink.text(at, words, shade, anchor=(0.5, 0.5), size=size, room=width - 3)

    def _bars(
        self, ink: Ink, rect: QRectF, values: Floats, names: Sequence[str], shade: str
    ) -> None:
        height, scale = min(rect.height() / len(values), 60 * self.theme.scale), self.theme.scale
        numbers = [fixed(value, 3) for value in values]
        gutter = max(46 * scale, *(ink.width_of(number, 0.88) for number in numbers)) + 6 * scale
        has_numbers = height >= ink.metrics(0.88).height() and gutter < 0.65 * rect.width()
        left = rect.left() + (0.3 * rect.width() if names and has_numbers else 0)
        width = rect.right() - left - (gutter if has_numbers else 0)
        low, high = min(float(values.min()), 0), max(float(values.max()), 0)
        unit = width / ((high - low) or 1)
        zero = left - low * unit
        for index, (top, bottom) in enumerate(bar_sides(rect.top(), height, len(values))):
            if values[index]:
                ink.box(QRectF(zero, top, values[index] * unit, bottom - top), shade)
            y = (top + bottom) / 2
            if has_numbers:
                ink.text((rect.right(), y), numbers[index], anchor=(1, 0.5), size=0.88)
            if has_numbers and names:
                ink.text((rect.left(), y), names[index], size=0.88, room=0.3 * rect.width())
        ink.line(
            [(zero, rect.top()), (zero, rect.top() + height * len(values))], self.theme.muted, 0.7
        )

    def _maps(self, ink: Ink, rect: QRectF, maps: TwoMaps) -> QRectF:
        """Draw the two maps at the left of `rect`, and return the room that is left."""
        head = 20 * self.theme.scale
        side = max(0, min(rect.height() - head, 0.23 * rect.width()))
        for index, (title, pixels) in enumerate(
            (("from k", maps.by_kernel), ("from φ", maps.by_features))
        ):
            square = QRectF(rect.left() + index * (side + 8), rect.top() + head, side, side)
            ink.text((square.left(), rect.top() + head / 2), title, bold=True, room=side)
            ink.cells(pixels, square)
            ink.box(square, edge=self.theme.rule)
        return rect.adjusted(2 * side + 24, 0, 0, 0)

    def _write(self, sheet: Sheet) -> None:
        found: Duality = self.outcome()
        N, M = len(found.fit.model.points), len(found.feature_names)
        names = [
            named(self.current.classes[side].name)
            for side in found.score.sides
            if side < len(self.current.classes)
        ]
        if names:
            sheet.note(f"The score of {names[0]} against {[*names, 'the rest'][1]}.")
        if found.no_features:
            sheet.formula(r"y(x) = w^\top\varphi(x) = \sum_n a_n\, k(x, x_n)")
            sheet.text(found.no_features)
        elif found.maps:
            sheet.formula(r"c_k = \frac{1}{N_k}\sum_i \varphi(x_i)")
            sheet.text(
                f"The nearest centroid found twice: through k alone, and by plain distances among "
                f"{counted(M, 'feature')}. Of {MAP_SIDE**2:,} pixels, "
                f"{found.maps.differing:,} differ."
            )
        elif found.cancels:
            sheet.formula(r"w^\top\varphi(x) = \sum_n a_n\, k(x, x_n)")
            sheet.text(
                "Here the terms of Φᵀa cancel to less than their rounding, so the model is solved "
                "in the primal, and w is from there."
            )
        elif found.primal and found.w is not None:
            sheet.formula(
                r"w = (\Phi^\top\Phi + \lambda I)^{-1}\Phi^\top t \qquad a = (K + \lambda I)^{-1} t"
            )
            costs = (found.primal.primal_cost, found.primal.dual_cost)
            sheet.table(
                [
                    ("", "primal, w", "dual, a"),
                    ("System", f"{M:,} × {M:,}", f"{N:,} × {N:,}"),
                    ("Cost J", *(fixed(cost, 6) for cost in costs)),
                ]
            )
            sheet.gap()
            sheet.value("J(w) − J(a)", fixed(costs[0] - costs[1]))
            sheet.value("Largest |w − Φᵀa|", fixed(float(np.abs(found.primal.w - found.w).max())))
            sheet.gap()
        else:
            sheet.formula(r"w^\top\varphi(x) = \sum_n a_n\, k(x, x_n)")
            sheet.note("Choose a ridge method to see the primal solved separately.")

    def _write_weights(self, sheet: Sheet) -> None:
        found: Duality = self.outcome()
        if found.primal and found.w is not None and not found.cancels:
            weights = zip(found.feature_names, found.primal.w, found.w, strict=True)
            rows = [(name, fixed(own, 6), fixed(derived, 6)) for name, own, derived in weights]
            sheet.table([("feature", "w, solved alone", "Φᵀa"), *rows[:MAX_WEIGHTS]], first=0.26)
            if len(rows) > MAX_WEIGHTS:
                sheet.note(f"and {len(rows) - MAX_WEIGHTS:,} more")
