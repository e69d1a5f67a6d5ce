"""What all panels share: they are built when first seen, and cost nothing while hidden."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from PySide6.QtWidgets import QCheckBox, QDockWidget, QPushButton, QWidget

from kernelviz.drawing.intents import Edit
from kernelviz.scene import edits
from kernelviz.scene.scene import Scene
from kernelviz.workbench.appearance import Appearance
from kernelviz.workbench.document import Document
from kernelviz.workbench.number_text import USUAL_SPAN
from kernelviz.workbench.scheduler import Scheduler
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
        self.is_bare = False
        self._followers: list[Callable[[Scene], object]] = []
        self.visibilityChanged.connect(self._set_seen)
        self.document.changed.connect(self.sync)

    def build(self) -> QWidget:
        raise NotImplementedError

    def rest(self) -> None:
        """Called when the panel goes out of sight."""

    def take_focus(self) -> None:
        raise NotImplementedError

    def set_bare(self, is_bare: bool) -> None:
        """On the stage, a panel has no title bar and a figure has no controls."""
        if is_bare != self.is_bare:
            self.is_bare = is_bare
            blank = self.titleBarWidget()
            self.setTitleBarWidget(QWidget(self) if is_bare else None)  # type: ignore[arg-type]
            if blank:
                blank.deleteLater()
            self.sync()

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
            offered = entries(scene)
            value = current(scene)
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
