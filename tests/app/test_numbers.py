"""Numbers in boxes and in the points table: as typed, and as shown."""

import json

import numpy as np
import pytest
from PySide6.QtWidgets import QLineEdit

from kernelviz.drawing.intents import Edit
from kernelviz.files.scene_file import dumps
from kernelviz.files.sources import Source
from kernelviz.scene import edits
from kernelviz.scene.points import Points
from kernelviz.scene.scene import Scene


def test_a_box_and_the_table_read_numbers_as_a_tables_cells_are_read(app):
    model = app.panel("points").model
    readings = {"0,3": 0.3, "1.250": 1.25, "1,250.5": 1250.5, "1.250,5": 1250.5, "0,250": 0.25}
    for text, value in (readings | {"1,250,000": 1.25e6, " 2e-3": 0.002}).items():
        app.type("vectors", "x1", text, wait=False)
        model.setData(model.index(0, 0), text)
        assert app.scene.vectors.x[0] == app.scene.points.xy[0, 0] == value
    for text, reason in (
        ("1,250", "could be a decimal or thousands"),
        ("1_0", "is not a number"),
        ("nan", "is not a finite number"),
    ):
        before = app.scene
        app.type("vectors", "x1", text, wait=False)
        assert app.message.startswith(f"“{text}” {reason}")
        assert app.control("vectors", QLineEdit, "x1").text() == "0.002"
        app.window.toast.clear()
        model.setData(model.index(0, 0), text)
        assert app.message.startswith(f"“{text}” {reason}")
        assert app.scene is before


def fits(text, widget, width):
    return widget.fontMetrics().horizontalAdvance(text) + 6 <= width


def test_a_box_shows_a_typed_number_whole(app):
    for panel, name, texts in (
        ("explain", "Probe x", ["2030.37", "-1234567.891", "1700000000000001"]),
        ("vectors", "y2", ["0.99999", "-1.2345678e-09"]),
        ("model", "rbf gamma", ["1.0000001", "123456.789"]),
    ):
        for text in texts:
            app.type(panel, name, text)
            box = app.control(panel, QLineEdit, name)
            assert box.text() == text
            app.settle()  # a wider box takes a turn of the event loop for each layout around it
            assert fits(text, box, box.visibleRegion().boundingRect().width()), text


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (1 / 3, "0.3333"),
        (0.1 + 0.2, "0.3"),
        (1 - 1e-5 / 3, "0.999997"),
        (2030 + 1 / 3, "2030.333"),
        (2030 + 1e-4 / 3, "2030.00003"),
        (-1e-9 / 3, "-3.333e-10"),
    ],
)
def test_a_computed_number_never_looks_rounder_than_it_is(app, value, text):
    app.document.apply(Edit("Move", lambda scene: edits.set_vectors(scene, x=(value, 1.0))))
    assert app.control("vectors", QLineEdit, "x1").text() == text


def test_the_table_tells_close_points_apart_and_cuts_none_short(open_app):
    xy = np.random.default_rng(0).random((12, 2)) * (1e-3, 1e5) + (2030, 1.7e12)
    app = open_app(Source(edits.with_data(Scene(), Points.of(xy), ["A"], ("x", "y", ""))))
    panel = app.panel("points")
    panel.table.grab()
    app.settle()
    for column in (0, 1):
        texts = [panel.model.index(row, column).data().strip() for row in range(12)]
        errors = np.array(texts, float) - xy[:, column]
        assert np.abs(errors).max() < 1e-4 * np.ptp(xy[:, column])
        assert all(fits(text, panel.table, panel.table.columnWidth(column)) for text in texts)


def test_a_scene_that_overflows_is_one_sentence_and_no_edit_can_make_one(app, tmp_path):
    saved = json.loads(dumps(app.scene))
    saved["scaling"]["columns"] = {"x₁": {"spread": 1e-320}}
    (tmp_path / "bad.kviz").write_text(json.dumps(saved))
    before = app.scene
    app.open(tmp_path / "bad.kviz")
    assert "bad.kviz" in app.message and "overflows" in app.message
    assert app.scene is before

    tiny = Points.of(app.scene.points.xy * 1e-90, app.scene.points.labels)
    app.document.open(Source(edits.with_data(Scene(), tiny, ["A", "B"], ("x", "y", ""))))
    app.type("explain", "Probe x", "1e100")
    assert app.message.startswith("The probe overflows")
    assert abs(app.scene.probe[0]) < 1e-89
