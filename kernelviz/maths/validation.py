"""Cross-validation: leave-one-out in closed form where there is one, and five folds elsewhere."""

import numpy as np

from kernelviz.maths.arrays import Floats, Ints
from kernelviz.maths.interrupt import checkpoint
from kernelviz.maths.kernels import Kernel
from kernelviz.maths.methods import Method
from kernelviz.maths.models import Classifier
from kernelviz.maths.numerics.folds import Fold
from kernelviz.maths.numerics.leave_one_out import LeaveOneOut
from kernelviz.maths.numerics.linear_system import dense_gram
from kernelviz.maths.numerics.precision import OutOfReach
from kernelviz.maths.parallel import in_parallel, once

FOLDS = 5
WORTH_THREADS = 400  # points; a fit to fewer is mostly Python, which threads do not speed up
MOST_REFITTING = 2e8  # refits × points², which take a few seconds
RMSE_TOLERANCE = 1e-4  # of the targets' size; an error is shown to three digits


def plain_error(method: Method, predicted: Floats, y: Floats | Ints) -> float:
    """The share of points misclassified, or the root mean squared error."""
    if method.task == "regression":
        return float(np.sqrt(np.mean((predicted - y) ** 2)))
    return float(np.mean(predicted != y))


def balanced_error(predicted: Floats, y: Floats | Ints) -> float:
    """The mean over the classes of the share misclassified: 1 − balanced accuracy."""
    return float(np.mean([np.mean(predicted[y == label] != label) for label in np.unique(y)]))


def folds(y: Floats | Ints, are_classes: bool) -> list[Ints]:
    """The points that each fold leaves out."""
    order = np.random.default_rng(0).permutation(len(y))
    if are_classes:  # dealt class by class, so each fold has its share
        order = order[np.argsort(y[order], kind="stable")]
    return [order[fold::FOLDS] for fold in range(min(FOLDS, len(order)))]


class Validator:
    """The error of any method with one kernel on one data set. The methods share its work.

    `y` holds targets, or classes numbered from 0 with at least two points each.
    """

    def __init__(self, kernel: Kernel, X: Floats, y: Floats | Ints) -> None:
        self.kernel = kernel
        self.X = X
        self.y = y
        self._work = LeaveOneOut(kernel, X)
        self._gram = once(lambda: dense_gram(kernel, X))
        self._folds: dict[bytes, Fold] = {}  # by the points that each leaves out

    def error(self, method: Method) -> float:
        """The error that the method tries to make small."""
        predicted = self.predictions(method)
        if method.is_balanced:
            return balanced_error(predicted, self.y)
        return plain_error(method, predicted, self.y)

    def predictions(self, method: Method) -> Floats:
        """For each point, from a model that has not seen it."""
        return self._without_each(method) if method.has_closed_form else self._by_folds(method)

    def _without_each(self, method: Method) -> Floats:
        """The closed form, and a real refit for each point that its rounding leaves in doubt."""
        estimates = method.leave_one_out(self._work, self.y)
        if method.task == "regression":
            predicted = estimates.scores[:, 0]
            size = np.maximum(np.abs(predicted), np.abs(self.y).max() or 1)
            doubtful = ~(estimates.errors[:, 0] < RMSE_TOLERANCE * size)
        else:
            predicted = estimates.scores.argmax(axis=1).astype(float)
            doubtful = estimates.in_doubt(self.y.astype(int))
        if doubtful.sum() * len(self.X) ** 2 > MOST_REFITTING:
            raise OutOfReach(self.kernel)
        for unseen in np.flatnonzero(doubtful)[:, None]:
            predicted[unseen] = self._predict_unseen(method, unseen)
        return predicted

    def _by_folds(self, method: Method) -> Floats:
        parts = folds(self.y, are_classes=method.task == "classification")

        def predict(unseen: Ints) -> Floats | Ints:
            with self._fold_without(unseen).offered():
                return self._predict_unseen(method, unseen)

        predicted = np.empty(len(self.y))
        answers = in_parallel(predict, parts, len(self.y) >= WORTH_THREADS)
        predicted[np.concatenate(parts)] = np.concatenate(list(answers))
        return predicted

    def _fold_without(self, unseen: Ints) -> Fold:
        seen = np.delete(np.arange(len(self.X)), unseen)
        whole = self._gram
        fold = Fold(self.kernel, self.X[seen], once(lambda: whole()[seen].take(seen, axis=1)))
        return self._folds.setdefault(unseen.tobytes(), fold)

    def _predict_unseen(self, method: Method, unseen: Ints) -> Floats | Ints:
        checkpoint()
        model = method.fit(self.kernel, np.delete(self.X, unseen, 0), np.delete(self.y, unseen))
        if isinstance(model, Classifier):
            return model.decide(self.X[unseen]).labels  # a tie is an error here too
        return model.predict(self.X[unseen])
