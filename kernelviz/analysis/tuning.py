"""The search over a grid of parameters, and a scene's best setting."""

from collections import deque
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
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
from kernelviz.maths.interrupt import linger
from kernelviz.maths.kernels import Kernel
from kernelviz.maths.parallel import THREADS, in_parallel
from kernelviz.maths.progress import counting
from kernelviz.maths.validation import WORTH_THREADS, Validator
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
ABREAST = min(THREADS, 4)  # kernels in hand at once; each may hold 150 MB of matrices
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
    # If the errors are minus the log marginal likelihood, that one's data fit and simplicity.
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


Cell = tuple[int, int]
Judge = Callable[[Setting], tuple[float, float, float]]  # gives the error, and any two terms


class Search(NamedTuple):
    judge_for: Callable[[Kernel], Judge]  # one judge shares its work among the settings of a kernel
    points: int  # how many it uses
    side: int  # how many values of each knob to try
    digits: int  # of those values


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
        start = Setting(self.problem.kernel, self.problem.method)
        cells = _in_order(*shape)
        shown_at = 0.0
        refusals: set[str] = set()
        settings = [blank.setting_at(cell, start) for cell in cells]
        with closing(_outcomes(search, settings)) as outcomes:
            for done, cell in enumerate(counting(cells, len(cells), "Trying setting"), 1):
                if isinstance(outcome := next(outcomes), str):
                    refusals.add(outcome)
                else:
                    found[cell] = outcome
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

        def judge_for(kernel: Kernel) -> Judge:
            validator = Validator(kernel, X, y)
            return lambda setting: (unit * validator.error(setting.method), np.nan, np.nan)

        side = QUICK_GRID_SIDE if problem.method.has_closed_form else SLOW_GRID_SIDE
        return Search(judge_for, len(X), CURVE_POINTS if len(self.knobs) == 1 else side, 2)

    def _likelihood_search(self) -> Search:
        """Its grid is as fine as is quick, and hardly rounded, so that contours are smooth."""
        problem = self.problem
        rows = sample(problem, MAX_POINTS)
        likelihoods = Likelihoods(problem.X[rows], problem.y[rows])
        varies_noise = self.knobs[-1].part is None and is_gaussian(problem.method)
        shares_work = varies_noise and problem.kernel.is_mercer

        def judge_for(kernel: Kernel) -> Judge:
            terms_of = likelihoods.by_spectrum(kernel) if shares_work else likelihoods.by_fitting

            def judge(setting: Setting) -> tuple[float, float, float]:
                total, data_fit, simplicity = terms_of(setting)
                return -total, data_fit, simplicity

            return judge

        is_few = len(rows) <= FEW_POINTS
        if len(self.knobs) == 1:
            side = FINE_CURVE_POINTS if is_few or shares_work else CURVE_POINTS
        else:
            is_instant = shares_work and len(rows) <= VERY_FEW_POINTS
            side = LIKELIHOOD_GRID_SIDES[is_few + shares_work + is_instant]
        return Search(judge_for, len(rows), side, 3)

    def _require_tunable(self) -> None:
        method = self.problem.method
        if len(self.problem.training) == 0:
            raise InputError(NO_POINTS)
        if method.task == "unsupervised":
            raise InputError(f"{method.title} predicts no label, so it has no error to tune.")
        if not self.knobs:
            raise InputError("This kernel and method have no parameter to tune.")


def _in_order(rows: int, columns: int) -> list[Cell]:
    """From the middle rows outwards, a few rows abreast so that each thread has its own kernel."""
    outwards = sorted(range(rows), key=lambda row: abs(row - rows // 2))
    return [
        (row, column)
        for first in range(0, rows, ABREAST)
        for column in range(columns)
        for row in outwards[first : first + ABREAST]
    ]


def _outcomes(
    search: Search, settings: list[Setting]
) -> Generator[tuple[float, float, float] | str, None, None]:
    """What each setting is judged to be, or why it is refused."""
    recent: deque[tuple[Kernel, Judge]] = deque(maxlen=ABREAST)

    def with_judge(setting: Setting) -> tuple[Judge, Setting]:
        judge = next((judge for kernel, judge in recent if kernel == setting.kernel), None)
        if judge is None:
            judge = search.judge_for(setting.kernel)
            recent.append((setting.kernel, judge))
        return judge, setting

    def outcome(case: tuple[Judge, Setting]) -> tuple[float, float, float] | str:
        judge, setting = case
        try:
            return judge(setting)
        except InputError as refusal:
            return str(refusal)

    yield from in_parallel(outcome, map(with_judge, settings), search.points >= WORTH_THREADS)


def best_setting(scene: Scene) -> Setting:
    """The peak of the likelihood if the method has one, or else the best cell of the grid."""
    if scene.method.has_likelihood:
        return highest_peak(scene)
    *_, landscape = TuningRequest.of(scene).stages(FitCache())
    assert landscape.best is not None
    return landscape.setting_at(landscape.best, scene.setting)
