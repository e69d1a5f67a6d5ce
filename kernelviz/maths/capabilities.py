"""What a model may be able to do besides predict. Panels ask for these, never for a method."""

from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from kernelviz.maths.anatomy import Machine
from kernelviz.maths.arrays import Floats, Ints, grid_points
from kernelviz.maths.models import Classifier, Model, Regressor
from kernelviz.maths.subspace import Subspace


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class HasLikelihood(Model):
    """It says how probable the targets were beforehand, which parameters can be chosen by."""

    log_marginal_likelihood: float  # NaN if there is none
    # Its two terms that depend on the parameters. What is left of it is a constant.
    data_fit: float = np.nan
    simplicity: float = np.nan  # −½ the log of a determinant


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Bayesian(Regressor, HasLikelihood):
    """It has a distribution over functions, and the prediction is its mean."""

    def std(self, P: ArrayLike) -> Floats:
        """The uncertainty of f itself at each row of P, without any noise."""
        raise NotImplementedError

    def covariance(self, P: Floats) -> Floats:
        """(n, n): of f at the rows of P."""
        raise NotImplementedError


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Projection(Model):
    """Its scores are coordinates along components, the strongest first."""

    eigenvalues: Floats
    total_variance: float  # the sum of all the eigenvalues, also of components left out


class NearestMean:
    """A classifier that picks the class whose mean c in feature space is nearest to φ(x)."""

    distance_formula: ClassVar[str] = (
        r"\|\varphi(x)-c\|^2 = k(x,x) - \frac{2}{N_c}\sum_n k(x,x_n)"
        r" + \frac{1}{N_c^2}\sum_{n,m} k(x_n,x_m)"
    )
    term_names: ClassVar[tuple[str, ...]] = ("k(x, x)", "−2 mean k(x, xₙ)", "mean k(xₙ, xₘ)")

    def terms(self, P: ArrayLike) -> Floats:
        """The three terms (3, n, classes) of each squared distance."""
        raise NotImplementedError

    def means(self, Phi: Floats) -> Floats:
        """Each class's mean (classes, M), from the training points' features (N, M)."""
        raise NotImplementedError


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Probabilistic(Classifier):
    """It gives each class a probability."""

    def predict_proba(self, P: ArrayLike) -> Floats:
        """(n, classes), in the order of `classes`. Each row sums to 1."""
        raise NotImplementedError

    def probability_grid(self, xs: Floats, ys: Floats, plane: Subspace | None = None) -> Floats:
        """(classes, len(ys), len(xs)) for ascending xs and ys. Two columns need no plane."""
        Z = grid_points(xs, ys)
        probabilities = self.predict_proba(Z if plane is None else plane.places(Z))
        return probabilities.T.reshape(-1, len(ys), len(xs))


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class AgainstRestOdds(Probabilistic):
    """Its probabilities are those of each class against the rest, scaled to sum to 1."""

    def log_odds(self, P: ArrayLike) -> Floats:
        """(n, classes): log(p/(1 − p)) before the scaling."""
        raise NotImplementedError


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class UncertainScores(Classifier):
    """Each score is the mean of a Gaussian."""

    def score_std(self, P: ArrayLike) -> Floats:
        """The standard deviation of each score, as (n, S)."""
        raise NotImplementedError


class Step(NamedTuple):
    """What a method that learns step by step has just done."""

    caption: str  # such as "mistake 7 of 31, in pass 2"
    points: Ints  # the training points that it was about: one mistaken, or all that changed cluster
    members: Ints | None = None  # for a clustering, each training point's cluster, or −1
    means: Floats | None = None  # (clusters, d): the mean of each one's inputs


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Iterative(Model):
    """The state of a run after `step` of its steps. `Method.at_step` gives any other."""

    step: int  # from 0, before anything is learnt, to `steps`
    steps: int
    latest: Step


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class MaximumMargin(Model):
    """It is made of support vector machines."""

    @cached_property
    def machines(self) -> list[Machine]:
        """One for each score. They cost about as much as predicting every training point."""
        raise NotImplementedError


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Smoother(Regressor):
    """Its prediction at a place is a weighted mean of the targets."""

    targets: Floats

    def weights_at(self, P: ArrayLike) -> Floats:
        """(n, N): each training point's weight at each row of P. Each row sums to 1."""
        raise NotImplementedError
