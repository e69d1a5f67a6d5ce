"""The search over a grid of parameters, and a scene's best setting."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from time import perf_counter
from typing import NamedTuple

import numpy as np

from kernelviz.analysis.fitting import NO_POINTS, FitCache
from kernelviz.analysis.highest_peak import highest_peak
from kernelviz.analysis.likelihood import Likelihoods, is_gaussian
from kernelviz.analysis.request import Lane, Request, sample
from kernelviz.analysis.validation import MAX_POINTS, SETTLING_SECONDS, validation_data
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
FEW_POINTS = 600  # up to here, one likelihood takes milliseconds
VERY_FEW_POINTS = 200
FINE_CURVE_POINTS = 97
LIKELIHOOD_GRID_SIDES = (9, 17, 33, 65)
PROGRESS_SECONDS = 0.05
NO_ERRORS = "No setting could be cross-validated: is the kernel symmetric?"
NO_LIKELIHOODS = "No setting has a likelihood: is the kernel a covariance?"


@dataclass(frozen=True, eq=False)
class Landscape:
    knobs: tuple[Knob, ...]  # one or two
    values: tuple[list[float], ...]
    errors: Floats  # (len(values[0]), len(values[1]) or 1); NaN if failed or still to come
    done: int
    points: int  # how many were used
    # If the errors are minus the log marginal likelihood, that one's data fit and complexity.
    terms: Floats | None = None  # (…, 2)

    def setting_at(self, cell: tuple[int, int], setting: Setting) -> Setting:
        for knob, values, index in zip(self.knobs, self.values, cell, strict=False):
            setting = knob.turned(setting, values[index])
        return setting

    def place(self, axis: int, value: float) -> float:
        """Where a value lies along an axis, in cells. One beyond the grid is at its edge."""
        values = self.values[axis]
        fraction = self.knobs[axis].spec.fraction
        return float(np.interp(fraction(value), [*map(fraction, values)], range(len(values))))

    @property
    def best(self) -> tuple[int, int] | None:
        """Of equally good cells, the one most surrounded by the others."""
        if np.isnan(self.errors).all():
            return None
        cells = np.argwhere(self.errors == np.nanmin(self.errors))
        i, j = cells[((cells - cells.mean(axis=0)) ** 2).sum(axis=1).argmin()]
        return int(i), int(j)


class Search(NamedTuple):
    judge: Callable[[Setting], tuple[float, float, float]]  # the error, and any two terms
    points: int  # how many it uses
    side: int  # how many values of each knob to try
    digits: int  # of those values
    shares_work: bool  # among settings that have the same kernel


def tuned_knobs(scene: Scene) -> tuple[Knob, ...]:
    offered = knobs_of(scene)
    chosen = set(tuned_indexes(scene)) if offered else set()
    return tuple(offered[index] for index in sorted(chosen))


def maps_likelihood(scene: Scene) -> bool:
    return scene.method.has_likelihood and scene.options.measure != "error"


@dataclass(frozen=True)
class TuningRequest(Request[Landscape]):
    lane = Lane.TUNING

    problem: Problem
    knobs: tuple[Knob, ...]
    by_likelihood: bool = False  # and not by cross-validation

    @classmethod
    def of(cls, scene: Scene) -> "TuningRequest":
        """The tuned parameters' values are blanked, so that applying a cell restarts nothing."""
        setting = scene.setting
        tuned = tuned_knobs(scene)
        for knob in tuned:
            setting = knob.turned(setting, knob.spec.at(0))
        return cls(scene.problem_with(setting), tuned, maps_likelihood(scene))

    def stages(self, fits: FitCache) -> Iterator[Landscape]:
        self._require_tunable()
        search = self._likelihood_search() if self.by_likelihood else self._error_search()
        values = tuple(
            sorted({knob.spec.at(t, search.digits) for t in np.linspace(0, 1, search.side)})
            for knob in self.knobs
        )
        shape = [*map(len, values), 1][:2]
        found = np.full((*shape, 3), np.nan)  # each cell's error, and any two terms

        def landscape(done: int) -> Landscape:
            terms = found[..., 1:].copy() if self.by_likelihood else None
            return Landscape(self.knobs, values, found[..., 0].copy(), done, search.points, terms)

        blank = landscape(0)
        yield blank
        linger(SETTLING_SECONDS)
        rows = sorted(range(shape[0]), key=lambda row: abs(row - shape[0] // 2))
        cells = [(row, column) for row in rows for column in range(shape[1])]
        if not search.shares_work:  # a large C is slow, so it goes last
            cells.sort(key=lambda cell: cell[1])
        start = Setting(self.problem.kernel, self.problem.method)
        shown_at = 0.0
        refusals: set[str] = set()
        for done, cell in enumerate(counting(cells, len(cells), "Trying setting"), 1):
            checkpoint()
            try:
                found[cell] = search.judge(blank.setting_at(cell, start))
            except InputError as error:
                refusals.add(str(error))
            if perf_counter() - shown_at > PROGRESS_SECONDS:
                yield landscape(done)
                shown_at = perf_counter()
        if np.isnan(found[..., 0]).all():
            if self.by_likelihood and len(refusals) == 1:  # it has nothing to do with the values
                raise InputError(refusals.pop())
            raise InputError(NO_LIKELIHOODS if self.by_likelihood else NO_ERRORS)
        yield landscape(len(cells))

    def _error_search(self) -> Search:
        problem = self.problem
        X, y = validation_data(problem)
        unit = problem.target_scale.spread if problem.is_regression else 1
        validator = Validator(problem.kernel, X, y)

        def judge(setting: Setting) -> tuple[float, float, float]:
            nonlocal validator
            if setting.kernel != validator.kernel:
                validator = Validator(setting.kernel, X, y)
            return unit * validator.error(setting.method), np.nan, np.nan

        shares_work = problem.method.has_closed_form
        side = QUICK_GRID_SIDE if shares_work else SLOW_GRID_SIDE
        return Search(judge, len(X), CURVE_POINTS if len(self.knobs) == 1 else side, 2, shares_work)

    def _likelihood_search(self) -> Search:
        """Its grid is as fine as is quick, and hardly rounded, so that contours are smooth."""
        problem = self.problem
        rows = sample(problem, MAX_POINTS)
        likelihoods = Likelihoods(problem.X[rows], problem.y[rows])
        varies_noise = self.knobs[-1].part is None and is_gaussian(problem.method)
        shares_work = varies_noise and problem.kernel.is_mercer
        terms_of = likelihoods.by_spectrum if shares_work else likelihoods.by_fitting

        def judge(setting: Setting) -> tuple[float, float, float]:
            total, data_fit, complexity = terms_of(setting)
            return -total, data_fit, complexity

        is_few = len(rows) <= FEW_POINTS
        if len(self.knobs) == 1:
            side = FINE_CURVE_POINTS if is_few or shares_work else CURVE_POINTS
        else:
            is_instant = shares_work and len(rows) <= VERY_FEW_POINTS
            side = LIKELIHOOD_GRID_SIDES[is_few + shares_work + is_instant]
        return Search(judge, len(rows), side, 3, shares_work)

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
    if scene.method.has_likelihood:
        return highest_peak(scene)
    *_, landscape = TuningRequest.of(scene).stages(FitCache())
    assert landscape.best is not None
    return landscape.setting_at(landscape.best, scene.setting)
