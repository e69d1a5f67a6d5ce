"""A model fitted to a scene's points, answering in the scene's units and classes."""

from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from kernelviz.analysis.pace import Pace
from kernelviz.errors import InputError
from kernelviz.maths.arrays import Bools, Floats, Ints
from kernelviz.maths.capabilities import Probabilistic
from kernelviz.maths.methods import Method
from kernelviz.maths.models import GAVE_UP, Classifier, Model
from kernelviz.maths.numerics.decision import TIE
from kernelviz.maths.own.caller import Cells
from kernelviz.maths.own.models import OwnClassifier, OwnModel
from kernelviz.maths.slices import Slice
from kernelviz.maths.subspace import Subspace
from kernelviz.scene.own_method import OwnMethod
from kernelviz.scene.scene import Problem

NO_POINTS = "No points yet. Click on the canvas to place some."
REPLACED = "replaced"  # the slot that keeps the fit before, for an undo or a click that was none


@dataclass(frozen=True, eq=False)
class Fit:
    problem: Problem
    model: Model
    original: "Fit | None" = None  # the same fit on another plane, whose predictions it shares

    @property
    def classifies(self) -> bool:
        return self.problem.method.task == "classification"

    def predict(self, rows: Floats, frame: Any = None) -> Floats | Ints:
        """Indexes of the scene's classes (−1 for a tie), or targets.

        The rows hold the problem's inputs. They and the targets are in the file's units.
        A user's model takes its held columns from `frame`, which has the same rows, if it has them.
        """
        if isinstance(self.model, OwnModel):
            return self._own_predictions(rows, self.model.caller.held_in(frame))
        P = self.problem.scaled(rows)
        if isinstance(self.model, Classifier):
            return self.scene_labels(self.model.decide(P).labels)
        values = self.model.predict(P)
        return self.problem.target_scale.back(values) if self.problem.is_regression else values

    def for_point(self, point_id: int) -> "Fit":
        """With a user's model holding its other columns at this point's own values."""
        if not isinstance(method := self.problem.method, OwnMethod):
            return self
        assert isinstance(self.model, OwnModel)
        caller = method.held_as_in(point_id).binding.caller
        return Fit(self.problem, replace(self.model, caller=caller))

    def _own_predictions(self, rows: Floats, held: Cells) -> Floats | Ints:
        """The rows go to a user's model as they are: scaling them and back would round them."""
        assert isinstance(self.model, OwnModel)
        answers = self.model.of_rows(rows, held)
        return self.scene_labels(answers) if isinstance(self.model, Classifier) else answers

    def predict_at(self, xy: Floats) -> Floats | Ints:
        """The predictions at these places on the canvas."""
        return self.predict(self.problem.rows_at(xy))

    @cached_property
    def on_plane(self) -> Slice:
        """A classifier as a function of the coordinates on the canvas's plane."""
        assert isinstance(self.model, Classifier)
        frame = self.problem.frame
        return self.model.whole if frame.is_whole else self.model.on_subspace(frame.subspace)

    @cached_property
    def median_row(self) -> Floats:
        """Each input's median over the training points, in the kernel's units."""
        return self.original.median_row if self.original else np.median(self.problem.X, axis=0)

    def scene_labels(self, labels: Ints) -> Ints:
        """A class with no points is unknown to the model, which numbers only the others."""
        assert isinstance(self.model, Classifier)
        return np.array([*self.model.classes, TIE])[labels] if self.classifies else labels

    @cached_property
    def predictions(self) -> Floats | Ints:
        if self.original:
            return self.original.predictions
        problem = self.problem
        if isinstance(problem.method, OwnMethod):
            held = problem.method.binding.held_in(problem.records.ids)
            return self._own_predictions(problem.rows, held)
        return self.predict(problem.rows)

    @property
    def probabilities(self) -> Floats:
        """(points, the model's classes)."""
        assert isinstance(self.model, Probabilistic)
        problem = self.problem
        if isinstance(problem.method, OwnMethod) and isinstance(self.model, OwnClassifier):
            held = problem.method.binding.held_in(problem.records.ids)
            return self.model.scores_of_rows(problem.rows, held)
        return self.model.predict_proba(problem.scaled(problem.rows))

    @cached_property
    def wrong(self) -> Bools:
        return np.asarray(self.predictions != self.problem.records.labels)

    def statistics(self) -> dict[str, float]:
        """The numbers that sum the fit up, under the names that `kernelviz fit` prints."""
        held_out = self.problem.records.held_out
        statistics: dict[str, float] = {}
        for name, rows in (("train", ~held_out), ("test", held_out)):
            if self.classifies and rows.any():
                statistics[f"{name}_errors"] = self.wrong[rows].sum().item()
            elif self.problem.is_regression and rows.any():
                residuals = (self.predictions - self.problem.targets)[rows]
                statistics[f"{name}_rmse"] = float(np.sqrt(np.mean(residuals**2)))
        statistics.update((each.name, each.value) for each in self.model.statistics())
        return statistics


def shown_subspace(problem: Problem) -> Subspace:
    """What the canvas shows, in the kernel's units: a plane, or a regression's line."""
    if problem.frame.is_whole:
        columns = len(problem.inputs)
        return Subspace(np.zeros(columns), np.eye(columns))
    return problem.frame.subspace


def needs_kernel(method: Method) -> str:
    return f"This needs a kernel, and {method} only predicts: choose a kernel method to see it."


def fit(problem: Problem, earlier: Fit | None = None) -> Fit:
    """`earlier` is a fit whose work may be reused."""
    if len(problem.training) == 0:
        raise InputError(NO_POINTS)
    if isinstance(problem.method, OwnMethod):
        return Fit(problem, problem.method.model_for(problem))
    model = problem.method.fit(
        problem.kernel, problem.X, problem.y, earlier.model if earlier else None
    )
    if not model.converged:
        raise InputError(GAVE_UP)
    return Fit(problem, model)


class FitCache:
    """The latest fit or refusal in each slot, so that panels, pans and zooms share one fit."""

    def __init__(self) -> None:
        self._latest: dict[object, tuple[Problem, Fit | str]] = {}
        self.paces = defaultdict[object, Pace](Pace)  # of the pictures in each slot

    def fit(self, problem: Problem, slot: object = None) -> Fit:
        known = (outcome for other, outcome in list(self._latest.values()) if other == problem)
        outcome = next(known, None) or self._fit_afresh(problem, slot)
        if slot in self._latest and self._latest[slot][0] != problem:
            self._latest[REPLACED] = self._latest[slot]
        if isinstance(outcome, Fit) and outcome.problem.plane != problem.plane:
            outcome = Fit(problem, outcome.model, outcome.original or outcome)
        self._latest[slot] = problem, outcome
        if isinstance(outcome, str):
            raise InputError(outcome)
        return outcome

    def clear(self) -> None:
        self._latest.clear()
        self.paces.clear()

    def _fit_afresh(self, problem: Problem, slot: object) -> Fit | str:
        _, last = self._latest.get(slot, (None, None))
        try:
            return fit(problem, last if isinstance(last, Fit) else None)
        except InputError as error:
            return str(error)
