"""A picture of every component of a projection, all on one colour scale."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from math import prod
from time import perf_counter
from typing import NamedTuple

import numpy as np

from kernelviz.analysis.colouring import ColourScale
from kernelviz.analysis.contours import contour
from kernelviz.analysis.faithfulness import faithfulness
from kernelviz.analysis.fields import field_values
from kernelviz.analysis.fitting import Fit, FitCache
from kernelviz.analysis.picture import Picture
from kernelviz.analysis.request import Request
from kernelviz.maths.arrays import Floats
from kernelviz.maths.capabilities import Projection
from kernelviz.maths.models import expanded
from kernelviz.scene.box import Box
from kernelviz.scene.plane import Plane
from kernelviz.scene.scene import Problem

MOST_LEVELS = 6  # contours on each side of 0


class ComponentFields(NamedTuple):
    model: Projection
    pictures: list[Picture]
    scale: ColourScale
    levels: Floats  # of the contours, 0 among them


@dataclass(frozen=True)
class ComponentFieldsRequest(Request[ComponentFields]):
    has_priority = True

    problem: Problem
    plane: Plane  # so that a turn is a new request: problems compare without it
    box: Box
    size: tuple[int, int]
    component: int  # the one whose faithfulness is measured
    is_dark: bool = False  # the background that they will lie on

    def stages(self, fits: FitCache) -> Iterator[ComponentFields]:
        asked_at = perf_counter()
        fitted = fits.fit(self.problem)
        pace = fits.paces[ComponentFields]
        draw = partial(self._fields, fitted)
        found = pace.first(draw, prod(self.size), asked_at)
        yield found
        if not found.pictures[0].is_exact:
            yield (found := pace.exact(draw))
        if not self.problem.frame.is_whole:  # real rows may take far longer than the plane
            faithful = faithfulness(fitted, self.component)
            numbers = fitted.statistics()
            measured = [
                replace(each, statistics=numbers, faithfulness=faithful) for each in found.pictures
            ]
            yield found._replace(pictures=measured)

    def _fields(self, fitted: Fit, step: float) -> ComponentFields:
        model = fitted.model
        assert isinstance(model, Projection)
        values, xs, ys, every = field_values(
            self.problem, expanded(model).precise, self.box, self.size, step
        )
        reach = float(np.abs(values).max(initial=0, where=np.isfinite(values))) or 1.0
        scale = ColourScale(np.array([-reach, reach]), self.is_dark)
        levels = _round_levels(reach)
        blank = Picture(fitted, self.box, is_exact=step == 1)
        pictures = []
        for field, eigenvalue in zip(values, model.eigenvalues, strict=True):
            coarse = field[every, every], xs[every], ys[every]
            picture = replace(
                blank,
                pixels=scale.tint(field[::-1]),
                boundary=contour(*coarse, 0),
                contours=contour(*coarse, *levels[levels != 0]),
            )
            pictures.append(picture if eigenvalue else blank)
        return ComponentFields(model, pictures, scale, levels)


def _round_levels(reach: float) -> Floats:
    """The multiples of a round step that lie between −reach and reach."""
    power = 10 ** np.floor(np.log10(reach / MOST_LEVELS))
    step = next(power * n for n in (1, 2, 5, 10) if reach / (power * n) < MOST_LEVELS + 1)
    count = int(reach / step)
    return np.asarray(step * np.arange(-count, count + 1))
