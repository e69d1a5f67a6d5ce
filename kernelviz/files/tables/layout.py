"""Finding the table among a file's first rows: past titles and comments, under its header."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median_low
from typing import Any, NamedTuple

from numpy.typing import NDArray

from kernelviz.errors import InputError
from kernelviz.files.tables.cells import is_value, is_word, lacks_value
from kernelviz.maths.arrays import Ints

COMMENT_MARKS = ("#", "%", "//")
LONGEST_PREAMBLE = 5000  # lines searched for the start of the data
ENOUGH_ROWS = 300  # of values, to judge the layout by
_UNIT = re.compile(
    r"[(\[].*|.*[/°%²³$€£].*|[kmcµμnMG]?([mgslLNVAWJKΩ]|Hz|Pa|mol|Wh)|-|h|min|sec|deg\w*|ft|in|lbs?"
    r"|pp[mb]|hPa|m?bar|rpm|dB|USD|EUR|GBP|(year|month|day|hour|minute|second|dollar|unit)s"
)


class NoNumbers(InputError):
    def __init__(self) -> None:
        super().__init__("no rows of numbers were found")


class Row(NamedTuple):
    line: int
    cells: list[str]  # stripped; at least one is not empty


class Block(NamedTuple):
    """Many rows at once, all as wide as the table."""

    lines: Ints
    cells: NDArray[Any]


@dataclass(frozen=True)
class Layout:
    names: list[str]  # one for each column, empty where the file gives none
    first_line: int  # of the data
    value_columns: list[int]  # those of numbers or dates
    header_line: int = 0  # 0 if there is none


def is_comment(cells: Sequence[str], width: int, value_columns: Sequence[int]) -> bool:
    """Whether a row is a comment, and not data that starts with #N/A or a name such as #ff0000."""
    first = cells[0]
    if not first.startswith(COMMENT_MARKS):
        return False
    if len(cells) < width:
        return True
    if lacks_value(first):
        return False
    is_name = 0 not in value_columns and first.lstrip("#%/")[:1].strip() != ""
    return not (is_name and any(is_value(cells[i]) for i in value_columns))


def filled_width(cells: Sequence[str]) -> int:
    return next((i for i in range(len(cells), 0, -1) if cells[i - 1]), 0)


def looks_transposed(rows: int, width: int) -> bool:
    return 1 < rows <= 3 and width >= 3 * rows


def find_layout(head: Sequence[Row], header_line: int | None = None) -> Layout:
    """`header_line` is the user's choice, with 0 for no header."""
    body = _typical_rows(head)
    width = len(body[0])
    value_columns = [i for i, cells in enumerate(zip(*body, strict=True)) if _holds_values(cells)]
    if not value_columns:
        raise NoNumbers
    rows = [row for row in head if not is_comment(row.cells, width, value_columns)]

    def count_values(cells: Sequence[str]) -> int:
        return sum(is_value(cells[i]) for i in value_columns if i < len(cells))

    def is_heading(cells: Sequence[str]) -> bool:
        # The header above row names may be one cell short, so look at both alignments.
        words = max(
            sum(is_word(padded[i]) for i in value_columns if i < len(padded))
            for padded in ([cells, ["", *cells]] if len(cells) == width - 1 else [cells])
        )
        return words > count_values(cells) and sum(map(bool, cells)) > 1

    def is_data(cells: Sequence[str]) -> bool:
        """Even with every value missing, but not a row of units or of dashes for them."""
        has_units = any(is_word(cells[i]) for i in value_columns if i < len(cells))
        is_filled = len(cells) >= width and sum(cell not in ("", "-") for cell in cells) > 1
        return is_filled and (count_values(cells) > 0 or not has_units)

    def under(header: Row | None, line: int) -> Layout:
        """The data starts at the first row of values past this line."""
        below = (row for row in rows if row.line > line)
        first = next((r.line for r in below if count_values(r.cells) or is_data(r.cells)), line + 1)
        if header is None:
            return Layout([""] * width, first, value_columns)
        return Layout(_fit_names(header, body), first, value_columns, header.line)

    if header_line:
        return under(next((row for row in head if row.line == header_line), None), header_line)
    usual = median_low(map(count_values, body))
    full = next((n for n, row in enumerate(rows) if count_values(row.cells) >= usual), None)
    if full is None:
        raise NoNumbers
    headings = [row for row in rows[:full] if is_heading(row.cells)]
    if header_line is None:
        for n in range(max(full - 1, 0), full + 1):  # an empty corner leaves it one value short
            if _is_numbered_header(rows[n].cells, [row.cells for row in rows[n + 1 : n + 30]]):
                return under(rows[n], rows[n].line)
    if headings:
        return under(_best_heading(headings) if header_line is None else None, headings[-1].line)
    first = next(row for row in rows if row is rows[full] or is_data(row.cells))
    above = [row for row in head if row.line < first.line]
    return under(_commented_header(above, width) if header_line is None else None, first.line - 1)


