"""Numbers as people write them: 1234.5, 1.234,5, 1 234,5, −3, (3), $3, 3%."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import islice

PLAIN_NUMBER = re.compile(r"[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?")
_ENOUGH_PROOFS = 25  # of a column's decimal mark
_LONGEST = 400  # the largest float written out in full
_ORNAMENTS = str.maketrans({"−": "-", "–": "-", "’": "'"} | dict.fromkeys("$€£¥%"))
_NEGATIVE = re.compile(r"\(([\d.,' ]+)\)|([\d.,' ]+)-")


def _pattern(decimal: str, grouping: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?P<gap>[{grouping}' ])\d{{3}}(?:(?P=gap)\d{{3}})*"
    digits = rf"(?:{grouped}|\d+)(?:[{decimal}]\d*)?|[{decimal}]\d+"
    return re.compile(rf"[+-]?(?:(?:{digits})(?:e[+-]?\d+)?|inf|infinity)", re.IGNORECASE)


_WITH_POINT = _pattern(".", ",")
_WITH_COMMA = _pattern(",", ".")
_POINT_TO_PLAIN = str.maketrans("", "", ",' ")
_COMMA_TO_PLAIN = str.maketrans(",", ".", ".' ")


def is_number(cell: str) -> bool:
    if len(cell) > _LONGEST:
        return False
    return bool(PLAIN_NUMBER.fullmatch(cell)) or any(_fits(_tidy(cell)))


def decimal_mark(cells: Iterable[str]) -> str | None:
    """The mark that most cells prove to be the decimal one: 12,5 is proof, and 1,250 is not."""
    fits = (_fits(_tidy(cell)) for cell in cells if not cell.isdigit())
    proofs = (with_point - with_comma for with_point, with_comma in fits)
    votes = sum(islice(filter(None, proofs), _ENOUGH_PROOFS))
    return "." if votes > 0 else "," if votes < 0 else None


def to_number(cell: str, mark: str | None) -> float:
    """Read a cell, given its column's decimal mark. A ValueError says what is wrong with it."""
    if "_" not in cell and not (mark == "," and "." in cell):
        try:
            return float(cell.replace(",", ".") if mark == "," else cell)
        except ValueError:
            pass
    text = _tidy(cell)
    with_point, with_comma = _fits(text)
    if not (with_point or with_comma):
        raise ValueError("is not a number")
    if with_point and with_comma and ("." if mark == "," else ",") in text and mark != ".":
        raise ValueError("could be a decimal or thousands; write it without thousands separators")
    if with_comma and mark == ",":
        return float(text.translate(_COMMA_TO_PLAIN))
    if with_point and mark != ",":
        return float(text.translate(_POINT_TO_PLAIN))
    raise ValueError("has a different decimal mark from the other numbers")


def _fits(text: str) -> tuple[bool, bool]:
    """Whether it is a number with a decimal point, and whether with a decimal comma."""
    return bool(_WITH_POINT.fullmatch(text)), bool(_WITH_COMMA.fullmatch(text))


def _tidy(cell: str) -> str:
    # Compatibility forms cover full-width digits and thin spaces, but would turn 10² into 102.
    if not cell.isascii() and not any(unicodedata.category(c) == "No" for c in cell):
        cell = unicodedata.normalize("NFKC", cell)
    text = cell.translate(_ORNAMENTS).strip()
    negative = _NEGATIVE.fullmatch(text)
    return f"-{negative[1] or negative[2]}" if negative else text
