"""ods. Its runs of repeated cells and rows stay folded until the sheet is known to be affordable.

calamine would unfold those of every sheet on opening the file.
"""

import re
from collections.abc import Iterator
from datetime import timedelta
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element, XMLPullParser
from zipfile import ZipFile

from kernelviz.errors import InputError
from kernelviz.files.tables.layout import Row
from kernelviz.files.tables.workbooks.base import LOCKED, Extent, as_text, pieces, require_small

CONTENT = "content.xml"
_MANIFEST = "META-INF/manifest.xml"
_OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_TEXT = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}"
_STYLE = "{urn:oasis:names:tc:opendocument:xmlns:style:1.0}"
_NOT_DISPLAYED = f"{_STYLE}table-properties[@{_TABLE}display='false']"
_VALUE = f"{_OFFICE}value"
_ROW_REPEATS = f"{_TABLE}number-rows-repeated"
_CELL_REPEATS = f"{_TABLE}number-columns-repeated"
_DURATION = re.compile(r"PT(\d+)H(\d+)M([\d.]+)S")

_Run = tuple[int, int, str]  # like cells side by side: their start, their stop and their text


class _Band(NamedTuple):
    """Like rows, one under another."""

    start: int
    stop: int
    runs: list[_Run]


class Ods:
    def __init__(self, archive: ZipFile) -> None:
        require_small(archive, CONTENT)
        if _MANIFEST in archive.namelist():
            require_small(archive, _MANIFEST)
            if b"encryption-data" in archive.read(_MANIFEST):
                raise InputError(LOCKED)
        self._sheets, self.hidden = _filled_sheets(archive)
        self.titles = list(self._sheets)

    def rows(self, title: str) -> Iterator[Row]:
        bands = self._sheets[title]
        extent = Extent()
        for start, stop, runs in bands:
            extent.include(start, runs[0][0], runs[-1][1] - 1, len(runs))
            extent.bottom = stop - 1
        extent.require_affordable()

        def texts(band: _Band) -> list[str]:
            cells = [""] * extent.width
            for start, stop, text in band.runs:
                cells[start - extent.left : stop - extent.left] = [text] * (stop - start)
            return cells

        return (Row(row + 1, texts(band)) for band in bands for row in range(band.start, band.stop))


def _filled_sheets(archive: ZipFile) -> tuple[dict[str, list[_Band]], set[str]]:
    """The rows that hold a value, by their sheet's title; and the titles of the hidden sheets."""
    parser: Any = XMLPullParser(["end"])
    sheet_tag = f"{_TABLE}table"
    row_tag = f"{_TABLE}table-row"
    style_tag = f"{_STYLE}style"
    sheets = {}
    hidden = set()
    hiding_styles = set()
    bands: list[_Band] = []
    start = 0
    for piece in pieces(archive, CONTENT):
        parser.feed(piece)
        for _, element in parser.read_events():
            if element.tag == row_tag:
                stop = start + max(1, int(element.get(_ROW_REPEATS, 1)))
                if runs := _runs(element):
                    bands.append(_Band(start, stop, runs))
                start = stop
                element.clear()
            elif element.tag == sheet_tag:
                title = element.get(f"{_TABLE}name", "")
                if bands:
                    sheets[title] = bands
                if element.get(f"{_TABLE}style-name") in hiding_styles:
                    hidden.add(title)
                bands = []
                start = 0
            elif element.tag == style_tag and element.find(_NOT_DISPLAYED) is not None:
                hiding_styles.add(element.get(f"{_STYLE}name"))
    parser.close()  # raises if the XML was cut short
    return sheets, hidden


def _runs(row: Element) -> list[_Run]:
    runs = []
    start = 0
    for cell in row:
        stop = start + max(1, int(cell.get(_CELL_REPEATS, 1)))
        if text := _cell_text(cell):
            runs.append((start, stop, text))
        start = stop
    return runs


def _cell_text(cell: Element) -> str:
    """The value behind a cell, not the form in which it is shown."""
    if number := cell.get(_VALUE):
        return number
    if date := cell.get(f"{_OFFICE}date-value"):
        return date.replace("T", " ")
    if time := _DURATION.fullmatch(cell.get(f"{_OFFICE}time-value", "")):
        hours, minutes, seconds = map(float, time.groups())
        return as_text(timedelta(hours=hours, minutes=minutes, seconds=seconds))
    if truth := cell.get(f"{_OFFICE}boolean-value"):
        return truth.capitalize()
    if text := cell.get(f"{_OFFICE}string-value"):
        return text.strip()
    return "\n".join(map(_words, cell.iterfind(f"{_TEXT}p"))).strip()


def _words(paragraph: Element) -> str:
    for gap in paragraph.iter():
        if gap.tag in (f"{_TEXT}s", f"{_TEXT}tab", f"{_TEXT}line-break"):
            gap.text = " "
    return "".join(paragraph.itertext())
