"""LIBSVM's solvers, through scikit-learn, made stoppable.

LIBSVM cannot be interrupted. So when someone is watching, it first gets a fraction of a second
here, and a fit that needs more starts again in a process of its own, which can be killed.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, NamedTuple

import numpy as np

from kernelviz.errors import InputError
from kernelviz.maths.arrays import Floats, Ints
from kernelviz.maths.interrupt import checkpoint, watcher
from kernelviz.maths.kernels import RBF, Kernel, Linear, Polynomial
from kernelviz.maths.kernels.base import MANY_COLUMNS
from kernelviz.maths.numerics.child_process import call_in_child_process
from kernelviz.maths.numerics.decision import class_pairs
from kernelviz.maths.numerics.expansion import Expansion
from kernelviz.maths.numerics.folds import offered_gram
from kernelviz.maths.numerics.linear_system import dense_gram
from kernelviz.maths.numerics.margin_problem import Machines, MarginProblem
from kernelviz.maths.numerics.primal import FeatureMap
from kernelviz.maths.numerics.quiet import QUIET

MAX_ITERATIONS = 10_000_000  # LIBSVM's own limit
QUICK_WORK = 5e7  # iterations × points that take a fraction of a second
QUICK_POINTS = 6000  # with more, even the first iterations take too long to wait for
CRUMB = 1e-14  # of Σα: what rounding leaves over when νN is shared out
FARTHEST = 1e8  # γ‖x‖², up to which expanding the square costs no more than single precision does

_most_steps: ContextVar[int | None] = ContextVar("most_steps", default=None)


@contextmanager
def stopping_after(steps: int) -> Iterator[None]:
    """In the block each machine is left as so many steps leave it, which must be few enough to wait
    for."""
    token = _most_steps.set(steps)
    try:
        yield
    finally:
        _most_steps.reset(token)


def quick_steps(points: int) -> int:
    return int(QUICK_WORK / (points + 100))


def svc(kernel: Kernel, X: Floats, members: Ints, C: float, emphasis: Floats) -> Machines:
    """A machine for each pair of classes, positive for the later one.

    `emphasis` multiplies C, for each class.
    """
    solution = _solve("SVC", kernel, X, members, C=C, class_weight=dict(enumerate(emphasis)))
    against = solution.dense_weights(len(X))  # a column for each other class
    of_class = [np.flatnonzero(members == k) for k in range(members.max() + 1)]
    pairs = class_pairs(len(of_class))
    weights = np.zeros((len(X), len(pairs)), order="F")
    for column, (earlier, later) in zip(weights.T, pairs, strict=True):
        column[of_class[earlier]] = against[of_class[earlier], later - 1]
        column[of_class[later]] = against[of_class[later], earlier]
    sign = 1 if len(pairs) == 1 else -1  # scikit-learn turns the sign for two classes only
    scores = Expansion.of(kernel, X, sign * weights, sign * solution.intercepts)
    return Machines(scores.weights, scores, solution.converged)


def svr(kernel: Kernel, X: Floats, t: Floats, problem: MarginProblem, epsilon: float) -> Machines:
    solution = _solve("SVR", kernel, X, t, C=problem.C, epsilon=epsilon, tol=problem.tolerance)
    return solution.as_machine(kernel, X)


def nu_svc(kernel: Kernel, X: Floats, problems: list[MarginProblem]) -> Machines:
    """For problems with a budget, margins of 0 and C = 1."""
    weights = np.zeros((len(X), len(problems)), order="F")
    biases = np.zeros(len(problems))
    for index, problem in enumerate(problems):
        points, t = problem.points, problem.signs
        nu = problem.budget / len(t)
        solution = _solve("NuSVC", kernel, X[points], t, nu=nu, tol=problem.tolerance)
        if not solution.converged:
            break
        a = solution.dense_weights(len(t))[:, 0]
        rho = problem.budget / (a @ t)  # LIBSVM has divided by it
        weights[points, index] = t * _snapped(rho * a * t)
        biases[index] = rho * solution.intercepts[0]
    return Machines(weights, Expansion.of(kernel, X, weights, biases), solution.converged)


def _snapped(alpha: Floats) -> Floats:
    """At 0 or at 1, where only rounding keeps them off it."""
    return np.select([alpha < CRUMB * alpha.sum(), alpha > 1 - 1e-11], [0, 1], alpha)


def nu_svr(kernel: Kernel, X: Floats, t: Floats, problem: MarginProblem, nu: float) -> Machines:
    solution = _solve("NuSVR", kernel, X, t, C=problem.C, nu=nu, tol=problem.tolerance)
    sizes = np.abs(solution.coefficients)
    solution.coefficients[sizes < CRUMB * sizes.sum()] = 0
    return solution.as_machine(kernel, X)


def one_class(kernel: Kernel, X: Floats, problem: MarginProblem, nu: float) -> Machines:
    solution = _solve("OneClassSVM", kernel, X, None, nu=nu, tol=problem.tolerance)
    return solution.as_machine(kernel, X)


class _Solution(NamedTuple):
    support: Ints
    coefficients: Floats  # LIBSVM's layout: (classes − 1, support vectors)
    intercepts: Floats
    converged: bool

    def dense_weights(self, count: int) -> Floats:
        weights = np.zeros((count, len(self.coefficients)))
        weights[self.support] = self.coefficients.T
        return weights

    def as_machine(self, kernel: Kernel, X: Floats) -> Machines:
        weights = self.dense_weights(len(X))
        return Machines(weights, Expansion.of(kernel, X, weights, self.intercepts), self.converged)


def _solve(estimator: str, kernel: Kernel, X: Floats, y: Any, **settings: Any) -> _Solution:
    """Fit the class of that name in sklearn.svm."""
    arguments = (estimator, kernel, X, y, settings)
    if (steps := _most_steps.get()) is not None:
        return _run(*arguments, steps)
    if watcher.get() is None:
        return _run(*arguments, MAX_ITERATIONS)
    if len(X) <= QUICK_POINTS:
        solution = _run(*arguments, quick_steps(len(X)))
        if solution.converged:
            return solution
    return call_in_child_process(_run, *arguments, MAX_ITERATIONS)


def _run(
    estimator: str, kernel: Kernel, X: Floats, y: Any, settings: dict[str, Any], iterations: int
) -> _Solution:
    from sklearn import config_context, svm

    data, kernel_settings = _as_libsvm_takes_it(kernel, X)
    size = 1.0
    if estimator == "OneClassSVM" and kernel_settings["kernel"] == "precomputed":
        # Its weights do not depend on the size of K, but LIBSVM crawls if that is tiny.
        size = float(max(data.max(), -data.min())) or 1
        data = data if size == 1 else data / size  # a copy takes as long as the fit
        settings = {**settings, "tol": settings["tol"] / size}
    checkpoint()
    solver = getattr(svm, estimator)(**kernel_settings, **settings, max_iter=iterations)
    try:
        # A solution carries the warnings' news anyway, and the checks take as long as a small fit.
        with QUIET, config_context(assume_finite=True, skip_parameter_validation=True):
            solver.fit(data, y)
    except ValueError as error:
        if estimator == "NuSVC":  # it has divided by a margin of exactly 0
            return _Solution(np.empty(0, int), np.empty((1, 0)), np.zeros(1), converged=False)
        raise InputError(f"The solver overflowed with {kernel}: scale the points.") from error
    converged = solver.fit_status_ == 0
    return _Solution(solver.support_, solver.dual_coef_, size * solver.intercept_, converged)


def _as_libsvm_takes_it(kernel: Kernel, X: Floats) -> tuple[Floats, dict[str, Any]]:
    """LIBSVM's own kernels need no Gram matrix in memory, but are slow with many columns."""
    if (K := offered_gram(kernel, X)) is not None:
        return K, {"kernel": "precomputed"}
    if X.shape[1] > MANY_COLUMNS and len(X) <= QUICK_POINTS:
        return dense_gram(kernel, X), {"kernel": "precomputed"}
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
