"""A model fitted to a scene's points, answering in the scene's units and classes."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from kernelviz.analysis.request import NO_POINTS
from kernelviz.errors import InputError
from kernelviz.maths.arrays import Bools, Floats, Ints
from kernelviz.maths.methods.gp import ProcessModel
from kernelviz.maths.models import GAVE_UP, Classifier, Model
from kernelviz.maths.numerics.decision import TIE
from kernelviz.scene.scene import Problem


@dataclass(frozen=True, eq=False)
class Fit:
    problem: Problem
    model: Model

    @property
    def classifies(self) -> bool:
        return self.problem.method.task == "classification"

    def predict(self, xy: Floats) -> Floats | Ints:
        """Indexes of the scene's classes (−1 for a tie), or targets in the file's units."""
        P = self.problem.inputs(xy)
        if isinstance(self.model, Classifier):
            return self.scene_labels(self.model.decide(P).labels)
        values = self.model.predict(P)
        return self.problem.scaling.back(values, axis=1) if self.problem.is_regression else values

    def scene_labels(self, labels: Ints) -> Ints:
        """A class with no points is unknown to the model, which numbers only the others."""
        assert isinstance(self.model, Classifier)
        return np.array([*self.model.classes, TIE])[labels] if self.classifies else labels

    @cached_property
    def predictions(self) -> Floats | Ints:
        return self.predict(self.problem.points.xy)

    @cached_property
    def wrong(self) -> Bools:
        return np.asarray(self.predictions != self.problem.points.labels)

    def figures(self) -> dict[str, float]:
        """The numbers that sum the fit up, under the names that `kernelviz fit` prints."""
        points = self.problem.points
        figures: dict[str, float] = {}
        for name, rows in (("train", ~points.held_out), ("test", points.held_out)):
            if self.classifies and rows.any():
                figures[f"{name}_errors"] = self.wrong[rows].sum().item()
            elif self.problem.is_regression and rows.any():
                residuals = (self.predictions - points.xy[:, 1])[rows]
                figures[f"{name}_rmse"] = float(np.sqrt(np.mean(residuals**2)))
        if self.model.is_sparse:
            figures["support_vectors"] = len(self.model.support)
        if isinstance(self.model, Classifier) and not self.classifies:
            figures["outside"] = int((self.predictions[self.problem.training] != 1).sum())
        if isinstance(self.model, ProcessModel) and np.isfinite(self.model.log_marginal_likelihood):
            figures["log_marginal_likelihood"] = self.model.log_marginal_likelihood
        return figures


# The latest outcome in each slot, so that panels, pans and zooms share one fit.
_outcomes: dict[object, tuple[Problem, Fit | str]] = {}


def fit(problem: Problem, slot: object = None) -> Fit:
    outcome = next((found for known, found in list(_outcomes.values()) if known == problem), None)
    if outcome is None:
        try:
            if len(problem.training) == 0:
                raise InputError(NO_POINTS)
            _, last = _outcomes.get(slot, (None, None))
            earlier = last.model if isinstance(last, Fit) else None
            outcome = Fit(
                problem, problem.method.fit(problem.kernel, problem.X, problem.y, earlier)
            )
            outcome = outcome if outcome.model.converged else GAVE_UP
        except InputError as error:
            outcome = str(error)
    _outcomes[slot] = problem, outcome
    if isinstance(outcome, str):
        raise InputError(outcome)
    return outcome


def forget_fits() -> None:
    _outcomes.clear()
