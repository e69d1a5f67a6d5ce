"""The methods as scikit-learn estimators, for those that scikit-learn has no class for.

`kernel` is a kernel's text form, such as "poly(degree=2, c=1)", or a callable k(x, y). `method` is
a method's text form, such as "logistic(lam=0.1)". Like `kernelviz.fit`, they never rescale.
"""

from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import (
    BaseEstimator,
    ClassifierMixin,
    ClassNamePrefixFeaturesOutMixin,
    ClusterMixin,
    OutlierMixin,
    RegressorMixin,
    TransformerMixin,
)
from sklearn.utils.metaestimators import available_if
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from kernelviz.errors import InputError
from kernelviz.maths.arrays import Floats, Ints
from kernelviz.maths.capabilities import Probabilistic
from kernelviz.maths.kernels import KernelLike, as_kernel
from kernelviz.maths.methods import Method, as_method
from kernelviz.maths.models import Expanded
from kernelviz.maths.numerics.decision import count_votes

DEFAULT_KERNEL = "rbf(gamma=0.5)"


class KernelEstimator(BaseEstimator):
    """What they share. `model_` is the fitted model, as `kernelviz.fit` returns it."""

    purpose: ClassVar[str]
    kernel: KernelLike
    method: str
    model_: Any

    @staticmethod
    def suits(method: Method) -> bool:
        raise NotImplementedError

    def _fit(self, points: Floats, y: ArrayLike | None) -> Self:
        method = as_method(self.method)
        if not self.suits(method):
            raise InputError(f"{type(self).__name__} is for {self.purpose}, and not {method.name}.")
        self.model_ = method.fit(as_kernel(self.kernel), points, y)
        return self

    def _fit_without_targets(self, X: ArrayLike, fewest: int = 1) -> Self:
        points = validate_data(self, X, dtype=np.float64, copy=True, ensure_min_samples=fewest)
        return self._fit(points, None)

    def _checked(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        return np.asarray(validate_data(self, X, dtype=np.float64, reset=False))


def _has_probabilities(estimator: KernelEstimator) -> bool:
    return as_method(estimator.method).has_probabilities


class KernelClassifier(ClassifierMixin, KernelEstimator):
    """Any of the classification methods."""

    purpose = "classification"

    def __init__(self, kernel: KernelLike = DEFAULT_KERNEL, method: str = "ridge") -> None:
        self.kernel = kernel
        self.method = method

    @staticmethod
    def suits(method: Method) -> bool:
        return method.task == "classification"

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        points, labels = validate_data(self, X, y, dtype=np.float64, copy=True)
        check_classification_targets(labels)
        self.classes_ = self._fit(points, labels).model_.classes
        return self

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        points = self._checked(X)
        return np.asarray(self.model_.predict(points))

    @available_if(_has_probabilities)  # type: ignore[untyped-decorator]
    def predict_proba(self, X: ArrayLike) -> Floats:
        points = self._checked(X)
        return np.asarray(self.model_.predict_proba(points))

    def decision_function(self, X: ArrayLike) -> Floats:
        """Larger is likelier: (n, classes), or (n,) and positive for the second of two classes."""
        points = self._checked(X)
        model = self.model_
        if len(self.classes_) == 2:
            return _lead_of_second(model, points)
        if isinstance(model, Probabilistic):
            return _log_probabilities(model, points)
        if model.pairwise:
            winner = model.decide(points).winner
            votes = count_votes(model.scores(points).T, len(self.classes_)).T
            return np.asarray(votes + np.eye(len(self.classes_))[winner] / 2)  # it breaks a draw
        return np.asarray(model.scores(points))


def _log_probabilities(model: Probabilistic, points: Floats) -> Floats:
    """In place of the scores, since an uncertain score counts for less than a certain one."""
    return np.asarray(np.log(model.predict_proba(points) + np.finfo(float).tiny))


def _lead_of_second(model: Any, points: Floats) -> Floats:
    winner, margin = model.decide(points)
    sign = (2 * winner - 1) * (margin > 0)
    if isinstance(model, Probabilistic):
        gap = np.diff(_log_probabilities(model, points))[:, 0]
    elif isinstance(model, Expanded):
        scores = model.precise
        gap = (scores if scores.count == 1 else scores.difference(1, 0))(points)[0]
    else:
        gap = sign * margin
    # Where the gap underflows, the smallest float still carries its sign.
    return np.asarray(np.where(np.sign(gap) == sign, gap, sign * np.finfo(float).tiny))


class KernelNearestCentroid(KernelClassifier):
    """Gives x the class whose mean in feature space is nearest to φ(x)."""

    method = "centroid"

    def __init__(self, kernel: KernelLike = DEFAULT_KERNEL) -> None:
        self.kernel = kernel


class KernelRegressor(RegressorMixin, KernelEstimator):
    """Any of the regression methods."""

    purpose = "regression"

    def __init__(
        self, kernel: KernelLike = DEFAULT_KERNEL, method: str = "ridge_regression"
    ) -> None:
        self.kernel = kernel
        self.method = method

    @staticmethod
    def suits(method: Method) -> bool:
        return method.task == "regression"

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        return self._fit(*validate_data(self, X, y, dtype=np.float64, copy=True, y_numeric=True))

    def predict(self, X: ArrayLike) -> Floats:
        points = self._checked(X)
        return np.asarray(self.model_.predict(points))


class KernelClusterer(ClusterMixin, KernelEstimator):
    """A method that makes up groups. They are numbered from 0."""

    purpose = "clustering"

    def __init__(self, kernel: KernelLike = DEFAULT_KERNEL, method: str = "kmeans") -> None:
        self.kernel = kernel
        self.method = method

    @staticmethod
    def suits(method: Method) -> bool:
        return method.is_clustering

    def fit(self, X: ArrayLike, y: None = None) -> Self:
        self._fit_without_targets(X, fewest=max(1, len(as_method(self.method).groups)))
        self.labels_ = self.model_.decide(self.model_.points).winner.astype(int)
        return self

    def predict(self, X: ArrayLike) -> Ints:
        points = self._checked(X)
        return np.asarray(self.model_.decide(points).winner, int)


class KernelOutlierDetector(OutlierMixin, KernelEstimator):
    """Gives 1 inside and −1 outside. A point on the boundary is inside."""

    purpose = "finding outliers"

    def __init__(self, kernel: KernelLike = DEFAULT_KERNEL, method: str = "one_class") -> None:
        self.kernel = kernel
        self.method = method

    @staticmethod
    def suits(method: Method) -> bool:
        return any(group.is_background for group in method.groups)

    def fit(self, X: ArrayLike, y: None = None) -> Self:
        self.offset_ = 0.0  # the scores have it in them already
        return self._fit_without_targets(X)

    def predict(self, X: ArrayLike) -> Ints:
        points = self._checked(X)
        return np.asarray(self.model_.predict(points))

    def decision_function(self, X: ArrayLike) -> Floats:
        points = self._checked(X)
        return _lead_of_second(self.model_, points)

    score_samples = decision_function


class KernelTransformer(ClassNamePrefixFeaturesOutMixin, TransformerMixin, KernelEstimator):
    """Gives the coordinates along a projection's components."""

    purpose = "projections"

    def __init__(self, kernel: KernelLike = DEFAULT_KERNEL, method: str = "pca") -> None:
        self.kernel = kernel
        self.method = method

    @staticmethod
    def suits(method: Method) -> bool:
        return method.components > 0

    def fit(self, X: ArrayLike, y: None = None) -> Self:
        self._fit_without_targets(X)
        self._n_features_out = as_method(self.method).components
        return self

    def transform(self, X: ArrayLike) -> Floats:
        points = self._checked(X)
        return np.asarray(self.model_.predict(points))

    predict = transform  # as a scene's `predict` gives them


ESTIMATORS = (
    KernelClassifier,
    KernelRegressor,
    KernelClusterer,
    KernelOutlierDetector,
    KernelTransformer,
)
