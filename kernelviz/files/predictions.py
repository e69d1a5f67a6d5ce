"""A fit's answers at new inputs, in the file's units and the user's own labels."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kernelviz.analysis.fitting import Fit, fit
from kernelviz.analysis.outcomes import outcomes
from kernelviz.errors import InputError
from kernelviz.files import tables
from kernelviz.files.memory import usual_names
from kernelviz.files.report import prediction_columns, write_columns
from kernelviz.files.sources import Source
from kernelviz.files.tables.cells import as_name, lacks_class, lacks_value, listed
from kernelviz.files.tables.choice import Header
from kernelviz.files.tables.converting import as_numbers
from kernelviz.files.tables.table import Column
from kernelviz.maths.arrays import Floats
from kernelviz.maths.capabilities import Bayesian, Probabilistic
from kernelviz.maths.models import Classifier
from kernelviz.maths.notation import counted
from kernelviz.maths.own.models import OwnClassifier
from kernelviz.scene.own_method import OwnMethod
from kernelviz.scene.scene import Scene
from kernelviz.scene.times import as_written

CURVE_PLACES = 501  # a round step across the view, and about one for each pixel or two
WHOLE_NUMBER = re.compile(r"-?(0|[1-9]\d{0,17})")  # short enough for 64 bits
DECIMAL_NUMBER = re.compile(r"-?\d{1,15}(\.\d+)?(e[+-]\d+)?")


def class_labels(source: Source) -> NDArray[Any]:
    """Each class as the value that it was given as or, if read from a file, that it spells.

    A class that has no points has no say in the type, and holds another's value.
    """
    scene = source.scene
    used = np.unique(scene.records.labels)
    names = [scene.classes[index].name for index in used]
    keys = [(scene.roles.label, name) for name in names]
    if all(key in source.given_labels for key in keys):
        values = _array_of([source.given_labels[key] for key in keys])
    else:
        values = _spelled(names)
    labels = np.resize(values, len(scene.classes))
    labels[used] = values
    return labels


def predict(source: Source, fitted: Fit, rows: Floats, frame: Any = None) -> NDArray[Any]:
    """Labels or targets. At a true tie, the first of the tied labels."""
    model = fitted.model
    if isinstance(model, OwnClassifier):
        return model_labels(source, fitted)[model.of_rows(rows, model.caller.held_in(frame))]
    if fitted.problem.is_regression:
        return fitted.predict(rows, frame)
    answers = model.predict(fitted.problem.scaled(rows))
    return class_labels(source).take(answers) if fitted.classifies else answers


def model_labels(source: Source, fitted: Fit) -> NDArray[Any]:
    """Those that it can predict, in its order."""
    model = fitted.model
    if not isinstance(model, Classifier):
        raise InputError(f"{fitted.problem.method.title} predicts no classes.")
    if isinstance(model, OwnClassifier):
        return _array_of(model.labels)
    return class_labels(source).take(model.classes) if fitted.classifies else model.classes


def _array_of(values: Sequence[object]) -> NDArray[Any]:
    kinds = set(map(type, values))
    is_plain = len(kinds) == 1 and isinstance(values[0], str | int | float | np.generic)
    return np.array(values) if is_plain else np.fromiter(values, object)


def _spelled(names: list[str]) -> NDArray[Any]:
    """As pandas and Polars would read the column."""
    if all(map(WHOLE_NUMBER.fullmatch, names)):
        values = np.array(names).astype(np.int64)
    elif all(map(DECIMAL_NUMBER.fullmatch, names)):
        values = np.array(names).astype(float)
    elif {name.lower() for name in names} <= {"true", "false"}:
        values = np.array([name.lower() == "true" for name in names])
    else:
        values = np.array(names)
    return values if len(np.unique(values)) == len(names) else np.array(names)


def standard_deviations(fitted: Fit, rows: Floats) -> Floats:
    """Of the function itself, without the noise, in the target's units."""
    if not isinstance(fitted.model, Bayesian):
        raise InputError(f"{fitted.problem.method.title} gives no standard deviation: use gp.")
    return fitted.model.std(fitted.problem.scaled(rows)) * fitted.problem.target_scale.spread


def probabilities(fitted: Fit, rows: Floats, frame: Any = None) -> Floats:
    """A column for each of the model's classes. `frame` is as for `Fit.predict`."""
    model = fitted.model
    if not isinstance(model, Probabilistic):
        raise InputError(
            f"{fitted.problem.method.title} gives no probabilities: use logistic or gp_classifier."
        )
    if isinstance(model, OwnClassifier):
        return model.scores_of_rows(rows, model.caller.held_in(frame))
    return model.predict_proba(fitted.problem.scaled(rows))


