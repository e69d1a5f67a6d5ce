"""A support vector machine taken apart: what each point contributes, and the two objectives."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from kernelviz.maths.arrays import Floats, Ints


class PointKind(IntEnum):
    BEYOND_MARGIN = 0  # α = 0: it could be removed
    ON_MARGIN = 1  # 0 < α < C
    AT_BOUND = 2  # α = C: only these can have slack


@dataclass(frozen=True, eq=False, kw_only=True)
class Machine:
    """One solved margin problem, in the kernel's units. Each array follows `points`."""

    classes: tuple[int, int] | None  # as indexes into the model's; f is positive for the second
    points: Ints  # the training points that take part
    signs: Floats  # t for a classifier. For a regression, +1 above the curve and −1 below.
    alpha: Floats
    slack: Floats  # ξ
    f: Floats
    kinds: Ints  # each a PointKind
    norm: float  # ‖w‖; NaN if the kernel is no inner product and makes its square negative
    primal: float
    dual: float
    w: Floats | None  # if f(x) = wᵀx + b in the inputs themselves
    b: float

    @property
    def width(self) -> float:
        """From one of a classifier's margins to the other, in feature space."""
        return 2 / self.norm if self.norm else np.inf
