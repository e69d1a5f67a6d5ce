"""The plane through the data that the canvas shows. It is part of the view, not of the model."""

from dataclasses import dataclass, field
from typing import Literal

Names = tuple[str, ...]
PlaneKind = Literal["columns", "best", "principal", "pair", "points", "point", "turned"]


@dataclass(frozen=True)
class Plane:
    """Along two columns, or slanted through all the inputs. Columns go by name."""

    x: str = "x₁"  # the axes of a plane of columns, which a slanted plane remembers
    y: str = "x₂"
    kind: PlaneKind = "columns"  # how it was chosen
    pair: Names = ()  # the two classes that it is for, if not for all
    is_sought: bool = False  # it only stands in, until the most faithful plane has been found
    # A place on the plane, in the file's units. A column that is not named is at its centre.
    through: dict[str, float] = field(default_factory=dict, hash=False)
    # A slanted plane's axes: orthonormal in the kernel's units.
    u: dict[str, float] = field(default_factory=dict, hash=False)
    v: dict[str, float] = field(default_factory=dict, hash=False)

    @property
    def axes(self) -> tuple[str, str]:
        return self.x, self.y
