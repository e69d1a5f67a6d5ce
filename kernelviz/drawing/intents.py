"""What a figure is told besides the scene, and what it asks for."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import numpy as np

from kernelviz.maths.arrays import Ints
from kernelviz.scene.scene import Scene

Tool = Literal["place", "brush", "erase", "select"]


@dataclass(frozen=True, eq=False)
class Focus:
    """Where the user's attention is. The panels share it, and it is neither saved nor undone."""

    selection: Ints = field(default_factory=lambda: np.empty(0, int))
    marked: tuple[int, ...] = ()  # the points of the Gram cell under the mouse
    label: int = 0  # the class that a click adds
    tool: Tool = "place"
    probing: bool = False  # `explain` is open


class Edit(NamedTuple):
    label: str
    change: Callable[[Scene], Scene]
    gesture: object = None  # edits in a row with the same one are undone together
