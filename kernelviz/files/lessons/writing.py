"""A Lesson as TOML, and a scene as the keys of a step."""

import json
import math
from dataclasses import asdict
from pathlib import Path
from typing import Any

from kernelviz.analysis.goals import Condition
from kernelviz.analysis.prose import Symbols
from kernelviz.errors import InputError
from kernelviz.files.atomic import digest_of, replacing
from kernelviz.files.lessons.lesson import FORMAT, VERSION, Lesson, Plain, Step
from kernelviz.files.lessons.reading import MAX_BYTES, TEXT_KEYS
from kernelviz.files.scene_file import dumps, require_savable
from kernelviz.maths.interrupt import checkpoint
from kernelviz.scene.limits import MEGABYTE
from kernelviz.scene.scene import Scene

MAX_STEP_VALUES = 50_000
DATA_KEYS = ("columns", "ids", "held_out", "next_id", "split", "roles")


def setup_of(scene: Scene) -> Plain:
    """All of a scene, its points too, so that the step needs no other file."""
    require_savable(scene)
    values = len(scene.dataset) * len(scene.dataset.columns)
    if values > MAX_STEP_VALUES:
        raise InputError(
            f"A step carries at most {MAX_STEP_VALUES:,} values, and this scene has {values:,}."
        )
    saved = json.loads(dumps(scene))
    del saved["format"], saved["version"]
    return dict(_without_nulls(saved))


def solution_of(solved: Scene, start: Scene) -> Plain:
    """Only what differs from the start, unless the points do."""
    keys = setup_of(solved)
    before = setup_of(start)
    changed = {key: value for key, value in keys.items() if repr(value) != repr(before.get(key))}
    return keys if changed.keys() & {*DATA_KEYS, "plane", "scaling"} else changed


def _without_nulls(value: Any) -> Any:
    """TOML has none: a key is left out, and a missing number is nan."""
    if isinstance(value, dict):
        return {key: _without_nulls(inner) for key, inner in value.items() if inner is not None}
    if isinstance(value, list):
        return [math.nan if inner is None else _without_nulls(inner) for inner in value]
    return value


def lesson_text(lesson: Lesson) -> str:
    import tomlkit

    first = lesson.steps[0].symbols if lesson.steps else ()
    shared = tuple(each for each in first if all(each in step.symbols for step in lesson.steps))
    head = {"format": FORMAT, "version": VERSION, "title": lesson.title}
    parts = [tomlkit.dumps(head | _given({"symbols": _symbol_keys(shared)}))]
    for step in lesson.steps:
        checkpoint()
        parts.append(tomlkit.dumps({"steps": [_step_keys(step, shared)]}))
    return "\n".join(parts)


def save_lesson(lesson: Lesson, path: Path, expected: str | None = None) -> str:
    """Returns the digest of the new file. `expected` is that of the old one, if it matters."""
    data = lesson_text(lesson).encode(errors="replace")
    if len(data) > MAX_BYTES:
        raise InputError(f"The lesson would be over the limit of {MAX_BYTES // MEGABYTE} MB.")
    with replacing(path, expected) as scratch:
        scratch.write_bytes(data)
        return digest_of(scratch)


def _given(keys: Plain) -> Plain:
    return {key: value for key, value in keys.items() if value}


def _symbol_keys(symbols: Symbols) -> Plain:
    return {name: _given(asdict(symbol)) for name, symbol in symbols}


def _wanted(condition: Condition) -> object:
    return condition.wanted if isinstance(condition.wanted, str) else list(condition.wanted)


def _step_keys(step: Step, shared: Symbols) -> Plain:
    return _given(
        {
            **{key: getattr(step, key) for key in TEXT_KEYS},
            "text": step.text.replace("\n", "\n\n"),
            "formulas": list(step.formulas),
            "panels": list(step.panels),
            "controls": list(step.controls),
            "kernels": list(step.kernels),
            "fixed_points": step.fixed_points,
            "goal": {condition.measure: _wanted(condition) for condition in step.goal},
            "symbols": _symbol_keys(tuple(each for each in step.symbols if each not in shared)),
            "scene": step.setup,
            "solution": step.solution,
        }
    )
