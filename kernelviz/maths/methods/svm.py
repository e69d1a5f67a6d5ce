"""The support vector classifier: t·f(x) ≥ 1 − ξ, with one machine for each pair of classes."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kernelviz.maths.arrays import Floats
from kernelviz.maths.kernels import Kernel
from kernelviz.maths.methods.base import Method, encode
from kernelviz.maths.methods.support_vectors import COST, FORMULA, SupportVectorModel
from kernelviz.maths.models import KernelClassifier
from kernelviz.maths.numerics import libsvm
from kernelviz.maths.numerics.centring import dual_form, far_form
from kernelviz.maths.numerics.decision import class_pairs
from kernelviz.maths.numerics.machines import solve_machines
from kernelviz.maths.numerics.margin_problem import MarginProblem
from kernelviz.maths.parameters import parameter, switch

# At a large C, LIBSVM leaves points up to this far off their margins. Its answers are kept all the
# same, since they are the ones that the books and scikit-learn give.
ALLOWANCE = 0.03


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class SVMModel(SupportVectorModel, KernelClassifier):
    pass


@dataclass(frozen=True)
class SVM(Method):
    name = "svm"
    title = "Support vector machine"
    task = "classification"
    formula = FORMULA
    has_support_vectors = True
    has_margins = True

    C: float = parameter(1, COST)
    balanced: float = switch(
        "Balance the classes", "Each class's errors weigh the same in all, however few its points."
    )

    @property
    def is_balanced(self) -> bool:
        return bool(self.balanced)

    def solve(self, kernel: Kernel, X: Floats, y: NDArray[Any]) -> SVMModel:
        classes, members = encode(y)
        counts = np.bincount(members)
        # Rounded as scikit-learn rounds it: where every α is at its bound, the last digit picks b.
        balancing = len(X) / (len(classes) * counts)
        emphasis = balancing if self.balanced else np.ones(len(classes))
        problems = []
        for earlier, later in class_pairs(len(classes)):
            points = np.flatnonzero((members == earlier) | (members == later))
            t = np.where(members[points] == later, 1.0, -1.0)
            problem = MarginProblem(
                points,
                t,
                np.ones(len(t)),
                self.C,
                allowance=ALLOWANCE,
                emphasis=emphasis[members[points]],
            )
            problems.append(problem)
        machines = solve_machines(
            kernel, X, problems, lambda k: libsvm.svc(k, X, members, self.C, emphasis)
        )
        return SVMModel(
            expansion=dual_form(kernel, X, machines.weights, machines.scores),
            rewritten=machines.scores,
            far_contest=far_form(machines.scores),
            converged=machines.converged,
            classes=classes,
            pairwise=True,
        )
