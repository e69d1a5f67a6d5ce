"""Cuts placed by hand, a kernel worked out two ways, and a kernel as a glow."""

from itertools import product
from math import comb

import numpy as np
import pytest
import tomlkit
from pytest import approx

from kernelviz.analysis import cuts
from kernelviz.analysis.two_ways import LongWay, kernel_value
from kernelviz.cli import main
from kernelviz.files.lessons.setup import scene_of
from tests.seen.page import Page

X = np.array([-3, -2.2, -1, -0.3, 0.5, 1.4, 2.6])
UP = np.array([0.5, -1, 0.4, 1, -0.2, -1.5, 1.1])
IS_B = np.array([1, 1, 0, 0, 0, 1, 1], bool)


def rows(x=X, up=UP, is_b=IS_B):
    return [[float(a), float(b), "AB"[int(c)]] for a, b, c in zip(x, up, is_b, strict=True)]


def wrong_ones(is_beyond, is_b=IS_B):
    return min(is_beyond != is_b, is_beyond == is_b, key=sum)


@pytest.fixture
def draw(tmp_path):
    def page(panel, **scene):
        step = {"panels": [panel], "scene": scene}
        lesson = {"format": "kernelviz lesson", "version": 1, "title": "T", "steps": [step]}
        source = tmp_path / "lesson.toml"
        source.write_text(tomlkit.dumps(lesson), encoding="utf-8")
        output = tmp_path / "figure.svg"
        assert main(["render", str(source), "--panel", panel, "-o", str(output), "--dpi=96"]) == 0
        return Page(output.read_bytes())

    return page


def solid_points(page):
    """From left to right, without the legend's and without shadows."""
    top = page.text("A").box.bottom
    below = [m for m in page.markers if m.body.centre[1] > top and m.body.opacity == 1]
    points = [m for m in below if m.colour in (page.key("A").fill, page.key("B").fill)]
    return sorted(points, key=lambda marker: marker.body.centre[0])


def is_in_step(pixels, values):
    return np.polyval(np.polyfit(values, pixels, 1), values) == approx(pixels, abs=1)


@pytest.mark.parametrize(
    ("options", "is_beyond", "heights"),
    [
        ({"cut": "threshold", "cut_threshold": -1.5}, X > -1.5, None),
        ({"cut": "threshold", "cut_threshold": 1.0}, X > 1, None),
        ({"cut": "line", "cut_line": [[-2, 1], [2, 5]]}, X**2 > X + 3, X**2),
        ({"cut": "line", "cut_line": [[0, 1], [0, 5]]}, X > 0, X**2),
        ({"cut": "plane", "cut_height": 5, "turn": 0, "tilt": 0}, X**2 + UP**2 > 5, X**2 + UP**2),
    ],
)
def test_points_are_lifted_and_those_on_the_wrong_side_are_ringed(
    draw, options, is_beyond, heights
):
    page = draw("features", points=rows(), options=options)
    points = solid_points(page)
    across, down = np.array([point.body.centre for point in points]).T
    assert is_in_step(across, X)
    assert np.ptp(down) < 1 if heights is None else is_in_step(down, heights)
    assert [point.is_ringed for point in points] == wrong_ones(is_beyond).tolist()
    assert page.says("# mistake") == [wrong_ones(is_beyond).sum()]


def test_the_staircase_counts_the_mistakes_of_every_threshold():
    random = np.random.default_rng(0)
    for _ in range(10):
        x = random.integers(-4, 5, 15)  # with ties
        is_b = np.arange(15) % 3 == 0
        places, mistakes = cuts.staircase(scene_of({"points": rows(x, x, is_b)}))
        thresholds = [x.min() - 1, *(places + 0.5)]
        assert mistakes.tolist() == [wrong_ones(x > at, is_b).sum() for at in thresholds]


@pytest.mark.parametrize(
    ("line", "crossings"),
    [([[-2, 0], [2, 4]], [-1, 2]), ([[1, 0], [1, 4]], [1]), ([[1, 0], [2, 0.5]], [])],
)
def test_the_line_makes_thresholds_where_it_meets_the_parabola(line, crossings):
    scene = scene_of({"points": rows(), "options": {"cut": "line", "cut_line": line}})
    assert cuts.crossings(scene) == approx(crossings)


