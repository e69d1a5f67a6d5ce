"""The rule that finds the label, and what a column's name tells of its part."""

import re
from collections.abc import Sequence
from itertools import filterfalse

import numpy as np

from kernelviz.files.tables.cells import lacks_class
from kernelviz.files.tables.converting import numbers_if_any
from kernelviz.files.tables.inputs import is_bookkeeping, reason_in_table
from kernelviz.files.tables.table import Column, Table, has_header
from kernelviz.maths.arrays import Floats
from kernelviz.scene.columns import Numbers
from kernelviz.scene.limits import MAX_CLASSES

# The most telling first. A target's name fits classes and quantities alike.
_CLASS_NAMES = ("class", "label", "species", "diagnosis", "category", "cluster", "group")
_TARGET_NAMES = ("target", "outcome", "response")
_TELLING_NAMES = (*_CLASS_NAMES[:2], *_TARGET_NAMES, "y", *_CLASS_NAMES[2:])
_REMARK_NAMES = ("note", "remark", "comment")
_CALENDAR_NAME = re.compile(r"year|yr|quarter|month|mo|week|day|hour|minute", re.IGNORECASE)
FEW_VALUES = 10  # whole numbers with more values than this are counts, ages or scores
TINY_TABLE = 12  # with no more rows than this, classes need not repeat


def find_label(table: Table, free: Sequence[int], spare: Sequence[int]) -> int | None:
    """The declared column, else one with a telling name, else the last, if it can be classes.

    The user has given no part to the `free` columns. Those that the axes do not need are `spare`.
    """
    if table.target is not None:
        is_label = table.target in spare and can_be_classes(table, table.target, is_meant=True)
        return table.target if is_label else None
    axes = named(table, range(len(table.columns)), ("x", "y"))
    spare = [index for index in spare if len(axes) < 2 or index not in axes]
    for index in named(table, spare, _TELLING_NAMES):
        if _is_data(table, index) and can_be_classes(table, index, is_meant=True):
            return index
    if named_target(table, free, ("class", "label", *_TARGET_NAMES)) is not None:
        return None
    # With no header, no name can tell that the label comes first.
    for order in [spare[::-1]] if has_header(table.names) else [spare[::-1], spare]:
        end = next((index for index in order if _counts_as_end(table, index)), None)
        if end is not None and can_be_classes(table, end):
            return end
    return None


def _is_data(table: Table, index: int) -> bool:
    column = table.columns[index]
    return column.kind in ("numbers", "text") and not is_bookkeeping(table, column)


def _counts_as_end(table: Table, index: int) -> bool:
    """Remarks often follow the label: text that is named so, mostly empty or always the same."""
    column = table.columns[index]
    if column.kind == "text":
        values, count = _distinct(table, column)
        if named(table, [index], _REMARK_NAMES) or len(values) < 2 or 2 * count < table.rows:
            return False
    return _is_data(table, index)


def any_label(table: Table, free: Sequence[int]) -> int | None:
    """For a classifier that was asked for: the likeliest column that has few enough values."""
    free = [index for index in reversed(free) if _is_data(table, index)]
    free.sort(key=lambda index: index != table.target)
    for suits in (can_be_classes, _has_few_values):
        for index in free:
            if suits(table, index):
                return index
    return None


def named(table: Table, among: Sequence[int], names: Sequence[str]) -> list[int]:
    """The columns that have one of these names or its plural, in the order of the names."""
    ranks = {name: rank for rank, name in enumerate(names)}
    ranks |= {name + end: ranks[name] for name in names if len(name) > 1 for end in ("s", "es")}
    found = [(ranks.get(table.names[index].casefold()), -index) for index in among]
    return [-index for _, index in sorted(pair for pair in found if pair[0] is not None)]


def named_target(
    table: Table,
    among: Sequence[int],
    names: Sequence[str] = ("y", *_TARGET_NAMES, "label", "class"),
) -> int | None:
    """The column of numbers whose name says that it is to be predicted."""
    for index in named(table, among, names):
        column = table.columns[index]
        # A "label" that counts the rows names them.
        is_row_names = column.name.casefold() in _CLASS_NAMES and reason_in_table(table, column)
        if column.plottable and not is_row_names:
            return index
    return None


def is_calendar_part(column: Column) -> bool:
    return column.kind in ("numbers", "text") and bool(_CALENDAR_NAME.fullmatch(column.name))


def can_be_classes(table: Table, index: int, is_meant: bool = False) -> bool:
    """Whether it holds names or whole numbers that repeat, and not too many of them.

    A column that `is_meant` to be predicted may have one class, or names past the limit.
    """
    column = table.columns[index]
    if column.declared in ("classes", "quantity"):
        return column.declared == "classes"
    if column.kind in ("dates", "times") or is_calendar_part(column):
        return False
    values, count = _distinct(table, column)
    if len(values) < (1 if is_meant else 2):
        return False
    repeats = 2 * len(values) <= count
    if isinstance(values, set):
        if column.plottable:  # the classes 1, 2 and "other", or a quantity with a stray word
            return repeats and len(values) <= FEW_VALUES
        return (repeats or count <= TINY_TABLE) and (is_meant or len(values) <= MAX_CLASSES)
    if (values != values.round()).any() or len(values) > MAX_CLASSES:
        return False
    is_named = column.name.casefold() in _CLASS_NAMES
    if not repeats:
        is_small = len(values) <= 2 and np.abs(values).max() <= 1
        is_coded = is_small or (_is_numbering(values) and len(values) < count)
        return count <= TINY_TABLE and (is_named or is_coded)
    return len(values) <= FEW_VALUES or _is_numbering(values) or is_named


def _is_numbering(values: Floats) -> bool:
    """Whether they run from −1, 0 or 1 with no gap, as the numbers of clusters do."""
    return bool(values[0] in (-1, 0, 1) and values[-1] - values[0] == len(values) - 1)


def _has_few_values(table: Table, index: int) -> bool:
    values, count = _distinct(table, table.columns[index])
    is_discrete = isinstance(values, set) or bool((values == values.round()).all())
    return is_discrete and 0 < len(values) <= min(MAX_CLASSES, count - 1)


def _distinct(table: Table, column: Column) -> tuple[Floats | set[str], int]:
    """The different numbers in order, or else names, and how many cells hold any."""
    if isinstance(numbers := numbers_if_any(table, column), Numbers):
        known = numbers.values[~np.isnan(numbers.values)]
        return np.unique(known), len(known)
    return set(filterfalse(lacks_class, column.distinct[0])), int(column.has_class.sum())
