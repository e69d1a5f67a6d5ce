"""From one column's cells to numbers or classes."""

import math
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from decimal import Decimal
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kernelviz.errors import InputError
from kernelviz.files.tables.cells import as_name, lacks_class, lacks_value, quoted
from kernelviz.files.tables.dates import day_comes_first, to_year
from kernelviz.files.tables.numbers import to_number
from kernelviz.files.tables.table import BLOCK_CELLS, Column, Table
from kernelviz.maths.arrays import Floats
from kernelviz.maths.interrupt import chunks
from kernelviz.maths.parameters import number_text
from kernelviz.scene.columns import NO_CLASS, Classes, Numbers, too_many_classes
from kernelviz.scene.limits import MAX_CLASSES, MAX_COORDINATE
from kernelviz.scene.points import categories

USUAL_GAPS = ("", "NA", "?")  # a column with any other is read cell by cell
SLIP_RARITY = 5  # a class is taken for a slip if its look-alike is this many times as common


def as_numbers(table: Table, column: Column) -> Numbers:
    if column not in table.converted:
        table.converted[column] = _numbers(table, column)
    return table.converted[column]


def _numbers(table: Table, column: Column) -> Numbers:
    values = _plain_numbers(table, column)
    if values is None:
        values = np.fromiter(_values(table, column), np.float64, table.rows)
    values[np.isinf(values)] = np.nan
    return Numbers(column.name, values, is_dates=column.kind == "date")


def _plain_numbers(table: Table, column: Column) -> Floats | None:
    """The quick way, for a column whose numbers are all written as Python writes floats."""
    if column.kind == "date":
        return None
    if table.common_mark == "," and table.mark_of(column) == ",":  # 1.250 is then 1250
        return None
    values = np.empty(table.rows)
    for some in chunks(table.rows, 1, BLOCK_CELLS):
        cells = column.cells[some]
        if cells.dtype != float and np.strings.count(cells, "_").any():  # float() reads 1_0 as 10
            return None
        try:
            with np.errstate(over="ignore"):
                values[some] = _as_floats(cells)
        except ValueError:
            return None
    return None if (np.abs(values) > MAX_COORDINATE).any() else values


def _as_floats(cells: NDArray[Any]) -> Floats:
    try:
        return cells.astype(float)
    except ValueError:
        for spelling in USUAL_GAPS:
            cells = np.where(cells == spelling, "nan", cells)
        return cells.astype(float)


def _values(table: Table, column: Column) -> Iterator[float]:
    """Each cell as a number, or as NaN where it is missing."""
    read: Callable[[str], float] = partial(to_number, mark=table.mark_of(column))
    if column.kind == "date":
        read = partial(to_year, day_first=day_comes_first(column))
    for row, cell in enumerate(column):
        try:
            value = math.nan if lacks_value(cell) else read(cell)
            if MAX_COORDINATE < abs(value) < math.inf:
                raise ValueError(f"is beyond the limit of ±{MAX_COORDINATE:g}")
        except ValueError as error:
            raise InputError(
                f"{table.place(row)}: {quoted(cell)} in column {quoted(column.name)} {error}."
            ) from None
        yield value


def as_label(table: Table, column: Column) -> Classes:
    """Classes that are all numbers remember them, so that the column can still be an axis."""
    label = as_classes(table, column)
    if column.plottable:
        try:
            values = as_numbers(table, column).values
        except InputError as error:
            return replace(label, not_numbers=str(error))
        first_rows = (np.argmax(label.values == code) for code in range(len(label.classes)))
        return replace(label, numbers=tuple(float(values[row]) for row in first_rows))
    return label


def as_classes(table: Table, column: Column) -> Classes:
    """The classes are in the order of their names."""
    mark = table.mark_of(column)
    name_of: dict[str, str] = {}
    counts: Counter[str] = Counter()
    for cell in column:
        if cell not in name_of and not lacks_class(cell):
            name_of[cell] = _class_name(cell, mark)
            if name_of[cell] not in counts and len(counts) == MAX_CLASSES:
                raise too_many_classes(f"{quoted(column.name)} of {table.name}")
        if cell in name_of:
            counts[name_of[cell]] += 1
    try:
        names = sorted(counts, key=Decimal)
    except ArithmeticError:
        names = sorted(counts)
    code_of = {cell: names.index(name) for cell, name in name_of.items()}
    codes = np.fromiter((code_of.get(cell, NO_CLASS) for cell in column), np.int16, table.rows)
    if slip := _find_slip(counts):
        raise InputError(
            f"{table.place(int(np.argmax(codes == names.index(slip[0]))))}: the class "
            f"{quoted(slip[0])} looks like a slip for {quoted(slip[1])}; correct or rename it."
        )
    return Classes(column.name, codes, categories(*names))


def _class_name(cell: str, mark: str | None) -> str:
    """One name for all the spellings of a number: 1, +1 and 1.000000 are the class 1."""
    if cell.isascii() and cell.isdigit():
        return cell.lstrip("0") or "0"  # exact, where a float would merge long codes
    try:
        number = to_number(cell, mark)
    except ValueError:
        return as_name(cell)
    is_bare = math.isfinite(number) and set(cell).isdisjoint("$€£¥%()") and cell[-1] != "-"
    return number_text(number + 0.0) if is_bare else as_name(cell)


def _find_slip(counts: Counter[str]) -> tuple[str, str] | None:
    """A rare class and a common one that differ only by case, width or a final full stop."""
    common: dict[str, str] = {}
    for name, count in counts.most_common():
        key = unicodedata.normalize("NFKC", name).casefold().rstrip(".")
        other = common.setdefault(key, name)
        if (
            len(key) > 2 and SLIP_RARITY * count <= counts[other]
        ):  # A and a, or Aa and aa, may be meant
            return name, other
    return None
