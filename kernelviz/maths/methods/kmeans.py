"""Kernel k-means: each round gives every point to the nearest mean in feature space.

That lowers Σ ‖φ(xₙ) − c‖², until no point moves. The model is the nearest centroid of the clusters.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kernelviz.maths.arrays import Floats, Ints
from kernelviz.maths.capabilities import Iterative, Step
from kernelviz.maths.kernels import Kernel
from kernelviz.maths.methods.base import Group, Method
from kernelviz.maths.methods.centroid import CentroidModel
from kernelviz.maths.models import Model, Statistic
from kernelviz.maths.notation import counted
from kernelviz.maths.numerics.clustering import UNASSIGNED, Rounds, run_kmeans
from kernelviz.maths.numerics.inner_product import require_inner_product
from kernelviz.maths.parameters import Parameter, parameter, step_parameter

CLUSTERS = Parameter(
    "k", "The number of clusters.", (2, 10), (2, 50), logarithmic=False, is_whole=True
)
SEED = Parameter(
    "seed",
    "Another seed starts from other points, and may end in other clusters.",
    usual=(0, 20),
    allowed=(0, 2**32 - 1),
    logarithmic=False,
    is_whole=True,
    is_optional=True,
)


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class KMeansModel(CentroidModel, Iterative):
    seed: float
    rounds: Rounds

    def statistics(self) -> list[Statistic]:
        return [
            Statistic("inertia", "Σ ‖φ(x) − c‖²", self.rounds.inertias[self.step]),
            Statistic("rounds", "Rounds", self.step, counts_points=False),
        ]


@dataclass(frozen=True)
class KMeans(Method):
    name = "kmeans"
    title = "k-means"
    task = "unsupervised"
    formula = r"\min\ \sum_n \|\varphi(x_n) - c_{j(n)}\|^2"
    is_iterative = True

    k: float = parameter(3, CLUSTERS)
    seed: float = parameter(0, SEED)
    step: float = step_parameter()

    @property
    def groups(self) -> tuple[Group, ...]:
        return tuple(Group(f"cluster {index + 1}") for index in range(int(self.k)))

    def solve(self, kernel: Kernel, X: Floats, y: NDArray[Any]) -> KMeansModel:
        return self.solve_again(kernel, X, y, None)

    def solve_again(
        self, kernel: Kernel, X: Floats, y: NDArray[Any], earlier: Model | None
    ) -> KMeansModel:
        clusters = np.arange(int(self.k))

        def nearest(members: Ints, P: Floats) -> Ints:
            return CentroidModel.of(kernel, X, members, clusters).decide(P).labels

        if (
            isinstance(earlier, KMeansModel)
            and earlier.was_fitted_to(kernel, X)
            and (len(earlier.classes), earlier.seed) == (self.k, self.seed)
        ):
            rounds = earlier.rounds
        else:
            require_inner_product(kernel, X, "it gives no distances for k-means to shorten")
            rounds = run_kmeans(kernel, X, len(clusters), int(self.seed), nearest)
        steps = len(rounds.members) - 1
        step = int(min(self.step, steps))
        members = rounds.members[step]
        before = rounds.members[step - 1] if step else UNASSIGNED
        moved = np.flatnonzero(members != before)
        means = np.array([X[members == cluster].mean(axis=0) for cluster in clusters])
        return KMeansModel.of(
            kernel,
            X,
            members,
            clusters,
            earlier,
            step=step,
            steps=steps,
            latest=Step(_caption(rounds, step, len(moved)), moved, members, means),
            seed=self.seed,
            rounds=rounds,
        )


def _caption(rounds: Rounds, step: int, moved: int) -> str:
    if step == 0:
        return "each cluster starts as one point"
    steps = len(rounds.members) - 1
    event = "every point joins a cluster" if step == 1 else f"{counted(moved, 'point')} moved"
    caption = f"round {step} of {steps}: {event}"
    if step < steps:
        return caption
    return f"{caption}; " + ("no more would" if rounds.is_finished else "no rounds left")
