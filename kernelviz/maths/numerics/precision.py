"""What double precision can deliver, and the refusal where it cannot."""

import numpy as np

from kernelviz.errors import InputError
from kernelviz.maths.arrays import EPSILON, Floats, extremes
from kernelviz.maths.kernels import Kernel
from kernelviz.maths.numerics.decision import Decision

TOLERANCE = 1e-5  # the most that rounding may change an answer, as a share of its size
FINEST = EPSILON / TOLERANCE  # a smaller share of a number has too few good digits
SAMPLE = 24  # points that a check looks at


class OutOfReach(InputError):
    """Rounding would change the answer, so none is given."""

    def __init__(self, kernel: Kernel, remedy: str = "or choose another kernel") -> None:
        super().__init__(
            f"Double precision cannot give this answer with {kernel}: "
            f"standardise the points, {remedy}."
        )


def sample_of(X: Floats) -> Floats:
    """A few rows, evenly spaced."""
    return X[:: 1 + (len(X) - 1) // SAMPLE]


def check_places(X: Floats) -> Floats:
    """Where to check a model of X: at some of the points, and all over the box around them."""
    low, high = extremes(X)
    width = high - low
    shares = np.random.default_rng(0).uniform(-0.2, 1.2, (SAMPLE, X.shape[1]))
    # Just past two corners, and off the diagonal, where symmetric points would have a true tie.
    beyond = np.linspace(0.1, 0.13, X.shape[1])
    return np.vstack([sample_of(X), low + np.vstack([shares, -beyond, 1 + beyond]) * width])


def jittered(values: Floats) -> Floats:
    """The values as other, equally good, rounding might have left them."""
    return values * (1 + EPSILON * np.random.default_rng(0).integers(-2, 3, values.shape))


def resolution(kernel: Kernel, X: Floats) -> float:
    """‖φ(x) − φ(y)‖² for close points, as a share of the kernel values that it is made from.

    At 10⁻ⁿ, the first n digits of those values only cancel.
    """
    points = sample_of(X)
    K = kernel.gram(points)
    own = K.diagonal()
    size = np.abs(own[:, None]) + np.abs(own) + np.abs(K) + np.abs(K.T)
    counted = (points[:, None] != points).any(axis=2) & (size > 0)
    shares = np.abs(own[:, None] + own - K - K.T)[counted] / size[counted]
    return float(np.sort(shares)[len(shares) // 10]) if len(shares) else 1


def require_steady(kernel: Kernel, X: Floats) -> None:
    """A typed formula can cancel inside itself. Its values then jump with the last digit of x."""
    points = sample_of(X)
    K = kernel.gram(points)
    with np.errstate(all="ignore"):
        nearby = points * (1 + EPSILON)
        jumps = np.abs(kernel.values(nearby, nearby).plain() - K) > TOLERANCE * np.abs(K).max()
    if jumps.mean() > 0.1:  # a few may be true steps, as in sign(x − 1)
        raise OutOfReach(kernel, "or write the formula so that it subtracts x and y first")


def require_decidable(decision: Decision, kernel: Kernel, X: Floats) -> None:
    """Refuse if scores are level only because the kernel's values agree in nearly every digit."""
    used = decision.expansion.kernel
    P = check_places(X)
    with np.errstate(all="ignore"):
        K = used.values(P, sample_of(X)).plain()
        is_flat = np.ptp(K, axis=1) < FINEST * np.abs(K).max(axis=1)
        if is_flat.sum() < 2 and resolution(used, X) > FINEST:
            return
        if not np.ptp(X, axis=0).any():
            return  # all the points are in one place, so a tie is a true one
        scores = decision.expansion.scores(P)
        lead = decision.rule(scores.values).margin
    if (lead < FINEST * scores.size).any():
        raise OutOfReach(kernel)
