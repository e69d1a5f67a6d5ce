"""From a table to a dataset."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.dtypes import StringDType

from kernelviz.errors import InputError
from kernelviz.files.tables.cells import quoted
from kernelviz.files.tables.choice import Choice
from kernelviz.files.tables.converting import as_classes, as_label, as_numbers, numbers_if_any
from kernelviz.files.tables.table import Column, Table
from kernelviz.maths.arrays import Ints
from kernelviz.maths.interrupt import checkpoint
from kernelviz.scene.columns import NO_CLASS, Classes, Numbers, Text
from kernelviz.scene.dataset import Dataset, Rows
from kernelviz.scene.limits import MAX_CELLS, MAX_POINTS, most_points


class TooManyPoints(InputError):
    """There are more points than the limit. A random sample would fit."""


class Extract(NamedTuple):
    dataset: Dataset
    skipped_rows: int  # those with a missing value in a chosen column


def extract(
    table: Table, choice: Choice, *, sample: bool = False, every_column: bool = True
) -> Extract:
    """The table as a dataset. Only a fault in a chosen column is refused.

    With `sample`, too many points give a seeded random sample. Past MAX_CELLS, the dataset has
    only the rows that are points, and as many of the other columns as fit.
    """
    chosen, rows = _read_chosen(table, choice)
    skipped = table.rows - len(rows)
    most = most_points(choice.fitted_count)
    if len(rows) > most:
        if not sample:
            raise too_many_points(table.name, choice.fitted_count)
        rows = np.sort(np.random.default_rng(0).choice(rows, most, replace=False))
    elif table.rows * len(table.columns) <= MAX_CELLS:
        rows = np.arange(table.rows)
    columns: dict[int, Numbers | Classes | Text] = {
        index: replace(column, values=column.values[rows]) for index, column in chosen.items()
    }
    if every_column:
        others = [index for index in range(len(table.columns)) if index not in chosen]
        room = max(0, MAX_CELLS // len(rows) - len(chosen))
        for index in others[:room]:
            checkpoint()
            columns[index] = _read_other(table, table.columns[index], rows)
    ordered = tuple(columns[index] for index in sorted(columns))
    return Extract(Dataset(ordered, Rows.of(rows + 1, next_id=table.rows + 1)), skipped)


def too_many_points(name: str, inputs: int) -> TooManyPoints:
    if most_points(inputs) == MAX_POINTS:
        return TooManyPoints(
            f"{name} has more than {MAX_POINTS:,} points, which is the limit; "
            "File > Open in the window offers a random sample."
        )
    return TooManyPoints(
        f"{name} has more than {most_points(inputs):,} points of {inputs:,} columns, and the limit "
        f"is {MAX_CELLS:,} values; name fewer with --columns, "
        "or take the random sample that File > Open in the window offers."
    )


def _read_chosen(table: Table, choice: Choice) -> tuple[dict[int, Numbers | Classes], Ints]:
    """The chosen columns by their index, and the rows that have a value in each."""
    chosen: dict[int, Numbers | Classes] = {}
    is_point = np.ones(table.rows, bool)
    if choice.label is not None:
        chosen[choice.label] = as_label(table, table.columns[choice.label])
        is_point &= chosen[choice.label].values != NO_CLASS
    for index in choice.inputs:
        numbers = as_numbers(table, table.columns[index])
        chosen.setdefault(index, numbers)
        is_point &= ~np.isnan(numbers.values)
    if not is_point.any():
        indexes = [index for index in (*choice.inputs, choice.label) if index is not None]
        names = " and ".join(quoted(table.names[index]) for index in indexes)
        if len(indexes) > 3:
            names = f"the {len(indexes):,} chosen columns"
        raise InputError(f"No row of {table.name} has a value in each of {names}.")
    return chosen, np.flatnonzero(is_point)


def _read_other(table: Table, column: Column, rows: Ints) -> Numbers | Classes | Text:
    """Numbers if it can be read so, or else classes, or else text that knows why it is neither."""
    numbers = numbers_if_any(table, column)
    if isinstance(numbers, Numbers):
        return replace(numbers, values=numbers.values[rows])
    try:
        classes = as_classes(table, column)
    except InputError as error:
        cells = np.asarray(column.cells[rows], StringDType())
        return Text(column.name, cells, str(error), not_numbers=numbers)
    return replace(classes, values=classes.values[rows], not_numbers=numbers)
