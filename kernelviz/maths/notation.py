"""Numbers as people read them."""

import math
import re

_DIGITS = "0123456789-"


def subscript(number: int) -> str:
    return str(number).translate(str.maketrans(_DIGITS, "₀₁₂₃₄₅₆₇₈₉₋"))


def superscript(number: int) -> str:
    return str(number).translate(str.maketrans(_DIGITS, "⁰¹²³⁴⁵⁶⁷⁸⁹⁻"))


def fixed(value: float | None, decimals: int = 4) -> str:
    """A fixed count of decimals, so that a changing number holds still; powers of ten if needed."""
    if value is None or math.isnan(value):
        return "undefined"
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    if value == 0 or 0.5 * 10.0**-decimals <= abs(value) < 1e5:
        return f"{value + 0.0:.{decimals}f}".replace("-", "−")
    digits = max(decimals, 1) if abs(value) > 1 else 1  # a tiny number matters only for its size
    mantissa, exponent = f"{value:.{digits}e}".split("e")
    return f"{mantissa}×10{superscript(int(exponent))}".replace("-", "−")


def counted(count: int, noun: str) -> str:
    if count != 1:
        noun += "es" if noun.endswith("s") else "s"
    return f"{count:,} {noun}"


def with_short_numbers(text: str) -> str:
    """A text form for a caption: a computed parameter is rounded as its box rounds it."""
    return re.sub(r"\d+\.\d{10,}(e[-+]\d+)?", lambda number: f"{float(number[0]):.6g}", text)
