"""From mouse and keys on the canvas through to its pixels."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit, QSlider, QTableView

import kernelviz as kv
from kernelviz.app.dialogs.classes import ClassesDialog
from kernelviz.drawing.markers import Marker
from tests.data import public, two_blobs
from tests.driver import RIGHT, SHIFT


def on_points(open_app, X, y, kernel=None, method=None):
    return open_app(kv.load(X, y, kernel=kernel, method=method).source)


def test_the_first_launch_has_two_blobs_classified(app):
    assert {n for n, p in app.window.panels.items() if p.is_seen} == {"vectors", "regions", "model"}
    np.testing.assert_allclose(app.scene.points.xy, two_blobs()[0])
    assert app.figure("model").summary.value.statistics == {"train_errors": 4}
    assert (app.class_shown_at((2.4, 0.1)), app.class_shown_at((-2.6, -0.7))) == (0, 1)


def test_the_picture_is_the_model_at_every_screen_pixel(app):
    plot = app.figure().canvas.plot
    xs, ys = plot.box.pixel_centres(int(plot.area.width()), int(plot.area.height()))
    assert (app.picture.labels == kv.fit(*two_blobs()).regions(xs, ys)).all()
    assert plot.unit[0] == pytest.approx(plot.unit[1])


def test_clicks_add_points_and_the_regions_move(app):
    view = app.scene.view
    assert app.class_shown_at((3.2, -2.7)) == 0
    app.click((3, -3), modifiers=SHIFT)
    app.keys("3")
    app.click((-3, 3))
    assert app.scene.points.labels[-2:].tolist() == [1, 2]
    np.testing.assert_allclose(app.scene.points.xy[-2:], [(3, -3), (-3, 3)])
    assert app.class_shown_at((-2.7, 2.7)) == 2
    assert app.scene.view == view


def test_a_drag_is_one_step_and_the_regions_follow_it(app):
    start, seen = app.scene, []
    path = np.linspace(app.at(start.points.xy[3]), app.at((-3, 3)), 5)
    app.stroke(path, between=lambda: (app.settle(), seen.append(app.picture.labels)))
    assert all((a != b).any() for a, b in zip(seen, seen[1:], strict=False))  # noqa: RUF007
    assert app.scene.points.xy[3] == pytest.approx((-3, 3))
    app.menu("Undo")
    assert app.scene == start
    app.menu("Redo")
    assert app.scene.points.xy[3] == pytest.approx((-3, 3))


def test_right_click_deletes(app):
    app.click(app.scene.points.xy[3], button=RIGHT)
    np.testing.assert_allclose(app.scene.points.xy, np.delete(two_blobs()[0], 3, axis=0))


def test_zoom_and_pan_reuse_the_fit_and_are_not_edits(app):
    fitted, at = app.picture.fit, app.at((1, 1))
    app.wheel(at, 3)
    app.settle()
    assert app.at((1, 1)) == pytest.approx(at)
    assert app.scene.view.width < 6
    app.drag((2, -1.5), (1, -1))
    assert app.at((1, 1))[0] < at[0] - 50
    assert app.picture.fit is fitted
    assert app.picture.box == app.figure().canvas.plot.box
    assert not app.window.isWindowModified()


def test_clear_while_zoomed_in_clears_everything(app):
    app.wheel(app.at((0, 0)), 12)
    app.menu("Clear all points")
    assert len(app.scene.points) == 0
    assert "No points" in app.figure().picture.notice


def test_one_class_is_a_sentence_and_never_a_stale_picture(app):
    app.menu("Select all")
    app.keys("L")
    assert "only one class" in app.figure().picture.notice
    assert not app.figure().canvas.image.isVisible()
    app.hover(app.at((0, 0)))
    assert app.figure().canvas.readout(np.zeros(2)) == ""


def test_an_emptied_class_leaves_the_others_their_colours(open_app):
    app = on_points(open_app, [[-2, 0], [0, 0], [2, 0]], ["a", "b", "c"])
    app.click((-2, 0), button=RIGHT)
    assert [app.class_shown_at((x, 0.7)) for x in (-0.3, 2.2)] == [1, 2]
    assert app.figure().canvas.readout(np.array([2, 0.7])) == "c"


def test_an_asymmetric_scene_is_neither_transposed_nor_flipped(open_app):
    app = on_points(open_app, [[0, 0], [3, 0.5], [0.5, 2]], [0, 1, 2])
    assert [app.class_shown_at(xy) for xy in [(0.3, 0.3), (2.7, 0.2), (0.2, 1.8)]] == [0, 1, 2]
    vertices = np.concatenate(app.picture.boundary)
    nearest = np.sort(np.linalg.norm(vertices[:, None] - app.scene.points.xy, axis=2), axis=1)
    assert (nearest[:, 1] - nearest[:, 0]).max() < 2 * app.figure().canvas.plot.unit[0]


def test_the_grid_is_sized_in_pixels(open_app):
    app = on_points(open_app, [[0, 0], [6000, 6000]], [0, 1])
    area = app.figure().canvas.plot.area
    assert app.picture.labels.shape == (area.height(), area.width())


def test_31_classes_each_have_their_own_colour(open_app):
    app = open_app(public("D31.txt"), kernel="rbf(gamma=10)")
    scene, picture = app.scene, app.picture
    assert len({c.colour for c in scene.classes}) == 31
    for label in range(31):
        centre = scene.points.xy[scene.points.labels == label].mean(axis=0)
        column, row = (centre - picture.box[::2]) / app.figure().canvas.plot.unit
        word = int(picture.pixels[::-1][int(row), int(column)])
        shown = np.array([word >> shift & 255 for shift in (16, 8, 0)]) * 255 / (word >> 24)
        own = bytes.fromhex(Marker.of(scene, label, app.figure().theme).colour[1:])
        assert shown == pytest.approx([*own], abs=6)


def test_a_slider_drag_is_one_step(app):
    slider = app.control("model", QSlider, "rbf gamma")
    slider.setSliderDown(True)
    for position in (250, 300, 400):
        slider.setValue(position)
    slider.setSliderDown(False)
    app.settle()
    assert str(app.picture.fit.problem.kernel) == "rbf(gamma=100)"
    app.menu("Undo")
    assert str(app.scene.kernel) == app.control("model", QLineEdit, "Kernel text").text()
    assert str(app.scene.kernel) == "rbf(gamma=0.5)"


@pytest.mark.parametrize(("text", "says"), [("-1", "gamma must be"), ("abc", "not a number")])
def test_a_bad_number_is_refused(app, text, says):
    app.type("model", "rbf gamma", text)
    assert says in app.message
    assert app.control("model", QLineEdit, "rbf gamma").text() == "0.5"


def test_a_mistyped_kernel_leaves_the_last_good_one(app):
    app.type("model", "Kernel text", "rbf(gamma=2) + 0.1*linear")
    app.type("model", "constant weight", "0,5")
    app.type("model", "Kernel text", "exp(-nrom(x-y))")
    assert str(app.scene.kernel) == "rbf(gamma=2) + 0.5*linear"
    assert "did you mean norm" in app.panel("model").text.complaint.text()


def test_brush_eraser_and_box_are_one_step_each(app):
    scenes = [app.scene]
    app.keys("B", "2")
    app.drag((-3, 3), (-1, 3))
    assert (app.scene.points.labels[40:] == 1).all() and len(app.scene.points) > 45
    scenes.append(app.scene)
    app.keys("S")
    app.drag((0, 3.9), (3.9, 0))
    chosen = app.document.focus.selected_in(app.scene)
    assert set(chosen) == set(np.flatnonzero((app.scene.points.xy > 0).all(axis=1)))
    app.drag(app.scene.points.xy[chosen[0]], app.scene.points.xy[chosen[0]] + (0.5, 0))
    assert app.scene.points.xy[chosen] == pytest.approx(scenes[-1].points.xy[chosen] + (0.5, 0))
    scenes.append(app.scene)
    app.keys("E")
    app.drag((-1.5, -1.2), (-0.5, -1.2))
    assert len(app.scene.points) < len(scenes[-1].points) - 3
    for scene in reversed(scenes):
        app.menu("Undo")
        assert app.scene == scene


def test_points_can_be_placed_nudged_and_deleted_by_keyboard(app):
    unit = app.figure().canvas.plot.unit[0]
    app.keys("Right", "Right", "Up", "Return", "PageUp", "Left")
    assert app.scene.points.xy[40] == pytest.approx((10 * unit, 10 * unit))
    app.keys("Delete")
    assert len(app.scene.points) == 40


def test_the_table_edits_and_shares_the_selection(app):
    table = app.control("points", QTableView, "Points table")
    app.click(app.scene.points.xy[3])
    assert [index.row() for index in table.selectionModel().selectedRows()] == [3]
    table.setFocus()
    table.setCurrentIndex(table.model().index(5, 1))
    assert app.document.focus.selected_in(app.scene).tolist() == [5]
    QTest.keyClick(table, Qt.Key.Key_2)
    QTest.keyClicks(editor := table.findChild(QLineEdit), ".5")
    QTest.keyClick(editor, Qt.Key.Key_Return)
    app.settle()
    assert app.scene.points.xy[5, 1] == 2.5
    table.model().setData(table.model().index(5, 2), "a<b")
    assert app.scene.classes[app.scene.points.labels[5]].name == "a<b"


def test_a_class_name_stays_text(app):
    app.menu("Rename and recolour classes")
    box = app.dialog(ClassesDialog).names[0]
    box.setText("<b>&x")
    box.editingFinished.emit()
    assert app.scene.classes[0].name == "<b>&x"
    assert "&lt;b&gt;&amp;x" in app.window.menus.toolbar.swatches.buttons[0].toolTip()
