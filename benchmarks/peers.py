"""What kernelviz is timed against and checked by. None of it uses kernelviz."""

from itertools import product

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.metrics.pairwise import rbf_kernel
from threadpoolctl import threadpool_limits

from benchmarks.timing import XS, YS, timed

ALLOWANCE = 1e-4  # the share of pixels that tracing may get wrong


def checked(peer, ours, found, expected):
    """A row's times and agreement. A wrong picture has no time, so it meets no goal."""
    wrong = (found.ravel() != expected).sum()
    is_right = wrong <= ALLOWANCE * found.size
    return peer, ours if is_right else float("nan"), f"{wrong} of {found.size:,} pixels differ"


def pixels(xs=XS, ys=YS):
    return np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)


def rbf(gamma):
    return lambda P, X: rbf_kernel(P, X, gamma=gamma)


def exponential(P, X):
    return np.exp(-cdist(P, X))


def typed(P, X):
    return np.exp(-cdist(P, X, "sqeuclidean")) * (1 + P @ X.T)


def matern(P, X):
    r = np.sqrt(3) * cdist(P, X)
    return (1 + r) * np.exp(-r)


def plain_formula(kernel, X, y, method):
    """The plain formula's f(P), for two classes."""
    if method == "ridge":
        a = np.linalg.solve(kernel(X, X) + np.eye(len(X)), 2.0 * y - 1)
        b = 0
    else:
        a = np.where(y == 1, 2 / (y == 1).sum(), -2 / (y == 0).sum())
        norms = [
            np.mean([kernel(G[i : i + 500], G).mean() for i in range(0, len(G), 500)])
            for G in (X[y == 0], X[y == 1])
        ]
        b = norms[0] - norms[1]

    def score(P, step=256):
        return np.concatenate([kernel(P[i : i + step], X) @ a + b for i in range(0, len(P), step)])

    return score


def plain_scorer(kernel, X, y, method):
    """The same, with whichever chunk size and thread count suit it best."""
    score = plain_formula(kernel, X, y, method)
    sample = pixels()[: 5_000_000 // len(X)]

    def trial(step, threads):
        with threadpool_limits(threads):
            return timed(lambda: score(sample, step), 3)[0]

    step, threads = min(product((16, 64, 256, 1024, 4096), (1, 2)), key=lambda pair: trial(*pair))
    return threadpool_limits.wrap(threads)(lambda P: score(P, step))
