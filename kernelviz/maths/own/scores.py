"""What a user's classifier can tell besides the class."""

from contextlib import suppress
from copy import copy
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from kernelviz.errors import InputError
from kernelviz.maths.arrays import Floats, Ints
from kernelviz.maths.own import traits
from kernelviz.maths.own.caller import Caller, Cells

PROBABILITIES = "predict_proba"
DECISIONS = "decision_function"
LEAST_AGREEMENT = 0.8  # scores whose top class is predicted less often are not one for each class
NUDGE = 1e-5  # of a spread: single precision still sees it, and it seldom crosses a jump
MOSTLY = 0.9


def class_scores(caller: Caller, scorer: str, rows: Floats, held: Cells | None = None) -> Floats:
    """(n, classes) from its method `scorer`, which for two classes may give only their gap."""
    last = traits.steps(caller.estimator)[-1]
    if scorer == DECISIONS and hasattr(last, "decision_function_shape"):
        caller = replace(caller, estimator=_Parts.of(caller))
    scores = caller(scorer, rows, held).reshape(len(rows), -1).astype(float)
    return np.hstack([-scores, scores]) / 2 if scores.shape[1] == 1 else scores


def last_steps_features(caller: Caller, rows: Floats) -> Floats:
    """What the last step of a pipeline is given."""
    return replace(caller, estimator=_Parts.of(caller))("features", rows)


class _Parts(NamedTuple):
    """A pipeline, taken apart."""

    earlier: list[Any]
    last: Any

    @classmethod
    def of(cls, caller: Caller) -> "_Parts":
        *earlier, last = traits.steps(caller.estimator)
        return cls([step for step in earlier if hasattr(step, "transform")], last)

    def features(self, table: Any) -> Floats:
        table = self._transformed(table)
        return np.asarray(table.toarray() if hasattr(table, "toarray") else table, float)

    def decision_function(self, table: Any) -> Floats:
        """An SVC's own scores are its votes, which are flat. These are each class's worst duel."""
        machine = copy(self.last)
        machine.decision_function_shape = "ovo"
        duels = machine.decision_function(self._transformed(table))
        classes = len(machine.classes_)
        if classes == 2:
            return np.asarray(duels)
        earlier, later = np.triu_indices(classes, 1)  # a duel is positive for the earlier
        against = (
            np.hstack([duels[:, earlier == k], -duels[:, later == k]]) for k in range(classes)
        )
        return np.column_stack([each.min(axis=1) for each in against])

    def _transformed(self, table: Any) -> Any:
        for step in self.earlier:
            table = step.transform(table)
        return table


def working_scorer(caller: Caller, rows: Floats, winners: Ints, classes: int) -> str:
    """The name of its method that gives a score for each class; "" if it has none that works."""
    for scorer in (PROBABILITIES, DECISIONS):
        if hasattr(caller.estimator, scorer):
            with suppress(TypeError, ValueError):  # the regions stand without any shading
                scores = class_scores(caller, scorer, rows)
                if scores.shape[1] == classes and _is_sound(caller, scorer, scores, winners):
                    return scorer
    return ""


def _is_sound(caller: Caller, scorer: str, scores: Floats, winners: Ints) -> bool:
    agrees = bool(np.mean(scores.argmax(axis=1) == winners) >= LEAST_AGREEMENT)
    if scorer == DECISIONS:
        return agrees
    is_shares = bool((scores >= 0).all() and np.allclose(scores.sum(axis=1), 1, atol=1e-3))
    # With a threshold of its own it may often predict the less likely class.
    return is_shares and (agrees or traits.labels_of(caller.estimator) is not None)


def is_smooth(caller: Caller, scorer: str, rows: Floats) -> bool:
    """Whether a nudge changes the scores in most places. A tree's stay the same, and then jump."""
    if not scorer:
        return False
    between = (rows + rows[::-1]) / 2
    try:
        scores = class_scores(caller, scorer, between)
        nudged = class_scores(caller, scorer, between + NUDGE * rows.std(axis=0))
    except InputError:  # the picture will say so, if it meets the same
        return False
    is_open = scores.max(axis=1) != 1  # a probability of 1 has nowhere to go
    return bool((scores != nudged).any(axis=1)[is_open].sum() > MOSTLY * is_open.sum())
