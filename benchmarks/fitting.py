"""The goals for fitting and tuning, each beside scikit-learn, with a check that the answers agree.

A measure gives the peer's milliseconds, ours and a remark. A wrong answer takes NaN milliseconds,
which meets no goal.
"""

import warnings
from math import nan

import numpy as np
from sklearn.datasets import make_classification
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, ConstantKernel, Matern, WhiteKernel
from sklearn.kernel_ridge import KernelRidge
from sklearn.metrics import pairwise_distances_chunked
from sklearn.model_selection import GridSearchCV
from sklearn.preprocessing import scale
from sklearn.svm import SVC

import kernelviz as kv
from benchmarks.timing import moons, timed
from kernelviz.analysis.fitting import FitCache
from kernelviz.analysis.tuning import TuningRequest
from kernelviz.maths.validation import folds

SAME_SCORES = 1e-9
SAME_HEIGHT = 0.01  # of two peaks of a log likelihood
CLOSE_CALLS = 3  # points that may change sides within LIBSVM's tolerance


def svm_tuning():
    """The peer gets the same cells and folds, and its processes are started untimed."""
    scene = kv.load(*moons(1000), kernel="rbf", method="svm").source.scene
    X, y = scene.problem.X, scene.problem.y
    ours, landscape = timed(lambda: [*TuningRequest.of(scene).stages(FitCache())][-1], 3)
    gammas, costs = landscape.values
    splits = [
        (np.delete(np.arange(len(X)), unseen), unseen) for unseen in folds(y, are_classes=True)
    ]
    cells = [{"gamma": [gamma], "C": [C]} for gamma in gammas for C in costs]

    def search(cells):
        return GridSearchCV(SVC(), cells, cv=splits, n_jobs=2, refit=False).fit(X, y)

    search(cells[:4])
    peer, found = timed(lambda: search(cells), 3)
    expected = 1 - found.cv_results_["mean_test_score"]
    gaps = np.abs(landscape.errors.ravel() - expected) * len(X)
    most = round(gaps.max())
    remark = f"{(gaps > 0.5).sum()} of {len(cells)} cells differ, by at most {most} of the points"
    return peer, ours if most <= CLOSE_CALLS else nan, remark


def likelihood():
    """A slow wave and a quick one. Both start from the same five values; the peer climbs once."""
    random = np.random.default_rng(0)
    x = random.uniform(0, 10, 800)
    t = np.sin(x) + 0.3 * np.sin(6 * x) + random.normal(0, 0.2, len(x))
    kernel = "1*rbf(length=1) + 0.5*matern(nu=1.5, length=0.3)"
    loaded = kv.load(x, t, kernel=kernel, method="gp(noise=0.3)")
    problem = loaded.source.scene.problem
    start = ConstantKernel(1) * RBF(1) + ConstantKernel(0.5) * Matern(0.3) + WhiteKernel(0.3**2)
    with warnings.catch_warnings(action="ignore"):
        peer, process = timed(lambda: GaussianProcessRegressor(start).fit(problem.X, problem.y), 3)
    ours, tuned = timed(loaded.tune, 3)
    height = tuned.figures()["log_marginal_likelihood"]
    expected = process.log_marginal_likelihood_value_
    remark = f"peak at {height:.2f}, the peer's at {expected:.2f}"
    return peer, ours if height >= expected - SAME_HEIGHT else nan, remark


def narrow_ridge():
    X, y = moons(10_000)
    peer, expected = timed(lambda: KernelRidge(kernel="rbf", gamma=100).fit(X, 2.0 * y - 1), 3)
    ours, found = timed(lambda: kv.fit(X, y, "rbf(gamma=100)", "ridge"), 5)
    gap = np.abs(found.expansion.weights[:, 1] - expected.dual_coef_).max()
    return peer, ours if gap < SAME_SCORES else nan, f"weights within {gap:.0e}"


def table(rows):
    X, y = make_classification(rows, 30, n_informative=10, random_state=0)
    return scale(X), y


def wide_ridge():
    """Fitted to 5,000 rows, it predicts 5,000 others."""
    X, y = table(10_000)
    X, P, y = X[:5000], X[5000:], y[:5000]
    ridge = KernelRidge(kernel="rbf", gamma=1 / 30)
    peer, expected = timed(lambda: ridge.fit(X, 2.0 * y - 1).predict(P), 3)
    ours, found = timed(lambda: kv.fit(X, y, f"rbf(gamma={1 / 30})", "ridge").scores(P)[:, 1], 5)
    gap = np.abs(found - expected).max()
    return peer, ours if gap < SAME_SCORES else nan, f"scores within {gap:.0e}"


def wide_centroid():
    """The fit and the class of every row. The peer goes through the Gram matrix once."""
    X, y = table(20_000)
    shares = np.eye(2)[y] / np.bincount(y)

    def mean_kernel_values(squares, _):
        return np.exp(squares / -30) @ shares

    def plainly():
        parts = pairwise_distances_chunked(
            X, reduce_func=mean_kernel_values, squared=True, working_memory=16
        )
        means = np.vstack(list(parts))
        return (2 * means - (shares * means).sum(axis=0)).argmax(axis=1)

    peer, expected = timed(plainly, 3)
    ours, found = timed(lambda: kv.fit(X, y, f"rbf(gamma={1 / 30})").predict(X), 5)
    wrong = (found != expected).sum()
    return peer, nan if wrong else ours, f"{wrong} rows differ"


GOALS = [
    ("tuning an SVM: 1,000 points, 9×9 cells, 5 folds", 2, svm_tuning),
    ("maximising a GP's likelihood: 800 points, 5 parameters", 3, likelihood),
    ("ridge fit, 10,000 points, γ=100", 8, narrow_ridge),
    ("ridge, 5,000 rows of 30 columns, fit and predict", 2, wide_ridge),
    ("centroid, 20,000 rows of 30 columns, fit and predict", 2, wide_centroid),
]
