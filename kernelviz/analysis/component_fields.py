"""A picture of every component of a projection, all on one colour scale."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from kernelviz.analysis.colouring import ColourScale
from kernelviz.analysis.contours import contour
from kernelviz.analysis.faithfulness import faithfulness
from kernelviz.analysis.fields import field_values
from kernelviz.analysis.fitting import FitCache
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
        fitted = fits.fit(self.problem)
        model = fitted.model
        assert isinstance(model, Projection)
        values, xs, ys, every = field_values(
            self.problem, expanded(model).precise, self.box, self.size
        )
        reach = float(np.abs(values[np.isfinite(values)]).max(initial=0)) or 1.0
        scale = ColourScale(np.array([-reach, reach]), self.is_dark)
        levels = _round_levels(reach)
        pictures = []
        for field, eigenvalue in zip(values, model.eigenvalues, strict=True):
            coarse = field[every, every], xs[every], ys[every]
            picture = Picture(
                fitted,
                self.box,
                pixels=scale.tint(field[::-1]),
                boundary=contour(*coarse, 0),
                contours=contour(*coarse, *levels[levels != 0]),
            )
            pictures.append(picture if eigenvalue else Picture(fitted, self.box))
        found = ComponentFields(model, pictures, scale, levels)
        yield found
        if not self.problem.frame.is_whole:  # real rows may take far longer than the plane
            faithful = faithfulness(fitted, self.component)
            statistics = fitted.statistics()
            measured = [replace(p, statistics=statistics, faithfulness=faithful) for p in pictures]
            yield found._replace(pictures=measured)


def _round_levels(reach: float) -> Floats:
    """The multiples of a round step that lie between −reach and reach."""
    power = 10 ** np.floor(np.log10(reach / MOST_LEVELS))
    step = next(power * n for n in (1, 2, 5, 10) if reach / (power * n) < MOST_LEVELS + 1)
    count = int(reach / step)
    return np.asarray(step * np.arange(-count, count + 1))
