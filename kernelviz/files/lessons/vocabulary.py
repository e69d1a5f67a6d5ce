"""The names that a lesson file may use for panels, controls, objects and colours."""

from dataclasses import fields

from kernelviz.scene.knobs import knobs_of, switches
from kernelviz.scene.scene import Options, Scene

PANELS = (
    "regions",
    "vectors",
    "explain",
    "gram",
    "dual",
    "features",
    "compare",
    "tuning",
    "model",
)
MOST_PANELS = 3
CONTROLS = (
    "kernel",
    "formula",
    "method",
    "parameters",
    "matrix",
    "lift",
    "steps",
    "tune",
    "plane",
    "draw again",
)
SWITCHES = tuple(field.name for field in fields(Options) if field.type is bool)
OBJECTS = (
    "x",
    "y",
    "angle",
    "projection",
    "rest",
    "sum",
    "distance",
    "gap",
    "bound",
    "cut",
    "probe",
    "points",
    "support vectors",
    "errors",
    "held out",
    "boundary",
    "margins",
    "slack",
    "w",
    "component",
    "curve",
    "band",
    "samples",
    "compass",
    "centroids",
    "bumps",
    "heights",
    "misses",
)
COLOURS = {
    "ink": "ink",
    "blue": "first",
    "orange": "second",
    "violet": "third",
    "green": "good",
    "red": "bad",
}  # as the theme calls them


def control_names(scene: Scene) -> list[str]:
    parameters = (*knobs_of(scene), *switches(scene.setting))
    sliders = [name for knob in parameters for name in (knob.name, knob.key)]
    return [*CONTROLS, *SWITCHES, *sliders]


def class_objects(scene: Scene) -> list[str]:
    """The classes as a lesson names them: "class A"."""
    return [f"class {name}" for name in scene.class_names]


def is_object(name: str, scene: Scene) -> bool:
    """Whether it is something that can light up: on a figure, or a panel, or a control."""
    kind, _, number = name.partition(" ")
    is_point = kind == "point" and number.isdecimal()
    return is_point or name in (*OBJECTS, *PANELS, *class_objects(scene), *control_names(scene))
