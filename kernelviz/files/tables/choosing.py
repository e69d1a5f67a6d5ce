"""Which of a table's columns are the inputs, and which is the label or the target."""

from dataclasses import replace

from kernelviz.errors import InputError
from kernelviz.files.tables import roles
from kernelviz.files.tables.cells import listed, quoted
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
from kernelviz.files.tables.table import SOURCE_ROW, Column, Table, has_header

FIRST_RESULTS = ("predicted", "component 1", "split")  # what may follow an export's inputs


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
    named = Named.of(Header(table.name, table.names), x, y, label, target, columns)
    if named == Named() and (exported := _as_exported(table, task)):
        return exported
    if named.target is not None:
        return _with_target(table, named, named.target)
    at_label = _label(table, named, task)
    is_regression = at_label is None and task != "unsupervised"
    declared = table.target if is_regression else None
    if declared is not None and not table.columns[declared].plottable:
        declared = None
    if named.has_inputs:
        at_target = _guess_target(table, named, declared) if is_regression else None
        return _many(table, named, at_label, at_target)
    if named.axes or (at_label is not None and task == "regression"):
        return _pair(table, named, at_label)
    if at_label is None and declared is None:
        curve = _pair(table, named, None)
        return replace(curve, notes=_unused_columns(table, curve, task))
    inputs, left_out = named.usable(table.names, left_out_of_table(table), at_label, declared)
    if len(inputs) <= 2 and set(inputs) <= set((pair := _pair(table, named, at_label)).inputs):
        for index in pair.inputs:  # with too few good columns, a poor one is better than none
            left_out.pop(table.names[index], None)
        return replace(pair, left_out=left_out)
    return replace(named.among(inputs, at_label, declared), left_out=left_out)


def _as_exported(table: Table, task: str | None) -> Choice | None:
    """Exported points have the inputs, the results, the source row and, last, any label."""
    names = table.names
    if SOURCE_ROW not in names[-2:]:
        return None
    label = None if names[-1] == SOURCE_ROW else len(names) - 1
    end = min(names.index(name) for name in (*FIRST_RESULTS, SOURCE_ROW) if name in names)
    inputs = tuple(index for index in range(end) if table.columns[index].plottable)
    suits = task != ("classification" if label is None else "regression")
    return Choice(inputs, label) if suits and len(inputs) >= 2 else None


def _with_target(table: Table, named: Named, target: int) -> Choice:
    if not table.columns[target].plottable:
        name = quoted(table.names[target])
        raise InputError(f"--target is for a column of numbers; to predict {name}, use --label.")
    if named.has_inputs or not named.axes:
        return _many(table, named, None, target)
    inputs = dict.fromkeys(index for index in named.axes if index != target)
    return Choice((*inputs, target), None) if inputs else _pair(table, named, None)


def _many(table: Table, named: Named, label: int | None, target: int | None) -> Choice:
    if named.columns:
        return named.among(named.columns, label, target)
    inputs, left_out = named.usable(table.names, left_out_of_table(table), label, target)
    return replace(named.among(inputs, label, target), left_out=left_out)


def _guess_target(table: Table, named: Named, declared: int | None) -> int | None:
    """--y, or else the declared column, or one named as a target, or the last input."""
    if named.y is not None or declared is not None:
        return declared if named.y is None else named.y
    inputs = named.columns or named.usable(table.names, left_out_of_table(table), None, None)[0]
    others = [index for index in inputs if index != named.x]
    likely = roles.named_target(table, others)
    return others[-1] if likely is None and others else likely


def _free(table: Table, named: Named) -> list[int]:
    """The columns that a guess may take."""
    taken = {named.x, named.y, named.label, *named.columns}
    return [index for index in range(len(table.columns)) if index not in taken]


def _label(table: Table, named: Named, task: str | None) -> int | None:
    if named.label is not None or task == "regression":
        return named.label
    free = spare = _free(table, named)
    if not named.columns and len(_plottable(table, free)) <= 2 - len(named.axes):
        spare = [index for index in free if not table.columns[index].plottable]
    label = roles.find_label(table, free, spare)
    if label is not None or task != "classification":
        return label
    if (label := roles.any_label(table, spare)) is not None:
        return label
    if not named.columns:
        _pair(table, named, None)  # too few columns is the first thing to say
    raise InputError(
        f"{table.name} has no column that looks like classes; "
        "name one with --label, or use a regression method."
    )


def _plottable(table: Table, among: list[int]) -> list[int]:
    """The columns of numbers, dates or times, less those that are plainly row numbers."""

    def is_index(column: Column) -> bool:
        is_corner = column.name == "column 1" and has_header(table.names)
        is_named = is_corner or is_index_name(column.name)
        return is_named and reason_in_table(table, column) == IDENTIFIER

    return [i for i in among if table.columns[i].plottable and not is_index(table.columns[i])]


def _pair(table: Table, named: Named, label: int | None) -> Choice:
    """Two axes: those named x and y or target, or else the first with the least flaw."""
    x, y = named.x, named.y
    if x is not None and y is not None:
        return Choice((x, y), label)
    free = [index for index in _plottable(table, _free(table, named)) if index != label]
    if len(free) < 2 - len(named.axes):
        raise InputError(
            f"{table.name} needs two columns of numbers or dates besides any index and label; "
            f"choose --x and --y from {listed(table.names)}."
        )
    if y is None and label is None:
        y = table.target if table.target in free else roles.named_target(table, free)
    if y is None:
        y = next(iter(roles.named(table, free, ["y"])), None)
    ranks = {index: _rank(table, table.columns[index]) for index in free if index != y}
    if x is None:
        times = [index for index, (flaw, is_time) in ranks.items() if is_time and not flaw]
        x = next(iter(roles.named(table, list(ranks), ["x"]) + times), None)
    ranked = [index for index in sorted(ranks, key=ranks.__getitem__) if index != x]
    best = sorted(ranked[: [x, y].count(None)], key=lambda index: (not ranks[index][1], index))
    return Choice((best[0] if x is None else x, best[-1] if y is None else y), label)


def _rank(table: Table, column: Column) -> tuple[int, bool]:
    """How poor an axis it is, from 0, and whether it is a date or time."""
    flaws = {"": 0, EMPTY: 0, CONSTANT: 3}  # gaps cost a curve nothing but their own rows
    flaw = flaws.get(reason_in_table(table, column), 2) or int(roles.is_calendar_part(column))
    return flaw, column.kind != "numbers"


def _unused_columns(table: Table, curve: Choice, task: str | None) -> tuple[str, ...]:
    """Notes for a curve that leaves columns aside, since one may be what was to be predicted."""
    free = _free(table, Named(columns=curve.inputs))
    others = [index for index in free if not is_bookkeeping(table, table.columns[index])]
    has_more = any(table.columns[index].plottable for index in others)
    classes = [table.names[index] for index in others if roles.can_be_classes(table, index)]
    x, y = (quoted(table.names[index]) for index in curve.inputs)
    notes = []
    if has_more and task == "unsupervised":
        notes.append(f"Fitted only {x} and {y}; --columns all fits every column.")
    elif has_more or (classes and task is None):
        advice = "; --target fits every column" if has_more else ""
        notes.append(f"Fitted only a curve of {y} against {x}{advice}.")
    if classes and task != "regression":
        names = " or ".join(map(quoted, classes[:3]))
        notes.append(
            f"Took no label, though {names} could be one; to classify, name it with --label."
        )
    return tuple(notes)
