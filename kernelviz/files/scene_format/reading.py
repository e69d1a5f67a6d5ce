"""From the plain values of a scene file to a Scene. Every value is checked, and none is run."""

import re
from dataclasses import astuple, dataclass, field, replace
from typing import Any, Literal

import numpy as np
from numpy.dtypes import StringDType
from numpy.typing import NDArray

from kernelviz.files.scene_format.checking import invalid, require, structured
from kernelviz.maths.arrays import Floats, Ints
from kernelviz.maths.interrupt import chunks
from kernelviz.maths.kernels import Kernel
from kernelviz.maths.methods import Method
from kernelviz.scene import steering
from kernelviz.scene.box import Box
from kernelviz.scene.columns import NO_CLASS, UNNAMED, Classes, Column, Numbers, Text, no_label
from kernelviz.scene.dataset import Dataset, Roles, Rows
from kernelviz.scene.frame import Frame
from kernelviz.scene.limits import MAX_CLASSES, MAX_COORDINATE, MAX_PINNED, require_in_range
from kernelviz.scene.notes import MAX_NOTES, Note
from kernelviz.scene.plane import Plane, PlaneKind
from kernelviz.scene.points import Category, default_colour
from kernelviz.scene.scaling import Scaling
from kernelviz.scene.scene import Options, Position, Scene, Setting, Vectors
from kernelviz.scene.split import Split
from kernelviz.scene.times import Kind

DEFAULT = Scene()
MAX_ID = 2**52  # so that counting on from any id stays a whole number in any JSON reader


@dataclass
class SavedClass:
    name: str
    colour: str | None = None


@dataclass
class SavedColumn:
    name: str
    kind: Literal["numbers", "dates", "times", "classes", "text"] = "numbers"
    values: list[Any] = field(default_factory=list)
    classes: tuple[SavedClass, ...] = ()
    numbers: list[Any] = field(default_factory=list)
    numbers_kind: Kind = "numbers"  # of classes that were made from dates or clock times
    not_numbers: str = ""
    not_classes: str = ""
    given_name: str | None = None


@dataclass
class SavedRoles:
    inputs: tuple[str, ...] | None = None
    label: str | None = None
    target: str | None = None


@dataclass
class SavedPlane:
    x: str | None = None
    y: str | None = None
    kind: PlaneKind = "columns"
    pair: tuple[str, ...] = ()
    is_sought: bool = False
    through: dict[str, float] = field(default_factory=dict)
    u: dict[str, float] = field(default_factory=dict)
    v: dict[str, float] = field(default_factory=dict)


@dataclass
class SavedView:
    left: float | None = None
    right: float | None = None
    bottom: float | None = None
    top: float | None = None


@dataclass
class SavedSetting:
    kernel: Kernel = DEFAULT.kernel
    method: Method = DEFAULT.method


@dataclass
class SavedScene:
    """The keys of the file. A default of None stands for a value that follows from the data."""

    kernel: Kernel = DEFAULT.kernel
    method: Method = DEFAULT.method
    pinned: tuple[SavedSetting, ...] = ()
    roles: SavedRoles = field(default_factory=SavedRoles)
    scaling: Scaling = field(default_factory=Scaling)
    plane: SavedPlane = field(default_factory=SavedPlane)
    view: SavedView = field(default_factory=SavedView)
    probe: Position = DEFAULT.probe
    vectors: Vectors = DEFAULT.vectors
    options: Options = DEFAULT.options
    notes: tuple[Note, ...] = ()
    next_id: int = 1
    ids: list[Any] = field(default_factory=list)
    held_out: list[Any] = field(default_factory=list)
    split: Split = field(default_factory=Split)
    columns: tuple[SavedColumn, ...] = ()


def scene_from(plain: dict[str, Any], is_strict: bool = False) -> Scene:
    saved = structured(plain, SavedScene, is_strict)
    require(len(saved.pinned) <= MAX_PINNED, "pinned")
    require(len(saved.notes) <= MAX_NOTES, "notes")
    require(all(scale.spread > 0 for scale in saved.scaling.columns.values()), "scaling.columns")
    dataset = _dataset(saved) if saved.columns else DEFAULT.dataset
    roles = _roles(saved.roles, dataset) if saved.columns else DEFAULT.roles
    if roles.label not in dataset:
        dataset = dataset.with_column(no_label())
    plane = _plane(saved.plane, roles) if saved.columns else DEFAULT.plane
    scene = Scene(
        dataset=dataset,
        roles=roles,
        scaling=saved.scaling,
        kernel=saved.kernel,
        method=saved.method,
        pinned=tuple(Setting(pin.kernel, pin.method) for pin in saved.pinned),
        probe=saved.probe,
        plane=plane,
        vectors=saved.vectors,
        options=saved.options,
        notes=saved.notes,
    )
    if plane.kind != "columns" and not (plane.u and plane.v):
        scene = steering.principal(scene)
        if plane.kind != "principal" or plane.is_sought:
            scene = steering.seeking(scene, plane.pair)
    elif plane.kind != "columns":
        slanted = Frame(plane, roles.inputs, scene.scaling).subspace
        require(np.allclose(slanted.basis @ slanted.basis.T, np.eye(2), atol=1e-9), "plane.u")
    scene = replace(scene, view=_view(saved.view, scene.points.xy))
    require_in_range(scene)
    return scene


