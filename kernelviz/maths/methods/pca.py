"""Kernel PCA: the eigenvectors of the Gram matrix, centred in feature space."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kernelviz.maths.arrays import EPSILON, Floats
from kernelviz.maths.expansion import Expansion
from kernelviz.maths.kernels import Kernel
from kernelviz.maths.linear_system import dense_gram
from kernelviz.maths.low_rank import low_rank_factor
from kernelviz.maths.methods.base import Method
from kernelviz.maths.models import Model

COMPONENTS = 6
FULL_SPECTRUM_UP_TO = 200  # points; beyond, only the leading eigenvectors are computed


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class ComponentModel(Model):
    """`predict` gives each point's coordinates along the components."""

    eigenvalues: Floats
    total_variance: float  # the sum of all the eigenvalues


@dataclass(frozen=True)
class PCA(Method):
    name = "pca"
    title = "Kernel PCA"
    task = "description"
    formula = r"z_j(x) = \langle \varphi(x) - \bar{\varphi},\ v_j \rangle"

    def solve(self, kernel: Kernel, X: Floats, y: NDArray[Any]) -> ComponentModel:
        if (L := low_rank_factor(kernel, X)) is not None:
            mean_k, size = L @ L.mean(axis=0), float((L**2).sum())
            L = L - L.mean(axis=0)
            eigenvalues, V = leading(L.T @ L, COMPONENTS, size)
            U, total = L @ V * _inverse_root(eigenvalues), float((L**2).sum())
        else:
            K = dense_gram(kernel, X)
            mean_k, size = K.mean(axis=0), float(np.abs(K.diagonal()).sum())
            K = centred(K)
            (eigenvalues, U), total = leading(K, COMPONENTS, size), float(K.trace())
        a = (U - U.mean(axis=0)) * _inverse_root(eigenvalues) * steady_signs(U, X)
        expansion = Expansion.of(kernel, X, a, bias=-mean_k @ a)
        return ComponentModel(expansion=expansion, eigenvalues=eigenvalues, total_variance=total)


def centred(K: Floats) -> Floats:
    """The Gram matrix of φ − φ̄, from the symmetric part of K."""
    K = K + K.T
    K /= 2
    K -= K.mean(axis=0)
    K -= K.mean(axis=1, keepdims=True)
    return K


def leading(A: Floats, count: int, size: float) -> tuple[Floats, Floats]:
    """The `count` largest eigenvalues and their vectors. Those lost in rounding at `size` are 0."""
    if len(A) <= FULL_SPECTRUM_UP_TO or not A.any():
        values, vectors = np.linalg.eigh(A)
    else:
        from scipy.sparse.linalg import eigsh

        values, vectors = eigsh(A, count, which="LA", v0=np.cos(np.arange(len(A))), tol=1e-12)
    missing = max(0, count - len(values))
    values = np.pad(values[::-1][:count], (0, missing))
    vectors = np.pad(vectors[:, ::-1][:, :count], ((0, 0), (0, missing)))
    return np.where(values > 100 * EPSILON * size, values, 0), vectors


def steady_signs(U: Floats, X: Floats) -> Floats:
    """An eigenvector's sign is arbitrary. These keep it from flipping as a point is dragged."""
    along = (X - X.mean(axis=0)) @ np.cos(np.arange(X.shape[1]) + 0.3)
    reference = np.exp(along / (np.abs(along).max() or 1))
    return np.asarray(np.where(reference @ U < 0, -1.0, 1.0))


def _inverse_root(eigenvalues: Floats) -> Floats:
    return np.asarray((eigenvalues > 0) / np.sqrt(np.where(eigenvalues > 0, eigenvalues, 1)))
