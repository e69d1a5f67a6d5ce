"""LIBSVM's solvers, through scikit-learn, made stoppable.

LIBSVM cannot be interrupted. So when someone is watching, it first gets a fraction of a second
here, and a fit that needs more starts again in a process of its own, which can be killed.
"""

import pickle
import subprocess
import sys
import tempfile
import warnings
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from kernelviz.errors import InputError
from kernelviz.maths.arrays import Floats, Ints
from kernelviz.maths.interrupt import checkpoint, watcher
from kernelviz.maths.kernels import RBF, Kernel, Linear, Polynomial
from kernelviz.maths.linear_system import dense_gram

MAX_ITERATIONS = 10_000_000  # LIBSVM's own limit
QUICK_WORK = 5e7  # iterations × points that take a fraction of a second
QUICK_POINTS = 6000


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
    return _run_apart((*problem, MAX_ITERATIONS))


def run(
    estimator: str, kernel: Kernel, X: Floats, y: Any, settings: dict[str, float], iterations: int
) -> Solution:
    from sklearn import svm
    from sklearn.exceptions import ConvergenceWarning

    data, arguments = _as_libsvm_takes_it(kernel, X)
    checkpoint()
    solver = getattr(svm, estimator)(**arguments, **settings, max_iter=iterations)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # the solution carries this news
        warnings.filterwarnings("ignore", "The number of unique classes")
        try:
            solver.fit(data, y)
        except ValueError as error:
            raise InputError(f"The solver overflowed with {kernel}: scale the points.") from error
    return Solution(solver.support_, solver.dual_coef_, solver.intercept_, not solver.fit_status_)


def _as_libsvm_takes_it(kernel: Kernel, X: Floats) -> tuple[Floats, dict[str, Any]]:
    """LIBSVM's own kernels need no Gram matrix in memory."""
    match kernel:
        case RBF(gamma=gamma):  # it expands ‖x − y‖², which is safe only near the origin
            return X - X.mean(axis=0), {"kernel": "rbf", "gamma": gamma}
        case Linear():
            return X, {"kernel": "linear"}
        case Polynomial(degree=degree, c=c):
            return X, {"kernel": "poly", "degree": int(degree), "gamma": 1, "coef0": c}
    return dense_gram(kernel, X), {"kernel": "precomputed"}


def _run_apart(arguments: tuple[Any, ...]) -> Solution:
    """Both pickles pass through a private folder between this program and its own child."""
    package_parent = str(Path(__file__).parents[3])
    with tempfile.TemporaryDirectory() as folder:
        exchange = Path(folder) / "exchange"
        exchange.write_bytes(pickle.dumps(arguments))
        # Started beside the package, so that none of the user's files is on its import path.
        command = [sys.executable, "-m", f"{__package__}.libsvm_child", str(exchange)]
        with subprocess.Popen(command, stdin=subprocess.PIPE, cwd=package_parent) as child:
            try:
                while not _has_ended(child):
                    checkpoint()
            finally:
                child.kill()
        if child.returncode:
            raise InputError("The solver's process ended without a result.")
        outcome: Solution | InputError = pickle.loads(exchange.read_bytes())
    if isinstance(outcome, InputError):
        raise outcome
    return outcome


def _has_ended(child: "subprocess.Popen[bytes]") -> bool:
    try:
        child.wait(timeout=0.02)
    except subprocess.TimeoutExpired:
        return False
    return True


def dense_weights(solution: Solution, count: int) -> Floats:
    weights = np.zeros((count, len(solution.coefficients)))
    weights[solution.support] = solution.coefficients.T
    return weights
