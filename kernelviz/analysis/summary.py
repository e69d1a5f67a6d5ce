"""A fit's figures, and whether its kernel behaves as an inner product."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from kernelviz.analysis.fitting import Fit, FitCache
from kernelviz.analysis.request import Lane, Request, sample
from kernelviz.maths.arrays import Ints
from kernelviz.maths.notation import counted, fixed
from kernelviz.maths.numerics.linear_system import is_symmetric
from kernelviz.scene.scene import Problem, Scene

MERCER_POINTS = 250


class Summary(NamedTuple):
    fit: Fit
    figures: dict[str, float]
    confusion: Ints | None  # held-out points by true class (rows) and predicted class


@dataclass(frozen=True)
class SummaryRequest(Request):
    problem: Problem

    def compute(self, fits: FitCache) -> Summary:
        fitted, points, confusion = fits.fit(self.problem), self.problem.points, None
        if fitted.classifies and points.held_out.any():
            count = int(points.labels.max()) + 1
            confusion = np.zeros((count, count + 1), int)  # the last column is for ties
            predicted = fitted.predictions[points.held_out].astype(int)
            np.add.at(confusion, (points.labels[points.held_out], predicted), 1)
        return Summary(fitted, fitted.figures(), confusion)


class Mercer(NamedTuple):
    verdict: str
    witnesses: Ints  # scene points that are enough to show a failure; none for a pass


@dataclass(frozen=True)
class MercerRequest(Request):
    lane = Lane.SIDE

    problem: Problem

    def compute(self, fits: FitCache) -> Mercer:
        rows = sample(self.problem, MERCER_POINTS)
        K, indexes = self.problem.kernel.gram(self.problem.X[rows]), self.problem.training[rows]
        if not is_symmetric(K):
            i, j = np.unravel_index(np.abs(K - K.T).argmax(), K.shape)
            verdict = (
                f"Not an inner product: on the two marked points k(x, y) = {fixed(K[i, j])} "
                f"but k(y, x) = {fixed(K[j, i])}."
            )
            return Mercer(verdict, indexes[[i, j]])
        eigenvalues, vectors = np.linalg.eigh(K)
        noise = 1e-10 * np.abs(eigenvalues).max()
        if eigenvalues[0] >= -noise:
            some = "a sample of " * (len(rows) < len(self.problem.training))
            verdict = (
                f"Symmetric with no negative eigenvalue on {some}{counted(len(rows), 'point')}. "
                "That is no proof: other points may fail."
            )
            return Mercer(verdict, indexes[:0])
        order, count = np.argsort(-np.abs(vectors[:, 0])), 1
        while count < len(K) and np.linalg.eigvalsh(K[order[:count]][:, order[:count]])[0] > -noise:
            count += 1 + count // 4
        verdict = (
            f"Not an inner product: the Gram matrix has the eigenvalue {fixed(eigenvalues[0], 3)}. "
            f"The {counted(min(count, len(K)), 'marked point')} alone would give a negative one."
        )
        return Mercer(verdict, indexes[order[:count]])


def what_was_fitted(scene: Scene, label: str = "") -> str:
    """For a regression on points that have classes, which are in the column `label`."""
    x, y, own_label = scene.columns
    source = f" in “{label or own_label}”" if label or own_label else ""
    return (
        f"{scene.method.name} is a regression: it fits “{y}” as a function of “{x}”, "
        f"and does not use the classes{source}."
    )


def headline(fitted: Fit, brief: bool = False) -> str:
    """The errors in a few words."""
    figures, points = fitted.figures(), fitted.problem.points
    tested = int(points.held_out.sum())
    words = []
    for name, title, count in (
        ("train", "training", len(points) - tested),
        ("test", "test", tested),
    ):
        if f"{name}_errors" in figures:
            errors = figures[f"{name}_errors"]
            share = f"{name} {errors / max(count, 1):.1%}"
            words.append(share if brief and tested else f"{title} errors {errors:,} of {count:,}")
        if f"{name}_rmse" in figures:
            words.append(f"{name if brief else title} RMSE {figures[f'{name}_rmse']:.3g}")
    words += [each.in_caption for each in fitted.model.statistics() if each.in_caption]
    return ", ".join(words)
