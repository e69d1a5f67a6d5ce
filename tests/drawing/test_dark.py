"""The dark theme's pixels: clear hues, markers that stand out, and heat maps that do not glare."""

from colorsys import rgb_to_hsv
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

from kernelviz.analysis.colouring import ColourScale, rgb, shade_regions
from kernelviz.analysis.picture import PictureRequest
from kernelviz.drawing.theme import DARK, LIGHT
from kernelviz.scene.points import COLOURS
from tests.drawing.reading import pixels_of, scene_of, shown

pytestmark = pytest.mark.usefixtures("qapp")


def luminance(colours):
    """As WCAG defines it."""
    c = np.asarray(colours) / 255
    return np.where(c < 0.04045, c / 12.92, ((c + 0.055) / 1.055) ** 2.4) @ (0.2126, 0.7152, 0.0722)


def contrast(a, b):
    darker, lighter = sorted((luminance(a), luminance(b)))
    return (lighter + 0.05) / (darker + 0.05)


def on_background(word, theme):
    alpha, *colour = int(word).to_bytes(4)
    return colour + (1 - alpha / 255) * rgb(theme.background)


def full_fill(colour, theme):
    one = np.ones((1, 1))
    pixels = shade_regions(0 * one.astype(int), one, (theme.readable(colour),), 1, theme.is_dark)
    return on_background(pixels[0, 0], theme)


@pytest.mark.parametrize("method", ["centroid", "logistic"])
def test_the_orange_region_is_orange_and_not_olive(method):
    scene = scene_of("two-blobs", method, "linear", probabilities=True)
    with shown("regions", scene, theme=DARK) as figure:
        x, y = figure.main_plots[0].pixels((-3.3, -2.3)).astype(int)
        hue, saturation, _ = rgb_to_hsv(*pixels_of(figure)[y, x])
    assert 15 < 360 * hue < 30
    assert saturation > 0.8


@pytest.mark.parametrize("colour", COLOURS)
def test_a_marker_stands_out_on_its_own_region(colour):
    assert contrast(rgb(DARK.readable(colour)), full_fill(colour, DARK)) > 2.4


def test_regions_differ_as_much_as_in_the_light_theme():
    def least_difference(theme):
        fills = [full_fill(colour, theme) for colour in COLOURS]
        return min(np.linalg.norm(a - b) for a, b in combinations(fills, 2))

    assert least_difference(DARK) > 0.75 * least_difference(LIGHT)


@pytest.mark.parametrize(
    ("panel", "scene"),
    [
        ("gram", scene_of("moons", "ridge")),
        ("dual", scene_of("two-blobs", "ridge", "poly(2)")),
        ("tuning", scene_of("two-blobs", "ridge", "rbf")),
        ("tuning", scene_of("noisy-sine", "gp")),
    ],
)
def test_a_heat_map_does_not_glare(panel, scene):
    with shown(panel, scene, theme=DARK) as figure:
        assert (luminance(pixels_of(figure)) > 0.65).mean() < 0.015  # little but text is so light


@pytest.mark.parametrize("theme", [LIGHT, DARK])
@pytest.mark.parametrize("low", [0, -1])
def test_heat_grows_away_from_the_background_and_its_numbers_can_be_read(theme, low):
    values = np.linspace(low, 1, 41)
    scale = ColourScale(values, theme.is_dark)
    cells = [on_background(word, theme) for word in scale.heat(values)]
    strengths = np.array([contrast(cell, rgb(theme.background)) for cell in cells])
    assert strengths[values == 0] < 1.15
    assert (np.diff(strengths[values >= 0]) > 0).all()
    assert (np.diff(strengths[values <= 0]) < 0).all()
    for value, cell in zip(values, cells, strict=True):
        assert contrast(rgb(scale.text_on(value)), cell) > 3.5


@pytest.mark.parametrize("is_dark", [False, True])
@pytest.mark.parametrize("is_high_good", [False, True])
def test_light_is_good_in_both_themes(is_dark, is_high_good):
    values = np.linspace(3, 5, 20)
    heat = ColourScale.of_merit(values, is_dark, is_high_good).heat(values)
    steps = np.diff([luminance(on_background(word, DARK)) for word in heat])
    assert ((steps > 0) == is_high_good).all()


def test_a_gaussian_layer_has_no_contours_where_it_has_faded_to_nothing():
    scene = replace(scene_of("moons", "svm", kernel_layer=True), probe=(0.0, 0.0))
    picture = PictureRequest.of(scene, scene.setting, scene.view, (570, 350)).final()
    assert np.abs(np.concatenate(picture.contours)).max() < 2
