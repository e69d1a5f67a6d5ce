"""Minimising Σ log(1 + e^(−t·f)) + (λ/2)‖f‖² by Newton's method, and checking the answer."""

from dataclasses import dataclass

import numpy as np

from kernelviz.errors import InputError
from kernelviz.maths.arrays import Floats
from kernelviz.maths.interrupt import checkpoint
from kernelviz.maths.kernels import Kernel
from kernelviz.maths.numerics.expansion import Expansion
from kernelviz.maths.numerics.inner_product import require_inner_product
from kernelviz.maths.numerics.logistic_forms import DualForm, Form, PrimalForm
from kernelviz.maths.numerics.logistic_loss import LogisticLoss, sigmoid
from kernelviz.maths.numerics.places import Places
from kernelviz.maths.numerics.precision import TOLERANCE, OutOfReach, check_places
from kernelviz.maths.numerics.primal import has_design
from kernelviz.maths.numerics.ridge import is_dual_safe

MAX_STEPS = 200  # most fits take 5 to 10; where the classes are apart, f grows by about 1 a step
MAX_HALVINGS = 40
SETTLED = 1e-7  # after a step this small, as a share of f, the next would be lost in rounding
SMALL_STEP = 0.1  # in f. The loss is so nearly quadratic over this that a full step is safe.
MOST_DENSE_POINTS = 6000  # for one problem's variances, whose matrix then takes 290 MB
REMEDY = "regularise more, or choose a simpler kernel"


@dataclass(frozen=True, eq=False)
class LogisticSolution:
    """For S columns of targets."""

    weights: Floats  # (N, S): a = t·σ(−t·f)/λ
    scores: Expansion  # Σ aₙ k(x, xₙ), in a form that keeps its digits
    objective: float  # summed over the columns
    form: Form
    curvatures: list[Floats]  # each column's W


def form_for(kernel: Kernel, places: Places, lam: float) -> Form:
    """Whichever has fewer unknowns, unless the dual would lose digits."""
    X = places.X
    is_primal_smaller = kernel.feature_count(X.shape[1]) <= len(X)
    if has_design(kernel, X) and (is_primal_smaller or not is_dual_safe(kernel, places, lam)):
        return PrimalForm(kernel, X, lam)
    return DualForm(kernel, X, lam)


def solve_logistic(
    kernel: Kernel, X: Floats, T: Floats, lam: float, with_variances: bool = False
) -> LogisticSolution:
    """T holds ±1. Points that coincide are solved as one, since their weights may only cancel."""
    require_inner_product(kernel, X, "‖f‖² can be negative and the fit has no minimum")
    places = Places.of(X)
    counts = zip(places.sums((1 + T) / 2).T, places.sums((1 - T) / 2).T, strict=True)
    losses = [LogisticLoss(positives, negatives) for positives, negatives in counts]
    try:
        with np.errstate(all="ignore"):
            form = form_for(kernel, places, lam)
            if with_variances:
                _require_room(form, kernel, len(losses))
            C = np.column_stack([_minimise(loss, form) for loss in losses])
            _require_precise(form, C, losses, places.X)
    except np.linalg.LinAlgError:
        raise OutOfReach(kernel, REMEDY) from None
    F = form.values(C)
    weights = T * sigmoid(-T * F[places.of_point]) / lam
    if isinstance(form, DualForm):  # its own a has more digits than this formula leaves
        weights += ((C - places.sums(weights)) / places.counts)[places.of_point]
    columns = list(zip(losses, C.T, F.T, strict=True))
    return LogisticSolution(
        weights,
        form.scores(C),
        objective=sum(loss(f) + form.penalty(c, f) for loss, c, f in columns),
        form=form,
        curvatures=[loss.curvature(f) for loss, _, f in columns],
    )


def _require_room(form: Form, kernel: Kernel, problems: int) -> None:
    most = int(MOST_DENSE_POINTS / np.sqrt(problems))
    if isinstance(form, DualForm) and form.is_dense and form.unknowns > most:
        raise InputError(
            f"With {kernel} the variances need a whole Gram matrix for each class, so this method "
            f"takes at most {most:,} points, not {form.unknowns:,}: use logistic, or a sample."
        )


def _minimise(loss: LogisticLoss, form: Form) -> Floats:
    """Raises LinAlgError if rounding keeps the steps from settling."""
    c = np.zeros(form.unknowns)
    f = form.values(c)
    last_size = np.inf
    for _ in range(MAX_STEPS):
        checkpoint()
        step = form.step(c, loss.descent(f), loss.curvature(f))
        change = form.values(step)
        share = _share_to_take(loss, form, c, f, step, change)
        c = c + share * step
        f = f + share * change
        size = float((np.abs(change) / _yardstick(f)).max())
        is_stalled = last_size <= size <= TOLERANCE
        if size <= SETTLED or is_stalled:
            return c
        last_size = size
    raise np.linalg.LinAlgError


def _share_to_take(
    loss: LogisticLoss, form: Form, c: Floats, f: Floats, step: Floats, change: Floats
) -> float:
    """The step is halved until it lowers the objective."""
    if np.abs(change).max() <= SMALL_STEP:
        return 1
    before = loss(f) + form.penalty(c, f)
    for share in 0.5 ** np.arange(MAX_HALVINGS):
        moved = f + share * change
        if loss(moved) + form.penalty(c + share * step, moved) <= before * (1 + 1e-12):
            return float(share)
    raise np.linalg.LinAlgError


def _yardstick(f: Floats) -> Floats:
    """What an error in f is measured against: f itself, but near a boundary 1, or the largest f."""
    return np.asarray(np.maximum(np.abs(f), min(np.abs(f).max(), 1) or 1))


def _require_precise(form: Form, C: Floats, losses: list[LogisticLoss], X: Floats) -> None:
    P = check_places(X)
    sizes = np.nan_to_num(np.abs(form.scores(C)(P)).max(axis=0))  # a typed kernel may be undefined
    if (form.rounding(C, losses, P) > TOLERANCE * _yardstick(sizes)).any():
        raise np.linalg.LinAlgError
