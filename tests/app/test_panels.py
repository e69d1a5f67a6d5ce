import threading

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QLineEdit,
    QPushButton,
    QSlider,
)
from scipy.spatial.distance import cdist

from kernelviz.analysis.inner_product import geometry
from kernelviz.analysis.tuning import TuningRequest
from kernelviz.app.layouts import LAYOUTS
from kernelviz.maths.interrupt import checkpoint
from kernelviz.maths.methods import METHODS
from kernelviz.panels.registry import FIGURES
from tests.data import public, two_blobs
from tests.driver import LEFT, NONE, PLAIN
from tests.seen.screen import look


def test_dragging_a_tip_snaps_to_an_exact_right_angle(app):
    app.type("vectors", "x1", 2.9)
    app.drag((1, 2), (-0.66, 1.87), "vectors")
    assert geometry(app.scene).relation == "orthogonal"
    app.control("vectors", QAbstractButton, "Snap").click()
    app.drag(app.scene.vectors.y, (-0.9, 2.5), "vectors")
    assert app.scene.vectors.y == pytest.approx((-0.9, 2.5), abs=0.01)
    assert app.control("vectors", QLineEdit, "y1").text() == "-0.9"
    app.keys("X", "Right", name="vectors")
    assert app.scene.vectors.x == (3, 1)


def test_y_and_the_marker_on_the_curve_move_each_other(app):
    app.choose("vectors", "Figure", "Cauchy–Schwarz")
    app.stroke([app.figure("vectors").side.pixels((-89, 0))], "vectors")
    assert app.scene.vectors.y == pytest.approx(np.sqrt(0.5) * np.array([1, -3]))
    app.drag(app.scene.vectors.y, (1.5, 0.5), "vectors")
    assert geometry(app.scene).relation == "parallel"
    assert geometry(app.scene).norm_y == pytest.approx(np.sqrt(5))


def open_everything(app):
    for name in FIGURES:
        app.window.panels[name].setFloating(True)
        app.window.panels[name].show()
        app.window.panels[name].resize(520, 460)
    app.settle()


def test_dragging_one_point_updates_every_open_panel(app):
    app.choose("model", "Kernel", "Polynomial")
    open_everything(app)
    names = FIGURES.keys() - {"vectors", "model"}
    before = {name: app.figure(name).grab().toImage() for name in names}
    app.drag(app.scene.points.xy[3], (-2, -2))
    assert [name for name in names if app.figure(name).grab().toImage() == before[name]] == []
    assert app.figure("model").summary.value.fit.problem == app.scene.problem


def typed_kernel(P, Q):
    """exp(−‖x − y‖²)(1 + x·y), which is what Typed formula starts from."""
    return np.exp(-cdist(P, Q, "sqeuclidean")) * (1 + P @ Q.T)


@pytest.mark.parametrize("method", [kind for kind in METHODS.values() if kind.has_expansion])
def test_every_panel_shows_every_method_with_a_typed_kernel(app, method):
    app.choose("model", "Kernel", "Typed formula")
    app.choose("model", "Method", method.title)
    app.type("explain", "Probe x", 0.7)
    open_everything(app)
    assert app.picture.fit.problem.method == method()
    inputs = 1 if method.task == "regression" else 2
    X = two_blobs()[0][:, :inputs]
    K = typed_kernel(X, X)

    gram = app.figure("gram").feed.value
    assert gram.order.tolist() == [*range(40)]
    assert gram.matrices[0].values == pytest.approx(K)
    assert gram.matrices[0].eigenvalues == pytest.approx(np.linalg.eigvalsh(K)[::-1], abs=1e-9)

    dual = app.figure("dual").feed.value
    assert dual.fit.problem.method == method()
    assert pytest.approx(K) == dual.K and dual.Phi is None

    # The terms that `explain` lists are those of the weights that `dual` shows.
    explained = app.figure("explain").feed.value.explanation
    likeness = typed_kernel(np.array([[0.7, 0.0]])[:, :inputs], X)[0]
    assert explained.kernel_values == pytest.approx(likeness[explained.leaders])
    assert np.abs(explained.weights) == pytest.approx(np.abs(dual.a[explained.leaders]))
    terms = explained.weights @ likeness[explained.leaders] + explained.rest
    assert terms + explained.bias == pytest.approx(explained.total)

    # A point's height is the length of its shadow on w = Σ aₙ φ(xₙ).
    heights = app.figure("features").feed.value.lifted[:, 2]
    shadows = K @ dual.a / np.sqrt(dual.a @ K @ dual.a)
    assert heights - heights.mean() == pytest.approx(shadows - shadows.mean(), abs=1e-6)


def test_a_hidden_panel_costs_nothing(app):
    figure = app.figure("gram")
    app.menu("Gram matrix panel")
    app.click((3, 3))
    assert figure.feed.value is None
    assert len(figure.current.points) == 40
    app.menu("Gram matrix panel")
    assert len(figure.feed.value.order) == 41


def test_a_gram_cell_marks_its_points(app):
    square = app.figure("gram").squares[0]
    cell = square.width() / 40
    app.hover((square.left() + 25.5 * cell, square.top() + 3.5 * cell), "gram")
    assert app.scene.points.indexes_of(app.document.focus.marked).tolist() == [3, 25]


def test_the_probe_is_dragged_on_the_canvas(app):
    app.panel("explain")
    app.drag((0, 0), (-1, -1))
    terms = app.figure("explain").feed.value.explanation.distance_terms
    assert terms.sum(axis=0) == pytest.approx([1.198465194, 0.338557423])
    assert len(app.scene.points) == 40


