"""The built-in lessons, in the window."""

import re

import numpy as np
import pytest
from PySide6.QtWidgets import QComboBox

from kernelviz.analysis.fitting import FitCache
from kernelviz.analysis.measures import measured
from kernelviz.analysis.prose import TOKEN, Maths
from kernelviz.app.stage.objects import shapes_of
from kernelviz.files.lessons import LESSONS, lesson

COLOURED = re.compile(r"\{\\color\{#\d+\} (?:[^{}]|\{[^{}]*\})*\}")
SIGNS = {"cdot", "frac", "sqrt", "to", "rangle", "le", "ge", "leq", "geq", "lt", "gt", "times"}


def text_pixels(app):
    figure = app.figure("lesson")
    assert figure.placed.bottom <= figure.content.bottom() and not figure.placed.is_too_wide
    return int(figure.placed.line)


@pytest.mark.parametrize("name", LESSONS)
def test_no_task_is_done_at_first_and_show_me_does_each(app, name):
    app.start_lesson(name)
    for step in lesson(name).steps:
        seen = {name for name, panel in app.window.panels.items() if panel.is_seen}
        assert seen == {"lesson", *step.panels}
        assert not app.figure("lesson").is_met
        assert text_pixels(app) >= 15, step.title
        if step.solution:
            app.press("Show me")
            assert app.figure("lesson").is_met, step.task
        assert app.window.size().toTuple() == (1280, 690)
        app.press("Next")


@pytest.mark.parametrize("name", LESSONS)
def test_every_symbol_in_a_formula_is_defined(name):
    for step in lesson(name).steps:
        texts = (*step.text.splitlines(), *step.formulas, step.task, step.hint, step.success)
        maths = [piece for text in texts for piece in step.pieces(text) if isinstance(piece, Maths)]
        left = TOKEN.findall(" ".join(COLOURED.sub("", piece.latex) for piece in maths))
        words = {token.removeprefix("\\") for token in left}
        assert set(filter(str.isalpha, words)) <= SIGNS, step.title


@pytest.mark.parametrize(
    ("name", "number"), [("why-kernels", 4), ("dual", 5), ("kernel-trick", 4), ("gp", 3)]
)
def test_the_fullest_steps_are_presented_in_large_type(app, name, number):
    app.start_lesson(name, number)
    app.menu("Presentation mode")
    app.window.resize(1280, 720)
    app.settle()
    pixels = text_pixels(app)
    app.menu("Presentation mode")
    assert pixels >= 15


def lit(app, name, number, panel, symbol):
    """The lines that glow when the mouse is on a symbol of that step."""
    app.start_lesson(name, number)
    lights = dict(lesson(name).steps[number - 1].symbols)[symbol].lights
    (shape,) = shapes_of(lights, app.figure(panel))
    return np.array(shape.lines)


def test_a_symbol_lights_the_line_that_it_names(app):
    close = np.testing.assert_allclose
    close(lit(app, "angle", 3, "vectors", "r"), [[(1.65, 0.55), (1, 2.5)]])
    close(lit(app, "pythagoras", 1, "vectors", r"\|x+y\|"), [[(0, 0), (3, 4)]])
    close(abs(lit(app, "cauchy-schwarz", 1, "vectors", "bound")[..., 1]), np.sqrt(20))
    close(lit(app, "dual", 1, "dual", "miss")[0], [(-2.5, 2), (-2.5, 0.8)], atol=0.01)
    misses = lit(app, "dual", 6, "regions", "miss")
    close(misses[:, 0], app.scene.points.xy)
    close(misses[2, 1], (0, 1.24), atol=0.01)
    ((foot, tip),) = lit(app, "svm", 2, "regions", "w")
    close(tip - foot, (0.8, -0.6), atol=1e-3)
    close(lit(app, "slack", 1, "regions", "slack")[:, 0], [(0.9, 0.5)])
    ((foot, tip),) = lit(app, "kernel-pca", 1, "regions", "v_1")
    xy = app.scene.points.xy
    first = np.linalg.svd(xy - xy.mean(axis=0))[2][0]
    close(abs((tip - foot) @ first), np.linalg.norm(tip - foot))


