"""See and handle inner products and kernel methods. Importing this imports no Qt."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from numpy.typing import ArrayLike

from kernelviz.errors import InputError
from kernelviz.maths.arrays import Floats
from kernelviz.maths.checks import as_points
from kernelviz.maths.kernels import KernelLike, as_kernel
from kernelviz.maths.methods import as_method

if TYPE_CHECKING:
    from kernelviz.estimator import KernelNearestCentroid

__all__ = ["InputError", "KernelNearestCentroid", "fit", "gram", "show"]


def fit(
    X: ArrayLike,
    y: ArrayLike | None = None,
    kernel: KernelLike = "rbf(gamma=0.5)",
    method: str = "centroid",
) -> Any:
    """Fit `method` with `kernel` to the rows of X (n, d), which are never rescaled.

    Every model has `predict(P)`. A classifier also has `classes` and `regions(xs, ys)`.
    """
    return as_method(method).fit(as_kernel(kernel), X, y)


def gram(kernel: KernelLike, X: ArrayLike, Y: ArrayLike | None = None) -> Floats:
    """K[i, j] = k(X[i], Y[j]). The kernel is its text form or a callable k(x, y)."""
    points = as_points(X, "X")
    others = None if Y is None else as_points(Y, "Y", points.shape[1])
    return as_kernel(kernel).gram(points, others)


def show(
    X: ArrayLike,
    y: ArrayLike | None = None,
    kernel: KernelLike | None = None,
    method: str | None = None,
) -> None:
    """Open the window on these points, and return when it closes or on Ctrl+C.

    X has any number of columns. y is the target of a regression if X has one column, if the method
    is a regression, or if its numbers could hardly be classes. Otherwise it holds the labels.
    """
    from kernelviz.app.launch import launch
    from kernelviz.files.sources import Source
    from kernelviz.scene.arrays import scene_of_arrays

    launch(Source(scene_of_arrays(X, y, kernel, method)), is_given=True, owns_process=False)


def __getattr__(name: str) -> Any:
    if name == "KernelNearestCentroid":  # on demand, since scikit-learn takes a second to import
        return import_module("kernelviz.estimator").KernelNearestCentroid
    raise AttributeError(f"module 'kernelviz' has no attribute {name!r}")