@pytest.mark.parametrize("cut", ["threshold", "line", "plane"])
def test_a_cut_draws_at_any_scale_and_says_when_it_has_not_two_classes(draw, cut):
    for size in (0, 1e-90, 1e90):
        page = draw("features", points=rows(size * X, size * UP), options={"cut": cut})
        assert "mistake" in page.words
    for scene in ({"points": []}, {"example": "several-blobs"}, {"example": "noisy-sine"}):
        assert "exactly two classes" in draw("features", **scene, options={"cut": cut}).words


def two_ways(kernel, x, y):
    return {"kernel": kernel, "vectors": {"construction": "two-ways", "x": x, "y": y}}


def test_both_ways_are_written_out(draw):
    page = draw("vectors", **two_ways("poly(degree=2, c=0)", [2, -1], [1.5, 0.5]))
    assert page.row("x₁²")[:3] == [4, 2.25, 9]
    assert page.row("√2 x₁x₂")[:3] == [-(8**0.5), 0.75 * 2**0.5, -3]
    assert page.row("x₂²")[:3] == [1, 0.25, 0.25]
    assert page.says(r"φ\(x\)·φ\(y\) = #") == page.says(r"\(x·y\)² = #") == [6.25]
    assert "≈" not in page.words


def test_a_long_list_is_cut_short_but_still_adds_up(draw):
    page = draw("vectors", **two_ways("poly(degree=6, c=1)", [1, 0.5], [1, 2]))
    assert page.says("# features") == [comb(8, 2)]
    assert page.row("25 more")[0] == 3**6 - 1 - 6 - 6
    assert page.says(r"φ\(x\)·φ\(y\) = #") == [3**6]


def test_the_two_ways_agree_to_the_digits_shown_wherever_the_arrows_snap():
    tenths = np.random.default_rng(1).integers(-50, 51, (40, 2, 2)) / 10
    for x, y in tenths.tolist():
        scene = scene_of(two_ways("poly(degree=2, c=0)", x, y))
        assert LongWay.of(scene).total == approx(np.dot(x, y) ** 2, abs=1e-10)
        assert kernel_value(scene) == approx(np.dot(x, y) ** 2, abs=1e-10)


def test_an_endless_list_has_only_the_short_way(draw):
    page = draw("vectors", **two_ways("rbf(gamma=0.3)", [1, 0.5], [0, 2]))
    assert "infinitely many features" in page.words
    assert page.says(r"k\(x, y\) = #") == [np.exp(-0.3 * 3.25)]


def test_the_glow_is_as_strong_as_the_kernel(draw):
    x = np.array([1, -0.5])
    vectors = {"construction": "glow", "x": x.tolist(), "y": [2, 1]}
    page = draw("vectors", kernel="rbf(gamma=0.4)", vectors=vectors)
    plane, profile = sorted(page.plots, key=lambda plot: plot.frame.top)
    (image,) = plane.images
    pixels = plane.lattice(23)
    values = np.exp(-0.4 * ((plane.values(pixels) - x) ** 2).sum(axis=1))
    strengths = 255 - image.at(pixels)[:, 0]
    assert strengths / (255 - image.at(plane.pixels(x))[0]) == approx(values, abs=0.015)
    distances = np.linspace(0.1, 3, 9)
    assert profile.through(np.column_stack([distances, np.exp(-0.4 * distances**2)]))
    assert page.says(r"k\(x, y\) = #") == [np.exp(-0.4 * 3.25)]


@pytest.mark.parametrize(
    ("construction", "kernel"),
    [*product(["two-ways", "glow"], ["linear", "sigmoid", "cosine", "poly(degree=30, c=-1)"])],
)
def test_any_kernel_can_be_shown_for_zero_vectors(draw, construction, kernel):
    vectors = {"construction": construction, "x": [0, 0], "y": [0, 0]}
    assert f" = {int('poly' in kernel)}" in draw("vectors", kernel=kernel, vectors=vectors).words
