"""From scores to a class: the one rule behind colour, hover text, explanations and error counts.

A duel is the score of one class against another.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from itertools import combinations
from typing import NamedTuple, Protocol

import numpy as np

from kernelviz.maths.arrays import EPSILON, Bools, Floats, Ints
from kernelviz.maths.numerics.expansion import Expansion, Scores
from kernelviz.maths.numerics.restriction import restrict
from kernelviz.maths.subspace import Subspace

TIE = -1
DOUBT = 1e-13  # a lead below this share of the terms' size is looked at again, pair by pair
LARGEST_EXPONENT = 600  # e to this power is still a float
FAINTEST = 1e-11  # margins are not scaled down past this, so that they still locate a boundary


class Verdict(NamedTuple):
    winner: Ints
    margin: Floats  # the winner's lead: 0 for a tie, and NaN where the kernel is undefined

    @property
    def labels(self) -> Ints:
        return np.where(self.margin > 0, self.winner, TIE).astype(np.int16)


def class_pairs(classes: int) -> list[tuple[int, int]]:
    """The order of pairwise scores. Each is positive for the later class of its pair."""
    return list(combinations(range(classes), 2))


def count_votes(duels: Floats, classes: int) -> Floats:
    """How many of its duels each class wins."""
    earlier, later = _membership(classes)
    lost, won = (wins.astype(np.float32) for wins in (duels < 0, duels > 0))
    return np.asarray(earlier @ lost + later @ won, duels.dtype)


@cache
def _membership(classes: int) -> tuple[Floats, Floats]:
    """Two (classes, pairs) matrices of 0 and 1: who is the earlier in a pair, and who the later."""
    earlier, later = np.triu_indices(classes, 1)
    identity = np.eye(classes, dtype=np.float32)  # so that it keeps the precision of the scores
    return identity[earlier].T, identity[later].T


def leads(scores: Floats, winners: Ints, classes: int, pairwise: bool) -> Floats:
    """By how much each of these classes is ahead of its closest rival; negative if it is behind."""
    if pairwise:
        earlier, later = _membership(classes)
        signs = (later - earlier)[winners].T
        return np.asarray(np.where(signs != 0, signs * scores, np.inf).min(axis=0))
    is_own = np.arange(classes)[:, None] == winners
    own = scores[winners, np.arange(len(winners))]
    return np.asarray(own - np.where(is_own, -np.inf, scores).max(axis=0))


def largest(scores: Floats) -> Verdict:
    """The class with the top score. A running maximum is 3× faster than argmax."""
    best = scores[0].copy()
    runner_up = np.full_like(scores[0], -np.inf)
    winner = np.zeros(best.shape, np.int16)
    for index in range(1, len(scores)):
        np.maximum(runner_up, np.minimum(best, scores[index]), out=runner_up)
        np.maximum(winner, (scores[index] > best) * np.int16(index), out=winner)
        np.maximum(best, scores[index], out=best)
    return Verdict(winner, best - runner_up)


def most_votes(duels: Floats, classes: int) -> Verdict:
    """One score per pair a < b, positive for b. Equal votes go to the larger sum of scores."""
    if classes == 2:
        return Verdict((duels[0] > 0).view(np.int8), np.abs(duels[0]))
    weakest = np.full((classes, *duels.shape[1:]), np.inf, duels.dtype)  # each class's worst duel
    starts = np.cumsum(np.arange(classes - 1, 1, -1))  # of each class's duels with the later ones
    for a, against_later in enumerate(np.split(duels, starts)):
        np.minimum(weakest[a], -against_later.max(axis=0), out=weakest[a])
        np.minimum(weakest[a + 1 :], against_later, out=weakest[a + 1 :])
    margin = weakest.max(axis=0)
    winner = np.zeros(duels.shape[1:], np.int16)
    for index in range(1, classes):
        winner[weakest[index] > 0] = index
    if (split := margin <= 0).any():
        winner[split], margin[split] = _by_votes_and_sums(
            duels.reshape(len(duels), -1).compress(split.ravel(), axis=1), classes
        )
    return Verdict(winner, margin)


def _by_votes_and_sums(duels: Floats, classes: int) -> Verdict:
    """For places where no class beats all the others."""
    earlier, later = _membership(classes)
    votes = count_votes(duels, classes)
    totals = (later - earlier) @ duels
    totals[votes < votes.max(axis=0)] = -np.finfo(totals.dtype).max / 4
    winner, lead = largest(totals)
    closest = np.abs(duels).min(axis=0)
    if (has_draw := closest == 0).any():
        drawn = duels[:, has_draw]
        closest[has_draw] = np.where(drawn != 0, np.abs(drawn), np.inf).min(axis=0)
    return Verdict(winner, np.minimum(lead / classes, closest))


class Decider(Protocol):
    @property
    def count(self) -> int:
        """How many scores it weighs at each place."""

    def __call__(self, P: Floats) -> Verdict: ...


@dataclass(frozen=True, eq=False)
class PlainDecision:
    """For scores of any kind, which are taken as they come."""

    scores: Callable[[Floats], Floats]  # (n, d) to (n, S)
    classes: int
    pairwise: bool

    @property
    def count(self) -> int:
        return len(class_pairs(self.classes)) if self.pairwise else self.classes

    def on(self, subspace: Subspace) -> "PlainDecision":
        return replace(self, scores=lambda Z: self.scores(subspace.places(Z)))

    def __call__(self, P: Floats) -> Verdict:
        scores = self.scores(P).T
        return most_votes(scores, self.classes) if self.pairwise else largest(scores)


@dataclass(frozen=True, eq=False)
class Decision:
    """For an expansion, whose close calls can be settled exactly."""

    expansion: Expansion
    classes: int
    pairwise: bool  # one score for each pair of classes, not for each class
    fallback: "Decision | None" = None  # the same contest in a form that is sure in other places
    _duels: dict[tuple[int, int], Expansion] = field(default_factory=dict)

    @classmethod
    def of(
        cls, expansion: Expansion, classes: int, pairwise: bool, fallback: Expansion | None = None
    ) -> "Decision":
        second = cls.of(fallback, classes, pairwise) if fallback else None
        if classes == 2 and not pairwise:  # one score does the work of two
            expansion = expansion.difference(1, 0)
            pairwise = True
        return cls(expansion.pruned(), classes, pairwise, second)

    @property
    def count(self) -> int:
        return self.expansion.count

    @cached_property
    def pairs(self) -> list[tuple[int, int]]:
        return class_pairs(self.classes)

    def on(self, subspace: Subspace) -> "Decision":
        """The same decision, as a function of the coordinates in the subspace."""
        fallback = self.fallback.on(subspace) if self.fallback else None
        return Decision(restrict(self.expansion, subspace), self.classes, self.pairwise, fallback)

    def rule(self, scores: Floats) -> Verdict:
        return most_votes(scores, self.classes) if self.pairwise else largest(scores)

    def judge(self, scores: Scores, error: Floats | float = 0) -> tuple[Verdict, Bools]:
        """The verdict, with the common factor put back, and where rounding could overturn it."""
        winner, margin = self.rule(scores.values)
        doubtful = margin <= DOUBT * scores.size + error
        return Verdict(winner, margin * _factor(scores)), doubtful

    def __call__(self, P: Floats) -> Verdict:
        """The exact verdict at each row of P."""
        with np.errstate(all="ignore"):
            scores = self.expansion.scores(P)
            verdict, doubtful = self.judge(scores)
            if self.fallback and doubtful.any():
                second, unsure = self.fallback.judge(self.fallback.expansion.scores(P[doubtful]))
                settled = np.flatnonzero(doubtful)[~unsure]
                verdict.winner[settled] = second.winner[~unsure]
                verdict.margin[settled] = second.margin[~unsure]
                doubtful[settled] = False
            if doubtful.any():
                close = Scores(*(part[..., doubtful] for part in scores))
                verdict.winner[doubtful], verdict.margin[doubtful] = self._settle_by_pairs(
                    P[doubtful], close
                )
        return verdict

    def _settle_by_pairs(self, P: Floats, rough: Scores) -> Verdict:
        """Settle close calls pair by pair, where all that two classes share cancels exactly."""
        values = rough.values
        slack = 2 * DOUBT * rough.size
        if self.pairwise:
            open_duels = np.abs(values) <= slack
        else:
            first, second = np.transpose(self.pairs)
            contends = values >= values.max(axis=0) - slack
            open_duels = contends[first] & contends[second]
            values = values[second] - values[first]
        duels = values * _factor(rough)
        for index in np.flatnonzero(open_duels.any(axis=1)).tolist():
            exact = self._duel(index).scores(P[open_duels[index]])
            is_tie = np.abs(exact.values[0]) <= 2 * EPSILON * exact.size
            duels[index, open_duels[index]] = np.where(is_tie, 0, exact.values[0] * _factor(exact))
        winner, margin = most_votes(duels, self.classes)
        rivals = np.array(self.pairs)[:, :, None] == winner
        drawn = (rivals.any(axis=1) & (duels == 0)).any(axis=0)
        beaten = ((rivals[:, 0] & (duels > 0)) | (rivals[:, 1] & (duels < 0))).any(axis=0)
        return Verdict(winner, np.where(drawn & ~beaten, 0, margin))

    def _duel(self, index: int) -> Expansion:
        a, b = self.pairs[index]
        if (a, b) not in self._duels:
            scores = self.expansion
            duel = scores.column(index) if self.pairwise else scores.difference(b, a)
            self._duels[a, b] = duel.merged()
        return self._duels[a, b]


def _factor(scores: Scores) -> Floats:
    """The factor that was taken out of the scores, kept within what a float can hold."""
    factor = np.exp(np.minimum(scores.exponent, LARGEST_EXPONENT))
    return np.asarray(np.maximum(factor, FAINTEST / (scores.size + 1e-290)))
