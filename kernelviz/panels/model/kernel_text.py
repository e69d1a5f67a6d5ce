"""The box in which a kernel is typed. While it holds a mistake, the last good kernel stays."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QCoreApplication, QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QColor, QInputMethodEvent, QKeyEvent, QTextCharFormat
from PySide6.QtWidgets import QLineEdit, QVBoxLayout, QWidget

from kernelviz.drawing.intents import Edit
from kernelviz.errors import InputError
from kernelviz.maths.kernels import Kernel
from kernelviz.maths.kernels.text import edited_kernel
from kernelviz.maths.syntax import TextError
from kernelviz.scene.scene import Scene
from kernelviz.workbench.document import Document
from kernelviz.workbench.widgets import described, plain_label

TIP = (
    "Type a kernel: a name such as rbf(gamma=2), a sum or product of them, or a formula in x and y "
    "using + - * / ^, dot, norm, x1, x2, y1, y2, exp, log, sqrt, abs, sin, tanh, min, max. "
    "Any other letter, such as a or sigma, gets a slider"
)
PAUSE_MS = 350
RED = "#e0364c"  # reads on light and dark alike


class KernelText(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._kernel: Kernel | None = None
        self._letters: dict[str, float] = {}  # the last value of each, in case it is typed again
        self._gesture = object()
        document.replaced.connect(self._forget_letters)
        self.line = QLineEdit()
        self.complaint = plain_label(wrap=True)
        described(self.line, "Kernel text", TIP)
        self.complaint.setStyleSheet(f"color: {RED}")
        self.complaint.hide()
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.addWidget(self.line)
        column.addWidget(self.complaint)
        self._pause = QTimer(self, singleShot=True, interval=PAUSE_MS)
        self._pause.timeout.connect(self._read)
        self.line.textEdited.connect(lambda _: self._pause.start())
        self.line.editingFinished.connect(self._finish)
        self.line.installEventFilter(self)

    def display(self, scene: Scene) -> None:
        self._letters.update(scene.kernel.letters)
        if scene.kernel != self._kernel:
            self._kernel = scene.kernel
            self._pause.stop()
            self.line.setText(scene.kernel.short_text)
            self.line.setCursorPosition(0)
            self._point_at(None)

    def _forget_letters(self) -> None:
        self._letters = dict(self._document.scene.kernel.letters)

    def _finish(self) -> None:
        if self._pause.isActive():
            self._read()
        self._gesture = object()

    def _read(self) -> None:
        self._pause.stop()
        problem = self._document.scene.problem
        try:
            kernel = edited_kernel(self.line.text(), self._letters)
            kernel.gram(problem.X[:30] if len(problem.X) else problem.scaled_at(np.ones((1, 2))))
        except InputError as error:
            self._point_at(error)
            return
        self._point_at(None)
        self._kernel = kernel  # so that the text stays as it is being typed
        self._document.apply(
            Edit("Kernel", lambda scene: replace(scene, kernel=kernel), self._gesture)
        )

    def _point_at(self, error: InputError | None) -> None:
        self.complaint.setVisible(error is not None)
        self.complaint.setText(str(error or ""))
        marks = []
        if isinstance(error, TextError):
            look = QTextCharFormat()
            look.setBackground(QColor(RED))
            look.setForeground(QColor("white"))
            start = error.start - self.line.cursorPosition()
            kind = QInputMethodEvent.AttributeType.TextFormat
            marks = [QInputMethodEvent.Attribute(kind, start, error.end - error.start, look)]
        # An input method's formats are the only way to style part of a QLineEdit.
        QCoreApplication.sendEvent(self.line, QInputMethodEvent("", marks))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Escape:
            self._kernel = None
            self.display(self._document.scene)
        return False
