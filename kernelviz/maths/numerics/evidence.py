"""A Gaussian process's log marginal likelihood at many settings, from one factorisation."""

from collections.abc import Iterator

import numpy as np

from kernelviz.maths.arrays import Floats
from kernelviz.maths.interrupt import chunks
from kernelviz.maths.kernels import Kernel
from kernelviz.maths.numerics.cholesky import triangle_inverse

MOST_CONDITION = 1e9  # of K + λI; up to here its eigenvalues keep six digits
LARGEST = 1e300  # a diagonal entry that exceeds any tᵀC⁻¹t
PANEL = 96  # rows of C⁻¹ at a time: enough for a quick product, and few above the diagonal


class GaussianEvidence:
    """log p(t) for t ~ N(0, C), where C = K + λI. Raises LinAlgError if C has no factor.

    Nothing checks its rounding, so it guides a search and is never shown. scipy's solvers would
    hold the interpreter's lock, and with it the window and any other climb.
    """

    def __init__(self, kernel: Kernel, X: Floats, t: Floats, lam: float) -> None:
        self._X = X
        self._lam = lam
        self._terms = [(term, _lower_gram(term, X)) for term in kernel.terms()]
        # With t as one more row, the factor's last row is L⁻¹t.
        bordered = np.diag(np.append(np.full(len(X), float(lam)), LARGEST))
        bordered[-1, :-1] = t
        for _, K in self._terms:
            bordered[:-1, :-1] += K
        factor = np.linalg.cholesky(bordered)
        self._L = L = factor[:-1, :-1]
        self._z = z = factor[-1, :-1]
        self.value = float(-z @ z / 2 - np.log(L.diagonal()).sum() - len(X) * np.log(2 * np.pi) / 2)

    def changes(self, nearby: list[tuple[Kernel, float]]) -> tuple[Floats, Floats]:
        """How much `value` grows, to first order, with each slightly different kernel and λ.

        Also the information ½ (dC a)ᵀC⁻¹(dC′ a) for each pair of those changes.
        """
        W = triangle_inverse(self._L)  # C⁻¹ = WᵀW
        a = self._z @ W
        # d log p = ½ tr((aaᵀ − C⁻¹) dC), in which each entry below the diagonal counts twice.
        weights = np.zeros(W.shape)
        for rows in chunks(len(a), 1, PANEL):
            inverse = W[rows.start :, rows].T @ W[rows.start :, : rows.stop]
            weights[rows, : rows.stop] = np.outer(a[rows], a[: rows.stop]) - inverse
            weights[rows, rows] = np.tril(weights[rows, rows])
        weights[np.diag_indices(len(a))] /= 2
        growths = np.trace(weights) * np.array([lam - self._lam for _, lam in nearby])
        pushes = np.array([(lam - self._lam) * a for _, lam in nearby])  # dC a
        for index, (kernel, _) in enumerate(nearby):
            for (rows, columns), dK in self._differences(kernel):
                growths[index] += np.einsum("ij,ij", weights[rows, columns], dK)
                pushes[index, rows] += dK @ a[columns]
                pushes[index, : rows.start] += a[rows] @ dK[:, : rows.start]
        whitened = W @ pushes.T
        return growths, whitened.T @ whitened / 2

    def _differences(self, kernel: Kernel) -> Iterator[tuple[tuple[slice, slice], Floats]]:
        """Blocks of what this kernel adds to K, term by term."""
        for (old, K), new in zip(self._terms, kernel.terms(), strict=True):
            if new != old:
                for block, values in _lower_blocks(new, self._X):
                    yield block, np.subtract(values, K[block], out=values)


class Spectrum:
    """With K = UΛUᵀ and z = Uᵀt, the likelihood at any λ takes only a sum over the eigenvalues."""

    def __init__(self, kernel: Kernel, X: Floats, t: Floats) -> None:
        self.kernel = kernel
        self._eigenvalues, U = np.linalg.eigh(_lower_gram(kernel, X), UPLO="L")
        self._squares = (t @ U) ** 2

    def terms(self, lam: float) -> tuple[float, float] | None:
        """−½ tᵀC⁻¹t and −½ log|C|, or None if rounding would show in them."""
        variances = self._eigenvalues + lam
        if variances[0] * MOST_CONDITION <= variances[-1]:
            return None
        return -float((self._squares / variances).sum()) / 2, -float(np.log(variances).sum()) / 2


def _lower_gram(kernel: Kernel, X: Floats) -> Floats:
    """K at half the cost: only the diagonal and what is below it can be relied on."""
    K = np.zeros((len(X), len(X)))
    for block, values in _lower_blocks(kernel, X):
        K[block] = values
    return K


def _lower_blocks(kernel: Kernel, X: Floats) -> Iterator[tuple[tuple[slice, slice], Floats]]:
    """A few rows of K at a time, up to their last diagonal entry."""
    for rows in chunks(len(X), len(X)):
        yield (rows, slice(rows.stop)), kernel.gram(X[rows], X[: rows.stop])
