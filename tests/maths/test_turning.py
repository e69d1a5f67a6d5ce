"""Turning a plane by an arrow, and from one plane to another."""

import numpy as np
import pytest
from pytest import approx
from scipy.linalg import subspace_angles

from kernelviz.maths.subspace import orthonormal
from kernelviz.maths.turning import geodesic, with_arrow


def random_basis(random, columns):
    return orthonormal(random.normal(size=(2, columns)))


@pytest.mark.parametrize("columns", [3, 4, 30])
def test_an_arrow_goes_where_it_is_put_and_the_plane_stays_orthonormal(columns):
    random = np.random.default_rng(columns)
    for basis in (random_basis(random, columns), np.eye(2, columns)):
        tip = random.uniform(-0.7, 0.7, 2)
        turned = with_arrow(basis, 1, tip)
        assert turned[:, 1] == approx(tip)
        assert turned @ turned.T == approx(np.eye(2))
        too_far = with_arrow(basis, 1, np.array([30.0, 40.0]))
        assert too_far[:, 1] == approx([0.6, 0.8], abs=1e-3)
        assert too_far @ too_far.T == approx(np.eye(2))
    basis = random_basis(random, columns)
    assert with_arrow(basis, 2, basis[:, 2]) == approx(basis)


@pytest.mark.parametrize("columns", [3, 4, 30])
def test_a_turn_joins_its_ends_with_no_jump(columns):
    random = np.random.default_rng(columns)
    axes = np.eye(columns)
    ends = [(random_basis(random, columns), random_basis(random, columns)) for _ in range(10)]
    ends += [(axes[:2], end) for end in (axes[:2], -axes[:2], axes[[1, 0]], axes[[2, 0]])]
    for start, end in ends:
        path = np.array([geodesic(start, end, share) for share in np.linspace(0, 1, 41)])
        assert path[0] == approx(start, abs=1e-6)
        assert path[-1] == approx(end, abs=1e-6)
        assert np.abs(np.diff(path, axis=0)).max() < 0.16


def test_half_a_turn_is_half_of_each_principal_angle():
    random = np.random.default_rng(0)
    start = random_basis(random, 9)
    end = orthonormal(start + 0.2 * random.normal(size=start.shape))
    half = geodesic(start, end, 0.5)
    assert subspace_angles(start.T, half.T) == approx(subspace_angles(start.T, end.T) / 2)
