"""Points that coincide, taken as one. Their weights in a ridge fit would only cancel."""

from typing import NamedTuple

import numpy as np

from kernelviz.maths.arrays import Floats, Ints


class Places(NamedTuple):
    X: Floats  # (P, d), all different
    of_point: Ints  # (N,)
    counts: Floats  # (P, 1)

    @classmethod
    def of(cls, X: Floats) -> "Places":
        if np.diff(np.sort(X[:, 0])).all():  # far quicker than comparing whole rows
            return cls(X, np.arange(len(X)), np.ones((len(X), 1)))
        places, of_point, counts = np.unique(X, axis=0, return_inverse=True, return_counts=True)
        return cls(places, of_point.ravel(), counts[:, None].astype(float))

    def sums(self, T: Floats) -> Floats:
        """The rows of T (N, S), added up for each place."""
        return np.column_stack([np.bincount(self.of_point, column) for column in T.T])
