"""The canvas's coordinates: from rows to their shadows, and from positions back to rows."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from kernelviz.maths.arrays import Floats
from kernelviz.maths.subspace import Subspace
from kernelviz.scene.plane import Names, Plane
from kernelviz.scene.scaling import Scale, Scaling

SAME_PLACE = 1e-9  # in the kernel's units; what rounding may move a plane's origin by


@dataclass(frozen=True)
class Frame:
    """A plane, as it lies among one model's inputs.

    Along a column a position is in the file's units, and on a slanted plane in the kernel's.
    """

    plane: Plane
    inputs: Names
    scaling: Scaling
    target: str | None = None  # a regression's, which is always the vertical axis
    held: Names = ()  # columns that the model also reads, and that no plane runs along

    @cached_property
    def axes(self) -> tuple[str, str] | None:
        """The columns along the canvas's axes, or None if the plane is slanted."""
        if self.target is not None:
            return self.plane.x if self.plane.x in self.inputs else self.inputs[0], self.target
        return self.plane.axes if self.plane.kind == "columns" else None

    @property
    def shown_inputs(self) -> Names:
        """The inputs that are axes of the canvas."""
        if self.axes is None:
            return ()
        return self.axes if self.target is None else self.axes[:1]

    @property
    def is_whole(self) -> bool:
        """Whether the canvas shows all of the input space, so that each point is its own shadow."""
        return self.inputs == self.shown_inputs and not self.held

    @property
    def axis_scales(self) -> tuple[Scale, Scale]:
        """From a position on the canvas to its coordinates in `subspace`."""
        if self.axes is None:
            return Scale(), Scale()
        return self.scaling.of(self.axes[0]), self.scaling.of(self.axes[1])

    @cached_property
    def through(self) -> Floats:
        """An input row on the plane, in the file's units."""
        given = self.plane.through
        return np.array([given.get(name, self.scaling.of(name).centre) for name in self.inputs])

    @cached_property
    def subspace(self) -> Subspace:
        """The plane in the kernel's units. For a regression it is a line."""
        origin = self.scaling.apply(self.inputs, self.through)
        if self.axes is None:
            directions = (self.plane.u, self.plane.v)
            basis = np.array([[each.get(name, 0) for name in self.inputs] for each in directions])
            return Subspace(origin, basis)
        basis = np.array([[name == axis for name in self.inputs] for axis in self.shown_inputs])
        return Subspace(np.where(basis.any(axis=0), 0, origin), basis.astype(float))

    def has_shadows_of(self, other: "Frame") -> bool:
        """Whether a row lies at the same position in both, though one plane may be further back."""
        if self.is_whole and other.is_whole:
            return True
        if (self.axes, self.inputs) != (other.axes, other.inputs):
            return False
        if self.axes is not None or self == other:
            return True
        mine, theirs = self.plane, other.plane
        if (mine.u, mine.v, self.scaling) != (theirs.u, theirs.v, other.scaling):
            return False
        return bool(np.abs(self.subspace.shadows(other.subspace.origin)).max() < SAME_PLACE)

    def rows_at(self, xy: Floats) -> Floats:
        """The input rows at these positions, in the file's units."""
        if self.axes is None:
            return np.asarray(self.through + self.steps(xy))
        shown = self.shown_inputs
        if self.is_whole:
            return xy[:, : len(shown)]
        rows = np.tile(self.through, (len(xy), 1))
        rows[:, [self.inputs.index(name) for name in shown]] = xy[:, : len(shown)]
        return rows

    def steps(self, offsets: Floats) -> Floats:
        """How these moves across a slanted plane change the inputs, in the file's units."""
        spreads = [self.scaling.of(name).spread for name in self.inputs]
        return np.asarray(offsets @ self.subspace.basis * spreads)
