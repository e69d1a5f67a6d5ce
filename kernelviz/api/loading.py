"""`kv.load` and `kv.show`: Python's arguments, turned into those of the command line."""

import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Literal, TypedDict, Unpack

from numpy.typing import ArrayLike

from kernelviz.api.data import Data
from kernelviz.api.loaded_scene import LoadedScene
from kernelviz.errors import InputError
from kernelviz.files.memory_source import open_in_memory
from kernelviz.files.sources import OpenOptions, column_list, open_source
from kernelviz.files.tables.choice import ALL
from kernelviz.maths.kernels import KernelLike

Column = str | int  # a name, or a number from 1
SCALES = ("auto", "none", "standard")
PLANES = ("best", "pca")
OPTION = re.compile(r"--(columns|label|target|plane|sheet|encoding)\b")
AXIS_OPTIONS = re.compile(r"--x and --y|--[xy]\b")


class ShowOptions(TypedDict, total=False):
    """The keywords that `show` passes on to `load`."""

    label: Column | None
    target: Column | None
    columns: str | Iterable[Column] | None
    axes: Column | Iterable[Column | None] | None
    plane: Literal["best", "pca"] | None
    scale: Literal["auto", "none", "standard"] | None
    sheet: str | None
    encoding: str | None


def load(
    source: Data | LoadedScene,
    y: ArrayLike | None = None,
    *,
    label: Column | None = None,
    target: Column | None = None,
    columns: str | Iterable[Column] | None = None,
    axes: Column | Iterable[Column | None] | None = None,
    plane: Literal["best", "pca"] | None = None,
    kernel: KernelLike | None = None,
    method: str | None = None,
    scale: Literal["auto", "none", "standard"] | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
) -> LoadedScene:
    """A scene of a file, an array, a sparse matrix, a DataFrame, a dict of columns or a scene.

    `y` holds the labels or targets of data that does not hold its own. The keywords and their
    defaults are the command line's, with `axes=(x, y)` for --x and --y. A column goes by its name,
    or by its number from 1.
    """
    across, up = _axes(axes)
    options = OpenOptions(
        x=across,
        y=up,
        label=_column(label),
        target=_column(target),
        columns=_columns(columns),
        plane=_one_of(PLANES, plane, "plane"),
        sheet=sheet,
        encoding=encoding,
        scale=_one_of(SCALES, scale, "scale"),
        kernel=kernel,
        method=method,
    )
    try:
        return _load(source, y, options)
    except InputError as error:
        raise InputError(_in_keywords(str(error))) from error.__cause__


def _load(source: Data | LoadedScene, y: ArrayLike | None, options: OpenOptions) -> LoadedScene:
    if not isinstance(source, str | os.PathLike | LoadedScene):
        return LoadedScene(open_in_memory(source, y, options))
    if y is not None:
        raise InputError("y is for data in memory. Name a column with label= or target= instead.")
    if isinstance(source, LoadedScene):
        return LoadedScene(open_source(source.source, options))
    return LoadedScene(open_source(str(Path(source).expanduser()), options))


def show(
    X: Data | LoadedScene,
    y: ArrayLike | None = None,
    kernel: KernelLike | None = None,
    method: str | None = None,
    **options: Unpack[ShowOptions],
) -> LoadedScene:
    """Open the window on what `load` makes of these arguments, and return the scene as it is left.

    It returns when the window closes or on an interrupt. Under IPython's `%gui qt` it returns at
    once, and the scene follows the window until that closes.
    """
    from kernelviz.app import guest

    scene = load(X, y, kernel=kernel, method=method, **options)
    guest.show(scene.source, scene.follow)
    return scene


def _column(column: Column | None) -> str | None:
    return None if column is None else str(column)


def _axes(axes: Column | Iterable[Column | None] | None) -> tuple[str | None, str | None]:
    given = list(axes) if isinstance(axes, Iterable) and not isinstance(axes, str) else [axes]
    if not 1 <= len(given) <= 2:
        raise InputError(f"axes must be one column or two, not {len(given)}.")
    return _column(given[0]), _column(given[1]) if len(given) == 2 else None


def _columns(columns: str | Iterable[Column] | None) -> str | None:
    if columns is None or isinstance(columns, str):
        return columns
    if not isinstance(columns, Iterable):
        raise InputError(f"columns must be a list of columns or {ALL!r}, not {columns!r}.")
    if not (listed := column_list(columns)):
        raise InputError("columns is empty.")
    return listed


def _one_of(choices: tuple[str, ...], given: str | None, name: str) -> str | None:
    if given is not None and given not in choices:
        raise InputError(f"{name} must be one of {', '.join(choices)}, not {given!r}.")
    return given


def _in_keywords(message: str) -> str:
    """A message that names the command line's options, made to name Python's."""
    return AXIS_OPTIONS.sub("axes=", OPTION.sub(r"\1=", message))
