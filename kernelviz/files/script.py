"""A scene as a Python script. Users' text enters it only through repr.

The script loads the scene's file and repeats what has been done to it since. Each step is tried
here first. If the steps do not arrive at the scene, the script holds the points instead.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kernelviz.errors import InputError
from kernelviz.files.memory import given_columns
from kernelviz.files.memory_source import open_in_memory
from kernelviz.files.predictions import class_labels
from kernelviz.files.python_text import Name, assignment, literal
from kernelviz.files.sources import OpenOptions, Source, column_list, open_source
from kernelviz.maths.arrays import Bools, Floats, Ints
from kernelviz.scene import row_edits
from kernelviz.scene.columns import UNNAMED
from kernelviz.scene.row_edits import scaled_columns
from kernelviz.scene.scene import Scene

MOST_EDITED = 0.5  # of the points; past this, the edits are longer than the points themselves
SAME_SCALE = 1e-12  # relative; a mean's last digits depend on the order of its sum


def as_python(scene: Scene, source: Source | None = None) -> str:
    """A script that defines `scene` and `predict`, and prints the errors.

    `source` is where the scene came from.
    """
    shown = replace(source, scene=scene) if source else Source(scene)
    if not scene.method.has_kernel:
        raise InputError(
            f"A script cannot make your {scene.method} again: it is in Python already."
        )
    if len(scene.records) == 0:
        raise InputError("There are no points to copy.")
    steps = _from_file(shown) or _from_points(shown)
    lines = [
        "import kernelviz as kv",
        "",
        *steps,
        "predict = scene.predict  # takes rows in the file's units, or a DataFrame",
        "",
        *_report(scene),
    ]
    return "\n".join(lines) + "\n"


def _from_file(shown: Source) -> list[str] | None:
    scene = shown.scene
    for name, keywords in _files(shown):
        keywords |= _roles(scene) | _setting(scene)
        with suppress(InputError):  # the file has gone or changed, or only a sample was opened
            loaded = open_source(name, _options(keywords), every_column=False).scene
            return [assignment("kv.load", [name], keywords), *_changes(loaded, scene)]
    return None


def _files(shown: Source) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each file that the scene came from, and the keywords for reading it."""
    if table := shown.table_file:
        sheet = {"sheet": table.sheet} if table.sheet else {}
        if table.encoding:  # one that was only assumed may be refused when it is named
            yield str(table.path), sheet | {"encoding": table.encoding}
        yield str(table.path), sheet
    if shown.path:
        yield str(shown.path), {}


def _changes(loaded: Scene, scene: Scene) -> list[str]:
    """Whether rows were held out before or after the edits is not known, so the shorter wins."""
    named, naming = _name_classes(loaded, scene)
    starts = [(named, naming)]
    if share := scene.dataset.split.share:
        holding = assignment("scene.hold_out", [share], {})
        starts.append((row_edits.holding_out(named, share), [*naming, holding]))
    scripts = []
    for start, steps in starts:
        edited, edit = _edit(start, scene)
        scripts.append([*steps, *edit, *_split_and_scale(edited, scene)])
    return min(scripts, key=lambda steps: sum(map(len, steps)))


def _from_points(shown: Source) -> list[str]:
    scene = shown.scene
    problem = scene.problem
    X = dict(zip(problem.inputs, problem.rows.T.tolist(), strict=True))
    y, naming = _answers(shown)
    keywords = {"columns": list(X), **_setting(scene)}
    loaded = open_in_memory(given_columns(X, "X"), y, _options(keywords)).scene
    return [
        f"X = {literal(X)}",
        f"y = {literal(y)}",
        assignment("kv.load", [Name("X"), Name("y")], keywords),
        *naming,
        *_split_and_scale(loaded, scene),
    ]


def _answers(shown: Source) -> tuple[list[object], list[str]]:
    """Each point's target or label, and any step that the labels then need."""
    scene = shown.scene
    if scene.problem.is_regression:
        return scene.problem.targets.tolist(), []
    used, members = np.unique(scene.records.labels, return_inverse=True)
    labels = class_labels(shown)[used]
    if labels.dtype.kind in "biufU" and (labels[:-1] < labels[1:]).all():
        return labels[members].tolist(), []
    # Loading sorts the labels, and a solver's last digits depend on the order of the classes.
    names = [scene.classes[index].name for index in used]
    return members.tolist(), [assignment("scene.with_classes", [names], {})]


def _roles(scene: Scene) -> dict[str, Any]:
    roles: dict[str, Any] = {"columns": list(scene.problem.inputs)}
    if scene.problem.is_regression:
        roles["target"] = scene.roles.target
    elif scene.roles.label != UNNAMED:
        roles["label"] = scene.roles.label
    return roles


