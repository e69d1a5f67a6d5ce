"""Rows of controls that share a line where they fit, to leave the figure more room."""

from PySide6.QtCore import QEvent, QSize
from PySide6.QtWidgets import QSlider, QWidget

ROW_GAP = 18  # pixels between the rows on a line
LINE_GAP = 5
CHANGES = (QEvent.Type.Resize, QEvent.Type.Show, QEvent.Type.LayoutRequest)


class Lines(QWidget):
    """A row with a slider has a line to itself, since a longer slider is a finer one."""

    def __init__(self, *rows: QWidget) -> None:
        super().__init__()
        self._rows = rows
        for row in rows:
            row.setParent(self)

    def event(self, event: QEvent) -> bool:
        if event.type() in CHANGES:
            self._arrange()
        return super().event(event)

    def minimumSizeHint(self) -> QSize:
        return QSize(max((row.minimumSizeHint().width() for row in self._shown), default=0), 0)

    @property
    def _shown(self) -> list[QWidget]:
        return [row for row in self._rows if not row.isHidden()]

    def _arrange(self) -> None:
        self.updateGeometry()
        top = 0
        for line in self._lines(self._shown):
            height = max(row.sizeHint().height() for row in line)
            left = 0
            for row in line:
                row.setGeometry(left, top, self._width_of(row), height)
                left += row.width() + ROW_GAP
            top += height + LINE_GAP
        self.setFixedHeight(max(top - LINE_GAP, 0))

    def _lines(self, rows: list[QWidget]) -> list[list[QWidget]]:
        lines: list[list[QWidget]] = []
        room = 0
        for row in rows:
            if not lines or self._width_of(row) > room:
                lines.append([])
                room = self.width()
            lines[-1].append(row)
            room -= self._width_of(row) + ROW_GAP
        return lines

    def _width_of(self, row: QWidget) -> int:
        return self.width() if row.findChild(QSlider) else min(row.sizeHint().width(), self.width())
