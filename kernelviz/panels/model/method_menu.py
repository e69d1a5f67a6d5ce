"""The methods as a menu, under a heading for each task."""

from collections.abc import Collection

from PySide6.QtCore import Qt
from PySide6.QtGui import QStandardItemModel
from PySide6.QtWidgets import QComboBox

from kernelviz.maths.methods import Method, Task

HEADING = ""  # in place of a method's name
TASKS: dict[Task, str] = {
    "classification": "Classification",
    "regression": "Regression",
    "unsupervised": "Without labels",
}


def grouped(methods: Collection[type[Method]]) -> list[tuple[str, str]]:
    """The name and the title of each entry."""
    entries = []
    for task, heading in TASKS.items():
        entries.append((HEADING, heading))
        entries += [(method.name, method.title) for method in methods if method.task == task]
    return entries


def mark_headings(combo: QComboBox) -> None:
    """They are bold, and neither the mouse nor the keys can choose them."""
    model = combo.model()
    assert isinstance(model, QStandardItemModel)
    bold = combo.font()
    bold.setBold(True)
    for heading in TASKS.values():
        item = model.item(combo.findText(heading))
        item.setFlags(Qt.ItemFlag.NoItemFlags)
        item.setFont(bold)
