"""The model's formulas and figures."""

from typing import TypeVar

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QWheelEvent

from kernelviz.analysis.mercer import MercerRequest
from kernelviz.analysis.request import Notice
from kernelviz.analysis.summary import own_model_note, what_was_fitted
from kernelviz.analysis.validation import MAX_POINTS, Validation, ValidationRequest
from kernelviz.drawing.feed import Feed
from kernelviz.drawing.figure import Figure
from kernelviz.drawing.ink import Ink
from kernelviz.drawing.markers import Marker
from kernelviz.drawing.sheet import Sheet, draw_sheet
from kernelviz.drawing.text import named
from kernelviz.maths.arrays import Ints
from kernelviz.maths.capabilities import Projection
from kernelviz.maths.methods import Method
from kernelviz.maths.notation import fixed
from kernelviz.maths.validation import FOLDS
from kernelviz.panels.model.analysis import Summary, SummaryRequest
from kernelviz.panels.model.rows import has_scaled_units, rows_of
from kernelviz.scene.knobs import latex_terms
from kernelviz.scene.scene import Scene

MAX_CONFUSION = 8  # classes
NAME_SHARE = 0.3  # of the confusion matrix's width
LISTED_MISTAKES = 5
ONE_LINE = 45  # characters of LaTeX up to which a kernel's terms share a line
SCALED = "All but the errors are in standardised units."
AWAITED = "…"

T = TypeVar("T")


def _validation_rows(found: Validation | None, method: Method) -> list[tuple[str, str]]:
    """The titles stand while the numbers are awaited, so that nothing moves when they come."""
    if method.task == "regression":
        titles = ["Cross-validated RMSE", "RMSE of predicting the mean"]
    else:
        titles = ["Cross-validated error", "Majority baseline error", "Balanced accuracy"]
    if method.is_balanced:
        titles.append("Balanced error")  # which `tuning` then judges by
    if found is None:
        return [(title, AWAITED) for title in titles]
    if found.balanced_error is None:
        numbers = [fixed(found.error), fixed(found.baseline)]
    else:
        shares = (found.error, found.baseline, 1 - found.balanced_error, found.balanced_error)
        numbers = [f"{share:.1%}" for share in shares[: len(titles)]]
    return list(zip(titles, numbers, strict=True))


def _validation_note(found: Validation | None, scene: Scene) -> str:
    how = "leave-one-out" if scene.method.has_closed_form else f"{FOLDS} folds"
    total = len(scene.problem.training)
    if found is None or found.points == total:
        return f"From {how} of the training points."
    some = "a sample of " if total > MAX_POINTS else ""
    return f"From {how} of {some}{found.points:,} of the {total:,} training points."


