"""A sweep: one number of a scene, taken from one value to another."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from math import degrees, floor, isfinite, log10, radians

import numpy as np

from kernelviz.errors import InputError
from kernelviz.maths.parameters import END, Parameter, number_text
from kernelviz.scene import edits, steering
from kernelviz.scene.knobs import Knob, knobs_of
from kernelviz.scene.limits import require_coordinates
from kernelviz.scene.scene import Scene, Setting

FRAMES = (2, 600)
USUAL_FRAMES = 60
MOST_LISTED = 12
FULL_TURN = 360
STEP = "step"
LIFT = Parameter("lift", "", (0, 1), (0, 1), logarithmic=False)
TILT = Parameter("tilt", "", (0, 90), (-90, 90), logarithmic=False)
ANY_NUMBER = (-np.inf, np.inf)


@dataclass(frozen=True)
class Dial:
    """A number that can be swept."""

    names: tuple[str, ...]  # what the user may call it; the first is its alone
    title: str
    spec: Parameter
    set: Callable[[Scene, float], Scene]
    unit: str = ""
    panel: str | None = None  # the only figure that shows it

    @property
    def short_name(self) -> str:
        return self.names[:2][-1]

    def text(self, value: float) -> str:
        return number_text(value).replace("-", "−") + self.unit


def dials(scene: Scene) -> list[Dial]:
    found = [_knob_dial(knob) for knob in knobs_of(scene)]
    if scene.method.is_iterative:
        spec = scene.method.specs()[STEP]
        found.insert(0, Dial((STEP,), STEP, spec, _with_step))
    start = round(degrees(scene.options.turn))
    turn = Parameter("turn", "", (start, start + FULL_TURN), ANY_NUMBER, logarithmic=False)
    return [
        *found,
        Dial(("lift",), "lift", LIFT, _with_lift, panel="features"),
        Dial(("turn",), "turn", turn, partial(_with_angle, "turn"), "°", "features"),
        Dial(("tilt",), "tilt", TILT, partial(_with_angle, "tilt"), "°", "features"),
        *_column_dials(scene),
    ]


def _knob_dial(knob: Knob) -> Dial:
    def turned(scene: Scene, value: float) -> Scene:
        return edits.use(scene, knob.turned(scene.setting, value))

    return Dial((knob.key, knob.name, knob.symbol), knob.symbol, knob.spec, turned)


def _with_step(scene: Scene, step: float) -> Scene:
    return edits.use(scene, Setting(scene.kernel, scene.method.at_step(int(step))))


def _with_lift(scene: Scene, lift: float) -> Scene:
    return edits.set_options(scene, lift=lift)


def _with_angle(option: str, scene: Scene, angle: float) -> Scene:
    return edits.set_options(scene, **{option: radians(angle)})


def _column_dials(scene: Scene) -> Iterator[Dial]:
    """The columns that a plane of columns holds fixed."""
    frame = scene.frame
    if frame.axes is None or len(scene.records) == 0:
        return
    for name in frame.inputs:
        if name not in frame.shown_inputs:
            values = scene.records.columns((name,))
            usual = float(values.min()), float(values.max())
            spec = Parameter(name, "", usual, ANY_NUMBER, logarithmic=False)
            yield Dial((f"column.{name}", name), name, spec, partial(_with_fixed, name))


def _with_fixed(column: str, scene: Scene, value: float) -> Scene:
    require_coordinates(value)
    return steering.with_through(scene, {column: value})


def listed(some: list[Dial]) -> str:
    """Each by its short name, unless another has that too."""
    uses = Counter(name for dial in some for name in set(dial.names))
    names = [dial.short_name if uses[dial.short_name] == 1 else dial.names[0] for dial in some]
    return ", ".join(names if len(names) <= MOST_LISTED else [*names[:MOST_LISTED], "…"])


def dial_named(scene: Scene, name: str) -> Dial:
    every = dials(scene)
    matches = [dial for dial in every if name in dial.names]
    if len(matches) > 1:
        raise InputError(f"“{name}” could mean any of {listed(matches)}: sweep one of them.")
    if not matches:
        raise InputError(f"There is no “{name}” to sweep here: try {listed(every)}.")
    return matches[0]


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
            return cls(dial, *usual_ends(dial), frames)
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


def usual_ends(dial: Dial) -> tuple[float, float]:
    """A run's last step is not known until it has been made."""
    return (0, END) if dial.spec.is_step else dial.spec.usual


def _whole(start: float, end: float, most: int) -> list[float]:
    count = min(most, int(abs(end - start)) + 1)
    return [float(round(value)) for value in np.linspace(start, end, count)]


def _rounded(value: float, gap: float) -> float:
    """To a tenth of the gap to its neighbours or finer, so that the motion stays even."""
    return round(value, 1 - floor(log10(gap))) + 0.0 if gap else value  # + 0.0 turns −0 into 0
