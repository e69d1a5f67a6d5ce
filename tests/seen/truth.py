"""What a scene's model should say, from the textbook formulas and scikit-learn."""

import re

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.decomposition import KernelPCA
from sklearn.svm import SVC, SVR, OneClassSVM

SOLVER_SLACK = 1e-2  # the product stops LIBSVM a little short of its optimum
EXACTLY = {"kernel": "precomputed", "tol": 1e-7}
KERNELS = {
    "linear": lambda A, B: A @ B.T,
    "poly": lambda A, B, degree, c: (A @ B.T + c) ** degree,
    "rbf": lambda A, B, gamma: np.exp(-gamma * cdist(A, B, "sqeuclidean")),
    "exponential": lambda A, B, gamma: np.exp(-gamma * cdist(A, B)),
    "sigmoid": lambda A, B, gamma, c: np.tanh(gamma * A @ B.T + c),
}


def _read(text):
    """'svm(C=2)' as 'svm' and {'C': 2.0}."""
    values = {name: float(number) for name, number in re.findall(r"(\w+)=([^,)]+)", text)}
    return text.partition("(")[0], values


def kernel_values(text, A, B):
    name, values = _read(text)
    return KERNELS[name](A, B, **values)


class Model:
    """Takes and gives the file's units. `scores` is K a + b, in the kernel's units."""

    columns = 2

    def __init__(self, scene, **parameters):
        self.scene = scene
        self.points = scene.xy[scene.training]
        self.labels = scene.labels[scene.training]
        self.classes = np.unique(self.labels)
        self.K = self.k(self.points)
        self.b = 0
        self.fit(**parameters)

    def inputs(self, xy):
        return ((np.atleast_2d(xy) - self.scene.centre) / self.scene.spread)[:, : self.columns]

    def k(self, xy, others=None):
        others = self.points if others is None else others
        return kernel_values(self.scene.kernel, self.inputs(xy), self.inputs(others))

    def scores(self, xy):
        return self.k(xy) @ self.a + self.b

    def adopt(self, machine):
        """The weights of one of scikit-learn's support vector machines."""
        self.a = np.zeros(len(self.K))
        self.a[machine.support_] = machine.dual_coef_[0]
        self.b = machine.intercept_[0]
        self.support = self.scene.training[np.sort(machine.support_)]


class Classifier(Model):
    def predict(self, xy):
        return self.classes[self.scores(xy).argmax(axis=1)]

    @property
    def wrong(self):
        return self.predict(self.scene.xy) != self.scene.labels

    @property
    def errors(self):
        """On the training points, and on the held-out ones."""
        return self.wrong[~self.scene.held_out].sum(), self.wrong[self.scene.held_out].sum()


class Centroid(Classifier):
    """A score is k(x, x) − ‖φ(x) − c‖²."""

    def fit(self):
        member = self.labels[:, None] == self.classes
        means = member / member.sum(axis=0)
        self.a = 2 * means
        self.b = -np.diag(means.T @ self.K @ means)


class Ridge(Classifier):
    def fit(self, lam):
        targets = np.where(self.labels[:, None] == self.classes, 1, -1)
        self.a = np.linalg.solve(self.K + lam * np.eye(len(self.K)), targets)


class Machine(Classifier):
    """With more than two classes only `predict` and `support` hold."""

    def fit(self, C):
        self.machine = SVC(C=C, **EXACTLY, break_ties=True).fit(self.K, self.labels)
        self.adopt(self.machine)

    def predict(self, xy):
        return self.machine.predict(self.k(xy))


class OneClass(Model):
    def fit(self, nu):
        self.adopt(OneClassSVM(nu=nu, **EXACTLY).fit(self.K))


class Components(Model):
    """The sign of each component is arbitrary."""

    def fit(self):
        self.pca = KernelPCA(kernel="precomputed").fit(self.K)
        self.eigenvalues = self.pca.eigenvalues_

    def scores(self, xy):
        return self.pca.transform(self.k(xy))


class Regression(Model):
    columns = 1

    @property
    def t(self):
        return (self.points[:, 1] - self.scene.centre[1]) / self.scene.spread[1]

    def fit(self, lam):
        self.system = self.K + lam * np.eye(len(self.K))
        self.a = np.linalg.solve(self.system, self.t)

    def as_target(self, scores):
        return scores * self.scene.spread[1] + self.scene.centre[1]

    def predict(self, xy):
        return self.as_target(self.scores(xy))

    @property
    def errors(self):
        """The RMSE on the training points, and on the held-out ones."""
        squares = (self.predict(self.scene.xy) - self.scene.xy[:, 1]) ** 2
        return [
            np.sqrt(squares[rows].mean()) for rows in (self.scene.training, self.scene.held_out)
        ]


class Process(Regression):
    def fit(self, noise):
        super().fit(lam=noise**2)

    def std(self, xy):
        k = self.k(xy)
        variance = np.diag(self.k(xy, xy) - k @ np.linalg.solve(self.system, k.T))
        return np.sqrt(variance) * self.scene.spread[1]

    @property
    def log_likelihood(self):
        return -(self.t @ self.a + np.linalg.slogdet(2 * np.pi * self.system)[1]) / 2


class Tube(Regression):
    def fit(self, C, epsilon):
        self.adopt(SVR(C=C, epsilon=epsilon, **EXACTLY).fit(self.K, self.t))


METHODS = {
    "centroid": Centroid,
    "ridge": Ridge,
    "svm": Machine,
    "one_class": OneClass,
    "pca": Components,
    "ridge_regression": Regression,
    "gp": Process,
    "svr": Tube,
}


def fitted(scene):
    name, parameters = _read(scene.method)
    return METHODS[name](scene, **parameters)


def validation_error(scene, folds):
    """The percentage wrong, or the RMSE, by refitting without each fold of points in turn."""
    misses = []
    for fold in folds:
        held_out = scene.held_out.copy()
        held_out[fold] = True
        model = fitted(scene.but(held_out=held_out))
        wanted = scene.xy[fold, 1] if isinstance(model, Regression) else scene.labels[fold]
        misses += [*(model.predict(scene.xy[fold]) - wanted)]
    if isinstance(model, Regression):
        return np.sqrt(np.mean(np.square(misses)))
    return 100 * np.count_nonzero(misses) / len(misses)
