"""Pure changes of the plane. Like a pan, they change no model and are no undo step."""

from dataclasses import replace

import numpy as np

from kernelviz.errors import InputError
from kernelviz.maths.arrays import Bools, Floats, Ints
from kernelviz.maths.planes import plane_through, principal_plane
from kernelviz.maths.subspace import Subspace
from kernelviz.maths.turning import geodesic, with_arrow
from kernelviz.scene.box import Box
from kernelviz.scene.plane import Names, PlaneKind
from kernelviz.scene.scene import Scene


def framed(scene: Scene) -> Scene:
    """With the view around the points that the plane is for, and the probe in its middle."""
    view = Box.around(scene.points.xy[in_pair(scene)])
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


def along_column(scene: Scene, x: str) -> Scene:
    """With this column across. If it was the one up, the two change places."""
    plane = scene.plane
    return along_columns(scene, x, plane.x if x == plane.y else plane.y)


def for_task(scene: Scene) -> Scene:
    """The first view of many inputs: the most faithful plane or, for a regression, the curve along
    the column that is most correlated with the target."""
    if len(scene.roles.inputs) <= 2 or len(scene.problem.training) == 0:
        return framed(scene)
    if not scene.problem.is_regression:
        return seeking(principal(scene))
    problem = scene.problem
    centred = problem.X - problem.X.mean(axis=0)
    spreads = centred.std(axis=0)
    strengths = np.abs((problem.y - problem.y.mean()) @ centred) / np.where(spreads, spreads, 1)
    return along_column(scene, problem.inputs[int(strengths.argmax())])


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
    kind: PlaneKind = "turned" if scene.plane.kind == "pair" else scene.plane.kind
    return replace(scene, plane=replace(scene.plane, kind=kind, pair=pair, is_sought=True))


def not_seeking(scene: Scene) -> Scene:
    """Make do with the stand-in."""
    return replace(scene, plane=replace(scene.plane, is_sought=False))


def pair_labels(scene: Scene) -> tuple[int, ...]:
    """The two classes that the plane is for, or none if it is for all."""
    labels = tuple(k for k, each in enumerate(scene.classes) if each.name in scene.plane.pair)
    return labels if len(labels) == 2 and can_slant(scene) else ()


def in_pair(scene: Scene) -> Bools:
    """The points that the plane is for."""
    labels = scene.records.labels
    pair = pair_labels(scene)
    return np.isin(labels, pair) if pair else np.ones(len(labels), bool)


def turned(scene: Scene, start: Subspace, column: str, tip: Floats) -> Scene:
    """On the plane `start`, turned about its origin until this column's arrow ends at `tip`."""
    basis = with_arrow(start.basis, scene.roles.inputs.index(column), tip)
    return slanted(scene, Subspace(start.origin, basis), "turned", scene.plane.pair)


def between(start: Scene, end: Scene, share: float) -> Scene:
    """`end`, as it is seen a `share` of the way through the turn from the plane of `start`."""
    first_middle, first_size = _outlook(start)
    last_middle, last_size = _outlook(end)
    middle = first_middle + share * (last_middle - first_middle)
    width, height = first_size * (last_size / first_size) ** share
    basis = geodesic(start.frame.subspace.basis, end.frame.subspace.basis, share)
    scene = slanted(end, Subspace(middle, basis), "turned", end.plane.pair)
    return replace(scene, view=Box.about(0, 0, width, height))


def _outlook(scene: Scene) -> tuple[Floats, Floats]:
    """The row in the middle of the view, and the view's two sides, in the kernel's units."""
    middle = scene.problem.scaled_at(np.array([scene.view.centre]))[0]
    spreads = [scale.spread for scale in scene.axis_scales]
    return middle, np.divide((scene.view.width, scene.view.height), spreads)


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
        scene = replace(scene, plane=replace(scene.plane, kind="point", is_sought=False))
    scene = replace(scene, method=scene.method.held_as_in(int(scene.points.ids[index])))
    return with_through(scene, dict(zip(problem.inputs, row.tolist(), strict=True)))


def with_through(scene: Scene, values: dict[str, float]) -> Scene:
    return replace(scene, plane=replace(scene.plane, through=scene.plane.through | values))


def _scaled_inputs(scene: Scene) -> Floats:
    return scene.records.scaled(scene.roles.inputs, scene.scaling)
