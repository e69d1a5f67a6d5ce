"""A fit's figures."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from kernelviz.analysis.fitting import Fit, FitCache
from kernelviz.analysis.request import Request
from kernelviz.maths.arrays import Ints
from kernelviz.maths.models import Statistic
from kernelviz.scene.scene import Problem


class Summary(NamedTuple):
    fit: Fit
    statistics: dict[str, float]
    own: list[Statistic]  # those of them that the model gives, with their titles
    confusion: Ints | None  # held-out points by true class (rows) and predicted class


@dataclass(frozen=True)
class SummaryRequest(Request[Summary]):
    problem: Problem

    def compute(self, fits: FitCache) -> Summary:
        fitted = fits.fit(self.problem)
        points = self.problem.points
        confusion = None
        if fitted.classifies and points.held_out.any():
            predicted = fitted.predictions[points.held_out].astype(int)
            # A user's model may predict a class that has no points here.
            count = int(max(points.labels.max(), predicted.max())) + 1
            confusion = np.zeros((count, count + 1), int)  # the last column is for ties
            np.add.at(confusion, (points.labels[points.held_out], predicted), 1)
        return Summary(fitted, fitted.statistics(), fitted.model.statistics(), confusion)
