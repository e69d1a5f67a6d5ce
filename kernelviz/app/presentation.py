"""Presentation mode: full screen, with larger text and marks."""

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QWidget

from kernelviz.workbench.appearance import Appearance

LAYOUT_HEIGHT = 680  # pixels: the screen is magnified until it holds about this many
LEAST_SCALE = 1.25
GREATEST_SCALE = 2


class Presentation(QObject):
    toggled = Signal(bool)

    def __init__(self, window: QWidget, appearance: Appearance) -> None:
        super().__init__(window)
        self._window = window
        self._appearance = appearance

    @property
    def is_on(self) -> bool:
        return self._appearance.scale != 1

    def toggle(self) -> None:
        window = self._window
        if self.is_on:
            self._appearance.magnify(1)
            window.setWindowState(window.windowState() & ~Qt.WindowState.WindowFullScreen)
        else:
            scale = window.screen().size().height() / LAYOUT_HEIGHT
            self._appearance.magnify(min(max(scale, LEAST_SCALE), GREATEST_SCALE))
            window.setWindowState(window.windowState() | Qt.WindowState.WindowFullScreen)
        self.toggled.emit(self.is_on)