def _setting(scene: Scene) -> dict[str, Any]:
    return {"scale": scene.scaling.name, "kernel": str(scene.kernel), "method": str(scene.method)}


def _options(keywords: dict[str, Any]) -> OpenOptions:
    return OpenOptions(**keywords | {"columns": column_list(keywords["columns"])})


def _name_classes(loaded: Scene, scene: Scene) -> tuple[Scene, list[str]]:
    """The loaded scene with the classes that are shown, and the step that makes it so."""
    names = scene.class_names
    if scene.method.task != "classification" or names == loaded.class_names:
        return loaded, []
    step = assignment("scene.with_classes", [names], {})
    return row_edits.with_class_names(loaded, names), [step]


def _edit(loaded: Scene, scene: Scene) -> tuple[Scene, list[str]]:
    """The loaded scene with the points that are shown, and the step that makes it so."""
    old_ids, ids = loaded.records.ids, scene.records.ids
    is_added = ids >= loaded.dataset.rows.next_id
    _, before, now = np.intersect1d(old_ids, ids, return_indices=True)
    is_changed = ~is_added
    is_changed[now] = _differs(loaded, before, scene, now)
    deleted = np.setdiff1d(old_ids, ids).tolist()
    if np.count_nonzero(is_changed | is_added) + len(deleted) > MOST_EDITED * len(ids):
        raise InputError("Little is left of the file's points.")
    changed = dict(zip(ids[is_changed].tolist(), _rows(scene, is_changed), strict=True))
    added = _rows(scene, is_added)
    edited = row_edits.edited(loaded, changed, added, deleted)
    everything = np.arange(len(ids))
    if len(edited.records) != len(ids) or _differs(edited, everything, scene, everything).any():
        raise InputError("The edits do not lead to the same points.")
    edits = {"changed": changed, "added": added, "deleted": deleted}
    needed = {name: rows for name, rows in edits.items() if rows}
    return edited, [assignment("scene.edit", [], needed)] if needed else []


def _numbers(scene: Scene) -> Floats:
    return scene.records.columns(scaled_columns(scene))


def _label_names(scene: Scene) -> NDArray[np.str_]:
    return np.array(scene.class_names)[scene.records.labels]


def _differs(first: Scene, of_first: Ints, second: Scene, of_second: Ints) -> Bools:
    """Whether each of these points of the first scene is unlike its partner in the second."""
    if scaled_columns(first) != scaled_columns(second):
        raise InputError("The file has other columns now.")
    differs: Bools = (_numbers(first)[of_first] != _numbers(second)[of_second]).any(axis=1)
    if second.method.task == "classification":
        differs |= _label_names(first)[of_first] != _label_names(second)[of_second]
    return differs


def _rows(scene: Scene, is_wanted: Bools) -> list[list[object]]:
    rows: list[list[object]] = _numbers(scene)[is_wanted].tolist()
    if scene.method.task != "classification":
        return rows
    names = _label_names(scene)[is_wanted].tolist()
    return [[*row, name] for row, name in zip(rows, names, strict=True)]


def _split_and_scale(loaded: Scene, scene: Scene) -> list[str]:
    """The steps that hold out the same points and give them the same scale."""
    steps = []
    held_out = scene.records.held_out
    if not np.array_equal(loaded.records.held_out, held_out):
        rows: float | list[int] = scene.dataset.split.share
        if not np.array_equal(row_edits.holding_out(loaded, rows).records.held_out, held_out):
            rows = loaded.records.ids[held_out].tolist()
        loaded = row_edits.holding_out(loaded, rows)
        steps.append(assignment("scene.hold_out", [rows], {}))
    wanted = _scales(scene)
    if not np.allclose(_scales(loaded), wanted, rtol=SAME_SCALE, atol=0):
        scales = dict(zip(scaled_columns(loaded), wanted, strict=True))
        steps.append("# Each column's centre and spread, which editing the points did not change.")
        steps.append(assignment("scene.with_scale", [scales], {}))
    return steps


def _scales(scene: Scene) -> list[tuple[float, float]]:
    scales = map(scene.scaling.of, scaled_columns(scene))
    return [(scale.centre, scale.spread) for scale in scales]


def _report(scene: Scene) -> list[str]:
    if scene.method.task == "unsupervised":
        return ["print(predict(scene.X))"]
    measure = "rmse" if scene.problem.is_regression else "errors"
    splits = ["train", "test"] if scene.records.held_out.any() else ["train"]
    names = [f"{split}_{measure}" for split in splits]
    return ["figures = scene.figures()", *(f"print({n!r}, figures[{n!r}])" for n in names)]
