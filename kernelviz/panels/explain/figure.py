"""Why the probe gets its prediction."""

import numpy as np
from PySide6.QtCore import QRectF

from kernelviz.analysis.outcomes import outcomes
from kernelviz.analysis.request import Request
from kernelviz.drawing.figure import Figure
from kernelviz.drawing.ink import Ink
from kernelviz.drawing.markers import BAND, Marker
from kernelviz.drawing.sheet import Sheet, draw_sheet
from kernelviz.drawing.text import named
from kernelviz.maths.arrays import Floats
from kernelviz.maths.capabilities import NearestMean
from kernelviz.maths.models import Classifier
from kernelviz.maths.notation import counted, fixed
from kernelviz.panels.explain.analysis import Explanation, ExplanationRequest

MAX_CLASSES = 3


class ExplainFigure(Figure):
    name = "explain"
    title = "Explain"
    export_size = (480, 560)

    def requests(self) -> dict[str, Request]:
        scene = self.current
        return {"main": ExplanationRequest(scene.problem, scene.probe, scene.options.component)}

    def draw(self, ink: Ink, rect: QRectF) -> None:
        draw_sheet(ink, rect, self._write, least=320)

    def _name(self, label: int) -> str:
        known = outcomes(self.outcome().fit.problem.method, self.current.classes)
        return named(known[label].name) if label < len(known) else ""

    def _marker(self, label: int) -> Marker:
        fitted = self.outcome().fit
        if fitted.classifies:
            return Marker.of(self.current, label, self.theme)
        colour = outcomes(fitted.problem.method, self.current.classes)[label].colour
        return Marker(BAND, colour or self.theme.muted)

    def _write(self, sheet: Sheet) -> None:
        found: Explanation = self.outcome()
        x, y = (fixed(value, 2) for value in found.probe)
        place = x if found.fit.problem.is_regression else f"({x}, {y})"
        sheet.text(f"At x = {place}: {self._verdict(found)}", bold=True, size=1.05)
        if found.distance_terms is not None:
            self._write_distances(sheet, found, found.distance_terms)
        else:
            self._write_sum(sheet, found)
        if found.is_far:
            sheet.gap()
            sheet.text(self._far_away(found), self.theme.third)

    def _verdict(self, found: Explanation) -> str:
        method = found.fit.problem.method
        if method.task == "regression":
            return f"the curve is at {fixed(found.prediction)}"
        if method.components:
            return f"component {self.current.options.component + 1} is {fixed(found.prediction)}"
        if found.prediction < 0:
            return "a tie"
        name = self._name(int(found.prediction))
        return f"class {name}" if found.fit.classifies else name

    def _ranked(self, found: Explanation) -> list[tuple[int, int]]:
        """The leading classes, winner first: each as the model's number and the scene's."""
        model = found.fit.model
        assert isinstance(model, Classifier) and found.standings is not None
        labels = found.fit.scene_labels(np.arange(len(model.classes)))
        order = np.lexsort((-found.standings, labels != found.sides[0]))[:MAX_CLASSES]
        return [(int(own), int(labels[own])) for own in order]

    def _write_distances(self, sheet: Sheet, found: Explanation, terms: Floats) -> None:
        sheet.formula(NearestMean.distance_formula)
        ranked, running = self._ranked(found), np.cumsum(terms, axis=0)
        span = (float(running.min()), float(running.max()))
        for own, label in sorted(ranked):
            marker, nearest = self._marker(label), label == found.prediction
            sheet.rule(0.3)
            sheet.value(self._name(label), "nearest" * nearest, bold=True, marker=marker)
            for name, term, end in zip(
                NearestMean.term_names, terms[:, own], running[:, own], strict=True
            ):
                sheet.bar(name, [(end - term, end, self.theme.rule)], span, term)
            total = running[-1, own]
            sheet.bar("distance²", [(0, total, marker.colour)], span, total, bold=nearest)
        sheet.rule()
        if (others := terms.shape[1] - len(ranked)) > 0:
            sheet.note(f"{counted(others, 'further class')} not shown.")
        leaders = ", ".join(str(index + 1) for index in found.leaders)
        sheet.note(f"The points of {self._name(found.sides[0])} that count most: {leaders}.")

    def _write_sum(self, sheet: Sheet, found: Explanation) -> None:
        model, problem = found.fit.model, found.fit.problem
        sheet.formula(r"f(x) = \sum_n a_n\, k(x, x_n)" + " + b" * (found.bias != 0))
        if found.sides:
            against = self._name(found.sides[1]) if len(found.sides) > 1 else "the rest"
            sheet.note(f"f is positive for {self._name(found.sides[0])} against {against}.")
        terms = found.weights * found.kernel_values
        rows = [
            (str(index + 1), fixed(a), fixed(k), fixed(term))
            for index, a, k, term in zip(
                found.leaders, found.weights, found.kernel_values, terms, strict=True
            )
        ]
        markers = [
            Marker.of(self.current, int(problem.points.labels[i]), self.theme)
            for i in found.leaders
        ]
        sheet.table([("point n", "aₙ", "k(x, xₙ)", "aₙ k(x, xₙ)"), *rows], markers, first=0.2)
        sheet.rule()
        parts = [("these terms", float(terms.sum())), ("all the others", found.rest)]
        parts += [("b", found.bias)] * (found.bias != 0)
        running = np.cumsum([value for _, value in parts])
        span = (float(running.min()), float(running.max()))
        for (name, value), end in zip(parts, running, strict=True):
            sheet.bar(name, [(end - value, end, self.theme.rule)], span, value)
        shade = self._marker(found.sides[0]).colour if found.sides else self.theme.first
        sheet.bar("f(x)", [(0, found.total, shade)], span, found.total, bold=True)
        sheet.gap()
        centre, spread = problem.target_scale.centre, problem.target_scale.spread
        if problem.is_regression and problem.scaling.standard:
            sheet.value(f"f(x) × {spread:.5g} + {fixed(centre)}", fixed(found.prediction))
        if found.std is not None:
            sheet.value("Standard deviation", fixed(found.std * spread))
        if isinstance(model, Classifier) and found.standings is not None and len(model.classes) > 2:
            self._write_standings(sheet, found, found.standings, model.pairwise)

    def _write_standings(
        self, sheet: Sheet, found: Explanation, standings: Floats, votes: bool
    ) -> None:
        for own, label in self._ranked(found):
            standing = counted(int(standings[own]), "vote") if votes else fixed(standings[own])
            sheet.value(self._name(label), standing, marker=self._marker(label))
        if votes and (standings == standings.max()).sum() > 1:
            sheet.note("The votes are level, so the larger sum of all a class's scores decides.")

    def _far_away(self, found: Explanation) -> str:
        opening = "Far from all points every k(x, xᵢ) is nearly 0, so "
        if found.distance_terms is not None and found.prediction >= 0:
            norms = found.distance_terms[2]
            if (norms <= norms.min() * (1 + 1e-12)).sum() == 1:
                return opening + (
                    "the last term, ‖cₖ‖², is what counts. It is least for the most spread-out "
                    "class, whose centroid lies nearest the origin of feature space."
                )
        elif found.bias:
            return opening + "only b is left."
        if found.fit.classifies:
            return opening + "the largest of these tiny terms, from the nearest points, decide."
        return opening + "f falls back to 0."
