"""Gaussian process classification: f ~ GP(0, k) and p(t | f) = σ(t·f).

Laplace's approximation is a Gaussian at the posterior's mode f̂, which is the logistic fit with
λ = 1. With W = σ(f̂)σ(−f̂), f(x) has the mean Σ aₙ k(x, xₙ) and the variance
k(x, x) − kᵀ(K + W⁻¹)⁻¹k. The probability is the mean of σ(f) under that Gaussian.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from kernelviz.maths.arrays import Floats
from kernelviz.maths.capabilities import HasLikelihood, UncertainScores
from kernelviz.maths.kernels import Kernel
from kernelviz.maths.methods.base import Method, encode
from kernelviz.maths.methods.logistic import LogOddsModel
from kernelviz.maths.methods.one_against_rest import for_each_class, targets_to_solve
from kernelviz.maths.models import Statistic
from kernelviz.maths.numerics.averaged_odds import AveragedOdds, AveragedSlice
from kernelviz.maths.numerics.decision import Decision, PlainDecision
from kernelviz.maths.numerics.expansion import Expansion
from kernelviz.maths.numerics.logistic import LogisticSolution, solve_logistic
from kernelviz.maths.numerics.logistic_loss import mean_log_odds
from kernelviz.maths.slices import Slice
from kernelviz.maths.subspace import Subspace


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class LaplaceModel(LogOddsModel, HasLikelihood, UncertainScores):
    solution: LogisticSolution

    @cached_property
    def _odds(self) -> AveragedOdds:
        """For each problem that was solved."""
        solved = self.solution
        variances = solved.form.variances(solved.curvatures)
        return AveragedOdds(solved.scores.pruned(), variances, self.points)

    def score_std(self, P: ArrayLike) -> Floats:
        variances = self._odds.variances(self.as_inputs(P))
        return np.sqrt(np.broadcast_to(variances, (len(variances), len(self.classes))))

    def log_odds(self, P: ArrayLike) -> Floats:
        points = self.as_inputs(P)
        means, variances = self.scores(points), self._odds.variances(points)
        if len(self.classes) == 2:
            return np.asarray(mean_log_odds(means[:, 1:], variances) * [-1, 1])
        return mean_log_odds(means, variances)

    # Of two classes the mean alone decides. Of more, the variances have a say too.

    @cached_property
    def decision(self) -> Decision | PlainDecision:
        return self.by_scores if len(self.classes) == 2 else self.whole.decision

    @cached_property
    def whole(self) -> Slice:
        return super().whole if len(self.classes) == 2 else AveragedSlice(self._odds)

    def on_subspace(self, subspace: Subspace) -> Slice:
        if len(self.classes) == 2:
            return super().on_subspace(subspace)
        return AveragedSlice(self._odds.on(subspace))

    def statistics(self) -> list[Statistic]:
        value = self.log_marginal_likelihood
        return [Statistic("log_marginal_likelihood", "Log marginal likelihood", value)]


@dataclass(frozen=True)
class GPClassifier(Method):
    name = "gp_classifier"
    title = "Gaussian process classifier"
    task = "classification"
    formula = r"p(x) = \int \sigma(u)\ \mathcal{N}(u \mid f(x), s^2(x))\, du"
    limit = 10_000
    has_likelihood = True
    has_probabilities = True
    is_against_rest = True

    def solve(self, kernel: Kernel, X: Floats, y: NDArray[Any]) -> LaplaceModel:
        """log p(t) ≈ log p(t | f̂) − ½ f̂ᵀK⁻¹f̂ − ½ log|I + W½KW½|, averaged over the problems."""
        classes, members = encode(y)
        T = targets_to_solve(members)
        solution = solve_logistic(kernel, X, T, lam=1, with_variances=True)
        data_fit = -solution.objective / T.shape[1]
        log_determinants = [solution.form.log_determinant(W) for W in solution.curvatures]
        simplicity = -float(np.mean(log_determinants)) / 2
        return LaplaceModel(
            expansion=for_each_class(Expansion.of(kernel, X, solution.weights)),
            rewritten=for_each_class(solution.scores),
            classes=classes,
            solution=solution,
            log_marginal_likelihood=data_fit + simplicity,
            data_fit=data_fit,
            simplicity=simplicity,
        )
