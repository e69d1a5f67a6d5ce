"""The marginal likelihood of a setting, and the climb to its peak."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import count
from typing import NamedTuple

import numpy as np

from kernelviz.analysis.fitting import NO_POINTS, FitCache
from kernelviz.analysis.request import Lane, Request
from kernelviz.errors import InputError
from kernelviz.maths.arrays import Floats, Ints
from kernelviz.maths.capabilities import HasLikelihood
from kernelviz.maths.interrupt import checkpoint
from kernelviz.maths.kernels import Kernel
from kernelviz.maths.methods import Method
from kernelviz.maths.models import GAVE_UP
from kernelviz.maths.numerics.climbing import Slope, climb
from kernelviz.maths.numerics.evidence import GaussianEvidence, Spectrum
from kernelviz.maths.parallel import in_parallel, once
from kernelviz.maths.progress import announce
from kernelviz.maths.validation import WORTH_THREADS
from kernelviz.scene.knobs import Knob, knobs_of
from kernelviz.scene.scene import Problem, Scene, Setting

# The log likelihood of a setting, with its slope in units of the steps to some nearby settings.
Survey = Callable[[Problem, Setting, list[Setting]], Slope]

# The climb may go this far below and above a slider's ends.
BELOW_USUAL = 100
ABOVE_USUAL = 1000
NUDGE = 1e-6  # the step of a difference: well above rounding, and well below any curvature
MOST_INVERTED = 2500  # points; with more, a few low-rank fits are quicker than inverting K once
# With little noise a climb ends where fits begin to be refused, and rounding may take it past that.
RETREATS = (0, 0.01, 0.03, 0.1, 0.3)
DIGITS = 5  # of the values found, as the number boxes show them


def can_climb(knob: Knob) -> bool:
    return not (knob.spec.choices or knob.spec.is_whole)


def free_knobs(scene: Scene) -> tuple[Knob, ...]:
    locked = scene.options.locked
    return tuple(knob for knob in knobs_of(scene) if can_climb(knob) and knob.key not in locked)


class Terms(NamedTuple):
    """A log marginal likelihood is its two terms and a constant."""

    total: float
    data_fit: float
    simplicity: float


class Peak(NamedTuple):
    setting: Setting
    height: float


class Likelihoods:
    """Of many settings on the same points. Those that differ only in their noise share work."""

    def __init__(self, X: Floats, y: Floats | Ints) -> None:
        self.X = X
        self.y = y

    def by_fitting(self, setting: Setting) -> Terms:
        model = setting.method.fit(setting.kernel, self.X, self.y)
        assert isinstance(model, HasLikelihood)
        if not model.converged:
            raise InputError(GAVE_UP)
        return Terms(model.log_marginal_likelihood, model.data_fit, model.simplicity)

    def roughly(self, setting: Setting) -> float:
        """The total, quickly and with no check of its rounding; −∞ if there is none."""
        try:
            if not is_gaussian(setting.method) or not setting.kernel.is_mercer:
                return self.by_fitting(setting).total
            targets = np.asarray(self.y, float)
            return GaussianEvidence(setting.kernel, self.X, targets, _noise_variance(setting)).value
        except (np.linalg.LinAlgError, InputError):
            return -np.inf

    def by_spectrum(self, kernel: Kernel) -> Callable[[Setting], Terms]:
        """For this kernel's settings: the first is slower than a fit, and the rest all but free."""
        spectrum = once(lambda: Spectrum(kernel, self.X, np.asarray(self.y, float)))

        def terms_of(setting: Setting) -> Terms:
            if (terms := spectrum().terms(_noise_variance(setting))) is None:
                return self.by_fitting(setting)
            return Terms(sum(terms) - len(self.X) * np.log(2 * np.pi) / 2, *terms)

        return terms_of


def is_gaussian(method: Method) -> bool:
    """Whether its likelihood is that of targets from N(0, K + λI)."""
    return method.is_bayesian and method.ridge_penalty is not None


def _noise_variance(setting: Setting) -> float:
    return setting.method.ridge_penalty or 0


