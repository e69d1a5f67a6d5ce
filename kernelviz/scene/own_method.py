"""A user's fitted model in the place of a method. It has no parameters, and no text form."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np

from kernelviz.errors import InputError
from kernelviz.maths.arrays import Ints
from kernelviz.maths.methods import Group, Method
from kernelviz.maths.own.caller import Caller, Cells
from kernelviz.maths.own.models import OwnClassifier, OwnModel, OwnProbabilistic, OwnRegressor
from kernelviz.maths.own.scores import PROBABILITIES

if TYPE_CHECKING:
    from kernelviz.scene.scene import Problem


class Outcomes(NamedTuple):
    """What a classifier can predict, in the order of the scene's classes or of its groups."""

    labels: tuple[Any, ...]  # as it gives them
    classes: tuple[int, ...]  # their places among the scene's classes, or among `groups`
    score_order: tuple[int, ...]  # their columns among its scores
    scorer: str  # the name of its method that gives those; "" for none
    is_smooth: bool  # whether they change gradually from place to place
    groups: tuple[Group, ...] = ()


@dataclass(frozen=True, eq=False)
class Binding:
    """How a model's columns and labels are the scene's."""

    caller: Caller
    predicted: str  # the column that it predicts
    ids: Ints  # of the rows that the scene had when the model was given
    held: Cells  # those rows' values in the columns that do not vary across a plane
    outcomes: Outcomes | None = None

    def held_in(self, ids: Ints) -> Cells:
        """A row that was placed since lies on a plane, and has the values that are usual there."""
        places = np.where(np.isin(ids, self.ids), np.searchsorted(self.ids, ids), len(self.ids))
        usual = self.caller.usual
        return {
            name: np.concatenate([values, usual[name]])[places]
            for name, values in self.held.items()
        }


@dataclass(frozen=True)
class OwnMethod(Method):
    name = "own_model"
    title = "Your model"
    formula = ""
    has_kernel = False
    has_expansion = False
    curve_name = "prediction"

    binding: Binding

    @property
    def held_columns(self) -> dict[str, str]:
        usual = self.binding.caller.usual
        return {name: _cell_text(value[0]) for name, value in usual.items()}

    def held_as_in(self, row_id: int) -> Self:
        binding = self.binding
        if not binding.held:
            return self
        caller = replace(binding.caller, usual=binding.held_in(np.array([row_id])))
        return replace(self, binding=replace(binding, caller=caller))

    def model_for(self, problem: "Problem") -> OwnModel:
        """The same estimator, among this problem's columns and scales. Nothing is fitted."""
        self._require_its_columns(problem)
        caller = self.binding.caller
        scales = [problem.scaling.of(name) for name in problem.inputs]
        shared: dict[str, Any] = {
            "kernel": problem.kernel,
            "points": problem.X,
            "caller": caller,
            "used": np.array([problem.inputs.index(name) for name in caller.inputs]),
            "centres": np.array([scale.centre for scale in scales]),
            "spreads": np.array([scale.spread for scale in scales]),
        }
        outcomes = self.binding.outcomes
        if outcomes is None:
            target = problem.target_scale
            return OwnRegressor(**shared, target_centre=target.centre, target_spread=target.spread)
        kind = OwnProbabilistic if outcomes.scorer == PROBABILITIES else OwnClassifier
        return kind(
            **shared,
            classes=np.array(outcomes.classes),
            labels=outcomes.labels,
            scorer=outcomes.scorer,
            score_order=np.array(outcomes.score_order),
            is_smooth=outcomes.is_smooth,
        )

    def _require_its_columns(self, problem: "Problem") -> None:
        binding = self.binding
        chosen = problem.roles.target if problem.is_regression else problem.roles.label
        if self.task != "unsupervised" and chosen != binding.predicted:
            raise InputError(
                f"{self} predicts “{binding.predicted}”: choose that column, or another method."
            )
        for name in binding.held:
            if name in problem.inputs:
                raise InputError(
                    f"No plane runs along “{name}” for {self}: untick it among the inputs, or "
                    "choose another method."
                )
        for name in binding.caller.inputs:
            if name not in problem.inputs:
                raise InputError(
                    f"{self} reads “{name}”: keep that among the inputs, or choose another method."
                )

    def __str__(self) -> str:
        return self.binding.caller.name


@dataclass(frozen=True)
class OwnRegression(OwnMethod):
    task = "regression"


@dataclass(frozen=True)
class OwnClassification(OwnMethod):
    task = "classification"

    @property
    def known_classes(self) -> tuple[int, ...]:
        assert self.binding.outcomes
        return self.binding.outcomes.classes


@dataclass(frozen=True)
class OwnProbabilities(OwnClassification):
    """Its probabilities are smooth, so contours can be drawn through a sample of them."""

    has_probabilities = True


@dataclass(frozen=True)
class OwnGrouping(OwnMethod):
    """A clustering, an outlier detector, or a classifier shown on points that have no labels."""

    task = "unsupervised"

    @property
    def groups(self) -> tuple[Group, ...]:
        assert self.binding.outcomes
        return self.binding.outcomes.groups


def _cell_text(value: Any) -> str:
    if value is None or str(value) in ("nan", "<NA>", "NaT"):
        return "missing"
    return f"{value:.6g}" if isinstance(value, float) else str(value)
