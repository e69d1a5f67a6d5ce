"""Which columns are no inputs unless the user says so, and why."""

from typing import NamedTuple

import numpy as np

from kernelviz.errors import InputError
from kernelviz.files.tables.cells import is_word, lacks_class
from kernelviz.files.tables.converting import as_numbers
from kernelviz.files.tables.roles import YEARS, is_index_name, is_result_name, is_unnamed_first
from kernelviz.files.tables.table import Column, Table
from kernelviz.maths.arrays import Floats, Ints
from kernelviz.maths.interrupt import checkpoint
from kernelviz.scene.columns import Numbers
from kernelviz.scene.dataset import Dataset

MOST_EMPTY = 0.2  # of a column; each empty cell costs the model a whole row
FEWEST_COUNTED_ROWS = 6  # a shorter run of 1, 2, 3 may well be a measurement

IDENTIFIER = "an identifier"
RESULT = "a result"
CONSTANT = "constant"
EMPTY = "more than a fifth empty"
TEXT = "not numbers"
SPLIT = "marks the held-out rows"


class Survey(NamedTuple):
    """What to know of the columns before choosing among them."""

    left_out: dict[str, str]
    gaps: list[Ints]  # for each column, the rows that have no value in it


def survey_table(table: Table) -> Survey:
    left_out = left_out_of_table(table)  # which converts all that can be converted
    gaps: list[Ints] = []
    for column in table.columns:
        checkpoint()
        numbers = table.converted.get(column)
        is_missing = np.isnan(numbers.values) if numbers else list(map(lacks_class, column))
        gaps.append(np.flatnonzero(is_missing))
    return Survey(left_out, gaps)


def survey_dataset(dataset: Dataset) -> Survey:
    gaps: list[Ints] = []
    for column in dataset.named_columns:
        values = dataset.values(column.name)
        is_missing = np.isnan(values) if isinstance(column, Numbers) else values == column.missing
        gaps.append(np.flatnonzero(is_missing))
    return Survey(left_out_of_dataset(dataset), gaps)


def left_out_of_table(table: Table) -> dict[str, str]:
    """The reason for each column that is left out, by name."""
    reasons = {column.name: _reason_in_table(table, column) for column in table.columns}
    return {name: reason for name, reason in reasons.items() if reason}


def left_out_of_dataset(dataset: Dataset) -> dict[str, str]:
    columns = dataset.named_columns
    is_kept = ~dataset.rows.deleted
    reasons = {}
    for column in columns:
        try:
            values = column.as_numbers().padded(len(is_kept))
        except InputError:
            reasons[column.name] = TEXT
        else:
            reasons[column.name] = _reason(column.name, values[is_kept], columns[-1].name)
    if dataset.split.kind == "column":
        reasons[dataset.split.column] = SPLIT
    return {name: reason for name, reason in reasons.items() if reason}


def _reason_in_table(table: Table, column: Column) -> str:
    checkpoint()
    if not column.plottable:
        return TEXT
    try:
        values = as_numbers(table, column).values
    except InputError:
        # A stray word is a fault to refuse. Many words make it a column of text.
        cells = column.sample(500)
        is_text = sum(map(is_word, cells)) > MOST_EMPTY * len(cells)
        return TEXT if is_text or is_index_name(column.name) else ""
    return _reason(column.name, values, table.columns[-1].name)


def _reason(name: str, values: Floats, last_name: str) -> str:
    known = values[~np.isnan(values)]
    if is_result_name(name):
        return RESULT
    if len(known) == 0 or len(values) - len(known) > MOST_EMPTY * len(values):
        return EMPTY
    if known.min() == known.max():
        return CONSTANT
    if (known != known.round()).any():
        return ""
    is_row_names = is_unnamed_first(name, last_name) and 2 * len(np.unique(known)) > len(known)
    return IDENTIFIER if is_index_name(name) or is_row_names or _counts_rows(known) else ""


def _counts_rows(values: Floats) -> bool:
    is_run = len(values) >= FEWEST_COUNTED_ROWS and bool((np.diff(values) == 1).all())
    return is_run and int(values[0]) not in YEARS
