"""The line in the status bar that says what the mouse does."""

from collections.abc import Mapping

from PySide6.QtWidgets import QLabel, QSizePolicy

from kernelviz.drawing.intents import NOTE_TOOLS
from kernelviz.workbench.document import Document
from kernelviz.workbench.panel import Panel
from kernelviz.workbench.widgets import on

VECTORS_HINT = "Drag an arrow's tip, or type its components. The wheel zooms."
CURVE_HINT = "Click to add a point, and drag one to move the curve. Right click deletes."
TOOL_HINTS = {
    "place": "Click to add a point, Shift+click for the next class. "
    "Drag a point or an arrow's tip. Right click deletes.",
    "brush": "Drag to spray points of the current class. Drag with the right button to pan.",
    "erase": "Drag over points to erase them.",
    "select": "Drag a box around points. Then drag them, press Delete, or L to relabel them.",
    "pointer": "Point at things: clicks change nothing. O puts the pointer down.",
    "pen": "Drag to draw. Right click deletes a stroke. D puts the pen down.",
    "arrow": "Drag to draw an arrow, or to move one. Right click deletes it.",
    "text": "Click to write a note, or to change one. Drag to move it. Right click deletes it.",
}


class Hint(QLabel):
    def __init__(self, document: Document, panels: Mapping[str, Panel]) -> None:
        super().__init__()
        self._document = document
        self._regions = panels["regions"]
        self._vectors = panels["vectors"]
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.setContentsMargins(6, 2, 0, 2)
        document.changed.connect(self._refresh)
        for panel in (self._regions, self._vectors):
            on(panel.visibilityChanged, self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        tool = self._document.focus.tool
        if tool not in NOTE_TOOLS and self._vectors.is_seen and not self._regions.is_seen:
            self.setText(VECTORS_HINT)
        elif tool == "place" and self._document.scene.problem.is_regression:
            self.setText(CURVE_HINT)
        else:
            self.setText(TOOL_HINTS[tool])
