"""Small widgets that several panels use."""

from collections.abc import Callable

from PySide6.QtCore import QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QWheelEvent
from PySide6.QtWidgets import (
    QComboBox,
    QHBoxLayout,
    QLabel,
    QLineEdit,
    QSizePolicy,
    QSlider,
    QStyle,
    QWidget,
)

from kernelviz.errors import InputError
from kernelviz.workbench.number_text import USUAL_SPAN, read_number, shown_number

STEPS = 400
SPARE_CHARACTERS = 4  # a box keeps this much unused room before it shrinks


def plain_label(text: str = "", wrap: bool = False) -> QLabel:
    """A label that never reads its text as markup."""
    label = QLabel(text)
    label.setTextFormat(Qt.TextFormat.PlainText)
    label.setWordWrap(wrap)
    return label


def row(*items: QWidget | str | None) -> QWidget:
    """Side by side: a string is a label, and None is space."""
    holder = QWidget()
    layout = QHBoxLayout(holder)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(6)
    for item in items:
        if item is None:
            layout.addStretch()
        else:
            layout.addWidget(plain_label(item) if isinstance(item, str) else item)
    return holder


def described(widget: QWidget, name: str, tip: str = "") -> None:
    widget.setAccessibleName(name)
    widget.setToolTip(tip or name)


def on(signal: object, action: Callable[[], object]) -> None:
    """Connect, dropping whatever the signal carries."""
    signal.connect(lambda *_: action())  # type: ignore[attr-defined]


class Combo(QComboBox):
    """Narrows with its panel, whatever its entries' length."""

    def __init__(self, name: str, tip: str = "") -> None:
        super().__init__()
        described(self, name, tip)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self._entries: list[str] = []

    def minimumSizeHint(self) -> QSize:
        return QSize(5 * self.fontMetrics().height(), super().minimumSizeHint().height())

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # or scrolling a panel would change each box that passes under the pointer

    def display(self, entries: list[str], index: int) -> None:
        if entries != self._entries:
            self._entries = entries
            self.clear()
            self.addItems(entries)
        self.setCurrentIndex(index)


class NumberBox(QLineEdit):
    """Takes any float, and widens to show it whole. The arrow keys ask for a step."""

    entered = Signal(float)
    stepped = Signal(int)
    refused = Signal(str)

    def __init__(self, name: str, tip: str = "", digits: int = 6) -> None:
        super().__init__()
        described(self, name, tip)
        self.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        self.value = 0.0
        self._digits = digits
        self._shown = "0"
        self._length = 0  # the characters that it has room for
        self.editingFinished.connect(self._finish)

    def sizeHint(self) -> QSize:
        return self._size_for(max(self._digits + 1, self._length))

    def minimumSizeHint(self) -> QSize:
        return self._size_for(self._length)

    def _size_for(self, characters: int) -> QSize:
        width = self.fontMetrics().horizontalAdvance("0" * characters) + 14
        return QSize(width, super().sizeHint().height())

    def display(self, value: float, span: float = USUAL_SPAN) -> None:
        """`span` is the size of the differences that matter."""
        self.value = value
        self._shown = shown_number(value, self._digits, span)
        if not self.isModified():
            self._show()

    def _show(self) -> None:
        self.setText(self._shown)
        if not self.hasFocus():
            self.setCursorPosition(0)
        # Shrinking only by a lot keeps it steady during a drag.
        if not len(self._shown) <= self._length <= len(self._shown) + SPARE_CHARACTERS:
            self._length = len(self._shown)
            self.updateGeometry()

    def _finish(self) -> None:
        if self.isModified():
            self.setModified(False)
            try:
                self.entered.emit(read_number(self.text()))
            except InputError as error:
                self.refused.emit(str(error))
            self._show()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self._finish()
            self.stepped.emit(1 if event.key() == Qt.Key.Key_Up else -1)
        else:
            super().keyPressEvent(event)


class Slider(QSlider):
    """Runs from 0 to 1. One drag, or one run of keys, is one gesture."""

    slid = Signal(float, object)

    def __init__(self, name: str, tip: str = "", steps: int = STEPS) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        described(self, name, tip)
        self.setRange(0, steps)
        self.setSingleStep(max(1, steps // 80))
        self.setPageStep(max(1, steps // 8))
        self._gesture = object()
        self.sliderReleased.connect(self.begin_gesture)
        self.valueChanged.connect(self._slide)

    def _slide(self, value: int) -> None:
        self.slid.emit(value / max(1, self.maximum()), self._gesture)

    def begin_gesture(self) -> None:
        self._gesture = object()

    def display(self, fraction: float) -> None:
        if not self.isSliderDown():
            with QSignalBlocker(self):
                self.setValue(round(fraction * self.maximum()))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """A press beside the handle brings it there, and the drag goes on from that place."""
        self.begin_gesture()
        handle = self.style().pixelMetric(QStyle.PixelMetric.PM_SliderLength, None, self)
        fraction = (event.position().x() - handle / 2) / max(1, self.width() - handle)
        is_beside = abs(fraction - self.value() / self.maximum()) * self.width() > handle / 2
        if is_beside and event.button() == Qt.MouseButton.LeftButton:
            self.setValue(round(fraction * self.maximum()))
        super().mousePressEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self.hasFocus():  # otherwise the wheel is scrolling the panel
            super().wheelEvent(event)
        else:
            event.ignore()
