"""`kv.load` and `kv.show`: Python's arguments, turned into those of the command line."""

import os
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import Any, Literal, Protocol, TypedDict, Unpack

from numpy.typing import ArrayLike

from kernelviz.api.data import Data
from kernelviz.api.keywords import in_keywords
from kernelviz.api.loaded_scene import LoadedScene
from kernelviz.errors import InputError
from kernelviz.files.memory import eager_frame, given_columns
from kernelviz.files.memory_source import open_in_memory
from kernelviz.files.model_source import open_table_for, options_for, with_model
from kernelviz.files.sources import OpenOptions, Source, column_list, is_table, open_source, read
from kernelviz.files.tables.choice import ALL
from kernelviz.maths.kernels import KernelLike
from kernelviz.maths.noise import with_noise_in_method
from kernelviz.maths.own.traits import columns_of

Column = str | int  # a name, or a number from 1
SCALES = ("auto", "none", "standard")
PLANES = ("best", "pca")


class Predictor(Protocol):
    """A fitted estimator or pipeline."""

    def predict(self, X: Any, /) -> Any: ...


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
    model: Predictor | None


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
    model: Predictor | None = None,
) -> LoadedScene:
    """A scene of a file, an array, a sparse matrix, a DataFrame, a dict of columns or a scene.

    `y` holds the labels or targets of data that does not hold its own. The keywords and their
    defaults are the command line's, with `axes=(x, y)` for --x and --y. A column goes by its name,
    or by its number from 1. `model` is a fitted estimator, shown in place of kernel and method.
    """
    if hasattr(method, "fit") and hasattr(method, "predict"):
        raise InputError("method is text, such as 'svm(C=1)'. Pass a fitted estimator as model=.")
    across, up = _axes(axes)
    kernel, method = with_noise_in_method(kernel, method)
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
    is_in_memory = not isinstance(source, str | os.PathLike | LoadedScene)
    if y is not None and not is_in_memory:
        raise InputError("y is for data in memory. Name a column with label= or target= instead.")
    try:
        opened = (
            _open(source, y, options) if model is None else _open_for(model, source, y, options)
        )
    except InputError as error:
        raise InputError(in_keywords(str(error))) from error.__cause__
    return LoadedScene(opened)


def _open(data: Data | LoadedScene, y: ArrayLike | None, options: OpenOptions) -> Source:
    if isinstance(data, LoadedScene):
        return open_source(data.source, options)
    if isinstance(data, str | os.PathLike):
        return open_source(str(Path(data).expanduser()), options)
    return open_in_memory(given_columns(data, "X"), y, options)


def _open_for(
    model: Predictor, data: Data | LoadedScene, y: ArrayLike | None, options: OpenOptions
) -> Source:
    options = options_for(model, options)
    opener = partial(open_table_for, model)
    frame = None
    if isinstance(data, str | os.PathLike) and is_table(os.fspath(data)):
        source = opener(read(Path(data).expanduser(), options), options)
    elif isinstance(data, str | os.PathLike | LoadedScene):
        source = _open(data, None, options)
    else:
        X = given_columns(data, "X")
        names = columns_of(model) or ()
        if not X.has_names and len(names) == len(X.columns):
            X = X.renamed(names)._replace(has_names=True)
        source = open_in_memory(X, y, options, opener)
        frame = eager_frame(data)
    return with_model(source, model, frame, options.plane)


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
