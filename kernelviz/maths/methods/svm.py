"""Support vector machines. LIBSVM finds the weights; evaluating them is ours."""

from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kernelviz.maths.arrays import Floats
from kernelviz.maths.expansion import Expansion
from kernelviz.maths.kernels import Kernel
from kernelviz.maths.methods import libsvm
from kernelviz.maths.methods.base import Method, encode
from kernelviz.maths.models import Classifier, Regressor
from kernelviz.maths.parameters import Parameter, parameter

COST = Parameter("C", "A larger C forgives fewer errors and narrows the margin.", (0.01, 10_000))
OUTSIDE = Parameter(
    "ν", "About this share of the points is left outside.", (0.01, 0.99), (1e-6, 0.999), False
)
TUBE = Parameter("ε", "Points within ε of the curve cost nothing.", (0.001, 2), (0, 1e12))
FORMULA = r"f(x) = \sum_{n \in SV} a_n\, k(x, x_n) + b"


@dataclass(frozen=True)
class SVM(Method):
    """With more than two classes, one machine for each pair, and a vote."""

    name = "svm"
    title = "Support vector machine"
    task = "classification"
    formula = FORMULA

    C: float = parameter(1, COST)

    def solve(self, kernel: Kernel, X: Floats, y: NDArray[Any]) -> Classifier:
        classes, members = encode(y)
        solution = libsvm.solve("SVC", kernel, X, members, C=self.C)
        against = libsvm.dense_weights(solution, len(X))  # a column for each other class
        pairs = list(combinations(range(len(classes)), 2))
        weights = np.zeros((len(X), len(pairs)), order="F")
        of_class = [np.flatnonzero(members == k) for k in range(len(classes))]
        for column, (a, b) in zip(weights.T, pairs, strict=True):
            column[of_class[a]] = against[of_class[a], b - 1]
            column[of_class[b]] = against[of_class[b], a]
        # Ours are positive for the later class; scikit-learn's only when there are just two.
        sign = 1 if len(classes) == 2 else -1
        expansion = Expansion.of(kernel, X, sign * weights, sign * solution.intercepts)
        return Classifier(
            expansion=expansion,
            classes=classes,
            pairwise=True,
            is_sparse=True,
            converged=solution.converged and _respects_margin(expansion.pruned()),
        )


def _respects_margin(machine: Expansion) -> bool:
    """No support vector may lie beyond its margin. When kernel values are too large for LIBSVM's
    single precision, it can miss that by far and still report success."""
    some = slice(None, None, 1 + len(machine.centres) // 32)
    return bool((np.sign(machine.weights[some]) * machine(machine.centres[some]).T < 2).all())


def _one_score(solution: libsvm.Solution, kernel: Kernel, X: Floats) -> dict[str, Any]:
    weights = libsvm.dense_weights(solution, len(X))
    expansion = Expansion.of(kernel, X, weights, solution.intercepts)
    return {"expansion": expansion, "is_sparse": True, "converged": solution.converged}


@dataclass(frozen=True)
class OneClass(Method):
    """Its classes are −1 for outside and +1 for inside."""

    name = "one_class"
    title = "One-class SVM"
    task = "description"
    formula = FORMULA

    nu: float = parameter(0.1, OUTSIDE)

    def solve(self, kernel: Kernel, X: Floats, y: NDArray[Any]) -> Classifier:
        solution = libsvm.solve("OneClassSVM", kernel, X, None, nu=self.nu)
        sides = np.array([-1, 1])
        return Classifier(**_one_score(solution, kernel, X), classes=sides, pairwise=True)


@dataclass(frozen=True)
class SVR(Method):
    name = "svr"
    title = "Support vector regression"
    task = "regression"
    formula = FORMULA

    C: float = parameter(1, COST)
    epsilon: float = parameter(0.1, TUBE)

    def solve(self, kernel: Kernel, X: Floats, y: NDArray[Any]) -> Regressor:
        solution = libsvm.solve("SVR", kernel, X, y, C=self.C, epsilon=self.epsilon)
        return Regressor(**_one_score(solution, kernel, X))
