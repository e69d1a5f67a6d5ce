"""What every method can do, and what it may declare of itself."""

from dataclasses import dataclass
from typing import Any, ClassVar, Literal, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from kernelviz.errors import InputError
from kernelviz.maths.arrays import Floats, Ints, keep_freed_memory
from kernelviz.maths.checks import as_numbers, as_points, as_targets
from kernelviz.maths.kernels import Kernel
from kernelviz.maths.models import Model
from kernelviz.maths.numerics.leave_one_out import Estimates, LeaveOneOut
from kernelviz.maths.numerics.precision import require_steady
from kernelviz.maths.parameters import END, Parameterised

Task = Literal["classification", "regression", "unsupervised"]


class Group(NamedTuple):
    """One of the classes that an unsupervised method makes up."""

    name: str
    is_background: bool = False  # left uncoloured


@dataclass(frozen=True)
class Method(Parameterised):
    """A subclass must give `task`, `formula` and `solve`.

    The rest is what menus, controls and legends need to know before there is a model.
    """

    task: ClassVar[Task]
    formula: ClassVar[str]  # LaTeX
    limit: ClassVar[int] = 20_000  # points

    has_kernel: ClassVar[bool] = True  # not so a user's own model, which ignores the scene's
    has_expansion: ClassVar[bool] = True  # its model is `Expanded`
    has_closed_form: ClassVar[bool] = False  # it has `leave_one_out`
    has_support_vectors: ClassVar[bool] = False  # only some of the points get any weight
    has_margins: ClassVar[bool] = False  # it matters where a score is ±1
    is_bayesian: ClassVar[bool] = False  # its model is `Bayesian`
    has_likelihood: ClassVar[bool] = False  # its model is `HasLikelihood`
    has_probabilities: ClassVar[bool] = False  # its model is `Probabilistic`
    has_slack: ClassVar[bool] = False  # its model is `MaximumMargin`
    is_smoother: ClassVar[bool] = False  # its model is a `Smoother`
    is_iterative: ClassVar[bool] = False  # its model is `Iterative`; it has a `step` parameter
    is_against_rest: ClassVar[bool] = False  # each class's score sets it against all the others
    components: ClassVar[int] = 0  # how many its model has, if that is a `Projection`
    curve_name: ClassVar[str] = "prediction f(x)"
    band_names: ClassVar[tuple[str, ...]] = ()  # of the bands around the curve, from the innermost

    @property
    def groups(self) -> tuple[Group, ...]:
        """The classes of its model, in order, if it is unsupervised and its model classifies."""
        return ()

    @property
    def is_clustering(self) -> bool:
        """Whether it parts the points into groups of equal standing."""
        return bool(self.groups) and not any(group.is_background for group in self.groups)

    @property
    def known_classes(self) -> tuple[int, ...]:
        """The scene's classes that its model predicts, if that was fitted to other points."""
        return ()

    @property
    def held_columns(self) -> dict[str, str]:
        """Columns that it reads besides the inputs, with the value that each has on a plane."""
        return {}

    def held_as_in(self, row_id: int) -> Self:
        """With those columns at this row's own values."""
        return self

    @property
    def ridge_penalty(self) -> float | None:
        """λ, if it minimises ½ Σ (wᵀφ(xₙ) − tₙ)² + (λ/2) wᵀw."""
        return None

    @property
    def is_balanced(self) -> bool:
        """Whether each class's errors weigh the same in all, so that it is judged that way too."""
        return False

    @property
    def has_hard_margin(self) -> bool:
        """Whether its machines allow no slack."""
        return False

    @property
    def shown_step(self) -> int | None:
        """The step that its model stops at, or None for the end of the run."""
        step = getattr(self, "step", END)
        return None if step == END else int(step)

    def at_step(self, step: int | None) -> Self:
        """The same method, stopped at that step. None, or a step past the last, is the end."""
        return self.with_value("step", END if step is None else step) if self.is_iterative else self

    def fit(
        self, kernel: Kernel, X: ArrayLike, y: ArrayLike | None = None, earlier: Model | None = None
    ) -> Model:
        """`earlier` is a model whose work may be reused, wherever that changes nothing."""
        keep_freed_memory()
        points = as_points(X, "X")
        self._require_count(len(points))
        if not kernel.is_mercer:
            require_steady(kernel, points)
        model = self.solve_again(kernel, points, self._targets(y, len(points)), earlier)
        if model.converged:
            model.require_precise()
        return model

    def solve(self, kernel: Kernel, X: Floats, y: NDArray[Any]) -> Model:
        raise NotImplementedError

    def solve_again(
        self, kernel: Kernel, X: Floats, y: NDArray[Any], earlier: Model | None
    ) -> Model:
        return self.solve(kernel, X, y)

    def prior(self, kernel: Kernel, columns: int) -> Model:
        """A Bayesian method's model before it has seen any point."""
        raise NotImplementedError

    def leave_one_out(self, work: LeaveOneOut, y: NDArray[Any]) -> Estimates:
        """Each point's scores from all the other points."""
        raise NotImplementedError

    def _require_count(self, count: int) -> None:
        if count == 0:
            raise InputError("There are no points to fit.")
        if count > self.limit:
            advice = "use a sample"
            if self.task == "classification":
                advice += ", or the centroid"
            raise InputError(
                f"{self.name} takes at most {self.limit:,} points, not {count:,}: {advice}."
            )

    def _targets(self, y: ArrayLike | None, count: int) -> NDArray[Any]:
        if self.task == "unsupervised":
            return np.empty(0)
        targets = as_targets(y, count)
        return as_numbers(targets, "y") if self.task == "regression" else targets


def encode(y: NDArray[Any]) -> tuple[NDArray[Any], Ints]:
    """The sorted labels, and each point's index into them."""
    try:
        classes, members = np.unique(y, return_inverse=True)
    except TypeError:
        raise InputError("The labels cannot be sorted: make them all text or numbers.") from None
    if len(classes) < 2:
        raise InputError("There is only one class: a classifier needs points of at least two.")
    return classes, members
