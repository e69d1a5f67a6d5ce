"""The pointer, the pen, and arrow and text notes."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit

from kernelviz.cli import main
from kernelviz.drawing.theme import LIGHT
from tests.driver import RIGHT
from tests.seen.page import Page
from tests.seen.screen import look

WORDS = "<b>hard</b> & soft"


def write(app, xy, words, panel="regions"):
    app.click(xy, panel)
    app.type(panel, "Note", words)


def strokes(page):
    return [s for s in page.shapes if s.stroke == LIGHT.bad and s.size > 40]


@pytest.mark.parametrize("tool", ["Pointer", "Pen", "Arrow note", "Text note"])
def test_these_tools_leave_points_and_vectors_alone(app, tool):
    before = app.scene
    app.menu(tool)
    app.click((3, -3))
    app.drag(before.points.xy[0], (2, -2))
    app.drag((1, 2), (2, 2), "vectors")
    assert app.scene.dataset is before.dataset
    assert (app.scene.vectors, app.scene.view) == (before.vectors, before.view)
    app.menu(tool)
    app.click((-3, 2.5))
    assert len(app.scene.points) == 41


def test_notes_are_saved_and_exported_at_their_places(app):
    app.menu("Pen")
    app.drag((-3, 2), (-1, 2.5))
    app.menu("Arrow note")
    app.drag((2, -2), (1, -1))
    app.menu("Text note")
    write(app, (-1, -2.5), WORDS)
    app.save_as(path := app.folder / "noted.kviz")
    svg = app.folder / "f.svg"
    assert main(["render", str(path), "-o", str(svg)]) == 0
    page = Page(svg.read_bytes())
    (stroke,) = strokes(page)
    ends = page.plot.values(stroke.points[[0, -1]])
    np.testing.assert_allclose(ends, [(-3, 2), (-1, 2.5)], atol=0.03)
    heads = [s for s in page.shapes if s.fill == LIGHT.ink and len(s.corners) == 4]
    tips = [np.hypot(*(page.plot.values(head.corners) - (1, -1)).T).min() for head in heads]
    assert min(tips) < 0.03
    box = page.text(WORDS).box
    np.testing.assert_allclose(page.plot.values([box.left, box.centre[1]]), (-1, -2.5), atol=0.06)


def test_a_note_is_moved_changed_deleted_and_undone(app):
    app.menu("Text note")
    write(app, (-3, 2), "first")
    app.drag((-2.9, 2), (-1.9, 1))
    write(app, (-1.9, 1), "second")
    (note,) = app.scene.notes
    assert note.text == "second" and len(app.scene.points) == 40
    np.testing.assert_allclose(note.places, [(-2, 1)], atol=0.02)
    app.click((-1.9, 1), button=RIGHT)
    assert "second" not in look(app.figure()).words
    for expected in ("second", "first"):
        app.menu("Undo")
        assert expected in look(app.figure()).words


def test_escape_drops_what_was_typed(app):
    app.menu("Text note")
    app.click((-3, 2))
    box = app.control("regions", QLineEdit, "Note")
    QTest.keyClicks(box, "no")
    QTest.keyClick(box, Qt.Key.Key_Escape)
    app.settle()
    assert app.scene.notes == ()


def test_a_note_is_shown_only_on_the_axes_that_it_was_made_on(open_app, tmp_path):
    rows = np.random.default_rng(0).normal(size=(30, 3))
    table = tmp_path / "t.csv"
    table.write_text("a,b,c,class\n" + "".join(f"{a},{b},{c},{a > 0}\n" for a, b, c in rows))
    app = open_app(table, columns="all", x="a", y="b")
    app.menu("Text note")
    write(app, (0, 0), "here")
    assert "here" in look(app.figure()).words.split()
    app.choose("regions", "Plane", "Principal")
    assert "here" not in look(app.figure()).words.split()