def glowing(app, panel, symbol):
    """The corners of what turns yellow in a figure when the mouse is on a symbol."""

    def pixels():
        image = app.window.grab().toImage()
        rows = np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), -1, 4)
        corner = figure.mapTo(app.window, figure.rect().topLeft())
        return rows[corner.y() :, corner.x() :][: figure.height(), : figure.width()].copy()

    figure = app.figure(panel)
    card = app.figure("lesson")
    wanted = dict(card.card.step.symbols)[symbol]
    spot = next(spot for spot in card.spots if spot.symbol == wanted)
    app.hover(spot.rect.center().toTuple(), "lesson")
    app.settle()
    y, x = np.nonzero((pixels()[..., :3] == (0, 0xC4, 0xFF)).all(axis=2))
    size = figure.size().toTuple()
    return np.divide((x.min(), y.min()), size), np.divide((x.max(), y.max()), size)


def test_a_symbol_lights_the_table_or_bar_that_it_names(app):
    app.start_lesson("dual", 5)
    (_, top), (right, _) = glowing(app, "dual", "a")
    assert top > 0.45 and right < 0.55
    (left, top), _ = glowing(app, "dual", "w")
    assert top > 0.45 and left > 0.45
    app.start_lesson("pythagoras", 1)
    (left, top), (right, bottom) = glowing(app, "vectors", "gap")
    assert top > 0.8 and bottom - top < 0.1 and right - left > 0.5


def test_a_kernel_menu_offers_only_what_has_been_explained(app):
    def offered():
        menu = app.control("lesson", QComboBox, "Kernel")
        return [menu.itemText(index) for index in range(menu.count())]

    app.start_lesson("centroid", 3)
    assert offered() == ["Linear", "Polynomial", "RBF (Gaussian)"]
    app.start_lesson("mercer", 5)
    assert offered() == ["Linear", "Polynomial", "RBF (Gaussian)", "Sigmoid"]
    steps = [step for name in LESSONS for step in lesson(name).steps]
    assert all(step.kernels for step in steps if "kernel" in step.controls)


def test_mixed_classes_are_refused_in_the_lesson_s_words(app):
    app.start_lesson("svm")
    app.drag(app.scene.points.xy[0], (-2, 0.6))
    notices = [feed.notice for feed in app.figure().feeds]
    assert (
        "These classes cannot be separated by a straight boundary with a clear margin." in notices
    )


def test_the_table_under_the_eigenvalues_is_large_when_presented(app):
    app.start_lesson("mercer", 3)
    app.menu("Presentation mode")
    app.window.resize(1280, 720)
    app.settle()
    (table,) = app.figure("gram").squares
    app.menu("Presentation mode")
    assert table.width() / 3 >= 55


def test_the_live_weights_and_scores_against_their_definitions():
    def now(name, number, *measures):
        scene = lesson(name).steps[number - 1].scene()
        return scene, [measured(each, scene, FitCache()) for each in measures]

    # The margins pass through (0.8, −0.6), and through (0.1, 1.8) and (−1.7, −0.6).
    scene, found = now("svm", 2, "w1", "w2", "probe_score", "support_a", "support_b")
    assert found == pytest.approx([0.8, -0.6, np.dot((0.8, -0.6), scene.probe), 2, 1], abs=1e-3)
    assert now("svm", 4, "w1")[1] == [None]
    scene, (z,) = now("kernel-pca", 1, "probe_score")
    mean = scene.points.xy.mean(axis=0)
    first = np.linalg.svd(scene.points.xy - mean)[2][0]
    assert abs(z) == pytest.approx(abs((scene.probe - mean) @ first))
    assert now("gp", 1, "kernel_value")[1] == pytest.approx([np.exp(-0.5 * 0.5**2)])
