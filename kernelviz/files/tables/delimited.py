"""Text with a separator between the cells."""

import csv
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import islice

import numpy as np
from numpy.dtypes import StringDType

from kernelviz.errors import InputError
from kernelviz.files.tables.bulk import in_bulk
from kernelviz.files.tables.cells import escape, is_value
from kernelviz.files.tables.grid import OFFERED_HEADERS, find_table
from kernelviz.files.tables.layout import COMMENT_MARKS, ENOUGH_ROWS, LONGEST_PREAMBLE, Row
from kernelviz.files.tables.table import Column, Headings, Table, Unreadable

_SEPARATORS = ("\t", ";", "|", ",", " ")  # the first three are seldom part of a cell
_LONGEST_LINE = 10_000_000  # refused before it is split, which takes ten times its size
_START = 2**16  # characters that show which quotes a file uses
_TABS = re.compile(r"\t[\t ]*")
_QUOTED = re.compile(r'"(?:[^"]|"")*"')
_MARKED_CLASS = re.compile(r"#\w+[,;|\t]")  # a row that starts with a class such as #1
_RULE = re.compile(r"(?=.*(---|===))[-=+|:\s]+|```\w*\s*")  # drawn lines, and code fences


def split_lines(text: str) -> Iterator[str]:
    """The lines of text whose line ends are "\\n", made a block at a time."""
    start = 0
    while start < len(text):
        end = text.find("\n", start + 2**18)
        end = len(text) if end < 0 else end
        yield from text[start:end].split("\n")
        start = end + 1


def read_delimited(text: str, name: str, separator: str | None, header_line: int | None) -> Table:
    """`separator` and `header_line` are the user's choices, if any."""
    try:
        separator = separator or _find_separator(text)
        return _read(text, name, separator, header_line)
    except InputError as error:
        raise Unreadable(
            str(error), _first_lines(text, name, separator or ",", header_line)
        ) from None


def _first_lines(text: str, name: str, separator: str, header_line: int | None) -> Table:
    lines = [line[:1000] for line in islice(split_lines(text), ENOUGH_ROWS)]
    numbers = np.arange(len(lines)) + 1
    offered = {n: line for n, line in enumerate(lines[:OFFERED_HEADERS], 1) if line.strip()}
    column = Column(name, np.array(lines, StringDType()))
    headings = Headings(header_line, offered)
    return Table(name, (column,), numbers, separator=separator, headings=headings)


def _read(text: str, name: str, separator: str, header_line: int | None) -> Table:
    lines = split_lines(text)
    if separator == "\t" and _is_aligned_by_tabs(text):
        lines = (_TABS.sub("\t", line.strip()) for line in lines)
    if '"NA"' in text:
        lines = (_with_na_as_a_name(line, separator) for line in lines)
    numbered = enumerate(lines, 1)
    quote = _quote(text, separator)
    one_by_one = partial(_split_rows, separator=separator, quote=quote)
    rest = partial(in_bulk, numbered, one_by_one, separator, quote, ("---", "==="))
    table = find_table(name, one_by_one(numbered), header_line, rest=rest)
    # Spreadsheets turn to semicolons where the comma is taken as the decimal mark.
    plain_points = separator != ";" or "," not in text
    return replace(table, separator=separator, usual_mark=None if plain_points else ",")


def _is_aligned_by_tabs(text: str) -> bool:
    """Whether the rows have equally many cells only if a run of tabs counts as one."""
    if "\t\t" not in text:
        return False
    rows = (line.split("\t") for line in split_lines(text) if "\t" in line.strip())
    shapes = {(len(row), sum(map(bool, map(str.strip, row)))) for row in rows}
    return len(shapes) > 1 and len({filled for _, filled in shapes}) == 1


def _with_na_as_a_name(line: str, separator: str) -> str:
    """R quotes the name "NA" and not the gap. A line with every cell in quotes does not tell."""
    has_bare_cell = any(
        cell.strip()[:1] not in '"' for cell in _QUOTED.sub('"', line).split(separator)
    )
    return _QUOTED.sub(_escaped_na, line) if has_bare_cell else line


