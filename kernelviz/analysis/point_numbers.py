"""What a model says of each point besides its prediction: columns for `points` and its CSV."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from kernelviz.analysis.fitting import Fit, FitCache
from kernelviz.analysis.request import Request
from kernelviz.maths.arrays import Floats
from kernelviz.maths.capabilities import MaximumMargin, Probabilistic
from kernelviz.maths.methods import Method
from kernelviz.maths.models import Classifier
from kernelviz.scene.scene import Problem, Scene


class PointNumbers(NamedTuple):
    """One number for each point, which makes a column of a table."""

    form: str  # of its title, with {} for the name of the class `label`
    meaning: str  # likewise
    values: Floats  # for each of the problem's points; NaN where there is none
    label: int | None = None  # an index into the scene's classes

    def title(self, scene: Scene) -> str:
        return self.form.format(self._name(scene))

    def tip(self, scene: Scene) -> str:
        return self.meaning.format(self._name(scene))

    def _name(self, scene: Scene) -> str:
        return "" if self.label is None else scene.classes[self.label].name


def has_point_numbers(method: Method) -> bool:
    return method.has_slack or method.has_probabilities


@dataclass(frozen=True)
class PointNumbersRequest(Request[list[PointNumbers]]):
    problem: Problem

    def compute(self, fits: FitCache) -> list[PointNumbers]:
        return point_numbers(fits.fit(self.problem))


def point_numbers(fitted: Fit) -> list[PointNumbers]:
    model = fitted.model
    if isinstance(model, Probabilistic) and fitted.classifies:
        p = fitted.probabilities
        return [
            PointNumbers("p({})", "The probability of {}", column, label)
            for label, column in zip(model.classes.tolist(), p.T, strict=True)
        ]
    if isinstance(model, MaximumMargin):
        is_one = len(model.machines) == 1
        return _of_one_machine(fitted, model) if is_one else _against_each_class(fitted, model)
    return []


def _of_one_machine(fitted: Fit, model: MaximumMargin) -> list[PointNumbers]:
    problem = fitted.problem
    (machine,) = model.machines
    alpha, slack = np.full((2, len(problem.points)), np.nan)
    alpha[problem.training[machine.points]] = machine.alpha
    slack[problem.training[machine.points]] = machine.slack
    f = model.scores(problem.scaled(problem.rows))[:, 0]
    score = PointNumbers("f(x)", "The score, in the kernel's units", f)
    if isinstance(model, Classifier) and fitted.classifies:
        score = PointNumbers(
            "f(x)", "The score, which is positive for {}", f, int(model.classes[1])
        )
    return [
        PointNumbers("α", "The point's weight", alpha),
        PointNumbers("ξ", "Its slack", slack),
        score,
    ]


def _against_each_class(fitted: Fit, model: MaximumMargin) -> list[PointNumbers]:
    """A point is in one machine against each other class, so its own class's columns are empty."""
    assert isinstance(model, Classifier)
    problem = fitted.problem
    labels = problem.records.labels
    scores = model.scores(problem.scaled(problem.rows)).T
    alpha, slack, lead = np.full((3, len(model.classes), len(labels)), np.nan)
    for machine, f in zip(model.machines, scores, strict=True):
        assert machine.classes
        first, second = machine.classes
        rivals = np.where(machine.signs > 0, first, second)
        alpha[rivals, problem.training[machine.points]] = machine.alpha
        slack[rivals, problem.training[machine.points]] = machine.slack
        for own, rival, t in ((first, second, -1), (second, first, 1)):
            is_own = labels == model.classes[own]
            lead[rival, is_own] = t * f[is_own]
    machine_name = "in the machine of its own class against {}"
    return [
        column
        for k, label in enumerate(model.classes.tolist())
        for column in (
            PointNumbers("α against {}", f"The point's weight {machine_name}", alpha[k], label),
            PointNumbers("ξ against {}", f"Its slack {machine_name}", slack[k], label),
            PointNumbers("t·f(x) against {}", f"Its score {machine_name}", lead[k], label),
        )
    ]
