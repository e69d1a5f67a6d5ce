"""Cross-validation: leave-one-out in closed form where there is one, and five folds elsewhere."""

from functools import cached_property

import numpy as np

from kernelviz.errors import InputError
from kernelviz.maths.arrays import EPSILON, Floats, Ints
from kernelviz.maths.decision import largest
from kernelviz.maths.kernels import Kernel
from kernelviz.maths.linear_system import is_symmetric
from kernelviz.maths.methods import Centroid, GaussianProcess, Method, Ridge, RidgeRegression
from kernelviz.maths.methods.ridge import one_against_rest

FOLDS = 5


def has_closed_form(method: Method) -> bool:
    return isinstance(method, Centroid | Ridge | RidgeRegression | GaussianProcess)


class Validator:
    """The error of any method with one kernel on one data set. The methods share its work.

    `y` holds targets, or classes numbered from 0 with at least two points each.
    """

    def __init__(self, kernel: Kernel, X: Floats, y: Floats | Ints) -> None:
        self.kernel, self.X, self.y = kernel, X, y

    def error(self, method: Method) -> float:
        """The share of points misclassified, or the root mean squared error."""
        predicted = self.predictions(method)
        if method.task == "regression":
            return float(np.sqrt(np.mean((predicted - self.y) ** 2)))
        return float(np.mean(predicted != self.y))

    def predictions(self, method: Method) -> Floats | Ints:
        """For each point, from a model that has not seen it."""
        match method:
            case Centroid():
                return self._centroid_without_each()
            case Ridge(lam=lam):
                targets = one_against_rest(self.y.astype(int), int(self.y.max()) + 1)
                return largest(self._ridge_without_each(targets, lam).T).labels
            case RidgeRegression(lam=lam):
                return self._ridge_without_each(self.y[:, None].astype(float), lam)[:, 0]
            case GaussianProcess(noise=noise):
                return self._ridge_without_each(self.y[:, None].astype(float), noise**2)[:, 0]
        return self._by_folds(method)

    @cached_property
    def _spectrum(self) -> tuple[Floats, Floats, Floats]:
        K = self.kernel.gram(self.X)
        if not is_symmetric(K):
            raise InputError("Cross-validation needs a symmetric kernel.")
        eigenvalues, U = np.linalg.eigh(K)
        return eigenvalues, U, U**2

    def _ridge_without_each(self, T: Floats, lam: float) -> Floats:
        """Leaving point n out moves its prediction to tₙ − aₙ / [(K + λI)⁻¹]ₙₙ."""
        eigenvalues, U, squares = self._spectrum
        if np.abs(eigenvalues + lam).min() <= 100 * EPSILON * np.abs(eigenvalues).max():
            raise InputError("K + λI is singular.")
        inverse = 1 / (eigenvalues + lam)
        return np.asarray(T - U @ (inverse[:, None] * (U.T @ T)) / (squares @ inverse)[:, None])

    def _centroid_without_each(self) -> Ints:
        """Leaving a point out takes its row and column from its own class's sums."""
        K = self.kernel.gram(self.X)
        own = K.diagonal().copy()
        np.fill_diagonal(K, 0)
        member = np.eye(int(self.y.max()) + 1)[self.y.astype(int)]
        rows, columns, count = K @ member, K.T @ member, member.sum(axis=0) - member
        mutual = ((member * rows).sum(axis=0) - member * (rows + columns)) / count**2
        diagonal = (own @ member - member * own[:, None]) / count**2
        shared = diagonal.min(axis=1, keepdims=True)
        return largest((2 * rows / count - mutual - (diagonal - shared)).T).labels

    def _by_folds(self, method: Method) -> Floats:
        order = np.random.default_rng(0).permutation(len(self.y))
        if method.task == "classification":  # dealt class by class, so each fold has its share
            order = order[np.argsort(self.y[order], kind="stable")]
        predicted = np.empty(len(order))
        for fold in range(min(FOLDS, len(order))):
            unseen = order[fold::FOLDS]
            seen = np.setdiff1d(order, unseen)
            model = method.fit(self.kernel, self.X[seen], self.y[seen])
            if not model.converged:
                raise InputError("The solver gave up before it converged.")
            predicted[unseen] = model.predict(self.X[unseen])
        return predicted
