"""Named arrangements of the panels."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDockWidget, QMainWindow

# Columns from the left. Names joined by + share a column as tabs.
LAYOUTS = {
    "Start": ("vectors", "regions", "model"),
    "Vectors": ("vectors",),
    "Classify": ("explain+points", "regions", "model"),
    "Kernels": ("gram+features", "regions", "model"),
    "Regress": ("dual+explain", "regions", "model"),
    "Tune": ("tuning", "regions+compare", "model"),
}
TABLE_LAYOUT = ("points+explain", "regions", "model")
# The shares of the width that the model panel leaves.
USUAL_WIDTH = 3.8
WIDTHS = {"regions": 6.0, "compare": 6.0, "gram": 5.0, "features": 5.0, "dual": 5.0, "tuning": 4.6}
MOST_COLUMNS = 3  # any further panel opens as a tab
MODEL_WIDTH = 19  # in heights of a line of text
Area = Qt.DockWidgetArea
Across = Qt.Orientation.Horizontal


def arrange(
    window: QMainWindow,
    docks: Mapping[str, QDockWidget],
    columns: Sequence[str],
    strip: str | None = None,
) -> None:
    """Show just these panels, with one more as a strip below them if asked."""
    wanted = {name for column in columns for name in column.split("+")} | {strip}
    for dock in docks.values():
        dock.setFloating(False)
        dock.hide()  # removal alone does not stop a restored layout from showing it
        window.removeDockWidget(dock)
    heads: list[QDockWidget] = []
    for column in columns:
        heads.append(head := docks[column.split("+")[0]])
        window.addDockWidget(Area.LeftDockWidgetArea, head, Across)
    for head, column in zip(heads, columns, strict=True):
        for name in column.split("+")[1:]:
            window.tabifyDockWidget(head, docks[name])
    if strip:
        window.addDockWidget(Area.BottomDockWidgetArea, docks[strip])
    for name, dock in docks.items():
        if name in wanted:
            dock.show()
    for head in heads:
        head.raise_()
    fill(window, heads)


def fill(window: QMainWindow, heads: list[QDockWidget]) -> None:
    """Give these columns all the room that there is. Above a strip, Qt would leave a gap."""
    _share_width(window, heads)
    window.resizeDocks(heads, [window.height()] * len(heads), Qt.Orientation.Vertical)


def _share_width(window: QMainWindow, heads: list[QDockWidget]) -> None:
    names = [head.objectName() for head in heads]
    fixed = {"model": MODEL_WIDTH * window.fontMetrics().height()}
    widths_of = WIDTHS
    if "lesson" in names:
        fixed["lesson"] = heads[names.index("lesson")].minimumWidth()
        widths_of = {}  # a step is as much about one of its figures as about another
    shares = {name: widths_of.get(name, USUAL_WIDTH) for name in names if name not in fixed}
    free = window.width() - sum(fixed.get(name, 0) for name in names)
    widths = [
        fixed.get(name) or round(free * shares[name] / sum(shares.values())) for name in names
    ]
    window.resizeDocks(heads, widths, Across)


def reveal(window: QMainWindow, docks: Mapping[str, QDockWidget], name: str) -> None:
    """Open one more panel: in a column of its own while there is room, and otherwise as a tab."""
    dock = docks[name]
    if not dock.isFloating() and dock.isHidden():
        front = [
            other
            for key, other in docks.items()
            if key != "lesson" and other.isVisible() and not other.isFloating() and other.x() >= 0
        ]
        front.sort(key=QDockWidget.x)
        guests = [other for other in front if other.objectName() not in ("regions", "model")]
        if len(front) >= MOST_COLUMNS and name not in ("regions", "model"):
            window.tabifyDockWidget(guests[0], dock)
        else:
            window.addDockWidget(Area.LeftDockWidgetArea, dock, Across)
            dock.show()
            _share_width(window, [*front, dock])
    dock.show()
    dock.raise_()
