"""Principal components in feature space, by the route that keeps the most digits."""

from typing import NamedTuple

import numpy as np

from kernelviz.maths.arrays import EPSILON, Floats
from kernelviz.maths.kernels import Kernel
from kernelviz.maths.numerics.centring import centred, centred_features
from kernelviz.maths.numerics.expansion import Expansion
from kernelviz.maths.numerics.linear_system import dense_gram
from kernelviz.maths.numerics.low_rank import low_rank_factor
from kernelviz.maths.numerics.precision import OutOfReach, resolution
from kernelviz.maths.numerics.primal import FeatureMap, primal_expansion

FULL_SPECTRUM_UP_TO = 200  # points; beyond, only the leading eigenvectors are computed
NEGLIGIBLE = 1e4 * EPSILON  # a smaller share of the whole has fewer than four good digits
FEW_FEATURES = 300  # beyond this, and the number of points, the Gram matrix is quicker


class Components(NamedTuple):
    eigenvalues: Floats  # descending, and 0 where lost in rounding
    weights: Floats  # (N, count)
    scores: Expansion  # the coordinates along the components
    total_variance: float  # the sum of all the eigenvalues


def principal_components(kernel: Kernel, X: Floats, count: int) -> Components:
    if kernel.feature_count(X.shape[1]) <= max(FEW_FEATURES, len(X)) and (
        features := centred_features(kernel, X)
    ):
        return _in_primal(features, X, count)
    return _in_dual(centred(kernel, X), X, count)


def _in_primal(features: FeatureMap, X: Floats, count: int) -> Components:
    """The singular vectors of Φ, once it is centred."""
    Phi = features.design(X)
    mean = Phi.mean(axis=0)
    U, lengths, directions = np.linalg.svd(Phi - mean, full_matrices=False)
    sizes = np.linalg.norm(Phi + features.origin, axis=0) * Phi.any(axis=0)
    noise = np.maximum(np.abs(directions) @ sizes, lengths[0])
    lengths[lengths <= NEGLIGIBLE * noise] = 0
    lengths, U, W = (_first(count, array) for array in (lengths, U, directions.T))
    signs = steady_signs(U, X) * (lengths > 0)
    scores = primal_expansion(features, X.shape[1], W * signs, -mean @ W * signs)
    weights = U * signs * _inverse_root(lengths**2)
    return Components(lengths**2, weights, scores, float(((Phi - mean) ** 2).sum()))


def _in_dual(kernel: Kernel, X: Floats, count: int) -> Components:
    if (L := low_rank_factor(kernel, X)) is not None:
        mean_k = L @ L.mean(axis=0)
        size = float((L**2).sum())
        L = L - L.mean(axis=0)
        eigenvalues, V = leading(L.T @ L, count, size)
        U = L @ V * _inverse_root(eigenvalues)
        total = float((L**2).sum())
    else:
        K = dense_gram(kernel, X)
        mean_k = K.mean(axis=0)
        size = float(np.maximum(K.max(axis=1), -K.min(axis=1)).sum())
        K = _centred_in_place(K) if kernel.is_mercer else centred_gram(K)
        (eigenvalues, U) = leading(K, count, size)
        total = float(K.trace())
    is_faint = eigenvalues[0] < np.sqrt(EPSILON) * size
    if is_faint and resolution(kernel, X) < np.sqrt(EPSILON):
        raise OutOfReach(kernel)
    a = (U - U.mean(axis=0)) * _inverse_root(eigenvalues) * steady_signs(U, X)
    return Components(eigenvalues, a, Expansion.of(kernel, X, a, bias=-mean_k @ a), total)


def centred_gram(K: Floats) -> Floats:
    """The Gram matrix of φ − φ̄, from the symmetric part of K."""
    K = K + K.T
    K /= 2
    return _centred_in_place(K)


def _centred_in_place(K: Floats) -> Floats:
    K -= K.mean(axis=0)
    K -= K.mean(axis=1, keepdims=True)
    return K


def leading(A: Floats, count: int, size: float) -> tuple[Floats, Floats]:
    """The `count` largest eigenvalues and their vectors. Those lost in rounding at `size` are 0."""
    if len(A) <= FULL_SPECTRUM_UP_TO or not A.any():
        values, vectors = np.linalg.eigh(A)
    else:
        from scipy.linalg.blas import dsymv  # which reads only half of A
        from scipy.sparse.linalg import LinearOperator, eigsh

        # ARPACK's tolerance turns absolute for tiny matrices.
        start = np.cos(np.arange(len(A)))
        scaled = LinearOperator(A.shape, lambda v: dsymv(1 / size, A.T, v), dtype=float)
        values, vectors = eigsh(scaled, count, which="LA", v0=start, tol=1e-12)
        values = values * size
    values = _first(count, values[::-1])
    vectors = _first(count, vectors[:, ::-1])
    return np.where(values > NEGLIGIBLE * size, values, 0), vectors


def steady_signs(U: Floats, X: Floats) -> Floats:
    """An eigenvector's sign is arbitrary. These keep it from flipping as a point is dragged."""
    along = (X - X.mean(axis=0)) @ np.cos(np.arange(X.shape[1]) + 0.3)
    reference = np.exp(along / (np.abs(along).max() or 1))
    return np.asarray(np.where(reference @ U < 0, -1.0, 1.0))


def _first(count: int, array: Floats) -> Floats:
    """So many entries along the last axis, with zeros for those that are missing."""
    padding = [(0, 0)] * (array.ndim - 1) + [(0, max(0, count - array.shape[-1]))]
    return np.pad(array[..., :count], padding)


def _inverse_root(eigenvalues: Floats) -> Floats:
    return np.asarray((eigenvalues > 0) / np.sqrt(np.where(eigenvalues > 0, eigenvalues, 1)))
