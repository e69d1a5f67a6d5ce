"""The kinds of column in a dataset: numbers, classes and other text.

A column's array may be shorter than the dataset. The rows past its end have no value in it, so
adding a row copies only the columns that the row has a value in.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from kernelviz.errors import InputError
from kernelviz.maths.arrays import Floats, Ints
from kernelviz.scene.limits import MAX_CLASSES
from kernelviz.scene.points import Category, categories
from kernelviz.scene.times import Kind, value_text

NO_CLASS = -1
UNNAMED = ""  # the label column of points whose classes come from no table
EXACT_WHOLE_NUMBERS = 2**53  # past this, different codes can be the same float


@dataclass(frozen=True, eq=False)
class Column:
    missing: ClassVar[object]

    name: str  # no other column of the dataset has it
    values: NDArray[Any] = field(repr=False)
    given_name: str | None = field(default=None, kw_only=True)  # if that was empty or taken
    # Why a column that looks like numbers could not be read as numbers.
    not_numbers: str = field(default="", kw_only=True)
    kind: Kind = field(default="numbers", kw_only=True)  # what its numbers stand for

    def __post_init__(self) -> None:
        self.values.flags.writeable = False

    @property
    def title(self) -> str:
        return self.name if self.given_name is None else self.given_name

    @property
    def looks_numeric(self) -> bool:
        return bool(self.not_numbers)

    def as_numbers(self) -> "Numbers":
        raise InputError(self.not_numbers or f"Column “{self.title}” does not hold numbers.")

    def as_classes(self) -> "Classes":
        raise NotImplementedError

    def padded(self, length: int) -> NDArray[Any]:
        """The values of the first `length` rows."""
        if length == len(self.values):
            return self.values
        rest = np.full(length - len(self.values), self.missing, self.values.dtype)
        return np.concatenate([self.values, rest])

    def with_values(self, rows: Ints, values: ArrayLike) -> Self:
        changed = self.padded(max(len(self.values), rows.max(initial=-1) + 1)).copy()
        changed[rows] = values
        return replace(self, values=changed)


@dataclass(frozen=True, eq=False)
class Numbers(Column):
    """`values` are floats."""

    missing = np.nan

    @property
    def looks_numeric(self) -> bool:
        return True

    def as_numbers(self) -> "Numbers":
        return self

    def as_classes(self) -> "Classes":
        """A class for each distinct number."""
        is_known = ~np.isnan(self.values)
        numbers = np.unique(self.values[is_known]) + 0.0  # adding 0 turns −0 into 0
        if len(numbers) > MAX_CLASSES:
            raise too_many_classes(f"“{self.title}”")
        if np.abs(numbers).max(initial=0) >= EXACT_WHOLE_NUMBERS:
            raise InputError(f"The numbers in “{self.title}” are too long to tell classes apart.")
        codes = np.where(is_known, np.searchsorted(numbers, self.values), NO_CLASS)
        names = (value_text(number, self.kind) for number in numbers.tolist())
        return Classes(
            self.name,
            codes.astype(np.int16),
            categories(*unique_names(names)),
            tuple(numbers.tolist()),
            given_name=self.given_name,
            kind=self.kind,
        )


@dataclass(frozen=True, eq=False)
class Classes(Column):
    """`values` are indexes into `classes`."""

    missing = NO_CLASS

    classes: tuple[Category, ...] = ()
    numbers: tuple[float, ...] = ()  # what the first classes stand for, if they were numbers

    @property
    def looks_numeric(self) -> bool:
        return bool(self.numbers or self.not_numbers)

    def as_numbers(self) -> Numbers:
        return self._numbers if self.numbers else super().as_numbers()

    def as_classes(self) -> "Classes":
        if not self.classes:
            raise InputError(f"Column “{self.title}” is empty.")
        return self

    def padded(self, length: int) -> NDArray[Any]:
        if self.name == UNNAMED and length > len(self.values):
            # Choosing no label must hide no row, so here the first class stands in for none.
            return np.pad(self.values, (0, length - len(self.values)))
        return super().padded(length)

    @cached_property
    def _numbers(self) -> Numbers:
        lookup: Floats = np.full(len(self.classes) + 1, np.nan)  # the last is for NO_CLASS
        lookup[: len(self.numbers)] = self.numbers
        return Numbers(self.name, lookup[self.values], given_name=self.given_name, kind=self.kind)


@dataclass(frozen=True, eq=False)
class Text(Column):
    """`values` are the cells as they were written."""

    missing = ""

    not_classes: str = ""  # why they could not be read as classes

    def as_classes(self) -> Classes:
        raise InputError(self.not_classes or f"Column “{self.title}” does not hold classes.")


def no_label() -> Classes:
    """The label of points that have no classes."""
    return Classes(UNNAMED, np.empty(0, np.int16), categories("points"))


def too_many_classes(column: str) -> InputError:
    return InputError(
        f"Column {column} has more than {MAX_CLASSES} classes, which is the limit; "
        "choose another label."
    )


def unique_names(names: Iterable[str]) -> list[str]:
    """The names, changed where they are empty or repeat."""
    unique: dict[str, None] = {}
    for number, given in enumerate(names, 1):
        name = given or f"column {number}"
        while name in unique:
            name = f"{name} ({number})"
        unique[name] = None
    return list(unique)
