"""A Gaussian process's log marginal likelihood at many settings, from one factorisation."""

from functools import cache

import numpy as np

from kernelviz.maths.arrays import Floats
from kernelviz.maths.kernels import Kernel
from kernelviz.maths.kernels.composite import Constant, Product
from kernelviz.maths.numerics.cholesky import Cholesky, Triangle
from kernelviz.maths.numerics.linear_system import dense_gram

MOST_CONDITION = 1e9  # of K + λI; up to here its eigenvalues keep six digits


class GaussianEvidence:
    """log p(t) for t ~ N(0, C), where C = K + λI. Raises LinAlgError if C has no factor.

    Nothing checks its rounding, so it guides a search and is never shown.
    """

    def __init__(self, kernel: Kernel, X: Floats, t: Floats, lam: float) -> None:
        self._X = X
        self._kernel = kernel
        self._lam = lam
        weights, shapes = zip(*map(_weight_and_shape, kernel.terms()), strict=True)
        self._grams = {shape: _lower_gram(shape, X) for shape in shapes}
        K = Triangle.sum(weights, [self._grams[shape] for shape in shapes])
        self._factor = Cholesky(K, np.full(len(X), float(lam)))
        self._a = a = self._factor.solve(t)
        self.value = -float(t @ a + self._factor.log_determinant + len(X) * np.log(2 * np.pi)) / 2

    def changes(self, nearby: list[tuple[Kernel, float]]) -> tuple[Floats, Floats]:
        """How much `value` grows with each slightly different kernel and λ: ½ tr((aaᵀ − C⁻¹) dC).

        Also the information ½ (dC a)ᵀC⁻¹(dC′ a) for each pair of those changes.
        """
        a = self._a
        inverse = self._factor.inverse()

        @cache
        def products(shape: Kernel) -> Floats:
            """Ka and then tr(C⁻¹K), for the K of this kernel."""
            K = self._grams.get(shape) or _lower_gram(shape, self._X)
            return np.append(K @ a, K.trace_with(inverse))

        def of_term(term: Kernel) -> Floats:
            weight, shape = _weight_and_shape(term)
            return weight * products(shape)

        changes = np.outer([lam - self._lam for _, lam in nearby], np.append(a, inverse.trace()))
        for change, (kernel, _) in zip(changes, nearby, strict=True):
            for old, new in zip(self._kernel.terms(), kernel.terms(), strict=True):
                if new != old:
                    change += of_term(new) - of_term(old)
        pushes, traces = changes[:, :-1], changes[:, -1]  # dC a, and tr(C⁻¹dC)
        return (pushes @ a - traces) / 2, pushes @ inverse @ pushes.T / 2


class Spectrum:
    """With K = UΛUᵀ and z = Uᵀt, the likelihood at any λ takes only a sum over the eigenvalues."""

    def __init__(self, kernel: Kernel, X: Floats, t: Floats) -> None:
        self.kernel = kernel
        self._eigenvalues, U = np.linalg.eigh(dense_gram(kernel, X))
        self._squares = (t @ U) ** 2

    def terms(self, lam: float) -> tuple[float, float] | None:
        """−½ tᵀC⁻¹t and −½ log|C|, or None if rounding would show in them."""
        variances = self._eigenvalues + lam
        if variances[0] * MOST_CONDITION <= variances[-1]:
            return None
        return -float((self._squares / variances).sum()) / 2, -float(np.log(variances).sum()) / 2


def _weight_and_shape(term: Kernel) -> tuple[float, Kernel]:
    """A change of the weight alone needs no new kernel values."""
    if isinstance(term, Product) and isinstance(term.left, Constant):
        return term.left.weight, term.right
    return 1, term


def _lower_gram(kernel: Kernel, X: Floats) -> Triangle:
    # By columns, since kernel values are quicker in a few long rows than in many short ones.
    return Triangle(
        lambda rows, columns: kernel.gram(X[columns], X[rows]).T, np.full(len(X), len(X))
    )
