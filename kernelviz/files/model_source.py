"""Which of a table's columns a user's fitted model is shown on: those that it was fitted to."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.dtypes import StringDType

from kernelviz.errors import InputError
from kernelviz.files.sources import OpenOptions, Source, column_list, open_source
from kernelviz.files.tables import Column, Table
from kernelviz.files.tables.choice import ALL, Header
from kernelviz.files.tables.inputs import EMPTY, TEXT, left_out_of_table
from kernelviz.maths.own.traits import columns_of, labels_of, name_of, task_of
from kernelviz.scene.columns import unique_names
from kernelviz.scene.edits import USUAL_METHODS
from kernelviz.scene.own_model import meaning, with_own_model
from kernelviz.scene.row_edits import class_name

SAMPLED_LABELS = 200


def options_for(model: Any, options: OpenOptions) -> OpenOptions:
    if options.kernel is not None or options.method is not None:
        raise InputError("A fitted model stands in place of kernel and method: leave those out.")
    task = task_of(model)
    # Until the model takes its place, a method of the same task says what part each column plays.
    return replace(options, method=USUAL_METHODS[task] if task else None)


def open_table_for(model: Any, table: Table, options: OpenOptions) -> Source:
    """The axes only say where the plane lies, since the model needs all of its columns."""
    named = _answer_index(table, options)
    others = [column for index, column in enumerate(table.columns) if index != named]
    read = _columns_read(model, others)
    if named is None and read:
        spare = [column for column in others if column not in read]
        table, options = _with_answer(model, table, spare, options)
    if options.columns is None:
        reasons = left_out_of_table(table)
        inputs = [column.name for column in read if reasons.get(column.name) not in (TEXT, EMPTY)]
        options = replace(options, columns=column_list(inputs) or ALL)
    return open_source(table, options)


def with_model(source: Source, model: Any, frame: Any, plane: str | None) -> Source:
    scene = with_own_model(source.scene, model, frame)
    source = replace(source, scene=scene, unused_label="", lesson=None)
    return open_source(source, OpenOptions(plane=plane))  # the model may have narrowed the inputs


def _answer_index(table: Table, options: OpenOptions) -> int | None:
    name = options.label or options.target
    header = Header(table.name, table.names)
    return None if name is None else header.find(name)


def _columns_read(model: Any, columns: list[Column]) -> list[Column]:
    """By name, or all the numbers if they are as many as it takes. Empty if that is not known."""
    if names := columns_of(model):
        by_name = {column.name: column for column in columns}
        return [by_name[name] for name in names if name in by_name]
    numeric = [column for column in columns if column.plottable]
    for inputs in (numeric, [column for column in numeric if not _holds_labels(column, model)]):
        if len(inputs) == getattr(model, "n_features_in_", None):
            return inputs
    return []


def _with_answer(
    model: Any, table: Table, spare: list[Column], options: OpenOptions
) -> tuple[Table, OpenOptions]:
    """With the label or target named, from among the columns that the model does not read."""
    if options.task == "regression":
        reasons = left_out_of_table(table)
        targets = [column.name for column in spare if column.name not in reasons]
        if len(targets) != 1:
            raise InputError(
                f"{name_of(model)} is a regression: give its target as y, or name it with target=."
            )
        return table, replace(options, target=targets[0])
    if options.task is None and spare:  # it does not say what it is, so the table decides
        return table, options
    fitting = [column.name for column in spare if _holds_labels(column, model)]
    if options.task == "classification" and fitting:
        if len(fitting) > 1:
            raise InputError(
                f"Both “{fitting[0]}” and “{fitting[1]}” could be what {name_of(model)} predicts: "
                "name the column with label=."
            )
        return table, replace(options, label=fitting[0])
    name = unique_names([*table.names, "class"])[-1]
    unlabelled = Column(name, np.full(table.rows, "points", StringDType()))
    return replace(table, columns=(*table.columns, unlabelled)), replace(options, label=name)


def _holds_labels(column: Column, model: Any) -> bool:
    labels = {meaning(class_name(label)) for label in labels_of(model) or ()}
    cells = set(map(meaning, column.sample(SAMPLED_LABELS))) if labels else set()
    return len(cells) > 1 and cells <= labels
