"""The built-in lessons, in the window."""

import re

import numpy as np
import pytest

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
    ((foot, tip),) = lit(app, "svm", 2, "regions", "w")
    close(tip - foot, (0.8, -0.6), atol=1e-3)
    close(lit(app, "slack", 1, "regions", "slack")[:, 0], [(0.9, 0.5)])
    ((foot, tip),) = lit(app, "kernel-pca", 1, "regions", "v_1")
    xy = app.scene.points.xy
    first = np.linalg.svd(xy - xy.mean(axis=0))[2][0]
    close(abs((tip - foot) @ first), np.linalg.norm(tip - foot))
