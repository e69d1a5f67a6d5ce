"""Which columns are x, y and the label."""

from dataclasses import dataclass

from kernelviz.errors import InputError
from kernelviz.files.tables.cells import as_name, quoted
from kernelviz.files.tables.roles import Role
from kernelviz.files.tables.table import Table

_EDGE_COLUMNS = 50  # a very wide table is guessed from this many columns at each end


@dataclass(frozen=True)
class Choice:
    """Column indexes from 0. No label means regression of y on x, or unlabelled points."""

    x: int
    y: int
    label: int | None


def choose_columns(
    table: Table,
    x: str | None = None,
    y: str | None = None,
    label: str | None = None,
    *,
    labelled: bool | None = None,
) -> Choice:
    """Take the columns given by name or by number from 1, and guess the rest.

    `labelled=False` guesses no label, and `labelled=True` insists on one.
    """
    at_x, at_y, at_label = (None if c is None else _find(table, c) for c in (x, y, label))
    count = len(table.columns)
    free = [
        role
        for i in range(count)
        if i not in (at_x, at_y, at_label) and min(i, count - 1 - i) < _EDGE_COLUMNS
        if not (role := Role(table, i)).is_named_index
    ]
    axes_needed = (at_x is None) + (at_y is None)
    has_predictions = any(role.predicts_classes for role in free)
    data = [role for role in free if not role.is_result]
    if sum(role.column.plottable for role in data) >= axes_needed:
        free = data
    if at_label is None and labelled is not False:
        at_label = _guess_label(free, axes_needed, bool(labelled), has_predictions)
    axes = [role for role in free if role.column.plottable and role.index != at_label]
    if len(axes) < axes_needed:
        raise InputError(
            f"{table.name} needs two columns of numbers or dates besides any index and label; "
            f"choose --x and --y from {_list(table)}."
        )
    if at_label is None and labelled:
        raise InputError(
            f"{table.name} has no column that looks like classes; "
            "name one with --label, or use a regression method."
        )
    return Choice(*_guess_axes(axes, at_x, at_y, regression=at_label is None), at_label)


def _find(table: Table, wanted: str) -> int:
    names = [column.name for column in table.columns]
    name = " ".join(as_name(wanted).split())
    if name in names:
        return names.index(name)
    if name.isdecimal() and len(name) < 9 and 1 <= int(name) <= len(names):
        return int(name) - 1
    alike = [i for i, other in enumerate(names) if other.casefold() == name.casefold()]
    if len(alike) == 1:
        return alike[0]
    raise InputError(
        f"{table.name} has no column {quoted(wanted)}; "
        f"give a number from 1 to {len(names)} or one of {_list(table)}."
    )


def _list(table: Table) -> str:
    names = ", ".join(quoted(column.name) for column in table.columns[:20])
    return names + (" and more" if len(table.columns) > 20 else "")


def _guess_label(
    free: list[Role], axes_needed: int, insist: bool, has_predictions: bool
) -> int | None:
    spare_numbers = sum(role.column.plottable for role in free) - axes_needed
    if not insist and any(r.index == r.table.target and not r.could_be_class for r in free):
        return None  # the file declares a quantity to predict, so the rest are its inputs
    if has_predictions and len(free) == 3 and spare_numbers == 1 and free[-1].has_few_values:
        return free[-1].index  # the true classes, however they are coded
    ranked = [
        (rank, role.distinct < 2, role.index != len(role.table.columns) - 1, role.index)
        for role in free
        if spare_numbers > 0 or not role.column.plottable
        if (rank := _label_rank(role, spare_numbers == 1 and axes_needed == 2, insist)) is not None
    ]
    return min(ranked)[-1] if ranked else None


def _label_rank(role: Role, is_only_spare: bool, insist: bool) -> int | None:
    """How convincing a label the column is: 0 is the most, and None is not at all."""
    is_last = role.index == len(role.table.columns) - 1
    is_text = role.column.kind == "text"
    if role.index == role.table.target and role.could_be_class:
        if role.has_few_values or is_text:
            return 0
    elif role.is_named_class:
        return 1
    if not role.has_few_values:
        return None
    if role.is_class_code and role.name == "y" and not _has_column(role.table, "x"):
        return 2
    if is_text and role.is_constant:  # a unit or a site, say
        return 7 if insist else None
    if is_text and not role.is_calendar_part and (role.repeats or is_last):
        return 3 if role.distinct > 1 and role.repeats else 5
    is_placed = is_last or (role.distinct > 1 and (role.index == 0 or is_only_spare))
    if role.is_class_code and is_placed and role.name not in ("x", "y"):
        return 4
    return 6 if insist and (role.repeats or is_last) else None


def _has_column(table: Table, name: str) -> bool:
    return any(column.name.casefold() == name for column in table.columns)


def _guess_axes(
    free: list[Role], x: int | None, y: int | None, regression: bool
) -> tuple[int, int]:
    def take(role: Role) -> int:
        free.remove(role)
        return role.index

    for role in list(free):
        is_target = role.index == role.table.target or role.name in ("y", "target")
        if x is None and role.name == "x":
            x = take(role)
        elif y is None and is_target and (regression or role.name == "y"):
            y = take(role)
    best = sorted(free, key=_axis_rank)[: (x is None) + (y is None)]
    best.sort(key=lambda role: (role.column.kind != "date", role.index))
    return (best.pop(0).index if x is None else x), (best.pop(0).index if y is None else y)


def _axis_rank(role: Role) -> tuple[bool, ...]:
    return (role.distinct < 2, role.counts_rows, role.is_class_code, role.is_calendar_part)
