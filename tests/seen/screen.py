"""Reads a real window."""

import csv

import numpy as np
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QWidget
from pytest import approx

from tests.seen.page import NEAR, Page, value
from tests.seen.svg import painted


def look(widget):
    """A widget as it is painted on the screen."""
    return Page(painted(widget.size(), lambda painter: QWidget.render(widget, painter, QPoint())))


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
