"""What makes a drag fluid must not change what is drawn, or where the point ends up."""

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QObject, QPointF, QRectF
from PySide6.QtGui import QImage, QMouseEvent, QPainter
from PySide6.QtWidgets import QApplication

from kernelviz.drawing import pacing as pacing_module
from kernelviz.drawing.ink import Ink, path_through
from kernelviz.drawing.pacing import Pacing
from kernelviz.drawing.plot import Plot
from kernelviz.drawing.theme import LIGHT
from tests.driver import LEFT, NONE, PLAIN, send_mouse


@pytest.mark.parametrize(
    ("seconds_for_a_result", "is_painted_at_once"), [(0.008, False), (1, True)]
)
def test_an_edit_waits_only_for_a_quick_result(
    qapp, monkeypatch, seconds_for_a_result, is_painted_at_once
):
    now, paints, parent = [100.0], [], QObject()
    monkeypatch.setattr(pacing_module, "perf_counter", lambda: now[0])
    pacing = Pacing(parent, lambda: paints.append(now[0]))
    pacing.note_edit(leads=True)
    now[0] += seconds_for_a_result
    pacing.note_result(is_current=True)
    pacing.note_edit(leads=True)
    pacing.redraw()
    assert bool(paints) == is_painted_at_once


def test_a_fast_mouse_makes_an_edit_a_frame_and_its_last_move_counts(app):
    figure = app.figure()
    edits = []
    figure.edited.connect(edits.append)
    start = app.at(app.scene.points.xy[-1])
    send_mouse(figure, QEvent.Type.MouseButtonPress, start, LEFT, LEFT)
    for millisecond in range(100):
        at = QPointF(*(start + np.array([10 + millisecond, 0])).tolist())
        event = QMouseEvent(QEvent.Type.MouseMove, at, at, NONE, LEFT, PLAIN)
        event.setTimestamp(5000 + millisecond)
        QApplication.sendEvent(figure.viewport(), event)
    assert 6 <= len(edits) <= 10
    app.until(lambda: app.at(app.scene.points.xy[-1]) == pytest.approx(at.toTuple()))


def test_dashes_run_on_across_the_pieces_of_a_long_line(qapp):
    points = np.column_stack([np.linspace(0, 600, 457), np.full(457, 10.5)])

    def painted(draw):
        image = QImage(600, 20, QImage.Format.Format_RGB32)
        image.fill(0xFFFFFFFF)
        with QPainter(image) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            ink = Ink(painter, LIGHT, QRectF(image.rect()), lambda _: None)
            draw(ink, ink.pen("#000000", 1.5, dashed=True))
        return np.frombuffer(image.constBits(), np.uint8).astype(int)

    whole = painted(lambda ink, pen: ink.painter.strokePath(path_through(points), pen))
    pieces = painted(lambda ink, pen: ink.lines([points], pen))
    assert whole.min() == 0
    assert np.abs(whole - pieces).max() < 80  # a seam inside a dash is a little paler


def test_recorded_axes_look_as_drawn_ones_do_after_a_zoom(app, monkeypatch):
    app.figure().grab()
    app.wheel(app.at((0, 0)), 3)
    app.settle()
    shown = app.figure().rect().adjusted(28, 0, 0, 0)  # Qt 6.9 smooths the turned title otherwise
    recorded = app.figure().grab(shown).toImage()
    monkeypatch.setattr(Plot, "draw_axes", Plot._draw_axes)
    assert app.figure().grab(shown).toImage() == recorded
