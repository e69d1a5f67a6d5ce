"""A table from columns whose values have types: those of arrays, DataFrames and JSON."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.dtypes import StringDType
from numpy.typing import NDArray

from kernelviz.errors import InputError
from kernelviz.files.tables.cells import as_cell, quoted
from kernelviz.files.tables.table import MAX_NUMBERS, Table, named_columns, require_size
from kernelviz.scene.columns import EXACT_WHOLE_NUMBERS


def table_of(
    name: str, names: Sequence[str], arrays: Sequence[NDArray[Any]], target: int | None = None
) -> Table:
    """Each array is one column: numbers, text, booleans, datetime64, timedelta64 or objects.

    None, NaN and NaT are missing. `target` is the index of the column that is meant to be
    predicted. An InputError gives the bare cause, for the caller to make a sentence of.
    """
    rows = len(arrays[0]) if arrays else 0
    if not rows:
        raise InputError("it is empty")
    if any(array.shape != (rows,) for array in arrays):
        raise InputError("its columns are not all of one length")
    require_size(rows, len(arrays), MAX_NUMBERS)
    columns = named_columns(names, list(map(_cells, names, arrays)))
    return Table(name, columns, np.arange(1, rows + 1), "row", target, usual_mark=".")


def _cells(name: str, array: NDArray[Any]) -> NDArray[Any]:
    match array.dtype.kind:
        case "f":
            return array.astype(float, copy=False)
        case "i" | "u" if max(-int(array.min()), int(array.max())) < EXACT_WHOLE_NUMBERS:
            return array.astype(float)
        case "M":
            texts = np.datetime_as_string(array, unit="auto").astype(StringDType())
            return np.where(np.isnat(array), "", texts)
        case "m":
            return np.asarray(array / np.timedelta64(1, "s"))
        case "c" | "V":
            holder = quoted(name) if name else "it"
            raise InputError(f"{holder} holds {array.dtype.name} values, not real numbers")
    values = array.tolist()
    convert = cache(as_cell) if set(map(type, values)) == {str} else as_cell  # classes repeat
    return np.array(list(map(convert, values)), StringDType())
