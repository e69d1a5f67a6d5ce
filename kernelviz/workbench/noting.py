"""The pointer, the pen, and arrow and text notes. With these tools a figure gets no clicks."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache

from PySide6.QtCore import QEvent, QObject, QPointF, Qt
from PySide6.QtGui import QCursor, QKeyEvent, QMouseEvent, QPainter, QPixmap, QRadialGradient
from PySide6.QtWidgets import QLineEdit

from kernelviz.drawing.figure import Figure
from kernelviz.drawing.gestures import DRAG_PIXELS
from kernelviz.drawing.ink import colour
from kernelviz.drawing.intents import NOTE_TOOLS, Edit
from kernelviz.scene.notes import LONGEST_NOTE, MAX_STROKE, Note, exchanged
from kernelviz.scene.scene import Scene
from kernelviz.workbench.document import Document
from kernelviz.workbench.widgets import described

LASER = "#ff2020"
LASER_PIXELS = 44
PEN_STEP = 2  # pixels between the places of a stroke
BOX_WIDTH = 260
Type = QEvent.Type


@cache
def _laser() -> QCursor:
    middle = LASER_PIXELS / 2
    glow = QRadialGradient(middle, middle, middle)
    for radius, opacity in ((0.3, 1), (0.42, 0.4), (1, 0)):
        glow.setColorAt(radius, colour(LASER, opacity))
    spot = QPixmap(LASER_PIXELS, LASER_PIXELS)
    spot.fill(Qt.GlobalColor.transparent)
    with QPainter(spot) as painter:
        painter.fillRect(spot.rect(), glow)
    return QCursor(spot)


class NoteBox(QLineEdit):
    """Enter, or a click elsewhere, keeps what is typed. Esc drops it."""

    def __init__(self, figure: Figure, at: QPointF, text: str, keep: Callable[[str], None]) -> None:
        super().__init__(text, figure)
        described(self, "Note")
        self.setMaxLength(LONGEST_NOTE)
        self.setPlaceholderText("Type a note, and press Enter")
        self._keep: Callable[[str], None] | None = keep
        self.editingFinished.connect(self.finish)
        self.resize(round(BOX_WIDTH * figure.theme.scale), self.sizeHint().height())
        left = min(at.x(), figure.width() - self.width())
        self.move(round(left), round(at.y() - self.height() / 2))
        self.show()
        self.setFocus()

    def finish(self) -> None:
        keep, self._keep = self._keep, None
        if keep:
            keep(self.text().strip())
        self.hide()
        self.deleteLater()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._keep = None
            self.finish()
        else:
            super().keyPressEvent(event)
        event.accept()  # to the figure beneath, Enter would mean a new point


class Noting(QObject):
    def __init__(self, figure: Figure, document: Document) -> None:
        super().__init__(figure)
        self._figure = figure
        self._document = document
        self._held: Note | None = None  # the one being drawn or moved, as it is now
        self._start: QPointF | None = None  # of the press under way
        self._last = QPointF()
        self._is_moving = False
        self._gesture = object()
        figure.viewport().installEventFilter(self)
        document.replaced.connect(self._drop)

    def _drop(self) -> None:
        self._start = None
        self._held = None

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        tool = self._document.focus.tool
        if not isinstance(event, QMouseEvent) or tool not in NOTE_TOOLS or self._figure.is_dragging:
            return False
        at = event.position()
        shapes = Qt.CursorShape
        cursor = {"pointer": _laser(), "text": shapes.IBeamCursor}.get(tool, shapes.CrossCursor)
        self._figure.viewport().setCursor(cursor)
        if tool == "pointer":
            return True
        if event.type() in (Type.MouseButtonPress, Type.MouseButtonDblClick):
            self._press(at, event.button())
        elif event.type() == Type.MouseMove and self._start is not None:
            self._drag(self._start, at)
        elif event.type() == Type.MouseButtonRelease and self._start is not None:
            if tool == "text" and self._last == self._start:
                self._type(self._start, self._held)
            self._drop()
        return True

    def _press(self, at: QPointF, button: Qt.MouseButton) -> None:
        for box in self._figure.findChildren(NoteBox):
            box.finish()
        tool = self._document.focus.tool
        hit = self._figure.board.note_at(at, self._document.scene)
        self._gesture = object()
        if button == Qt.MouseButton.RightButton and hit:
            self._exchange("Delete a note", hit, None)
        elif button == Qt.MouseButton.LeftButton:
            self._start = self._last = at
            self._held = hit if hit and hit.kind == tool != "pen" else None
            self._is_moving = self._held is not None

    def _drag(self, start: QPointF, at: QPointF) -> None:
        least = DRAG_PIXELS if self._last == start else PEN_STEP
        if (at - self._last).manhattanLength() <= least:
            return
        board = self._figure.board
        tool = self._document.focus.tool
        held = self._held
        axes = held.axes if held else board.axes_at(start)
        here = board.place(at, axes)
        if held and self._is_moving:
            shift = at - self._last
            places = tuple(board.place(QPointF(*xy) + shift, axes) for xy in board.pixels(held))
            self._exchange("Move a note", held, replace(held, places=places))
        elif held and held.kind == "pen" and len(held.places) < MAX_STROKE:
            self._exchange("Draw", held, replace(held, places=(*held.places, here)))
        elif tool == "arrow" or (tool == "pen" and held is None):
            note = Note(tool, (board.place(start, axes), here), "", board.panel, axes)
            self._exchange("Draw", held, note)
        self._last = at

    def _type(self, at: QPointF, old: Note | None) -> None:
        board = self._figure.board
        axes = board.axes_at(at)
        note = old or Note("text", (board.place(at, axes),), "", board.panel, axes)
        work = self._document.shown

        def keep(text: str) -> None:
            if text != note.text and self._document.shown is work:
                self._exchange("Write a note", old, replace(note, text=text) if text else None)

        NoteBox(self._figure, QPointF(*board.pixels(note)[0]), note.text, keep)

    def _exchange(self, label: str, old: Note | None, new: Note | None) -> None:
        def change(scene: Scene) -> Scene:
            return replace(scene, notes=exchanged(scene.notes, old, new))

        self._held = new
        self._document.apply(Edit(label, change, self._gesture))
