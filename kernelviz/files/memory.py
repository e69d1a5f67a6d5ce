"""Arrays, sparse matrices and data frames as tables, so that they are read as files are."""

from collections.abc import Mapping, Sequence
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from kernelviz.errors import InputError
from kernelviz.files.tables import Table, table_of
from kernelviz.files.tables.table import MAX_COLUMNS
from kernelviz.maths.arrays import Bools
from kernelviz.maths.checks import dense
from kernelviz.maths.notation import subscript


class Series(NamedTuple):
    """One column as the user gave it."""

    name: str
    known: NDArray[Any]  # the values that are not missing, in their own type
    is_known: Bools  # for each row

    @property
    def is_numeric(self) -> bool:
        return self.known.dtype.kind in "iuf"

    def with_gaps(self) -> NDArray[Any]:
        """A value for each row, with NaN or None where there is none."""
        if self.is_known.all():
            return self.known
        dtype = self.known.dtype
        values = np.full(len(self.is_known), None, dtype if dtype.kind in "fmM" else object)
        values[self.is_known] = self.known
        return values

    def with_truth_as_numbers(self) -> "Series":
        return self._replace(known=self.known.astype(int)) if self.known.dtype == bool else self


class Given(NamedTuple):
    """The columns of some data in memory."""

    name: str  # for messages
    columns: list[Series]
    has_names: bool

    @property
    def rows(self) -> int:
        return len(self.columns[0].is_known)

    def with_truth_as_numbers(self) -> "Given":
        return self._replace(columns=[column.with_truth_as_numbers() for column in self.columns])

    def renamed(self, names: Sequence[str]) -> "Given":
        pairs = zip(self.columns, names, strict=True)
        return self._replace(columns=[column._replace(name=name) for column, name in pairs])

    def table(self) -> Table:
        names = [column.name for column in self.columns]
        try:
            return table_of(self.name, names, [column.with_gaps() for column in self.columns])
        except InputError as error:
            raise InputError(f"Cannot read {self.name}: {error}.") from None


def given_columns(data: object, name: str) -> Given:
    """`data` is a frame, a series, a dict of columns, or rows. A flat list is one column."""
    if isinstance(data, Mapping):
        columns = [_series(str(key), _flat(values, key)) for key, values in data.items()]
        given = Given(name, columns, has_names=True)
    elif (frame := _frame_columns(data, name)) is not None:
        given = Given(name, frame, has_names=any(column.name for column in frame))
    else:
        given = Given(name, _array_columns(data, name), has_names=False)
    if not given.columns:
        raise InputError(f"{name} has no columns.")
    if len({len(column.is_known) for column in given.columns}) > 1:
        raise InputError(f"The columns of {name} differ in length.")
    return given if given.has_names else given.renamed(usual_names(len(given.columns)))


def usual_names(width: int) -> tuple[str, ...]:
    """Of columns that came without any."""
    return ("x",) if width == 1 else tuple(f"x{subscript(j + 1)}" for j in range(width))


def _frame_columns(data: Any, name: str) -> list[Series] | None:
    if isinstance(data, np.ndarray | Sequence):
        return None
    import narwhals as nw  # here, since files and arrays need not wait for it

    try:
        frame = nw.from_native(data, allow_series=True, pass_through=True)
    except nw.exceptions.DuplicateError:
        raise InputError(f"{name} has two columns of the same name: rename one.") from None
    if isinstance(frame, nw.LazyFrame):
        frame = frame.collect()
    if isinstance(frame, nw.Series):
        return [_from_narwhals(frame)]
    if isinstance(frame, nw.DataFrame):
        _require_width(len(frame.columns), name)
        return [_from_narwhals(series) for series in frame.iter_columns()]
    return None


def eager_frame(data: Any) -> Any:
    """The frame with its rows at hand, or None if it is no frame."""
    if not hasattr(data, "head") or not hasattr(type(data), "columns"):
        return None
    return data.collect() if hasattr(type(data), "collect") else data


def _from_narwhals(series: Any) -> Series:
    """Nulls go first, since a column of whole numbers that has any would become floats."""
    is_known = ~np.asarray(series.is_null().to_numpy(), bool)
    values = (series if is_known.all() else series.drop_nulls()).to_numpy()
    rest = _series("" if series.name is None else str(series.name), _flat(values, series.name))
    is_known[is_known] = rest.is_known  # to Polars, NaN is not null
    return rest._replace(is_known=is_known)


def _array_columns(data: object, name: str) -> list[Series]:
    rows = _array(dense(data, name), name)
    if rows.ndim not in (1, 2):
        raise InputError(f"{name} must have one row for each point, not the shape {rows.shape}.")
    columns = rows.T if rows.ndim == 2 else [rows]
    _require_width(len(columns), name)
    return [_series("", values) for values in columns]


def _flat(values: object, name: object) -> NDArray[Any]:
    column = np.atleast_1d(_array(values, f"Column {name!r}"))
    if column.ndim != 1:
        raise InputError(f"Column {name!r} must hold one value in each row.")
    return column


def _array(values: object, name: str) -> NDArray[Any]:
    if isinstance(values, np.ma.MaskedArray):
        return np.asarray(np.where(values.mask, np.array(None), values.data))
    try:
        array = np.asarray(values)
    except ValueError:
        raise InputError(f"{name} must have rows of equal length.") from None
    if array.dtype.kind == "U" and isinstance(values, Sequence):
        return np.array(values, object)  # or else numbers and NaN among words would become words
    return array


def _series(name: str, values: NDArray[Any]) -> Series:
    if values.dtype != object:
        is_known = values == values  # all but NaN and NaT
        return Series(name, values[is_known], is_known)
    is_known = np.array([not _is_missing(value) for value in values], bool)
    known = values[is_known]
    if all(issubclass(kind, Real | np.bool_) for kind in set(map(type, known))):
        known = np.array(known.tolist())
    return Series(name, known, is_known)


def _is_missing(value: object) -> bool:
    """None, or something that does not equal itself, such as NaN and NaT."""
    try:
        return value is None or bool(value != value)
    except TypeError:  # pandas's NA will not even say
        return True
    except ValueError:  # a cell that holds an array
        return False


def _require_width(width: int, name: str) -> None:
    if width > MAX_COLUMNS:
        raise InputError(f"{name} has {width:,} columns, and the limit is {MAX_COLUMNS:,}.")
