"""From X and y in Python to a Scene, by way of the table that a file would have been."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from kernelviz.errors import InputError
from kernelviz.files.memory import Given, Series, given_columns
from kernelviz.files.sources import OpenOptions, Source, column_list, open_source
from kernelviz.files.tables import Table, TooManyPoints
from kernelviz.maths.notation import counted
from kernelviz.scene.columns import unique_names
from kernelviz.scene.limits import MAX_CELLS, MAX_CLASSES, MAX_POINTS
from kernelviz.scene.points import categories
from kernelviz.scene.row_edits import class_name

Opener = Callable[[Table, OpenOptions], Source]


def open_in_memory(
    X: Given, y: object, options: OpenOptions, opener: Opener = open_source
) -> Source:
    try:
        source = _open(X, y, options, opener)
    except TooManyPoints:
        raise InputError(
            f"A scene holds at most {MAX_POINTS:,} points and {MAX_CELLS:,} values, and X has "
            f"{counted(X.rows, 'row')} of {counted(len(X.columns), 'column')}: pass fewer."
        ) from None
    if not X.has_names and len(X.columns) <= 2:  # as if they had been drawn
        source = replace(source, table_columns=())
    return replace(source, title="Untitled")


def _open(X: Given, y: object, options: OpenOptions, opener: Opener) -> Source:
    if X.rows == 0:
        raise InputError("X has no rows.")
    names_answer = options.label is not None or options.target is not None
    if y is not None and names_answer:
        raise InputError("Give y, or name one of the columns as the label or target, not both.")
    if y is None and (X.has_names or names_answer or options.task == "regression"):
        return _open_whole(X, options, opener)
    if y is None:  # a bare array is points, and no column of it is guessed to be their label
        y = np.full(X.rows, "points" if options.task == "unsupervised" else "A")
    return _open_with_answers(X, _answers(y, X.rows), options, opener)


def _open_whole(X: Given, options: OpenOptions, opener: Opener) -> Source:
    """The table holds its own label or target."""
    table = X.table()
    source = opener(table, options)
    scene = source.scene
    names = [column.name for column in table.columns]
    if scene.roles.label not in names:
        return source
    given = X.columns[names.index(scene.roles.label)]
    codes, first_points = np.unique(scene.records.labels, return_index=True)
    rows = scene.records.ids[first_points] - 1
    values = given.known[np.cumsum(given.is_known)[rows] - 1]
    keys = [(scene.roles.label, scene.classes[code].name) for code in codes]
    return replace(source, given_labels=dict(zip(keys, values, strict=True)))


def _answers(y: object, rows: int) -> Series:
    if isinstance(y, str):
        raise InputError(f"y holds a value for each row. To name a column, write label={y!r}.")
    given = given_columns(y, "y")
    shape = given.rows, len(given.columns)
    if shape != (rows, 1):
        raise InputError(f"y must hold one value for each of {rows:,} rows, not {shape}.")
    return given.columns[0] if given.has_names else given.columns[0]._replace(name="")


def _open_with_answers(X: Given, y: Series, options: OpenOptions, opener: Opener) -> Source:
    """Every column of X is offered as an input, and y comes last."""
    X = X._replace(columns=[column for column in X.columns if not _is_same(column, y)])
    if not X.columns:
        raise InputError("X has no column besides y.")
    X = X.with_truth_as_numbers()
    if len(X.columns) == 1 and not y.is_numeric:
        raise InputError("With one column, X is the input of a regression: give numbers as y.")
    if not (options.columns or options.x or options.y) and _is_too_narrow_to_spare(X):
        options = replace(options, columns=column_list(column.name for column in X.columns))
    if not _is_target(y, len(X.columns), options.task):
        return _open_with_labels(X, y, options, opener)
    if options.task == "unsupervised":  # which has no use for a target
        return opener(X.table(), replace(options, columns=options.columns or "all"))
    table = _joined(X, y._replace(name=y.name or "t").with_truth_as_numbers())
    return opener(table, replace(options, target=table.columns[-1].name))


def _is_same(column: Series, y: Series) -> bool:
    """Whether y was taken from this column, which then must not be an input too."""
    return column.name == y.name and np.array_equal(column.known, y.known)


def _is_too_narrow_to_spare(X: Given) -> bool:
    """One or two bare columns are the axes, even if one counts 1, 2, 3 or is constant."""
    return not X.has_names and len(X.columns) <= 2


def _is_target(y: Series, width: int, task: str | None) -> bool:
    """Numbers are a target if the method is a regression, or if they could hardly be classes."""
    if task == "regression" or width == 1:
        return True
    if task == "classification" or not y.is_numeric:
        return False
    distinct = np.unique(y.known[np.isfinite(y.known)])
    has_fractions = bool((distinct % 1).any())
    return len(distinct) > MAX_CLASSES or (has_fractions and 2 * len(distinct) > len(y.known))


def _joined(X: Given, y: Series) -> Table:
    return X._replace(columns=[*X.columns, y]).table()


def _open_with_labels(X: Given, y: Series, options: OpenOptions, opener: Opener) -> Source:
    """The table gets the classes' numbers, so that no label is taken for a gap or a misspelling."""
    try:
        labels, codes = np.unique(y.known, return_inverse=True)
    except TypeError:
        raise InputError("The labels cannot be sorted: make them all text or numbers.") from None
    classes = categories(*unique_names(map(class_name, labels)))
    table = _joined(X, Series(y.name or "class", codes, y.is_known))
    name = table.columns[-1].name
    source = opener(table, replace(options, label=name))
    scene = source.scene
    numbers = tuple(labels.astype(float).tolist()) if y.is_numeric else ()
    column = replace(scene.dataset[name].as_classes(), classes=classes, numbers=numbers)
    return replace(
        source,
        scene=replace(scene, dataset=scene.dataset.with_column(column)),
        given_labels={(name, c.name): label for c, label in zip(classes, labels, strict=True)},
    )
