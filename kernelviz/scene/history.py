"""Undo and redo: a list of scenes, one for each gesture."""

from dataclasses import dataclass, replace

from kernelviz.scene.scene import Scene

MAX_STEPS = 1000
MAX_BYTES = 64 * 2**20


@dataclass(frozen=True)
class UndoStep:
    label: str
    other: Scene  # the scene on the far side of this step
    moves_view: bool  # looking around is no edit, so other steps leave the view where it is


class History:
    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.past: list[UndoStep] = []
        self.future: list[UndoStep] = []
        self._gesture: object = None

    def record(self, scene: Scene, label: str, gesture: object = None) -> None:
        """Move to `scene`. Calls in a row with the same `gesture` make one step."""
        if not differs(scene, self.scene):
            self.scene = scene
            return
        if gesture is None or gesture != self._gesture:
            self.past.append(UndoStep(label, self.scene, scene.view != self.scene.view))
            self._forget_middle()
        self.scene, self._gesture = scene, gesture
        self.future.clear()

    def undo(self) -> None:
        self._travel(self.past, self.future)

    def redo(self) -> None:
        self._travel(self.future, self.past)

    def _travel(self, source: list[UndoStep], destination: list[UndoStep]) -> None:
        if source:
            step = source.pop()
            destination.append(replace(step, other=self.scene))
            view = step.other.view if step.moves_view else self.scene.view
            self.scene, self._gesture = replace(step.other, view=view), None

    def _forget_middle(self) -> None:
        """Past the bounds the oldest steps merge, so undoing everything still reaches the start."""
        while len(self.past) > MAX_STEPS or self._bytes() > MAX_BYTES:
            first, second = self.past[:2]
            self.past[:2] = [
                UndoStep("Earlier edits", first.other, first.moves_view | second.moves_view)
            ]

    def _bytes(self) -> int:
        arrays = {id(a): a.nbytes for step in self.past for a in step.other.points.arrays}
        return sum(arrays.values())


def differs(a: Scene, b: Scene) -> bool:
    """Whether two scenes differ by more than where the user is looking."""
    return replace(a, view=b.view) != b
