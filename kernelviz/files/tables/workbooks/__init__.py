"""Excel and OpenDocument workbooks. Only a sheet that may be the data is laid out as a grid."""

from contextlib import suppress
from dataclasses import replace
from io import BytesIO
from itertools import filterfalse, islice
from zipfile import ZipFile

from kernelviz.errors import InputError
from kernelviz.files.tables.archives import ZIP, naming_damage
from kernelviz.files.tables.grid import find_table, within_limit
from kernelviz.files.tables.layout import NoNumbers
from kernelviz.files.tables.sheets import choose_sheet, is_about_the_data, passed_over
from kernelviz.files.tables.table import Table
from kernelviz.files.tables.workbooks import ods, xls, xlsx
from kernelviz.files.tables.workbooks.base import LOCKED


def read_workbook(data: bytes, name: str, sheet: str | None, header_line: int | None) -> Table:
    with naming_damage("workbook"):
        book = _open(data)
    titles = tuple(book.titles)
    if not titles:
        raise InputError("the workbook is empty")
    tables: dict[str, Table] = {}

    def read(title: str) -> Table:
        if title not in tables:
            with naming_damage("workbook"):
                rows = book.rows(title)
            tables[title] = find_table(name, within_limit(rows), header_line, "row")
        return tables[title]

    def is_prose(title: str) -> bool:
        with suppress(InputError):  # a fault does not show that it is not the data
            try:
                return sum(column.plottable for column in read(title).columns) < 2
            except NoNumbers:
                return True
        return False

    likely = [
        title for title in titles if title not in book.hidden and not is_about_the_data(title)
    ]
    if sheet is None and len(likely) > 1:
        likely = list(islice(filterfalse(is_prose, likely), 2))  # a second is enough to ask
    title = choose_sheet(name, titles, sheet, likely)
    table = read(title).noting(passed_over(titles, title, sheet))
    return replace(table, sheets=titles, sheet=title)


def _open(data: bytes) -> xls.Xls | xlsx.Xlsx | ods.Ods:
    if not data.startswith(ZIP):
        if "EncryptedPackage".encode("utf-16-le") in data:
            raise InputError(LOCKED)
        return xls.Xls(data)
    archive = ZipFile(BytesIO(data))
    return ods.Ods(archive) if ods.CONTENT in archive.namelist() else xlsx.Xlsx(archive, data)
