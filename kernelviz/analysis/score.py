"""Choosing one of a model's scores to follow."""

from typing import NamedTuple

import numpy as np

from kernelviz.analysis.fitting import Fit
from kernelviz.errors import InputError
from kernelviz.maths.arrays import Floats
from kernelviz.maths.models import Classifier, expanded
from kernelviz.maths.numerics.expansion import Expansion
from kernelviz.maths.numerics.precision import sample_of
from kernelviz.maths.numerics.primal import is_primal
from kernelviz.maths.numerics.sums import evaluate
from kernelviz.scene.choices import score_classes, score_sides
from kernelviz.scene.scene import Scene


class Score(NamedTuple):
    expansion: Expansion  # of one column, with a weight for each training point
    precise: Expansion  # the same function, in the form to compute it with
    sides: tuple[int, ...]  # the class or cluster it is positive for, then the one against, if one

    def primal_weights(self) -> Floats:
        """w = Φᵀa, or the w that was solved for if the model is in the primal."""
        kernel = self.expansion.kernel
        X = self.expansion.centres
        a = self.expansion.weights[:, 0]
        Phi = kernel.design(X)
        if (
            is_primal(self.precise)
            and self.precise.kernel.feature_count(X.shape[1]) == Phi.shape[1]
        ):
            numbers = self.precise.centres[:, 0].astype(int)
            return np.bincount(numbers, self.precise.weights[:, 0], Phi.shape[1]).astype(float)
        if self._sums_to_zero:  # then what all the features share only cancels
            Phi = Phi - np.median(Phi, axis=0)
        return np.asarray(a @ Phi)

    def length(self) -> float:
        """‖w‖."""
        if is_primal(self.precise):
            return float(np.linalg.norm(self.primal_weights()))
        terms = (self.precise if self._sums_to_zero else self.expansion).pruned()
        along_w = Expansion.of(terms.kernel, terms.centres, terms.weights)
        typical = float(np.abs(along_w(sample_of(terms.centres))).max())
        squared = evaluate(along_w, terms.centres, typical)[0] @ terms.weights[:, 0]
        return float(np.sqrt(max(squared, 0)))

    @property
    def _sums_to_zero(self) -> bool:
        a = self.expansion.weights
        return bool(abs(a.sum()) <= 1e-9 * np.abs(a).sum())


def followed_score(fitted: Fit, choice: int) -> Score:
    if fitted.problem.method.is_smoother:
        raise InputError(
            "A weighted average divides by Σ k(x, xₙ), so it is not linear in φ(x) and has no w."
        )
    model = expanded(fitted.model)
    offered = score_sides(fitted.problem)
    forms = model.expansion, model.precise
    if not offered and isinstance(model, Classifier) and not model.pairwise:
        return Score(forms[0].difference(1, 0), forms[1].difference(1, 0), ())  # the first groups
    if not offered or not isinstance(model, Classifier):
        return Score(forms[0].column(0), forms[1].column(0), ())
    choice %= len(offered)
    own = np.searchsorted(model.classes, offered[choice]).tolist()
    if model.pairwise:
        dual, precise = (form.column(choice) for form in forms)
    elif fitted.problem.method.is_against_rest:
        dual, precise = (form.column(own[0]) for form in forms)
    else:
        dual, precise = (form.difference(*own) for form in forms)
    return Score(dual, precise, offered[choice])


def score_names(scene: Scene) -> list[tuple[tuple[str, ...], str]]:
    """The classes of each score on offer, and the words for it."""
    entries = []
    for classes in score_classes(scene):
        against = classes[1] if len(classes) == 2 else "the rest"
        entries.append((classes, f"{classes[0]} against {against}"))
    return entries
