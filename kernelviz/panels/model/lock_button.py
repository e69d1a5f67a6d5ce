"""The padlock that keeps a parameter as it is while the likelihood is maximised."""

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPainterPath, QPaintEvent, QPen
from PySide6.QtWidgets import QToolButton

from kernelviz.workbench.widgets import described

# In units of the text's height, from the button's centre.
BODY = QRectF(-0.27, -0.04, 0.54, 0.4)
BOW = QRectF(-0.16, -0.36, 0.32, 0.32)
OPEN_SHIFT = 0.24  # an open bow stands this far to the right


class LockButton(QToolButton):
    """It paints itself in the palette's colours, so it follows the theme and the text size."""

    def __init__(self, name: str) -> None:
        super().__init__(autoRaise=True)
        self.setCheckable(True)
        described(self, name, "Keep this value when the likelihood is maximised")

    def sizeHint(self) -> QSize:
        side = self.fontMetrics().height() + 4
        return QSize(side - 2, side)

    def paintEvent(self, event: QPaintEvent) -> None:
        palette = self.palette()
        is_lit = self.isChecked() or self.underMouse() or self.hasFocus()
        shade = palette.highlight() if is_lit else palette.placeholderText()
        bow = BOW if self.isChecked() else BOW.translated(OPEN_SHIFT, 0)
        shackle = QPainterPath()
        shackle.moveTo(bow.left(), BODY.top())
        shackle.arcTo(bow, 180, -180)
        shackle.lineTo(bow.right(), BODY.top() if self.isChecked() else BODY.top() - 0.1)
        side = self.fontMetrics().height()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.translate(QRectF(self.rect()).center())
            painter.scale(side, side)
            painter.setPen(QPen(shade, 0.075))
            painter.drawPath(shackle)
            painter.setBrush(shade if self.isChecked() else Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(BODY, 0.05, 0.05)