def _plane(saved: SavedPlane, roles: Roles) -> Plane:
    """Two inputs are the whole space, so they can only be the plane themselves."""
    first, second, *others = roles.inputs
    x = first if saved.x is None else saved.x
    y = next((name for name in roles.inputs if name != x), second) if saved.y is None else saved.y
    require(x in roles.inputs if others else x == first, "plane.x")
    require(y in roles.inputs and y != x if others else y == second, "plane.y")
    require(others or saved.kind == "columns", "plane.kind")
    return Plane(x, y, saved.kind, saved.pair, saved.is_sought, saved.through, saved.u, saved.v)


def _view(saved: SavedView, xy: Floats) -> Box:
    """An edge that is not given is put just beyond the points."""
    edges = zip(astuple(saved), Box.around(xy), strict=True)
    view = Box(*(beyond if given is None else given for given, beyond in edges))
    require(view.is_drawable, "view")
    return view


def _roles(saved: SavedRoles, dataset: Dataset) -> Roles:
    """By default, the first two columns of numbers and the first of classes."""
    numeric = [column.name for column in dataset.columns if isinstance(column, Numbers)]
    labels = [column.name for column in dataset.columns if isinstance(column, Classes)]
    inputs = saved.inputs or tuple(numeric[:2])
    require(len(inputs) >= 2 and all(name in dataset for name in inputs), "roles.inputs")
    require(len(inputs) == 2 or len(set(inputs)) == len(inputs), "roles.inputs")
    target = inputs[-1] if saved.target is None else saved.target
    require(target in inputs if len(inputs) > 2 else target == inputs[-1], "roles.target")
    label = next(iter(labels), UNNAMED) if saved.label is None else saved.label
    require(label in labels or (label == UNNAMED and label not in dataset), "roles.label")
    return Roles(inputs, label, target)


def _dataset(saved: SavedScene) -> Dataset:
    columns = tuple(_column(column, f"columns[{i}]") for i, column in enumerate(saved.columns))
    require(len({column.name for column in columns}) == len(columns), "columns")
    count = max(len(column.values) for column in columns)
    ids = _ids(saved.ids, "ids") if saved.ids else np.arange(1, count + 1)
    require(len(ids) >= count and (np.diff(ids) > 0).all(), "ids")
    require(saved.next_id <= MAX_ID, "next_id")
    held_out = np.isin(ids, _ids(saved.held_out, "held_out"))
    split = saved.split
    require(0 <= split.share <= 1, "split.share")
    names = [column.name for column in columns]
    require(split.kind != "column" or split.column in names, "split.column")
    return Dataset(columns, Rows.of(ids, held_out, saved.next_id), split)


def _column(saved: SavedColumn, key: str) -> Column:
    common: dict[str, Any] = {"given_name": saved.given_name, "not_numbers": saved.not_numbers}
    require(saved.name != UNNAMED or (saved.kind == "classes" and saved.classes), f"{key}.name")
    if saved.kind == "text":
        cells = _array(saved.values, {str}, StringDType(), f"{key}.values")
        return Text(saved.name, cells, saved.not_classes, **common)
    values = _floats(saved.values, f"{key}.values")
    if saved.kind != "classes":
        return Numbers(saved.name, values, kind=saved.kind, **common)
    classes = _classes(saved.classes, f"{key}.classes")
    require((np.isnan(values) | np.isin(values, range(len(classes)))).all(), f"{key}.values")
    numbers = _floats(saved.numbers, f"{key}.numbers")
    require(len(numbers) <= len(classes), f"{key}.numbers")
    codes = np.nan_to_num(values, nan=NO_CLASS).astype(np.int16)
    return Classes(
        saved.name, codes, classes, tuple(numbers.tolist()), kind=saved.numbers_kind, **common
    )


def _classes(saved: tuple[SavedClass, ...], key: str) -> tuple[Category, ...]:
    require(len({category.name for category in saved}) == len(saved) <= MAX_CLASSES, key)
    classes = []
    for index, category in enumerate(saved):
        colour = default_colour(index) if category.colour is None else category.colour
        require(re.fullmatch("#[0-9a-fA-F]{6}", colour), f"{key}[{index}].colour")
        classes.append(Category(category.name, colour))
    return tuple(classes)


def _ids(values: list[Any], key: str) -> Ints:
    ids: Ints = _array(values, {int}, np.int64, key)
    require(((ids > 0) & (ids <= MAX_ID)).all(), key)
    return ids


def _floats(values: list[Any], key: str) -> Floats:
    """None becomes NaN."""
    floats: Floats = _array(values, {int, float, type(None)}, float, key)
    require(not (np.abs(floats) > MAX_COORDINATE).any(), key)
    return floats


def _array(values: list[Any], types: set[type], dtype: Any, key: str) -> NDArray[Any]:
    array = np.empty(len(values), dtype)
    for some in chunks(len(values), 1):
        require(set(map(type, values[some])) <= types, key)
        try:
            array[some] = values[some]
        except (OverflowError, UnicodeError):
            raise invalid(key) from None
    return array
