"""A sweep: one number of a scene, taken from one value to another."""

from dataclasses import dataclass
from math import floor, isfinite, log10

import numpy as np

from kernelviz.errors import InputError
from kernelviz.exports.dials import FULL_TURN, Dial, dial_named
from kernelviz.maths.parameters import END
from kernelviz.scene.scene import Scene

FRAMES = (2, 600)
USUAL_FRAMES = 60


@dataclass(frozen=True)
class Sweep:
    dial: Dial
    start: float
    end: float
    frames: int | None = None  # None leaves it to the sweep

    @classmethod
    def read(cls, scene: Scene, text: str, frames: int | None = None) -> "Sweep":
        """NAME=FROM:TO, or only NAME for the range of its slider."""
        name, has_range, ends = text.rpartition("=")
        dial = dial_named(scene, (name if has_range else text).strip())
        if not has_range:
            return cls(dial, *dial.usual_ends, frames)
        try:
            start, end = map(float, ends.replace("−", "-").split(":"))
        except ValueError:
            raise InputError(f"“{text}” is not NAME=FROM:TO, such as gamma=0.1:10.") from None
        return cls(dial, start, end, frames)

    def __post_init__(self) -> None:
        least, most = FRAMES
        if self.frames is not None and not least <= self.frames <= most:
            raise InputError(f"A sweep has from {least} to {most} frames, not {self.frames:,}.")
        for value in (self.start, self.end):
            if not (isfinite(value) or (self.dial.spec.is_step and value == END)):
                raise InputError(f"A sweep cannot reach {value}.")
            self.dial.spec.check(self.dial.title, value)
        if self.start == self.end:
            raise InputError(f"The sweep of {self.dial.title} must end elsewhere than it starts.")

    @property
    def loops(self) -> bool:
        """Whether its end looks like its start."""
        return self.dial.unit == "°" and (self.end - self.start) % FULL_TURN == 0

    def values(self) -> list[float]:
        """One for each frame, evenly spaced as on the slider and rounded to read well."""
        spec = self.dial.spec
        count = self.frames or USUAL_FRAMES
        if spec.choices:
            low, high = sorted((self.start, self.end))
            passed = sorted((c for c in spec.choices if low <= c <= high), reverse=self.end == low)
            return [passed[int(index)] for index in _whole(0, len(passed) - 1, count)]
        if spec.is_whole:
            return _whole(self.start, self.end, count)
        if spec.logarithmic and min(self.start, self.end) > 0:
            exact = np.geomspace(self.start, self.end, count)
        else:
            exact = np.linspace(self.start, self.end, count + 1 if self.loops else count)
        gaps = np.abs(np.diff(exact))
        inner = map(_rounded, exact[1:-1].tolist(), np.minimum(gaps[:-1], gaps[1:]).tolist())
        return [self.start, *inner, self.end][:count]  # a loop leaves out its end


def _whole(start: float, end: float, most: int) -> list[float]:
    count = min(most, int(abs(end - start)) + 1)
    return [float(round(value)) for value in np.linspace(start, end, count)]


def _rounded(value: float, gap: float) -> float:
    """To a tenth of the gap to its neighbours or finer, so that the motion stays even."""
    return round(value, 1 - floor(log10(gap))) + 0.0 if gap else value  # + 0.0 turns −0 into 0
