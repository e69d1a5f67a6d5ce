"""Every row and column of the data, and the parts that the columns play."""

from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any
from weakref import WeakValueDictionary

import numpy as np
from numpy.typing import ArrayLike, NDArray

from kernelviz.errors import InputError
from kernelviz.maths.arrays import Bools, Floats, Ints
from kernelviz.scene.columns import NO_CLASS, UNNAMED, Classes, Column, Numbers, unique_names
from kernelviz.scene.frame import Frame
from kernelviz.scene.limits import require_point_count
from kernelviz.scene.plane import Names, Plane
from kernelviz.scene.points import Category, Points
from kernelviz.scene.scaling import Scaling
from kernelviz.scene.split import Split

RECENT_FRAMES = 4  # whose points are kept, since results lag a turning plane


@dataclass(frozen=True)
class Roles:
    """Which columns, by name, the model is fitted to."""

    inputs: Names = Plane().axes
    label: str = UNNAMED  # what a classifier predicts
    target: str = Plane().y  # what a regression predicts, from the other inputs

    @property
    def numeric(self) -> Names:
        return self.inputs if self.target in self.inputs else (*self.inputs, self.target)

    @property
    def regression_inputs(self) -> Names:
        inputs = list(self.inputs)
        if self.target in inputs:
            inputs.remove(self.target)
        return tuple(inputs)


@dataclass(frozen=True, eq=False)
class Records:
    """The rows that have a value in every column with a role. Each is one point."""

    names: Names
    values: Floats  # (N, len(names)), in the file's units
    labels: Ints
    held_out: Bools
    ids: Ints
    # The arrays that these were taken from. Holding them keeps their `id()` from being reused.
    sources: tuple[NDArray[Any], ...] = field(default=(), repr=False)
    _recent: deque[tuple[object, Points]] = field(
        default_factory=lambda: deque(maxlen=RECENT_FRAMES), init=False, repr=False
    )
    _scaled: deque[tuple[object, Floats]] = field(
        default_factory=lambda: deque(maxlen=1), init=False, repr=False
    )

    def __len__(self) -> int:
        return len(self.ids)

    def is_like(self, other: "Records") -> bool:
        parts = ("values", "labels", "held_out")
        return all(np.array_equal(getattr(self, part), getattr(other, part)) for part in parts)

    def columns(self, names: Names) -> Floats:
        if names == self.names:
            return self.values
        places = {name: index for index, name in enumerate(self.names)}
        return self.values[:, [places[name] for name in names]]

    def scaled(self, names: Names, scaling: Scaling) -> Floats:
        """Those columns in the kernel's units. They are kept, for each step of a turning plane."""
        for known, X in tuple(self._scaled):
            if known == (names, scaling):
                return X
        X = scaling.apply(names, self.columns(names))
        self._scaled.append(((names, scaling), X))
        return X

    def on(self, frame: Frame) -> Points:
        """The same object for as long as the frame's positions mean the same."""
        key = frame.axes or frame
        for known, points in tuple(self._recent):
            if known == key:
                return points
        if frame.axes:
            xy = self.columns(frame.axes)
        else:
            xy = frame.subspace.shadows(self.scaled(frame.inputs, frame.scaling))
        points = Points(xy, self.labels, self.held_out, self.ids)
        self._recent.append((key, points))
        return points


@dataclass(frozen=True, eq=False)
class Rows:
    """A deleted row keeps its place, so that deleting copies no column."""

    ids: Ints  # ascending; for a table, the row's number from 1
    held_out: Bools
    deleted: Bools
    next_id: int
    # For as long as anything holds some records, the same columns give that very object.
    _records: WeakValueDictionary[object, Records] = field(
        default_factory=WeakValueDictionary, init=False, repr=False
    )

    @classmethod
    def of(cls, ids: Ints, held_out: ArrayLike = False, next_id: int = 1) -> "Rows":
        next_id = max(next_id, int(ids.max(initial=0)) + 1)
        return cls(ids, np.full(len(ids), held_out, bool), np.zeros(len(ids), bool), next_id)

    def __reduce__(self) -> tuple[object, ...]:
        """Weak references cannot be pickled."""
        return Rows, (self.ids, self.held_out, self.deleted, self.next_id)

    def records(self, numbers: Sequence[Numbers], label: Classes) -> Records:
        names = tuple(column.name for column in numbers)
        sources = tuple(column.values for column in (*numbers, label))
        key = (names, *map(id, sources))
        if (known := self._records.get(key)) is not None:
            return known
        columns = [column.padded(len(self.ids)) for column in numbers]
        labels = label.padded(len(self.ids))
        is_lacking = self.deleted | (labels == NO_CLASS)
        for values in columns:
            is_lacking |= np.isnan(values)
        arrays = [*columns, labels, self.held_out, self.ids]
        if is_lacking.any():
            is_point = ~is_lacking
            arrays = [array[is_point] for array in arrays]
        *columns, labels, held_out, ids = arrays
        require_point_count(len(ids))
        records = Records(names, np.column_stack(columns), labels, held_out, ids, sources)
        return self._records.setdefault(key, records)


