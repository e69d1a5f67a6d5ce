"""Fitting text into its room. Words may be cut short, but a number is whole or absent."""

import re
import unicodedata
from bisect import bisect
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from PySide6.QtGui import QFontMetricsF

from kernelviz.drawing.theme import TEXT_PIXELS, font

OPEN, CLOSE = "\u2068", "\u2069"  # Unicode's isolate, inside which text has its own direction
NAME = re.compile(f"{OPEN}([^{CLOSE}]*){CLOSE}")
WORD = re.compile(f"(?:{NAME.pattern}|[^ ])+")
FIGURES = r"\d⁰¹²³⁴-⁹⁻.,×+−\-"
NUMBER = re.compile(rf"[{FIGURES}e]+")
TRAILING_NUMBERS = re.compile(rf"(?:[{FIGURES}\s{CLOSE}]|(?<=\d)e)+$")
SHRINK = 0.75  # text with a number in it may shrink to this, so that all of it fits
LEAST_SIZE = 7 / TEXT_PIXELS  # but not below 7 pixels, which can just be read
SHORTEST_NAME = 4
LONGEST_LINE = 300  # characters; more would only be slow to measure


class Line(NamedTuple):
    words: str
    size: float
    width: float
    height: float
    ascent: float
    is_complete: bool  # nothing is missing but the ends of names


def named(name: str) -> str:
    """Marks a user's name in a sentence: it keeps its own direction, and is shortened first."""
    return OPEN + _cut(re.sub("[\u2066-\u2069]", "", name), LONGEST_LINE // 2) + CLOSE


def has_right_to_left(words: str) -> bool:
    return not words.isascii() and any(unicodedata.bidirectional(c) in ("R", "AL") for c in words)


def is_number(words: str) -> bool:
    return NUMBER.fullmatch(unmarked(words)) is not None


def unmarked(words: str) -> str:
    """Without the marks of `named`, unless they have a direction to keep."""
    return words if has_right_to_left(words) else words.replace(OPEN, "").replace(CLOSE, "")


def _cut(words: str, length: int) -> str:
    """At most `length` characters and an ellipsis, which never follows a digit."""
    return words if len(words) <= length + 1 else TRAILING_NUMBERS.sub("", words[:length]) + "…"


def _with_names_cut(words: str, length: int) -> str:
    return NAME.sub(lambda name: OPEN + _cut(name[1], max(length, SHORTEST_NAME)) + CLOSE, words)


@lru_cache(maxsize=4096)
def width_of(words: str, size: float, bold: bool = False, italic: bool = False) -> float:
    return QFontMetricsF(font(size, bold, italic)).horizontalAdvance(unmarked(words))


@lru_cache(maxsize=2048)
def fitted(words: str, room: int, size: float, bold: bool = False, italic: bool = False) -> Line:
    """One line. If need be it shrinks, then loses the ends of its names, and then its own end."""
    words = _cut(" ".join(words.splitlines()), LONGEST_LINE)
    least = min(size, max(SHRINK * size, LEAST_SIZE)) if re.search(r"\d", words) else size

    def overflows(trial: str) -> bool:
        return width_of(trial, least, bold, italic) > room

    def longest(shorten: Callable[[str, int], str]) -> str:
        length = bisect(range(1, len(words)), False, key=lambda n: overflows(shorten(words, n)))
        return shorten(words, length)

    if overflows(words):
        words = longest(_with_names_cut)
    is_complete = not overflows(words)
    if not is_complete:
        words = longest(_cut)
        if overflows(words) or not any(map(str.isalpha, words)):
            words = ""
    while size > least and width_of(words, size, bold, italic) > room:
        size = max(least, size - 1 / TEXT_PIXELS)
    metrics = QFontMetricsF(font(size, bold, italic))
    width = width_of(words, size, bold, italic)
    return Line(unmarked(words), size, width, metrics.height(), metrics.ascent(), is_complete)


@lru_cache(maxsize=256)
def wrapped(words: str, room: int, size: float, bold: bool = False) -> list[str]:
    """Lines broken at spaces, but never inside a name."""
    lines = [""]
    for word in WORD.finditer(words):
        longer = f"{lines[-1]} {word[0]}".lstrip()
        if width_of(longer, size, bold) <= room or not lines[-1]:
            lines[-1] = longer
        else:
            lines.append(word[0])
    return lines
