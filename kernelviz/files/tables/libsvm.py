"""LIBSVM's format: a label, then index:value for each feature that is not zero."""

import io
import re
from itertools import islice
from typing import Any

import numpy as np

from kernelviz.errors import InputError
from kernelviz.files.tables.bulk import Lines
from kernelviz.files.tables.cells import quoted
from kernelviz.files.tables.delimited import split_lines
from kernelviz.files.tables.table import MAX_NUMBERS, Table, named_columns, require_size

_ROW = re.compile(r"[-+.,\deE]+(\s+qid:\d+)?(\s+\d+:[-+.\deE]+)+")
_NUMBER_AND_TIME = re.compile(r"\S+\s+\d\d?:[0-5]\d")
_BLOCK_ROWS = 2000


def is_libsvm(text: str) -> bool:
    rows = [line for _, line in islice(_rows(text), 20) if len(line.split(None, 1)) > 1]
    if all(map(_NUMBER_AND_TIME.fullmatch, rows)) and not all(" 1:" in line for line in rows):
        return False
    return 2 * sum(bool(_ROW.fullmatch(line)) for line in rows) > len(rows)


def read_libsvm(text: str, name: str) -> Table:
    """The label is the last column, so that a feature's column number is its index."""
    rows = _rows(text)
    blocks = []
    labels = []
    lines = []
    while block := list(islice(rows, _BLOCK_ROWS)):
        features, label = _parse(block)
        blocks.append(features)
        labels.append(label)
        lines.append(np.array([number for number, _ in block]))
    width = max(block.shape[1] for block in blocks)
    height = sum(map(len, lines))
    require_size(height, width - 1, MAX_NUMBERS)  # index 0 is seldom used
    grid = np.zeros((height, width))
    for start, features in zip(range(0, height, _BLOCK_ROWS), blocks, strict=True):
        grid[start : start + _BLOCK_ROWS, : features.shape[1]] = features.toarray()
    used = range(0 if grid[:, 0].any() else 1, width)
    columns = named_columns(
        [*(f"feature {i}" for i in used), "label"],
        [*(grid[:, i] for i in used), np.concatenate(labels)],
    )
    return Table(
        name, columns, np.concatenate(lines), target=len(used), usual_mark=".", omits_zeros=True
    )


def _rows(text: str) -> Lines:
    for number, line in enumerate(split_lines(text), 1):
        if content := line.partition("#")[0].strip():
            yield number, content


def _parse(block: list[tuple[int, str]]) -> Any:
    from sklearn.datasets import load_svmlight_file

    data = io.BytesIO("\n".join(line for _, line in block).encode())
    try:
        return load_svmlight_file(data, zero_based=True)
    except (ValueError, OverflowError) as error:
        if len(block) > 1:  # the library names no line, so find it by halving
            _parse(block[: len(block) // 2])
            _parse(block[len(block) // 2 :])
        number, line = block[0]
        raise InputError(
            f"line {number}, {quoted(line)}, is not one label followed by "
            "index:value pairs in rising order"
        ) from error
