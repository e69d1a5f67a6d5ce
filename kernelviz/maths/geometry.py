"""Lengths, distance and angle: all that follows from an inner product."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from kernelviz.maths.arrays import Floats

TOLERANCE = 1e-12  # relative; what rounding leaves of an exact zero


@dataclass(frozen=True)
class Geometry:
    """Two vectors, known only by their inner products. What is undefined is None."""

    xx: float
    xy: float
    yx: float
    yy: float

    @classmethod
    def of(cls, gram: Floats) -> "Geometry":
        """From the 2×2 Gram matrix of x and y."""
        xx, xy, yx, yy = map(float, gram.ravel())
        scale = math.sqrt(abs(xx)) * math.sqrt(abs(yy))
        xy, yx = (0.0 if abs(value) <= TOLERANCE * scale else value for value in (xy, yx))
        return cls(xx, xy, yx, yy)

    @property
    def norm_x(self) -> float | None:
        return _root(self.xx)

    @property
    def norm_y(self) -> float | None:
        return _root(self.yy)

    @property
    def bound(self) -> float | None:
        """‖x‖‖y‖, which Cauchy–Schwarz says |⟨x, y⟩| cannot exceed."""
        return None if self.norm_x is None or self.norm_y is None else self.norm_x * self.norm_y

    @property
    def squared_sum(self) -> float:
        """‖x + y‖²."""
        return self.xx + self.xy + self.yx + self.yy

    @property
    def distance(self) -> float | None:
        squared = self.xx - self.xy - self.yx + self.yy
        return 0.0 if abs(squared) <= 1e-15 * abs(self.xx) else _root(squared)

    @property
    def cosine(self) -> float | None:
        if not self.bound or abs(self.xy) > self.bound * (1 + TOLERANCE):
            return None
        cosine = self.xy / self.bound
        return math.copysign(1, cosine) if abs(cosine) > 1 - 1e-15 else cosine

    @property
    def angle(self) -> float | None:
        return None if self.cosine is None else math.acos(self.cosine)

    @property
    def projection(self) -> float | None:
        """The t for which y − t·x is orthogonal to x."""
        return self.xy / self.xx if self.xx > 0 else None

    @property
    def relation(self) -> str | None:
        if self.cosine == 0:
            unit = math.isclose(self.xx, 1) and math.isclose(self.yy, 1)
            return "orthonormal" if unit else "orthogonal"
        return {1.0: "parallel", -1.0: "opposite"}.get(self.cosine or 0)


def _root(square: float) -> float | None:
    return math.sqrt(square) if square >= 0 else None


class Axiom(NamedTuple):
    name: str
    witnesses: tuple[Floats, ...] = ()  # vectors that break it; none if it holds

    @property
    def holds(self) -> bool:
        return not self.witnesses


def axioms(A: Floats) -> tuple[Axiom, Axiom, Axiom]:
    """Whether ⟨x, y⟩ = xᵀAy is an inner product."""
    eigenvalues, eigenvectors = np.linalg.eigh((A + A.T) / 2)
    definite = eigenvalues[0] > TOLERANCE * np.abs(eigenvalues).max()
    return (
        Axiom("symmetric", () if A[0, 1] == A[1, 0] else tuple(np.eye(2))),
        Axiom("linear"),  # a matrix product always is
        Axiom("positive definite", () if definite else (eigenvectors[:, 0],)),
    )


def kernel_axioms(gram: Callable[[Floats], Floats], x: Floats, y: Floats) -> tuple[Axiom, ...]:
    """The axioms tried on x, y and x + y themselves, as if k were an inner product of them."""
    K = gram(np.array([x, y, x + y]))
    size = 1e-9 * np.abs(K).max()
    lowest = np.linalg.eigvalsh((K + K.T) / 2)[0]
    return (
        Axiom("symmetric", () if np.abs(K - K.T).max() <= size else (x, y)),
        Axiom("linear", () if np.abs(K[0] + K[1] - K[2]).max() <= size else (x + y,)),
        Axiom("positive semidefinite", () if lowest >= -size else (x, y)),
    )
