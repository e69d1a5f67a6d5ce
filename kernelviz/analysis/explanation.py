"""Why the probe, or one row, gets its prediction, term by term."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kernelviz.analysis.fitting import Fit, FitCache
from kernelviz.analysis.request import Request
from kernelviz.analysis.score import Score
from kernelviz.maths.arrays import Floats, Ints
from kernelviz.maths.capabilities import Bayesian, NearestMean
from kernelviz.maths.models import Classifier, Expanded, expanded
from kernelviz.maths.numerics.decision import class_pairs, count_votes
from kernelviz.scene.plane import Plane
from kernelviz.scene.scene import Position, Problem, Scene

LISTED = 6
CANCELLATION = 1e6  # terms this many times their sum have lost six of its digits
FAINT = 0.02  # of k(x, x): a kernel value too small to see on the canvas


@dataclass(frozen=True, eq=False)
class Explanation:
    """One score, Σ aₙ k(x, xₙ) + b, taken apart. Classes are numbered as in `outcomes`."""

    fit: Fit
    probe: Position  # for a point, its shadow
    point: int | None  # the id of the point that is explained in place of the probe
    row: Floats  # the inputs that are explained, in the file's units
    score: Score  # for a centroid, how much nearer the winner is than the runner-up
    prediction: float  # a class (−1 for a tie), a target, or a component
    sides: tuple[int, ...]  # the class that the score speaks for, then the one it speaks against
    leaders: Ints  # the scene points with the largest terms
    weights: Floats
    kernel_values: Floats
    rest: float  # the sum of all other terms
    bias: float
    total: float
    is_far: bool  # the kernel has died away
    standings: Floats | None = None  # each class's score, or its votes
    distance_terms: Floats | None = None  # the centroid's (3, classes)
    std: float | None = None

    @property
    def terms(self) -> Floats:
        """Each leader's aₙ k(x, xₙ)."""
        return self.weights * self.kernel_values


@dataclass(frozen=True)
class ExplanationRequest(Request[Explanation]):
    problem: Problem
    probe: Position
    component: int
    plane: Plane | None = None  # the problem's, which it does not compare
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
        rows = self._rows()
        model = expanded(fitted.model)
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
            is_far=bool(np.abs(k).max() < FAINT * np.abs(model.kernel.diag(x)[0])),
            standings=standings,
            distance_terms=model.terms(x)[:, 0] if isinstance(model, NearestMean) else None,
            std=float(model.std(x)[0]) if isinstance(model, Bayesian) else None,
        )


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
