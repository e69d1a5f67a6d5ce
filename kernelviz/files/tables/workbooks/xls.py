"""xls. xlrd loads one sheet at a time, where calamine would allot the grids of them all."""

from collections.abc import Iterator
from datetime import time
from io import StringIO

import xlrd

from kernelviz.errors import InputError
from kernelviz.files.tables.layout import Row
from kernelviz.files.tables.workbooks.base import LOCKED, Extent, as_text
from kernelviz.maths.interrupt import checkpoint


class Xls:
    def __init__(self, data: bytes) -> None:
        try:
            self._book = xlrd.open_workbook(
                file_contents=data, on_demand=True, ragged_rows=True, logfile=StringIO()
            )
        except xlrd.XLRDError as error:
            if "encrypted" in str(error):
                raise InputError(LOCKED) from error
            raise
        self.hidden: set[str] = set()

    def filled_sheets(self) -> list[str]:
        titles = []
        for title in self._book.sheet_names():
            checkpoint()
            sheet = self._book.sheet_by_name(title)
            if sheet.nrows:
                titles.append(title)
            if sheet.visibility:
                self.hidden.add(title)
            if titles != [title]:  # the first is the likeliest to be read
                self._book.unload_sheet(title)
        return titles

    def rows(self, title: str) -> Iterator[Row]:
        sheet = self._book.sheet_by_name(title)
        extent = Extent()
        filled = [row for row in range(sheet.nrows) if sheet.row_len(row)]
        for row in filled:
            kinds = sheet.row_types(row)
            columns = [column for column, kind in enumerate(kinds) if kind != xlrd.XL_CELL_EMPTY]
            extent.include(row, columns[0], columns[-1], len(columns))
        extent.require_affordable()

        def texts(row: int) -> list[str]:
            cells = [self._text(cell) for cell in sheet.row_slice(row, extent.left)]
            return cells + [""] * (extent.width - len(cells))

        rows = (Row(row + 1, texts(row)) for row in filled)
        return (row for row in rows if any(row.cells))

    def _text(self, cell: "xlrd.sheet.Cell") -> str:
        match cell.ctype:
            case xlrd.XL_CELL_ERROR:
                return ""
            case xlrd.XL_CELL_BOOLEAN:
                return str(bool(cell.value))
            case xlrd.XL_CELL_DATE:
                return self._date_text(cell.value)
        return as_text(cell.value)

    def _date_text(self, days: float) -> str:
        try:
            moment = xlrd.xldate_as_datetime(days, self._book.datemode)
        except (OverflowError, ValueError):  # a plain number in a cell formatted for dates
            return as_text(days)
        if 0 <= days < 1:
            return str(moment.time())
        return str(moment.date() if moment.time() == time() else moment)
