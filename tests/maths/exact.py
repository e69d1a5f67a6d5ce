"""Every kernel and method from its definition, in as many digits as `mpmath` is set to."""

from itertools import product
from math import factorial, prod

import mpmath
import numpy as np
from mpmath import mpf
from scipy.special import expit, ndtr


def numbers(values):
    return np.vectorize(lambda value: mpf(float(value)), otypes=[object])(values)


def floats(values):
    return np.array(values, dtype=float)


def _distance(x, y):
    return mpmath.sqrt((x - y) @ (x - y))


def _matern(x, y, nu, length):
    r = mpmath.sqrt(2 * nu) * _distance(x, y) / length
    return {0.5: 1, 1.5: 1 + r, 2.5: 1 + r + r * r / 3}[float(nu)] * mpmath.exp(-r)


def _periodic(x, y, period, length):
    return mpmath.exp(-2 * sum(mpmath.sinpi(d / period) ** 2 for d in x - y) / length**2)


KERNELS = {
    "linear": lambda x, y: x @ y,
    "poly": lambda x, y, degree, c: (x @ y + c) ** int(degree),
    "rbf": lambda x, y, gamma: mpmath.exp(-gamma * ((x - y) @ (x - y))),
    "exponential": lambda x, y, gamma: mpmath.exp(-gamma * _distance(x, y)),
    "matern": _matern,
    "rational_quadratic": lambda x, y, alpha, length: (
        (1 + (x - y) @ (x - y) / (2 * alpha * length**2)) ** -alpha
    ),
    "periodic": _periodic,
    "cosine": lambda x, y: x @ y / mpmath.sqrt((x @ x) * (y @ y)),
    "sigmoid": lambda x, y, gamma, c: mpmath.tanh(gamma * (x @ y) + c),
}


def kernel(name, **parameters):
    exact = {key: mpf(value) for key, value in parameters.items()}
    return lambda x, y: KERNELS[name](x, y, **exact)


def gram(k, X, Y):
    X, Y = numbers(X), numbers(Y)
    return np.array([[mpf(k(x, y)) for y in Y] for x in X], dtype=object)


def solve(A, B):
    """A⁻¹B and the determinant of A, by elimination with pivoting."""
    both, count, determinant = np.hstack([A, B]), len(A), mpf(1)
    for i in range(count):
        pivot = i + int(np.argmax(np.abs(both[i:, i])))
        if pivot != i:
            both[[i, pivot]], determinant = both[[pivot, i]], -determinant
        determinant *= both[i, i]
        both[i, i:] /= both[i, i]
        others = np.arange(count) != i
        both[others, i:] -= np.outer(both[others, i], both[i, i:])
    return both[:, count:], determinant


def regularised(K, lam):
    return K + np.diag([mpf(lam)] * len(K))


def ridge(K, across, T, lam):
    """The scores at the places whose kernel values with the points are the rows of `across`."""
    return across @ solve(regularised(K, lam), numbers(T))[0]


def one_against_rest(y):
    return np.where(y[:, None] == np.unique(y), 1.0, -1.0)


def polynomial_process(X, T, P, degree, lam):
    """Ridge's scores at P for (xᵀy + 1)^degree, a Gaussian process's standard deviations at the
    first eight, and its log marginal likelihood. Solved for the monomials, which are few."""
    powers = [p for p in product(range(degree + 1), repeat=X.shape[1]) if sum(p) <= degree]
    prior = [factorial(degree) // prod(map(factorial, (*p, degree - sum(p)))) for p in powers]
    A, B = (np.column_stack([(numbers(Z) ** p).prod(axis=1) for p in powers]) for Z in (X, P))
    T, lam = numbers(T), mpf(lam)
    precision = A.T @ A + np.diag([lam / weight for weight in prior])
    solved, determinant = solve(precision, np.column_stack([A.T @ T, B[:8].T]))
    W, variance = solved[:, : T.shape[1]], lam * (B[:8] * solved[:, T.shape[1] :].T).sum(axis=1)
    determinant *= prod(prior) * lam ** (len(X) - len(powers)) * (2 * mpmath.pi) ** len(X)
    evidence = -(T[:, 0] @ (T - A @ W)[:, 0] / lam + mpmath.log(determinant)) / 2
    return floats(B @ W), np.sqrt(floats(variance)), float(evidence)


def centroid(K, across, y):
    """Larger is nearer."""
    groups = [np.flatnonzero(y == label) for label in np.unique(y)]
    return np.column_stack(
        [
            2 * across[:, g].sum(axis=1) / len(g) - K[np.ix_(g, g)].sum() / len(g) ** 2
            for g in groups
        ]
    )


def process(K, across, own, t, noise):
    """The mean, the standard deviation and the log marginal likelihood."""
    t = numbers(t)
    solved, determinant = solve(regularised(K, mpf(noise) ** 2), np.column_stack([t, across.T]))
    variance = own - (across * solved[:, 1:].T).sum(axis=1)
    evidence = -(t @ solved[:, 0] + mpmath.log(abs(determinant) * (2 * mpmath.pi) ** len(K))) / 2
    return floats(across @ solved[:, 0]), np.sqrt(np.maximum(floats(variance), 0)), float(evidence)


def centred(K, across):
    """Both, as the kernel of φ − φ̄."""
    means, mean = K.sum(axis=0) / len(K), K.sum() / K.size
    return [A - means - A.sum(axis=1)[:, None] / len(K) + mean for A in (K, across)]


def logistic(K, across, own, t, lam, f):
    """One Newton step from f: the mean and Laplace's variance at the places, and the evidence."""
    f = numbers(np.clip(f, -1e6, 1e6))  # beyond that a point has no curvature either way
    t = numbers(t)
    wrong = np.array([1 / (1 + mpmath.exp(each)) for each in t * f])
    W = np.maximum(wrong * (1 - wrong), mpf(10) ** -2000)
    solved, determinant = solve(
        K + np.diag(lam / W), np.column_stack([f + t * wrong / W, across.T])
    )
    a = solved[:, 0]
    f = K @ a
    loss = sum(mpmath.log1p(mpmath.exp(-each)) for each in t * f)
    evidence = -loss - lam * (a @ f) / 2 - mpmath.log(determinant * prod(W / lam)) / 2
    return across @ a, own - (across * solved[:, 1:].T).sum(axis=1), float(evidence)


def mean_sigmoid(mean, variance):
    """∫ σ(f) N(f) df, as the chance that f exceeds a logistic variable, or by Gauss and Hermite."""
    mean, std = mean[..., None], np.sqrt(np.maximum(variance, 1e-300))[..., None]
    u = np.linspace(-60, 60, 1201)
    wide = ndtr((mean - u) / std) @ (expit(u) * expit(-u)) * (u[1] - u[0])
    z, weights = np.polynomial.hermite_e.hermegauss(40)
    narrow = expit(mean + std * z) @ weights / weights.sum()
    return np.where(std[..., 0] > 1, wide, narrow)


def perceptron(K, X, T, epochs):
    """The weights α·t (N, S). Those of points that coincide cancel before they are used."""
    first, place = np.unique(X, axis=0, return_index=True, return_inverse=True)[1:]
    a = np.zeros(T.shape)
    for weights, t in zip(a.T, T.T, strict=True):
        for _ in range(epochs):
            before = weights.copy()
            for n, row in enumerate(K):
                if t[n] * (row[first] @ np.bincount(place, weights)) <= 0:
                    weights[n] += t[n]
            if (weights == before).all():
                break
    return a
