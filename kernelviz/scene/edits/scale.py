"""Taking the scale, and holding out points, which changes it."""

from dataclasses import replace

import numpy as np

from kernelviz.maths.arrays import Ints
from kernelviz.maths.subspace import Subspace, orthonormal
from kernelviz.scene import steering
from kernelviz.scene.edits.models import use
from kernelviz.scene.edits.shown import set_options
from kernelviz.scene.knobs import knobs, length_column
from kernelviz.scene.scaling import Scaling
from kernelviz.scene.scene import Scene, Setting
from kernelviz.scene.split import Split


def rescale(scene: Scene, rule: str) -> Scene:
    """Take the scale afresh. A length, such as a period, keeps its value in the file's units."""
    scaling = training_scaling(scene, rule)
    is_switched = scaling.standard != scene.scaling.standard
    old = scene.axis_scales[0].spread
    new = replace(scene, scaling=scaling).axis_scales[0].spread

    def converted(setting: Setting) -> Setting:
        for knob in knobs(setting):
            # A default is a length for unit-sized points, which is what standardising asks for.
            is_unset = knob.value(setting) == knob.default(setting) and is_switched
            if knob.spec.is_length and not is_unset and old != new and length_column(scene):
                length = knob.value(setting) * old / new
                setting = knob.turned(setting, float(np.clip(length, *knob.spec.allowed)))
        return setting

    pinned = tuple(map(converted, scene.pinned))
    if chosen := scene.options.disagreement:  # a pinned model goes by its text, which may change
        renamed = dict(zip(map(str, scene.pinned), map(str, pinned), strict=True))
        scene = set_options(scene, disagreement=tuple(renamed.get(name, name) for name in chosen))
    rescaled = replace(use(scene, converted(scene.setting)), scaling=scaling, pinned=pinned)
    if rescaled.frame.axes is None and scaling.columns != scene.scaling.columns:
        return _with_plane_rescaled(rescaled, scene)
    return rescaled


def _with_plane_rescaled(scene: Scene, before: Scene) -> Scene:
    """A slanted plane's directions are in the old units. One that was found from the training
    points is found again, and one that the user has set stays where it is among the rows."""
    plane = scene.plane
    is_switched = scene.scaling.standard != before.scaling.standard
    if is_switched or (plane.is_sought and plane.kind == "principal"):
        return steering.seeking(steering.principal(scene), plane.pair)
    if plane.kind == "principal":
        return steering.principal(scene)
    origin, *tips = scene.problem.scaled(before.frame.rows_at(np.array([(0, 0), (1, 0), (0, 1)])))
    same = Subspace(origin, orthonormal(np.array(tips) - origin))
    kept = steering.framed(steering.slanted(scene, same, plane.kind, plane.pair))
    is_found = plane.is_sought or plane.kind in ("best", "pair")
    return steering.seeking(kept, plane.pair) if is_found else kept


def training_scaling(scene: Scene, rule: str) -> Scaling:
    records = scene.records
    return Scaling.choose(records.names, records.values[~records.held_out], rule)


def hold_out(scene: Scene, share: float) -> Scene:
    """Set aside a seeded random share of each class, and take the scale from the rest."""
    labels = scene.points.labels
    random = np.random.default_rng(0)
    held_out = np.zeros(len(labels), bool)
    for label in np.unique(labels):
        members = random.permutation(np.flatnonzero(labels == label))
        held_out[members[: min(round(share * len(members)), len(members) - 1)]] = True
    split = Split("random", share) if share else Split()
    return with_held_out(scene, scene.points.ids[held_out], split)


def with_held_out(scene: Scene, ids: Ints, split: Split) -> Scene:
    """Set aside the rows that `split` has chosen, and take the scale from the rest."""
    divided = replace(scene, dataset=scene.dataset.holding_out(ids, split))
    divided = rescale(divided, scene.scaling.name)
    return replace(divided, scaling=replace(divided.scaling, automatic=scene.scaling.automatic))
