"""From one column's cells to numbers or classes."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kernelviz.errors import InputError
from kernelviz.files.tables.cells import as_name, lacks_class, lacks_value, quoted
from kernelviz.files.tables.dates import day_comes_first, to_hours, to_moment
from kernelviz.files.tables.numbers import to_number
from kernelviz.files.tables.table import BLOCK_CELLS, Column, Table
from kernelviz.maths.arrays import Floats
from kernelviz.maths.interrupt import chunks
from kernelviz.maths.parameters import number_text
from kernelviz.scene.columns import NO_CLASS, Classes, Numbers, too_many_classes
from kernelviz.scene.limits import MAX_CLASSES, MAX_COORDINATE
from kernelviz.scene.points import categories
from kernelviz.scene.times import decimal_years

USUAL_GAPS = ("", "NA", "?")  # a column with any other is read cell by cell
_ISO_DATE_OR_GAP = re.compile(r"(\d{4}-\d\d-\d\d([T ]\d\d:\d\d(:\d\d(\.\d{1,9})?)?)?)?", re.ASCII)
_PLAIN_PUNCTUATION = str.maketrans("‘’“”–—", "''\"\"--")
SLIP_RARITY = 5  # a class is taken for a slip if its look-alike is this many times as common


def as_numbers(table: Table, column: Column) -> Numbers:
    if column not in table.converted:
        table.converted[column] = _numbers(table, column)
    return table.converted[column]


def numbers_if_any(table: Table, column: Column) -> Numbers | str:
    """Its numbers, or else why not: the fault, which is empty for a column of text."""
    try:
        return as_numbers(table, column) if column.plottable else ""
    except InputError as error:
        return str(error)


def _numbers(table: Table, column: Column) -> Numbers:
    if column.kind == "dates":
        return Numbers(column.name, decimal_years(_moments(table, column)), kind="dates")
    if column.kind == "times":
        hours = np.fromiter(_each(table, column, to_hours), float, table.rows)
        return Numbers(column.name, hours, kind="times")
    values = _plain_numbers(table, column)
    if values is None:
        read = partial(_coordinate, mark=table.mark_of(column))
        values = np.fromiter(_each(table, column, read), float, table.rows)
    values[np.isinf(values)] = np.nan
    return Numbers(column.name, values)


def _moments(table: Table, column: Column) -> NDArray[Any]:
    if column.cells.dtype != float and all(map(_ISO_DATE_OR_GAP.fullmatch, column)):
        with suppress(ValueError):  # such as 30 February, whose line is found below
            return column.cells.astype("datetime64[us]")
    read = partial(to_moment, day_first=day_comes_first(column))
    return np.array(list(_each(table, column, read)), "datetime64[us]")


def _plain_numbers(table: Table, column: Column) -> Floats | None:
    """The quick way, for a column whose numbers are written with digits, a sign and a mark."""
    has_commas = table.common_mark == "," and table.mark_of(column) == ","
    misleading = "_." if has_commas else "_"  # float() reads 1_0 as 10, and 1.250 may be 1250
    values = np.empty(table.rows)
    for some in chunks(table.rows, 1, BLOCK_CELLS):
        cells = column.cells[some]
        if cells.dtype != float and any(np.strings.find(cells, c).max() >= 0 for c in misleading):
            return None
        try:
            with np.errstate(over="ignore"):
                values[some] = _as_floats(
                    np.strings.replace(cells, ",", ".") if has_commas else cells
                )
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


def _coordinate(cell: str, mark: str | None) -> float:
    value = to_number(cell, mark)
    if MAX_COORDINATE < abs(value) < math.inf:
        raise ValueError(f"is beyond the limit of ±{MAX_COORDINATE:g}")
    return value


def _each(table: Table, column: Column, read: Callable[[str], object]) -> Iterator[Any]:
    """Each cell as it is read, or None where it is missing."""
    for row, cell in enumerate(column):
        try:
            yield None if lacks_value(cell) else read(cell)
        except ValueError as error:
            raise InputError(
                f"{table.place(row)}: {quoted(cell)} in column {quoted(column.name)} {error}."
            ) from None


def as_label(table: Table, column: Column) -> Classes:
    """Classes that are all numbers remember them, so that the column can still be an axis."""
    label = as_classes(table, column)
    numbers = numbers_if_any(table, column)
    if isinstance(numbers, str):
        return replace(label, not_numbers=numbers)
    first_rows = [np.argmax(label.values == code) for code in range(len(label.classes))]
    return replace(label, numbers=tuple(numbers.values[first_rows].tolist()), kind=numbers.kind)


def as_classes(table: Table, column: Column) -> Classes:
    """The classes are in the order of their names."""
    mark = table.mark_of(column)
    cells, of_rows = column.distinct
    name_of: dict[str, str] = {}
    counts: Counter[str] = Counter()
    for cell, count in zip(cells, np.bincount(of_rows).tolist(), strict=True):
        if not lacks_class(cell):
            name_of[cell] = class_name(cell, mark)
            counts[name_of[cell]] += count
        if len(counts) > MAX_CLASSES:
            raise too_many_classes(f"{quoted(column.name)} of {table.name}")
    try:
        names = sorted(counts, key=Decimal)
    except ArithmeticError:
        names = sorted(counts)
    code_of = {cell: names.index(name) for cell, name in name_of.items()}
    codes = np.array([code_of.get(cell, NO_CLASS) for cell in cells], np.int16)[of_rows]
    if slip := _find_slip(counts):
        raise InputError(
            f"{table.place(int(np.argmax(codes == names.index(slip[0]))))}: the class "
            f"{quoted(slip[0])} looks like a slip for {quoted(slip[1])}; correct or rename it."
        )
    return Classes(column.name, codes, categories(*names))


def class_name(cell: str, mark: str | None) -> str:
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
    """A rare class and a common one that differ only by case, width, spacing or punctuation."""
    common: dict[str, str] = {}
    for name, count in counts.most_common():
        plain = unicodedata.normalize("NFKC", name).translate(_PLAIN_PUNCTUATION)
        key = " ".join(plain.casefold().split()).rstrip(".")
        other = common.setdefault(key, name)
        # A and a, or Aa and aa, may be meant.
        if len(key) > 2 and SLIP_RARITY * count <= counts[other]:
            return name, other
    return None
