"""Pure changes of the plane. Like a pan, they change no model and are no undo step."""

from dataclasses import replace

import numpy as np

from kernelviz.errors import InputError
from kernelviz.maths.arrays import Floats, Ints
from kernelviz.maths.planes import plane_through, principal_plane
from kernelviz.maths.subspace import Subspace
from kernelviz.scene.box import Box
from kernelviz.scene.plane import Names, PlaneKind
from kernelviz.scene.scene import Scene


def framed(scene: Scene) -> Scene:
    """With the view around the points, and the probe in its middle."""
    view = Box.around(scene.points.xy)
    return replace(scene, view=view, probe=view.centre)


def can_slant(scene: Scene) -> bool:
    return len(scene.roles.inputs) > 2 and not scene.problem.is_regression


def along_columns(scene: Scene, x: str, y: str) -> Scene:
    """The other inputs stay where the user has set them, and otherwise are at their medians."""
    if x == y or not {x, y} <= set(scene.roles.inputs):
        raise InputError("The plane needs two different columns among the inputs.")
    kept = scene.plane.through if scene.plane.kind == "columns" else {}
    through = {name: kept.get(name, value) for name, value in medians(scene).items()}
    plane = replace(scene.plane, x=x, y=y, kind="columns", pair=(), is_sought=False, u={}, v={})
    return framed(replace(scene, plane=replace(plane, through=through)))


def medians(scene: Scene) -> dict[str, float]:
    records = scene.records
    if len(records) == 0:
        return {}
    return dict(zip(records.names, np.median(records.values, axis=0).tolist(), strict=True))


def slanted(scene: Scene, subspace: Subspace, kind: PlaneKind, pair: Names = ()) -> Scene:
    """On an orthonormal plane in the kernel's units. The view stays as it is."""
    inputs = scene.roles.inputs
    origin = scene.scaling.restore(inputs, subspace.origin)
    through, u, v = (
        dict(zip(inputs, values.tolist(), strict=True)) for values in (origin, *subspace.basis)
    )
    plane = replace(scene.plane, kind=kind, pair=pair, is_sought=False, through=through, u=u, v=v)
    return replace(scene, plane=plane)


def principal(scene: Scene) -> Scene:
    X = _scaled_inputs(scene)[~scene.records.held_out]
    if len(X) == 0:
        raise InputError("There are no points to find a plane for.")
    return framed(slanted(scene, principal_plane(X), "principal"))


def seeking(scene: Scene, pair: Names = ()) -> Scene:
    """Ask for the most faithful plane, for all classes or for a pair. That takes the fitted model,
    so until it is found a slanted plane stays, and one of columns becomes the principal plane."""
    if scene.plane.kind == "columns":
        scene = principal(scene)
    plane = replace(scene.plane, kind="pair" if pair else "best", pair=pair, is_sought=True)
    return replace(scene, plane=plane)


def through_three(scene: Scene, ids: Ints) -> Scene:
    indexes = scene.points.indexes_of(ids)
    if len(indexes) != 3:
        raise InputError("Select three points first: a plane passes through just three.")
    return framed(slanted(scene, plane_through(_scaled_inputs(scene)[indexes]), "points"))


def through_point(scene: Scene, index: int) -> Scene:
    """The plane moved at right angles to itself until it holds this point. No shadow moves."""
    problem = scene.problem
    row = problem.rows[index]
    if problem.frame.axes is None:
        row = row - problem.frame.steps(scene.points.xy[index])
    return with_through(scene, dict(zip(problem.inputs, row.tolist(), strict=True)))


def with_through(scene: Scene, values: dict[str, float]) -> Scene:
    return replace(scene, plane=replace(scene.plane, through=scene.plane.through | values))


def _scaled_inputs(scene: Scene) -> Floats:
    inputs = scene.roles.inputs
    return scene.scaling.apply(inputs, scene.records.columns(inputs))
