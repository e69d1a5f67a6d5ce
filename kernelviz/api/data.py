"""The forms in which Python's users give rows."""

import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from kernelviz.errors import InputError
from kernelviz.files.memory import eager_frame, given_columns
from kernelviz.files.predictions import input_rows, read_more_rows, require_no_held_columns
from kernelviz.files.sources import Source
from kernelviz.files.tables import Table
from kernelviz.maths.arrays import Bools, Floats
from kernelviz.maths.checks import Matrix, as_points, dense


class DataFrame(Protocol):
    """Of pandas, Polars or another library that narwhals reads."""

    @property
    def columns(self) -> Any: ...


FileName = str | os.PathLike[str]
Data = FileName | Matrix | DataFrame | Mapping[str, Any]
Answer = Callable[[Floats, Any], NDArray[Any]]  # of rows, and of the frame that they came from


def as_table(data: Data | Table, source: Source) -> Table:
    if isinstance(data, Table):
        return data
    if isinstance(data, str | os.PathLike):
        return read_more_rows(source, Path(data).expanduser())
    return given_columns(data, "the table").table()


def _is_flat(data: Any) -> bool:
    return not np.isscalar(data) and all(map(np.isscalar, data))


def as_rows(P: Data, source: Source) -> Floats:
    """The scene's inputs in each row of P, with NaN where one is missing."""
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
    is_gap = np.isnan(rows)
    if len(rows) and is_gap.any(axis=1).all():
        raise InputError(
            f"{table.place(0)} has no value in “{inputs[is_gap[0].argmax()]}”, and no row has a "
            "value in every input."
        )
    return rows


def answers_at(P: Data, source: Source, answer: Answer) -> NDArray[Any]:
    """An answer for each row of P. A row with a gap gets NaN, or None if those are no floats."""
    data = _as_row_if_named(P, source.scene.problem.inputs)
    frame = eager_frame(data)
    rows = as_rows(data if frame is None else frame, source)
    is_whole = np.asarray(~np.isnan(rows).any(axis=1))
    if is_whole.all():
        return answer(rows, frame)
    known = answer(rows[is_whole], None if frame is None else _filtered(frame, is_whole))
    answers = np.full((len(rows), *known.shape[1:]), np.nan if known.dtype.kind == "f" else None)
    answers[is_whole] = known
    return answers


def _as_row_if_named(P: Any, inputs: Sequence[str]) -> Any:
    """pandas gives one row of a frame as a series, with the columns' names for its index."""
    is_row = hasattr(type(P), "to_frame") and all(
        name in getattr(P, "index", ()) for name in inputs
    )
    return P.to_frame().T.infer_objects() if is_row else P


def _filtered(frame: Any, is_wanted: Bools) -> Any:
    import narwhals as nw  # here, since files and arrays need not wait for it

    return nw.from_native(frame, eager_only=True)[np.flatnonzero(is_wanted)].to_native()
