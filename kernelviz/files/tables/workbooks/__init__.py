"""Excel and OpenDocument workbooks. Only the chosen sheet is ever laid out as a grid."""

from collections.abc import Sequence
from dataclasses import replace
from io import BytesIO

from kernelviz.errors import InputError
from kernelviz.files.tables.cells import quoted
from kernelviz.files.tables.grid import find_table
from kernelviz.files.tables.table import Table
from kernelviz.files.tables.workbooks.base import DAMAGED, LOCKED, Workbook
from kernelviz.maths.interrupt import Interrupted

_ZIP = b"PK\x03\x04"
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"  # an xls, or an xlsx with a password


class SheetNeeded(InputError):
    """A workbook has several sheets, and none was named."""

    def __init__(self, name: str, sheets: Sequence[str]) -> None:
        super().__init__(f"{name} has several sheets; choose one with --sheet: {_list(sheets)}.")
        self.sheets = tuple(sheets)


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, _COMPOUND_FILE))


def read_workbook(data: bytes, name: str, sheet: str | None) -> Table:
    try:
        book = _open(data)
        titles = tuple(book.filled_sheets())
        title = _choose_sheet(name, titles, sheet)
        rows = book.rows(title)
    except (InputError, Interrupted):
        raise
    except MemoryError:
        raise InputError("it needs more memory than there is") from None
    except Exception as error:  # zipfile, expat, calamine and xlrd raise a dozen kinds on damage
        raise InputError(DAMAGED) from error
    return replace(find_table(name, rows), line_word="row", sheets=titles, sheet=title)


def _open(data: bytes) -> Workbook:
    # Imported here to keep them out of the launch.
    from zipfile import ZipFile

    from kernelviz.files.tables.workbooks import ods, xls, xlsx

    if data.startswith(_COMPOUND_FILE):
        if "EncryptedPackage".encode("utf-16-le") in data:
            raise InputError(LOCKED)
        return xls.Xls(data)
    archive = ZipFile(BytesIO(data))
    if ods.CONTENT in archive.namelist():
        return ods.Ods(archive)
    if "xl/workbook.bin" in archive.namelist():
        raise InputError("it is a binary workbook; save it as xlsx")
    return xlsx.Xlsx(archive, data)


def _choose_sheet(name: str, titles: Sequence[str], wanted: str | None) -> str:
    if not titles:
        raise InputError("the workbook is empty")
    if wanted is None:
        if len(titles) > 1:
            raise SheetNeeded(name, titles)
        return titles[0]
    for title in titles:
        if title.strip().casefold() == wanted.strip().casefold():
            return title
    raise InputError(f"no sheet named {quoted(wanted)} holds data; choose from {_list(titles)}")


def _list(titles: Sequence[str]) -> str:
    return ", ".join(map(quoted, titles))
