"""The unknowns of a logistic fit: a weight for each point, or one for each feature.

Either form gives Newton's step, and the Gaussian that Laplace's approximation puts at the minimum.
"""

from collections.abc import Callable
from contextlib import suppress
from copy import copy
from typing import Protocol

import numpy as np

from kernelviz.maths.arrays import Floats
from kernelviz.maths.interrupt import checkpoint, chunks
from kernelviz.maths.kernels import Kernel
from kernelviz.maths.numerics.cholesky import Cholesky, Triangle
from kernelviz.maths.numerics.expansion import Expansion
from kernelviz.maths.numerics.linear_system import System, Woodbury, dense_gram
from kernelviz.maths.numerics.logistic_loss import LogisticLoss
from kernelviz.maths.numerics.low_rank import low_rank_factor
from kernelviz.maths.numerics.precision import TOLERANCE, jittered
from kernelviz.maths.numerics.primal import FeatureMap, primal_expansion

NEGLIGIBLE = 1e-9  # an eigenvalue of W½KW½/λ below this changes nothing that is shown
TINY = 1e-40  # smaller factors of a variance count as 0, since products that underflow are slow
STEP_ACCURACY = 1e-4  # of one Newton step; the next one makes up for it
WELL_CONDITIONED = 1e-3  # the ratio of a triangle's pivots, above which squaring it is harmless
SAFE_CONDITION = 1e7  # of the Hessian in the dual; up to here rounding is not worth following
FEW_POINTS = 400  # up to here, factoring a matrix is as quick as any way round it
POINTS_PER_PRODUCT = 10  # factoring K takes as long as one product with it for every so many points

Variances = Callable[[Floats], Floats]  # from places (n, d) to the variance of each f there, (n, S)


class Form(Protocol):
    """For the loss plus (λ/2)‖f‖². `descent` and `W` are the loss's, at each point."""

    @property
    def unknowns(self) -> int: ...

    def values(self, c: Floats) -> Floats:
        """f at the points, for the coefficients c."""

    def penalty(self, c: Floats, f: Floats) -> float:
        """(λ/2)‖f‖²."""

    def step(self, c: Floats, descent: Floats, W: Floats) -> Floats: ...

    def scores(self, C: Floats) -> Expansion:
        """f everywhere, for each column of coefficients."""

    def rounding(self, C: Floats, losses: list[LogisticLoss], P: Floats) -> Floats:
        """About how much rounding changes the scores at each row of P."""

    def log_determinant(self, W: Floats) -> float:
        """log|I + W½KW½/λ|."""

    def variances(self, curvatures: list[Floats]) -> Variances:
        """k(x, x) − kᵀ(K + λW⁻¹)⁻¹k, for each W."""


