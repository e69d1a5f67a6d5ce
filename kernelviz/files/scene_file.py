"""Saving and loading `.kviz` files."""

import json
from pathlib import Path

from kernelviz.errors import InputError
from kernelviz.files.atomic import digest_of, replacing
from kernelviz.files.scene_format import FORMAT, VERSION
from kernelviz.files.scene_format.writing import pieces
from kernelviz.maths.kernels import Kernel
from kernelviz.maths.kernels.base import Function
from kernelviz.scene.edits import own_setting
from kernelviz.scene.limits import MAX_SCENE_BYTES, MEGABYTE
from kernelviz.scene.scene import Scene

TOO_LARGE = f"over the limit of {MAX_SCENE_BYTES // MEGABYTE} MB"


def dumps(scene: Scene) -> str:
    return "".join(pieces(scene))


def has_text_form(kernel: Kernel) -> bool:
    return not any(isinstance(part, Function) for part in kernel.parts())


def require_savable(scene: Scene) -> None:
    if own := own_setting(scene):
        raise InputError(
            f"A scene file cannot hold your {own}, since opening a file must never run code: "
            "save a scene that was loaded without model=."
        )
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
        with scratch.open("w", encoding="utf-8", errors="backslashreplace") as file:
            file.writelines(pieces(scene))
        if scratch.stat().st_size > MAX_SCENE_BYTES:
            raise InputError(f"Cannot write {path}: it would be {TOO_LARGE}.")
        return digest_of(scratch)


def load_scene(path: Path) -> Scene:
    # Here, so that a launch with no scene file does not wait for cattrs.
    from kernelviz.files.scene_format.migrations import migrated
    from kernelviz.files.scene_format.reading import scene_from

    try:
        if path.stat().st_size > MAX_SCENE_BYTES:
            raise InputError(f"{path.name} is {TOO_LARGE}.")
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
        return scene_from(migrated(saved))
    except InputError as error:
        raise InputError(f"{path.name} is damaged: {error}") from None


def _number(text: str) -> float:
    """A Python function, so that the parser lets the window's thread run during a long file."""
    return float(text)
