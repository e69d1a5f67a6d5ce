"""Fitted models: what `kernelviz.fit` returns.

A model must give its scores. For anything more, it derives from `Expanded` or from a class in
`capabilities`.
"""

from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from kernelviz.errors import InputError
from kernelviz.maths.arrays import Floats, Ints
from kernelviz.maths.checks import as_numbers, as_points, as_targets
from kernelviz.maths.kernels import Kernel
from kernelviz.maths.numerics.decision import Decision, PlainDecision, Verdict
from kernelviz.maths.numerics.expansion import Expansion
from kernelviz.maths.numerics.precision import require_decidable, sample_of
from kernelviz.maths.numerics.primal import is_primal
from kernelviz.maths.numerics.sums import evaluate
from kernelviz.maths.slices import Slice
from kernelviz.maths.subspace import Subspace

GAVE_UP = "The solver gave up before it converged. Standardise the points or lower C."


class Statistic(NamedTuple):
    """A number that sums a model up. A count is an int."""

    name: str  # as `kernelviz fit` prints it
    title: str  # as the model panel shows it
    value: float
    in_caption: str = ""  # how a figure's caption says it, if it does
    counts_points: bool = True  # if it is a count, it is of training points


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Model:
    kernel: Kernel
    points: Floats  # (N, d): what it was fitted to
    converged: bool = True

    def scores(self, P: ArrayLike) -> Floats:
        """Its S scores at each row of P, as (n, S)."""
        raise NotImplementedError

    def predict(self, P: ArrayLike) -> NDArray[Any]:
        return self.scores(P)

    def statistics(self) -> list[Statistic]:
        """What there is to say of it besides its errors."""
        return []

    def require_precise(self) -> None:
        """Raise OutOfReach if rounding decides the answer in a way that the solver cannot see."""

    def was_fitted_to(self, kernel: Kernel, X: Floats) -> bool:
        return self.kernel == kernel and np.array_equal(self.points, X)

    def as_inputs(self, P: ArrayLike) -> Floats:
        """P as rows with as many columns as the training points."""
        return as_points(P, "P", self.points.shape[1])

    def __getstate__(self) -> dict[str, Any]:
        """Without what is cached, which may hold functions that cannot be pickled."""
        return {each.name: getattr(self, each.name) for each in fields(self)}

    def __repr__(self) -> str:
        return f"<{type(self).__name__} with {self.kernel} on {len(self.points)} points>"


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Regressor(Model):
    """Its one score is the prediction."""

    def predict(self, P: ArrayLike) -> Floats:
        return self.scores(P)[:, 0]

    def bands(self, P: Floats) -> list[Floats]:
        """The half-widths of the bands that its method names, from the innermost."""
        return []


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Classifier(Model):
    """The class with the largest score wins or, with a score for each pair, with the most votes."""

    classes: NDArray[Any]  # the sorted labels
    pairwise: bool = False  # one score for each pair of classes, not for each class

    @cached_property
    def decision(self) -> PlainDecision | Decision:
        return PlainDecision(self.scores, len(self.classes), self.pairwise)

    def decide(self, P: ArrayLike) -> Verdict:
        return self.whole.decide(self.as_inputs(P))

    def predict(self, P: ArrayLike) -> NDArray[Any]:
        """The label of each row of P. At a true tie, the first of the tied labels."""
        winner, margin = self.decide(P)
        self.require_defined(margin)
        return np.asarray(self.classes[winner])

    def require_defined(self, values: Floats) -> None:
        """Given a value for each row of P."""
        undefined = np.flatnonzero(np.isnan(values))
        if len(undefined):
            raise InputError(f"The kernel {self.kernel} is undefined at row {undefined[0]} of P.")

    def errors(self, P: ArrayLike, y: ArrayLike) -> int:
        """How many rows of P do not get their label y. A tie gives no label, so it counts."""
        winner, margin = self.decide(P)
        is_right = (self.classes[winner] == as_targets(y, len(winner))) & (margin > 0)
        return int((~is_right).sum())

    @cached_property
    def whole(self) -> Slice:
        """The model on all of its input space."""
        return Slice(self.decision, self.points)

    def on_subspace(self, subspace: Subspace) -> Slice:
        return Slice(self.decision.on(subspace), subspace.shadows(self.points))

    def regions(self, xs: ArrayLike, ys: ArrayLike, plane: ArrayLike | None = None) -> Ints:
        """(len(ys), len(xs)) indexes into `classes`, with −1 for a true tie.

        With `plane=(origin, u, v)`, a pixel is the place origin + x·u + y·v.
        """
        shown = self._slice(plane)
        x, y = as_numbers(xs, "xs"), as_numbers(ys, "ys")
        if x.ndim != 1 or y.ndim != 1:
            raise InputError("xs and ys must be flat lists of coordinates.")
        if x.size == 0 or y.size == 0:
            return np.empty((len(y), len(x)), np.int16)
        if (np.diff(x) > 0).all() and (np.diff(y) > 0).all():
            return shown.pixel_grid(x, y).labels
        x, columns = np.unique_inverse(x)
        y, rows = np.unique_inverse(y)
        return shown.pixel_grid(x, y).labels[np.ix_(rows, columns)]

    def _slice(self, plane: ArrayLike | None) -> Slice:
        columns = self.points.shape[1]
        if plane is None and columns == 2:
            return self.whole
        if plane is None or columns < 2:
            raise InputError(
                f"Regions need 2 columns, or more and a plane=(origin, u, v); "
                f"this model has {columns}."
            )
        vectors = as_numbers(plane, "plane")
        if vectors.shape != (3, columns):
            raise InputError(f"plane must be (origin, u, v), each of {columns} numbers.")
        return self.on_subspace(Subspace(vectors[0], vectors[1:]))


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Expanded(Model):
    """Its scores are Σ aₙ k(x, xₙ) + b, so they can be explained term by term and drawn fast."""

    kernel: Kernel = field(init=False)
    points: Floats = field(init=False)
    expansion: Expansion  # its centres are the training points, in order
    rewritten: Expansion | None = None  # the same scores in a form that keeps more digits

    def __post_init__(self) -> None:
        object.__setattr__(self, "kernel", self.expansion.kernel)
        object.__setattr__(self, "points", self.expansion.centres)

    @property
    def support(self) -> Ints:
        """The indexes of the training points that have any weight."""
        return np.flatnonzero(self.expansion.weight_sizes)

    @cached_property
    def precise(self) -> Expansion:
        """The scores in the form to compute them with."""
        if not self.converged:
            raise InputError(GAVE_UP)
        return (self.rewritten or self.expansion).pruned()

    def scores(self, P: ArrayLike) -> Floats:
        return evaluate(self.precise, self.as_inputs(P), self._typical_score).T

    @cached_property
    def _typical_score(self) -> float:
        return float(np.abs(self.precise(sample_of(self.points))).max())


def terms(model: Model) -> int:
    """About how many kernel values one prediction takes."""
    return max(1, len(model.support) if isinstance(model, Expanded) else len(model.points))


def expanded(model: Model) -> Expanded:
    if not isinstance(model, Expanded):
        raise InputError("This model is not a weighted sum of kernel values, as this view needs.")
    return model


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class KernelRegressor(Expanded, Regressor):
    pass


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class KernelClassifier(Expanded, Classifier):
    contest: Expansion | None = None  # other scores with the same winner, and more precise leads
    far_contest: Expansion | None = None  # the same again, for places far from the points

    @cached_property
    def decision(self) -> PlainDecision | Decision:
        return self.by_scores

    @cached_property
    def by_scores(self) -> Decision:
        scores = self.precise  # which refuses, if the solver gave up
        return Decision.of(
            self.contest or scores, len(self.classes), self.pairwise, self.far_contest
        )

    def require_precise(self) -> None:
        if not is_primal(self.by_scores.expansion):  # whose solvers check it themselves
            require_decidable(self.by_scores, self.kernel, self.points)
