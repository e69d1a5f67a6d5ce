"""The kernel perceptron: f(x) = Σ αₙ tₙ k(x, xₙ), where αₙ counts the mistakes at point n.

It visits the points in their order, and t·f(x) ≤ 0 is a mistake. There is no intercept. Each class
is set against the rest.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kernelviz.maths.arrays import Floats
from kernelviz.maths.capabilities import Iterative, Step
from kernelviz.maths.kernels import Kernel
from kernelviz.maths.methods.base import Method, encode
from kernelviz.maths.methods.one_against_rest import for_each_class, targets_to_solve
from kernelviz.maths.models import KernelClassifier, Model, Statistic
from kernelviz.maths.numerics.expansion import Expansion
from kernelviz.maths.numerics.mistakes import Mistakes, Terms, run_perceptron
from kernelviz.maths.parameters import Parameter, parameter, step_parameter

EPOCHS = Parameter(
    "epochs",
    "The most passes through the points. It stops sooner after a pass with no mistake.",
    usual=(1, 100),
    allowed=(1, 1000),
    is_whole=True,
)


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class PerceptronModel(KernelClassifier, Iterative):
    targets: Floats
    epochs: float
    mistakes: Mistakes

    def statistics(self) -> list[Statistic]:
        return [
            Statistic("mistakes", "Mistakes", self.step, counts_points=False),
            Statistic("support_vectors", "Points with a term", len(self.support)),
        ]


@dataclass(frozen=True)
class Perceptron(Method):
    name = "perceptron"
    title = "Perceptron"
    task = "classification"
    formula = r"f(x) = \sum_n \alpha_n t_n\, k(x, x_n),\quad \alpha_n = \text{mistakes at } x_n"
    limit = 10_000
    has_support_vectors = True
    is_against_rest = True
    is_iterative = True

    epochs: float = parameter(20, EPOCHS)
    step: float = step_parameter()

    def solve(self, kernel: Kernel, X: Floats, y: NDArray[Any]) -> PerceptronModel:
        return self.solve_again(kernel, X, y, None)

    def solve_again(
        self, kernel: Kernel, X: Floats, y: NDArray[Any], earlier: Model | None
    ) -> PerceptronModel:
        classes, members = encode(y)
        T = targets_to_solve(members)
        terms = Terms.of(kernel, X)
        if (
            isinstance(earlier, PerceptronModel)
            and earlier.was_fitted_to(kernel, X)
            and earlier.epochs == self.epochs
            and np.array_equal(earlier.targets, T)
        ):
            mistakes = earlier.mistakes
        else:
            mistakes = run_perceptron(terms, T, int(self.epochs))
        steps = len(mistakes.points)
        step = int(min(self.step, steps))
        alpha = mistakes.counts(step, len(X))
        expansion = for_each_class(Expansion.of(kernel, X, alpha * T))
        return PerceptronModel(
            expansion=expansion,
            rewritten=terms.sum(expansion.weights),
            far_contest=expansion if terms.constant else None,
            classes=classes,
            step=step,
            steps=steps,
            latest=Step(_caption(mistakes, step), mistakes.points[:step][-1:]),
            targets=T,
            epochs=self.epochs,
            mistakes=mistakes,
        )


def _caption(mistakes: Mistakes, step: int) -> str:
    if step == 0:
        return "no terms yet, so f = 0"
    steps = len(mistakes.points)
    caption = f"mistake {step:,} of {steps:,}, in pass {mistakes.epochs[step - 1]}"
    if step < steps:
        return caption
    return f"{caption}; " + ("the next pass has none" if mistakes.is_finished else "no passes left")
