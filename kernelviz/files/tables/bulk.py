"""Splitting many lines in one call to NumPy, wherever they hold nothing unusual."""

import csv
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice

import numpy as np
from numpy.dtypes import StringDType

from kernelviz.files.tables.layout import COMMENT_MARKS, Block, Row
from kernelviz.files.tables.table import BLOCK_CELLS

Lines = Iterator[tuple[int, str]]  # with their numbers


def in_bulk(
    lines: Lines,
    one_by_one: Callable[[Lines], Iterable[Row]],
    separator: str,
    quote: str,
    unusual: Iterable[str],
    width: int,
) -> Iterator[Row | Block]:
    """The same cells as `one_by_one` gives, which still reads wherever there is `unusual` text."""
    while batch := list(islice(lines, 2 * BLOCK_CELLS // width + 1)):
        texts = [text for _, text in batch]
        if (cells := _split(texts, separator, quote, unusual, width)) is not None:
            yield Block(np.array([number for number, _ in batch]), cells)
            continue
        for row in one_by_one(chain(batch, lines)):  # a cell in quotes may run on past the batch
            yield row
            if row.line >= batch[-1][0]:
                break


def _split(
    lines: list[str], separator: str, quote: str, unusual: Iterable[str], width: int
) -> np.ndarray | None:
    """None unless each line is one whole row of data."""
    text = "".join(lines)
    if max(map(len, lines)) > csv.field_size_limit() or any(sign in text for sign in unusual):
        return None
    if f" {quote}" in text or (separator == " " and not text.isascii()):  # NumPy's rules differ
        return None
    ended = [*lines, separator.join("0" * width)]  # a quote that is left open swallows this row
    delimiter = None if separator == " " else separator
    try:
        cells = np.loadtxt(
            ended, StringDType(), comments=None, delimiter=delimiter, quotechar=quote, ndmin=2
        )[:-1]
    except ValueError:
        return None
    if text.split(maxsplit=1) != [text]:  # it has white space
        cells = np.strings.strip(cells)
    has_comment = any(np.strings.startswith(cells[:, 0], mark).any() for mark in COMMENT_MARKS)
    has_blank = (cells[cells[:, 0] == ""] == "").all(axis=1).any()
    return None if len(cells) != len(lines) or has_comment or has_blank else cells
