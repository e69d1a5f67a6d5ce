"""The points in the chosen columns of a table."""

import math
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import partial
from itertools import islice, repeat

import numpy as np
from numpy.typing import NDArray

from kernelviz.errors import InputError
from kernelviz.files.tables.cells import as_name, lacks_class, lacks_value, quoted
from kernelviz.files.tables.choosing import Choice
from kernelviz.files.tables.dates import day_comes_first, to_year
from kernelviz.files.tables.numbers import to_number
from kernelviz.files.tables.table import MAX_CLASSES, MAX_POINTS, Column, Table

_LARGEST = 1e100  # squared distances and their sums stay finite


class TooManyPoints(InputError):
    """There are more points than the limit. A random sample would fit."""


@dataclass(frozen=True, eq=False)
class Dataset:
    xy: NDArray[np.float64]  # (N, 2)
    labels: NDArray[np.int64]  # (N,) indexes into class_names; all 0 when there is no label
    class_names: tuple[str, ...]
    x_name: str
    y_name: str
    label_name: str | None
    skipped_rows: int  # those with a missing value in a chosen column


def extract(table: Table, choice: Choice, *, sample: bool = False) -> Dataset:
    """Read the chosen columns. With `sample`, too many points give a seeded random sample."""
    x, y = table.columns[choice.x], table.columns[choice.y]
    label = None if choice.label is None else table.columns[choice.label]
    if not sample:
        _refuse_too_many(table, x, y, label)
    codes, names = np.zeros(table.rows, np.int64), list[str]()
    if label is not None:
        codes, names = _classes(table, label)
    xy = np.column_stack([np.fromiter(_values(table, c), np.float64, table.rows) for c in (x, y)])
    kept = np.flatnonzero(np.isfinite(xy).all(axis=1) & (codes >= 0))
    skipped = table.rows - len(kept)
    if not len(kept):
        chosen = " and ".join(quoted(c.name) for c in (x, y, label) if c is not None)
        raise InputError(f"No row of {table.name} has a value in each of {chosen}.")
    if len(kept) > MAX_POINTS:
        kept = np.sort(np.random.default_rng(0).choice(kept, MAX_POINTS, replace=False))
    present, labels = np.unique(codes[kept], return_inverse=True)
    class_names = tuple(names[code] for code in present) if names else ()
    label_name = None if label is None else label.name
    return Dataset(xy[kept], labels, class_names, x.name, y.name, label_name, skipped)


def _refuse_too_many(table: Table, x: Column, y: Column, label: Column | None) -> None:
    """Read no further than the first point past the limit."""
    if table.rows <= MAX_POINTS:
        return
    lacking = repeat(False) if label is None else map(lacks_class, label)
    rows = zip(_values(table, x), _values(table, y), lacking, strict=False)
    points = (True for a, b, unlabelled in rows if math.isfinite(a + b) and not unlabelled)
    if any(islice(points, MAX_POINTS, None)):
        raise TooManyPoints(
            f"{table.name} has more than {MAX_POINTS:,} points, which is the limit; "
            "File > Open in the window offers a random sample."
        )


def _values(table: Table, column: Column) -> Iterator[float]:
    """Each cell as a number, or as NaN where it is missing."""
    read: Callable[[str], float] = partial(to_number, mark=table.mark_of(column))
    if column.kind == "date":
        read = partial(to_year, day_first=day_comes_first(column))
    for row, cell in enumerate(column):
        try:
            value = math.nan if lacks_value(cell) else read(cell)
            if _LARGEST < abs(value) < math.inf:
                raise ValueError(f"is beyond the limit of ±{_LARGEST:g}")
        except ValueError as error:
            raise InputError(
                f"{table.place(row)}: {quoted(cell)} in column {quoted(column.name)} {error}."
            ) from None
        yield value


def _classes(table: Table, column: Column) -> tuple[NDArray[np.int64], list[str]]:
    """Each row's index into the sorted class names, or -1 where it has no class."""
    mark = table.mark_of(column)
    name_of: dict[str, str] = {}
    counts: Counter[str] = Counter()
    for cell in column:
        if cell not in name_of and not lacks_class(cell):
            name_of[cell] = _class_name(cell, mark)
            if name_of[cell] not in counts and len(counts) == MAX_CLASSES:
                raise InputError(
                    f"Column {quoted(column.name)} of {table.name} has more than {MAX_CLASSES} "
                    "classes, which is the limit; choose another label."
                )
        if cell in name_of:
            counts[name_of[cell]] += 1
    try:
        names = sorted(counts, key=Decimal)
    except ArithmeticError:
        names = sorted(counts)
    code_of = {cell: names.index(name) for cell, name in name_of.items()}
    codes = np.fromiter((code_of.get(cell, -1) for cell in column), np.int64, table.rows)
    if slip := _find_slip(counts):
        raise InputError(
            f"{table.place(int(np.argmax(codes == names.index(slip[0]))))}: the class "
            f"{quoted(slip[0])} looks like a slip for {quoted(slip[1])}; correct or rename it."
        )
    return codes, names


def _class_name(cell: str, mark: str | None) -> str:
    """One name for all the spellings of a number: 1, +1 and 1.000000 are the class 1."""
    if cell.isascii() and cell.isdigit():
        return cell.lstrip("0") or "0"  # exact, where a float would merge long codes
    try:
        number = to_number(cell, mark)
    except ValueError:
        return as_name(cell)
    is_bare = math.isfinite(number) and set(cell).isdisjoint("$€£¥%()") and cell[-1] != "-"
    return repr(number + 0.0).removesuffix(".0") if is_bare else as_name(cell)


def _find_slip(counts: Counter[str]) -> tuple[str, str] | None:
    """A rare class and a common one that differ only by case, width or a final full stop."""
    common: dict[str, str] = {}
    for name, count in counts.most_common():
        key = unicodedata.normalize("NFKC", name).casefold().rstrip(".")
        other = common.setdefault(key, name)
        if len(key) > 2 and 5 * count <= counts[other]:  # A and a, or Aa and aa, may be meant
            return name, other
    return None
