"""The numbers of a scene that can be swept: one for each slider in the window."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from math import degrees, radians

from kernelviz.errors import InputError
from kernelviz.maths.fourier import has_fourier_features
from kernelviz.maths.parameters import END, Parameter, number_text
from kernelviz.panels.dual.approximation import counts_for
from kernelviz.scene import edits, steering
from kernelviz.scene.knobs import Knob, knobs_of
from kernelviz.scene.limits import MAX_COORDINATE
from kernelviz.scene.scene import Scene, Setting

MOST_LISTED = 12
FULL_TURN = 360
STEP = "step"
LIFT = Parameter("lift", "", (0, 1), (0, 1), logarithmic=False)
TILT = Parameter("tilt", "", (0, 90), (-90, 90), logarithmic=False)
ANY_NUMBER = (-MAX_COORDINATE, MAX_COORDINATE)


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

    @property
    def usual_ends(self) -> tuple[float, float]:
        """A run's last step is not known until it has been made."""
        return (0, END) if self.spec.is_step else self.spec.usual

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
        *_fourier_dials(scene),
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


def _fourier_dials(scene: Scene) -> Iterator[Dial]:
    def with_count(scene: Scene, count: float) -> Scene:
        return edits.set_options(scene, fourier_features=int(count))

    if scene.method.has_expansion and has_fourier_features(scene.kernel):
        counts = tuple(counts_for(scene.problem))
        spec = Parameter("M", "", (counts[0], counts[-1]), choices=counts)
        yield Dial(("random_features", "M"), "M", spec, with_count, panel="dual")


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
