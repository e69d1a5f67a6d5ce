"""The logistic likelihood p(t | f) = σ(t·f), and its mean when f is Gaussian."""

from typing import NamedTuple

import numpy as np

from kernelviz.maths.arrays import Floats

TAIL = 1e-4  # a probability below this has too few right digits in the shorter sum


def log_sigmoid(f: Floats) -> Floats:
    return np.asarray(np.minimum(f, 0) - np.log1p(np.exp(-np.abs(f))))


def sigmoid(f: Floats) -> Floats:
    return np.exp(log_sigmoid(f))


class LogisticLoss(NamedTuple):
    """Σ log(1 + e^(−t·f)), with so many targets of +1 and of −1 at each place."""

    positives: Floats
    negatives: Floats

    def __call__(self, f: Floats) -> float:
        return float(-self.positives @ log_sigmoid(f) - self.negatives @ log_sigmoid(-f))

    def descent(self, f: Floats) -> Floats:
        """Minus its gradient, Σ t·σ(−t·f). Opposite targets are paired off so as not to cancel."""
        pairs = np.minimum(self.positives, self.negatives)
        unpaired = (self.positives - pairs) * sigmoid(-f) - (self.negatives - pairs) * sigmoid(f)
        return np.asarray(unpaired - pairs * np.tanh(f / 2))

    def curvature(self, f: Floats) -> Floats:
        """W, the diagonal of its Hessian."""
        return np.asarray((self.positives + self.negatives) * sigmoid(f) * sigmoid(-f))


def _normal_mixture(step: float, end: float) -> tuple[Floats, Floats]:
    """Variances sⱼ² and shares cⱼ for which σ(f) = Σ cⱼ Φ(f/sⱼ).

    A logistic variable is a normal one whose standard deviation is twice a Kolmogorov variable ψ.
    This is the trapezium rule in log ψ, with this step and end.
    """
    psi = np.exp(np.arange(-1.3, end, step))
    k = np.arange(1, 30)[:, None]
    density = psi**2 * ((-1.0) ** (k - 1) * k**2 * np.exp(-2 * (k * psi) ** 2)).sum(axis=0)
    return 4 * psi**2, density / density.sum()


VARIANCES, SHARES = _normal_mixture(0.2, end=1.2)  # right to seven decimals
TAIL_VARIANCES, TAIL_SHARES = _normal_mixture(0.05, end=2.4)  # and to three digits, down to e⁻²⁰⁰


def mean_log_odds(mean: Floats, variance: Floats) -> Floats:
    """log(p/(1 − p)) for p = ∫ σ(f) N(f | mean, variance) df = Σ cⱼ Φ(mean/√(variance + sⱼ²))."""
    from scipy.special import erf, log_ndtr, logsumexp

    z = np.abs(mean)[..., None] / np.sqrt(variance[..., None] + VARIANCES)
    lead = erf(z * np.sqrt(0.5)) @ SHARES  # |2p − 1|
    log_odds = 2 * np.arctanh(np.minimum(lead, 1 - TAIL))
    if (is_sure := lead > 1 - TAIL).any():
        z = np.abs(mean[is_sure, None]) / np.sqrt(variance[is_sure, None] + TAIL_VARIANCES)
        log_tail = logsumexp(log_ndtr(-z), b=TAIL_SHARES, axis=-1)
        log_odds[is_sure] = np.log1p(-np.exp(log_tail)) - log_tail
    return np.asarray(np.copysign(log_odds, mean))
