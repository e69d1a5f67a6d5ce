"""An explanation as words, a table and bars."""

from dataclasses import dataclass

import numpy as np

from kernelviz.analysis.centroids import centroids_on_canvas
from kernelviz.analysis.explanation import Explanation
from kernelviz.analysis.outcomes import outcomes
from kernelviz.analysis.squared_length import sum_or_zero
from kernelviz.drawing.markers import BAND, Marker
from kernelviz.drawing.sheet import Sheet
from kernelviz.drawing.text import named
from kernelviz.drawing.theme import Theme
from kernelviz.maths.arrays import Floats
from kernelviz.maths.capabilities import NearestMean
from kernelviz.maths.models import Classifier
from kernelviz.maths.notation import counted, fixed
from kernelviz.panels.explain.analysis import Drivers
from kernelviz.panels.explain.chances import Listed, write_chances
from kernelviz.panels.explain.drivers import value_text, write_drivers
from kernelviz.panels.explain.weighted_mean import write_weighted_mean
from kernelviz.scene.scene import Scene

LISTED_CLASSES = 3


@dataclass(frozen=True)
class Readout:
    found: Explanation
    drivers: Drivers | str | None
    scene: Scene  # the one that it explains
    theme: Theme

    def _name(self, label: int) -> str:
        known = outcomes(self.found.fit.problem.method, self.scene.classes)
        return named(known[label].name)

    def _marker(self, label: int) -> Marker:
        fitted = self.found.fit
        if fitted.classifies:
            return Marker.of(self.scene, label, self.theme)
        colour = outcomes(fitted.problem.method, self.scene.classes)[label].colour
        return Marker(BAND, colour or self.theme.muted)

    def write(self, sheet: Sheet) -> None:
        sheet.text(f"{self._place()}: {self._verdict()}", bold=True, size=1.05)
        if self.drivers is not None:
            if self.found.point is None and not sheet.ink.still:
                sheet.note("Select one point to explain its own row instead.")
            self._write_drivers(sheet, self.drivers)
            sheet.rule()
        if self.found.distance_terms is not None:
            self._write_distances(sheet, self.found.distance_terms)
        elif mean := self.found.mean:
            write_weighted_mean(sheet, self.found, mean, self._numbers(), self._leader_markers())
        else:
            self._write_sum(sheet)
        if self.found.chances:
            classes = [Listed(i, self._name(c), self._marker(c)) for i, c in self._ranked()]
            write_chances(sheet, self.found.chances, classes)
        if self.found.is_far:
            sheet.gap()
            sheet.text(self._far_away(), self.theme.third)

    @property
    def _group_noun(self) -> str:
        return "class" if self.found.fit.classifies else "cluster"

    def _place(self) -> str:
        problem = self.found.fit.problem
        x, y = (fixed(value, 2) for value in self.found.probe)
        if self.found.point is not None:
            return f"At the row of point {self.found.point}"
        if problem.frame.is_whole:
            return f"At x = {x}" if problem.is_regression else f"At x = ({x}, {y})"
        if problem.is_regression:
            return (
                f"At the probe, {named(self.scene.columns[0])} = {value_text(self.found.probe[0])}"
            )
        return f"At the probe, ({x}, {y}) on the plane"

    @property
    def _score_sides(self) -> tuple[int, ...]:
        return self.found.score.sides if self.found.score else ()

    def _write_drivers(self, sheet: Sheet, drivers: Drivers | str) -> None:
        if isinstance(drivers, str):
            sheet.note(drivers)
            return
        sides = self._score_sides
        shades = [self.theme.first, self.theme.second]
        if sides:
            shades = [*(self._marker(side).colour for side in sides), self.theme.muted]
        write_drivers(sheet, drivers, self.scene, self._score_name(), (shades[0], shades[1]))

    def _score_name(self) -> str:
        if self.found.fit.problem.is_regression:
            return f"the predicted {named(self.scene.columns[1])}"
        if self.found.distance_terms is not None:
            winner, rival = map(self._name, self._score_sides)
            return f"the lead of {winner} over {rival} in distance²"
        return f"f, {self._sides()}" if self.found.sides else "f"

    def _sides(self) -> str:
        first, *others = map(self._name, self.found.sides)
        return f"{first} against {others[0] if others else 'the rest'}"

    def _numbers(self) -> list[str]:
        """Of the points with the largest terms."""
        return [str(each) for each in self.scene.points.ids[self.found.leaders]]

    def _leader_markers(self) -> list[Marker]:
        labels = self.found.fit.problem.points.labels[self.found.leaders]
        return [Marker.of(self.scene, label, self.theme) for label in labels.tolist()]

    def _verdict(self) -> str:
        method = self.found.fit.problem.method
        if method.task == "regression":
            subject = "the curve is at" if self.found.point is None else "the prediction is"
            return f"{subject} {fixed(self.found.prediction)}"
        if method.components:
            return f"component {self.scene.options.component + 1} is {fixed(self.found.prediction)}"
        if self.found.prediction < 0:
            return "a tie"
        name = self._name(int(self.found.prediction))
        return f"class {name}{self._other_label()}" if self.found.fit.classifies else name

    def _other_label(self) -> str:
        """For a misclassified row, or its prediction would be taken for its label."""
        if self.found.point is None:
            return ""
        points = self.scene.points
        label = int(points.labels[points.indexes_of([self.found.point])][0])
        return "" if label == self.found.prediction else f", but labelled {self._name(label)}"

    def _ranked(self) -> list[tuple[int, int]]:
        """The leading classes, winner first: each as the model's number and the scene's."""
        model = self.found.fit.model
        assert isinstance(model, Classifier) and self.found.standings is not None
        labels = self.found.fit.scene_labels(np.arange(len(model.classes)))
        standings = self.found.chances.probabilities if self.found.chances else self.found.standings
        order = np.lexsort((-standings, labels != self.found.sides[0]))[:LISTED_CLASSES]
        return [(int(own), int(labels[own])) for own in order]

    def _write_distances(self, sheet: Sheet, terms: Floats) -> None:
        sheet.formula(NearestMean.distance_formula)
        ranked = self._ranked()
        running = np.cumsum(terms, axis=0)
        span = (float(running.min()), float(running.max()))
        for own, label in sorted(ranked):
            marker = self._marker(label)
            nearest = label == self.found.prediction
            sheet.rule(0.3)
            sheet.value(self._name(label), "nearest" if nearest else "", bold=True, marker=marker)
            for name, term, end in zip(
                NearestMean.term_names, terms[:, own], running[:, own], strict=True
            ):
                sheet.bar(name, [(end - term, end, self.theme.rule)], span, term)
            total = sum_or_zero(terms[:, own])
            sheet.bar("distance²", [(0, total, marker.colour)], span, total, bold=nearest)
        sheet.rule()
        if (others := terms.shape[1] - len(ranked)) > 0:
            sheet.note(f"{counted(others, f'further {self._group_noun}')} not shown.")
        if self.scene.options.centroids and centroids_on_canvas(self.found.fit):
            return  # the canvas marks the centroids, and numbers no points
        leaders = ", ".join(self._numbers())
        sheet.note(f"The points of {self._name(self.found.sides[0])} that count most: {leaders}.")

    def _write_sum(self, sheet: Sheet) -> None:
        model = self.found.fit.model
        problem = self.found.fit.problem
        total = r"f(x) = \sum_n a_n\, k(x, x_n)"
        sheet.formula(f"{total} + b" if self.found.bias else total)
        if self.found.sides:
            sheet.note(f"f is positive for {self._sides()}.")
        terms = self.found.terms
        rows = [
            (number, fixed(a), fixed(k), fixed(term))
            for number, a, k, term in zip(
                self._numbers(), self.found.weights, self.found.kernel_values, terms, strict=True
            )
        ]
        markers = self._leader_markers()
        sheet.table([("point n", "aₙ", "k(x, xₙ)", "aₙ k(x, xₙ)"), *rows], markers, first=0.2)
        sheet.rule()
        parts = [("these terms", float(terms.sum())), ("all the others", self.found.rest)]
        if self.found.bias:
            parts.append(("b", self.found.bias))
        running = np.cumsum([value for _, value in parts])
        span = (float(running.min()), float(running.max()))
        for (name, value), end in zip(parts, running, strict=True):
            sheet.bar(name, [(end - value, end, self.theme.rule)], span, value)
        shade = self._marker(self.found.sides[0]).colour if self.found.sides else self.theme.first
        sheet.bar("f(x)", [(0, self.found.total, shade)], span, self.found.total, bold=True)
        sheet.gap()
        centre = problem.target_scale.centre
        spread = problem.target_scale.spread
        if problem.is_regression and problem.scaling.standard:
            shift = f"{'−' if centre < 0 else '+'} {fixed(abs(centre))}"
            sheet.value(f"f(x) × {spread:.5g} {shift}", fixed(self.found.prediction))
        if self.found.std is not None:
            sheet.value("Standard deviation", fixed(self.found.std * spread))
        if (
            isinstance(model, Classifier)
            and self.found.standings is not None
            and len(model.classes) > 2
            and not self.found.chances
        ):
            self._write_standings(sheet, self.found.standings, model.pairwise)

    def _write_standings(self, sheet: Sheet, standings: Floats, votes: bool) -> None:
        for own, label in self._ranked():
            standing = counted(int(standings[own]), "vote") if votes else fixed(standings[own])
            sheet.value(self._name(label), standing, marker=self._marker(label))
        if votes and (standings == standings.max()).sum() > 1:
            sheet.note("The votes are level, so the larger sum of all a class's scores decides.")

    def _far_away(self) -> str:
        opening = "Far from all points every k(x, xₙ) is nearly 0, so "
        if self.found.distance_terms is not None and self.found.prediction >= 0:
            norms = self.found.distance_terms[2]
            if (norms <= norms.min() * (1 + 1e-12)).sum() == 1:
                return opening + (
                    "the last term, ‖c‖², is what counts. It is least for the most spread-out "
                    f"{self._group_noun}, whose centroid lies nearest the origin of feature space."
                )
        elif self.found.bias:
            return opening + "only b is left."
        elif self.found.mean:
            return opening + "only their ratios count, and the nearest points weigh most."
        if self.found.distance_terms is not None or self.found.fit.classifies:
            return opening + "the largest of these tiny terms, from the nearest points, decide."
        return opening + "f falls back to 0."
