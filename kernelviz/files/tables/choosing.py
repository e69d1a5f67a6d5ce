"""Which of a table's columns are the inputs, and which is the label or the target."""

from dataclasses import replace

from kernelviz.errors import InputError
from kernelviz.files.tables.cells import quoted
from kernelviz.files.tables.choice import Choice, Header, Named
from kernelviz.files.tables.inputs import left_out_of_table
from kernelviz.files.tables.roles import SOURCE_ROW, Role
from kernelviz.files.tables.table import Table

FIRST_RESULTS = ("predicted", "component 1", "split")  # what may follow an export's inputs
_EDGE_COLUMNS = 50  # a very wide table is guessed from this many columns at each end


def choose_columns(
    table: Table,
    x: str | None = None,
    y: str | None = None,
    label: str | None = None,
    *,
    target: str | None = None,
    columns: str | None = None,
    task: str | None = None,
) -> Choice:
    """Take the columns given by name or by number from 1, and guess the rest.

    `task` is that of the method, if the user named one.
    """
    named = Named.of(_header(table), x, y, label, target, columns)
    if named == Named() and (exported := _as_exported(table, task)):
        return exported
    if named.target is not None:
        _require_numbers(table, named.target)
        if named.axes and not named.has_inputs:
            return _few_with_target(table, named, named.target)
        return _many(table, named, None, named.target)
    at_label = _label(table, named, task)
    declared = _declared_target(table, at_label, task)
    if named.has_inputs:
        if at_label is None and task != "unsupervised":
            return _many(table, named, None, _guess_target(table, named, declared))
        return _many(table, named, at_label, None)
    pair = _pair(table, named, at_label)
    predicts_classes = at_label is not None and task != "regression"
    if named.axes or not (predicts_classes or declared is not None):
        return pair
    inputs, left_out = _usable(table, named, at_label, declared)
    if len(inputs) <= 2 and set(inputs) <= set(pair.inputs):
        for index in pair.inputs:  # with too few good columns, a poor one is better than none
            left_out.pop(table.columns[index].name, None)
        return replace(pair, left_out=left_out)
    return _many(table, named, at_label, declared)


def _header(table: Table) -> Header:
    return Header(table.name, tuple(column.name for column in table.columns))


def _as_exported(table: Table, task: str | None) -> Choice | None:
    """Exported points have the inputs, the results, the source row and, last, any label."""
    names = _header(table).names
    if SOURCE_ROW not in names[-2:]:
        return None
    label = None if names[-1] == SOURCE_ROW else len(names) - 1
    end = min(names.index(name) for name in (*FIRST_RESULTS, SOURCE_ROW) if name in names)
    inputs = tuple(index for index in range(end) if table.columns[index].plottable)
    suits = task != ("classification" if label is None else "regression")
    return Choice(inputs, label) if suits and len(inputs) >= 2 else None


def _require_numbers(table: Table, target: int) -> None:
    column = table.columns[target]
    if not column.plottable:
        raise InputError(
            f"--target is for a column of numbers; to predict {quoted(column.name)}, use --label."
        )


def _many(table: Table, named: Named, label: int | None, target: int | None) -> Choice:
    if named.columns:
        return named.among(named.columns, label, target)
    inputs, left_out = _usable(table, named, label, target)
    return replace(named.among(inputs, label, target), left_out=left_out)


def _usable(
    table: Table, named: Named, label: int | None, target: int | None
) -> tuple[list[int], dict[str, str]]:
    return named.usable(_header(table).names, left_out_of_table(table), label, target)


def _few_with_target(table: Table, named: Named, target: int) -> Choice:
    """--x and --y with no --columns are all that is fitted."""
    inputs = [index for index in named.axes if index != target]
    if not inputs:
        return _pair(table, named, None)
    return Choice((*dict.fromkeys(inputs), target), None)


def _declared_target(table: Table, label: int | None, task: str | None) -> int | None:
    if label is not None or table.target is None or task == "unsupervised":
        return None
    return table.target if table.columns[table.target].plottable else None


def _guess_target(table: Table, named: Named, declared: int | None) -> int | None:
    """--y, or else the declared column, or one named as a target, or the last input."""
    if named.y is not None:
        return named.y
    if declared is not None:
        return declared
    inputs = named.columns or _usable(table, named, None, None)[0]
    others = [index for index in inputs if index != named.x]
    likely = [index for index in others if Role(table, index).name in ("y", "target")]
    return (likely or others)[-1] if others else None


def _free(table: Table, named: Named, axes_needed: int) -> tuple[list[Role], bool]:
    """The columns that a guess may take, and whether the table has predicted classes."""
    count = len(table.columns)
    taken = {named.x, named.y, named.label, *named.columns}
    free = [
        role
        for i in range(count)
        if i not in taken and min(i, count - 1 - i) < _EDGE_COLUMNS
        if not (role := Role(table, i)).is_named_index
    ]
    has_predictions = any(role.predicts_classes for role in free)
    data = [role for role in free if not role.is_result]
    has_enough = sum(role.column.plottable for role in data) >= axes_needed
    return data if has_enough else free, has_predictions


def _label(table: Table, named: Named, task: str | None) -> int | None:
    if named.label is not None or task == "regression":
        return named.label
    insist = task == "classification"
    axes_needed = 0 if named.columns else 2 - len(named.axes)
    free, has_predictions = _free(table, named, axes_needed)
    label = _guess_label(free, axes_needed, insist, has_predictions)
    if label is None and insist:
        if not named.columns:
            _pair(table, named, None)  # too few columns is the first thing to say
        raise InputError(
            f"{table.name} has no column that looks like classes; "
            "name one with --label, or use a regression method."
        )
    return label


def _pair(table: Table, named: Named, label: int | None) -> Choice:
    axes_needed = 2 - len(named.axes)
    free, _ = _free(table, named, axes_needed)
    axes = [role for role in free if role.column.plottable and role.index != label]
    if len(axes) < axes_needed:
        raise InputError(
            f"{table.name} needs two columns of numbers or dates besides any index and label; "
            f"choose --x and --y from {_header(table).listed}."
        )
    return Choice(_guess_axes(axes, named.x, named.y, regression=label is None), label)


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
