"""What the workbook formats share.

Each has a class with `titles`, of the sheets that hold a value, `hidden`, of those that a
spreadsheet does not show, and `rows(title)`, which raises any fault before it gives the first.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta
from string import ascii_uppercase
from zipfile import ZipFile

from kernelviz.errors import InputError
from kernelviz.files.tables.table import MAX_TEXTS
from kernelviz.maths.interrupt import checkpoint
from kernelviz.maths.parameters import number_text
from kernelviz.scene.times import clock_text

LOCKED = "the workbook is protected by a password"

CHEAP_CELLS = 2_000_000  # a grid this small is read however empty it is
MAX_SPARSENESS = 10  # cells in a larger grid, for each that the file stores
MAX_UNPACKED = 2**30  # bytes; about what MAX_TEXTS take as XML
PIECE = 2**16


@dataclass
class Extent:
    """The rectangle of a sheet that holds values. Rows and columns count from 0."""

    top: int = 2**62
    left: int = 2**62
    bottom: int = -1
    right: int = -1
    stored: int = 0  # cells that the file spells out

    def include(self, row: int, left: int, right: int, stored: int) -> None:
        self.top = min(self.top, row)
        self.bottom = max(self.bottom, row)
        self.left = min(self.left, left)
        self.right = max(self.right, right)
        self.stored += stored

    @property
    def width(self) -> int:
        return max(0, self.right - self.left + 1)

    def require_affordable(self) -> None:
        cells = self.width * (self.bottom - self.top + 1)
        if cells > max(CHEAP_CELLS, MAX_SPARSENESS * self.stored):
            raise InputError(
                f"the sheet reaches to column {_letters(self.right)} and row {self.bottom + 1:,} "
                f"but stores only {self.stored:,} cells; delete the stray or repeated ones"
            )
        if cells > MAX_TEXTS:
            raise InputError(f"the sheet has {cells:,} cells, and the limit is {MAX_TEXTS:,}")


def _letters(column: int) -> str:
    before, last = divmod(column, 26)
    return (_letters(before - 1) if before else "") + ascii_uppercase[last]


def require_small(archive: ZipFile, part: str) -> None:
    if archive.getinfo(part).file_size > MAX_UNPACKED:
        raise InputError(f"it unpacks to more than the limit of {MAX_UNPACKED // 2**30} GB")


def pieces(archive: ZipFile, part: str) -> Iterator[bytes]:
    with archive.open(part) as file:
        while piece := file.read(PIECE):
            checkpoint()
            yield piece


def as_text(value: object) -> str:
    if isinstance(value, float):
        return number_text(value)
    if isinstance(value, timedelta):
        return clock_text(value / timedelta(hours=1))
    return str(value).strip()
