"""What only the window has: hover readouts, the points table, lessons and CSV exports."""

import csv
import tomllib
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import QBuffer, QPoint
from PySide6.QtGui import QPainter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QApplication, QPushButton, QTableView, QWidget
from pytest import approx

from tests.seen import checks
from tests.seen.page import NEAR, Page, reading, tint_of, value
from tests.seen.scenes import COLOURS, NAMES, ONE_CLASS, THREE, WAVE
from tests.seen.svg import Image
from tests.seen.truth import fitted, validation_error

LESSONS = Path(__file__).parents[2] / "resources" / "lessons"


@pytest.fixture
def show(open_app, tmp_path):
    return lambda scene: open_app(scene.write(tmp_path / "scene.kviz"))


def look(widget):
    """A widget as it is painted on the screen."""
    buffer, svg = QBuffer(), QSvgGenerator()
    svg.setOutputDevice(buffer)
    svg.setSize(widget.size())
    svg.setResolution(round(QApplication.primaryScreen().logicalDotsPerInch()))
    with QPainter(svg) as painter:
        QWidget.render(widget, painter, QPoint())
    return Page(buffer.data().data())


def hover(app, pixel, panel="regions"):
    app.hover(pixel, panel)
    app.settle()
    return look(app.figure(panel))


def readout(app, xy, pattern):
    """Hovers at a place, which the readout must name, and gives the numbers that follow."""
    plot = look(app.figure()).plot
    x, y, *numbers = hover(app, plot.pixels(xy)).sentence(rf"\(#, #\) {pattern}")
    assert plot.pixels((value(x), value(y))) == approx(plot.pixels(xy), abs=1.5)
    return numbers


def haloed(app, scene):
    """The points that have a see-through disc around them."""
    page = look(app.figure())
    halos = [s.centre for s in page.shapes if s.fill and s.stroke and s.opacity < 0.5]
    pixels = page.plot.pixels(scene.xy)
    return [n for n, at in enumerate(pixels) if any(np.hypot(*at - halo) < NEAR for halo in halos)]


def exported(app, action):
    """The columns of the CSV that a menu action writes."""
    app.path_to_choose = app.folder / "table.csv"
    app.menu(action)
    with app.path_to_choose.open(encoding="utf-8-sig", newline="") as file:
        return {name: cells for name, *cells in zip(*csv.reader(file), strict=True)}


def numbers(cells):
    return np.array(cells, float)


def test_the_canvas_on_screen(show):
    app, model = show(THREE), fitted(THREE)
    plot, screen = look(app.figure()).plot, Image.of(app.figure().grab().toImage())
    pixels, classes = checks.clear_of_boundary(plot, model.predict, plot.lattice())
    assert np.mean(tint_of(screen.at(pixels), COLOURS) == classes) > 0.93
    points = plot.pixels(THREE.xy)
    is_solid = ~THREE.held_out
    assert list(tint_of(screen.at(points[is_solid]), COLOURS)) == list(THREE.labels[is_solid])
    assert screen.at(points[THREE.held_out]).min() > 200

    turn = np.linspace(0, 2 * np.pi, 16, endpoint=False)
    rays = np.arange(5, 11, 0.5)[:, None, None] * np.column_stack([np.cos(turn), np.sin(turn)])
    red, green, blue = np.moveaxis(screen.at(points[:, None, None] + rays), -1, 0)
    is_red = (red - green > 50) & (np.abs(green - blue) < 50)
    assert list(is_red.any(axis=1).mean(axis=1) > 0.7) == list(model.wrong)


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
    app = show(WAVE)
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


def test_the_points_table(show):
    table = show(THREE).panel("points").findChild(QTableView)
    page = look(table)
    assert page.beside("girth") == ["height", "tree"]
    for n in range(6):
        x, y, name = page.beside(str(n + 1))
        assert [reading(x.strip()), reading(y.strip())] == list(THREE.xy[n])
        assert name == NAMES[THREE.labels[n]]
    icons = sorted(page.images, key=lambda image: image.box.top)
    icons = [icon for icon in icons if icon.box.height < 25 and icon.box.width < 25][:6]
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


def test_a_lesson_tells_its_steps_and_praises_only_a_task_done(app):
    lesson = tomllib.loads((LESSONS / "angle.toml").read_text(encoding="utf-8"))
    first, second, _ = lesson["steps"]

    def tells(step):
        words = look(app.panel("lesson")).words
        return [" ".join(step[part].split()) in words for part in ("text", "task", "success")]

    app.menu(f"1. {lesson['title']}")
    assert tells(first) == [True, True, False]
    assert look(app.panel("lesson")).says("Step # of #") == [1, 3]
    app.keys(*["Left"] * 15, *["Down"] * 5, name="vectors")  # y goes from (1, 2) to (−0.5, 1.5)
    assert tells(first) == [True, True, True]
    assert look(app.figure("vectors")).row("Inner product.*") == [0]
    app.control("lesson", QPushButton, "Next").click()
    app.settle()
    assert tells(first) == [False, False, False]
    assert tells(second) == [True, True, False]


def test_csv_of_a_classifier_and_of_its_gram_matrix(show):
    app, model = show(THREE), fitted(THREE)
    table = exported(app, "Export points and predictions")
    assert list(table) == ["girth", "height", "predicted", "split", "tree"]
    assert numbers([table["girth"], table["height"]]).T.tolist() == THREE.xy.tolist()
    assert table["predicted"] == [NAMES[label] for label in model.predict(THREE.xy)]
    assert table["split"] == ["test" if held_out else "train" for held_out in THREE.held_out]
    assert table["tree"] == [NAMES[label] for label in THREE.labels]

    gram = exported(app, "Export Gram matrix")
    assert list(gram) == [f"point {n + 1}" for n in THREE.training]
    assert numbers([*gram.values()]) == approx(model.K, abs=1e-12)


def test_csv_of_a_regression(show):
    table = exported(show(WAVE), "Export points and predictions")
    assert list(table) == ["girth", "height", "predicted", "split"]
    assert numbers(table["predicted"]) == approx(fitted(WAVE).predict(WAVE.xy))


def test_csv_of_one_class(show):
    table = exported(show(ONE_CLASS), "Export points and predictions")
    scores = fitted(ONE_CLASS).scores(ONE_CLASS.xy)
    predicted = np.array(table["predicted"])
    assert set(predicted[scores < -0.01]) == {"outside"}
    assert set(predicted[scores > 0.01]) == {"inside"}


def test_csv_of_principal_components(show):
    scene = THREE.but(method="pca")
    table = exported(show(scene), "Export points and predictions")
    for number, true in enumerate(fitted(scene).scores(scene.xy).T[:6], 1):
        written = numbers(table[f"component {number}"])
        assert written * np.sign(written @ true) == approx(true, abs=1e-6)
