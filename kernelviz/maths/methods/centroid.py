"""The kernel nearest centroid.

‖φ(x) − c‖² = k(x, x) − (2/N_c) Σₙ k(x, xₙ) + ‖c‖², and k(x, x) is the same for every class,
so the nearest centroid has the largest score (2/N_c) Σₙ k(x, xₙ) − ‖c‖².
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from kernelviz.maths.arrays import Floats, Ints
from kernelviz.maths.capabilities import NearestMean
from kernelviz.maths.kernels import Kernel
from kernelviz.maths.methods.base import Method, encode
from kernelviz.maths.models import KernelClassifier, Model
from kernelviz.maths.numerics.centring import centred, dual_form, far_form, magnified
from kernelviz.maths.numerics.centroid_norms import CentroidNorms
from kernelviz.maths.numerics.expansion import Expansion
from kernelviz.maths.numerics.leave_one_out import Estimates, LeaveOneOut


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class CentroidModel(KernelClassifier, NearestMean):
    norms: CentroidNorms  # measured from the origin that `precise` uses

    @classmethod
    def of(
        cls,
        kernel: Kernel,
        X: Floats,
        members: Ints,
        classes: NDArray[Any],
        earlier: Model | None = None,
        **further_fields: Any,
    ) -> Self:
        """`members` are indexes into `classes`. A point with −1 belongs to none."""
        belongs = np.asfortranarray(members[:, None] == np.arange(len(classes)))
        weights = 2 * belongs / belongs.sum(axis=0)

        stable = centred(kernel, X)
        known = earlier.norms if isinstance(earlier, CentroidModel) else None
        norms = CentroidNorms.of(stable, [X[column] for column in belongs.T], known)
        scores = Expansion(stable, X, weights, -norms.above_least())
        return cls(
            expansion=dual_form(kernel, X, weights, scores),
            rewritten=scores,
            contest=magnified(scores),
            far_contest=far_form(scores),
            classes=classes,
            norms=norms,
            **further_fields,
        )

    @cached_property
    def squared_norms(self) -> Floats:
        """‖c‖² for each class."""
        return CentroidNorms.of(self.kernel, self.norms.groups, earlier=self.norms).values

    def terms(self, P: ArrayLike) -> Floats:
        points = self.as_inputs(P)
        cross = Expansion.of(self.kernel, self.points, self.expansion.weights)(points).T
        own = self.kernel.diag(points)[:, None]
        return np.array(np.broadcast_arrays(own, -cross, self.squared_norms))

    def means(self, Phi: Floats) -> Floats:
        return np.asarray(self.expansion.weights.T @ Phi / 2)

    def squared_distances(self, P: ArrayLike) -> Floats:
        """‖φ(x) − c‖² as (n, classes)."""
        points = self.as_inputs(P)
        own = self.norms.kernel.diag(points)[:, None]
        return np.asarray(own - self.precise(points).T + self.norms.values.min())


@dataclass(frozen=True)
class Centroid(Method):
    name = "centroid"
    title = "Nearest centroid"
    task = "classification"
    formula = r"\text{nearest mean: } {\min}_c\ \|\varphi(x) - c\|^2"
    limit = 100_000
    has_closed_form = True

    def solve(self, kernel: Kernel, X: Floats, y: NDArray[Any]) -> CentroidModel:
        return self.solve_again(kernel, X, y, None)

    def solve_again(
        self, kernel: Kernel, X: Floats, y: NDArray[Any], earlier: Model | None
    ) -> CentroidModel:
        classes, members = encode(y)
        return CentroidModel.of(kernel, X, members, classes, earlier)

    def leave_one_out(self, work: LeaveOneOut, y: NDArray[Any]) -> Estimates:
        return work.centroid(y)
