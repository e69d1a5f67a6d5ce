"""What every method can do."""

from dataclasses import dataclass
from typing import Any, ClassVar, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from kernelviz.errors import InputError
from kernelviz.maths.arrays import Floats, Ints
from kernelviz.maths.checks import as_numbers, as_points, as_targets
from kernelviz.maths.kernels import Kernel
from kernelviz.maths.models import Model
from kernelviz.maths.numerics.leave_one_out import Estimates, LeaveOneOut
from kernelviz.maths.numerics.precision import require_steady
from kernelviz.maths.parameters import Parameterised

Task = Literal["classification", "regression", "description"]


@dataclass(frozen=True)
class Method(Parameterised):
    task: ClassVar[Task]
    formula: ClassVar[str]  # LaTeX
    limit: ClassVar[int] = 20_000  # points
    has_closed_form: ClassVar[bool] = False  # for leave-one-out

    def fit(
        self, kernel: Kernel, X: ArrayLike, y: ArrayLike | None = None, earlier: Model | None = None
    ) -> Model:
        """`earlier` is a model whose work may be reused, wherever that changes nothing."""
        points = as_points(X, "X")
        if len(points) == 0:
            raise InputError("There are no points to fit.")
        if len(points) > self.limit:
            advice = "use a sample" + ", or the centroid" * (self.task == "classification")
            raise InputError(
                f"{self.name} takes at most {self.limit:,} points, not {len(points):,}: {advice}."
            )
        targets = np.empty(0) if self.task == "description" else as_targets(y, len(points))
        if self.task == "regression":
            targets = as_numbers(targets, "y")
        if not kernel.is_mercer:
            require_steady(kernel, points)
        model = self.solve_again(kernel, points, targets, earlier)
        if model.converged:
            model.require_precise()
        return model

    def solve_again(
        self, kernel: Kernel, X: Floats, y: NDArray[Any], earlier: Model | None
    ) -> Model:
        return self.solve(kernel, X, y)

    def solve(self, kernel: Kernel, X: Floats, y: NDArray[Any]) -> Model:
        raise NotImplementedError

    def leave_one_out(self, work: LeaveOneOut, y: NDArray[Any]) -> Estimates:
        """For a method with `has_closed_form`: each point's scores from all the other points."""
        raise NotImplementedError


def encode(y: NDArray[Any]) -> tuple[NDArray[Any], Ints]:
    """The sorted labels, and each point's index into them."""
    try:
        classes, members = np.unique(y, return_inverse=True)
    except TypeError:
        raise InputError("The labels cannot be sorted: make them all text or numbers.") from None
    if len(classes) < 2:
        raise InputError("There is only one class: a classifier needs points of at least two.")
    return classes, members
