"""The type of what `kv.fit` returns."""

from typing import Any, Protocol

from numpy.typing import ArrayLike, NDArray

from kernelviz.maths.arrays import Floats, Ints
from kernelviz.maths.checks import Matrix


class FittedModel(Protocol):
    """Every member that the manual gives some model.

    The method is text, so a type checker cannot tell which of them one model has.
    """

    converged: bool
    classes: NDArray[Any]
    support: Ints
    eigenvalues: Floats
    log_marginal_likelihood: float

    def predict(self, P: Matrix) -> NDArray[Any]: ...

    def scores(self, P: Matrix) -> Floats: ...

    def predict_proba(self, P: Matrix) -> Floats: ...

    def std(self, P: Matrix) -> Floats: ...

    def squared_distances(self, P: Matrix) -> Floats: ...

    def errors(self, P: Matrix, y: ArrayLike) -> int: ...

    def regions(self, xs: ArrayLike, ys: ArrayLike, plane: ArrayLike | None = None) -> Ints: ...
