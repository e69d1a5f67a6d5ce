"""Undo and redo: a list of scenes, one for each gesture."""

from dataclasses import dataclass, replace

from kernelviz.scene.limits import MEGABYTE
from kernelviz.scene.scene import Scene

MAX_STEPS = 1000
MAX_BYTES = 64 * MEGABYTE


@dataclass(frozen=True)
class UndoStep:
    label: str
    other: Scene  # the scene on the far side of this step
    moves_view: bool  # looking around is no edit, so other steps leave the view where it is
    bytes: int = 0  # of the data in `other` that the step before it does not hold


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
            cost = self.scene.dataset.bytes_beyond(self.past[-1].other.dataset) if self.past else 0
            self.past.append(
                UndoStep(label, _bare(self.scene), _moves_view(self.scene, scene), cost)
            )
            self._forget_middle()
        self.scene = scene
        self._gesture = gesture
        self.future.clear()

    def undo(self) -> None:
        self._travel(self.past, self.future)

    def redo(self) -> None:
        self._travel(self.future, self.past)

    def _travel(self, source: list[UndoStep], destination: list[UndoStep]) -> None:
        if source:
            step = source.pop()
            destination.append(replace(step, other=_bare(self.scene)))
            self.scene = step.other if step.moves_view else seen_as(step.other, self.scene)
            self._gesture = None

    def _forget_middle(self) -> None:
        """Past the bounds the oldest steps merge, so undoing everything still reaches the start."""
        while len(self.past) > MAX_STEPS or (len(self.past) > 1 and self._bytes() > MAX_BYTES):
            first, second = self.past[:2]
            self.past[:2] = [
                UndoStep("Earlier edits", first.other, first.moves_view | second.moves_view)
            ]
            if len(self.past) > 1:
                after = self.past[1]
                cost = after.other.dataset.bytes_beyond(first.other.dataset)
                self.past[1] = replace(after, bytes=cost)

    def _bytes(self) -> int:
        return sum(step.bytes for step in self.past[1:])


def _bare(scene: Scene) -> Scene:
    """A copy without the points and problem that the scene has cached."""
    return replace(scene)


def differs(a: Scene, b: Scene) -> bool:
    """Whether two scenes differ by more than where the user is looking."""
    return seen_as(a, b) != b


def seen_as(scene: Scene, other: Scene) -> Scene:
    """`scene`, looked at as `other` is. The probe is a place on the plane, and goes with it."""
    probe = scene.probe if scene.plane == other.plane else other.probe
    return replace(scene, view=other.view, plane=other.plane, probe=probe)


def _moves_view(before: Scene, after: Scene) -> bool:
    return (before.view, before.plane, before.roles) != (after.view, after.plane, after.roles)
