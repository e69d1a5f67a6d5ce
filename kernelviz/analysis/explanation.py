"""Why the probe, or one row, gets its prediction, term by term."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from kernelviz.analysis.fitting import Fit, FitCache
from kernelviz.analysis.request import Request
from kernelviz.analysis.score import Score
from kernelviz.errors import InputError
from kernelviz.maths.arrays import Floats, Ints
from kernelviz.maths.capabilities import (
    AgainstRestOdds,
    Bayesian,
    NearestMean,
    Smoother,
    UncertainScores,
)
from kernelviz.maths.models import Classifier, Expanded, Model, expanded
from kernelviz.maths.numerics.decision import class_pairs, count_votes
from kernelviz.maths.numerics.logistic_loss import sigmoid
from kernelviz.scene.plane import Plane
from kernelviz.scene.scene import Position, Problem, Scene

LISTED = 6
CANCELLATION = 1e6  # terms this many times their sum have lost six of its digits
FAINT = 0.02  # of k(x, x): a kernel value too small to see on the canvas


class Chances(NamedTuple):
    """Each of the model's classes on the way from its score to its probability."""

    scores: Floats
    stds: Floats | None  # of the scores, if they are uncertain
    against_rest: Floats
    probabilities: Floats


class WeightedMean(NamedTuple):
    targets: Floats  # the leaders', in the file's units
    effective_points: float  # so many equal weights would be as concentrated


@dataclass(frozen=True, eq=False)
class Explanation:
    """One score, Σ aₙ k(x, xₙ) + b, or one weighted mean, Σ wₙ tₙ, taken apart.

    Classes are numbered as in `outcomes`.
    """

    fit: Fit
    probe: Position  # for a point, its shadow
    point: int | None  # the id of the point that is explained in place of the probe
    row: Floats  # the inputs that are explained, in the file's units
    score: Score | None  # for a centroid, the winner's lead; None for a weighted mean
    prediction: float  # a class (−1 for a tie), a target, or a component
    sides: tuple[int, ...]  # the class that the score speaks for, then the one it speaks against
    leaders: Ints  # the scene points with the largest terms
    weights: Floats  # their aₙ, or their wₙ
    kernel_values: Floats
    rest: float  # the sum of all other terms
    bias: float
    total: float
    is_far: bool  # the kernel has died away
    standings: Floats | None = None  # each class's score, or its votes
    distance_terms: Floats | None = None  # the centroid's (3, classes)
    std: float | None = None
    chances: Chances | None = None
    mean: WeightedMean | None = None

    @property
    def terms(self) -> Floats:
        """Each leader's aₙ k(x, xₙ), or wₙ tₙ."""
        return self.weights * (self.mean.targets if self.mean else self.kernel_values)

    @property
    def strengths(self) -> Floats:
        """How much each leader counts."""
        return self.weights if self.mean else np.abs(self.terms)


