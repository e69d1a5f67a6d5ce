"""Choosing one of a model's scores to follow."""

from itertools import combinations
from typing import NamedTuple

import numpy as np

from kernelviz.analysis.fitting import Fit
from kernelviz.maths.expansion import Expansion
from kernelviz.maths.methods import Ridge
from kernelviz.maths.models import Classifier
from kernelviz.scene.scene import Problem, Scene


class Score(NamedTuple):
    expansion: Expansion  # of one column
    sides: tuple[int, ...]  # the scene class that it is positive for, then the one against, if one


def score_sides(problem: Problem) -> list[tuple[int, ...]]:
    """The scores on offer: ridge sets each class against the rest, the others compare pairs."""
    if problem.method.task != "classification":
        return []
    classes = np.flatnonzero(np.bincount(problem.y.astype(int))).tolist()
    if isinstance(problem.method, Ridge) and len(classes) > 2:
        return [(label,) for label in classes]
    return [(b, a) for a, b in combinations(classes, 2)]


def followed_score(fitted: Fit, choice: int) -> Score:
    model, offered = fitted.model, score_sides(fitted.problem)
    if not offered or not isinstance(model, Classifier):
        return Score(model.expansion.column(0), ())
    choice %= len(offered)
    own = np.searchsorted(model.classes, offered[choice]).tolist()
    if model.pairwise:
        return Score(model.expansion.column(choice), offered[choice])
    if isinstance(fitted.problem.method, Ridge):
        return Score(model.expansion.column(own[0]), offered[choice])
    return Score(model.expansion.difference(*own), offered[choice])


def score_names(scene: Scene) -> list[tuple[int, str]]:
    names = (
        [*(scene.classes[side].name for side in sides), "the rest"]
        for sides in score_sides(scene.problem)
    )
    return [(index, f"{first} against {second}") for index, (first, second, *_) in enumerate(names)]
