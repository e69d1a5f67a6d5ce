"""Excel and OpenDocument workbooks."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from io import BytesIO
from typing import TYPE_CHECKING

from kernelviz.errors import InputError
from kernelviz.files.tables.cells import quoted
from kernelviz.files.tables.grid import find_table
from kernelviz.files.tables.layout import Row
from kernelviz.files.tables.table import Table

if TYPE_CHECKING:
    from python_calamine import CalamineSheet


class SheetNeeded(InputError):
    """A workbook has several sheets, and none was named."""

    def __init__(self, name: str, sheets: Sequence[str]) -> None:
        super().__init__(f"{name} has several sheets; choose one with --sheet: {_list(sheets)}.")
        self.sheets = tuple(sheets)


def is_workbook(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


def read_workbook(data: bytes, name: str, sheet: str | None) -> Table:
    from python_calamine import CalamineError, CalamineWorkbook, PasswordError

    try:
        with CalamineWorkbook.from_filelike(BytesIO(data)) as book:
            loaded = {
                title: book.get_sheet_by_name(title, load_merged_cells=False)
                for title in book.sheet_names
            }
    except PasswordError as error:
        raise InputError("the workbook is protected by a password") from error
    except CalamineError as error:
        raise InputError("it is a damaged workbook, or an archive of another kind") from error
    titles = tuple(title for title, cells in loaded.items() if cells.height)
    if not titles:
        raise InputError("the workbook is empty")
    if sheet is None and len(titles) > 1:
        raise SheetNeeded(name, titles)
    title = titles[0] if sheet is None else _find_sheet(sheet, titles)
    return replace(find_table(name, _rows(loaded[title])), sheets=titles, sheet=title)


def _find_sheet(wanted: str, titles: Sequence[str]) -> str:
    for title in titles:
        if title.strip().casefold() == wanted.strip().casefold():
            return title
    raise InputError(f"no sheet named {quoted(wanted)} holds data; choose from {_list(titles)}")


def _rows(sheet: "CalamineSheet") -> Iterator[Row]:
    for number, values in enumerate(sheet.iter_rows(), 1):
        cells = list(map(_as_text, values))
        if any(cells):
            yield Row(number, cells)


def _as_text(value: object) -> str:
    return repr(value).removesuffix(".0") if isinstance(value, float) else str(value).strip()


def _list(titles: Sequence[str]) -> str:
    return ", ".join(map(quoted, titles))
