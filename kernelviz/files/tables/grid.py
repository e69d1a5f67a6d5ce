"""Gathering rows of text into a table."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import chain, groupby, islice
from typing import Any, TypeVar

import numpy as np
from numpy.dtypes import StringDType

from kernelviz.errors import InputError
from kernelviz.files.tables import orange
from kernelviz.files.tables.cells import is_value, lacks_value, quoted
from kernelviz.files.tables.layout import (
    COMMENT_MARKS,
    ENOUGH_ROWS,
    LONGEST_PREAMBLE,
    Block,
    Layout,
    NoNumbers,
    Row,
    filled_width,
    find_layout,
    is_comment,
    looks_transposed,
)
from kernelviz.files.tables.table import (
    BLOCK_CELLS,
    MAX_COLUMNS,
    Headings,
    Table,
    named_columns,
    require_characters,
    require_width,
)

_SUMMARY = re.compile(r"((grand )?totals?|sum|mean|average):?", re.IGNORECASE)
_FOOTER_ROWS = 20
OFFERED_HEADERS = 8  # lines that the user can choose among, and cells shown of each
_MOST_RUNS = 4  # of skipped lines, in a note
ENOUGH_WIDE_ROWS = 5  # to judge the layout by, when each row is slow to look at

Part = TypeVar("Part", bound=Row | Block)


def find_table(
    name: str,
    rows: Iterator[Row],
    header_line: int | None = None,
    line_word: str = "line",
    rest: Callable[[int], Iterator[Row | Block]] | None = None,
) -> Table:
    """The table in rows that may also hold titles, a header, comments and footnotes.

    `header_line` is the user's choice, with 0 for no header. Given the table's width, `rest` is a
    quicker way to the rows that are not yet read.
    """
    head = _head(rows)
    if declared := orange.find_header(head):
        below = [row for row in head if row.line > declared.lines[-1]]
        values = find_layout(below, 0).value_columns
        layout = Layout(declared.names, declared.lines[-1] + 1, values)
        top = []
    else:
        layout = find_layout(head, header_line)
        top = [row for row in head if row.line < layout.first_line]
    skipped = [row.line for row in top if row.line != layout.header_line]
    first = [row for row in head if row.line >= layout.first_line]
    data = chain(first, rest(len(layout.names)) if rest else rows)
    table = replace(gather(name, _only_data(data, layout, skipped), layout), line_word=line_word)
    table = table.noting(_skipped_text(sorted(skipped), line_word))
    if declared:
        return declared.applied(table)
    if not any(layout.names) and looks_transposed(table.rows, len(layout.value_columns)):
        raise InputError(
            f"its {table.rows} rows of {len(layout.value_columns)} numbers look transposed; "
            "save it with one point on each row, or add a header"
        )
    offered = [
        row
        for row in head[: len(top) + 1][-OFFERED_HEADERS:]
        if len(row.cells) >= len(layout.names) - 1 and sum(map(bool, row.cells)) > 1
    ]
    texts = {row.line: ", ".join(row.cells[:OFFERED_HEADERS]) for row in offered}
    return replace(table, headings=Headings(layout.header_line, texts))


def _skipped_text(lines: list[int], line_word: str) -> str:
    if not lines:
        return ""
    runs = np.split(lines, np.flatnonzero(np.diff(lines) > 1) + 1)
    places = [f"{run[0]}–{run[-1]}" if len(run) > 1 else f"{run[0]}" for run in runs[:_MOST_RUNS]]
    more = " and more" if len(runs) > _MOST_RUNS else ""
    plural = "s" if len(lines) > 1 else ""
    return f"Skipped {line_word}{plural} {', '.join(places)}{more} as not data."


def gather(name: str, rows: Iterable[Row | Block], layout: Layout) -> Table:
    """The table made of rows that are all data."""
    width = len(layout.names)
    require_width(width)
    blocks = list(_as_blocks(rows, layout))
    if not blocks:
        raise NoNumbers
    lines = np.concatenate([block.lines for block in blocks])
    grid = np.empty((len(lines), width), StringDType(), order="F")  # it is read by columns
    end = len(grid)
    while blocks:  # each is freed once copied, where concatenating would hold everything twice
        last = blocks.pop().cells
        grid[end - len(last) : end] = last
        end -= len(last)
    # Margins and trailing separators leave columns with neither a name nor a cell.
    used = [i for i in range(width) if layout.names[i] or grid[0, i] or (grid[:, i] != "").any()]
    columns = named_columns([layout.names[i] for i in used], [grid[:, i] for i in used])
    return Table(name, columns, lines)


def _as_blocks(rows: Iterable[Any], layout: Layout) -> Iterator[Block]:
    for kind, run in groupby(rows, type):
        if kind is Block:
            yield from run
        while some := list(islice(run, BLOCK_CELLS // len(layout.names) + 1)):
            cells = np.array([_fit(row, layout) for row in some], StringDType())
            yield Block(np.array([row.line for row in some]), cells)


def within_limit(rows: Iterable[Part]) -> Iterator[Part]:
    """For a format whose rows can be far longer than what the file spells out, as no block is."""
    characters = 0
    for row in rows:
        if isinstance(row, Row):
            characters += sum(map(len, row.cells))
            require_characters(characters)
        yield row


def _head(rows: Iterator[Row]) -> list[Row]:
    """The rows up to where the data is well under way, however long the preamble."""
    head = []
    rows_of_values = 0
    cells = 0
    for row in islice(rows, LONGEST_PREAMBLE):
        head.append(row)
        cells += len(row.cells)
        rows_of_values += not row.cells[0].startswith(COMMENT_MARKS) and any(
            map(is_value, row.cells)
        )
        if rows_of_values >= ENOUGH_ROWS or (
            cells > BLOCK_CELLS and rows_of_values >= ENOUGH_WIDE_ROWS
        ):
            break
        if len(row.cells) > MAX_COLUMNS:
            raise InputError(f"line {row.line} has more than {MAX_COLUMNS:,} columns")
    return head


def _fit(row: Row, layout: Layout) -> list[str]:
    """Even out a row, unless that could put a value under the wrong name."""
    width = len(layout.names)
    if len(row.cells) == width:
        return row.cells
    if len(row.cells) <= max(layout.value_columns, default=0) or filled_width(row.cells) > width:
        raise InputError(
            f"line {row.line}, which starts with {quoted(row.cells[0])}, has {len(row.cells)} "
            f"{'cell' if len(row.cells) == 1 else 'cells'} where the table has {width} columns"
        )
    return row.cells[:width] + [""] * (width - len(row.cells))


def _only_data(
    rows: Iterable[Row | Block], layout: Layout, skipped: list[int]
) -> Iterator[Row | Block]:
    """The lines of comments, and of notes and totals under the data, are added to `skipped`."""
    width = len(layout.names)
    held: list[Row] = []
    for row in rows:
        if isinstance(row, Block):
            yield from held
            yield Block(*(part[:-_FOOTER_ROWS] for part in row))
            held = list(map(Row, *(part[-_FOOTER_ROWS:].tolist() for part in row)))
        elif is_comment(row.cells, width, layout.value_columns):
            skipped.append(row.line)
        else:
            held.append(row)
        if len(held) > 10 * _FOOTER_ROWS:
            yield from held[:-_FOOTER_ROWS]
            del held[:-_FOOTER_ROWS]
    while len(held) > 1 and (_is_note(held[-1].cells, layout) or _is_summary(held, layout)):
        skipped.append(held.pop().line)
    yield from held


def _is_note(cells: list[str], layout: Layout) -> bool:
    first = next(filter(None, cells))
    if lacks_value(first) or re.match(r"[-+.]?\d", first):
        return False
    if len(cells) != len(layout.names):
        return not all(i < len(cells) and is_value(cells[i]) for i in layout.value_columns[:1])
    return sum(map(bool, cells)) == 1 and (
        " " in first or cells.index(first) in layout.value_columns
    )


def _is_summary(rows: list[Row], layout: Layout) -> bool:
    """Whether the last row is headed "Total" or the like, where that is not just a class."""
    cells = rows[-1].cells
    first = next(filter(None, cells))
    at = cells.index(first)
    if not _SUMMARY.fullmatch(first) or any(first in row.cells for row in rows[:-1]):
        return False
    return at in layout.value_columns or first.lower() != "average"