@dataclass(frozen=True, eq=False)
class Dataset:
    """Each change gives a new dataset, which shares the arrays that did not change."""

    columns: tuple[Column, ...]
    rows: Rows
    split: Split = field(default_factory=Split)

    @classmethod
    def of(
        cls, points: Points, classes: tuple[Category, ...], titles: tuple[str, str, str]
    ) -> "Dataset":
        """The three columns x, y and label."""
        x, y, label = unique_names(titles)
        columns: list[Column] = [
            Numbers(x, points.xy[:, 0].copy()),
            Numbers(y, points.xy[:, 1].copy()),
            Classes(label if titles[2] else UNNAMED, points.labels, classes),
        ]
        titled = (
            column if column.name == title else replace(column, given_name=title)
            for column, title in zip(columns, titles, strict=True)
        )
        return cls(tuple(titled), Rows.of(points.ids, points.held_out))

    def __len__(self) -> int:
        return int(np.count_nonzero(~self.rows.deleted))

    def __contains__(self, name: str) -> bool:
        return name in self._by_name

    def __getitem__(self, name: str) -> Column:
        if name not in self:
            raise InputError(f"There is no column “{name}”.")
        return self._by_name[name]

    @cached_property
    def _by_name(self) -> dict[str, Column]:
        return {column.name: column for column in self.columns}

    @property
    def named_columns(self) -> list[Column]:
        """Those that the user can choose among."""
        return [column for column in self.columns if column.name != UNNAMED]

    @property
    def arrays(self) -> list[NDArray[Any]]:
        rows = self.rows
        return [rows.ids, rows.held_out, rows.deleted, *(column.values for column in self.columns)]

    def bytes_beyond(self, other: "Dataset") -> int:
        """The size of the arrays that are not shared with `other`."""
        shared = set(map(id, other.arrays))
        return sum(array.nbytes for array in self.arrays if id(array) not in shared)

    def values(self, name: str) -> NDArray[Any]:
        """A column's value in each row that has not been deleted."""
        return np.asarray(self[name].padded(len(self.rows.ids))[~self.rows.deleted])

    def records(self, roles: Roles) -> Records:
        numbers = [self[name].as_numbers() for name in roles.numeric]
        return self.rows.records(numbers, self[roles.label].as_classes())

    def has_same_values(self, other: "Dataset") -> bool:
        """Whether the two differ at most in which rows are held out."""
        return self.columns == other.columns and self.rows.deleted is other.rows.deleted

    def with_column(self, column: Column) -> "Dataset":
        """With `column` in place of the one of its name, or else after the others."""
        if self._by_name.get(column.name) is column:
            return self
        return replace(self, columns=tuple((self._by_name | {column.name: column}).values()))

    def with_values(self, ids: Ints, values: Mapping[str, ArrayLike]) -> "Dataset":
        places = np.searchsorted(self.rows.ids, ids)
        changed = {name: self[name].with_values(places, new) for name, new in values.items()}
        return replace(self, columns=tuple((self._by_name | changed).values()))

    def with_new_rows(self, count: int, values: Mapping[str, ArrayLike]) -> "Dataset":
        """The new rows have no value in the columns that are not given."""
        old = self.rows
        ids = old.next_id + np.arange(count)
        rows = Rows(
            np.append(old.ids, ids),
            np.pad(old.held_out, (0, count)),
            np.pad(old.deleted, (0, count)),
            old.next_id + count,
        )
        return replace(self, rows=rows).with_values(ids, values)

    def without(self, ids: Ints) -> "Dataset":
        deleted = self.rows.deleted | np.isin(self.rows.ids, ids)
        return replace(self, rows=replace(self.rows, deleted=deleted))

    def holding_out(self, ids: Ints, split: Split) -> "Dataset":
        rows = replace(self.rows, held_out=np.isin(self.rows.ids, ids))
        return replace(self, rows=rows, split=split)
