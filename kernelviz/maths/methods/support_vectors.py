"""What the support vector methods share: f(x) = Σ aₙ k(x, xₙ) + b with the least ½‖w‖² + C Σ ξ."""

from dataclasses import dataclass

from kernelviz.maths.models import Expanded, Statistic
from kernelviz.maths.parameters import Parameter

COST = Parameter("C", "A larger C forgives fewer errors and narrows the margin.", (0.01, 10_000))
FORMULA = r"f(x) = \sum_{n \in SV} a_n\, k(x, x_n) + b"


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class SupportVectorModel(Expanded):
    def statistics(self) -> list[Statistic]:
        return [Statistic("support_vectors", "Support vectors", len(self.support))]