class DualForm:
    """f = Σ aₙ k(x, xₙ)."""

    def __init__(self, kernel: Kernel, X: Floats, lam: float) -> None:
        self.kernel = kernel
        self.X = X
        self.lam = lam
        self.unknowns = len(X)
        self._trace = float(kernel.diag(X).sum()) or 1
        self._L = low_rank_factor(kernel, X)  # K = LLᵀ
        self._K = dense_gram(kernel, X) if self._L is None else np.empty((0, 0))
        if self._L is not None:  # how much of K's trace lies in each column of L and the later ones
            self._tails = np.cumsum(np.einsum("nr,nr->r", self._L, self._L)[::-1])[::-1]
        self._tries_products = self._L is None and len(X) > FEW_POINTS

    @property
    def is_dense(self) -> bool:
        return self._L is None

    def values(self, c: Floats) -> Floats:
        return self._K @ c if self._L is None else self._L @ (self._L.T @ c)

    def penalty(self, c: Floats, f: Floats) -> float:
        return self.lam / 2 * float(c @ f)

    def step(self, c: Floats, descent: Floats, W: Floats) -> Floats:
        """(K + λW⁻¹)·step = W⁻¹(descent − λa)."""
        W = self._floored(W, STEP_ACCURACY)
        residual = descent - self.lam * c
        if self._tries_products:
            if (step := self._step_by_products(residual, W)) is not None:
                return step
            self._tries_products = False
        return self._system(W, STEP_ACCURACY).solve((residual / W)[:, None])[:, 0]

    def _step_by_products(self, residual: Floats, W: Floats) -> Floats | None:
        """By conjugate gradients; None if they would take longer than factoring."""
        from scipy.sparse.linalg import LinearOperator, cg

        root = np.sqrt(W)

        def product(v: Floats) -> Floats:
            checkpoint()
            return np.asarray(root * self.values(root * v) + self.lam * v)

        system = LinearOperator(self._K.shape, product, dtype=float)
        # Scaled so that an error counts by what it does to f, whatever that point's W.
        wanted = root * self.values(residual)
        accuracy = STEP_ACCURACY * self.lam / (self.lam + W.max() * self._trace)
        part, failed = cg(system, wanted, rtol=accuracy, maxiter=len(W) // POINTS_PER_PRODUCT)
        return None if failed else np.asarray((residual - root * part) / self.lam)

    def scores(self, C: Floats) -> Expansion:
        return Expansion.of(self.kernel, self.X, C)

    def rounding(self, C: Floats, losses: list[LogisticLoss], P: Floats) -> Floats:
        """That of its terms, and what one more step would do if f were rounded another way."""
        scores = self.scores(C)
        rounding = scores.rounding(P)
        if self._trace < SAFE_CONDITION * self.lam:
            return rounding
        F = self.values(C)
        some = slice(None, None, 1 + len(self.X) // len(P))
        noise = np.maximum(scores.rounding(self.X[some]), np.abs(scores(self.X[some]) - F[some].T))
        F += noise.max() * np.random.default_rng(0).standard_normal(F.shape)
        columns = zip(C.T, losses, F.T, strict=True)
        steps = [self.step(c, loss.descent(f), loss.curvature(f)) for c, loss, f in columns]
        return np.asarray(rounding + np.abs(self.scores(np.transpose(steps))(P)).max(axis=0))

    def log_determinant(self, W: Floats) -> float:
        W = self._floored(W, NEGLIGIBLE)
        return self._system(W, NEGLIGIBLE).log_determinant + float(np.log(W / self.lam).sum())

    def variances(self, curvatures: list[Floats]) -> Variances:
        roots = [_flushed(self._inverse_root(self._floored(W, NEGLIGIBLE))) for W in curvatures]
        kernel, X = self.kernel, self.X

        def at(P: Floats) -> Floats:
            explained = np.empty((len(P), len(roots)))
            with np.errstate(all="ignore"):
                for rows in chunks(len(P), len(X), numbers=max(2**16, 128 * len(X))):
                    k = _flushed(kernel.values(P[rows], X).plain())
                    for index, R in enumerate(roots):
                        parts = k @ R
                        explained[rows, index] = np.einsum("nr,nr->n", parts, parts)
            own = np.full(len(P), np.nan)  # where a typed kernel is undefined
            defined = np.isfinite(explained[:, 0])
            own[defined] = kernel.diag(P[defined])
            return np.asarray(np.maximum(own[:, None] - explained, 0))

        return at

    def _inverse_root(self, W: Floats) -> Floats:
        """R with kᵀ(K + λW⁻¹)⁻¹k = ‖Rᵀk‖², and with few columns if the kernel is smooth."""
        root = np.sqrt(W / self.lam)[:, None]
        if self._L is not None:
            F = root * self._L
            eigenvalues, V = np.linalg.eigh(F.T @ F)
            kept = eigenvalues > NEGLIGIBLE
            U = F @ V[:, kept] / np.sqrt(eigenvalues[kept])
        elif len(W) <= FEW_POINTS:
            eigenvalues, U = np.linalg.eigh(root * self._K * root.T)
            kept = eigenvalues > NEGLIGIBLE
            U = U[:, kept]
        else:
            return self._cholesky(W).forward(np.eye(len(W))).T
        return np.asarray(root * U / np.sqrt(1 + eigenvalues[kept]))

    def _floored(self, W: Floats, share: float) -> Floats:
        """W underflows at a point that is surely right. This adds only `share` to the Hessian."""
        return np.maximum(W, share * min(self.lam / self._trace, 1))

    def _system(self, W: Floats, share: float) -> System:
        """K + λW⁻¹, less any columns of L that are only this share of the Hessian."""
        if self._L is None:
            return self._cholesky(W)
        rank = max(1, np.count_nonzero(self._tails * W.max() > share * self.lam))
        return Woodbury(self._L[:, :rank].copy("K"), self.lam / W)

    def _cholesky(self, W: Floats) -> Cholesky:
        return Cholesky(Triangle.of(self._K), self.lam / W)


def _flushed(values: Floats) -> Floats:
    return np.where(np.abs(values) < TINY, 0, values)


class PrimalForm:
    """f = wᵀφ(x), in coordinates z = Rw that make features of any size alike."""

    def __init__(self, kernel: Kernel, X: Floats, lam: float) -> None:
        self.features = FeatureMap(kernel)
        self.lam = lam
        self._columns = X.shape[1]
        self._Phi = Phi = self.features.design(X)
        kernel.require_finite(Phi)
        self.unknowns = Phi.shape[1]
        R = np.linalg.qr(np.vstack([Phi, np.sqrt(lam) * np.eye(self.unknowns)]), mode="r")
        self._to_w = np.linalg.inv(R)
        self._A = Phi @ self._to_w
        self._B = np.sqrt(lam) * self._to_w

    def values(self, c: Floats) -> Floats:
        return self._A @ c

    def penalty(self, c: Floats, f: Floats) -> float:
        return float(np.sum((self._B @ c) ** 2)) / 2

    def step(self, c: Floats, descent: Floats, W: Floats) -> Floats:
        """(ΦᵀWΦ + λI)·step = Φᵀ·descent − λw."""
        force = self._A.T @ descent - self._B.T @ (self._B @ c)
        R = self._hessian_root(W)
        return np.linalg.solve(R, np.linalg.solve(R.T, force))

    def scores(self, C: Floats) -> Expansion:
        return primal_expansion(self.features, self._columns, self._to_w @ C)

    def rounding(self, C: Floats, losses: list[LogisticLoss], P: Floats) -> Floats:
        """By one more step with Φ rounded another way. Infinite if that moves the Hessian."""
        twin = copy(self)
        twin._A = jittered(self._Phi) @ self._to_w
        steps = np.empty(C.shape)
        for c, loss, step in zip(C.T, losses, steps.T, strict=True):
            f = twin.values(c)
            step[:] = twin.step(c, loss.descent(f), loss.curvature(f))
            before = self.log_determinant(loss.curvature(self.values(c)))
            after = twin.log_determinant(loss.curvature(twin.values(c + step)))
            if not abs(after - before) <= TOLERANCE * max(before, 1):
                return np.full(len(P), np.inf)
        return np.asarray(np.abs(self.scores(steps)(P)).max(axis=0) + self.scores(C).rounding(P))

    def log_determinant(self, W: Floats) -> float:
        ratios = self._hessian_root(W).diagonal() / self._B.diagonal()
        return 2 * float(np.log(np.abs(ratios)).sum())

    def variances(self, curvatures: list[Floats]) -> Variances:
        """λ φᵀ(ΦᵀWΦ + λI)⁻¹φ, a sum of squares in which nothing cancels."""
        roots = [self._B @ np.linalg.inv(self._hessian_root(W)) for W in curvatures]
        features = self.features

        def at(P: Floats) -> Floats:
            variances = np.empty((len(P), len(roots)))
            for rows in chunks(len(P), len(roots[0]), numbers=2**18):
                Phi = features.design(P[rows])
                variances[rows] = np.transpose([((Phi @ R) ** 2).sum(axis=1) for R in roots])
            return variances

        return at

    def _hessian_root(self, W: Floats) -> Floats:
        """Upper triangular. Cholesky is the quicker, but it squares the condition number."""
        stacked = np.vstack([np.sqrt(W)[:, None] * self._A, self._B])
        with suppress(np.linalg.LinAlgError):
            R = np.linalg.cholesky(stacked.T @ stacked).T
            if R.diagonal().min() > WELL_CONDITIONED * R.diagonal().max():
                return R
        return np.asarray(np.linalg.qr(stacked, mode="r"))
