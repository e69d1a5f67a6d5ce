"""Finishing a margin problem whose solver has left its two objectives apart.

A point that is 0.001 short of its margin costs 0.001·C, which at a large C can exceed the whole
optimum. Which points lie on the margin is nearly known by then, and one linear system puts them
exactly there.
"""

from functools import cache

import numpy as np

from kernelviz.maths.arrays import EPSILON, Bools, Floats
from kernelviz.maths.interrupt import checkpoint
from kernelviz.maths.kernels import Kernel
from kernelviz.maths.numerics.expansion import Expansion
from kernelviz.maths.numerics.inner_product import is_inner_product
from kernelviz.maths.numerics.margin_problem import Machines, MarginProblem
from kernelviz.maths.numerics.primal import is_primal
from kernelviz.maths.numerics.sums import evaluate

GAP = 2e-3  # as a share of the objective. Within it, LIBSVM's answer is kept as others report it.
MET = 1e-7  # in the problem's units: a point this near its margin is on it
FEW_FREE = 150  # with so few points on a free margin, closing any gap costs next to nothing
MAX_STEPS = 60
MOST_WORK = 2e10  # the cubes of the systems' sizes, summed; that takes under a second


def with_gaps_closed(machines: Machines, X: Floats, problems: list[MarginProblem]) -> Machines:
    kernel = machines.scores.kernel
    if not machines.converged or is_primal(machines.scores) or problems[0].total:
        return machines
    is_convex = cache(lambda: is_inner_product(kernel, X))  # if not, the objectives need not meet
    weights = machines.weights.copy("K")
    biases = np.array(machines.scores.bias.plain())
    for index, problem in enumerate(problems):
        alpha = problem.multipliers(weights[:, index])
        if _may_have_a_gap(problem, alpha) and is_convex():
            alpha, biases[index] = _closed(problem, kernel, X[problem.points], alpha, biases[index])
            weights[:, index] = np.bincount(problem.points, problem.signs * alpha, len(X))
    return Machines(weights, Expansion.of(kernel, X, weights, biases), True)


def _may_have_a_gap(problem: MarginProblem, alpha: Floats) -> bool:
    """Judged without f: the objective is at least ½ Σ α·margin."""
    likely_gap = (problem.costs - alpha)[alpha > 0].sum() * problem.tolerance / 2
    return bool(problem.budget or likely_gap > GAP * (alpha @ problem.margins) / 2)


def _closed(
    problem: MarginProblem, kernel: Kernel, X: Floats, alpha: Floats, b: float
) -> tuple[Floats, float]:
    """The α and b with the least gap that were seen. X has a row for each constraint."""
    least_gap, best = np.inf, (alpha, b)
    free = (alpha > 0) & (alpha < problem.costs)
    allowed = MET if problem.has_free_margin and free.sum() <= FEW_FREE else GAP
    is_on_margins = True  # as far as the last solver could tell
    work = 0.0
    for count in range(MAX_STEPS):
        checkpoint()
        terms = Expansion.of(kernel, X, problem.signs * alpha, b).pruned()
        f = evaluate(terms, X, typical=problem.unit / 100)[0]
        excess = problem.excess(f)
        if is_on_margins:
            slack = np.maximum(-excess, 0)
            gap = float(alpha @ np.maximum(excess, 0) + (problem.costs - alpha) @ slack)
            if gap < least_gap:
                least_gap, best = gap, (alpha, b)
            objective = alpha @ (problem.signs * f) / 2 + problem.costs @ slack
            misplaced = np.where(alpha > 0, excess, -excess) > MET * problem.unit
            is_done = not (misplaced & ~free).any() if count else gap <= allowed * objective
            if is_done or problem.is_too_coarse(f):
                break
            free |= misplaced
        work += float(free.sum()) ** 3
        if work > MOST_WORK or not free.any():
            break
        try:
            step, shift = _step_to_margins(problem, kernel, X, free, excess)
        except np.linalg.LinAlgError:
            break
        alpha, share, blocked = _within_bounds(alpha, step, problem.costs)
        b += share * shift
        free &= ~blocked
        is_on_margins = not blocked.any()
    return best


def _step_to_margins(
    problem: MarginProblem, kernel: Kernel, X: Floats, free: Bools, excess: Floats
) -> tuple[Floats, float]:
    """The changes in α and b that leave the free points no excess, and keep the sums of α."""
    signs = problem.signs[free]
    Q = np.outer(signs, signs) * kernel.gram(X[free])
    size = float(np.abs(Q).max()) or 1
    sums = np.array([signs, np.ones(len(signs))] if problem.budget else [signs])
    system = np.block([[Q / size, sums.T], [sums, np.zeros((len(sums), len(sums)))]])
    # If Q is singular, this makes the step run along its null space until a bound stops it.
    system[np.diag_indices(len(signs))] += 10 * EPSILON
    solved = np.linalg.solve(system, np.append(-excess[free], np.zeros(len(sums))))
    step = np.zeros(len(free))
    step[free] = solved[: len(signs)] / size
    return step, float(solved[len(signs)])


def _within_bounds(alpha: Floats, step: Floats, costs: Floats) -> tuple[Floats, float, Bools]:
    """α after as much of the step as keeps 0 ≤ α ≤ C, that share, and the α that stopped it."""
    bounds = np.where(step > 0, costs, 0)
    shares = np.divide(bounds - alpha, step, out=np.full(len(step), np.inf), where=step != 0)
    share = min(float(shares.min()), 1)
    blocked = shares <= share
    return np.where(blocked, bounds, alpha + share * step), share, blocked
