"""A table as it was read. Its cells are still text, unless the format has numbers of its own."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from itertools import chain
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.dtypes import StringDType
from numpy.typing import NDArray

from kernelviz.errors import InputError
from kernelviz.files.tables.cells import as_name, lacks_class, lacks_value
from kernelviz.files.tables.dates import is_date, is_time
from kernelviz.files.tables.numbers import decimal_mark, is_number
from kernelviz.maths.arrays import Bools, Ints
from kernelviz.maths.interrupt import chunks
from kernelviz.maths.parameters import number_text
from kernelviz.scene.columns import Numbers, unique_names
from kernelviz.scene.times import Kind

MAX_COLUMNS = 20_000
MAX_NUMBERS = 40_000_000  # in a table of arrays or a LIBSVM file, at 8 bytes each
MAX_TEXTS = 20_000_000  # cells in a sheet, JSON or sparse ARFF, at up to 60 bytes each
MAX_CHARACTERS = 20 * MAX_TEXTS  # in those cells; a file may store a long text once for many
BLOCK_CELLS = 20_000  # work done in one C call, so that the window's thread gets its turn
SOURCE_ROW = "source row"  # the column by which exported points join back to their table

Declared = Literal["", "quantity", "classes", "text"]


class Headings(NamedTuple):
    """The line that names the columns, or 0 for none, and the lines that could instead."""

    line: int | None  # None if the table could not be read
    offered: dict[int, str]


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    cells: NDArray[Any] = field(repr=False)  # text, or floats
    declared: Declared = ""  # what the file says that it holds
    left_out: str = ""  # why it is no input, if the file says so

    @property
    def plottable(self) -> bool:
        return self.kind != "text"

    @cached_property
    def kind(self) -> Kind | Literal["text"]:
        """What most cells are. A stray word does not hide a column: it is reported when read."""
        if self.declared in ("quantity", "text"):
            return "numbers" if self.declared == "quantity" else "text"
        cells = self.sample(25) or self.sample(2000)
        if not cells:
            return "text"
        if 2 * sum(map(is_number, cells)) >= len(cells):
            # 20240131 is a date only among numbers that all are.
            is_compact = is_date(cells[0]) and all(
                map(is_date, filter(is_number, self.sample(500)))
            )
            return "dates" if is_compact else "numbers"
        if 2 * sum(map(is_date, cells)) >= len(cells):
            return "dates"
        return "times" if 2 * sum(map(is_time, cells)) >= len(cells) else "text"

    @cached_property
    def decimal_mark(self) -> str | None:
        return "." if self.cells.dtype == float else decimal_mark(self.sample(500))

    @cached_property
    def distinct(self) -> tuple[list[str], Ints]:
        """The different cells, and which of them each row has."""
        if self.cells.dtype == float:
            values, codes = np.unique(self.cells, return_inverse=True)
            return _as_text(values), codes
        code_of = {cell: code for code, cell in enumerate(dict.fromkeys(self))}
        return list(code_of), np.fromiter(map(code_of.get, self), np.intp, len(self.cells))

    @property
    def has_class(self) -> Bools:
        """For each row."""
        cells, codes = self.distinct
        return np.array([not lacks_class(cell) for cell in cells])[codes]

    def preview(self, count: int) -> list[str]:
        return _as_text(self.cells[:count])

    def sample(self, count: int) -> list[str]:
        """The cells that hold something, among up to `count` from all over the column."""
        cells = self.cells[_sampled_rows(len(self.cells), count)]
        return [cell for cell in _as_text(cells) if not lacks_value(cell)]

    def __iter__(self) -> Iterator[str]:
        blocks = chunks(len(self.cells), 1, BLOCK_CELLS)
        return chain.from_iterable(_as_text(self.cells[some]) for some in blocks)


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    columns: tuple[Column, ...]
    lines: Ints = field(repr=False)  # where each row is in the file, from 1
    line_word: str = "line"  # what a message calls those places
    target: int | None = None  # the column that the format itself marks as the one to predict
    usual_mark: str | None = None  # the decimal mark that the format implies
    omits_zeros: bool = False  # a feature that the file never mentions is 0
    notes: tuple[str, ...] = ()  # a sentence for each thing that was assumed or skipped
    # Where it was read from, and how.
    path: Path | None = None
    sheets: tuple[str, ...] = ()
    sheet: str | None = None
    encoding: str | None = None  # as it was named or assumed; None for Unicode that was found
    separator: str | None = None
    headings: Headings | None = None
    converted: dict[Column, Numbers] = field(default_factory=dict, init=False, repr=False)

    @property
    def rows(self) -> int:
        return len(self.lines)

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns)

    def noting(self, *notes: str) -> "Table":
        return replace(self, notes=(*self.notes, *filter(None, notes)))

    def including(self, names: Iterable[str]) -> "Table":
        """With a column of zeros for each of these features that a LIBSVM file omits."""
        if not self.omits_zeros:
            return self
        own = set(self.names)
        zeros = np.zeros(self.rows)
        omitted = (name for name in names if name not in own and name.startswith("feature "))
        return replace(self, columns=(*self.columns, *(Column(name, zeros) for name in omitted)))

    def mark_of(self, column: Column) -> str | None:
        """A column's decimal mark: what its cells prove, or else what its neighbours' do."""
        return column.decimal_mark or self.common_mark

    def place(self, row: int) -> str:
        return f"{self.name}, {self.line_word} {self.lines[row]}"

    @cached_property
    def common_mark(self) -> str | None:
        marks = {column.decimal_mark for column in self.columns[:50] if column.kind == "numbers"}
        marks.discard(None)
        return self.usual_mark if not marks else marks.pop() if len(marks) == 1 else None


class Unreadable(InputError):
    """Text that gave no table. Its first `lines` help the user to say how it should be read."""

    def __init__(self, cause: str, lines: Table) -> None:
        super().__init__(cause)
        self.lines = lines


def has_header(names: Sequence[str]) -> bool:
    """The first column may have no name even so."""
    return list(names[:2]) != unique_names(["", ""])


def named_columns(names: Sequence[str], cells: Sequence[NDArray[Any]]) -> tuple[Column, ...]:
    """Columns whose names are never empty and never repeat."""
    unique = unique_names(" ".join(as_name(name).split()) for name in names)
    return tuple(Column(name, values) for name, values in zip(unique, cells, strict=True))


def require_width(width: int) -> None:
    if width > MAX_COLUMNS:
        raise InputError(f"it has {width:,} columns, and the limit is {MAX_COLUMNS:,}")


def require_size(rows: int, width: int, most_cells: int) -> None:
    """To call before laying out a table that may be far larger than its file."""
    require_width(width)
    if rows * width > most_cells:
        raise InputError(
            f"its {rows:,} rows of {width:,} columns are over the limit of {most_cells:,} cells"
        )


def require_characters(count: int) -> None:
    if count > MAX_CHARACTERS:
        raise InputError(f"its cells hold more than the limit of {MAX_CHARACTERS:,} characters")


@lru_cache(16)
def _sampled_rows(rows: int, count: int) -> Ints:
    """At random, since a fixed stride can fall in step with classes that take turns."""
    return np.sort(np.random.default_rng(0).choice(rows, min(rows, count), replace=False))


def _as_text(cells: NDArray[Any]) -> list[str]:
    if isinstance(cells.dtype, StringDType):
        return list(cells.tolist())
    return [number_text(value) for value in cells.tolist()]