def require_no_held_columns(scene: Scene, table: tables.Table) -> None:
    """A user's model takes its categories only from a frame, in their own types."""
    if isinstance(scene.method, OwnMethod):
        for column in table.columns:
            if column.name in scene.method.binding.caller.usual:
                raise InputError(
                    f"{scene.method} reads “{column.name}” as it is in a DataFrame: "
                    "pass one to scene.predict."
                )


def read_more_rows(source: Source, path: Path) -> tables.Table:
    """A table like the source's. If neither is Unicode, they are taken to share an encoding."""
    table = tables.read_table(path)
    encoding = source.table_file.encoding if source.table_file else None
    if table.encoding and encoding and table.encoding != encoding:
        return tables.read_table(path, encoding=encoding)
    return table


def input_rows(source: Source, table: tables.Table, has_names: bool = True) -> Floats:
    """The scene's inputs in another table, with NaN where one is missing."""
    inputs = source.scene.problem.inputs
    table = table.including(inputs)
    header = Header(table.name, table.names)
    are_both_named = not (_lacks_header(header.names) or _lacks_names(source))
    if has_names and (are_both_named or set(inputs) <= set(header.names)):
        indexes = [header.find_name(name) for name in inputs]
    else:
        indexes = _positions(source, header)
    return np.column_stack([as_numbers(table, table.columns[index]).values for index in indexes])


def _own_columns(source: Source) -> tuple[str, ...]:
    named = tuple(column.name for column in source.scene.dataset.named_columns)
    return source.table_columns or named


def _lacks_header(names: tuple[str, ...]) -> bool:
    return names == tuple(f"column {number}" for number in range(1, len(names) + 1))


def _lacks_names(source: Source) -> bool:
    """Whether its points were drawn, or came from an array or a file with no header."""
    own = _own_columns(source)
    is_array = own[:2] == usual_names(2)
    return is_array or _lacks_header(own) or not source.scene.is_from_table


def _positions(source: Source, header: Header) -> list[int]:
    """Columns without names are the inputs, or else the source's columns, with or without y."""
    scene = source.scene
    inputs = scene.problem.inputs
    own = _own_columns(source)
    answer = scene.roles.target if scene.problem.is_regression else scene.roles.label
    offered = tuple(name for name in own if name != answer)
    for layout in (inputs, offered, own):
        if len(layout) == len(header.names):
            return [layout.index(name) for name in inputs]
    raise InputError(
        f"{header.file} has {counted(len(header.names), 'column')} where the model has "
        f"{counted(len(inputs), 'input')}: {listed(inputs)}."
    )


def write_predictions(source: Source, inputs: Path, scene: Scene, path: Path) -> None:
    """The table at `inputs`, and beside it the model's answers. A row with a gap gets none."""
    table = read_more_rows(source, inputs)
    require_no_held_columns(scene, table)
    own = [(column.name, _copied(column)) for column in table.columns]
    _write(scene, own, input_rows(replace(source, scene=scene), table), path)


def _copied(column: Column) -> NDArray[Any]:
    """A gap is left empty, since "NA" would be written as text."""
    is_gap = lacks_value if column.plottable else lacks_class
    return np.array(["" if is_gap(cell) else as_name(cell) for cell in column], object)


def write_curve(scene: Scene, path: Path) -> None:
    """A regression's curve at even steps across the view."""
    xs = np.linspace(scene.view.left, scene.view.right, CURVE_PLACES)
    rows = scene.problem.rows_at(np.column_stack([xs, np.zeros_like(xs)]))
    inputs = [scene.dataset[name] for name in scene.problem.inputs]
    own = [
        (column.title, as_written(values, column.kind))
        for column, values in zip(inputs, rows.T, strict=True)
    ]
    _write(scene, own, rows, path)


def _write(scene: Scene, own: list[tuple[str, NDArray[Any]]], rows: Floats, path: Path) -> None:
    is_whole = ~np.isnan(rows).any(axis=1)
    if not is_whole.any():
        raise InputError("No row has a value in every input.")
    columns = list(own)
    for name, values in _answers(scene, rows[is_whole]).items():
        cells = np.full(len(rows), "", object)
        cells[is_whole] = values
        columns.append((name, cells))
    write_columns(columns, path)


def _answers(scene: Scene, rows: Floats) -> dict[str, NDArray[Any]]:
    fitted = fit(scene.problem)
    model = fitted.model
    answers = prediction_columns(scene, fitted.predict(rows))
    if isinstance(model, Bayesian):
        answers["std"] = standard_deviations(fitted, rows)
    if isinstance(model, Probabilistic):
        known = outcomes(scene.method, scene.classes)
        labels = fitted.scene_labels(np.arange(len(model.classes)))
        for label, values in zip(labels, probabilities(fitted, rows).T, strict=True):
            answers[f"p({known[label].name})"] = values
    return answers