@dataclass(frozen=True)
class LikelihoodRequest(Request[Setting]):
    """Climbs the log marginal likelihood from the current setting to a local maximum."""

    lane = Lane.LIKELIHOOD

    problem: Problem
    free: tuple[Knob, ...]

    @classmethod
    def of(cls, scene: Scene) -> "LikelihoodRequest":
        return cls(scene.problem, free_knobs(scene))

    def compute(self, fits: FitCache) -> Setting:
        return self.peak().setting

    def peak(self) -> Peak:
        problem = self.problem
        if len(problem.training) == 0:
            raise InputError(NO_POINTS)
        if not self.free:
            raise InputError(
                "There is nothing to change: every parameter is locked or takes only a few values."
            )
        attempts: list[tuple[Survey, tuple[float, ...]]] = [(_by_fitting, RETREATS)]
        if is_gaussian(problem.method) and len(problem.X) <= MOST_INVERTED:
            attempts.insert(0, (_by_inverting, (0,)))  # quick, but may end where a fit is refused
        for survey, retreats in attempts:
            for setting in self._climb(survey, retreats):
                if np.isfinite(height := log_likelihood(problem, setting)):
                    return Peak(setting, height)
        problem.method.fit(problem.kernel, problem.X, problem.y)  # a refusal here says why
        raise InputError("The covariance is not positive definite, so there is no likelihood.")

    def _climb(self, survey: Survey, retreats: tuple[float, ...]) -> list[Setting]:
        """Its end, moved back towards its start by each of these shares of the way."""
        start = Setting(self.problem.kernel, self.problem.method)
        steps = count(1)
        bounds = np.array([[_position(k, end) for end in _range(k, start)] for k in self.free])

        def setting_at(positions: Floats, digits: int = 17) -> Setting:
            setting = start
            for knob, position in zip(self.free, positions, strict=True):
                value = np.exp(position) if knob.spec.logarithmic else position
                value = np.clip(float(f"{value:.{digits}g}"), *knob.spec.allowed)
                setting = knob.turned(setting, float(value))
            return setting

        def slope_at(positions: Floats) -> Slope:
            checkpoint()
            announce(f"Maximising the likelihood, step {next(steps)}")
            nudges = np.where(positions + NUDGE < bounds[:, 1], NUDGE, -NUDGE)
            nearby = [setting_at(positions + nudge) for nudge in np.diag(nudges)]
            height, changes, information = survey(self.problem, setting_at(positions), nearby)
            if information is not None:
                information = information / np.outer(nudges, nudges)
            return Slope(height, np.nan_to_num(changes) / nudges, information)

        first = [
            _position(knob, np.clip(knob.value(start), *_range(knob, start))) for knob in self.free
        ]
        end = climb(slope_at, np.array(first), bounds, len(self.problem.X))
        return [setting_at(end + share * (first - end), DIGITS) for share in retreats]


def log_likelihood(problem: Problem, setting: Setting) -> float:
    """Of the problem's points under this setting; NaN if there is none."""
    try:
        return Likelihoods(problem.X, problem.y).by_fitting(setting).total
    except InputError:
        return np.nan


def _by_fitting(problem: Problem, setting: Setting, nearby: list[Setting]) -> Slope:
    value = log_likelihood(problem, setting)
    if np.isnan(value):
        return Slope(value, np.zeros(len(nearby)))
    others = in_parallel(partial(log_likelihood, problem), nearby, len(problem.X) >= WORTH_THREADS)
    return Slope(value, np.array(list(others)) - value)


def _by_inverting(problem: Problem, setting: Setting, nearby: list[Setting]) -> Slope:
    targets = np.asarray(problem.y, float)
    try:
        evidence = GaussianEvidence(setting.kernel, problem.X, targets, _noise_variance(setting))
        changes = evidence.changes([(other.kernel, _noise_variance(other)) for other in nearby])
        return Slope(evidence.value, *changes)
    except (np.linalg.LinAlgError, InputError):
        return Slope(np.nan, np.zeros(len(nearby)))


def _range(knob: Knob, start: Setting) -> tuple[float, float]:
    """The values that the climb may give it, which include the one it starts from."""
    least, most = knob.spec.allowed
    low, high = knob.spec.usual
    if not knob.spec.logarithmic:  # below a slider that starts at 0, a kernel is no covariance
        return (max(least, min(0, knob.value(start))) if low == 0 else least), most
    value = knob.value(start) or low
    return max(least, min(low / BELOW_USUAL, value)), min(most, max(high * ABOVE_USUAL, value))


def _position(knob: Knob, value: float) -> float:
    """Along the axis on which the climb moves it."""
    return float(np.log(value) if knob.spec.logarithmic else value)
