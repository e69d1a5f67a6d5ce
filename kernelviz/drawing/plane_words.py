"""What a figure says of its plane: its name, its axes, and how faithful it is."""

from math import floor

import numpy as np

from kernelviz.analysis.picture import Picture
from kernelviz.drawing.text import named
from kernelviz.maths.arrays import Floats
from kernelviz.maths.models import Classifier
from kernelviz.maths.notation import counted
from kernelviz.scene import steering
from kernelviz.scene.scene import SLANTED_AXES, Scene

PLANE_NAMES = {
    "best": "Most faithful plane",
    "principal": "Principal plane",
    "pair": "Most faithful plane",
    "points": "Plane through three points",
    "point": "Plane moved through one point",
    "turned": "Plane turned by hand",
}
LOOKING = "Looking for the most faithful plane…"
TITLE_TERMS = 3
NAMED_HELD = 3  # more held columns would not fit in a plane's name
LEAST_WEIGHT = 0.005  # a smaller one would be written as 0.00
POOR_SHARE = 0.8  # a plane that is less faithful than this misleads more than it shows
CLASSES_ON_A_PLANE = 3  # more than this often have no good plane


def axis_titles(scene: Scene) -> tuple[str, str]:
    """A slanted axis is a weighted sum of the columns, and its title has the largest terms."""
    if scene.frame.axes:
        return scene.columns[:2]
    u, v = (
        f"{letter} = {_weighted_sum(scene, weights)}"
        for letter, weights in zip(SLANTED_AXES, scene.frame.subspace.basis, strict=True)
    )
    return u, v


def _weighted_sum(scene: Scene, weights: Floats) -> str:
    largest = np.argsort(-np.abs(weights), kind="stable")[:TITLE_TERMS]
    shown = [largest[0], *(j for j in largest[1:] if abs(weights[j]) >= LEAST_WEIGHT)]
    terms = [
        f"{'−' if weights[j] < 0 else '+'} {abs(weights[j]):.2f}·{named(scene.frame.inputs[j])}"
        for j in shown
    ]
    if np.abs(np.delete(weights, shown)).max(initial=0) >= LEAST_WEIGHT:
        terms.append("+ …")
    words = " ".join(terms)
    return words.removeprefix("+ ") if weights[shown[0]] > 0 else "−" + words.removeprefix("− ")


def plane_name(scene: Scene) -> str:
    frame = scene.frame
    if frame.axes is None:
        name = PLANE_NAMES[scene.plane.kind]
        if scene.plane.kind == "pair":
            name += f" for {_pair_names(scene)}"
        return f"{name}, in {len(frame.inputs):,} columns" + _held_words(scene)
    shown = " and ".join(map(named, frame.shown_inputs))
    start = f"{'Curve along' if frame.target else 'Plane of'} {shown}"
    if frame.inputs == frame.shown_inputs:
        return start + _held_words(scene)
    others = len(frame.inputs) + len(frame.held) - len(frame.shown_inputs)
    return f"{start}, with {counted(others, 'other column')} held fixed"


def _held_words(scene: Scene) -> str:
    """Of the columns that a user's model reads and no plane runs along."""
    held = scene.method.held_columns
    if len(held) > NAMED_HELD:
        return f", with {len(held):,} other columns held fixed"
    values = ", ".join(f"{named(name)} = {named(value)}" for name, value in held.items())
    return f", at {values}" if held else ""


def _pair_names(scene: Scene) -> str:
    return " and ".join(map(named, scene.plane.pair))


def faithful_share(picture: Picture, scene: Scene) -> float:
    """Of the points that the plane is for. `scene` is the one that `picture` came from."""
    assert picture.faithfulness
    is_counted = steering.in_pair(scene)
    if isinstance(picture.fit.model, Classifier) and is_counted.any():
        return 1 - float(picture.faithfulness.misplaced[is_counted].mean())
    return picture.faithfulness.share


def percent(share: float) -> str:
    """Rounded down, so that 100% means all."""
    return f"{floor(round(1000 * share, 6)) / 10:g}%"


def faithfulness_sentence(picture: Picture, scene: Scene) -> str:
    if picture.faithfulness is None:
        return "Counting the misplaced points…" if isinstance(picture.fit.model, Classifier) else ""
    start = f"{percent(faithful_share(picture, scene))} faithful:"
    if scene.problem.is_regression:
        return f"{start} the curve shows that much of how the predictions vary."
    if not isinstance(picture.fit.model, Classifier):
        number = scene.options.component % max(1, scene.method.components) + 1
        return f"{start} the plane shows that much of how component {number} varies."
    is_counted = steering.in_pair(scene)
    misplaced = int((is_counted & picture.faithfulness.misplaced).sum())
    whose = f" of {_pair_names(scene)}" if steering.pair_labels(scene) else ""
    points = f"{is_counted.sum():,} points{whose}"
    if misplaced == 0:
        return f"{start} all {points} lie on their predicted colour."
    verdict = "is misplaced, off its" if misplaced == 1 else "are misplaced, off their"
    return f"{start} {misplaced:,} of {points} {verdict} predicted colour."


def advice(picture: Picture, scene: Scene) -> str:
    """What to try, if the plane is a poor one."""
    is_poor = picture.faithfulness and faithful_share(picture, scene) < POOR_SHARE
    if not is_poor or not picture.fit.classifies or scene.plane.kind == "pair":
        return ""
    if scene.plane.kind != "best":
        return "The most faithful plane may do better."
    has_many_classes = len(scene.classes) > CLASSES_ON_A_PLANE
    return "Too many classes for one plane: try a pair." if has_many_classes else ""
