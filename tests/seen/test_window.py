"""What only the window has: hover readouts, the points table and edits."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTableView
from pytest import approx

from tests.driver import RIGHT
from tests.seen import checks
from tests.seen.page import reading, tint_of, value
from tests.seen.scenes import COLOURS, NAMES, ONE_CLASS, THREE, WAVE, Scene
from tests.seen.screen import haloed, hover, look, readout
from tests.seen.svg import Image
from tests.seen.truth import fitted, validation_error


def assert_canvas(app, scene):
    """The regions, markers and rings in the window's own pixels."""
    model = fitted(scene)
    plot, screen = look(app.figure()).plot, Image.of(app.figure().grab().toImage())
    pixels, classes = checks.clear_of_boundary(plot, model.predict, plot.lattice())
    assert np.mean(tint_of(screen.at(pixels), COLOURS) == classes) > 0.93
    points = plot.pixels(scene.xy)
    is_solid = ~scene.held_out
    assert list(tint_of(screen.at(points[is_solid]), COLOURS)) == list(scene.labels[is_solid])
    assert screen.at(points[scene.held_out]).min() > 200

    turn = np.linspace(0, 2 * np.pi, 16, endpoint=False)
    rays = np.arange(5, 11, 0.5)[:, None, None] * np.column_stack([np.cos(turn), np.sin(turn)])
    red, green, blue = np.moveaxis(screen.at(points[:, None, None] + rays), -1, 0)
    is_red = (red - green > 50) & (np.abs(green - blue) < 50)
    assert list(is_red.any(axis=1).mean(axis=1) > 0.7) == list(model.wrong)


def test_the_canvas_and_the_model_follow_each_edit(show):
    def assert_shown(scene):
        assert_canvas(app, scene)
        model = look(app.figure("model"))
        assert model.row("Training errors")[:2] == [fitted(scene).errors[0], len(scene.training)]

    app = show(THREE)
    assert_shown(THREE)
    app.click(THREE.xy[1], button=RIGHT)
    fewer = THREE.without(1)
    assert_shown(fewer)
    app.type("model", "rbf gamma", 2)
    assert_shown(fewer.but(kernel="rbf(gamma=2)"))
    app.menu("Undo")
    app.menu("Undo")
    assert_shown(THREE)


def test_zooming_and_panning_keep_the_picture_under_the_right_numbers(show):
    app = show(THREE)
    before = look(app.figure()).plot
    app.wheel(before.frame.centre + 40, notches=-1)
    app.keys("Right", modifiers=Qt.KeyboardModifier.ControlModifier)
    after = look(app.figure()).plot
    assert after.scale[0] < 0.9 * before.scale[0]
    assert_canvas(app, THREE)


def test_the_points_that_break_symmetry_get_a_halo(show):
    scene = Scene.of([(1, 1), (2, -1), (0.5, 0.6), (1, 2)], [0, 0, 2, 2], kernel="x1*y2")
    assert haloed(show(scene), scene) == [1, 3]  # k is 4 one way, and −1 the other


def test_hovering_names_the_class(show):
    app, model = show(THREE), fitted(THREE)
    places = [(95, 18), (150, 16), (120, 9)]
    assert set(model.predict(places)) == {0, 2, 3}
    for xy in places:
        readout(app, xy, NAMES[model.predict(xy)[0]])


def test_hovering_reads_the_curve(show):
    (shown,) = readout(show(WAVE), (53, 150), "curve at #")
    assert reading(shown, slack=0.3) == fitted(WAVE).predict((53, 150))[0]


def test_hovering_says_inside_or_outside(show):
    app = show(ONE_CLASS)
    readout(app, (115, 16), "inside")
    readout(app, (170, 8), "outside")


def test_hovering_reads_the_chosen_component(show):
    scene = THREE.but(method="pca").showing(component=1)
    (shown,) = readout(show(scene), (140, 17), "component 2: −?#")
    assert reading(shown, slack=0.01) == abs(fitted(scene).scores((140, 17))[0, 1])


def test_hovering_over_the_gram_matrix_names_the_two_points(show):
    app, model = show(THREE), fitted(THREE)
    order = THREE.training[np.argsort(model.labels, kind="stable")]
    page = look(app.figure("gram"))
    (matrix,) = (image for image in page.images if image.box == approx(page.frames[0], abs=2))
    centres = matrix.cell_centres(len(order), len(order))
    page = hover(app, centres[3, 20], "gram")
    k = model.k(THREE.xy[order[3]], THREE.xy[order[20]])[0, 0]
    assert page.says(r"k\(point #, point #\) = #") == [order[3] + 1, order[20] + 1, k]
    assert haloed(app, THREE) == sorted(order[[3, 20]])


def test_hovering_over_tuning_reads_the_cell(show):
    app = show(WAVE.showing(measure="error"))
    page = look(app.figure("tuning"))
    pixel = page.plot.ticks[0][1, 0], page.plot.frame.top + 0.3 * page.plot.frame.height
    error, gamma, noise = hover(app, pixel, "tuning").sentence("# at γ = #, σ = #")
    assert value(gamma) == page.plot.ticks[0][1, 1]
    scene = WAVE.but(kernel=f"rbf(gamma={gamma})", method=f"gp(noise={noise})")
    assert reading(error) == validation_error(scene, scene.training[:, None])


def test_the_probe_is_joined_to_the_points_that_count_most(show):
    scene = THREE.but(method="ridge(lam=0.5)")
    app, model = show(scene), fitted(scene)
    app.panel("explain")
    plot = look(app.figure()).plot
    terms = model.a[:, model.scores(scene.probe).argmax()] * model.k(scene.probe)[0]
    leaders = scene.training[np.argsort(-np.abs(terms))[:6]]
    assert {n for n, xy in enumerate(scene.xy) if plot.polygon([scene.probe, xy])} == set(leaders)
    numbers = [text for text in plot.page.texts_in(plot.frame) if text.words.isdigit()]
    assert sorted(int(text.words) - 1 for text in numbers) == sorted(leaders)
    for text in numbers:
        assert text.box.centre == approx(plot.pixels(scene.xy[int(text.words) - 1]), abs=45)


def test_the_points_table(show):
    table = show(THREE).panel("points").findChild(QTableView)
    page = look(table)
    assert page.beside("girth") == ["height", "tree"]
    for n in range(6):
        x, y, name = page.beside(str(n + 1))
        assert [reading(x.strip()), reading(y.strip())] == list(THREE.xy[n])
        assert name == NAMES[THREE.labels[n]]
    icons = sorted(page.images, key=lambda image: image.box.top)
    # Older versions of Qt also draw the headers and their arrow as images.
    icons = [icon for icon in icons if icon.box.height == icon.box.width == 20][:6]
    middles = [icon.at(icon.box.centre) for icon in icons]
    assert list(tint_of(middles, COLOURS)) == list(np.where(THREE.held_out, -1, THREE.labels)[:6])
    assert table.model().rowCount() == len(THREE.xy)


def test_a_row_chosen_in_the_table_gets_a_halo_on_the_canvas(show):
    app = show(THREE)
    table = app.panel("points").findChild(QTableView)
    assert haloed(app, THREE) == []
    table.selectRow(7)
    app.settle()
    assert haloed(app, THREE) == [7]
