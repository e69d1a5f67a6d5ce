"""The ways of choosing the rows that are held out for testing."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from kernelviz.scene.columns import EXACT_WHOLE_NUMBERS, Classes, Column, Numbers

MOST_PARTS = 10  # values in a column that marks a split: enough for ten folds
GLANCE = 200  # rows, which are enough to rule most columns out
SPLIT_NAME = re.compile(r"(?<![a-z])(split|k?fold|train(ing)?|test|valid|holdout|set)(?![a-z])")


@dataclass(frozen=True)
class Split:
    """How the held-out rows were chosen. With `listed`, only the rows themselves are known."""

    kind: Literal["listed", "random", "last", "column"] = "listed"
    share: float = 0.0  # of the points, for `random` and `last`
    column: str = ""
    value: str = ""  # the one in `column` that marks a test row


def is_named_like_split(column: Column) -> bool:
    return SPLIT_NAME.search(column.name.lower()) is not None


def marked_splits(columns: Iterable[Column]) -> Iterator[list[Split]]:
    """For each column that has a few values, a split on each of them."""
    for column in columns:
        if _has_few_values(column):
            names = [category.name for category in column.as_classes().classes]
            yield [Split("column", column=column.name, value=name) for name in names]


def _has_few_values(column: Column) -> bool:
    if isinstance(column, Classes):
        return 2 <= len(column.classes) <= MOST_PARTS
    if not isinstance(column, Numbers):
        return False
    known = column.values[~np.isnan(column.values)]
    if len(np.unique(known[:GLANCE])) > MOST_PARTS or (np.abs(known) >= EXACT_WHOLE_NUMBERS).any():
        return False
    return 2 <= len(np.unique(known)) <= MOST_PARTS