def test_compare_shades_disagreement_and_edits_the_same_points(app):
    app.menu("Pin for comparison")
    app.choose("model", "Kernel", "Linear")
    app.click((3, -3), "compare")
    comparison = app.figure("compare").comparison.value
    first, second = (picture.labels for picture in comparison.pictures)
    assert len(app.scene.points) == 41
    assert ((comparison.disagreement.pixels[::-1] != 0) == (first != second)).all()
    assert 0 < comparison.disagreement.share < 0.5


def test_tuning_separates_the_spirals(open_app):
    app = open_app(public("spiral.txt"), method="ridge")
    landscape = app.figure("tuning").landscape
    app.control("tuning", QPushButton, "Use best").click()
    app.settle()
    assert app.picture.statistics == {"train_errors": 0}
    app.stroke([app.figure("tuning").plot.pixels((0, 12))], "tuning")
    app.settle()
    assert str(app.scene.setting) == "ridge(lam=100) · rbf(gamma=0.01)"
    assert app.figure("tuning").landscape is landscape


def test_tuning_can_be_stopped_and_restarted(open_app, monkeypatch):
    search = TuningRequest.stages
    may_finish = threading.Event()

    def held_after_a_start(request, fits):
        for landscape in search(request, fits):
            yield landscape
            while landscape.done and not may_finish.wait(0.01):
                checkpoint()

    monkeypatch.setattr(TuningRequest, "stages", held_after_a_start)
    app = open_app(method="svm")
    app.window.workspace.reveal("tuning")
    panel = app.window.panels["tuning"]
    app.until(lambda: panel.is_built and panel.figure.landscape and panel.figure.landscape.done)
    panel.stop.click()
    may_finish.set()
    app.settle()
    assert panel.figure.landscape.done < 81
    assert panel.stop.text() == "Restart"
    panel.stop.click()
    app.settle()
    assert panel.figure.landscape.done == 81
    assert (panel.figure.landscape.errors == TuningRequest.of(app.scene).final().errors).all()
    assert panel.stop.text() == "Stop" and not panel.stop.isEnabled()


def test_pressing_a_sliders_groove_goes_there_in_one_step(app):
    slider = app.control("model", QSlider, "rbf gamma")
    QTest.mouseClick(slider, LEFT, pos=QPoint(slider.width() - 2, slider.height() // 2))
    assert (app.scene.kernel.gamma, len(app.document.own.history.past)) == (100, 1)


def test_a_length_can_be_set_in_the_files_units(open_app):
    app = open_app(public("mcycle.csv"), kernel="matern")
    app.type("model", "matern length in the file's units", 5)
    assert app.scene.kernel.length * app.scene.points.xy[:, 0].std() == pytest.approx(5)


def test_layouts_fit_a_small_screen_and_are_remembered(open_app):
    app = open_app()
    for name, columns in LAYOUTS.items():
        app.menu(f"{name} layout")
        seen = {name for name, panel in app.window.panels.items() if panel.is_seen}
        assert seen == {column.split("+")[0] for column in columns}
        assert app.window.size().toTuple() == (1280, 690)
    app.window.shut_down()
    again = open_app()
    assert {name for name, panel in again.window.panels.items() if not panel.isHidden()} == {
        "tuning",
        "regions",
        "compare",
        "model",
    }
    again.menu("Reset layout")
    assert again.window.panels["vectors"].is_seen and not again.window.panels["tuning"].is_seen


def test_damaged_settings_do_not_stop_a_launch(open_app, tmp_path):
    (tmp_path / "profile").mkdir()
    junk = b"[General]\nlayout=@ByteArray(\\0\\0\\0\\xff\\0\\0\\0\\0\\xfd)\ngeometry=7\n\xff["
    (tmp_path / "profile" / "settings.ini").write_bytes(junk)
    assert open_app().window.panels["regions"].is_seen


def test_dark_theme_and_presentation_mode(app):
    app.menu("Dark")
    assert app.figure().grab().toImage().pixelColor(2, 2).lightness() < 50
    app.menu("Presentation mode")
    assert app.window.isFullScreen() and app.figure().theme.scale > 1
    assert app.picture.is_exact
    app.menu("Presentation mode")
    app.menu("Light")
    assert app.figure().grab().toImage().pixelColor(2, 2).lightness() == 255


def test_every_control_has_a_name_and_a_tooltip(app):
    open_everything(app)
    for kind in (QComboBox, QLineEdit, QSlider, QPushButton):
        for widget in app.window.findChildren(kind):
            assert not widget.isVisible() or (widget.accessibleName() and widget.toolTip())


def test_a_curves_points_have_no_column_of_classes(open_app):
    model = open_app("example:noisy-sine").panel("points").model
    titles = [model.headerData(j, Qt.Orientation.Horizontal) for j in range(model.columnCount())]
    assert titles == ["x", "t"]


def test_the_wheel_scrolls_the_model_panel_and_changes_no_box(app):
    before = app.scene
    for widget in (app.figure("model").viewport(), app.control("model", QComboBox, "Method")):
        at = QPointF(5, 5)
        event = QWheelEvent(at, at, QPoint(), QPoint(0, -120), NONE, PLAIN, Qt.NoScrollPhase, False)
        QApplication.sendEvent(widget, event)
        assert not event.isAccepted()
    assert app.scene is before


def test_a_model_is_called_not_pinned_until_it_is(app):
    app.menu("Pin for comparison")
    app.choose("model", "Kernel", "Linear")
    assert "not pinned" in look(app.figure("compare")).words
    app.menu("Pin for comparison")
    assert "not pinned" not in look(app.figure("compare")).words
