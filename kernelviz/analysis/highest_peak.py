"""The search for the highest peak of a likelihood, of which a climb finds only the nearest."""

from collections.abc import Callable
from functools import partial

import numpy as np

from kernelviz.analysis.fitting import FitCache
from kernelviz.analysis.likelihood import LikelihoodRequest, Likelihoods, free_knobs, log_likelihood
from kernelviz.analysis.request import sample
from kernelviz.errors import InputError
from kernelviz.maths.parallel import in_parallel
from kernelviz.maths.progress import counting
from kernelviz.scene.scene import Scene, Setting

TRIAL_POINTS = 400  # a likelihood then takes milliseconds
TRIALS_PER_KNOB = 24
MOST_TRIALS = 72


def highest_peak(scene: Scene) -> Setting:
    """The higher of two peaks: the nearest, and that of the likeliest trial on a sample."""
    problem = scene.problem
    nearest = _peak_near(scene, scene.setting)
    rows = sample(problem, TRIAL_POINTS)
    on_sample = Likelihoods(problem.X[rows], problem.y[rows])
    # Climbed even if it is below the nearest peak: it may lie on the side of a higher one.
    start = _likeliest(on_sample.roughly, _trials(scene))
    try:
        other = _peak_near(scene, start)
    except InputError:
        return nearest
    return _likeliest(partial(log_likelihood, problem), [nearest, other])


def _peak_near(scene: Scene, start: Setting) -> Setting:
    return LikelihoodRequest(scene.problem_with(start), free_knobs(scene)).compute(FitCache())


def _trials(scene: Scene) -> list[Setting]:
    """A Latin hypercube over the sliders: each one's values are evenly spaced, and shuffled."""
    knobs = free_knobs(scene)
    count = min(TRIALS_PER_KNOB * len(knobs), MOST_TRIALS)
    random = np.random.default_rng(0)
    trials = [scene.setting] * count
    for knob in knobs:
        fractions = random.permutation(np.linspace(0, 1, count)).tolist()
        pairs = zip(trials, fractions, strict=True)
        trials = [knob.turned(trial, knob.spec.at(fraction)) for trial, fraction in pairs]
    return trials


def _likeliest(height: Callable[[Setting], float], settings: list[Setting]) -> Setting:
    """The first of equals, or of all if none has a likelihood."""
    heights = counting(in_parallel(height, settings), len(settings), "Trying setting")
    return settings[np.nan_to_num(list(heights), nan=-np.inf).argmax()]
