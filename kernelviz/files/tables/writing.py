"""CSV that is safe to open in a spreadsheet and reads back as it was written."""

import csv
from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path

from kernelviz.files.atomic import replacing
from kernelviz.files.tables.cells import escape
from kernelviz.maths.parameters import number_text


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Sequence[str | float]]) -> None:
    # Without the byte-order mark, Excel garbles accents.
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows(map(_as_text, row) for row in chain([header], rows))


def _as_text(cell: str | float) -> str:
    if isinstance(cell, str):
        return escape(cell)
    return number_text(cell)
