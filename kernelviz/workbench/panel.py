"""What all panels share: they are built when first seen, and cost nothing while hidden."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, ClassVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QDockWidget, QPushButton, QVBoxLayout, QWidget

from kernelviz.analysis.request import Lane
from kernelviz.drawing.figure import Figure
from kernelviz.drawing.intents import Edit
from kernelviz.scene import edits
from kernelviz.scene.scene import Scene
from kernelviz.workbench.appearance import Appearance
from kernelviz.workbench.document import Document
from kernelviz.workbench.notices import SLOW
from kernelviz.workbench.number_text import USUAL_SPAN
from kernelviz.workbench.scheduler import Scheduler, Task
from kernelviz.workbench.widgets import Combo, NumberBox, described, on


@dataclass(frozen=True)
class Context:
    document: Document
    scheduler: Scheduler
    appearance: Appearance


class Panel(QDockWidget):
    name: ClassVar[str]
    title: ClassVar[str]

    def __init__(self, context: Context) -> None:
        super().__init__(self.title)
        self.setObjectName(self.name)
        self.document = context.document
        self.scheduler = context.scheduler
        self.appearance = context.appearance
        self.is_seen = False
        self.is_built = False
        self._followers: list[Callable[[Scene], object]] = []
        self.visibilityChanged.connect(self._set_seen)
        self.document.changed.connect(self.sync)

    def build(self) -> QWidget:
        raise NotImplementedError

    def rest(self) -> None:
        """Called when the panel goes out of sight."""

    def take_focus(self) -> None:
        raise NotImplementedError

    def ensure_built(self) -> None:
        if not self.is_built:
            self.setWidget(self.build())
            self.is_built = True

    def sync(self) -> None:
        if self.is_seen:
            for follow in self._followers:
                follow(self.document.scene)

    def _set_seen(self, is_seen: bool) -> None:
        if is_seen and not self.is_seen:
            self.ensure_built()
            self.is_seen = True
            self.sync()
        elif self.is_seen and not is_seen:
            self.is_seen = False
            self.rest()

    # Controls that follow the scene and edit it.

    def follow(self, follower: Callable[[Scene], object]) -> None:
        self._followers.append(follower)

    def edit(self, label: str, change: Callable[[Scene], Scene], gesture: object = None) -> None:
        self.document.apply(Edit(label, change, gesture))

    def only_if(self, condition: Callable[[Scene], object], widget: QWidget) -> QWidget:
        self.follow(lambda scene: widget.setVisible(bool(condition(scene))))
        return widget

    def choice(
        self,
        name: str,
        entries: Callable[[Scene], Sequence[tuple[Any, str]]],
        current: Callable[[Scene], Any],
        change: Callable[[Scene, Any], Scene],
        tip: str = "",
    ) -> Combo:
        """A combo box of (value, text) entries."""
        combo = Combo(name, tip)

        def display(scene: Scene) -> None:
            offered, value = entries(scene), current(scene)
            index = next((i for i, entry in enumerate(offered) if entry[0] == value), 0)
            combo.display([text for _, text in offered], index)

        self.follow(display)
        combo.activated.connect(lambda i: self.edit(name, lambda s: change(s, entries(s)[i][0])))
        return combo

    def option_choice(
        self, name: str, option: str, entries: Callable[[Scene], Sequence[tuple[Any, str]]]
    ) -> Combo:
        return self.choice(
            name,
            entries,
            lambda scene: getattr(scene.options, option),
            lambda scene, value: edits.set_options(scene, **{option: value}),
        )

    def toggle(
        self,
        name: str,
        tip: str,
        current: Callable[[Scene], bool],
        change: Callable[[Scene, bool], Scene],
    ) -> QCheckBox:
        box = QCheckBox(name)
        described(box, name, tip)
        self.follow(lambda scene: box.setChecked(current(scene)))
        on(box.clicked, lambda: self.edit(name, lambda scene: change(scene, box.isChecked())))
        return box

    def option_toggle(self, name: str, tip: str, option: str) -> QCheckBox:
        return self.toggle(
            name,
            tip,
            lambda scene: getattr(scene.options, option),
            lambda scene, value: edits.set_options(scene, **{option: value}),
        )

    def number(
        self,
        name: str,
        current: Callable[[Scene], float],
        change: Callable[[Scene, float], Scene],
        span: Callable[[Scene], float] = lambda scene: USUAL_SPAN,
    ) -> NumberBox:
        box = NumberBox(name, digits=4)
        self.follow(lambda scene: box.display(current(scene), span(scene)))
        box.refused.connect(self.document.refused)
        box.entered.connect(lambda value: self.edit(name, lambda scene: change(scene, value)))
        box.stepped.connect(
            lambda step: self.edit(
                name, lambda s: change(s, round(current(s) + step / 10, 12)), box
            )
        )
        return box

    def button(self, name: str, tip: str, action: Callable[[], object]) -> QPushButton:
        button = QPushButton(name)
        described(button, name, tip)
        on(button.clicked, action)
        return button


class FigurePanel(Panel):
    """A figure, with rows of controls above it."""

    figure_type: ClassVar[type[Figure]]
    figure: Figure

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        cls.name, cls.title = cls.figure_type.name, cls.figure_type.title

    def controls(self) -> list[QWidget]:
        return []

    def build(self) -> QWidget:
        self.tasks: dict[str, Task] = {}
        body = QWidget()
        body.setAutoFillBackground(True)
        body.setBackgroundRole(body.palette().ColorRole.AlternateBase)
        self._column = QVBoxLayout(body)
        self._column.setContentsMargins(0, 0, 0, 0)
        self._column.setSpacing(0)
        self._column.addLayout(rows := QVBoxLayout())
        rows.setContentsMargins(10, 6, 10, 0)
        rows.setSpacing(5)
        for control in self.controls():
            rows.addWidget(control)
        self._column.addWidget(self._new_figure(), 1)
        self.follow(lambda scene: self.figure.present(scene, self.document.focus))
        self.follow(lambda scene: self.ask())
        self.appearance.changed.connect(self._restyle)
        self.document.replaced.connect(self.forget)
        return body

    def take_focus(self) -> None:
        self.ensure_built()
        self.figure.setFocus()

    def _new_figure(self) -> Figure:
        figure = self.figure = self.figure_type(self.appearance.theme)
        figure.setMinimumSize(160, 110)
        figure.edited.connect(self.document.apply)
        figure.focused.connect(lambda changes: self.document.change_focus(**changes))
        figure.outdated.connect(self.ask, Qt.ConnectionType.QueuedConnection)
        return figure

    def _restyle(self) -> None:
        old = self.figure
        self._column.replaceWidget(old, self._new_figure())
        self.figure.show()  # Qt would do so later, and until then leave it out of the panel's size
        old.hide()
        old.deleteLater()
        self.forget()
        self.sync()

    def ask(self) -> None:
        if self.is_seen:
            requests = self.figure.all_requests()
            for key in self.tasks.keys() - requests.keys():
                self.tasks.pop(key).cancel()
                self.figure.accept(key, None)
            for key, request in requests.items():
                task = self.tasks.setdefault(key, Task(self.scheduler))
                task.submit(request, partial(self.receive, key))

    def receive(self, key: str, result: Any) -> None:
        self.figure.waiting = ""
        self.figure.accept(key, result)

    def forget(self) -> None:
        """Drop the results and the work in hand, so that no stale picture is ever shown."""
        for key, task in self.tasks.items():
            task.cancel()
            self.figure.results.pop(key, None)
        self.figure.refresh()

    def rest(self) -> None:
        self.forget()

    def show_waiting(self) -> None:
        """Veil a picture that has been out of date for long enough to mislead."""
        live = [task for task in self.tasks.values() if task.lane is Lane.LIVE]
        is_late = any(task.seconds_waited() > SLOW for task in live)
        words = "Working…" if is_late else ""
        if words != self.figure.waiting:
            self.figure.waiting = words
            self.figure.redraw()
