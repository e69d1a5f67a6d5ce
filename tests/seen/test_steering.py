"""The canvas as a plane through many columns, against scikit-learn."""

import re
from itertools import combinations

import numpy as np
import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QComboBox, QPushButton, QSlider
from pytest import approx
from sklearn.datasets import load_digits, load_wine
from sklearn.kernel_ridge import KernelRidge
from sklearn.svm import SVC

from kernelviz.cli import main
from kernelviz.drawing import turn
from kernelviz.drawing.intents import Edit
from kernelviz.files.scene_file import load_scene
from kernelviz.maths import planes
from kernelviz.maths.interrupt import checkpoint
from kernelviz.scene import edits, steering
from tests.driver import LEFT, NONE, pump, send_mouse
from tests.seen.page import NEAR, Page, tint_of
from tests.seen.screen import hover, look
from tests.seen.svg import Box

WINE = load_wine()
X, Y, NAMES = WINE.data, WINE.target, WINE.feature_names
CLASSES = ["ash tree", "birch", "cedar"]
Z = (X - X.mean(axis=0)) / X.std(axis=0)
PEER = SVC(gamma=1 / 13, break_ties=True).fit(Z, Y)


def write_table(path, names, rows, labels):
    lines = [",".join([*names, "class"])]
    lines += [",".join([*map(str, row), label]) for row, label in zip(rows, labels, strict=True)]
    path.write_text("\n".join(lines))
    return path


@pytest.fixture
def table(tmp_path):
    return write_table(tmp_path / "wine.csv", NAMES, X, [CLASSES[k] for k in Y])


@pytest.fixture
def wine(open_app, table):
    app = open_app(table, method="svm")
    app.window.workspace.arrange(["regions"])
    app.settle()
    return app


def plane_of(scene):
    """The origin and the axes of a slanted plane in standard units, from its saved numbers."""
    plane = scene.plane
    origin, u, v = ([each[name] for name in NAMES] for each in (plane.through, plane.u, plane.v))
    return (origin - X.mean(axis=0)) / X.std(axis=0), np.array([u, v])


def shadows_of(scene):
    origin, basis = plane_of(scene)
    return (Z - origin) @ basis.T


def predicted_on(scene, xy, peer=PEER):
    origin, basis = plane_of(scene)
    return peer.predict(origin + xy @ basis)


def exported(source, *flags):
    output = source.with_suffix(".svg")
    assert main(["render", str(source), "-o", str(output), "--dpi", "96", *flags]) == 0
    return Page(output.read_bytes())


def framed_pixels(page):
    squares = [s for s in page.shapes if s.is_rectangle and not s.fill and s.size < 30]
    return [s.centre for s in squares if page.plot.frame.holds(s.centre)]


def assert_true_picture(app):
    """The colours, the points and the sentence all belong to the scene's plane."""
    page, scene = look(app.figure()), app.scene
    picture = app.picture
    xs, ys = picture.box.pixel_centres(*picture.labels.shape[::-1])
    grid = np.stack(np.meshgrid(xs[::12], ys[::12]), axis=-1).reshape(-1, 2)
    assert np.mean(picture.labels[::12, ::12].ravel() != predicted_on(scene, grid)) < 2e-3
    shadows = shadows_of(scene)
    assert app.figure().canvas.points.xy == approx(shadows)
    misplaced = np.sum(predicted_on(scene, shadows) != PEER.predict(Z))
    assert (f"{misplaced} of 178 points" if misplaced else "all 178 points") in page.words


def choose_now(app, text):
    """With no wait for the turn."""
    combo = app.control("regions", QComboBox, "Plane")
    combo.activated.emit(combo.findText(text))
    pump()


def test_the_window_finds_the_best_plane_and_then_holds_it_still(wine):
    assert "Most faithful plane, in 13 columns" in look(wine.figure()).words
    assert_true_picture(wine)
    assert not wine.document.shown.is_modified
    plane = wine.scene.plane
    wine.document.apply(Edit("C", lambda scene: edits.use_text(scene, None, "svm(C=0.3)")))
    wine.settle()
    assert wine.scene.plane == plane
    wine.control("regions", QPushButton, "Find best").click()
    wine.settle()
    assert wine.scene.plane.u != plane.u


def test_two_columns_have_no_plane_controls(app):
    combos = app.panel("regions").findChildren(QComboBox)
    assert [combo for combo in combos if combo.isVisible()] == []
    assert "faithful" not in look(app.figure()).words


