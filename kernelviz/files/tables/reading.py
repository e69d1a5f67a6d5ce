"""From a file or pasted text to a table."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from kernelviz.errors import InputError
from kernelviz.files.tables.choice import Choice
from kernelviz.files.tables.extracting import TooManyPoints
from kernelviz.files.tables.sheets import SheetNeeded
from kernelviz.files.tables.table import Table
from kernelviz.files.tables.timestamps import with_timestamps
from kernelviz.scene.limits import MAX_TABLE_BYTES, MEGABYTE

_TOO_LARGE = f"it is larger than the limit of {MAX_TABLE_BYTES // MEGABYTE} MB"


def read_table(
    path: Path,
    sheet: str | None = None,
    choose: Callable[[Table], Choice] | None = None,
    encoding: str | None = None,
    *,
    separator: str | None = None,
    header_line: int | None = None,
) -> Table:
    """Read a file of any format. What is not given is found; a `header_line` of 0 means none.

    A caller that takes no sample can say how it will `choose` the columns. Text that holds too
    many points is then refused from its first lines, without the wait for the rest.
    """
    from kernelviz.files.tables.formats import Reader  # here, to keep the readers out of the launch

    name = _one_line(path.name or str(path))
    with _reading(_one_line(str(path))):
        data = _read_bytes(path)
    with _reading(name):
        table = Reader(name, sheet, encoding, separator, header_line, choose).read(data)
    is_repeatable = separator is None and header_line is None  # by kv.load, which takes neither
    return replace(with_timestamps(table), path=path.absolute() if is_repeatable else None)


def parse_table(
    text: str,
    name: str,
    sheet: str | None = None,
    *,
    separator: str | None = None,
    header_line: int | None = None,
) -> Table:
    """Read pasted text."""
    from kernelviz.files.tables.formats import Reader

    with _reading(name):
        if len(text) > MAX_TABLE_BYTES:
            raise InputError(_TOO_LARGE)
        return with_timestamps(Reader(name, sheet, None, separator, header_line).read_text(text))


@contextmanager
def _reading(name: str) -> Iterator[None]:
    """Make a sentence that names the file from the bare cause that each reader gives."""
    try:
        yield
    except (SheetNeeded, TooManyPoints):
        raise
    except InputError as error:
        error.args = (f"Cannot read {name}: {error}.",)  # it keeps its class and what it carries
        raise
    except OSError as error:
        raise InputError(f"Cannot read {name}: {error.strerror or error}.") from error
    except MemoryError:
        raise InputError(f"Cannot read {name}: it needs more memory than there is.") from None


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


def _one_line(name: str) -> str:
    return " ".join(name.splitlines())
