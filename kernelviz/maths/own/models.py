"""A user's model as one of ours.

Like any model it takes places in scaled units, which is where planes lie. The estimator itself is
always given the file's units.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from kernelviz.errors import InputError
from kernelviz.maths.arrays import Floats, Ints
from kernelviz.maths.capabilities import Probabilistic
from kernelviz.maths.models import Classifier, Model, Regressor
from kernelviz.maths.own import traits
from kernelviz.maths.own.caller import Caller, Cells
from kernelviz.maths.own.forest import Forest
from kernelviz.maths.own.planes import ForestSlice, OwnDecision, OwnSlice
from kernelviz.maths.own.scores import class_scores, last_steps_features
from kernelviz.maths.subspace import Subspace


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class OwnModel(Model):
    caller: Caller
    used: Ints  # the places of the caller's inputs among the scene's
    centres: Floats  # of the scene's inputs, which undo their scaling
    spreads: Floats

    def of_rows(self, rows: Floats, held: Cells | None = None) -> NDArray[Any]:
        """For rows in the file's units: the indexes into `classes`, or the targets."""
        raise NotImplementedError

    def rows(self, P: ArrayLike) -> Floats:
        return self.as_inputs(P) * self.spreads + self.centres

    def __repr__(self) -> str:
        return f"<{self.caller.name} on {len(self.points)} points>"


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class OwnRegressor(OwnModel, Regressor):
    target_centre: float
    target_spread: float

    def of_rows(self, rows: Floats, held: Cells | None = None) -> Floats:
        return as_targets(self.caller.predict(rows[:, self.used], held), self.caller)

    def scores(self, P: ArrayLike) -> Floats:
        """NaN where it has no finite answer, which leaves a gap in its curve."""
        targets = _as_floats(self.caller.predict(self.rows(P)[:, self.used]), self.caller)
        targets[np.isinf(targets)] = np.nan
        return (targets[:, None] - self.target_centre) / self.target_spread


def _as_floats(answers: NDArray[Any], caller: Caller) -> Floats:
    try:
        return answers.astype(float)
    except (TypeError, ValueError):
        raise InputError(f"{caller.name} predicts “{answers[0]}”, which is no number.") from None


def as_targets(answers: NDArray[Any], caller: Caller) -> Floats:
    targets = _as_floats(answers, caller)
    if not np.isfinite(targets).all():
        raise InputError(f"{caller.name} predicts NaN or infinity for some of the points.")
    return targets


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class OwnClassifier(OwnModel, Classifier):
    labels: tuple[Any, ...]  # what the estimator calls each of `classes`
    scorer: str  # the name of its method that gives a score for each class; "" for none
    score_order: Ints  # each class's column among those scores
    is_smooth: bool  # whether they change gradually from place to place

    def of_rows(self, rows: Floats, held: Cells | None = None) -> Ints:
        answers = self.caller.predict(rows[:, self.used], held)
        return as_indexes(answers, self.labels, self.caller)

    def winners(self, P: Floats) -> Ints:
        return self.of_rows(self.rows(P))

    def scores(self, P: ArrayLike) -> Floats:
        return self.scores_of_rows(self.rows(P))

    def scores_of_rows(self, rows: Floats, held: Cells | None = None) -> Floats:
        if not self.scorer or len(rows) == 0:
            return np.eye(len(self.classes))[self.of_rows(rows, held)]
        return class_scores(self.caller, self.scorer, rows[:, self.used], held)[:, self.score_order]

    @cached_property
    def decision(self) -> OwnDecision:
        return OwnDecision(self.scores, len(self.classes), False, self.winners, bool(self.scorer))

    @cached_property
    def whole(self) -> OwnSlice:
        columns = self.points.shape[1]
        return self._on(self.decision, self.points, Subspace(np.zeros(columns), np.eye(columns)))

    def on_subspace(self, subspace: Subspace) -> OwnSlice:
        return self._on(self.decision.on(subspace), subspace.shadows(self.points), subspace)

    def _on(self, decision: OwnDecision, shadows: Floats, subspace: Subspace) -> OwnSlice:
        if self._forest is None:
            return OwnSlice(decision, shadows, self.is_smooth)
        return ForestSlice(
            decision, shadows, self._forest, lambda Z: self._features(subspace.places(Z))
        )

    @cached_property
    def _forest(self) -> Forest | None:
        forest = Forest.of(traits.steps(self.caller.estimator)[-1])
        if forest is None or len(self.classes) < 2:
            return None
        return replace(forest, votes=forest.votes[:, self.score_order])

    def _features(self, P: Floats) -> Floats:
        return last_steps_features(self.caller, self.rows(P)[:, self.used])


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class OwnProbabilistic(OwnClassifier, Probabilistic):
    def predict_proba(self, P: ArrayLike) -> Floats:
        return self.scores(P)


def as_indexes(answers: NDArray[Any], labels: tuple[Any, ...], caller: Caller) -> Ints:
    indexes = np.full(len(answers), -1, np.int16)
    for index, label in enumerate(labels):
        indexes[answers == label] = index
    if (indexes < 0).any():
        stranger = answers[indexes.argmin()]
        raise InputError(
            f"{caller.name} predicts “{stranger}”, which is none of its classes: "
            "list them all in its classes_."
        )
    return indexes
