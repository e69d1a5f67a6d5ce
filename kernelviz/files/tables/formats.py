"""Telling a file's format from its content, not its suffix, and handing it to its reader."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import islice

from kernelviz.errors import InputError
from kernelviz.files.tables import archives, array_files
from kernelviz.files.tables.arff import is_arff, read_arff
from kernelviz.files.tables.cells import quoted
from kernelviz.files.tables.choice import Choice
from kernelviz.files.tables.decoding import decode
from kernelviz.files.tables.delimited import read_delimited, split_lines
from kernelviz.files.tables.extracting import TooManyPoints, extract
from kernelviz.files.tables.json_tables import is_json, read_json
from kernelviz.files.tables.libsvm import is_libsvm, read_libsvm
from kernelviz.files.tables.sheets import SheetNeeded, choose_sheet, is_about_the_data, passed_over
from kernelviz.files.tables.table import Table, Unreadable
from kernelviz.files.tables.variables import table_of_variables
from kernelviz.scene.limits import MAX_POINTS

_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"  # an xls, or an xlsx with a password
_BINARY = re.compile(r"[\x01-\x08]|\x00\x00")
_FIRST_LINES = MAX_POINTS * 5 // 4  # with room for rows that lack a value
_MOST_LAYERS = 2  # of archives, as for a table.csv.gz in a zip


@dataclass(frozen=True)
class Reader:
    """What the user chose. None leaves it to be found."""

    name: str
    sheet: str | None
    encoding: str | None
    separator: str | None
    header_line: int | None
    choose: Callable[[Table], Choice] | None = None
    layers: int = 0  # the archives around the data

    def read(self, data: bytes) -> Table:
        if self.layers > _MOST_LAYERS:
            raise InputError("it holds archives within archives; unpack it first")
        archives.refuse_known_formats(data)
        if (unpacked := archives.decompressed(data)) is not None:
            return replace(self, layers=self.layers + 1).read(unpacked)
        if data.startswith(archives.ZIP):
            return self._read_zip(data)
        if data.startswith(_COMPOUND_FILE):
            return self._read_workbook(data)
        if array_files.is_mat(data):
            return table_of_variables(self.name, array_files.load_mat(data), self.sheet)
        if data.startswith(array_files.NPY):
            return table_of_variables(self.name, {"": array_files.load_npy(data)}, None)
        text, encoding = decode(data, self.encoding)
        if self.choose and text.count("\n") > 2 * _FIRST_LINES:
            self._refuse_from_first_lines(text, self.choose)
        try:
            table = replace(self.read_text(text), encoding=encoding)
        except Unreadable as error:
            error.lines = replace(error.lines, encoding=encoding)
            raise
        if encoding and not self.encoding:
            return table.noting(f"Assumed the encoding {encoding}; --encoding names another.")
        return table

    def read_text(self, text: str) -> Table:
        if _BINARY.search(text, 0, 4096):
            raise InputError("it holds binary data, not a table")
        text = text.removeprefix("\ufeff").replace("\0", "")
        text = text.replace("\r\n", "\n").replace("\r", "\n")
        if not text or text.isspace():
            raise InputError("it is empty")
        if is_arff(text):
            return read_arff(text, self.name)
        if is_json(text):
            return read_json(text, self.name, self.sheet)
        if is_libsvm(text):
            return read_libsvm(text, self.name)
        return read_delimited(text, self.name, self.separator, self.header_line)

    def _read_workbook(self, data: bytes) -> Table:
        from kernelviz.files.tables.workbooks import read_workbook  # text need not wait for it

        return read_workbook(data, self.name, self.sheet, self.header_line)

    def _read_zip(self, data: bytes) -> Table:
        archive = archives.open_zip(data)
        members = archives.members(archive)
        if not members:
            raise InputError("the archive is empty")
        if any(name.lower() in ("content.xml", "xl/workbook.xml") for name in members):
            return self._read_workbook(data)
        if all(member.endswith(".npy") for member in members):
            return table_of_variables(self.name, array_files.load_npz(archive), self.sheet)
        inner = replace(self, layers=self.layers + 1)
        if len(members) == 1:  # then a sheet is one of that file's
            return inner.read(archives.unzipped(archive, members[0]))
        likely = [member for member in members if not is_about_the_data(member)]
        member = choose_sheet(self.name, members, self.sheet, likely)
        try:
            table = replace(inner, sheet=None).read(archives.unzipped(archive, member))
        except SheetNeeded:
            raise InputError(f"{quoted(member)} has several tables; unpack it first") from None
        table = table.noting(passed_over(members, member, self.sheet))
        return replace(table, sheets=tuple(members), sheet=member)

    def _refuse_from_first_lines(self, text: str, choose: Callable[[Table], Choice]) -> None:
        try:
            start = self.read_text("\n".join(islice(split_lines(text), _FIRST_LINES)))
            extract(start, choose(start), every_column=False)
        except TooManyPoints:
            raise
        except InputError:
            return  # the cut may be the cause, so the whole text decides
