"""Which columns are no inputs unless the user says so, and why."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from kernelviz.errors import InputError
from kernelviz.files.tables.cells import is_word
from kernelviz.files.tables.converting import numbers_if_any
from kernelviz.files.tables.table import Column, Table, has_header
from kernelviz.maths.arrays import Floats, Ints
from kernelviz.maths.interrupt import checkpoint
from kernelviz.scene.columns import Numbers
from kernelviz.scene.dataset import Dataset

MOST_EMPTY = 0.2  # of a column; each empty cell costs the model a whole row
FEWEST_COUNTED_ROWS = 6  # a shorter run of 1, 2, 3 may well be a measurement
YEARS = range(1501, 2200)  # a count that starts among these is one of years, not of rows
LEAST_CODE = 10_000  # unnamed whole numbers this large, which seldom repeat, are sample codes

_NUMBER_WORD = "(id|no\\.?|nr|num|number|code)"
_INDEX_NAME = re.compile(
    rf"(.*[ _.-])?id|id([ _.]?{_NUMBER_WORD})|index|idx|no\.?|nr|obs|#|unnamed: 0|row ?names?|row"
    rf"|(row|sample|subject|patient|case|record|serial|customer)([ _.]?{_NUMBER_WORD})+|source row"
)
_RESULT_NAME = re.compile(r"predicted|predictions?|split|fold|component \d+")
_MODEL_NUMBER = re.compile(r"(α|ξ|(t·)?f\(x\))( against .*)?|p\(.*\)|std")
_FLAG_NAME = re.compile(r"(is|in)?[ _.]?train(ing)?([ _.]?(set|flag))?|is[ _.]?test")
_PARTS = {"train", "training", "test", "testing", "val", "valid", "validation", "dev"}

IDENTIFIER = "an identifier"
RESULT = "a result"
CONSTANT = "constant"
EMPTY = "more than a fifth empty"
TEXT = "not numbers"
FLAG = "marks the training rows"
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
        is_missing = np.isnan(numbers.values) if numbers else ~column.has_class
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
    reasons = {column.name: reason_in_table(table, column) for column in table.columns}
    return {name: reason for name, reason in reasons.items() if reason}


def left_out_of_dataset(dataset: Dataset) -> dict[str, str]:
    columns = dataset.named_columns
    is_kept = ~dataset.rows.deleted
    names = [column.name for column in columns]
    reasons = {}
    for column in columns:
        try:
            numbers = column.as_numbers()
        except InputError:
            reasons[column.name] = TEXT
        else:
            kept = replace(numbers, values=numbers.padded(len(is_kept))[is_kept])
            reasons[column.name] = _reason(kept, names)
    if dataset.split.kind == "column":
        reasons[dataset.split.column] = SPLIT
    return {name: reason for name, reason in reasons.items() if reason}


def is_bookkeeping(table: Table, column: Column) -> bool:
    """Whether it says which row this is, or what was done with it, and nothing of the subject."""
    if column.left_out or is_index_name(column.name):
        return True
    return reason_in_table(table, column) in (IDENTIFIER, RESULT, FLAG)


def is_index_name(name: str) -> bool:
    return bool(_INDEX_NAME.fullmatch(name.casefold()) or re.search("[a-z]I[Dd]$", name))


def reason_in_table(table: Table, column: Column) -> str:
    checkpoint()
    if column.left_out:
        return column.left_out
    if not column.plottable:
        if _RESULT_NAME.fullmatch(column.name.casefold()):
            return RESULT
        words = {cell.casefold() for cell in column.sample(100)}
        is_flag = _FLAG_NAME.fullmatch(column.name.casefold()) and len(words) <= 2
        return FLAG if is_flag or (words and words <= _PARTS) else TEXT
    if isinstance(numbers := numbers_if_any(table, column), Numbers):
        return _reason(numbers, table.names)
    # A stray word is a fault to refuse. Many words make it a column of text.
    cells = column.sample(500)
    is_text = sum(map(is_word, cells)) > MOST_EMPTY * len(cells)
    return TEXT if is_text or is_index_name(column.name) else ""


def _follows_prediction(name: str, names: Sequence[str]) -> bool:
    """Exports put a model's numbers after `predicted`. Elsewhere α or std may well be data."""
    return bool(_MODEL_NUMBER.fullmatch(name)) and "predicted" in names[: names.index(name)]


def _reason(column: Numbers, names: Sequence[str]) -> str:
    name = column.name
    values = column.values
    known = values[~np.isnan(values)]
    if _RESULT_NAME.fullmatch(name.casefold()) or _follows_prediction(name, names):
        return RESULT
    if len(known) == 0 or len(values) - len(known) > MOST_EMPTY * len(values):
        return EMPTY
    if known.min() == known.max():
        return CONSTANT
    if column.kind != "numbers" or (known != known.round()).any():
        return ""
    if _FLAG_NAME.fullmatch(name.casefold()) and known.max() - known.min() == 1:
        return FLAG
    # R and pandas leave the header cell above their row names empty.
    may_name_rows = name == "column 1" and (has_header(names) or np.median(known) >= LEAST_CODE)
    if may_name_rows and 2 * len(np.unique(known)) > len(known):
        return IDENTIFIER
    return IDENTIFIER if is_index_name(name) or _counts_rows(known) else ""


def _counts_rows(values: Floats) -> bool:
    is_run = len(values) >= FEWEST_COUNTED_ROWS and bool((np.diff(values) == 1).all())
    return is_run and int(values[0]) not in YEARS
