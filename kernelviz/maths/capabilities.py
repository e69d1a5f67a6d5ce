"""What a model may be able to do besides predict. Panels ask for these, never for a method."""

from dataclasses import dataclass
from typing import ClassVar

from numpy.typing import ArrayLike

from kernelviz.maths.arrays import Floats
from kernelviz.maths.models import Model, Regressor


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Bayesian(Regressor):
    """It has a distribution over functions, and the prediction is its mean."""

    log_marginal_likelihood: float  # NaN if there is none

    def std(self, P: ArrayLike) -> Floats:
        """The uncertainty of f itself at each row of P, without any noise."""
        raise NotImplementedError

    def samples(self, P: Floats, count: int) -> Floats:
        """(count, n) functions drawn from it."""
        raise NotImplementedError

    def prior(self) -> "Bayesian":
        """The same model before it has seen any point."""
        raise NotImplementedError


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Projection(Model):
    """Its scores are coordinates along components, the strongest first."""

    eigenvalues: Floats
    total_variance: float  # the sum of all the eigenvalues, also of components left out


class NearestMean:
    """A classifier that picks the class whose mean c in feature space is nearest to φ(x)."""

    distance_formula: ClassVar[str] = (
        r"\|\varphi(x)-c_k\|^2 = k(x,x) - \frac{2}{N_k}\sum_i k(x,x_i)"
        r" + \frac{1}{N_k^2}\sum_{i,j} k(x_i,x_j)"
    )
    term_names: ClassVar[tuple[str, ...]] = ("k(x, x)", "−2 mean k(x, xᵢ)", "mean k(xᵢ, xⱼ)")

    def terms(self, P: ArrayLike) -> Floats:
        """The three terms (3, n, classes) of each squared distance."""
        raise NotImplementedError

    def means(self, Phi: Floats) -> Floats:
        """Each class's mean (classes, M), from the training points' features (N, M)."""
        raise NotImplementedError
