"""A support vector machine taken apart: what each point contributes, and the two objectives."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from kernelviz.maths.arrays import Floats, Ints
from kernelviz.maths.kernels import Linear
from kernelviz.maths.numerics.expansion import Expansion
from kernelviz.maths.numerics.margin_problem import MarginProblem
from kernelviz.maths.numerics.primal import is_primal

ROUNDING = 1e-9  # as a share: a smaller slack, ‖w‖² or distance of α from C is none


class PointKind(IntEnum):
    BEYOND_MARGIN = 0  # α = 0: it could be removed
    ON_MARGIN = 1  # 0 < α < C
    AT_BOUND = 2  # α = C: only these can have slack


@dataclass(frozen=True, eq=False, kw_only=True)
class Machine:
    """One solved margin problem, in the kernel's units. Each array follows `points`."""

    classes: tuple[int, int] | None = None  # indexes into the model's; f is positive for the second
    points: Ints  # the training points that take part
    signs: Floats  # t for a classifier. For a regression, +1 above the curve and −1 below.
    alpha: Floats
    slack: Floats  # ξ
    f: Floats
    kinds: Ints  # each a PointKind
    norm: float  # ‖w‖; NaN if the kernel is no inner product and makes its square negative
    primal: float
    dual: float
    w: Floats | None  # if f(x) = wᵀx + b in the inputs themselves
    b: float

    @property
    def width(self) -> float:
        """From one of a classifier's margins to the other, in feature space."""
        return 2 / self.norm if self.norm else np.inf


def take_apart(problem: MarginProblem, dual: Expansion, precise: Expansion, f: Floats) -> Machine:
    """`dual` and `precise` are the model's two forms of one score, and f is at each constraint.

    The primal objective is ½‖w‖² + C Σ ξ + total·b, and the dual is Σ α·margin − ½‖w‖².
    """
    a = dual.weights[:, 0]
    b = float(dual.bias.plain()[0])
    alpha = problem.multipliers(a)
    excess = problem.excess(f)
    slack = np.where(-excess > ROUNDING * problem.unit, -excess, 0)
    kinds = (alpha > 0).astype(int) + (alpha >= problem.costs * (1 - ROUNDING))

    w = _linear_weights(problem, dual, precise)
    if w is not None:
        square = float(w @ w)
        b = float(f[0] - dual.centres[problem.points[0]] @ w)  # the dual's own b cancels more
    elif is_primal(precise) and not problem.total:
        square = float((precise.weights**2).sum())
    else:  # ‖w‖² = Σ aₙ (f(xₙ) − b)
        terms = alpha * problem.signs * (f - (b if problem.total else np.median(f)))
        square = float(terms.sum())
        if square < 0:
            is_rounding = dual.kernel.is_mercer or -square < ROUNDING * np.abs(terms).sum()
            square = 0 if is_rounding else np.nan

    # A regression constrains each point from both sides. The tighter one speaks for the point.
    by_point = np.lexsort((excess, -alpha, problem.points))
    shown = by_point[np.diff(problem.points[by_point], prepend=-1) > 0]
    return Machine(
        points=problem.points[shown],
        signs=problem.signs[shown],
        alpha=alpha[shown],
        slack=slack[shown],
        f=f[shown],
        kinds=kinds[shown],
        norm=float(np.sqrt(square)),
        primal=square / 2 + float(problem.costs @ slack) + problem.total * b,
        dual=float(alpha @ problem.margins) - square / 2,
        w=w,
        b=b,
    )


def _linear_weights(problem: MarginProblem, dual: Expansion, precise: Expansion) -> Floats | None:
    """w = Σ aₙ xₙ, unless it was solved for."""
    if not isinstance(dual.kernel, Linear):
        return None
    if is_primal(precise):
        return precise.weights[:, 0]
    X = dual.centres[problem.points]
    if not problem.total:  # the weights sum to 0, so what the points share only cancels
        X = X - X.mean(axis=0)
    return np.asarray(problem.signs * problem.multipliers(dual.weights[:, 0]) @ X)
