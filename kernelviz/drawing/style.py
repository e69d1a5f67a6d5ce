"""What the user may choose of an exported figure's axes and marks."""

from dataclasses import dataclass

from kernelviz.errors import InputError
from kernelviz.scene.box import Box

Limits = tuple[float, float]

MARKER_SIZES = (0.2, 5)
# The names of the choices that go together.
LIMITS = frozenset({"xlim", "ylim"})
AXES = LIMITS | {"xlabel", "ylabel", "grid"}
POINTS = frozenset({"marker_size", "legend"})
CANVAS = LIMITS | POINTS | {"rings", "shading"}
MARKS = POINTS | {"rings", "shading", "grid"}


@dataclass(frozen=True)
class Style:
    """None leaves a choice to the figure."""

    xlim: Limits | None = None
    ylim: Limits | None = None
    xlabel: str | None = None
    ylabel: str | None = None
    marker_size: float = 1  # times the usual size
    rings: bool = True  # around misclassified points
    shading: bool = True  # the regions' colour, or a curve's bands
    grid: bool = True
    legend: bool = True

    def __post_init__(self) -> None:
        for axis, limits in (("x", self.xlim), ("y", self.ylim)):
            if limits is None:
                continue
            low, high = limits
            if not low < high:
                raise InputError(f"The {axis} limits must go from low to high.")
            if not Box(low, high, low, high).is_drawable:
                raise InputError(f"The {axis} limits are too close or too far apart to draw.")
        least, most = MARKER_SIZES
        if not least <= self.marker_size <= most:
            raise InputError(
                f"The marker size must be from {least} to {most}, not {self.marker_size:g}."
            )

    def limited(self, box: Box) -> Box:
        return Box(*(self.xlim or box[:2]), *(self.ylim or box[2:]))

    def titled(self, titles: tuple[str, str]) -> tuple[str, str]:
        x_title = titles[0] if self.xlabel is None else self.xlabel
        y_title = titles[1] if self.ylabel is None else self.ylabel
        return x_title, y_title


AS_IN_WINDOW = Style()