def _typical_rows(head: Sequence[Row]) -> list[list[str]]:
    """Rows that are surely data: of the width that holds most values, and past any preamble."""
    counted = [(row.cells, count) for row in head if (count := sum(map(is_value, row.cells)))]
    counted = [pair for pair in counted if not pair[0][0].startswith(COMMENT_MARKS)] or counted
    if not counted:
        raise NoNumbers
    values_by_width: Counter[int] = Counter()
    for cells, count in counted:
        values_by_width[len(cells)] += count
    width = values_by_width.most_common(1)[0][0]
    rows = [cells for cells, _ in counted if len(cells) == width]
    return rows[len(rows) // 3 :]


def _holds_values(cells: Sequence[str]) -> bool:
    values = sum(map(is_value, cells))
    return values > 0 and values >= sum(not lacks_value(cell) for cell in cells) - values


def _best_heading(headings: Sequence[Row]) -> Row:
    """The row of names, which may have group names just above it or units just below."""
    last = headings[-1]
    near = [
        row
        for row in headings[-3:]
        if last.line - row.line == len(headings) - 1 - headings.index(row)
        and len(row.cells) == len(last.cells)
    ]
    names = max(reversed(near), key=lambda row: len(set(filter(None, row.cells))))
    has_units = 2 * sum(bool(_UNIT.fullmatch(cell)) for cell in names.cells) >= len(names.cells)
    above = near[: near.index(names)]
    return _best_heading(above) if has_units and above else names


def _fit_names(header: Row, body: Sequence[Sequence[str]]) -> list[str]:
    names = header.cells
    width = len(body[0])
    filled = max(map(filled_width, body))
    if len(names) >= filled:
        return names + [""] * (width - len(names))
    firsts = {cells[0] for cells in body}
    are_row_names = len(firsts) == len(body) and all(c.isdigit() or is_word(c) for c in firsts)
    if len(names) == filled - 1 and are_row_names:
        return ["", *names] + [""] * (width - filled)
    raise InputError(
        f"line {header.line} names {len(names)} columns but the rows have {filled} cells; "
        "put quotes around cells that contain the separator"
    )


def _is_numbered_header(cells: Sequence[str], below: Sequence[Sequence[str]]) -> bool:
    """Whether a row of numbers names the columns: by years, or by 0, 1, 2 as pandas does."""
    at = [i for i, cell in enumerate(cells) if is_value(cell)]
    below = [row for row in below if len(row) == len(cells)]
    if len(at) < 2 or not below or not all(cells[i].isdecimal() for i in at):
        return False
    numbers = [int(cells[i]) for i in at]
    under = [row[i] for row in below for i in at]
    if numbers == sorted(set(numbers)) and numbers[0] >= 1800 and numbers[-1] <= 2100:
        return not any(c.isdecimal() and 1000 <= int(c) <= 3000 for c in under)
    if numbers != list(range(len(at))):
        return False
    if cells[0] == "" and all(row[0] for row in below):
        return True
    names_a_class_column = any(
        cell not in (classes := {row[i] for row in below}) and 2 * len(classes) <= len(below)
        for i, cell in enumerate(cells)
        if i not in at
    )
    fractions = sum(not cell.lstrip("-").isdecimal() for cell in under)
    return 2 * fractions > len(under) and (len(at) > 2 or names_a_class_column)


def _commented_header(above: Sequence[Row], width: int) -> Row | None:
    """A last comment that names the columns, as in NumPy's "# x y label"."""
    if not above or not above[-1].cells[0].startswith(COMMENT_MARKS):
        return None
    first, *others = above[-1].cells
    name = first.lstrip("#%/ ")
    follows_comment = len(above) > 1 and above[-2].cells[0].startswith(first[0])
    is_in_name = not name or name.startswith("of ") or (first[0] == "%" and not follows_comment)
    if not name and len(others) >= width:
        names = others
    else:  # the mark belongs to the name in "% fat", "# of rooms" and "#"
        names = [first if is_in_name and name != "x" else name, *others]
    is_header = filled_width(names) == width and not any(map(is_value, names))
    return Row(above[-1].line, names) if is_header else None
