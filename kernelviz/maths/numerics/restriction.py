"""An expansion on a subspace, at a cost that does not grow with the number of columns.

A kernel of distances sees a centre only as its shadow and its distance from the subspace. One that
also uses dot products needs one more number. So the space is turned until a few coordinates hold
all of that, and the same kernel is used on those.
"""

from dataclasses import dataclass, replace
from math import inf

import numpy as np

from kernelviz.maths.arrays import Floats
from kernelviz.maths.kernels import Kernel
from kernelviz.maths.kernels.base import Symmetry
from kernelviz.maths.numerics.expansion import Expansion
from kernelviz.maths.numerics.wide import Wide
from kernelviz.maths.subspace import Subspace, orthonormal


@dataclass(frozen=True)
class Restricted(Kernel):
    """A kernel whose first argument is given by its coordinates in a subspace."""

    kernel: Kernel
    subspace: Subspace

    def values(self, X: Floats, Y: Floats) -> Wide:
        return self.kernel.values(self.subspace.places(X), Y)

    def terms(self) -> list[Kernel]:
        return [replace(self, kernel=term) for term in self.kernel.terms()]

    def nodes(self, width: float) -> float:
        """A kernel with a factor for each column varies along all of them at once."""
        order = 1 if self.kernel.symmetry == Symmetry.NONE else 2
        stretch = np.linalg.norm(self.subspace.basis, ord=order, axis=1).max()
        return self.kernel.nodes(width * float(stretch))

    @property
    def _is_on_first_axes(self) -> bool:
        origin, basis = self.subspace.origin, self.subspace.basis
        return not origin.any() and np.array_equal(basis, np.eye(*basis.shape))

    @property
    def steepness(self) -> float:
        return self.kernel.steepness if self._is_on_first_axes else inf

    def at_distance(self, r: Floats) -> Wide:
        return self.kernel.at_distance(r)

    @property
    def is_gaussian(self) -> bool:
        return self.kernel.is_gaussian and self._is_on_first_axes

    separable = is_gaussian

    def log_factor(self, difference: Floats) -> Floats:
        return self.kernel.log_factor(difference)

    def __str__(self) -> str:
        return str(self.kernel)


def restrict(expansion: Expansion, subspace: Subspace) -> Expansion:
    """The same scores, as a function of the coordinates in the subspace."""
    centres = expansion.centres
    if expansion.kernel.symmetry == Symmetry.DISTANCES:
        subspace, centres = _turned(
            Subspace(0 * subspace.origin, subspace.basis), centres - subspace.origin, subspace.basis
        )
    elif expansion.kernel.symmetry == Symmetry.DOT_PRODUCTS:
        spanning = np.vstack([subspace.basis, subspace.origin])
        subspace, centres = _turned(subspace, centres, spanning)
    return replace(expansion, kernel=Restricted(expansion.kernel, subspace), centres=centres)


def _turned(subspace: Subspace, centres: Floats, spanning: Floats) -> tuple[Subspace, Floats]:
    """In coordinates along the `spanning` vectors, and one more for each centre's remainder."""
    axes = orthonormal(spanning)
    along = centres @ axes.T
    remainders = np.linalg.norm(centres - along @ axes, axis=1)
    if subspace.is_orthonormal:  # exactly, so that a Gaussian stays a row times a column factor
        basis = np.eye(len(subspace.basis), len(axes) + 1)
    else:
        basis = np.pad(subspace.basis @ axes.T, ((0, 0), (0, 1)))
    origin = np.append(subspace.origin @ axes.T, 0)
    return Subspace(origin, basis), np.asfortranarray(np.column_stack([along, remainders]))
