import re

import numpy as np
import pytest
from PySide6.QtCore import QRectF
from scipy.ndimage import find_objects, label

from kernelviz.drawing.page import Page
from kernelviz.panels.export import Export
from kernelviz.scene.points import categories
from tests.drawing.reading import blobs, collisions, colours, pixels_of, read, scene_of, shown
from tests.scenes import changed

pytestmark = pytest.mark.usefixtures("qapp")


@pytest.mark.parametrize("count", [9, 40])
@pytest.mark.parametrize("size", [(300, 400), (800, 600)])
@pytest.mark.parametrize(
    ("panel", "key"),
    [("regions", "misclassified"), ("compare", "misclassified"), ("features", "centroid")],
)
def test_each_class_is_named_or_counted(panel, key, size, count):
    names = [f"kind {index}" for index in range(count)]
    with shown(panel, blobs(names, 3), size) as figure:
        texts = read(figure)
    words = [text.words for text in texts]
    counted = re.search(r"and (\d+) more class", " ".join(words))
    assert len(set(names) & set(words)) + (int(counted[1]) if counted else 0) == count
    assert key in words
    assert collisions(texts) == []


def swatch_of(figure, name):
    """The pixels to the left of a name in the legend."""
    rect = next(text.rect for text in read(figure) if text.words == name)
    part = QRectF(rect.left() - 20, rect.center().y() - 8, 19, 16).toRect()
    return pixels_of(figure)[part.top() : part.bottom() + 1, part.left() : part.right() + 1]


def widest_outline(pixels):
    outlines, _ = label(pixels.max(axis=2) < 110, np.ones((3, 3)))
    return max(columns.stop - columns.start for _, columns in find_objects(outlines))


def test_the_support_vectors_swatch_is_as_large_as_on_the_canvas():
    scene = scene_of("two-blobs", "svm")
    with shown("regions", scene, (800, 600)) as figure:
        fitted = figure.canvas.picture.fit
        weights = fitted.model.expansion.weight_sizes * (scene.points.labels == 0)
        x, y = figure.canvas.plot.pixels(scene.points.xy[weights.argmax()]).round().astype(int)
        on_canvas = widest_outline(pixels_of(figure)[y - 7 : y + 7, x - 7 : x + 7])
        assert abs(widest_outline(swatch_of(figure, "α = C")) - on_canvas) <= 1


@pytest.mark.parametrize("panel", ["regions", "compare"])
def test_the_margins_are_in_the_legend_as_dashes(panel):
    with shown(panel, scene_of("two-blobs", "svm")) as figure:
        assert label(swatch_of(figure, "margin").min(axis=(0, 2)) < 200)[1] == 3
    with shown(panel, scene_of("two-blobs", "ridge")) as figure:
        assert "margin" not in [text.words for text in read(figure)]


def exported(panel, scene):
    export = Export(panel, scene, Page((640, 480), 192))
    return colours(export.recording(export.request().final()).image())


def on_screen(panel, scene):
    with shown(panel, scene) as figure:
        return pixels_of(figure)


@pytest.mark.parametrize("picture_of", [exported, on_screen])
@pytest.mark.parametrize("panel", ["regions", "compare", "explain", "dual", "features"])
def test_a_right_to_left_name_keeps_its_brackets(panel, picture_of):
    """It must look like the same characters forced into their order on the page."""
    scene = scene_of("two-blobs", "ridge")
    typed, forced, mirrored = (
        picture_of(panel, changed(scene, classes=categories("A", name), columns=(name, "y", "")))
        for name in ("שלום (1)", "\u202d(1) םולש\u202c", "\u202d)1) םולש\u202c")
    )
    assert np.abs(typed - forced).sum() < 0.5 * np.abs(mirrored - forced).sum()


@pytest.mark.parametrize(("kernel", "has_errors"), [("linear", True), ("rbf(gamma=2)", False)])
def test_a_mark_has_a_key_only_if_some_point_has_it(kernel, has_errors):
    with shown("regions", scene_of("circles", "svm(C=10000)", kernel), (800, 600)) as figure:
        words = [text.words for text in read(figure)]
    assert ("misclassified" in words) == ("α = C" in words) == has_errors
