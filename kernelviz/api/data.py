"""The forms in which Python's users give rows."""

import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from kernelviz.errors import InputError
from kernelviz.files.memory import eager_frame, given_columns
from kernelviz.files.predictions import input_rows, read_more_rows, require_no_held_columns
from kernelviz.files.sources import Source
from kernelviz.files.tables import Table
from kernelviz.maths.arrays import Floats
from kernelviz.maths.checks import Matrix, as_points, dense


class DataFrame(Protocol):
    """Of pandas, Polars or another library that narwhals reads."""

    @property
    def columns(self) -> Any: ...


FileName = str | os.PathLike[str]
Data = FileName | Matrix | DataFrame | Mapping[str, Any]


def as_table(data: Data | Table, source: Source) -> Table:
    if isinstance(data, Table):
        return data
    if isinstance(data, str | os.PathLike):
        return read_more_rows(source, Path(data).expanduser())
    return given_columns(data, "the table").table()


def _is_flat(data: Any) -> bool:
    return not np.isscalar(data) and all(map(np.isscalar, data))


def as_rows(P: Data, source: Source) -> Floats:
    """The scene's inputs in each row of P."""
    inputs = source.scene.problem.inputs
    if isinstance(P, str | os.PathLike):
        table = as_table(P, source)
        require_no_held_columns(source.scene, table)
        rows = input_rows(source, table)
    else:
        data = dense(P, "P")
        if isinstance(data, np.ndarray | Sequence | float | int) and not np.ma.isMA(data):
            with suppress(InputError):  # the table has the other layouts, and better messages
                return as_points(data, "P", len(inputs))
            if len(inputs) > 1 and _is_flat(data):
                data = [data]  # one row
        given = given_columns(data, "P").with_truth_as_numbers()
        if given.rows == 0:
            return np.empty((0, len(inputs)))
        table = given.table()
        if eager_frame(data) is None:
            require_no_held_columns(source.scene, table)
        rows = input_rows(source, table, given.has_names)
    if len(gaps := np.argwhere(np.isnan(rows))):
        row, column = gaps[0]
        raise InputError(
            f"{table.place(row)} has no value in “{inputs[column]}”, so it has no prediction: "
            "drop or fill such rows first."
        )
    return rows
