"""Which of a table's columns are the inputs, and which is the label or the target."""

from dataclasses import replace
from itertools import chain, islice

from kernelviz.errors import InputError
from kernelviz.files.tables import roles
from kernelviz.files.tables.cells import quoted
from kernelviz.files.tables.choice import Choice, Header, Named
from kernelviz.files.tables.inputs import (
    CONSTANT,
    EMPTY,
    IDENTIFIER,
    is_bookkeeping,
    is_index_name,
    left_out_of_table,
    reason_in_table,
)
from kernelviz.files.tables.table import SOURCE_ROW, Column, Table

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
    if named.axes or (at_label is not None and task == "regression"):
        return pair
    if at_label is None and declared is None:
        return replace(pair, notes=_unused_columns(table, pair, task))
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
    likely = roles.named_target(table, others)
    return others[-1] if likely is None and others else likely


def _free(table: Table, named: Named) -> list[int]:
    """The columns that a guess may take."""
    count = len(table.columns)
    taken = {named.x, named.y, named.label, *named.columns}
    return [
        index
        for index in range(count)
        if index not in taken
        if min(index, count - 1 - index) < _EDGE_COLUMNS or index == table.target
    ]


def _label(table: Table, named: Named, task: str | None) -> int | None:
    if named.label is not None or task == "regression":
        return named.label
    free = spare = _free(table, named)
    if not named.columns and len(_plottable(table, free)) <= 2 - len(named.axes):
        spare = [index for index in free if not table.columns[index].plottable]
    label = roles.find_label(table, free, spare)
    if label is None and task == "classification":
        label = roles.any_label(table, spare)
        if label is None:
            if not named.columns:
                _pair(table, named, None)  # too few columns is the first thing to say
            raise InputError(
                f"{table.name} has no column that looks like classes; "
                "name one with --label, or use a regression method."
            )
    return label


def _plottable(table: Table, among: list[int]) -> list[int]:
    """The columns of numbers, dates or times, less those that are plainly row numbers."""

    def is_index(column: Column) -> bool:
        is_named = is_index_name(column.name) or (column.name == "column 1" and table.has_header)
        return is_named and reason_in_table(table, column) == IDENTIFIER

    return [i for i in among if table.columns[i].plottable and not is_index(table.columns[i])]


def _pair(table: Table, named: Named, label: int | None) -> Choice:
    """Two axes: those named x and y or target, or else the first that would be inputs."""
    free = [index for index in _plottable(table, _free(table, named)) if index != label]
    if len(free) < 2 - len(named.axes):
        raise InputError(
            f"{table.name} needs two columns of numbers or dates besides any index and label; "
            f"choose --x and --y from {_header(table).listed}."
        )
    x, y = named.x, named.y
    if y is None and label is None:
        y = table.target if table.target in free else roles.named_target(table, free)
    if y is None:
        y = next(iter(roles.named(table, free, ["y"])), None)
    if x is None:
        times = (i for i in free if table.columns[i].kind != "numbers" and not _flaw(table, i))
        x = next((i for i in chain(roles.named(table, free, ["x"]), times) if i != y), None)
    best = _best(table, [index for index in free if index not in (x, y)], [x, y].count(None))
    return Choice((best.pop(0) if x is None else x, best.pop(0) if y is None else y), label)


def _best(table: Table, free: list[int], count: int) -> list[int]:
    """The first columns of numbers with no flaw, or else those with the least."""
    sound = (i for i in free if table.columns[i].kind == "numbers" and not _flaw(table, i))
    best = list(islice(sound, count))
    if len(best) < count:
        best = sorted(free, key=lambda index: _flaw(table, index))[:count]
    return sorted(best, key=lambda index: (table.columns[index].kind == "numbers", index))


def _flaw(table: Table, index: int) -> int:
    """How poor an axis a column is, from 0. Gaps cost a curve nothing but their own rows."""
    column = table.columns[index]
    reason = reason_in_table(table, column)
    if reason in ("", EMPTY):
        return int(roles.is_calendar_part(column))
    return 3 if reason == CONSTANT else 2


def _unused_columns(table: Table, curve: Choice, task: str | None) -> tuple[str, ...]:
    """Notes for a curve that leaves columns aside, since one may be what was to be predicted."""
    others = [
        index
        for index in _free(table, Named(columns=curve.inputs))
        if not is_bookkeeping(table, table.columns[index])
    ]
    notes = []
    if task != "unsupervised" and any(table.columns[index].plottable for index in others):
        x, y = (quoted(table.columns[index].name) for index in curve.inputs)
        notes.append(f"Fitted only {y} against {x}; --target fits every column.")
    classes = [table.columns[i].name for i in others if roles.can_be_classes(table, i)]
    if classes and task != "regression":
        notes.append(f"Took no label, though {quoted(classes[-1])} could be one; --label names it.")
    return tuple(notes)
