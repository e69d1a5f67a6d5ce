"""Which of a scene's columns a user's model reads, and in what form it is given them."""

from collections import Counter
from contextlib import suppress
from importlib import import_module
from importlib.util import find_spec
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kernelviz.errors import InputError
from kernelviz.maths.notation import counted
from kernelviz.maths.own import traits
from kernelviz.maths.own.caller import Caller, Cells
from kernelviz.scene.columns import Classes, Column, Numbers
from kernelviz.scene.plane import Names
from kernelviz.scene.scene import Scene

FRAME_LIBRARIES = ("pandas", "polars")


def callers(
    model: Any, scene: Scene, offered: Names, predicted: str, frame: Any
) -> list[tuple[Caller, Cells]]:
    """The ways of calling the model to try, each with the rows' values in its held columns.

    `offered` are the inputs that the scene has so far.
    """
    others = tuple(c.name for c in scene.dataset.named_columns if c.name != predicted)
    if names := traits.columns_of(model):
        _require_named(model, names, others, predicted)
        return [_caller(model, scene, names, offered, frame, takes_frames=True)]
    count = getattr(model, "n_features_in_", None)
    if count is not None:
        names = _by_position(model, count, scene, offered, others)
        return [_caller(model, scene, names, offered, frame, takes_frames=False)]
    ways = [_caller(model, scene, offered, offered, frame, takes_frames=False)]
    if frame is not None:  # a plain object does not say whether it wants its columns by name
        ways.append(_caller(model, scene, others, offered, frame, takes_frames=True))
    return ways


def _require_named(model: Any, names: Names, others: Names, predicted: str) -> None:
    for name in names:
        if name == predicted:
            raise InputError(
                f"{traits.name_of(model)} reads “{name}”, so it cannot be what it predicts: "
                "name that column with label= or target=."
            )
        if name not in others:
            raise InputError(
                f"{traits.name_of(model)} was fitted with a column “{name}”, which this data lacks."
            )


def _by_position(model: Any, count: int, scene: Scene, offered: Names, others: Names) -> Names:
    """The inputs or, since constants and identifiers are left out of those, the whole table."""
    numeric = tuple(name for name in others if scene.dataset[name].looks_numeric)
    for names in (offered, numeric, others):
        if len(names) == count:
            return names
    raise InputError(
        f"{traits.name_of(model)} was fitted to {counted(count, 'column')} without names, and this "
        f"data offers {len(offered):,}: list its columns in their order with columns=."
    )


def _caller(
    model: Any, scene: Scene, names: Names, offered: Names, frame: Any, takes_frames: bool
) -> tuple[Caller, Cells]:
    unvarying = traits.unvarying_columns(model, names)
    inputs = tuple(name for name in names if name in offered and name not in unvarying)
    known = traits.known_categories(model, names)
    held = {
        name: _cells(scene, name, frame, known.get(name, []))
        for name in names
        if name not in inputs
    }
    usual = {name: _usual(values, name in unvarying) for name, values in held.items()}
    template = _template(model, names, held, frame) if takes_frames else None
    return Caller(model, names, inputs, usual, template), held


def _cells(scene: Scene, name: str, frame: Any, known: list[Any]) -> NDArray[Any]:
    """A column's value in each of the dataset's rows, as the model met it."""
    ids = scene.dataset.rows.ids
    if frame is not None and name in frame.columns:
        return np.asarray(frame[name].to_numpy())[ids - 1]
    column: Column = scene.dataset[name]
    values = column.padded(len(ids))
    if isinstance(column, Numbers) or (isinstance(column, Classes) and column.numbers):
        return column.as_numbers().padded(len(ids))
    if isinstance(column, Classes):
        texts = [category.name for category in column.classes]
        values = np.array([*texts, ""], dtype=object)[values]
    # A file has only text, where the model may have met True or False, and NaN for an empty cell.
    flags = {str(value).lower(): value for value in known if isinstance(value, bool | np.bool_)}
    return np.array([flags.get(text.lower(), text) if text else np.nan for text in values], object)


def _usual(values: NDArray[Any], is_category: bool) -> NDArray[Any]:
    """An array of one of the values: the middle number, or else the commonest."""
    present = [index for index, value in enumerate(values.tolist()) if _is_present(value)]
    if not present:
        return values[:1]
    if values.dtype.kind in "iufM" and not is_category:
        return np.sort(values[present])[[len(present) // 2]]
    texts = [str(value) for value in values[present].tolist()]
    commonest, _ = Counter(texts).most_common(1)[0]
    return values[[present[texts.index(commonest)]]]


def _is_present(value: Any) -> bool:
    with suppress(TypeError, ValueError):  # pandas.NA is neither equal nor unequal
        return value is not None and bool(value == value)
    return False


def _template(model: Any, names: Names, held: Cells, frame: Any) -> Any:
    """A frame of no rows, of the library and with the types that the user's has."""
    if frame is not None and set(names) <= set(frame.columns):
        return frame[list(names)].head(0)
    library = next(filter(find_spec, FRAME_LIBRARIES), None)
    if library is None:
        raise InputError(
            f"{traits.name_of(model)} reads its columns by name, which takes pandas or Polars."
        )
    samples = {name: held[name].tolist() for name in held}
    return import_module(library).DataFrame(samples).head(0)
