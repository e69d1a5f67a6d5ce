"""No text lies on other text, and none is lost to make it so."""

import re
from dataclasses import replace

import numpy as np
import pytest

from kernelviz.drawing.intents import Focus
from kernelviz.panels.registry import FIGURES
from kernelviz.scene import edits
from kernelviz.scene.box import Box
from kernelviz.scene.scene import Scene
from tests.drawing.reading import collisions, read, scene_of, shown
from tests.scenes import changed, scene_with

pytestmark = pytest.mark.usefixtures("qapp")
SIZES = [(900, 520), (480, 560), (560, 340)]


def vector_pairs():
    """Parallel, equal, opposite, orthogonal, tiny and arbitrary pairs."""
    random = np.random.default_rng(0)
    for x in [
        np.array([3.0, 1]),
        *random.integers(1, 7, (5, 2)) * random.choice([-0.5, 0.5], (5, 2)),
    ]:
        across = x[::-1] * (-1, 1)
        for y in (x, 1.1 * x, 0.5 * x, -x, across, -0.3 * across, 0.03 * x, random.normal(size=2)):
            yield tuple(x.tolist()), tuple(y.tolist())


@pytest.mark.parametrize("product", ["dot", "matrix", "kernel"])
@pytest.mark.parametrize("kind", ["angle", "projection", "pythagoras", "cauchy-schwarz"])
def test_the_vectors_labels_are_apart(kind, product):
    for index, (x, y) in enumerate(vector_pairs()):
        scene = edits.set_vectors(Scene(), x=x, y=y, construction=kind, product=product)
        with shown("vectors", scene, SIZES[index % len(SIZES)]) as figure:
            texts = read(figure)
            inside = [
                text.words for text in texts if figure.plane.area.contains(text.rect.center())
            ]
        assert collisions(texts) == [], (x, y)
        assert {"x", "y"} <= set(inside)
        if product == "dot" and kind == "pythagoras":
            assert {"x + y", f"{np.square(np.add(x, y)).sum():.2f}"} <= set(inside)
        if product == "dot" and kind == "angle":
            assert any(words.endswith("°") for words in inside)


@pytest.mark.parametrize("lift", [0, 1])
def test_the_axes_of_feature_space_are_named_apart(lift):
    scene = scene_of("circles", "svm", "poly(degree=2, c=0)", lift=lift)
    scene = changed(scene, columns=("length", "width", ""))
    names = {"x₁²", "√2 x₁x₂", "x₂²"} if lift else {"length", "width"}
    with shown("features", scene) as figure:
        for turn, tilt in np.random.default_rng(0).uniform((0, -1.5), (6.3, 1.5), (60, 2)):
            figure.present(edits.set_options(scene, turn=turn, tilt=tilt), Focus())
            texts = read(figure)
            assert collisions(texts) == [], (turn, tilt)
            assert names <= {text.words for text in texts}


@pytest.mark.parametrize("panel", FIGURES)
def test_no_panel_writes_over_itself(panel):
    scene = edits.hold_out(scene_of("several-blobs", "ridge", "poly(degree=2, c=1000)"), 0.3)
    with shown(panel, scene) as figure:
        for size in [*SIZES, (300, 300), (340, 220)]:
            figure.setFixedSize(*size)
            assert collisions(read(figure)) == [], size


def number(words):
    return float(words.translate(str.maketrans("−⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "--0123456789")))


def meaning(tick, title):
    """What a reader makes of a tick under a title such as (x − 3.5) / 10⁻⁹."""
    power, shift = re.search(r"/ 10(\S+)$", title), re.search(r" ([−+]) ([\d.e−]+)", title)
    offset = -number(shift[1] + shift[2]) if shift else 0
    return number(tick) * (10 ** number(power[1]) if power else 1) + offset


def assert_true_ticks(texts, plot, across, up):
    """`across` and `up` are words in the axes' titles."""
    area = plot.area
    ticks = [text for text in texts if re.fullmatch(r"[\d.e−]+", text.words)]
    below = [
        t for t in ticks if 0 < t.rect.top() - area.bottom() < 9 and t.rect.right() > area.left()
    ]
    beside = [t for t in ticks if 2 < area.left() - t.rect.right() < 6]
    for axis, (found, name) in enumerate(((below, across), (beside, up))):
        title = next((t.words for t in texts if re.match(rf"\(?{name}\b", t.words)), "")
        assert len(found) >= 2 or area.width() < 300, [text.words for text in texts]
        for tick in found:
            error = meaning(tick.words, title) - plot.data(tick.rect.center())[axis]
            assert abs(error) < 3 * plot.unit[axis] or tick.rect.right() > area.right()


def test_ticks_are_apart_and_true_at_any_zoom():
    random, scene = np.random.default_rng(0), scene_with(columns=("mass", "speed", ""))
    for size in [*SIZES, (300, 260)]:
        with shown("regions", scene, size) as figure:
            for _ in range(60):
                centre = random.normal(size=2) * 10.0 ** random.integers(-12, 12)
                width = np.abs(centre).max() * 10 ** random.uniform(-10.5, 1)
                figure.present(replace(scene, view=Box.about(*centre, width, width)), Focus())
                texts = [text for text in read(figure) if "points" not in text.words]
                assert collisions(texts) == []
                assert_true_ticks(texts, figure.canvas.plot, "mass", "speed")


def test_axes_without_titles_stay_true_at_full_zoom():
    with shown("vectors", Scene(), (900, 520)) as figure:
        for _ in range(16):
            figure.scroll_by(figure.plane.area.center(), 0.2)
            texts = read(figure)
            assert collisions(texts) == []
            assert_true_ticks(texts, figure.plane, "across", "up")
