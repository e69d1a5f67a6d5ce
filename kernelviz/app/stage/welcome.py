"""The card that offers the first lesson, until it is taken or dismissed."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QFrame, QHBoxLayout, QPushButton, QToolButton, QWidget

from kernelviz.app.preferences import Preferences
from kernelviz.workbench.widgets import described, on, plain_label

ABOVE_FOOT = 40  # pixels, which clears the status bar
STYLE = (
    "Welcome { background: palette(base); border: 1.5px solid palette(highlight); "
    "border-radius: 8px }"
)


class Welcome(QFrame):
    def __init__(
        self, window: QWidget, preferences: Preferences, start: Callable[[], None]
    ) -> None:
        super().__init__(window)
        self._preferences = preferences
        self.setStyleSheet(STYLE)
        question = plain_label("New to kernels?")
        question.setStyleSheet("font-weight: bold")
        self.start = QPushButton("Start here")
        self.start.setDefault(True)
        described(self.start, "Start here", "A lesson of five minutes. Your scene is kept.")
        on(self.start.clicked, start)
        self.close_button = QToolButton(autoRaise=True)
        self.close_button.setText("✕")
        described(self.close_button, "Dismiss", "The lessons stay in their menu")
        on(self.close_button.clicked, self.dismiss)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(16, 10, 8, 10)
        layout.setSpacing(12)
        for widget in (question, self.start, self.close_button):
            layout.addWidget(widget)
        window.installEventFilter(self)
        self.hide()

    def offer(self) -> None:
        if not self._preferences.get("welcomed", ""):
            self._place()
            self.show()
            self.raise_()

    def dismiss(self) -> None:
        if not self.isHidden():
            self._preferences.set("welcomed", "yes")
            self.hide()

    def _place(self) -> None:
        self.adjustSize()
        window = self.window()
        corner = window.width() - self.width() - 16, window.height() - self.height() - ABOVE_FOOT
        self.move(*corner)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._place()
        elif event.type() == QEvent.Type.LayoutRequest:
            self.raise_()  # a panel that has just been shown would cover it
        return False
