"""Opening a table of many columns in the window, ticking its inputs and editing its cells."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from kernelviz.analysis.faithfulness import with_plane_found
from kernelviz.analysis.fitting import FitCache
from kernelviz.app.dialogs.export import ExportDialog
from kernelviz.app.dialogs.table import TableDialog
from kernelviz.drawing.intents import Edit
from kernelviz.scene import edits, limits, steering
from tests.wide_table import INPUTS, LEFT_OUT, X, write


@pytest.fixture
def table(tmp_path):
    return write(tmp_path / "trees.csv")


def listed(chooser):
    tree = chooser.list.list
    items = map(tree.topLevelItem, range(tree.topLevelItemCount()))
    return {item.text(0): item for item in items if not item.isHidden()}


def untick(app, chooser, name):
    chooser.inputs.click()
    tree = chooser.list.list
    on_name = tree.visualItemRect(listed(chooser)[name]).center()
    QTest.mouseClick(tree.viewport(), Qt.MouseButton.LeftButton, pos=on_name)
    chooser.list.done.click()
    app.settle()


def shown_panels(app):
    return {name for name, panel in app.window.panels.items() if not panel.isHidden()}


def test_the_preview_ticks_all_and_says_why_not(app, table):
    app.open(table)
    dialog = app.dialog(TableDialog)
    chooser = dialog.columns
    assert chooser.inputs.text() == "4 of 8 inputs…"
    chooser.inputs.click()
    remarks = {name: item.text(1) for name, item in listed(chooser).items() if item.text(1)}
    assert remarks == LEFT_OUT | {"age": "2 missing", "species": "the label"}
    assert chooser.list.summary.text() == "4 inputs, 2 rows skipped"
    listed(chooser)["rings"].setCheckState(0, Qt.CheckState.Checked)
    assert chooser.list.summary.text() == "5 inputs, 16 rows skipped"
    QTest.keyClick(chooser.list, Qt.Key.Key_Escape)
    untick(app, chooser, "age")
    assert dialog.remark.text() == "60 points. 3 classes."
    dialog.accept()
    assert app.scene.problem.inputs == ("girth", "height", "lean")
    assert app.scene.kernel.gamma == 1 / 3


def test_a_label_that_was_not_guessed_brings_all_the_inputs(app, tmp_path):
    cells = dict(zip(INPUTS, X.T.tolist(), strict=True))
    cells = {"plot": ["north", "east", "west"] * 20} | cells
    app.open(write(tmp_path / "t.csv", cells))
    dialog = app.dialog(TableDialog)
    assert dialog.columns.y_axis.currentText() == "height"
    dialog.columns.label.activated.emit(dialog.columns.label.findText("plot"))
    app.settle()
    dialog.accept()
    assert list(app.scene.problem.inputs) == INPUTS


def test_search_all_and_none_make_one_undo_step(open_app, table):
    app = open_app(table)
    chooser = app.panel("regions").columns
    chooser.inputs.click()
    chooser.list.tick_none.click()
    assert not chooser.list.done.isEnabled()
    QTest.keyClicks(chooser.list.search, "H")
    assert list(listed(chooser)) == ["girth", "height"]
    chooser.list.tick_all.click()
    QTest.keyClick(chooser.list.search, Qt.Key.Key_Return)
    app.settle()
    assert app.scene.points.xy.tolist() == X[:, :2].tolist()
    assert chooser.y_axis.isVisible() and chooser.y_axis.currentText() == "height"
    app.menu("Undo")
    assert list(app.scene.problem.inputs) == INPUTS and not chooser.y_axis.isVisible()


def test_the_label_and_the_target_are_never_inputs(open_app, table):
    app = open_app(table, columns="girth,height,lean,fold")
    app.choose("regions", "Column for label", "fold")
    assert app.scene.problem.inputs == ("girth", "height", "lean")
    app.choose("regions", "Column for label", "(none: regression)")
    assert (app.scene.problem.inputs, app.scene.roles.target) == (
        ("girth", "height", "lean"),
        "fold",
    )
    app.choose("regions", "Column for target", "girth")
    assert app.scene.problem.inputs == ("height", "lean", "fold")
    assert app.scene.problem.targets.tolist() == X[:, 0].tolist()
    app.choose("regions", "Column for label", "species")
    assert not app.panel("regions").columns.target.isVisible()


def test_edits_the_split_and_the_scale_outlast_saving_and_other_columns(open_app, table, tmp_path):
    app = open_app(table, scale="none")
    model = app.panel("points").model
    titles = [model.headerData(j, Qt.Orientation.Horizontal) for j in range(model.columnCount())]
    assert titles == ["species", *INPUTS]
    assert [model.headerData(i, Qt.Orientation.Vertical) for i in range(3, 6)] == [4, 6, 7]
    assert float(model.data(model.index(4, 4), Qt.ItemDataRole.EditRole)) == X[5, 3]
    model.setData(model.index(4, 4), "0.75")
    model.setData(model.index(4, 0), "ash")
    app.document.apply(Edit("Hold out", lambda scene: edits.hold_out(scene, 0.25)))
    held_out = app.scene.records.ids[app.scene.records.held_out].tolist()
    app.save_as(tmp_path / "trees.kviz")

    again = open_app(tmp_path / "trees.kviz")
    untick(again, again.panel("regions").columns, "age")
    scene = again.scene
    expected = X[:, [0, 1, 3]]
    expected[5, 2] = 0.75
    np.testing.assert_array_equal(scene.problem.rows, expected)
    assert scene.classes[scene.records.labels[5]].name == "ash"
    assert scene.records.ids[scene.records.held_out].tolist() == held_out
    assert scene.scaling.name == "none"


@pytest.mark.parametrize("way", ["argument", "open", "paste"])
def test_a_table_has_its_own_layout_and_a_click_adds_no_point(open_app, table, way):
    first = open_app()
    first.menu("Kernels layout")
    own = shown_panels(first)
    first.window.shut_down()

    app = open_app(table) if way == "argument" else open_app()
    if way == "open":
        app.open(table)
    elif way == "paste":
        QApplication.clipboard().setText(table.read_text())
        app.menu("Paste table")
    if way != "argument":
        app.dialog(TableDialog).accept()
        app.settle()
    assert shown_panels(app) == {"points", "explain", "regions", "model"}
    view = app.scene.view
    app.click((view.left + view.width / 50, view.centre[1]))
    assert len(app.scene.points) == 58
    app.window.shut_down()
    assert shown_panels(open_app()) == own


def test_an_example_after_a_table_has_the_usual_layout_tool_and_kernel(open_app, table):
    app = open_app(table)
    app.window.filing.example("moons")
    app.settle()
    assert shown_panels(app) == {"vectors", "regions", "model"}
    assert (app.document.focus.tool, str(app.scene.kernel)) == ("place", "rbf(gamma=2)")


def test_too_many_values_offer_a_sample(app, table, monkeypatch):
    monkeypatch.setattr(limits, "MAX_CELLS", 4 * 40)
    app.open(table)
    app.dialog(TableDialog).accept()
    assert app.scene.problem.rows.shape == (40, 4)


def test_exports_wait_for_the_plane_that_is_sought(open_app, table):
    app = open_app(table, method="svm", plane="pca")

    def seek():
        app.document.apply(Edit("Plane", lambda s: steering.seeking(steering.principal(s))))
        return with_plane_found(app.scene, FitCache()).points.xy

    app.panel("regions").close()  # so that only the export searches
    found = seek()
    app.window.exporting.figure("regions")
    app.settle()
    assert app.dialog(ExportDialog).export().scene.points.xy == pytest.approx(found)
