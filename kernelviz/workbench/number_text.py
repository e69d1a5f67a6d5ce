"""Numbers as the user types them and reads them, in boxes and in the points table."""

import math

import numpy as np

from kernelviz.errors import InputError
from kernelviz.files.tables.dates import day_comes_first, to_hours, to_moment
from kernelviz.files.tables.numbers import decimal_mark, to_number
from kernelviz.maths.parameters import number_text
from kernelviz.scene.times import Kind, decimal_years

USUAL_SPAN = 10.0  # about the width of an example's view
TYPED_DIGITS = 12  # a number with no more than these was typed or read, not dragged or computed
SOUND_DIGITS = 15  # past these a float holds only the noise of arithmetic


def read_number(text: str, kind: Kind = "numbers") -> float:
    """By the rules for a table's cell."""
    try:
        value = _read(text.strip(), kind)
    except ValueError as error:
        raise InputError(f"“{text[:40]}” {error}.") from None
    if not math.isfinite(value):
        raise InputError(f"“{text[:40]}” is not a finite number.")
    return value


def _read(text: str, kind: Kind) -> float:
    if kind == "dates":
        moment = to_moment(text, day_comes_first([text]))
        return float(decimal_years(np.array([moment], "datetime64[us]"))[0])
    return to_hours(text) if kind == "times" else to_number(text, decimal_mark([text]))


def shown_number(value: float, digits: int, span: float = USUAL_SPAN) -> str:
    """A short number in full. A long one is rounded, but never to look rounder than it is.

    It keeps `digits` significant digits, and more if it is large against `span`, the size of the
    differences that matter.
    """
    if abs(value) > span > 0:
        digits += math.ceil(math.log10(abs(value)) - math.log10(span))
    if digits > TYPED_DIGITS:
        return number_text(value)
    whole = f"{value:.{SOUND_DIGITS}g}"
    if _significant_digits(whole) <= TYPED_DIGITS:
        return whole
    digits = max(digits, len(f"{abs(value):.0f}") + 1)  # reach past the decimal point
    for kept in range(digits, SOUND_DIGITS):
        rounded = f"{value:.{kept}g}"
        if _significant_digits(rounded) == kept:  # it lost no trailing zero
            return rounded
    return number_text(value)


def _significant_digits(text: str) -> int:
    return len(text.partition("e")[0].replace(".", "").strip("-0"))
