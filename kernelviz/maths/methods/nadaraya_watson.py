"""The Nadaraya–Watson smoother: f(x) = Σ wₙ(x) tₙ, with wₙ(x) = k(x, xₙ) / Σₘ k(x, xₘ).

It needs no inner product, but a kernel that is never negative. Where one is, or where all of its
values are exactly 0, there is no weighted mean and the prediction is NaN.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from kernelviz.maths.arrays import Floats
from kernelviz.maths.capabilities import Smoother
from kernelviz.maths.kernels import Kernel
from kernelviz.maths.methods.base import Method
from kernelviz.maths.numerics.leave_one_out import Estimates, LeaveOneOut
from kernelviz.maths.numerics.weighted_means import (
    means_of_others,
    require_weights,
    shares,
    weighted_means,
)


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class WeightedMeanModel(Smoother):
    def weights_at(self, P: ArrayLike) -> Floats:
        return shares(self.kernel, self.as_inputs(P), self.points)

    def scores(self, P: ArrayLike) -> Floats:
        return weighted_means(self.kernel, self.as_inputs(P), self.points, self.targets)[:, None]


@dataclass(frozen=True)
class NadarayaWatson(Method):
    name = "nadaraya_watson"
    title = "Nadaraya–Watson"
    task = "regression"
    formula = r"f(x) = \sum_n w_n t_n,\quad w_n = k(x, x_n)\, / \sum_m k(x, x_m)"
    has_expansion = False
    has_closed_form = True
    is_smoother = True
    curve_name = "weighted mean"

    def solve(self, kernel: Kernel, X: Floats, y: NDArray[Any]) -> WeightedMeanModel:
        require_weights(kernel, X)
        return WeightedMeanModel(kernel=kernel, points=X, targets=y)

    def leave_one_out(self, work: LeaveOneOut, y: NDArray[Any]) -> Estimates:
        require_weights(work.kernel, work.X)
        means = means_of_others(work.kernel, work.X, y)[:, None]
        return Estimates(means, np.zeros(means.shape))
