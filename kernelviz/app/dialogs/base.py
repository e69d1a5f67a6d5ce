"""What the dialogs share."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QMessageBox, QVBoxLayout, QWidget

Button = QDialogButtonBox.StandardButton


class Dialog(QDialog):
    def __init__(self, parent: QWidget, title: str, buttons: Button = Button.Close) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.buttons = QDialogButtonBox(buttons)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)

    def stack(self, *widgets: QWidget) -> None:
        column = QVBoxLayout(self)
        for widget in (*widgets, self.buttons):
            column.addWidget(widget)


def ask(parent: QWidget | None, question: str, *answers: str) -> str:
    """The answer chosen. The first is the default, and the last is what Escape gives."""
    box = QMessageBox(QMessageBox.Icon.NoIcon, "kernelviz", question, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    buttons = [box.addButton(answer, QMessageBox.ButtonRole.ActionRole) for answer in answers]
    box.setDefaultButton(buttons[0])
    box.setEscapeButton(buttons[-1])
    box.exec()
    box.deleteLater()
    return next(
        (a for a, b in zip(answers, buttons, strict=True) if b is box.clickedButton()), answers[-1]
    )
