"""The dock that holds a step's card, its controls, and the buttons that move through a lesson."""

from collections.abc import Sequence
from functools import partial
from math import ceil

from PySide6.QtCore import QEvent, QObject, QSizeF, Qt, Signal
from PySide6.QtGui import QFont
from PySide6.QtWidgets import (
    QAbstractButton,
    QComboBox,
    QGridLayout,
    QSlider,
    QVBoxLayout,
    QWidget,
)

from kernelviz.app.stage.controls import Controls
from kernelviz.drawing.figure import Figure
from kernelviz.panels.lesson.figure import Card, LessonFigure
from kernelviz.panels.model.kernel_text import KernelText
from kernelviz.panels.model.knob_grid import KnobGrid
from kernelviz.workbench.figure_panel import FigurePanel
from kernelviz.workbench.panel import Context, Panel
from kernelviz.workbench.widgets import row

SIDE_SHARE = 0.31  # of the window's width
LEAST_SIDE = 300
STRIP_SHARE = 0.135  # of the window's height, which leaves the figures 85% of it
ANY_SIZE = 2**24 - 1
SLIDER_WIDTH = 17  # in heights of a line of text, when it has no card to fill
CONTROL_TEXT = 15  # pixels, on a card beside the figures
STRIP_GAP = 20  # pixels between its controls
STACKED = 2  # small controls, one above the other in a strip
WIDE_CONTROLS = (KnobGrid, QSlider, KernelText)


class CardPanel(FigurePanel):
    figure_type = LessonFigure
    takes_notes = False
    figure: LessonFigure

    asked = Signal(str)  # the name of a button
    pointed = Signal(object)  # the Symbol under the mouse, or None
    measured = Signal()
    step_chosen = Signal(int)

    def __init__(self, context: Context, canvas: Panel) -> None:
        super().__init__(context)
        assert isinstance(canvas, FigurePanel)
        self.card: Card | None = None
        self.is_strip = False
        self.named: dict[str, QWidget] = {}  # the step's controls
        self._offered = Controls(self, canvas)
        self._shape: object = None

    def build(self) -> QWidget:
        self._body = super().build()
        self._holder = QWidget(self._body)  # it lies over the room that the figure leaves for it
        self._holder.installEventFilter(self)
        self._grid = QGridLayout(self._holder)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setAlignment(Qt.AlignmentFlag.AlignVCenter)
        self.buttons = {
            name: self.button(name, tip, partial(self.asked.emit, name))
            for name, tip in (
                ("Hint", "A nudge in the right direction"),
                ("Show me", "Watch the task being done"),
                ("Reset", "Set this step up again"),
                ("Leave", "Go back to your own scene"),
                ("Back", "The previous step (Page Up)"),
                ("Next", "The next step (Page Down)"),
            )
        }
        hint, show, reset, leave, back, onward = self.buttons.values()
        onward.setDefault(True)
        self._footer = QWidget()
        rows = QVBoxLayout(self._footer)
        rows.setContentsMargins(16, 0, 16, 12)
        rows.addWidget(row(hint, show, reset, None))
        rows.addWidget(row(leave, None, back, onward))
        self._column.addWidget(self._footer)
        return self._body

    def _new_figure(self) -> Figure:
        figure = super()._new_figure()
        self.figure.setMinimumSize(0, 0)
        self.figure.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.figure.card = self.card
        self.figure.pointed.connect(self.pointed)
        self.figure.step_chosen.connect(self.step_chosen)
        self.figure.arranged.connect(self._place_controls)
        self.figure.arranged.connect(self.measured)
        return figure

    def _restyle(self) -> None:
        super()._restyle()
        self.fit_to_window()  # the new figure has yet to leave room for the controls

    def take_focus(self) -> None:
        self.buttons["Next"].setFocus()

    def display(self, card: Card | None, controls: Sequence[str], is_strip: bool) -> None:
        """With no card it holds only the controls."""
        self.ensure_built()
        self.card = self.figure.card = card
        self.is_strip = is_strip
        self._footer.setVisible(card is not None and not is_strip)
        font = QFont()
        if not is_strip:
            font.setPixelSize(CONTROL_TEXT)
        self._body.setFont(font)
        kernels = card.step.kernels if card else ()
        if (shape := (tuple(controls), kernels, is_strip)) != self._shape:
            self._shape = shape
            self._show_controls(controls, kernels)
        self.fit_to_window()
        self.sync()

    def _show_controls(self, names: Sequence[str], kernels: tuple[str, ...]) -> None:
        for widget in self.named.values():
            self._grid.removeWidget(widget)
            widget.hide()
        self.named = self._offered.named(names, kernels)
        widgets = list(dict.fromkeys(self.named.values()))
        self._grid.setHorizontalSpacing(STRIP_GAP if self.is_strip else 0)
        if self.is_strip:
            self._lay_across(widgets)
        else:
            for line, widget in enumerate(widgets):
                widget.setMinimumWidth(0)
                self._grid.addWidget(widget, line, 0)
        for widget in widgets:
            widget.show()

    def _lay_across(self, widgets: list[QWidget]) -> None:
        """Menus and switches are stacked in pairs, and sliders and formulas have a column each."""
        wide = [widget for widget in widgets if any(map(widget.findChild, WIDE_CONTROLS))]
        small = [widget for widget in widgets if widget not in wide]
        for index, widget in enumerate(small):
            column, line = divmod(index, STACKED)
            self._grid.addWidget(widget, line, column)
        for column, widget in enumerate(wide, ceil(len(small) / STACKED)):
            widget.setMinimumWidth(SLIDER_WIDTH * self.fontMetrics().height())
            self._grid.addWidget(widget, 0, column, STACKED, 1, Qt.AlignmentFlag.AlignVCenter)

    def _leave_keys_to_the_clicker(self) -> None:
        """A click does not focus a control, or the arrow keys would then stop turning the page."""
        for kind in (QSlider, QComboBox, QAbstractButton):
            for widget in self._holder.findChildren(kind):
                widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if watched is self._holder and event.type() == QEvent.Type.LayoutRequest:
            self._leave_keys_to_the_clicker()
            self.fit_to_window()
        return False

    def fit_to_window(self) -> None:
        wanted = self._holder.sizeHint() if self.named else self._holder.minimumSize()
        window = self.window().size()
        if self.is_strip:
            self.setMinimumWidth(0)
            self.setMaximumWidth(ANY_SIZE)
            self.setFixedHeight(max(int(STRIP_SHARE * window.height()), wanted.height() + 6))
        else:
            self.setMinimumHeight(0)
            self.setMaximumHeight(ANY_SIZE)
            self.setFixedWidth(max(LEAST_SIDE, int(SIDE_SHARE * window.width())))
        self.figure.controls_size = QSizeF(wanted)
        self.figure.refresh()

    def _place_controls(self) -> None:
        placed = self.figure.placed
        self._holder.setVisible(placed is not None)
        if placed:
            self._holder.setGeometry(placed.controls.translated(self.figure.pos()).toRect())
            self._holder.raise_()
