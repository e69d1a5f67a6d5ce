"""How results reach a figure: each together with the scene that it was computed for."""

from collections.abc import Callable
from typing import Generic, NamedTuple, TypeVar

from kernelviz.analysis.request import Notice, Request
from kernelviz.scene import edits
from kernelviz.scene.scene import Scene

T = TypeVar("T")


class Result(NamedTuple, Generic[T]):
    """Every index, label and option in `value` refers to `scene`, which may be an earlier one."""

    value: T
    scene: Scene


class Feed(Generic[T]):
    """One thing that a figure needs computed, and the latest answer: a result or a notice."""

    def __init__(
        self, request_for: Callable[[Scene], Request[T] | None], is_minor: bool = False
    ) -> None:
        self.request_for = request_for  # gives None while the figure has no need of it
        self.is_minor = is_minor  # it comes at once, with the figure's real picture still to follow
        self.result: Result[T] | None = None
        self.notice: str | None = None

    @property
    def value(self) -> T | None:
        return self.result.value if self.result else None

    @property
    def has_answer(self) -> bool:
        return self.result is not None or self.notice is not None

    def accept(self, answer: T | Notice, scene: Scene) -> None:
        self.clear()
        if isinstance(answer, Notice):
            self.notice = answer.text
        else:
            self.result = Result(answer, scene)

    def clear(self) -> None:
        self.result = None
        self.notice = None

    def restyle(self, current: Scene) -> None:
        """Take the classes' present names and colours, which need no new computation."""
        if self.result:
            self.result = Result(self.result.value, _styled_like(self.result.scene, current))


def _styled_like(older: Scene, current: Scene) -> Scene:
    """A class that has gone since keeps its old look, as do the classes of another column."""
    classes = current.classes[: len(older.classes)] + older.classes[len(current.classes) :]
    if classes == older.classes or older.roles.label != current.roles.label:
        return older
    return edits.with_classes(older, classes)
