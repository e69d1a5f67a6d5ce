"""A table from named arrays, such as a matrix X and its labels y."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from kernelviz.errors import InputError
from kernelviz.files.tables.cells import listed, quoted
from kernelviz.files.tables.layout import looks_transposed
from kernelviz.files.tables.sheets import choose_sheet
from kernelviz.files.tables.table import MAX_NUMBERS, Table, require_size
from kernelviz.files.tables.typed import table_of

Arrays = dict[str, Any]  # dense or sparse
_LABEL_NAMES = ("y", "t", "label", "labels", "target", "targets", "class", "classes", "gnd")


def table_of_variables(name: str, variables: Arrays, sheet: str | None) -> Table:
    """Each matrix, with the vectors that go with it, is a table that `sheet` can name."""
    arrays = {
        key: value.ravel() if _is_vector(value) else value
        for key, value in variables.items()
        if math.prod(getattr(value, "shape", ())) > 1
    }
    if not arrays:
        raise InputError("it holds no matrix or vector")
    groups = _groups(arrays)
    likely = [key for key in groups if key.lower() in ("x", "data") or "train" in key.lower()]
    first = choose_sheet(name, list(groups), sheet, likely)
    keys = groups[first]
    if arrays[first].ndim == 1 and not arrays[first].dtype.names:
        table = table_of(name, keys, [arrays[key] for key in keys])
    else:
        table = _with_matrix(name, keys, arrays)
    unread = [key for key in arrays if key not in keys]
    if unread and sheet is None:
        advice = "; --sheet names another" if len(groups) > 1 else ""
        table = table.noting(f"Read {listed(keys)}, and not {listed(unread)}{advice}.")
    return replace(table, sheets=tuple(groups), sheet=first) if first else table


def _is_vector(array: Any) -> bool:
    return isinstance(array, np.ndarray) and array.size == max(array.shape)


def _groups(arrays: Arrays) -> dict[str, list[str]]:
    """The arrays of each table, by the name of the first."""
    by_name = {key.lower(): key for key in arrays}
    partners = {  # y_train for X_train
        key: partner
        for key in arrays
        if (partner := by_name.get("y".join(key.lower().rsplit("x", 1)), key)) != key
    }
    free = [key for key in arrays if key not in (*partners, *partners.values())]
    matrices = [key for key in arrays if arrays[key].ndim > 1 or arrays[key].dtype.names]
    if not matrices and len(partners) < 2:
        by_length: dict[int, list[str]] = {}
        for key, vector in arrays.items():
            by_length.setdefault(len(vector), []).append(key)
        return {keys[0]: keys for keys in by_length.values()}
    groups = {key: [key, partner] for key, partner in partners.items()}
    vectors = [key for key in free if key not in matrices]
    labels = [key for key in vectors if key.lower().rpartition(".")[2] in _LABEL_NAMES]
    for key in matrices:
        if key in free:
            shape = arrays[key].shape
            own = [label for label in labels if len(arrays[label]) in shape[:2]]
            beside = [vector for vector in vectors if len(arrays[vector]) == shape[0]]
            groups[key] = [key, *(own[:1] or beside)]
    return groups


def _with_matrix(name: str, keys: list[str], arrays: Arrays) -> Table:
    """A single vector beside the matrix is what to predict."""
    matrix = arrays[keys[0]]
    vectors = [_as_vector(key, arrays[key]) for key in keys[1:]]
    rows = matrix.shape[0]
    width = math.prod(matrix.shape[1:])  # a stack of images has a column for each pixel
    is_turned = len(vectors[0]) == width != rows if vectors else looks_transposed(rows, width)
    if is_turned:
        rows, width = width, rows
    require_size(rows, width, MAX_NUMBERS)
    if vectors and len(vectors[0]) != rows:
        raise InputError(
            f"{quoted(keys[0])} has {rows:,} rows but {quoted(keys[1])} has {len(vectors[0]):,}"
        )
    if names := matrix.dtype.names:
        columns = [matrix[field].ravel() for field in names]
    else:
        grid = _dense(matrix).reshape(matrix.shape[0], -1)
        grid = grid.view(np.uint8) if grid.dtype == bool else grid  # as words, they are no inputs
        columns = list(grid if is_turned else grid.T)
        names = [f"x{j}" if vectors else "" for j in range(1, width + 1)]
    # Named alike in every file, so that Xtest and ytest can test what X and y trained.
    others = ["y" if len(vectors) == 1 and key[0] in "yY" else key for key in keys[1:]]
    target = len(columns) if len(vectors) == 1 else None
    table = table_of(name, [*names, *others], [*columns, *vectors], target)
    return table.noting("Took each column of the matrix as a point." if is_turned else "")


def _as_vector(key: str, labels: Any) -> Any:
    """Rows that are all 0 but for one 1 give the place of the 1, from 0."""
    require_size(math.prod(labels.shape), 1, MAX_NUMBERS)
    labels = _dense(labels)
    if _is_vector(labels):
        return labels.ravel()
    is_one = labels == 1
    if labels.ndim == 2 and (is_one | (labels == 0)).all() and (is_one.sum(axis=1) == 1).all():
        return is_one.argmax(axis=1)
    raise InputError(f"{quoted(key)} has several columns, and only one can be predicted")


def _dense(array: Any) -> Any:
    return array if isinstance(array, np.ndarray) else array.toarray()
