from dataclasses import replace

import numpy as np
import pytest

from kernelviz.analysis.fitting import FitCache
from kernelviz.analysis.tuning import TuningRequest
from kernelviz.drawing.theme import DARK, LIGHT
from tests.drawing.reading import pixels_of, read, scene_of, shown, words_of

pytestmark = pytest.mark.usefixtures("qapp")
CLASSES, CURVE = (
    scene_of("two-blobs", "ridge"),
    scene_of("noisy-sine", "gp", tuned=("rbf.gamma", "rbf.gamma"), measure="error"),
)


def bowl(scene, best):
    """A finished search whose errors rise from 0.1 at the cell `best` to 0.14."""
    found = next(TuningRequest.of(scene).stages(FitCache()))
    distances = np.linalg.norm(np.indices(found.errors.shape).T - best, axis=2).T
    return replace(found, errors=0.1 + 0.04 * distances / distances.max(), done=distances.size)


def patch(figure, cell):
    """Part of the cell, clear of the grid lines through its centre."""
    x, y = figure.plot.pixels(cell).astype(int)
    return pixels_of(figure)[y + 2 : y + 11, x + 2 : x + 11]


@pytest.mark.parametrize("theme", [LIGHT, DARK])
@pytest.mark.parametrize(("done", "remark"), [(100, "no result yet"), (169, "could not be")])
def test_a_cell_without_a_result_is_striped_and_explained(theme, done, remark):
    found = replace(bowl(CLASSES, (6, 6)), done=done)
    found.errors[1, 2] = np.nan
    with shown("tuning", CLASSES, theme=theme, given=found) as figure:
        assert patch(figure, (1, 2)).std(axis=(0, 1)).min() > 5
        assert patch(figure, (2, 1)).std(axis=(0, 1)).max() == 0
        assert any(remark in text.words for text in read(figure))


@pytest.mark.parametrize("scene", [CLASSES, scene_of("noisy-sine", "gp", measure="error")])
@pytest.mark.parametrize("bad", [0.39, 1e9])
def test_one_bad_cell_leaves_the_colours_their_range(scene, bad):
    found = bowl(scene, (4, 4))
    found.errors[0, 0] = bad
    with shown("tuning", scene, given=found) as figure:
        assert patch(figure, (3, 4)).mean() - patch(figure, (12, 12)).mean() > 120
        assert sum(text.words.startswith("≥") for text in read(figure)) == 1


def test_one_bad_value_does_not_flatten_the_curve():
    found = bowl(CURVE, (12, 0))
    found.errors[3] = 1e9
    with shown("tuning", CURVE, given=found) as figure:
        assert 0.14 < figure.plot.box.top < 0.2


@pytest.mark.parametrize(
    ("scene", "best", "symbols"),
    [
        (CLASSES, (6, 6), None),
        (CLASSES, (0, 6), "γ"),
        (CLASSES, (6, 12), "λ"),
        (CLASSES, (12, 0), "γ and λ"),
        (CURVE, (24, 0), "γ"),
        (CURVE, (5, 0), None),
        (scene_of("two-blobs", "ridge", "poly"), (0, 6), None),  # no degree is less than 1
    ],
)
def test_a_best_cell_on_the_edge_gets_a_remark(scene, best, symbols):
    for size in ((640, 480), (300, 400)):
        words = " ".join(words_of("tuning", scene, size, given=bowl(scene, best)))
        assert (
            f"edge in {symbols}: a better may lie beyond" in words
            if symbols
            else "edge" not in words
        )
