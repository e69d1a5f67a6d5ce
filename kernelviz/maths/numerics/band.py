"""With the points sorted along their longest side, a narrow kernel's K is 0 outside a band."""

from dataclasses import dataclass, replace

import numpy as np

from kernelviz.maths.arrays import Floats, Ints
from kernelviz.maths.kernels import Kernel
from kernelviz.maths.numerics.blocks import Blocks, sides
from kernelviz.maths.numerics.cholesky import Triangle
from kernelviz.maths.numerics.low_rank import ACCURACY, FEWEST_POINTS
from kernelviz.maths.numerics.reach import reach


@dataclass(frozen=True, eq=False)
class Band:
    """A wide kernel's band is the whole matrix."""

    kernel: Kernel
    X: Floats  # in order
    order: Ints  # where each row of X came from
    axis: int  # that they are sorted along
    ends: Ints  # column n of K is negligible from row ends[n]
    may_round: bool  # K to 13 digits will do

    @classmethod
    def of(cls, kernel: Kernel, X: Floats, diagonal: Floats) -> "Band":
        """For solving with K + Λ."""
        ends = np.full(len(X), len(X))
        if len(X) < FEWEST_POINTS or diagonal.min() <= 1000 * ACCURACY * kernel.diag(X).max():
            return cls(kernel, X, np.arange(len(X)), 0, ends, may_round=False)
        axis = int(X.std(axis=0).argmax())
        order = np.argsort(X[:, axis])
        return cls(kernel, X[order], order, axis, ends, may_round=True).down_to(ACCURACY)

    def down_to(self, share: float) -> "Band":
        """The band outside which every k(x, y) is below this share of k(x, x)."""
        along = self.X[:, self.axis]
        distance = reach(self.kernel, self.X, min(np.log(share), -1)) if self.may_round else np.inf
        return replace(self, ends=np.searchsorted(along, along + distance, "right"))

    @property
    def heights(self) -> Ints:
        return self.ends - np.arange(len(self.ends))

    @property
    def flops(self) -> float:
        """Of factoring it."""
        return float((self.heights**2).sum())

    def triangle(self) -> Triangle:
        X = np.asfortranarray(self.X)  # each coordinate is read as one run
        blocks = Blocks(self.kernel, X, X)

        def block(rows: slice, columns: slice) -> Floats:
            if not self.may_round:
                return self.kernel.gram(X[rows], X[columns])
            with np.errstate(all="ignore"):
                K = np.vstack(
                    [blocks.plain(some, columns) for some in sides(rows.stop, rows.start)]
                )
            self.kernel.require_finite(K[: K.shape[1]].diagonal())  # which bounds the rest
            return K

        return Triangle(block, self.ends)