def test_stop_leaves_the_stand_in_under_its_own_name(wine, monkeypatch):
    def for_ever(*_):
        while True:
            checkpoint()

    wine.choose("regions", "Plane", "Principal")
    monkeypatch.setattr(planes._Search, "run", for_ever)
    choose_now(wine, "Most faithful")
    assert re.search("Principal plane, in 13 columns .* Looking", look(wine.figure()).words)
    wine.menu("Stop")
    assert "Looking" not in look(wine.figure()).words
    assert wine.control("regions", QComboBox, "Plane").currentText() == "Principal"


def test_an_export_marks_the_misplaced_fades_the_far_and_names_the_arrows(table):
    page = exported(table, "--method", "svm", "--plane", "pca")
    basis = np.linalg.svd(Z, full_matrices=False)[2][:2]
    basis *= np.sign(basis[[0, 1], np.abs(basis).argmax(axis=1)])[:, None]
    shadows = Z @ basis.T
    misplaced = PEER.predict(shadows @ basis) != PEER.predict(Z)
    assert "Principal plane, in 13 columns" in page.words
    assert page.says("#% faithful: # of # points are misplaced", 0.1) == [
        100 * (1 - misplaced.mean()),
        misplaced.sum(),
        178,
    ]
    pixels = page.plot.pixels(shadows)
    framed = sorted(np.hypot(*(pixels - at).T).argmin() for at in framed_pixels(page))
    assert framed == list(np.flatnonzero(misplaced))
    assert page.key("misplaced")

    by_distance = np.linalg.norm(Z - shadows @ basis, axis=1).argsort()
    opacities = [page.marker_at(pixels[n]).body.opacity for n in by_distance[[0, 120, -1]]]
    assert opacities[0] > opacities[1] > opacities[2] > 0.45

    largest = np.abs(basis[0]).argmax()
    assert f"u = {basis[0, largest]:.2f}·{NAMES[largest]}" in page.words
    names = [text for text in page.texts_in(page.plot.frame) if text.words in NAMES]
    assert NAMES[np.linalg.norm(basis, axis=0).argmax()] in [text.words for text in names]
    assert len(names) >= 9
    for a, b in combinations(names, 2):
        gap = np.abs(np.subtract(a.box.centre, b.box.centre))
        assert gap[1] > 10 or gap[0] > (a.box.width + b.box.width) / 2


def test_an_arrow_follows_the_mouse_and_the_picture_stays_on_the_points_plane(wine):
    figure = wine.figure()
    compass = figure.steerer.compass
    start = compass.tips(wine.scene)[0]
    end = compass.centre + np.array([-20, 15])

    def check_frame():
        for _ in range(3):
            pump()
            if picture := figure.canvas.picture:
                assert picture.fit.problem.points.xy == approx(figure.canvas.points.xy)

    wine.stroke(np.linspace(start, end, 8), between=check_frame)
    wine.settle()
    basis = plane_of(wine.scene)[1]
    assert basis[:, compass.columns[0]] * compass.unit == approx([-20, -15])
    assert basis @ basis.T == approx(np.eye(2))
    assert "Plane turned by hand" in look(figure).words
    assert_true_picture(wine)
    assert wine.document.shown.history.past == []


def test_the_keyboard_moves_an_arrow(wine):
    before = plane_of(wine.scene)[1]
    second = np.linalg.norm(before, axis=0).argsort()[-2]
    wine.keys("C", "C", "Up", "Up")
    across, up = (plane_of(wine.scene)[1] - before)[:, second]
    assert across == approx(0)
    assert up > 0.05
    plane = wine.scene.plane
    wine.keys("Escape", "Up")
    assert wine.scene.plane == plane


def test_in_mid_turn_the_picture_is_withheld_and_saves_and_edits_use_the_end(wine, monkeypatch):
    monkeypatch.setattr(turn, "TURN_SECONDS", 1e4)
    before = shadows_of(wine.scene)
    choose_now(wine, "Principal")
    wine.until(lambda: not wine.window.scheduler.is_busy())
    canvas = wine.figure().canvas
    assert canvas.picture is None
    assert canvas.points.xy - canvas.points.xy[0] == approx(before - before[0], abs=1e-2)

    wine.path_to_choose = wine.folder / "turning.kviz"
    wine.window.menus.actions["Save as"].trigger()
    wine.until(lambda: not wine.window.scheduler.is_busy())
    assert load_scene(wine.path_to_choose).plane.kind == "principal"
    wine.stroke([canvas.plot.area.center().toTuple()], button=NONE)
    assert not wine.is_turning
    assert_true_picture(wine)


