"""A flat part of the input space, such as the plane that the canvas shows."""

from dataclasses import dataclass

import numpy as np

from kernelviz.maths.arrays import Floats

ROUNDING = 1e-12  # of a squared distance from the origin


@dataclass(frozen=True, eq=False)
class Subspace:
    """The places origin + z·basis. With two basis vectors u and v, it is a plane."""

    origin: Floats  # (d,)
    basis: Floats  # (m, d)

    @property
    def is_orthonormal(self) -> bool:
        return bool(np.abs(self.basis @ self.basis.T - np.eye(len(self.basis))).max() < 1e-14)

    def places(self, Z: Floats) -> Floats:
        """The rows (n, d) at the coordinates Z (n, m)."""
        return np.asarray(self.origin + Z @ self.basis)

    def shadows(self, X: Floats) -> Floats:
        """The coordinates (n, m) of the nearest place to each row of X."""
        inverse = self.basis.T if self.is_orthonormal else np.linalg.pinv(self.basis)
        return np.asarray(X @ inverse - self.origin @ inverse)

    def distances(self, X: Floats) -> Floats:
        """How far each row of X is from its shadow. By Pythagoras, which needs no copy of X."""
        from scipy.spatial.distance import cdist

        whole = cdist(X, self.origin[None], "sqeuclidean")[:, 0]
        Z = self.shadows(X)
        hidden = whole - (Z @ (self.basis @ self.basis.T) * Z).sum(axis=1)
        return np.asarray(np.sqrt(np.where(hidden > ROUNDING * whole, hidden, 0)))


def orthonormal(vectors: Floats) -> Floats:
    """Rows of length 1 at right angles, the first k of which span the first k of `vectors`."""
    Q, R = np.linalg.qr(vectors.T)
    return np.asarray((Q * np.where(R.diagonal() < 0, -1, 1)).T)
