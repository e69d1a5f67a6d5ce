"""The sheet of shortcuts. Those of the menus are read from the menus, so it cannot go stale."""

import sys
from html import escape

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QTextBrowser, QWidget

from kernelviz.app.dialogs.base import Dialog
from kernelviz.workbench.widgets import row

GESTURES = {
    "Mouse, on the canvas": {
        "Click": "Add a point",
        "Shift+click": "Add one of the next class",
        "Drag a point": "Move it, or the selection",
        "Right click": "Delete a point",
        "Drag, wheel": "Pan, zoom",
        "Two fingers, pinch": "The same, on a touchpad",
        "Drag an arrow": "Turn the plane through many columns",
    },
    "Keys, on the canvas": {
        "1 to 9": "Choose the class",
        "Arrows": "Move the cross, or the selection",
        "Shift+arrows": "The same, by one pixel",
        "Enter, Space": "Add a point at the cross",
        "PgUp, PgDown": "Select the previous or next point",
        "Esc": "Select nothing",
        "Ctrl+arrows, + −": "Pan, zoom",
        "Alt+arrows": "Move the probe",
        "C, Shift+C": "Hold a column's arrow, for the arrow keys to move",
    },
    "Keys, in a lesson or presentation": {
        "PgDown, PgUp": "The next or the previous step",
        "→, Space, ←": "The same, when presenting",
        "M": "Show me the solution",
        "T": "The whole card, or the strip",
        "Full stop": "Black the screen out",
        "Esc": "Stop presenting",
    },
    "Keys, in other figures": {
        "X, Y": "Choose a vector",
        "Arrows": "Nudge it; rotate; step through cells",
    },
}
MAC_NAMES = {
    "Ctrl+": "⌘ ",
    "Alt+": "⌥ ",
    "Shift+": "⇧ ",
    "Enter": "Return",
    "PgUp": "fn ↑",
    "PgDown": "fn ↓",
}


def as_on_keyboard(keys: str) -> str:
    """On a Mac, what Qt calls Ctrl is the Command key."""
    if sys.platform == "darwin":
        for name, mac_name in MAC_NAMES.items():
            keys = keys.replace(name, mac_name)
    return keys


class ShortcutsDialog(Dialog):
    def __init__(self, parent: QWidget, actions: dict[str, QAction]) -> None:
        super().__init__(parent, "Shortcuts")
        native = QKeySequence.SequenceFormat.NativeText
        menus = {
            a.shortcut().toString(native): text
            for text, a in actions.items()
            if not a.shortcut().isEmpty()
        }
        self.stack(row(_page(GESTURES), _page({"Menus": menus})))
        self.resize(800, 620)


def _page(sections: dict[str, dict[str, str]]) -> QTextBrowser:
    page = QTextBrowser()
    html = ""
    for title, entries in sections.items():
        rows = (
            f"<tr><td width=130><b>{escape(as_on_keyboard(k))}</b></td><td>{escape(v)}</td></tr>"
            for k, v in entries.items()
        )
        html += f"<h3>{title}</h3><table cellpadding=1>{''.join(rows)}</table>"
    page.setHtml(html)
    page.setAccessibleName(", ".join(sections))
    return page