def test_two_columns_and_the_slider_of_another(wine):
    wine.choose("regions", "Plane", "Two columns")
    wine.choose("regions", "Column across", "hue")
    wine.choose("regions", "Column up", "alcohol")
    wine.choose("regions", "Fixed column", "proline")
    slider = wine.control("regions", QSlider, "Fixed value")
    slider.setValue(slider.maximum())
    wine.settle()
    rows = np.tile(np.median(Z, axis=0), (178, 1))
    rows[:, 12] = Z[:, 12].max()
    rows[:, [10, 0]] = Z[:, [10, 0]]
    misplaced = PEER.predict(rows) != PEER.predict(Z)
    page = look(wine.figure())
    assert "Plane of hue and alcohol, with 11 other columns held fixed" in page.words
    assert page.says("# of 178 points are misplaced") == [misplaced.sum()]

    n = np.flatnonzero(misplaced & (Y == 2))[0]
    words = hover(wine, wine.at(X[n, [10, 0]])).words
    beneath = CLASSES[PEER.predict(rows[[n]])[0]]
    expected = f"row {n + 1}, class cedar, predicted cedar, but drawn on the colour of {beneath}"
    assert expected in words

    wine.document.change_focus(selection=np.array([n + 1]))
    wine.control("regions", QPushButton, "Through point").click()
    wine.settle()
    wine.hover((0, 0))
    words = hover(wine, wine.at(X[n, [10, 0]])).words
    assert f"row {n + 1}, class cedar, predicted cedar" in words
    assert "but drawn" not in words


def test_three_points_lie_on_their_plane(wine):
    wine.choose("regions", "Plane", "Three selected points")
    assert "Select three points" in wine.message
    assert wine.control("regions", QComboBox, "Plane").currentText() == "Most faithful"
    wine.document.change_focus(selection=np.array([1, 70, 170]))
    wine.choose("regions", "Plane", "Three selected points")
    origin, basis = plane_of(wine.scene)
    assert origin + shadows_of(wine.scene)[[0, 69, 169]] @ basis == approx(Z[[0, 69, 169]])
    assert_true_picture(wine)


def test_a_pair_counts_only_its_own_points(wine):
    wine.choose("regions", "Plane", "Pair of classes")
    wine.choose("regions", "Second class", "cedar")
    page = look(wine.figure())
    assert "Most faithful plane for ash tree and cedar" in page.words
    assert f"all {np.sum(Y != 1)} points of ash tree and cedar lie" in page.words
    at_shadows = predicted_on(wine.scene, shadows_of(wine.scene))
    assert (at_shadows == PEER.predict(Z))[Y != 1].all()
    assert (at_shadows != PEER.predict(Z)).any()

    wine.save_as(wine.folder / "pair.kviz")
    page = exported(wine.folder / "pair.kviz")
    assert framed_pixels(page) == []
    opacities = [marker.body.opacity for marker in page.markers]
    assert sum(opacity < 0.2 for opacity in opacities) > 0.8 * np.sum(Y == 1)


def test_ten_classes_suggest_a_pair(open_app, tmp_path):
    digits = load_digits()
    labels = [f"d{k}" for k in digits.target]
    path = write_table(tmp_path / "digits.csv", digits.feature_names, digits.data, labels)
    app = open_app(path, method="svm")
    app.window.workspace.arrange(["regions"])
    app.settle()
    assert "try a pair" in look(app.figure()).words


def test_compare_states_each_models_faithfulness(wine):
    wine.choose("regions", "Plane", "Principal")
    peers = [
        SVC(kernel="linear"),
        SVC(kernel="poly", degree=2, gamma=1, coef0=13),
        SVC(gamma=1 / 13),
    ]
    shadows = shadows_of(wine.scene)
    expected = []
    for peer in peers:
        peer.set_params(break_ties=True).fit(Z, Y)
        expected.append(100 * np.mean(predicted_on(wine.scene, shadows, peer) == peer.predict(Z)))
    wine.window.workspace.arrange(["compare"])
    wine.settle()
    shares = re.findall(r"([\d.]+)% faithful", look(wine.figure("compare")).words)
    assert list(map(float, shares)) == approx(expected, abs=0.1)


def test_dots_turn_with_the_plane_and_fade(wine, monkeypatch):
    canvas = wine.figure().canvas
    monkeypatch.setattr("kernelviz.panels.regions.component_grid.MARKERS_ON_SCREEN", 10)
    wine.choose("regions", "Plane", "Principal")
    corner = canvas.plot.area.topLeft().toTuple()
    x, y = (wine.at(shadows_of(wine.scene)) - corner).astype(int).T
    alphas = canvas.dots.pixels[y, x] >> 24
    assert 120 < alphas.min() < 140
    assert alphas.max() > 220


