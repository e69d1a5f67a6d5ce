"""xls. xlrd loads one sheet at a time, where calamine would allot the grids of them all."""

from collections.abc import Iterator
from datetime import time
from io import StringIO
from typing import Any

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
        self.titles: list[str] = []
        for title in self._book.sheet_names():
            checkpoint()
            sheet = self._book.sheet_by_name(title)
            if sheet.nrows:
                self.titles.append(title)
            if sheet.visibility:
                self.hidden.add(title)
            if self.titles != [title]:  # the first is the likeliest to be read
                self._book.unload_sheet(title)

    def rows(self, title: str) -> Iterator[Row]:
        sheet = self._book.sheet_by_name(title)
        extent = Extent()
        filled = [row for row in range(sheet.nrows) if sheet.row_len(row)]
        for row in filled:
            kinds = bytes(sheet.row_types(row))  # 0 for an empty cell
            left = len(kinds) - len(kinds.lstrip(b"\0"))
            extent.include(row, left, len(kinds) - 1, len(kinds) - kinds.count(0))
        extent.require_affordable()

        def texts(row: int) -> list[str]:
            parts = sheet.row_types(row, extent.left), sheet.row_values(row, extent.left)
            cells = list(map(self._text, *parts))
            return cells + [""] * (extent.width - len(cells))

        rows = (Row(row + 1, texts(row)) for row in filled)
        return (row for row in rows if any(row.cells))

    def _text(self, kind: int, value: Any) -> str:
        if kind == xlrd.XL_CELL_DATE:
            return self._date_text(value)
        if kind == xlrd.XL_CELL_BOOLEAN:
            return str(bool(value))
        return "" if kind == xlrd.XL_CELL_ERROR else as_text(value)

    def _date_text(self, days: float) -> str:
        try:
            moment = xlrd.xldate_as_datetime(days, self._book.datemode)
        except (OverflowError, ValueError):  # a plain number in a cell formatted for dates
            return as_text(days)
        if 0 <= days < 1:
            return str(moment.time())
        return str(moment.date() if moment.time() == time() else moment)
