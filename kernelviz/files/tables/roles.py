"""What a column is probably for, judged from its name and a sample of its cells."""

import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from kernelviz.files.tables.cells import lacks_class
from kernelviz.files.tables.numbers import to_number
from kernelviz.files.tables.table import Column, Table
from kernelviz.scene.limits import MAX_CLASSES

SOURCE_ROW = "source row"  # the column by which exported points join back to their table

_INDEX_NAME = re.compile(
    rf"(.*[ _.])?id|index|idx|row ?(names?|number)?|no\.?|nr|obs|#|unnamed: 0|{SOURCE_ROW}"
)
_CLASS_NAME = re.compile(r"(class|label|target|species|category|group|cluster|outcome)(es|s)?")
_RESULT_NAME = re.compile(r"predicted|predictions?|split|fold|component \d+")
_CALENDAR_NAME = re.compile(r"year|yr|quarter|month|mo|week|day|hour|minute")
_TINY_TABLE = 12  # with no more rows than this, classes need not repeat
YEARS = range(1501, 2200)  # a count that starts among these is one of years, not of rows


def is_index_name(name: str) -> bool:
    return bool(_INDEX_NAME.fullmatch(name.casefold()) or re.search("[a-z]I[Dd]$", name))


def is_result_name(name: str) -> bool:
    """Whether an earlier analysis added such a column to the data."""
    return bool(_RESULT_NAME.fullmatch(name.casefold()))


def is_unnamed_first(name: str, last_name: str) -> bool:
    """R and pandas leave the header cell above their row numbers empty."""
    return name == "column 1" and not last_name.startswith("column ")


@dataclass(frozen=True)
class Role:
    table: Table
    index: int

    @property
    def column(self) -> Column:
        return self.table.columns[self.index]

    @property
    def name(self) -> str:
        return self.column.name.casefold()

    @cached_property
    def values(self) -> list[str] | list[float]:
        if self.column.kind == "number":
            return self._numbers(self.column.sample(1000))
        # Among names, "none" and "-" count, and the sample leaves those out.
        head = [cell for cell in self.column.preview(100) if not lacks_class(cell)]
        return head if self.table.rows <= 100 else self.column.sample(1000)

    @cached_property
    def distinct(self) -> int:
        return len(set(self.values))

    @cached_property
    def whole_numbers(self) -> list[int]:
        """The distinct values in order, if they are all whole numbers."""
        whole = {int(v) for v in self.values if isinstance(v, float) and v.is_integer()}
        return sorted(whole) if len(whole) == self.distinct else []

    @property
    def repeats(self) -> bool:
        count = len(self.values)
        return 0 < self.distinct <= max(count / 2, min(count - 1, 4))

    @property
    def is_calendar_part(self) -> bool:
        return bool(_CALENDAR_NAME.fullmatch(self.name))

    @property
    def is_result(self) -> bool:
        return is_result_name(self.name)

    @property
    def predicts_classes(self) -> bool:
        return self.is_result and self.name.startswith("predict") and self.has_few_values

    @cached_property
    def is_constant(self) -> bool:
        # The sample can miss a rare class, so only the whole column can say yes.
        return self.distinct < 2 and sum(not lacks_class(c) for c in set(self.column)) < 2

    @property
    def is_named_index(self) -> bool:
        if is_index_name(self.column.name):
            return bool(self.whole_numbers) or not self.column.plottable
        unnamed = is_unnamed_first(self.name, self.table.columns[-1].name)
        return unnamed and bool(self.whole_numbers) and not self.repeats

    @cached_property
    def counts_rows(self) -> bool:
        """Whether it runs 1, 2, 3 and so on, which a measurement such as a time may also do."""
        numbers = self._numbers(self.column.preview(100))
        counted = [numbers[0] + step for step in range(len(numbers))] if numbers else []
        return len(numbers) > 2 and numbers == counted and numbers[0] not in YEARS

    @property
    def is_named_class(self) -> bool:
        return bool(_CLASS_NAME.fullmatch(self.name)) and self.could_be_class

    @property
    def could_be_class(self) -> bool:
        """Whether it holds names or whole numbers, and not a different one for each row."""
        discrete = self.column.kind == "text" or bool(self.whole_numbers)
        return discrete and (self.repeats or 0 < len(self.values) <= _TINY_TABLE)

    @property
    def has_few_values(self) -> bool:
        return self.could_be_class and self.distinct <= MAX_CLASSES

    @property
    def is_class_code(self) -> bool:
        """Whether its numbers look like names for classes, and not like ages or counts."""
        codes = self.whole_numbers
        if not codes or not self.has_few_values or self.is_calendar_part:
            return False
        if not self.repeats:
            return codes in ([0, 1], [-1, 1])
        if len(codes) > 10:
            return codes[0] in (-1, 0, 1) and codes[-1] - codes[0] <= len(codes)
        return codes[-1] - codes[0] <= 10 and abs(codes[0]) <= 10

    def _numbers(self, cells: list[str]) -> list[float]:
        mark = self.table.mark_of(self.column)
        numbers = []
        for cell in cells:
            with suppress(ValueError):
                numbers.append(to_number(cell, mark))
        return numbers
