"""The kernel nearest centroid as a scikit-learn estimator."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from kernelviz.maths.arrays import Floats
from kernelviz.maths.kernels import KernelLike, as_kernel
from kernelviz.maths.methods import as_method
from kernelviz.maths.models import KernelClassifier


class KernelNearestCentroid(ClassifierMixin, BaseEstimator):
    """Gives x the class whose mean in feature space is nearest to φ(x).

    `kernel` is a kernel's text form, such as "poly(degree=2, c=1)", or a callable k(x, y).
    """

    def __init__(self, kernel: KernelLike = "rbf(gamma=0.5)") -> None:
        self.kernel = kernel

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        points, labels = validate_data(self, X, y, dtype=np.float64, copy=True)
        check_classification_targets(labels)
        model = as_method("centroid").fit(as_kernel(self.kernel), points, labels)
        assert isinstance(model, KernelClassifier)
        self.model_ = model
        self.classes_ = self.model_.classes
        return self

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        points = self._checked(X)
        return self.model_.predict(points)

    def decision_function(self, X: ArrayLike) -> Floats:
        """Larger is nearer: (n, classes), or (n,) and positive for the second of two classes."""
        points = self._checked(X)
        if len(self.classes_) == 2:
            gap = self.model_.precise.difference(1, 0)(points)[0]
            winner, margin = self.model_.decide(points)
            # Where the gap underflows, the smallest float still carries its sign.
            return np.where(gap == 0, (2 * winner - 1) * (margin > 0) * np.finfo(float).tiny, gap)
        return self.model_.scores(points)

    def _checked(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        return np.asarray(validate_data(self, X, dtype=np.float64, reset=False))