@dataclass(frozen=True)
class ExplanationRequest(Request[Explanation]):
    problem: Problem
    probe: Position
    component: int
    plane: Plane | None = None  # so that a turn is a new request: problems compare without it
    point: int | None = None  # the id of a point to explain in place of the probe

    @classmethod
    def of(cls, scene: Scene, selected: Sequence[int] | Ints = ()) -> "ExplanationRequest":
        """A point that lies off the plane is out of the probe's reach, so selecting it will do."""
        component = scene.options.component
        if len(selected) != 1 or scene.frame.is_whole:
            return cls(scene.problem, scene.probe, component, scene.plane)
        x, y = scene.points.xy[selected[0]].tolist()
        point = int(scene.points.ids[selected[0]])
        return cls(scene.problem, (x, y), component, scene.plane, point)

    def _rows(self) -> Floats:
        if self.point is None:
            return self.problem.rows_at(np.array([self.probe]))
        return self.problem.rows[self.problem.points.indexes_of([self.point])]

    def compute(self, fits: FitCache) -> Explanation:
        fitted = fits.fit(self.problem)
        if isinstance(fitted.model, Smoother):
            return self._weighted_mean(fitted, fitted.model)
        return self._sum(fitted, expanded(fitted.model))

    def _weighted_mean(self, fitted: Fit, model: Smoother) -> Explanation:
        rows = self._rows()
        x = self.problem.scaled(rows)
        w = model.weights_at(x)[0]
        if np.isnan(w).any():
            raise InputError("The kernel gives the points no weights here, so there is no mean.")
        leaders = np.argsort(-w, kind="stable")[: min(LISTED, np.count_nonzero(w))]
        t = self.problem.targets[self.problem.training]
        k = model.kernel.gram(x, model.points)[0]
        total = float(fitted.predict(rows)[0])
        return Explanation(
            fitted,
            self.probe,
            self.point,
            rows[0],
            score=None,
            prediction=total,
            sides=(),
            leaders=self.problem.training[leaders],
            weights=w[leaders],
            kernel_values=k[leaders],
            rest=float(np.delete(w * t, leaders).sum()),
            bias=0,
            total=total,
            is_far=_is_far(model, x, k),
            mean=WeightedMean(t[leaders], float(1 / (w @ w))),
        )

    def _sum(self, fitted: Fit, model: Expanded) -> Explanation:
        rows = self._rows()
        x = self.problem.scaled(rows)
        scores = model.precise(x)[:, 0]
        column = self.component % len(scores)
        sign = 1
        standings = None
        sides: tuple[int, ...] = ()
        if isinstance(model, Classifier) and (fitted.classifies or len(scores) > 1):
            winner = int(model.decide(x).winner[0])
            column = winner
            sides = (winner,)
            standings = scores
            if model.pairwise:
                column, sign, rival, standings = _closest_duel(scores, len(model.classes), winner)
                sides = (winner, rival)
            sides = tuple(fitted.scene_labels(np.array(sides)).tolist())

        if isinstance(model, NearestMean):
            score = _lead(fitted, model, column, scores)
        else:
            dual, precise = (f.column(column).times(sign) for f in (model.expansion, model.precise))
            score = Score(dual, precise, sides)

        a = sign * model.expansion.weights[:, column]
        k = model.kernel.gram(x, model.points)[0]
        leaders = _largest_terms(model, a, x)
        bias = sign * float(model.expansion.bias[column].plain())
        predicted = fitted.predict(rows)[0]
        total = sign * float(scores[column])
        others = np.delete(a * k, leaders)
        # Where the terms cancel, their sum is known better from the total than by adding them.
        is_tiny = CANCELLATION * abs(total) < np.abs(others).sum()
        is_cancelling = is_tiny and not isinstance(model, NearestMean)
        rest = total - bias - a[leaders] @ k[leaders] if is_cancelling else others.sum()
        return Explanation(
            fitted,
            self.probe,
            self.point,
            rows[0],
            score,
            prediction=float(predicted[column] if np.ndim(predicted) else predicted),
            sides=sides,
            leaders=self.problem.training[leaders],
            weights=a[leaders],
            kernel_values=k[leaders],
            rest=float(rest),
            bias=bias,
            total=total,
            is_far=_is_far(model, x, k),
            standings=standings,
            distance_terms=model.terms(x)[:, 0] if isinstance(model, NearestMean) else None,
            std=float(model.std(x)[0]) if isinstance(model, Bayesian) else None,
            chances=_chances(model, x) if isinstance(model, AgainstRestOdds) else None,
        )


def _is_far(model: Model, x: Floats, k: Floats) -> bool:
    return bool(np.abs(k).max() < FAINT * np.abs(model.kernel.diag(x)[0]))


def _chances(model: AgainstRestOdds, x: Floats) -> Chances:
    stds = model.score_std(x)[0] if isinstance(model, UncertainScores) else None
    against_rest = sigmoid(model.log_odds(x)[0])
    return Chances(model.scores(x)[0], stds, against_rest, model.predict_proba(x)[0])


def _lead(fitted: Fit, model: Expanded, winner: int, scores: Floats) -> Score:
    """The winner's score less the runner-up's."""
    rival = int(np.where(np.arange(len(scores)) == winner, -np.inf, scores).argmax())
    dual, precise = (form.difference(winner, rival) for form in (model.expansion, model.precise))
    return Score(dual, precise, tuple(fitted.scene_labels(np.array([winner, rival])).tolist()))


def _closest_duel(scores: Floats, classes: int, winner: int) -> tuple[int, int, int, Floats]:
    """The winner's least convincing duel, the sign that favours it, the rival, and all votes."""
    first, second = np.transpose(class_pairs(classes))
    signs = (second == winner).astype(int) - (first == winner)
    duel = int(np.where(signs != 0, signs * scores, np.inf).argmin())
    votes = count_votes(scores, classes)
    return duel, int(signs[duel]), int(first[duel] + second[duel] - winner), votes


def _largest_terms(model: Expanded, a: Floats, x: Floats) -> Ints:
    """Ranked by logarithm, so that the order holds where every term underflows."""
    used = np.flatnonzero(a)
    with np.errstate(all="ignore"):
        k = model.kernel.values(x, model.points[used])[0]
        sizes = np.log(np.abs(a[used] * k.mantissa)) + k.exponent
    return np.asarray(used[np.argsort(-sizes, kind="stable")[:LISTED]])
