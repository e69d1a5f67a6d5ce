"""Motion on the stage: a scene that glides to its place, and a picture that fades away."""

from PySide6.QtCore import QEasingCurve, QObject, Qt, QVariantAnimation, Signal
from PySide6.QtGui import QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import QWidget

from kernelviz.errors import InputError
from kernelviz.scene.blending import between
from kernelviz.scene.scene import Scene
from kernelviz.workbench.document import Document

FADE_MS = 320


def _animation(parent: QObject, easing: QEasingCurve.Type) -> QVariantAnimation:
    animation = QVariantAnimation(parent)
    animation.setStartValue(0.0)
    animation.setEndValue(1.0)
    animation.setEasingCurve(easing)
    return animation


class Glide(QObject):
    """The document holds the real scene throughout, so an edit simply ends the glide."""

    ended = Signal()

    def __init__(self, parent: QObject, document: Document) -> None:
        super().__init__(parent)
        self._document = document
        self._start = document.scene
        self._animation = _animation(self, QEasingCurve.Type.InOutCubic)
        self._animation.valueChanged.connect(self._advance)
        self._animation.finished.connect(self.stop)

    def come_from(self, start: Scene, milliseconds: int) -> None:
        self._animation.stop()
        self._start = start
        self._document.passing = self._document.shown.history.scene
        self._animation.setDuration(milliseconds)
        self._advance(0)
        self._animation.start()

    def stop(self) -> None:
        self._animation.stop()
        if self._document.passing:
            self._document.pass_through(None)
        self.ended.emit()

    def _advance(self, t: float) -> None:
        if self._document.passing is None:
            self.stop()
            return
        try:
            self._document.pass_through(between(self._start, self._document.shown.history.scene, t))
        except InputError:  # there is no valid scene part of the way
            self.stop()


class Fade(QWidget):
    """The window as it was, which hides the rearranging of the panels and then melts away."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._picture = QPixmap()
        self._animation = _animation(self, QEasingCurve.Type.InQuad)
        self._animation.setDuration(FADE_MS)
        self._animation.valueChanged.connect(lambda _: self.update())
        self._animation.finished.connect(self._end)
        self.hide()

    def cover(self) -> None:
        self._picture = self.window().grab()
        self._animation.stop()
        self._animation.setCurrentTime(0)
        self.setGeometry(self.window().rect())
        self.show()

    def melt(self) -> None:
        self.raise_()
        self._animation.start()

    def _end(self) -> None:
        self.hide()
        self._picture = QPixmap()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setOpacity(1 - self._animation.currentValue())
            painter.drawPixmap(0, 0, self._picture)