def _escaped_na(cell: re.Match[str]) -> str:
    return f'"{escape("NA")}"' if cell[0] == '"NA"' else cell[0]


def _quote(text: str, separator: str) -> str:
    """Single quotes, if each cell that starts with one ends with one, and none has double."""
    start = text if len(text) < _START else text[:_START].rpartition("\n")[0]
    if "'" not in start:
        return '"'
    before = rf"(?:^|(?<=[{separator}])) *"
    opened = re.findall(rf"{before}(['\"])", start, re.MULTILINE)
    closed = re.findall(rf"{before}'(?:[^'\n]|'')*' *(?=[{separator}]|$)", start, re.MULTILINE)
    return "'" if 0 < len(closed) == len(opened) else '"'


def _split_rows(lines: Iterable[tuple[int, str]], separator: str, quote: str) -> Iterator[Row]:
    """The rows that are not blank. A space as the separator stands for any run of white space."""
    numbers: list[int] = []  # of the lines of the row that is being read

    def prepared() -> Iterator[str]:
        for number, line in lines:
            if len(line) > _LONGEST_LINE:
                raise InputError(f"line {number} has more than {_LONGEST_LINE:,} characters")
            if separator == " ":
                line = line.replace("\t", " ").strip()
            if not numbers and line[:1] in "#%/-=+|`":
                if _RULE.fullmatch(line):
                    line = ""
                elif line.startswith(COMMENT_MARKS) and line.count(quote) % 2:
                    line = line.replace(quote, "")  # or it would swallow the lines below
            numbers.append(number)
            yield line + "\n"
        if numbers:
            raise InputError(f"the quote opened on line {numbers[0]} is never closed")

    try:
        for raw in csv.reader(
            prepared(), delimiter=separator, quotechar=quote, skipinitialspace=True
        ):
            cells = list(map(str.strip, raw))
            if len(numbers) > 1:
                _check_quotes(cells, separator, numbers[0])
            if any(cells):
                yield Row(numbers[0], cells)
            numbers.clear()
    except csv.Error as error:
        raise InputError(f"line {numbers[0]} has an unclosed quote or an overlong cell") from error


def _check_quotes(cells: list[str], separator: str, line: int) -> None:
    """Tell a cell of several lines from two stray quotes with rows of data between them."""
    for cell in cells:
        for inner in cell.split("\n")[1:]:
            parts = [part.strip() for part in inner.split(separator)]
            if len(parts) >= len(cells) and sum(map(is_value, parts)) >= 2:
                raise InputError(f"the quote opened on line {line} is not closed on that line")


def _find_separator(text: str) -> str:
    """The separator that leaves the most text standing as whole numbers and dates."""
    lines = [line[:1000] for line in islice(split_lines(text), LONGEST_PREAMBLE) if line.strip()]
    plain = [line for line in lines if not line.startswith(COMMENT_MARKS)]
    if len(plain) > sum(bool(_MARKED_CLASS.match(line)) for line in lines):
        lines = plain  # the others are comments
    lines = lines[:ENOUGH_ROWS]
    lines = lines[len(lines) // 3 :][-50:]  # past any titles
    scores = {}
    for separator in _SEPARATORS:
        found = [_values(line, separator) for line in lines]
        if separator in _SEPARATORS[:3] and 2 * sum(len(row) > 1 for row in found) > len(found):
            return separator
        scores[separator] = sum(len(value) for row in found for value in row)
    if not any(scores.values()):
        raise InputError("no rows with two or more columns and some numbers were found")
    return max(scores, key=lambda separator: scores[separator])


def _values(line: str, separator: str) -> list[str]:
    with suppress(InputError):
        for row in _split_rows([(1, line)], separator, _quote(line, separator)):
            return list(filter(is_value, row.cells)) if len(row.cells) > 1 else []
    return []
