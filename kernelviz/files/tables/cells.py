"""What the text of one cell is: missing, a value or a name."""

import unicodedata
from collections.abc import Sequence

from kernelviz.files.tables.dates import is_date, is_time
from kernelviz.files.tables.numbers import PLAIN_NUMBER, is_number
from kernelviz.maths.parameters import number_text

MOST_LISTED = 20  # names in a message
_NO_CLASS = frozenset(
    {"", "?", "na", "n/a", "<na>", "nan", "null", "<null>"}
    | {"#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!"}
)
# These can name a class ("none", "-"), but in place of a number they mean that there is none.
_NO_VALUE = (
    _NO_CLASS
    | {"none", "missing", "nat", "n.a.", "-nan", "'na"}
    | {"-", "--", "–", "—", ".", "..", "~"}
)
# A spreadsheet starts a formula with the first six, and a reader starts a comment with the rest.
_SPECIAL_STARTS = ("=", "+", "-", "@", "\t", "\r", "#", "%", "//")


def lacks_class(cell: str) -> bool:
    return cell.lower() in _NO_CLASS


def lacks_value(cell: str) -> bool:
    return cell.lower() in _NO_VALUE


def is_value(cell: str) -> bool:
    return is_number(cell) or is_date(cell) or is_time(cell)


def is_word(cell: str) -> bool:
    return not lacks_value(cell) and not is_value(cell)


def escape(text: str) -> str:
    """Put the spreadsheet's "this is text" apostrophe before text that would be taken for more."""
    return f"'{text}" if _needs_escape(text) else text


def as_cell(value: object) -> str:
    """A value that has a type, as text. A format with types has no need of "NA" for a gap."""
    if isinstance(value, float):
        return number_text(value)
    if isinstance(value, bytes):
        value = value.decode(errors="backslashreplace")
    text = "" if value is None else str(value).strip()
    return escape(text) if text.upper() == "NA" else text


def as_name(cell: str) -> str:
    """The class or column name in a cell. Spellings that look alike come out alike."""
    if cell.startswith("'") and _needs_escape(cell[1:]):
        cell = cell[1:]
    return unicodedata.normalize("NFC", cell).replace("\N{NO-BREAK SPACE}", " ")


def quoted(text: str) -> str:
    """Text from a file, made fit for a one-line message."""
    return repr(text if len(text) <= 40 else text[:39] + "…")


def listed(names: Sequence[str]) -> str:
    some = ", ".join(map(quoted, names[:MOST_LISTED]))
    return f"{some} and more" if len(names) > MOST_LISTED else some


def _needs_escape(text: str) -> bool:
    if not text or PLAIN_NUMBER.fullmatch(text) or is_time(text):
        return False
    if len(text) > 1 and text[0] == text[-1] == "'":  # or they would be taken for quotes
        return True
    bare = text.lstrip("' ")
    return bare.startswith(_SPECIAL_STARTS) or (bare != "" and lacks_class(bare))
