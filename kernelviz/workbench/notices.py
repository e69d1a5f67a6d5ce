"""Telling the user things without a modal box: a toast, and a sign of slow work."""

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QHBoxLayout, QLabel, QProgressBar, QPushButton, QWidget

from kernelviz.workbench.scheduler import Scheduler
from kernelviz.workbench.widgets import plain_label

SLOW = 0.4  # seconds before work is said to be going on
WARNING = "#a51d30"
LONGEST_MESSAGE = 600  # characters
LEAST_READING_MS = 3000
MS_PER_CHARACTER = 70


class Toast(QLabel):
    """One sentence over the foot of the window. It goes on a click, or once it has been read."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setWordWrap(True)
        self.setAccessibleName("Message")
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.hide)
        window.installEventFilter(self)
        self.hide()

    def tell(self, sentence: str) -> None:
        self._show(sentence, "#27334a")

    def warn(self, sentence: str) -> None:
        self._show(sentence, WARNING)

    def drop_warning(self) -> None:
        """It was about a scene that is no longer shown."""
        if WARNING in self.styleSheet():
            self.hide()

    def _show(self, sentence: str, colour: str) -> None:
        if self.isVisible() and self.text() == sentence[:LONGEST_MESSAGE]:
            return  # an error in painting would otherwise repaint, and so repeat, for ever
        self.setStyleSheet(f"background: {colour}; color: white; border-radius: 6px; padding: 9px")
        self.setText(sentence[:LONGEST_MESSAGE])
        self._place()
        self.show()
        self.raise_()
        self._timer.start(LEAST_READING_MS + MS_PER_CHARACTER * len(self.text()))

    def _place(self) -> None:
        window = self.window()
        natural = self.fontMetrics().horizontalAdvance(self.text()) + 30
        width = min(natural, int(0.7 * window.width()))
        height = self.heightForWidth(width)
        self.setGeometry(
            (window.width() - width) // 2, window.height() - height - 70, width, height
        )

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._place()
        elif event.type() == QEvent.Type.LayoutRequest:
            self.raise_()  # a panel that has just been shown would cover it
        return False

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.hide()


class Activity(QWidget):
    """For the status bar: how long slow work has taken, and a way to stop it."""

    def __init__(self, scheduler: Scheduler) -> None:
        super().__init__()
        self._scheduler = scheduler
        self._label = plain_label()
        self.stop = QPushButton("Stop")
        bar = QProgressBar(maximum=0)
        bar.setMaximumWidth(90)
        self.stop.clicked.connect(scheduler.stop)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        for widget in (self._label, bar, self.stop):
            widget.setMaximumHeight(self.fontMetrics().height() + 4)
            layout.addWidget(widget)
        self.hide()

    def refresh(self) -> None:
        seconds = self._scheduler.longest_stoppable_wait()
        self.setVisible(seconds > SLOW)
        if seconds > SLOW:
            self._label.setText(f"Working for {seconds:.0f} s")
