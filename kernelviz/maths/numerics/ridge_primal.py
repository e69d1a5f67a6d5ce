"""Ridge in the primal: w = (ΦᵀΦ + λI)⁻¹Φᵀt, as the least-squares problem [Φ; √λ·I] w ≈ [t; 0]."""

from functools import cached_property

import numpy as np

from kernelviz.maths.arrays import EPSILON, Floats
from kernelviz.maths.interrupt import checkpoint

CLEAR_GAP = 1e-6  # with λ = 0, a direction must be stronger than this or else vanish altogether


class PrimalRidge:
    """Solved by QR with columns of length 1, so neither Φ's condition nor its units are squared.

    Raises LinAlgError if it cannot tell whether the problem is singular.
    """

    def __init__(self, Phi: Floats, T: Floats, lam: float) -> None:
        from scipy.linalg import qr

        checkpoint()
        self._count = len(Phi)
        self._lam = lam
        self._free = np.empty((Phi.shape[1], 0)) if lam else _free_directions(Phi)
        self._penalty_size = np.sqrt(lam) or np.abs(Phi).max() or 1
        # With λ = 0 only the free directions are held at 0, which picks the shortest solution.
        penalty = self._penalty_size * (np.eye(Phi.shape[1]) if lam else self._free.T)
        stacked = np.vstack([Phi, penalty])
        self._lengths = np.linalg.norm(stacked, axis=0)[:, None]
        self._reflectors, self._R = qr(stacked / self._lengths.T, mode="raw")
        self._rotated = self._times_Q(np.pad(T, ((0, len(penalty)), (0, 0))), transposed=True)
        self.W = self._divide(self._rotated[: len(self._R)]) / self._lengths

    @cached_property
    def residuals(self) -> Floats:
        """T − ΦW. Taken from Q, they keep their digits where the fit all but interpolates."""
        outside = self._rotated.copy()
        outside[: len(self._R)] = 0
        return self._times_Q(outside)[: self._count]

    @property
    def dual_weights(self) -> Floats:
        """The A for which W = ΦᵀA."""
        if self._lam:
            return self.residuals / self._lam
        inside = np.zeros_like(self._rotated)
        inside[: len(self._R)] = self._divide(self.W / self._lengths, transposed=True)
        return self._times_Q(inside)[: self._count]

    @property
    def leverages(self) -> Floats:
        """How much each point's fitted value follows its own target, from 0 to 1."""
        Q = self._times_Q(np.eye(len(self._rotated), len(self._R)))
        return np.asarray((Q[: self._count] ** 2).sum(axis=1))

    @property
    def misfit(self) -> Floats:
        """tᵀ(K + λI)⁻¹t for each column t."""
        if self._lam:
            return np.asarray((self._rotated[len(self._R) :] ** 2).sum(axis=0) / self._lam)
        return np.asarray((self.W**2).sum(axis=0))

    @property
    def log_determinant(self) -> float:
        """Of K + λI; NaN if that is singular."""
        surplus = self._count - len(self._R) + self._free.shape[1]  # points beyond the rank of Φ
        if surplus and not self._lam:
            return np.nan
        logs = np.log(np.abs(self._R.diagonal()) * self._lengths[:, 0]).sum()
        if self._lam:
            return float(2 * logs + surplus * np.log(self._lam))
        return float(2 * logs - 2 * self._free.shape[1] * np.log(self._penalty_size))

    def uncertainty(self, Phi: Floats) -> Floats:
        """Rows whose inner products are the covariances of wᵀφ, for noise of variance λ."""
        if not self._lam:
            return Phi @ self._free
        return np.asarray(
            np.sqrt(self._lam) * self._divide(Phi.T / self._lengths, transposed=True).T
        )

    def _divide(self, B: Floats, transposed: bool = False) -> Floats:
        """R⁻¹B, or R⁻ᵀB."""
        from scipy.linalg import solve_triangular

        return np.asarray(solve_triangular(self._R, B, trans=int(transposed), check_finite=False))

    def _times_Q(self, B: Floats, transposed: bool = False) -> Floats:
        from scipy.linalg.lapack import dormqr

        workspace = 64 * max(B.shape[1], 64)
        return np.asarray(
            dormqr("L", "T" if transposed else "N", *self._reflectors, B, workspace)[0]
        )


def _free_directions(Phi: Floats) -> Floats:
    """Orthonormal columns: the directions of w that change no fitted value."""
    lengths = np.linalg.norm(Phi, axis=0)
    lengths[lengths == 0] = 1
    _, strengths, directions = np.linalg.svd(np.linalg.qr(Phi / lengths, mode="r"))
    strong = strengths > 10 * EPSILON * np.sqrt(Phi.shape[1])
    if not strong.all() and (strengths[strong] < CLEAR_GAP).any():
        raise np.linalg.LinAlgError
    return np.asarray(np.linalg.qr((directions[strong.sum() :] / lengths).T)[0])
