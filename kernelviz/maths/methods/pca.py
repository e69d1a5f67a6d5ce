"""Kernel PCA: the eigenvectors of the Gram matrix, centred in feature space."""

from dataclasses import dataclass
from typing import Any

from numpy.typing import NDArray

from kernelviz.maths.arrays import Floats
from kernelviz.maths.capabilities import Projection
from kernelviz.maths.kernels import Kernel
from kernelviz.maths.methods.base import Method
from kernelviz.maths.models import Expanded
from kernelviz.maths.numerics.centring import dual_form
from kernelviz.maths.numerics.components import principal_components
from kernelviz.maths.parameters import Parameter, parameter

COUNT = Parameter(
    "m",
    "How many of the leading components are kept.",
    usual=(2, 12),
    allowed=(2, 12),
    logarithmic=False,
    is_whole=True,
    is_optional=True,
)


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class ComponentModel(Expanded, Projection):
    pass


@dataclass(frozen=True)
class PCA(Method):
    name = "pca"
    title = "Kernel PCA"
    task = "unsupervised"
    formula = r"z_j(x) = \langle \varphi(x) - \bar{\varphi},\ v_j \rangle"

    components: int = parameter(6, COUNT)  # type: ignore[misc]

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "components", int(self.components))  # a text form gives a float

    def solve(self, kernel: Kernel, X: Floats, y: NDArray[Any]) -> ComponentModel:
        """The weights of component j are uⱼ/√λⱼ, for the eigenvector uⱼ with the eigenvalue λⱼ."""
        found = principal_components(kernel, X, self.components)
        return ComponentModel(
            expansion=dual_form(kernel, X, found.weights, found.scores),
            rewritten=found.scores,
            eigenvalues=found.eigenvalues,
            total_variance=found.total_variance,
        )
