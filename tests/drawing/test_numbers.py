"""A number is shown whole, or rounded honestly, or not at all."""

import re
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPointF

from kernelviz.maths.notation import fixed, with_short_numbers
from kernelviz.panels.registry import FIGURES
from kernelviz.scene import edits
from kernelviz.scene.points import Points
from tests.drawing.reading import blobs, read, scene_of, shown, words_of
from tests.scenes import changed, scene_with

pytestmark = pytest.mark.usefixtures("qapp")
SIZES = [(160, 160), (230, 300), (340, 220), (420, 560), (640, 480), (1000, 520)]
CUT_NUMBER = re.compile(r"(^|[\d⁰¹²³⁴-⁹⁻.,×−+]|\de)…")


def in_units(scene, factor, shift):
    points = replace(scene.points, xy=scene.points.xy * factor + shift)
    columns = ("a long name for the 1st column", "and 2000 more for the second", "")
    moved = replace(changed(scene, points, columns=columns), probe=(shift, shift))
    return edits.fit_view(edits.set_vectors(moved, x=(3 * factor, factor), y=(factor, 2 * factor)))


# Under rbf(gamma=0.5) its kernel values run from 4.07e-9 to 1.
LINE = np.array([0, 0.7, 1.9, 3.3, 6.2161])
FIVE_POINTS = edits.use_text(
    scene_with(points=Points.of(np.column_stack([LINE, 0 * LINE]), [0, 0, 1, 1, 1])),
    "rbf(gamma=0.5)",
    "ridge",
)
SCENES = {
    "five points": FIVE_POINTS,
    "large": in_units(edits.hold_out(scene_of("two-blobs", "ridge", "poly"), 0.3), 123.4, 567.8),
    "small": in_units(scene_of("noisy-sine", "gp(noise=0.012345)", "linear"), 1e-7, 0),
    "far": edits.rescale(in_units(scene_of("noisy-sine", "gp"), 1e-3, 2030.37), "standard"),
    "numbers as names": edits.hold_out(blobs([f"{n}000123" for n in range(1, 8)], 20), 0.5),
    "components": scene_of("circles", "pca", "0.123456*rbf(gamma=1.23456) + 12345.6*linear"),
}


@pytest.mark.parametrize("name", SCENES)
@pytest.mark.parametrize("panel", FIGURES)
def test_no_number_is_elided_or_clipped(panel, name):
    with shown(panel, SCENES[name]) as figure:
        figure.heading, figure.caption_lines = "Trial 1234567 of 7654321 on 2024-01-31", 1
        texts = []
        for size in SIZES:
            figure.setFixedSize(*size)
            for share in (0.3, 0.7):
                figure.hover(QPointF(*size) * share)
                texts += read(figure)
    assert sum(bool(re.search(r"\d", text.words)) for text in texts) > len(SIZES)
    assert [text.words for text in texts if CUT_NUMBER.search(text.words)] == []
    assert [text.words for text in texts if text.is_clipped] == []


@pytest.mark.parametrize("size", [(420, 900), (800, 520), (1000, 520), (1400, 800)])
def test_each_cell_of_the_dual_is_its_value_rounded(size):
    K = np.exp(-0.5 * np.subtract.outer(LINE, LINE) ** 2).ravel()
    typed = edits.use_text(FIVE_POINTS, "exp(-norm(x-y)^2/2)", None)  # so K is the only matrix
    words = words_of("dual", typed, size)
    cells = words[words.index("1") :][: len(K)]
    for cell, value in zip(cells, K, strict=True):
        assert float(cell.replace("−", "-")) in [float(f"{value:.{n}g}") for n in (1, 2, 3)]


@pytest.mark.parametrize("size", [(260, 420), (420, 320)])
def test_the_confusion_matrix_shows_large_counts(size):
    xy = np.column_stack([np.arange(8).repeat(250), np.zeros(2000)]) * 10
    scene = changed(blobs("ABCDEFGH", 1), points=Points.of(xy, np.arange(8).repeat(250)))
    words = words_of("model", edits.hold_out(scene, 0.5), size)
    assert (words.count("125"), words.count("0")) == (8, 56)


def test_a_confusion_matrix_with_no_room_gives_way_to_its_mistakes():
    words = words_of("model", edits.hold_out(blobs("ABCDEFGH", 400), 0.5), (160, 300))
    assert "taken for" in words


def test_the_way_back_to_the_files_units_adds_up():
    words = words_of("explain", SCENES["far"])
    (row,) = (index for index, text in enumerate(words) if text.startswith("f(x) × "))
    spread, centre = map(float, words[row].split()[2::2])
    f = float(words[words.index("f(x)") + 1].replace("−", "-"))
    assert f * spread + centre == pytest.approx(float(words[row - 1]), abs=1.1e-4)


def test_a_large_number_keeps_its_digits():
    assert fixed(-123456.7) == "−1.2346×10⁵"


def test_a_caption_rounds_only_the_numbers_that_nobody_typed():
    text = "1.5e-07*periodic(period=0.12990444588551092, length=1.2345678)"
    assert with_short_numbers(text) == "1.5e-07*periodic(period=0.129904, length=1.2345678)"
