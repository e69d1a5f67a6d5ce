"""What a figure is told besides the scene, and what it asks for."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import numpy as np

from kernelviz.maths.arrays import Ints
from kernelviz.scene.scene import Scene

Tool = Literal["place", "brush", "erase", "select", "pointer", "pen", "arrow", "text"]
NOTE_TOOLS = ("pointer", "pen", "arrow", "text")  # which leave the points alone


def _no_ids() -> Ints:
    return np.empty(0, int)


@dataclass(frozen=True, eq=False)
class Focus:
    """Where the user's attention is. The panels share it, and it is neither saved nor undone."""

    # Points go by their ids. A deleted one stays listed, so that Undo brings it back selected.
    selection: Ints = field(default_factory=_no_ids)
    marked: Ints = field(default_factory=_no_ids)  # the points of the Gram cell under the mouse
    label: int = 0  # the class that a click adds
    tool: Tool = "place"
    probing: bool = False  # `explain` is open

    def selected_in(self, scene: Scene) -> Ints:
        """The indexes of the selected points that this scene has."""
        return scene.points.indexes_of(self.selection) if len(self.selection) else self.selection


class Edit(NamedTuple):
    label: str
    change: Callable[[Scene], Scene]
    gesture: object = None  # edits in a row with the same one are undone together
