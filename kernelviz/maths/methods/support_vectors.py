"""What the support vector methods share: f(x) = Σ aₙ k(x, xₙ) + b with the least ½‖w‖² + C Σ ξ."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from kernelviz.maths.anatomy import Machine, take_apart
from kernelviz.maths.arrays import Floats
from kernelviz.maths.capabilities import MaximumMargin
from kernelviz.maths.kernels import Kernel
from kernelviz.maths.models import Expanded, Statistic
from kernelviz.maths.notation import subscript
from kernelviz.maths.numerics.centring import dual_form
from kernelviz.maths.numerics.machines import scores_at_constraints
from kernelviz.maths.numerics.margin_problem import Machines, MarginProblem
from kernelviz.maths.parameters import Parameter

COST = Parameter("C", "A larger C forgives fewer errors and narrows the margin.", (0.01, 10_000))
FORMULA = r"f(x) = \sum_{n \in SV} a_n\, k(x, x_n) + b"
MOST_SUMMED = 45  # the machines of ten classes; taking more apart is slower than the fit itself
LISTED_WEIGHTS = 3  # a longer w is for the dual panel to list


def share(effect: str, most: float = 0.999) -> Parameter:
    return Parameter("ν", effect, usual=(0.01, 0.99), allowed=(1e-6, most), logarithmic=False)


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class SupportVectorModel(Expanded, MaximumMargin):
    problems: list[MarginProblem]  # that it solves, one for each score

    @classmethod
    def of(
        cls,
        kernel: Kernel,
        X: Floats,
        solved: Machines,
        problems: list[MarginProblem],
        **further_fields: Any,
    ) -> Self:
        return cls(
            expansion=dual_form(kernel, X, solved.weights, solved.scores),
            rewritten=solved.scores,
            converged=solved.converged,
            problems=problems,
            **further_fields,
        )

    @cached_property
    def machines(self) -> list[Machine]:
        values = scores_at_constraints(self.precise, self.points, self.problems)
        precise = self.rewritten or self.expansion
        return [
            replace(
                take_apart(problem, self.expansion.column(index), precise.column(index), f),
                classes=self._classes_of(index),
            )
            for index, (problem, f) in enumerate(zip(self.problems, values, strict=True))
        ]

    def _classes_of(self, machine: int) -> tuple[int, int] | None:
        return None

    @property
    def support_count(self) -> Statistic:
        return Statistic("support_vectors", "Support vectors", len(self.support))

    def statistics(self) -> list[Statistic]:
        if len(self.problems) > MOST_SUMMED:
            return [self.support_count]
        return [self.support_count, *self._of_one_machine(), *self._sums()]

    def _of_one_machine(self) -> list[Statistic]:
        machine, *others = self.machines
        if others or np.isnan(machine.norm):
            return []
        found = [Statistic("weight_norm", "‖w‖", machine.norm)]
        if machine.classes and machine.norm:
            found.append(Statistic("margin_width", "Margin width 2/‖w‖", machine.width))
        if machine.w is not None and len(machine.w) <= LISTED_WEIGHTS:
            weights = enumerate(machine.w.tolist(), start=1)
            found += [Statistic(f"w{j}", f"w{subscript(j)}", value) for j, value in weights]
            found.append(Statistic("b", "b", machine.b))
        return found

    def _sums(self) -> list[Statistic]:
        """The objectives have no meaning if ‖w‖² is negative."""
        machines = self.machines
        over = f", all {len(machines)} machines" if len(machines) > 1 else ""
        sums = [
            Statistic("slack_sum", f"Σξ{over}", sum(float(each.slack.sum()) for each in machines)),
            Statistic("primal_objective", "Primal objective", sum(m.primal for m in machines)),
            Statistic("dual_objective", "Dual objective", sum(m.dual for m in machines)),
        ]
        return [each for each in sums if not np.isnan(each.value)]