def test_the_colours_under_the_points_are_their_predictions(wine):
    page = look(wine.figure())
    colours = [category.colour for category in wine.scene.classes]
    beneath = tint_of(page.plot.images[0].at(wine.at(shadows_of(wine.scene))), colours)
    assert np.mean(beneath == PEER.predict(Z)) > 0.98


def test_a_regression_shows_partial_residuals_and_they_can_be_grabbed(wine):
    wine.document.apply(Edit("", lambda s: edits.use_text(s, None, "ridge_regression(lam=3)")))
    wine.settle()
    inputs, t = Z[:, :-1], X[:, -1]
    peer = KernelRidge(alpha=3, kernel="rbf", gamma=1 / 13).fit(inputs, t - t.mean())
    rows = np.tile(np.median(inputs, axis=0), (178, 1))
    rows[:, 0] = inputs[:, 0]  # alcohol is the most correlated with proline
    on_curve = np.column_stack([X[:, 0], peer.predict(rows) + t.mean()])
    partial = on_curve + np.outer(t - t.mean() - peer.predict(inputs), (0, 1))
    page = look(wine.figure())
    assert "Curve along alcohol, with 11 other columns held fixed" in page.words
    assert "proline, as partial residuals" in page.words
    share = 1 - np.var(peer.predict(inputs) - peer.predict(rows)) / np.var(peer.predict(inputs))
    assert page.says("#% faithful", 0.1) == [100 * share]
    assert wine.figure().canvas.points.xy == approx(partial)
    n = np.abs(partial[:, 1] - t).argmax()
    assert page.plot.polygon([partial[n], on_curve[n]])

    start = wine.at(partial[n])
    end = start - (0, 30)
    figure = wine.figure()
    send_mouse(figure, QEvent.Type.MouseButtonPress, start, LEFT, LEFT)
    send_mouse(figure, QEvent.Type.MouseMove, end, NONE, LEFT)
    wine.settle()
    assert list(wine.document.focus.selection) == [n + 1]
    assert wine.at(figure.canvas.points.xy[n]) == approx(end, abs=NEAR / 10)
    assert wine.scene.problem.targets[n] == approx(t[n] + 30 * figure.canvas.plot.unit[1])
    send_mouse(figure, QEvent.Type.MouseButtonRelease, end, LEFT, NONE)

    wine.document.undo()
    wine.choose("model", "Method", "Support vector machine")
    assert "Most faithful plane" in look(wine.figure()).words


def test_a_fitted_view_holds_every_partial_residual(open_app, tmp_path):
    """The two inputs nearly cancel, so along one alone the curve goes far beyond every target."""
    a, noise = np.random.default_rng(0).normal(size=(2, 60))
    rows = np.column_stack([a, a + 0.1 * noise, -noise])
    path = write_table(tmp_path / "twins.csv", "abt", rows, ["p"] * 60)
    app = open_app(path, target="t", kernel="linear", method="ridge_regression(lam=1e-6)")
    canvas = app.figure().canvas
    heights = canvas.points.xy[:, 1]
    assert np.ptp(heights) > 5 * np.ptp(noise)
    box = canvas.plot.box
    assert box.bottom < heights.min() < heights.max() < box.top
    app.keys("Escape")
    assert app.scene.view == canvas.plot.box == box


def test_a_pinned_regression_is_not_drawn_under_a_classifiers_plane(wine):
    def pin_regression(scene):
        pinned = edits.pin(edits.use_text(scene, None, "ridge_regression"))
        return steering.principal(edits.use(pinned, scene.setting))

    wine.document.apply(Edit("Pin", pin_regression))
    wine.window.workspace.arrange(["compare"])
    wine.settle()
    regression, classifier = wine.figure("compare").canvases[:2]
    assert regression.picture is None
    assert classifier.picture is not None
    assert "cannot share one view" in look(wine.figure("compare")).words


def test_an_arrow_can_be_dragged_by_its_name(wine):
    figure = wine.figure()
    compass = figure.steerer.compass
    column = compass.columns[-1]
    before = plane_of(wine.scene)[1][:, column]
    name = wine.scene.problem.inputs[column]
    texts = look(figure).texts_in(Box(*compass.box.getCoords()))
    (start,) = (text.box.centre for text in texts if name.startswith(text.words.rstrip("…")))
    wine.stroke(np.linspace(start, start + np.array([0, 12]), 4))
    wine.settle()
    assert (plane_of(wine.scene)[1][:, column] - before) * compass.unit == approx([0, -12])
