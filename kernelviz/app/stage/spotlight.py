"""A glow around what the student should touch, or what a symbol names."""

from collections.abc import Mapping

import numpy as np
from PySide6.QtCore import QPoint, QRectF, Qt, QTimer
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from kernelviz.app.stage.card import CardPanel
from kernelviz.app.stage.objects import Shape, boxes_of, shapes_of
from kernelviz.drawing.ink import Ink
from kernelviz.workbench.appearance import Appearance
from kernelviz.workbench.figure_panel import FigurePanel
from kernelviz.workbench.panel import Panel

GLOW = "#ffc400"  # a highlighter's yellow, which no object has
RIM = "#7a5200"  # around a ring, which would otherwise vanish on an orange region
FOLLOW_MS = 100  # objects move when results come, which nothing else would tell it
FEW_SPOTS = 3  # which get larger rings


class Spotlight(QWidget):
    def __init__(
        self, window: QWidget, panels: Mapping[str, Panel], card: CardPanel, appearance: Appearance
    ) -> None:
        super().__init__(window)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._panels = panels
        self._card = card
        self._appearance = appearance
        self.name = ""
        self._only_handles = False
        self._drawn: object = None
        self._follow = QTimer(self, interval=FOLLOW_MS)
        self._follow.timeout.connect(self._refresh)
        self.hide()

    def light(self, name: str, only_handles: bool = False) -> None:
        """An empty name puts it out. With `only_handles`, an arrow glows only at its tip."""
        self.name = name
        self._only_handles = only_handles
        self.setVisible(bool(name))
        if name:
            self.raise_()
            self._follow.start()
            self._refresh()
        else:
            self._follow.stop()

    def _figure_panels(self) -> list[FigurePanel]:
        return [p for p in self._panels.values() if isinstance(p, FigurePanel) and p.is_seen]

    def _refresh(self) -> None:
        self.setGeometry(self.window().rect())
        figures = [panel.figure for panel in self._figure_panels()]
        results = [id(feed.result and feed.result.value) for f in figures for feed in f.feeds]
        widgets: list[QWidget] = [*figures, *self._card.named.values()]
        places = [self._rect_of(widget) for widget in widgets]
        scenes = [id(figure.current) for figure in figures]
        state = self.name, self._only_handles, results, places, scenes
        if state != self._drawn:
            self._drawn = state
            self.update()

    def _rect_of(self, widget: QWidget) -> QRectF:
        return QRectF(self.mapFromGlobal(widget.mapToGlobal(QPoint())), widget.size())

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            ink = Ink(painter, self._appearance.theme, QRectF(self.rect()), lambda _: None)
            if control := self._card.named.get(self.name):
                ink.box(self._rect_of(control).adjusted(-4, -3, 4, 3), None, 1, GLOW, 2.5, corner=6)
            for panel in self._figure_panels():
                rect = self._rect_of(panel.figure)
                if panel.name == self.name:
                    ink.box(rect.adjusted(3, 3, -3, -3), None, 1, GLOW, 3, corner=8)
                for box in boxes_of(self.name, panel.figure):
                    around = box.translated(rect.topLeft()).adjusted(-5, -2, 5, 2)
                    ink.box(around, GLOW, 0.12, GLOW, 2.5, corner=6)
                for shape in shapes_of(self.name, panel.figure):
                    self._draw(ink, shape, rect)

    def _draw(self, ink: Ink, shape: Shape, figure: QRectF) -> None:
        offset = np.array(figure.topLeft().toTuple())
        radius = 17 if len(shape.spots) <= FEW_SPOTS else 11
        with ink.clipped(shape.plot.area.translated(figure.topLeft())):
            for line in [] if self._only_handles and len(shape.spots) else shape.lines:
                ink.line(shape.plot.pixels(line) + offset, GLOW, 9, 0.4)
            for at in shape.plot.pixels(shape.spots) + offset:
                ink.disc(at, radius, GLOW, 0.2, GLOW, 2.5)
                ink.disc(at, radius + 1.5, edge=RIM, width=0.7)
