"""What the dialogs share."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QMessageBox, QVBoxLayout, QWidget

Button = QDialogButtonBox.StandardButton
DESTRUCTIVE = ("Forget", "Replace", "Discard")  # answers that a stray Enter must not give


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
    """The answer chosen. Enter gives the first that destroys nothing, and Escape the last."""
    box = QMessageBox(QMessageBox.Icon.NoIcon, "kernelviz", question, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    buttons = [box.addButton(answer, QMessageBox.ButtonRole.ActionRole) for answer in answers]
    harmless = (b for a, b in zip(answers, buttons, strict=True) if a not in DESTRUCTIVE)
    box.setDefaultButton(next(harmless))
    box.setEscapeButton(buttons[-1])
    box.exec()
    box.deleteLater()
    return next(
        (a for a, b in zip(answers, buttons, strict=True) if b is box.clickedButton()), answers[-1]
    )
