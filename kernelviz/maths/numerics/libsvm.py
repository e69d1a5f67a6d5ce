"""LIBSVM's solvers, through scikit-learn, made stoppable.

LIBSVM cannot be interrupted. So when someone is watching, it first gets a fraction of a second
here, and a fit that needs more starts again in a process of its own, which can be killed.
"""

import warnings
from typing import Any, NamedTuple

import numpy as np

from kernelviz.errors import InputError
from kernelviz.maths.arrays import Floats, Ints
from kernelviz.maths.interrupt import checkpoint, watcher
from kernelviz.maths.kernels import RBF, Kernel, Linear, Polynomial
from kernelviz.maths.numerics.child_process import call_in_child_process
from kernelviz.maths.numerics.linear_system import dense_gram
from kernelviz.maths.numerics.primal import FeatureMap

MAX_ITERATIONS = 10_000_000  # LIBSVM's own limit
QUICK_WORK = 5e7  # iterations × points that take a fraction of a second
QUICK_POINTS = 6000
FARTHEST = 1e8  # γ‖x‖², up to which expanding the square costs no more than single precision does


class Solution(NamedTuple):
    support: Ints
    coefficients: Floats  # LIBSVM's layout: (classes − 1, support vectors)
    intercepts: Floats
    converged: bool


def solve(estimator: str, kernel: Kernel, X: Floats, y: Any, **settings: float) -> Solution:
    """Fit the class of that name in sklearn.svm."""
    problem = (estimator, kernel, X, y, settings)
    if watcher.get() is None:
        return run(*problem, MAX_ITERATIONS)
    if len(X) <= QUICK_POINTS:
        solution = run(*problem, int(QUICK_WORK / (len(X) + 100)))
        if solution.converged:
            return solution
    return call_in_child_process(run, *problem, MAX_ITERATIONS)


def run(
    estimator: str, kernel: Kernel, X: Floats, y: Any, settings: dict[str, float], iterations: int
) -> Solution:
    from sklearn import svm
    from sklearn.exceptions import ConvergenceWarning

    data, arguments = _as_libsvm_takes_it(kernel, X)
    size = 1.0
    if estimator == "OneClassSVM" and arguments["kernel"] == "precomputed":
        # Its weights do not depend on the size of K, but LIBSVM crawls if that is tiny.
        size = float(np.abs(data).max()) or 1
        data /= size
        settings = {**settings, "tol": settings["tol"] / size}
    checkpoint()
    solver = getattr(svm, estimator)(**arguments, **settings, max_iter=iterations)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # the solution carries this news
        warnings.filterwarnings("ignore", "The number of unique classes")
        try:
            solver.fit(data, y)
        except ValueError as error:
            raise InputError(f"The solver overflowed with {kernel}: scale the points.") from error
    return Solution(
        solver.support_, solver.dual_coef_, size * solver.intercept_, not solver.fit_status_
    )


def _as_libsvm_takes_it(kernel: Kernel, X: Floats) -> tuple[Floats, dict[str, Any]]:
    """LIBSVM's own kernels need no Gram matrix in memory."""
    match kernel:
        case RBF(gamma=gamma):
            # It expands ‖x − y‖², which is safe only near the origin.
            near_origin = X - X.mean(axis=0)
            if gamma * (near_origin**2).sum(axis=1).max() < FARTHEST:
                return near_origin, {"kernel": "rbf", "gamma": gamma}
        case Linear() | FeatureMap():
            return kernel.design(X), {"kernel": "linear"}
        case Polynomial(degree=degree, c=c):
            return X, {"kernel": "poly", "degree": int(degree), "gamma": 1, "coef0": c}
    return dense_gram(kernel, X), {"kernel": "precomputed"}


def dense_weights(solution: Solution, count: int) -> Floats:
    weights = np.zeros((count, len(solution.coefficients)))
    weights[solution.support] = solution.coefficients.T
    return weights