class ModelFigure(Figure):
    name = "model"
    title = "Model"
    export_size = (420, 320)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # so that it scrolls the panel

    def build(self) -> None:
        self.summary = self.new_feed(lambda scene: SummaryRequest(scene.problem))
        self.mercer = self.new_feed(MercerRequest.if_in_doubt)
        self.validation = self.new_feed(ValidationRequest.if_it_applies, is_minor=True)

    def shown_of(self, scene: Scene) -> object:
        return super().shown_of(scene), self._validation_of(scene) is None

    def accept(self, feed: Feed[T], scene: Scene, answer: T | Notice) -> None:
        if answer is not None:  # a cross-validation has only begun, which is worth no repaint
            super().accept(feed, scene, answer)
            self.present(self.current, self.focus)  # so that it notes what is now shown

    def _validation_of(self, scene: Scene) -> Validation | str | None:
        """The latest one, unless it is of another model."""
        result = self.validation.result
        return result.value if result and result.scene.problem == scene.problem else None

    def natural_height(self) -> float:
        scene = self.current
        rows = scene.method.components
        if scene.method.has_slack:
            rows += 8  # the machine's details
        if scene.method.has_likelihood:
            rows += 5  # its terms
        if scene.points.held_out.any():
            rows += min(len(scene.classes), MAX_CONFUSION) + 3  # the confusion matrix
        if ValidationRequest.if_it_applies(scene):
            rows += 7  # the cross-validation
        if not scene.kernel.is_mercer:
            rows += 4  # the verdict on the kernel
        if not scene.method.has_kernel:
            rows += 3  # the note on the user's model
        if scene.ignores_classes:
            rows += 3  # the note on what was fitted
        return (95 + 28 * len(scene.kernel.terms()) + 15 * rows) * self.theme.scale

    def draw(self, ink: Ink, rect: QRectF) -> None:
        draw_sheet(ink, rect, self._write, least=230, most=1.25 if ink.still else 1)

    def _write(self, sheet: Sheet) -> None:
        scene = self.current
        if scene.method.has_kernel:
            self._write_formulas(sheet, scene)
        else:
            sheet.text(named(str(scene.method)))
            sheet.note(own_model_note(scene))
        sheet.rule()
        if self.summary.result:
            self._write_summary(sheet, *self.summary.result)
        elif self.summary.notice:
            sheet.note(self.summary.notice)
        if scene.ignores_classes:
            sheet.note(what_was_fitted(scene))
        if mercer := self.mercer.value:
            sheet.rule()
            sheet.text(
                mercer.verdict, self.theme.bad if len(mercer.witnesses) else self.theme.muted
            )

    def _write_formulas(self, sheet: Sheet, scene: Scene) -> None:
        terms = latex_terms(scene.setting)
        terms = [" + ".join(terms)] if sum(map(len, terms)) < ONE_LINE else terms
        for index, term in enumerate(terms):
            sheet.formula(("+\\ " if index else "k(x,y) = ") + term)
        sheet.formula(scene.method.formula, size=0.92)

    def _write_summary(self, sheet: Sheet, summary: Summary, scene: Scene) -> None:
        main, details = rows_of(summary)
        for title, words in main:
            sheet.value(title, words)
        if details:
            sheet.gap(0.25)
        for title, words in details:
            sheet.value(title, words, self.theme.muted)
        if has_scaled_units(summary):
            sheet.note(SCALED)
        if ValidationRequest.if_it_applies(scene):
            self._write_validation(sheet, scene)
        model = summary.fit.model
        if isinstance(model, Projection):
            shares = model.eigenvalues / (model.total_variance or 1)
            rows = [
                (str(j), fixed(e, 3), f"{s:.1%}")
                for j, (e, s) in enumerate(zip(model.eigenvalues, shares, strict=True), 1)
            ]
            sheet.table([("component", "eigenvalue", "variance"), *rows])
        if summary.confusion is not None:
            sheet.gap()
            self._write_confusion(sheet, summary.confusion, scene)

    def _write_validation(self, sheet: Sheet, scene: Scene) -> None:
        is_current = scene.problem == self.current.problem
        found = self._validation_of(scene) if is_current else None
        sheet.rule()
        if isinstance(found, str):
            sheet.note(found)
            return
        for title, words in _validation_rows(found, scene.method):
            sheet.value(title, words)
        sheet.note(_validation_note(found, scene))

    def _write_confusion(self, sheet: Sheet, counts: Ints, scene: Scene) -> None:
        """The whole matrix or, if there is no room for it, the commonest mistakes."""
        names = [named(category.name) for category in scene.classes]
        used = np.flatnonzero(counts.sum(axis=1) + counts.sum(axis=0)[:-1]).tolist()
        columns = [*used, -1] if counts[:, -1].any() else used
        matrix = [
            ["", *(names[j] if j >= 0 else "tie" for j in columns)],
            *([names[i], *(str(counts[i, j]) for j in columns)] for i in used),
        ]
        is_hopeless = sheet.is_smallest and not sheet.has_room_for(matrix, NAME_SHARE)
        if len(used) <= MAX_CONFUSION and not is_hopeless:
            sheet.note("Held-out points: true class down, predicted across.")
            markers = [Marker.of(scene, i, self.theme) for i in used]
            sheet.table(matrix, markers, NAME_SHARE, is_square=True)
            return
        mistakes = counts[:, :-1] * (1 - np.eye(len(counts), dtype=int))
        worst = np.transpose(
            np.unravel_index(np.argsort(-mistakes, axis=None)[:LISTED_MISTAKES], mistakes.shape)
        )
        rows = [(names[i], names[j], str(mistakes[i, j])) for i, j in worst if mistakes[i, j]]
        if rows:
            sheet.note("The commonest mistakes on held-out points.")
            sheet.table([("true", "taken for", "times"), *rows])
