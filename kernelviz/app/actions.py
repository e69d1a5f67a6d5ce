"""The window's commands, which the menus and the toolbar share."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from kernelviz.workbench.widgets import on

Key = QKeySequence.StandardKey


def _key_sequences(keys: tuple[Key | str, ...]) -> list[QKeySequence]:
    """Each sequence once, since Qt ignores a shortcut that is bound twice."""
    sequences: list[QKeySequence] = []
    for key in keys:
        sequences += QKeySequence.keyBindings(key) if isinstance(key, Key) else [QKeySequence(key)]
    return list({sequence.toString(): sequence for sequence in sequences}.values())


class Actions(dict[str, QAction]):
    """By their text, without any … at its end."""

    def __init__(self, window: QWidget) -> None:
        super().__init__()
        self._window = window
        self.by_icon: dict[str, QAction] = {}

    def add(
        self, menu: QMenu, text: str, do: Callable[[], object], *keys: Key | str, icon: str = ""
    ) -> QAction:
        action = self[text.rstrip("…")] = menu.addAction(text)
        on(action.triggered, do)
        action.setShortcuts(_key_sequences(keys))
        action.setShortcutContext(Qt.ShortcutContext.WindowShortcut)
        if keys:
            self._window.addAction(action)  # so that it works while the menu bar is hidden
            shortcut = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
            action.setToolTip(f"{text.rstrip('…')} ({shortcut})")
        if icon:
            self.by_icon[icon] = action
        return action
