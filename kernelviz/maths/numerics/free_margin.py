"""Classifiers that choose their own margin ρ: t·f(x) ≥ ρ − ξ, with 0 ≤ α ≤ 1 and Σα fixed.

Divided by ρ, the answer is that of the usual problem with C = 1/ρ. If Σα is so small that no α can
reach 1, it is the hard margin. Unlike C = ∞, this form has an optimum for any points: ρ = 0.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from kernelviz.errors import InputError
from kernelviz.maths.arrays import Floats, Ints
from kernelviz.maths.kernels import Kernel
from kernelviz.maths.numerics import libsvm
from kernelviz.maths.numerics.centring import centred, centred_features
from kernelviz.maths.numerics.decision import class_pairs
from kernelviz.maths.numerics.expansion import Expansion
from kernelviz.maths.numerics.inner_product import require_inner_product
from kernelviz.maths.numerics.machines import scores_at_constraints, solve_machines
from kernelviz.maths.numerics.margin_problem import Machines, MarginProblem
from kernelviz.maths.numerics.precision import FINEST, OutOfReach, sample_of
from kernelviz.maths.numerics.wide import Wide

# ρ is at most Σα/4 times the points' squared diameter in feature space. As shares of that product:
USUAL_MARGIN = 3e-3
LEAST_MARGIN = 1e-11  # a narrower one is lost in the rounding of kernel values
LEAST_PRIMAL_MARGIN = 1e-14  # with features, for the extent of the narrowest of them
SHRINKING = 1e-3  # a solver that finds no margin has shown that ρ is below this share of its unit
TRIAL_COST = 30  # C times the squared diameter: near the least ν, and still quick to solve
TRIAL_POINTS = 3000


def solve_for_margins(
    kernel: Kernel, X: Floats, problems: list[MarginProblem], refusal: Callable[[], str]
) -> tuple[Machines, list[MarginProblem]]:
    """The machines with their margins at ±1, and the usual problems that they solve.

    Tolerances must be relative to ρ, so they are tightened until they suit the ρ that is found.
    `refusal` gives what to say if there is none.
    """
    require_inner_product(kernel, X, "a margin has no width")
    usual, least = _margin_scales(kernel, X)
    budgets = np.array([problem.budget for problem in problems])
    units = usual * budgets
    while (units > least * budgets).all():
        problems = [replace(each, unit=unit) for each, unit in zip(problems, units, strict=True)]
        by_libsvm = partial(libsvm.nu_svc, X=X, problems=problems)
        machines = solve_machines(kernel, X, problems, by_libsvm)
        if not machines.converged:
            break
        solved = list(
            zip(problems, scores_at_constraints(machines.scores, X, problems), strict=True)
        )
        rho = -np.array([problem.give(f) for problem, f in solved])
        if not any(problem.is_too_coarse(f) for problem, f in solved):
            return _divided(machines, problems, rho)
        units = np.clip(rho, SHRINKING * units, units)
    raise InputError(refusal())


def share_with_margin(kernel: Kernel, X: Floats, members: Ints) -> float:
    """A ν at which every pair of classes has a margin: Σα/(CN) of the usual machine at one C."""
    usual, _ = _margin_scales(kernel, X)
    if usual == 0:  # the points coincide in feature space
        return 1
    C = TRIAL_COST * USUAL_MARGIN / usual
    rows = np.argsort(members, kind="stable")[:: 1 + len(X) // TRIAL_POINTS]
    _, members, counts = np.unique(members[rows], return_inverse=True, return_counts=True)
    machines = libsvm.svc(kernel, X[rows], members, C, np.ones(len(counts)))
    sizes = [counts[a] + counts[b] for a, b in class_pairs(len(counts))]
    return float((np.abs(machines.weights).sum(axis=0) / sizes).max() / C)


def _margin_scales(kernel: Kernel, X: Floats) -> tuple[float, float]:
    """The ρ to expect and the least that can be found, for Σα = 1."""
    stable = centred(kernel, X)
    some = sample_of(X)
    sizes = stable.diag(some)[:, None] + stable.diag(X)
    largest = float((sizes - 2 * stable.gram(some, X)).max())
    if features := centred_features(kernel, X):
        extents = np.ptp(features.design(X), axis=0) ** 2
        return USUAL_MARGIN * largest, LEAST_PRIMAL_MARGIN * extents[extents > 0].min(
            initial=largest
        )
    if largest < FINEST * np.abs(sizes).max() and np.ptp(X, axis=0).any():
        raise OutOfReach(kernel)
    return USUAL_MARGIN * largest, LEAST_MARGIN * largest


def _divided(
    machines: Machines, problems: list[MarginProblem], rho: Floats
) -> tuple[Machines, list[MarginProblem]]:
    f = machines.scores
    scores = Expansion(f.kernel, f.centres, f.weights / rho, Wide(f.bias.plain() / rho))
    usual = [
        MarginProblem(each.points, each.signs, np.ones(len(each.signs)), C=each.C / margin)
        for each, margin in zip(problems, rho.tolist(), strict=True)
    ]
    return Machines(machines.weights / rho, scores, True), usual
