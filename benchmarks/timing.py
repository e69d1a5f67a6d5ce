"""The data, the grid and the stopwatch that the benchmarks share."""

from statistics import median
from time import perf_counter

import numpy as np

XS = np.linspace(-2, 3, 1024)
YS = np.linspace(-1.625, 2.125, 768)


def moons(count):
    from sklearn.datasets import make_moons  # late, to keep it out of the memory figure

    return make_moons(count, noise=0.2, random_state=0)


def timed(work, repeats=1):
    """The median milliseconds, and the last result."""
    times = []
    for _ in range(repeats):
        start = perf_counter()
        result = work()
        times.append(1000 * (perf_counter() - start))
    return median(times), result
