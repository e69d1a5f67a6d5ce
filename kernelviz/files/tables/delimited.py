"""Text with a separator between the cells."""

import csv
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from kernelviz.errors import InputError
from kernelviz.files.tables.cells import is_value
from kernelviz.files.tables.grid import find_table
from kernelviz.files.tables.layout import COMMENT_MARKS, ENOUGH_ROWS, LONGEST_PREAMBLE, Row
from kernelviz.files.tables.table import Table

_SEPARATORS = ("\t", ";", "|", ",", " ")  # the first three are seldom part of a cell
_RULE = re.compile(r"(?=.*(---|===))[-=+|:\s]+|```\w*\s*")  # drawn lines, and code fences


def split_lines(text: str) -> Iterator[str]:
    """The lines of text whose line ends are "\\n", made a block at a time."""
    start = 0
    while start < len(text):
        end = text.find("\n", start + 2**18)
        end = len(text) if end < 0 else end
        yield from text[start:end].split("\n")
        start = end + 1


def read_delimited(text: str, name: str) -> Table:
    separator = _find_separator(text)
    table = find_table(name, split_rows(split_lines(text), separator))
    # Spreadsheets turn to semicolons where the comma is taken as the decimal mark.
    plain_points = separator != ";" or "," not in text
    return table if plain_points else replace(table, usual_mark=",")


def split_rows(
    lines: Iterable[str], separator: str, quote: str = '"', escape: str | None = None
) -> Iterator[Row]:
    """The rows that are not blank. A space as the separator stands for any run of white space."""
    start = 1

    def prepared() -> Iterator[str]:
        for number, line in enumerate(lines, 1):
            if separator == " ":
                line = line.replace("\t", " ").strip()
            if number == start and line[:1] in "#%/-=+|`":
                if _RULE.fullmatch(line):
                    line = ""
                elif line.startswith(COMMENT_MARKS) and line.count(quote) % 2:
                    line = line.replace(quote, "")  # or it would swallow the lines below
            yield line + "\n"
        if number >= start:
            raise InputError(f"the quote opened on line {start} is never closed")

    reader = csv.reader(
        prepared(), delimiter=separator, quotechar=quote, escapechar=escape, skipinitialspace=True
    )
    try:
        for raw in reader:
            cells = list(map(str.strip, raw))
            if reader.line_num > start:
                _check_quotes(cells, separator, start)
            if any(cells):
                yield Row(start, cells)
            start = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"line {start} has an unclosed quote or an overlong cell") from error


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
    lines = ([line for line in lines if not line.startswith(COMMENT_MARKS)] or lines)[:ENOUGH_ROWS]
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
        for row in split_rows([line], separator):
            return list(filter(is_value, row.cells)) if len(row.cells) > 1 else []
    return []
