"""Margin problems whose Gram matrix is at hand, without LIBSVM's long tail.

At a large C it takes hundreds of steps for each point, though its first few already show which
points matter. Newton's method on those alone then finds the optimum.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from kernelviz.maths.arrays import Bools, Floats
from kernelviz.maths.numerics.interior_point import solve_dual
from kernelviz.maths.numerics.libsvm import stopping_after
from kernelviz.maths.numerics.margin_problem import Machines, MarginProblem

FIRST_STEPS = 15_000  # of LIBSVM, which take as long as Newton's method on a few points
MOST_STEPS = 300_000  # of LIBSVM, which cannot be interrupted: a few tenths of a second
CUBES_PER_STEP = 20_000  # Newton's method on m points takes as long as m³/this steps of LIBSVM
NEAR = 0.25  # in units: a point this near its margin may well end on it
MISSED = 5  # tolerances; with a larger violation LIBSVM's answer is not taken as it is
MOST_ROUNDS = 6


def solve_with_gram(
    K: Floats, problems: list[MarginProblem], by_libsvm: Callable[[], Machines]
) -> tuple[Floats, Floats] | None:
    """Weights (N, S) and biases (S,), for problems with no budget. None if they do not settle."""
    weights, biases, unfinished = _begun(K, problems, by_libsvm, FIRST_STEPS)
    work = max(
        (len(np.unique(problems[i].points[w])) ** 3 for i, w in unfinished.items()), default=0
    )
    if (as_long := min(work // CUBES_PER_STEP, MOST_STEPS)) > 3 * FIRST_STEPS:
        weights, biases, unfinished = _begun(K, problems, by_libsvm, as_long)
    for index, working in unfinished.items():
        if (finished := _finished(K, problems[index], working)) is None:
            return None
        weights[:, index], biases[index] = finished
    return weights, biases


def _begun(
    K: Floats, problems: list[MarginProblem], by_libsvm: Callable[[], Machines], steps: int
) -> tuple[Floats, Floats, dict[int, Bools]]:
    """After so many steps: the weights, the biases, and the constraints that matter to each problem
    that is not solved yet."""
    with stopping_after(steps):
        machines = by_libsvm()
    weights = machines.weights.copy("K")
    biases = np.array(machines.scores.bias.plain())
    unfinished = {}
    for index, (problem, at_points) in enumerate(zip(problems, weights.T @ K, strict=True)):
        f = at_points[problem.points] + biases[index]
        if not problem.violation(weights[:, index], f) <= MISSED * problem.tolerance:
            is_near = problem.excess(f) < NEAR * problem.unit
            unfinished[index] = is_near | (problem.multipliers(weights[:, index]) > 0)
    return weights, biases, unfinished


def _finished(K: Floats, problem: MarginProblem, working: Bools) -> tuple[Floats, float] | None:
    """Solved for the working constraints, which grow until no other is broken."""
    for _ in range(MOST_ROUNDS):
        points, among_them = np.unique_inverse(problem.points[working])
        part = replace(
            problem,
            points=among_them,
            signs=problem.signs[working],
            margins=problem.margins[working],
            emphasis=problem.costs[working] / problem.C,
        )
        rows = K[points]
        if (solution := solve_dual(part, rows[:, points])) is None:
            return None
        alpha, b = solution
        weights = np.bincount(problem.points[working], part.signs * alpha, len(K))
        excess = problem.excess((weights[points] @ rows + b)[problem.points])
        if not (excess[~working] < -problem.tolerance).any():
            return weights.astype(float), b
        working = working | (excess < NEAR * problem.unit)
    return None
