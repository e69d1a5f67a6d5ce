"""The search over a grid of parameters, and a scene's best setting."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from time import perf_counter

import numpy as np

from kernelviz.analysis.fitting import NO_POINTS, FitCache
from kernelviz.analysis.likelihood import LikelihoodRequest
from kernelviz.analysis.request import Lane, Request
from kernelviz.analysis.validation import SETTLING_SECONDS, validation_data
from kernelviz.errors import InputError
from kernelviz.maths.arrays import Floats
from kernelviz.maths.interrupt import checkpoint, linger
from kernelviz.maths.progress import counting
from kernelviz.maths.validation import Validator
from kernelviz.scene.choices import tuned_indexes
from kernelviz.scene.knobs import Knob, knobs_of
from kernelviz.scene.scene import Problem, Scene, Setting

CURVE_POINTS = 25
QUICK_GRID_SIDE = 13  # where leave-one-out has a closed form
SLOW_GRID_SIDE = 9
PROGRESS_SECONDS = 0.05


@dataclass(frozen=True, eq=False)
class Landscape:
    knobs: tuple[Knob, ...]  # one or two
    values: tuple[list[float], ...]
    errors: Floats  # (len(values[0]), len(values[1]) or 1); NaN if failed or still to come
    done: int
    points: int  # how many were used

    def setting_at(self, cell: tuple[int, int], setting: Setting) -> Setting:
        for knob, values, index in zip(self.knobs, self.values, cell, strict=False):
            setting = knob.turned(setting, values[index])
        return setting

    @property
    def best(self) -> tuple[int, int] | None:
        """Of equally good cells, the one most surrounded by the others."""
        if np.isnan(self.errors).all():
            return None
        cells = np.argwhere(self.errors == np.nanmin(self.errors))
        i, j = cells[((cells - cells.mean(axis=0)) ** 2).sum(axis=1).argmin()]
        return int(i), int(j)


def tuned_knobs(scene: Scene) -> tuple[Knob, ...]:
    offered = knobs_of(scene)
    chosen = set(tuned_indexes(scene)) if offered else set()
    return tuple(offered[index] for index in sorted(chosen))


@dataclass(frozen=True)
class TuningRequest(Request[Landscape]):
    lane = Lane.TUNING

    problem: Problem
    knobs: tuple[Knob, ...]

    @classmethod
    def of(cls, scene: Scene) -> "TuningRequest":
        """The tuned parameters' values are blanked, so that applying a cell restarts nothing."""
        setting = scene.setting
        tuned = tuned_knobs(scene)
        for knob in tuned:
            setting = knob.turned(setting, knob.spec.at(0))
        return cls(scene.problem_with(setting), tuned)

    def stages(self, fits: FitCache) -> Iterator[Landscape]:
        problem = self.problem
        method = problem.method
        self._require_tunable()
        X, y = validation_data(problem)
        grid_side = QUICK_GRID_SIDE if method.has_closed_form else SLOW_GRID_SIDE
        count = CURVE_POINTS if len(self.knobs) == 1 else grid_side
        values = tuple(
            sorted({k.spec.at(t, digits=2) for t in np.linspace(0, 1, count)}) for k in self.knobs
        )
        errors = np.full([*map(len, values), 1][:2], np.nan)
        landscape = Landscape(self.knobs, values, errors.copy(), 0, len(X))
        unit = problem.target_scale.spread if problem.is_regression else 1
        validator = Validator(problem.kernel, X, y)
        rows = sorted(range(len(errors)), key=lambda row: abs(row - len(errors) // 2))
        yield landscape
        linger(SETTLING_SECONDS)
        shown_at = 0.0
        cells = [(row, column) for row in rows for column in range(errors.shape[1])]
        if not method.has_closed_form:  # no work is shared, and a large C is slow: it goes last
            cells.sort(key=lambda cell: cell[1])
        for cell in counting(cells, len(cells), "Trying setting"):
            checkpoint()
            setting = landscape.setting_at(cell, Setting(problem.kernel, method))
            if setting.kernel != validator.kernel:
                validator = Validator(setting.kernel, X, y)
            with suppress(InputError):
                errors[cell] = unit * validator.error(setting.method)
            landscape = replace(landscape, errors=errors.copy(), done=landscape.done + 1)
            if perf_counter() - shown_at > PROGRESS_SECONDS:
                yield landscape
                shown_at = perf_counter()
        if landscape.best is None:
            raise InputError("No setting could be cross-validated: is the kernel symmetric?")
        yield landscape

    def _require_tunable(self) -> None:
        method = self.problem.method
        if len(self.problem.training) == 0:
            raise InputError(NO_POINTS)
        if method.task == "unsupervised":
            raise InputError(f"{method.title} predicts no label, so it has no error to tune.")
        if not self.knobs:
            raise InputError("This kernel and method have no parameter to tune.")


def best_setting(scene: Scene) -> Setting:
    """The peak of the likelihood if the method has one, or else the best cell of the grid."""
    if scene.method.is_bayesian:
        return LikelihoodRequest.of(scene).compute(FitCache())
    *_, landscape = TuningRequest.of(scene).stages(FitCache())
    assert landscape.best is not None
    return landscape.setting_at(landscape.best, scene.setting)
