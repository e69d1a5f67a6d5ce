"""See and handle inner products and kernel methods. Importing this imports no Qt."""

from importlib import import_module
from typing import TYPE_CHECKING, cast

import numpy as np
from numpy.typing import ArrayLike

from kernelviz.api.fitted_model import FittedModel
from kernelviz.errors import InputError
from kernelviz.maths.arrays import Floats
from kernelviz.maths.checks import Matrix, as_points
from kernelviz.maths.kernels import KernelLike, as_kernel
from kernelviz.maths.kernels.from_sklearn import split_noise
from kernelviz.maths.methods import as_method
from kernelviz.maths.noise import with_noise_in_method

if TYPE_CHECKING:
    from kernelviz.api.loaded_scene import LoadedScene
    from kernelviz.api.loading import load, show
    from kernelviz.estimator import (
        KernelClassifier,
        KernelClusterer,
        KernelNearestCentroid,
        KernelOutlierDetector,
        KernelRegressor,
        KernelTransformer,
    )

__all__ = [
    "FittedModel",
    "InputError",
    "KernelClassifier",
    "KernelClusterer",
    "KernelNearestCentroid",
    "KernelOutlierDetector",
    "KernelRegressor",
    "KernelTransformer",
    "LoadedScene",
    "fit",
    "gram",
    "load",
    "show",
]


def fit(
    X: Matrix,
    y: ArrayLike | None = None,
    kernel: KernelLike = "rbf(gamma=0.5)",
    method: str = "centroid",
) -> FittedModel:
    """Fit `method` with `kernel` to the rows of X (n, d), which are never rescaled.

    Every model has `predict(P)`. A classifier also has `classes` and `regions(xs, ys)`.
    """
    kernel, method = with_noise_in_method(kernel, method)
    points = as_points(X, "X")
    model = as_method(method).fit(as_kernel(kernel, points.shape[1]), points, y)
    return cast(FittedModel, model)


def gram(kernel: KernelLike, X: Matrix, Y: Matrix | None = None) -> Floats:
    """K[i, j] = k(X[i], Y[j]). The kernel is text, a callable k(x, y), or one of scikit-learn's."""
    points = as_points(X, "X")
    others = None if Y is None else as_points(Y, "Y", points.shape[1])
    signal, noise = split_noise(kernel)
    K = as_kernel(signal).gram(points, others)
    if noise and others is None:  # as scikit-learn has it
        K[np.diag_indices_from(K)] += noise
    return K


# These are imported on demand, so that the bare maths waits for no tables and no scikit-learn.
_HOMES = {
    **{name: "kernelviz.estimator" for name in __all__ if name.startswith("Kernel")},
    "LoadedScene": "kernelviz.api.loaded_scene",
    "load": "kernelviz.api.loading",
    "show": "kernelviz.api.loading",
}

if not TYPE_CHECKING:  # or else a type checker would accept any misspelt name

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'kernelviz' has no attribute {name!r}")
        return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *_HOMES})
