import math

import numpy as np
import pytest

from kernelviz.maths.geometry import Geometry, axioms


def geometry(x, y, A=((1, 0), (0, 1))):
    V = np.array([x, y], dtype=float)
    return Geometry.of(V @ np.array(A) @ V.T)


def test_the_angle():
    g = geometry((3, 1), (1, 2))
    assert (g.xy, g.norm_x, g.norm_y, g.cosine, g.angle) == pytest.approx(
        (5, 3.1623, 2.2361, 0.7071, 0.7854), abs=5e-5
    )


def test_the_angle_under_a_matrix():
    g = geometry((3, 1), (1, 2), [[2, 0.5], [0.5, 1]])
    assert (g.xy, g.norm_x, g.norm_y) == pytest.approx((11.5, 4.6904, 2.8284), abs=5e-5)
    assert math.degrees(g.angle) == pytest.approx(29.906, abs=5e-4)


def test_pythagoras():
    g = geometry((3, 0), (0, 4))
    assert (g.squared_sum, g.xx, g.yy) == (25, 9, 16)
    g = geometry((3, 1), (1, 2))
    assert g.squared_sum - g.xx - g.yy == 2 * g.xy


@pytest.mark.parametrize(
    ("polar", "product"),
    [(0, 4), (45, 4.24), (90, 2), (135, -1.41), (180, -4), (206, -4.47), (270, -2)],
)
def test_cauchy_schwarz(polar, product):
    g = geometry((2, 1), (2 * math.cos(math.radians(polar)), 2 * math.sin(math.radians(polar))))
    assert (g.xy, g.bound) == pytest.approx((product, 4.472), abs=5e-3)


@pytest.mark.parametrize(
    ("x", "y", "relation", "angle"),
    [
        ((0.1, 0.3), (-0.9, 0.3), "orthogonal", math.pi / 2),
        ((0.6, 0.8), (-0.8, 0.6), "orthonormal", math.pi / 2),
        ((0.1, 0.3), (0.7, 2.1), "parallel", 0),
        ((0.1, 0.3), (-0.7, -2.1), "opposite", math.pi),
        ((0, 0), (1, 2), None, None),
        ((1, 2), (0, 0), None, None),
    ],
)
def test_special_positions(x, y, relation, angle):
    assert (geometry(x, y).relation, geometry(x, y).angle) == (relation, angle)


def test_a_broken_axiom_has_a_witness():
    assert all(axiom.holds for axiom in axioms(np.array([[2, 0.5], [0.5, 1]])))
    A = np.array([[1.0, 3], [2, 1]])
    symmetric, _, definite = axioms(A)
    (u, v), (w,) = symmetric.witnesses, definite.witnesses
    assert u @ A @ v != v @ A @ u
    assert w @ A @ w < 0
