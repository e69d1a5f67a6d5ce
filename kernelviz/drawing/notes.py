"""Notes on a figure: where they lie, and how they look."""

import hashlib
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from kernelviz.drawing import text
from kernelviz.drawing.ink import Ink, bounded
from kernelviz.drawing.plot import Plot
from kernelviz.maths.arrays import Floats
from kernelviz.scene.notes import Note
from kernelviz.scene.scene import Position, Scene

TEXT_SIZE = 1.25
TEXT_WIDTH = 260  # pixels, after which a note goes on in a new line
GRIP = 8  # pixels around a line


def axes_of_canvas(scene: Scene) -> tuple[str, ...]:
    """A slanted plane has no names for its axes, so it goes by a digest of where it lies."""
    if scene.frame.axes:
        return scene.frame.axes
    plane = scene.plane
    place = [sorted(vector.items()) for vector in (plane.through, plane.u, plane.v)]
    return (hashlib.sha256(repr(place).encode()).hexdigest()[:12],)


@dataclass(frozen=True)
class Board:
    """A figure as something to write on. On a plot, notes follow its pans and zooms."""

    panel: str
    rect: QRectF
    scale: float
    plot: Plot | None = None
    axes: tuple[str, ...] = ()

    def shown(self, scene: Scene) -> list[Note]:
        return [n for n in scene.notes if n.panel == self.panel and n.axes in ((), self.axes)]

    def axes_at(self, at: QPointF) -> tuple[str, ...]:
        return self.axes if self.plot and self.plot.contains(at) else ()

    def place(self, at: QPointF, axes: tuple[str, ...]) -> Position:
        if axes and self.plot:
            x, y = self.plot.data(at).tolist()
            return x, y
        offset = at - self.rect.topLeft()
        return offset.x() / self.rect.width(), offset.y() / self.rect.height()

    def pixels(self, note: Note) -> Floats:
        if note.axes and self.plot:
            return bounded(self.plot.pixels(note.places))
        size = self.rect.size().toTuple()
        return bounded(np.array(note.places) * size + self.rect.topLeft().toTuple())

    def note_at(self, at: QPointF, scene: Scene) -> Note | None:
        """The last drawn is on top."""
        return next((note for note in self.shown(scene)[::-1] if self._is_at(note, at)), None)

    def _is_at(self, note: Note, at: QPointF) -> bool:
        if note.kind == "text":
            return self._text_box(note).contains(at)
        pixels = self.pixels(note)
        steps = np.diff(pixels, axis=0)
        offsets = at.toTuple() - pixels[:-1]
        along = (offsets * steps).sum(axis=1) / np.maximum((steps**2).sum(axis=1), 1)
        misses = offsets - np.clip(along, 0, 1)[:, None] * steps
        return bool(np.hypot(*misses.T).min() <= GRIP * self.scale)

    def _lines(self, note: Note) -> list[text.Line]:
        size = TEXT_SIZE * self.scale
        room = int(TEXT_WIDTH * self.scale)
        return [text.fitted(line, 2 * room, size) for line in text.wrapped(note.text, room, size)]

    def _text_box(self, note: Note) -> QRectF:
        """Its first line begins at its place."""
        lines = self._lines(note)
        x, y = self.pixels(note)[0]
        width = max(line.width for line in lines)
        return QRectF(x, y - lines[0].height / 2, width, sum(line.height for line in lines))

    def draw(self, ink: Ink, scene: Scene) -> None:
        for note in self.shown(scene):
            with ink.clipped(self.plot.area if note.axes and self.plot else ink.bounds):
                self._draw_note(ink, note)

    def _draw_note(self, ink: Ink, note: Note) -> None:
        theme = ink.theme
        pixels = self.pixels(note)
        if note.kind == "pen":
            ink.line(pixels, theme.bad, 2.6)
        elif note.kind == "arrow":
            ink.arrow(pixels[0], pixels[1], theme.ink, 2)
        elif ink.bounds.contains(*pixels[0]):
            box = self._text_box(note)
            box.moveRight(min(box.right(), ink.bounds.right() - 6))
            box.moveBottom(min(box.bottom(), ink.bounds.bottom() - 3))
            ink.box(box.adjusted(-5, -2, 5, 2), theme.background, 0.88, corner=5)
            for row, line in enumerate(self._lines(note)):
                at = (box.left(), box.top() + row * line.height)
                ink.text(at, line.words, anchor=(0, 0), size=TEXT_SIZE)
