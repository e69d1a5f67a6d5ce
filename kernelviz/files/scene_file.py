"""A Scene as versioned JSON. Reading checks every value and runs nothing."""

import json
import math
import re
from dataclasses import asdict, is_dataclass
from pathlib import Path
from typing import Any, Literal, get_args, get_origin, get_type_hints

import numpy as np

from kernelviz.errors import InputError
from kernelviz.files.atomic import digest_of, replacing
from kernelviz.maths.interrupt import chunks
from kernelviz.maths.kernels import Kernel, as_kernel
from kernelviz.maths.kernels.base import Function
from kernelviz.maths.methods import Method, as_method
from kernelviz.scene.box import Box
from kernelviz.scene.limits import require_in_range
from kernelviz.scene.points import MAX_CLASSES, MAX_COORDINATE, Points
from kernelviz.scene.scene import MAX_PINNED, Scene

SUFFIX = ".kviz"
FORMAT, VERSION = "kernelviz scene", 1
MAX_BYTES = 100 * 10**6


def settings(scene: Scene) -> dict[str, Any]:
    """Everything but the points, as plain values."""
    return {
        "kernel": str(scene.kernel),
        "method": str(scene.method),
        "pinned": [{"kernel": str(s.kernel), "method": str(s.method)} for s in scene.pinned],
        "columns": scene.columns,
        "classes": [asdict(category) for category in scene.classes],
        "scaling": asdict(scene.scaling),
        "view": scene.view._asdict(),
        "probe": scene.probe,
        "vectors": asdict(scene.vectors),
        "options": asdict(scene.options),
    }


def dumps(scene: Scene) -> str:
    """One setting, or one point [x, y, class, held out], to a line."""
    head = {"format": FORMAT, "version": VERSION, **settings(scene)}
    lines = [f'  "{key}": {json.dumps(value, ensure_ascii=False)},' for key, value in head.items()]
    rows = [
        f"    [{x!r}, {y!r}, {label}, {'true' if held_out else 'false'}]"
        for some in chunks(len(scene.points), 4)
        for (x, y), label, held_out in zip(
            *(array[some].tolist() for array in scene.points.arrays), strict=True
        )
    ]
    return "\n".join(["{", *lines, '  "points": [', ",\n".join(rows), "  ]", "}", ""])


def has_text_form(kernel: Kernel) -> bool:
    return not any(isinstance(part, Function) for part in kernel.parts())


def require_savable(scene: Scene) -> None:
    if not has_text_form(scene.kernel):
        raise InputError(
            "A kernel given as a Python function cannot be saved: "
            "type it as a formula, or choose another."
        )
    if not all(has_text_form(setting.kernel) for setting in scene.pinned):
        raise InputError("A kernel given as a Python function cannot be saved: unpin it first.")


def save_scene(scene: Scene, path: Path, expected: str | None = None) -> str:
    """Returns the digest of the new file. `expected` is that of the old one, if it matters."""
    require_savable(scene)
    with replacing(path, expected) as scratch:
        scratch.write_text(dumps(scene), encoding="utf-8", errors="backslashreplace")
        return digest_of(scratch)


def load_scene(path: Path) -> Scene:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path.name} is over the limit of 100 MB.")
        saved = json.loads(path.read_bytes(), parse_float=_number)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    except json.JSONDecodeError as error:
        raise InputError(
            f"{path.name} is damaged: its JSON breaks at line {error.lineno}."
        ) from None
    except InputError:
        raise
    except (ValueError, RecursionError):
        raise InputError(f"{path.name} is damaged: it is not readable as JSON.") from None
    if not isinstance(saved, dict) or saved.get("format") != FORMAT:
        raise InputError(f"{path.name} is not a kernelviz scene.")
    version = saved.get("version")
    if isinstance(version, int) and version > VERSION:
        raise InputError(f"{path.name} was saved by a newer kernelviz (format {version}): update.")
    try:
        _require(version == VERSION, "version")
        return scene_from(saved)
    except InputError as error:
        raise InputError(f"{path.name} is damaged: {error}") from None


def _number(text: str) -> float:
    """A Python function, so that the parser lets the window's thread run during a long file."""
    return float(text)


def scene_from(saved: dict[str, Any]) -> Scene:
    scene: Scene = _decode(Scene, saved, "scene")
    names, labels = [category.name for category in scene.classes], scene.points.labels
    _require(0 < len(set(names)) == len(names) <= MAX_CLASSES, "classes")
    _require(all(re.fullmatch("#[0-9a-fA-F]{6}", c.colour) for c in scene.classes), "colour")
    _require(bool(((labels >= 0) & (labels < len(names))).all()), "points")
    _require(min(scene.scaling.spread) > 0, "spread")
    _require(scene.view.is_drawable, "view")
    _require(len(scene.pinned) <= MAX_PINNED, "pinned")
    require_in_range(scene)
    return scene


def _require(condition: bool, name: str) -> None:
    if not condition:
        raise InputError(f"“{name}” is missing or invalid.")


def _decode(kind: Any, value: Any, name: str) -> Any:
    """`value` as an instance of the annotated type `kind`."""
    if kind is Points:
        return _points(value)
    if kind in (Kernel, Method):
        text = _decode(str, value, name)
        return as_kernel(text) if kind is Kernel else as_method(text)
    if bool(is_dataclass(kind)) or kind is Box:
        _require(isinstance(value, dict), name)
        hints = get_type_hints(kind).items()
        return kind(**{key: _decode(part, value.get(key), key) for key, part in hints})
    parts = get_args(kind)
    if get_origin(kind) is tuple:
        _require(isinstance(value, list | tuple), name)
        parts = parts[:1] * len(value) if parts[-1] is ... else parts
        _require(len(parts) == len(value), name)
        return tuple(_decode(part, item, name) for part, item in zip(parts, value, strict=True))
    if get_origin(kind) is Literal:
        _require(value in parts, name)
    elif kind is float:
        _require(type(value) in (int, float) and abs(value) <= 1e3 * MAX_COORDINATE, name)
        return float(value)
    else:
        _require(type(value) is kind and (kind is not int or abs(value) < 2**31), name)
    return value


def _points(rows: Any) -> Points:
    try:
        table = np.array(rows, dtype=float).reshape(len(rows), 4)
    except (TypeError, ValueError, OverflowError):
        table = np.full((1, 4), math.nan)
    _require(bool(np.isin(table[:, 2], np.arange(MAX_CLASSES)).all()), "points")
    return Points.of(table[:, :2], table[:, 2], table[:, 3])
