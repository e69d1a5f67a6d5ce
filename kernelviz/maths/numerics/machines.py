"""Solving margin problems by whichever solver can be trusted with them, and checking the answer."""

from collections.abc import Callable

import numpy as np

from kernelviz.maths.arrays import EPSILON, Floats
from kernelviz.maths.kernels import Kernel
from kernelviz.maths.numerics.active_set import with_gaps_closed
from kernelviz.maths.numerics.centring import centred, centred_features, without_constant
from kernelviz.maths.numerics.expansion import Expansion
from kernelviz.maths.numerics.folds import offered_gram
from kernelviz.maths.numerics.inner_product import is_inner_product
from kernelviz.maths.numerics.interior_point import solve_primal
from kernelviz.maths.numerics.libsvm import QUICK_POINTS, quick_steps, stopping_after
from kernelviz.maths.numerics.low_rank import FEWEST_POINTS, low_rank_factor
from kernelviz.maths.numerics.margin_problem import SOLVER_TOLERANCE, Machines, MarginProblem
from kernelviz.maths.numerics.precision import TOLERANCE, sample_of
from kernelviz.maths.numerics.primal import FeatureMap, has_design, is_primal, primal_expansion
from kernelviz.maths.numerics.sums import evaluate
from kernelviz.maths.numerics.working_set import solve_with_gram

SINGLE = np.finfo(np.float32)  # how LIBSVM holds each kernel value
HOPELESS = 10  # with this many times more noise than is allowed, LIBSVM is not worth trying first
MANY_POINTS = 1000  # past this, a problem that is noisy for LIBSVM also takes it many seconds
MOST_PRIMAL_WORK = 2e9  # points × features² for one Newton step, which then takes about a second
FEW_MACHINES = 50  # with more, each is quicker on its own points than all are on all
SMALL_RANK = 200  # up to here, Newton's method takes a tenth of a second on few points
MOST_FACTORED = 2000  # points whose Gram matrix is split into features for a second attempt


def solve_machines(
    kernel: Kernel,
    X: Floats,
    problems: list[MarginProblem],
    by_libsvm: Callable[[Kernel], Machines],
) -> Machines:
    """`by_libsvm` solves the same problems, with the kernel that it is given."""
    if problems[0].total:  # the weights do not sum to 0, so the origin of feature space matters
        stable = without_constant(kernel, X)
        features = FeatureMap(stable) if has_design(stable, X) else None
    else:
        stable = centred(kernel, X)
        features = centred_features(kernel, X)
    first = min(problems, key=lambda problem: problem.unit)
    C = max(problem.costs.max() for problem in problems)
    largest = max(np.abs(stable.diag(X)).max(), np.abs(stable.gram(sample_of(X))).max())
    rounding = max(float(SINGLE.eps) / 2 * largest, float(SINGLE.tiny))
    at_bound = max(problem.budget / C or len(X) for problem in problems)  # at the very most
    noise = rounding * C * np.sqrt(at_bound)  # in f
    is_ordinary = kernel.is_mercer and noise < first.unit and not (first.budget or first.total)
    K = offered_gram(stable, X) if is_ordinary else None
    if K is not None and (solved := solve_with_gram(K, problems, lambda: by_libsvm(stable))):
        return Machines(solved[0], Expansion.of(stable, X, *solved), True)
    if kernel.is_mercer and noise < first.tolerance / 10:
        machines = by_libsvm(stable)  # whose own test of its answer then holds
        if machines.converged or not first.budget:
            return with_gaps_closed(machines, X, problems)
    attempts: list[Callable[[], Machines | None]] = [
        lambda: by_libsvm(stable),
        lambda: _in_primal(features, stable, X, problems),
    ]
    is_hopeless = noise > HOPELESS * first.allowance * first.unit
    crawls = first.budget and noise > first.tolerance  # as it does where a free margin is thin
    if crawls or (features and (len(X) > MANY_POINTS or is_hopeless)):
        attempts.reverse()
    elif not features and kernel.is_mercer and kernel.is_smooth and len(X) <= QUICK_POINTS:
        attempts.insert(0, lambda: _soonest(stable, X, problems, by_libsvm))
    for attempt in attempts:
        if found := attempt():
            machines = _checked(with_gaps_closed(found, X, problems), X, problems)
            if machines.converged or crawls:
                break
    return machines


