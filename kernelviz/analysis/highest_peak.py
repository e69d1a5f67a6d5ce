"""The search for the highest peak of a likelihood, of which a climb finds only the nearest."""

from collections.abc import Callable
from contextlib import suppress
from operator import call

import numpy as np

from kernelviz.analysis.likelihood import LikelihoodRequest, Likelihoods, Peak, free_knobs
from kernelviz.analysis.request import sample
from kernelviz.errors import InputError
from kernelviz.maths.parallel import in_parallel
from kernelviz.maths.progress import counting
from kernelviz.scene.scene import Scene, Setting

TRIAL_POINTS = 400  # a likelihood then takes milliseconds
TRIALS_PER_KNOB = 24
MOST_TRIALS = 72
QUICK_CLIMBS = 4  # the likeliest trial may lie on a lower peak, so on few points more are climbed


def highest_peak(scene: Scene) -> Setting:
    """The highest of a few peaks: the nearest, and those of the likeliest trials on a sample."""
    is_few = len(scene.problem.training) <= TRIAL_POINTS
    searches = [
        lambda: [_peak_near(scene, scene.setting)],
        lambda: _other_peaks(scene, QUICK_CLIMBS if is_few else 1),
    ]
    nearest, others = in_parallel(call, searches, not is_few)
    return max(nearest + others, key=lambda peak: peak.height).setting


def _other_peaks(scene: Scene, climbs: int) -> list[Peak]:
    """A trial is climbed even if it is low: it may lie on the side of a higher peak."""
    problem = scene.problem
    rows = sample(problem, TRIAL_POINTS)
    on_sample = Likelihoods(problem.X[rows], problem.y[rows])
    peaks = []
    for start in _ranked(on_sample.roughly, _trials(scene))[:climbs]:
        with suppress(InputError):
            peaks.append(_peak_near(scene, start))
    return peaks


def _peak_near(scene: Scene, start: Setting) -> Peak:
    return LikelihoodRequest(scene.problem_with(start), free_knobs(scene)).peak()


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


def _ranked(height: Callable[[Setting], float], settings: list[Setting]) -> list[Setting]:
    """The likeliest first, and those with no likelihood last. Equals keep their order."""
    heights = counting(in_parallel(height, settings), len(settings), "Trying setting")
    return [settings[index] for index in np.argsort(-np.array(list(heights)), kind="stable")]
