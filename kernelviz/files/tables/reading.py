"""From a file or pasted text to a table. The content decides the format, not the suffix."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice
from pathlib import Path

from kernelviz.errors import InputError
from kernelviz.files.tables.arff import is_arff, read_arff
from kernelviz.files.tables.choice import Choice
from kernelviz.files.tables.decoding import decode
from kernelviz.files.tables.delimited import read_delimited, split_lines
from kernelviz.files.tables.extracting import TooManyPoints, extract
from kernelviz.files.tables.libsvm import is_libsvm, read_libsvm
from kernelviz.files.tables.table import Table
from kernelviz.files.tables.workbooks import SheetNeeded, is_workbook, read_workbook
from kernelviz.scene.limits import MAX_POINTS, MAX_TABLE_BYTES, MEGABYTE

_BINARY = re.compile(r"[\x01-\x08]|\x00\x00")
_FIRST_LINES = MAX_POINTS * 5 // 4  # with room for rows that lack a value
_TOO_LARGE = f"it is larger than the limit of {MAX_TABLE_BYTES // MEGABYTE} MB"


def read_table(
    path: Path,
    sheet: str | None = None,
    choose: Callable[[Table], Choice] | None = None,
    encoding: str | None = None,
) -> Table:
    """Read delimited text, a workbook, ARFF, KEEL or LIBSVM.

    A caller that takes no sample can say how it will `choose` the columns. Text that holds too
    many points is then refused from its first lines, without the wait for the rest.
    """
    name = _one_line(path.name or str(path))
    with _reading(_one_line(str(path))):
        data = _read_bytes(path)
    with _reading(name):
        if is_workbook(data):
            return replace(read_workbook(data, name, sheet), path=path.absolute())
        text, code_page = decode(data, encoding)
        del data  # up to 100 MB
        if choose and text.count("\n") > 2 * _FIRST_LINES:
            _refuse_from_first_lines(text, name, choose)
        table = replace(_read_text(text, name), path=path.absolute(), encoding=code_page)
    if code_page and not encoding:
        return table.noting(f"Assumed the encoding {code_page}; --encoding names another.")
    return table


def parse_table(text: str, name: str) -> Table:
    """Read text pasted from a spreadsheet."""
    with _reading(name):
        if len(text) > MAX_TABLE_BYTES:
            raise InputError(_TOO_LARGE)
        return _read_text(text, name)


@contextmanager
def _reading(name: str) -> Iterator[None]:
    """Make a sentence that names the file from the bare cause that each reader gives."""
    try:
        yield
    except (SheetNeeded, TooManyPoints):
        raise
    except InputError as error:
        raise InputError(f"Cannot read {name}: {error}.") from error
    except OSError as error:
        raise InputError(f"Cannot read {name}: {error.strerror or error}.") from error


def _refuse_from_first_lines(text: str, name: str, choose: Callable[[Table], Choice]) -> None:
    try:
        start = _read_text("\n".join(islice(split_lines(text), _FIRST_LINES)), name)
        extract(start, choose(start), every_column=False)
    except TooManyPoints:
        raise
    except InputError:
        return  # the cut may be the cause, so the whole text decides


def _read_bytes(path: Path) -> bytes:
    if path.is_dir():
        raise InputError("it is a directory, not a file")
    if path.stat().st_size > MAX_TABLE_BYTES:
        raise InputError(_TOO_LARGE)
    with path.open("rb") as file:
        data = file.read(MAX_TABLE_BYTES + 1)  # a pipe has no size to check beforehand
    if len(data) > MAX_TABLE_BYTES:
        raise InputError(_TOO_LARGE)
    return data


def _read_text(text: str, name: str) -> Table:
    if _BINARY.search(text, 0, 4096):
        raise InputError("it holds binary data, not a table")
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n").replace("\0", "")
    if not text or text.isspace():
        raise InputError("it is empty")
    if is_arff(text):
        return read_arff(text, name)
    return read_libsvm(text, name) if is_libsvm(text) else read_delimited(text, name)


def _one_line(name: str) -> str:
    return " ".join(name.splitlines())
