"""xlsx. calamine is quick but allots a sheet's whole grid, so the sheet is measured first."""

import re
from collections.abc import Iterator
from functools import cache
from io import BytesIO
from posixpath import join, normpath
from xml.etree import ElementTree
from xml.parsers import expat
from zipfile import ZipFile

from python_calamine import CalamineWorkbook

from kernelviz.files.tables.layout import Row
from kernelviz.files.tables.table import require_characters
from kernelviz.files.tables.workbooks.base import (
    CHEAP_CELLS,
    PIECE,
    Extent,
    as_text,
    pieces,
    require_small,
)

_VALUE_TAGS = ("v", "is")  # a value or shared string, and an inline string
_PLACED_CELL = re.compile(rb'<c r="([A-Z]{1,3})(\d{1,7})"')
_STRING_START = re.compile(rb"<(?:\w+:)?si[>/]")
_SHARED_CELL = re.compile(rb't="s"[^>]*><(?:\w+:)?v>(\d+)')
_LONG_STRING = 100  # bytes with its tags; a shorter one costs about as much as its cell does
_ANY_CELL = re.compile(rb"[<:]c[\s/>]")


class Xlsx:
    def __init__(self, archive: ZipFile, data: bytes) -> None:
        self._archive = archive
        self._data = data
        self._parts, self.hidden = _sheet_parts(archive)
        self.titles = [title for title, part in self._parts.items() if self._is_filled(part)]

    def rows(self, title: str) -> Iterator[Row]:
        others = set(self._parts.values()) - {self._parts[title]}
        for part in set(self._archive.namelist()) - others:
            require_small(self._archive, part)
        if not _is_plainly_small(pieces(self._archive, self._parts[title])):
            survey = _Survey()
            for piece in pieces(self._archive, self._parts[title]):
                survey.parser.Parse(piece)
            survey.extent.require_affordable()
        require_characters(self._shared_characters(self._parts[title]))
        with CalamineWorkbook.from_filelike(BytesIO(self._data)) as book:
            sheet = book.get_sheet_by_name(title, load_merged_cells=False)
        rows = (
            Row(number, list(map(as_text, values)))
            for number, values in enumerate(sheet.iter_rows(), 1)
            if values.count("") < len(values)
        )
        return (row for row in rows if any(row.cells))

    def _shared_characters(self, part: str) -> int:
        """About how much long text the sheet refers to. calamine copies it into every cell."""
        names = (name for name in self._archive.namelist() if name.endswith("sharedStrings.xml"))
        strings = _STRING_START.split(b"".join(map(self._archive.read, names)))[1:]
        long = {b"%d" % n: len(text) for n, text in enumerate(strings) if len(text) > _LONG_STRING}
        if not long:
            return 0
        uses = (_SHARED_CELL.findall(piece) for piece in pieces(self._archive, part))
        return sum(long.get(index, 0) for indexes in uses for index in indexes)

    def _is_filled(self, part: str) -> bool:
        survey = _Survey()
        for piece in pieces(self._archive, part):
            survey.parser.Parse(piece)
            if survey.extent.stored:
                return True
        return False


def _sheet_parts(archive: ZipFile) -> tuple[dict[str, str], set[str]]:
    """For each worksheet's title, its file in the archive; and the titles of the hidden ones."""
    names = {name.lower(): name for name in archive.namelist()}

    def tree(part: str) -> ElementTree.Element:
        require_small(archive, names[part])
        return ElementTree.fromstring(archive.read(names[part]))

    targets = {
        link.attrib["Id"]: normpath(join("/xl", link.attrib["Target"])).lstrip("/").lower()
        for link in tree("xl/_rels/workbook.xml.rels")
        if link.attrib["Type"].endswith("/worksheet")
    }
    parts = {}
    hidden = set()
    for sheet in tree("xl/workbook.xml").iterfind("{*}sheets/{*}sheet"):
        link = next(value for key, value in sheet.items() if key.endswith("}id"))
        if link in targets:
            parts[sheet.attrib["name"]] = names[targets[link]]
        if sheet.get("state", "visible") != "visible":
            hidden.add(sheet.attrib["name"])
    return parts, hidden


def _is_plainly_small(xml: Iterator[bytes]) -> bool:
    """A quick look that settles the usual case: every cell gives its place, and none is far."""
    width = 0
    height = 0
    unfinished = b""
    for piece in xml:
        text, bracket, rest = (unfinished + piece).rpartition(b"<")
        unfinished = bracket + rest
        places = _PLACED_CELL.findall(text)
        if not bracket or len(rest) > PIECE or len(places) != len(_ANY_CELL.findall(text)):
            return False
        if places:
            columns, rows = map(set, zip(*places, strict=True))
            width = max(width, *(_column_index(letters.decode()) + 1 for letters in columns))
            height = max(height, *map(int, rows))
    return 0 < width * height <= CHEAP_CELLS


class _Survey:
    """Finds the extent of a sheet as its XML is fed to `parser`, and keeps none of it."""

    def __init__(self) -> None:
        self.extent = Extent()
        self.parser = expat.ParserCreate()
        self.parser.StartElementHandler = self._start
        self._row = -1
        self._column = -1

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        """A row or cell that gives no place follows the one before."""
        if ":" in tag:
            tag = tag.partition(":")[2]
        if tag == "c":
            if place := attributes.get("r"):
                letters = place.rstrip("0123456789")
                self._column = _column_index(letters)
                self._row = int(place[len(letters) :]) - 1
            else:
                self._column += 1
        elif tag in _VALUE_TAGS:
            self.extent.include(self._row, self._column, self._column, stored=1)
        elif tag == "row":
            self._row = int(attributes["r"]) - 1 if "r" in attributes else self._row + 1
            self._column = -1


@cache
def _column_index(letters: str) -> int:
    number = 0
    for letter in letters.upper():
        number = 26 * number + ord(letter) - ord("A") + 1
    return number - 1
