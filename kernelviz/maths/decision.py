"""From scores to a class: the one rule behind colour, hover text, explanations and error counts."""

from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

import numpy as np

from kernelviz.maths.arrays import EPSILON, Bools, Floats, Ints
from kernelviz.maths.expansion import Expansion, Scores

TIE = -1
DOUBT = 1e-13  # a lead below this share of the terms' size is looked at again, pair by pair
FAINTEST = 1e-11  # margins are not scaled down past this, so that they still locate a boundary


class Verdict(NamedTuple):
    winner: Ints
    margin: Floats  # how far any one score could move without a change of winner; 0 for a tie

    @property
    def labels(self) -> Ints:
        return np.where(self.margin > 0, self.winner, TIE).astype(np.int16)


def largest(scores: Floats) -> Verdict:
    """The class with the top score. A running maximum is 3× faster than argmax."""
    best, lead = scores[0].copy(), np.full(scores.shape[1:], np.inf)
    winner = np.zeros(best.shape, np.int16)
    for index in range(1, len(scores)):
        gap = best - scores[index]
        overtaken = gap < 0
        np.minimum(lead, gap, out=lead)
        np.negative(gap, out=lead, where=overtaken)
        np.maximum(best, scores[index], out=best)
        winner[overtaken] = index
    return Verdict(winner, lead)


def most_votes(duels: Floats, classes: int) -> Verdict:
    """One score per pair a < b, positive for b. Equal votes go to the larger sum of scores."""
    if classes == 2:
        return Verdict((duels[0] > 0).astype(np.int16), np.abs(duels[0]))
    votes = np.zeros((classes, *duels.shape[1:]), np.int16)
    totals, weakest = np.zeros(votes.shape), np.full(votes.shape, np.inf)
    start = 0
    for a in range(classes - 1):
        against_later = duels[start : start + classes - 1 - a]
        start += len(against_later)
        votes[a] += (against_later < 0).sum(axis=0, dtype=np.int16)
        votes[a + 1 :] += against_later > 0
        totals[a] -= against_later.sum(axis=0)
        totals[a + 1 :] += against_later
        np.minimum(weakest[a], -against_later.max(axis=0), out=weakest[a])
        np.minimum(weakest[a + 1 :], against_later, out=weakest[a + 1 :])
    winner, margin = largest(weakest).winner, weakest.max(axis=0)
    if (split := margin <= 0).any():  # no class beats all the others
        leading = votes[:, split] == votes[:, split].max(axis=0)
        totals = np.where(leading, totals[:, split], -1e300)
        winner[split], lead = largest(totals)
        sizes = np.abs(duels[:, split])
        closest = np.where(sizes > 0, sizes, np.inf).min(axis=0)
        margin[split] = np.minimum(lead / classes, closest)
    return Verdict(winner, margin)


@dataclass(frozen=True, eq=False)
class Decision:
    expansion: Expansion
    classes: int
    pairwise: bool  # one score for each pair of classes, not for each class
    _duels: dict[tuple[int, int], Expansion] = field(default_factory=dict)

    @classmethod
    def of(cls, expansion: Expansion, classes: int, pairwise: bool) -> "Decision":
        if classes == 2 and not pairwise:  # one score does the work of two
            expansion, pairwise = expansion.difference(1, 0), True
        return cls(expansion.pruned(), classes, pairwise)

    @cached_property
    def pairs(self) -> list[tuple[int, int]]:
        return list(combinations(range(self.classes), 2))

    def rule(self, scores: Floats) -> Verdict:
        return most_votes(scores, self.classes) if self.pairwise else largest(scores)

    def judge(self, scores: Scores, error: float = 0) -> tuple[Verdict, Bools]:
        """The verdict, with the common factor put back, and where rounding could overturn it."""
        winner, margin = self.rule(scores.values)
        doubtful = margin <= DOUBT * scores.size + error
        return Verdict(winner, margin * _factor(scores)), doubtful

    def __call__(self, P: Floats) -> Verdict:
        """The exact verdict at each row of P."""
        with np.errstate(all="ignore"):
            scores = self.expansion.scores(P)
            verdict, doubtful = self.judge(scores)
            if doubtful.any():
                close = Scores(*(part[..., doubtful] for part in scores))
                verdict.winner[doubtful], verdict.margin[doubtful] = self._play(P[doubtful], close)
        return Verdict(verdict.winner, np.where(verdict.margin > 0, verdict.margin, 0))

    def _play(self, P: Floats, rough: Scores) -> Verdict:
        """Settle close calls pair by pair, where all that two classes share cancels exactly."""
        values, slack = rough.values, 2 * DOUBT * rough.size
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
    factor = np.exp(np.minimum(scores.exponent, 600))
    return np.asarray(np.maximum(factor, FAINTEST / (scores.size + 1e-290)))
