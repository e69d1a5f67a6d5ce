"""Data for tests: made here, or read from a folder of public files that may be absent."""

from pathlib import Path

import numpy as np
import pytest

PUBLIC = Path(__file__).parents[2] / "shared" / "data"


def public(name):
    if not (PUBLIC / name).exists():
        pytest.skip(f"the public data file {name} is not beside this checkout")
    return PUBLIC / name


def two_blobs():
    r = np.random.RandomState(42)
    X = np.vstack([r.randn(20, 2) + 1, r.randn(20, 2) - 1])
    return X, np.repeat([0, 1], 20)


def mesh(xs, ys):
    return np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)
