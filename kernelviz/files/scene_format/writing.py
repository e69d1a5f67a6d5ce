"""A Scene as JSON, with one setting or one column to a line."""

import json
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kernelviz.files.scene_format import FORMAT, VERSION
from kernelviz.maths.interrupt import chunks
from kernelviz.scene.columns import NO_CLASS, Classes, Column, Numbers, Text
from kernelviz.scene.scene import Scene

BLOCK_VALUES = 2000  # written in one call, of about a millisecond, so the window gets its turn


def pieces(scene: Scene) -> Iterator[str]:
    """The file's text, a little at a time."""
    yield "{\n"
    for key, value in _settings(scene).items():
        yield f'  "{key}": {_json(value)},\n'
    dataset = scene.dataset
    rows = dataset.rows
    yield f'  "next_id": {rows.next_id},\n  "ids": '
    yield from _list(rows.ids[~rows.deleted])
    yield ',\n  "held_out": '
    yield from _list(rows.ids[rows.held_out & ~rows.deleted])
    yield ',\n  "columns": ['
    for index, column in enumerate(dataset.columns):
        yield ",\n" if index else "\n"
        yield f'    {_json(_description(column)).removesuffix("}")}, "values": '
        yield from _list(dataset.values(column.name))
        yield "}"
    yield "\n  ]\n}\n"


def _settings(scene: Scene) -> dict[str, Any]:
    return {
        "format": FORMAT,
        "version": VERSION,
        "kernel": str(scene.kernel),
        "method": str(scene.method),
        "pinned": [{"kernel": str(s.kernel), "method": str(s.method)} for s in scene.pinned],
        "roles": asdict(scene.roles),
        "split": asdict(scene.dataset.split),
        "scaling": asdict(scene.scaling),
        "plane": asdict(scene.plane),
        "view": scene.view._asdict(),
        "probe": scene.probe,
        "vectors": asdict(scene.vectors),
        "options": asdict(scene.options),
        "notes": [asdict(note) for note in scene.notes],
    }


def _description(column: Column) -> dict[str, Any]:
    """All of a column but its values."""
    saved: dict[str, Any] = {"name": column.name}
    match column:
        case Numbers():
            saved["kind"] = column.kind
        case Classes():
            saved["kind"] = "classes"
            saved["classes"] = [asdict(category) for category in column.classes]
            if column.numbers:
                saved["numbers"] = _plain(np.array(column.numbers))
            if column.kind != "numbers":
                saved["numbers_kind"] = column.kind
        case Text():
            saved["kind"] = "text"
            saved["not_classes"] = column.not_classes
    if column.not_numbers:
        saved["not_numbers"] = column.not_numbers
    if column.given_name is not None:
        saved["given_name"] = column.given_name
    return saved


def _list(values: NDArray[Any]) -> Iterator[str]:
    yield "["
    for some in chunks(len(values), 1, BLOCK_VALUES):
        if some.start:
            yield ", "
        yield _json(_plain(values[some]))[1:-1]
    yield "]"


def _plain(values: NDArray[Any]) -> list[Any]:
    """Python's own values, with None for a missing number or class."""
    plain = values.astype(object)
    if np.issubdtype(values.dtype, np.floating):
        plain[np.isnan(values)] = None
    elif np.issubdtype(values.dtype, np.integer):
        plain[values == NO_CLASS] = None
    return list(plain.tolist())


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