def scores_at_constraints(
    scores: Expansion, X: Floats, problems: list[MarginProblem]
) -> list[Floats]:
    """Each machine's f at its own problem's constraints."""
    typical = min(problem.unit for problem in problems)
    if len(problems) <= FEW_MACHINES or is_primal(scores):
        F = evaluate(scores.pruned(), X, typical)
        return [f[problem.points] for f, problem in zip(F, problems, strict=True)]
    return [
        evaluate(scores.column(index).pruned(), X[problem.points], typical)[0]
        for index, problem in enumerate(problems)
    ]


def _in_primal(
    features: FeatureMap | None, kernel: Kernel, X: Floats, problems: list[MarginProblem]
) -> Machines | None:
    """With the kernel's own features or, if it has none, with any Φ for which K = ΦΦᵀ."""
    Phi = features.design(X) if features else _factor(kernel, X)
    return _with_design(Phi, features, kernel, X, problems)


def _soonest(
    kernel: Kernel,
    X: Floats,
    problems: list[MarginProblem],
    by_libsvm: Callable[[Kernel], Machines],
) -> Machines | None:
    """At a large C, LIBSVM may take millions of steps. In a low rank, Newton's method takes 20."""
    with stopping_after(quick_steps(len(X))):
        if (machines := by_libsvm(kernel)).converged:
            return machines
    Phi = low_rank_factor(kernel, X) if len(X) >= FEWEST_POINTS else _factor(kernel, X)
    is_low = Phi is not None and Phi.shape[1] <= max(len(X) / 2, SMALL_RANK)
    return _with_design(Phi, None, kernel, X, problems) if is_low else None


def _with_design(
    Phi: Floats | None,
    features: FeatureMap | None,
    kernel: Kernel,
    X: Floats,
    problems: list[MarginProblem],
) -> Machines | None:
    if Phi is None or sum(Phi.shape) * Phi.shape[1] ** 2 > MOST_PRIMAL_WORK:
        return None
    weights = np.zeros((len(X), len(problems)))
    W = np.zeros((Phi.shape[1], len(problems)))
    biases = np.zeros(len(problems))
    for index, problem in enumerate(problems):
        if problem.constant_solution is not None:
            biases[index] = problem.constant_solution
        elif solution := solve_primal(problem, Phi):
            np.add.at(weights[:, index], problem.points, problem.signs * solution.alpha)
            W[:, index] = solution.w
            biases[index] = solution.b
        else:
            return None
    if features:
        return Machines(weights, primal_expansion(features, X.shape[1], W, biases), True)
    return Machines(weights, Expansion.of(kernel, X, weights, biases), True)


def _factor(kernel: Kernel, X: Floats) -> Floats | None:
    if (L := low_rank_factor(kernel, X)) is not None or len(X) > MOST_FACTORED:
        return L
    if not is_inner_product(kernel, X):
        return None
    eigenvalues, U = np.linalg.eigh(kernel.gram(X))
    kept = eigenvalues > EPSILON * eigenvalues.max()
    return np.asarray(U[:, kept] * np.sqrt(eigenvalues[kept]))


def _checked(machines: Machines, X: Floats, problems: list[MarginProblem]) -> Machines:
    """With large kernel values a solver can miss the optimum by far, and still report success."""
    if not machines.converged:
        return machines
    scores = machines.scores.pruned()
    unit = min(problem.unit for problem in problems)
    f = scores_at_constraints(scores, X, problems)
    is_optimal = all(
        problem.violation(weights, values) <= problem.allowance * problem.unit
        and abs(weights.sum() - problem.total) <= TOLERANCE * np.abs(weights).sum()
        for problem, weights, values in zip(problems, machines.weights.T, f, strict=True)
    )
    size = np.maximum(np.abs(scores(sample_of(X))).max(axis=0), unit)
    is_precise = (scores.rounding(sample_of(X)) <= SOLVER_TOLERANCE * size / 10).all()
    return machines._replace(converged=is_optimal and bool(is_precise))
