"""A fit's statistics, as `kernelviz fit` prints them."""

from dataclasses import replace
from typing import Any, NotRequired, TypedDict, cast

import numpy as np

from kernelviz.analysis.faithfulness import faithfulness, with_plane_found
from kernelviz.analysis.fitting import Fit, FitCache
from kernelviz.errors import InputError
from kernelviz.files import tables
from kernelviz.files.sources import Source
from kernelviz.files.tables.choice import Header
from kernelviz.maths.arrays import Ints
from kernelviz.maths.capabilities import Projection
from kernelviz.scene.columns import UNNAMED, no_label
from kernelviz.scene.points import Category
from kernelviz.scene.scene import Scene


class Figures(TypedDict):
    """What `kernelviz fit` prints. A model may add statistics of its own."""

    points: int
    skipped_rows: int
    columns: dict[str, str | None]
    inputs: list[str]
    classes: dict[str, int]
    scale: str
    kernel: str | None  # None for a model of the user's own
    method: str
    faithful: NotRequired[float]
    left_out: NotRequired[dict[str, str]]
    note: NotRequired[str]
    notes: NotRequired[list[str]]
    train_errors: NotRequired[int]
    train_rmse: NotRequired[float]
    test_errors: NotRequired[int]
    test_rmse: NotRequired[float]
    test_points: NotRequired[int]
    test_skipped_rows: NotRequired[int]
    support_vectors: NotRequired[int]
    outside: NotRequired[int]
    eigenvalues: NotRequired[list[float]]
    w1: NotRequired[float]
    w2: NotRequired[float]
    w3: NotRequired[float]
    equivalent_C: NotRequired[float]
    b: NotRequired[float]
    weight_norm: NotRequired[float]
    margin_width: NotRequired[float]
    slack_sum: NotRequired[float]
    epsilon: NotRequired[float]
    primal_objective: NotRequired[float]
    dual_objective: NotRequired[float]
    objective: NotRequired[float]
    mistakes: NotRequired[int]
    inertia: NotRequired[float]
    rounds: NotRequired[int]
    log_marginal_likelihood: NotRequired[float]


def statistics(source: Source, fits: FitCache, test: tables.Table | None = None) -> Figures:
    scene = with_plane_found(source.scene, fits)
    fitted = fits.fit(scene.problem)
    has_classes = not scene.problem.is_regression and (scene.columns[2] or not source.is_table)
    counts = np.bincount(scene.points.labels, minlength=len(scene.classes)).tolist()
    classes = {c.name: n for c, n in zip(scene.classes, counts, strict=True) if n and has_classes}
    x, y, label = scene.columns
    axes = {"x": x, "y": y} if scene.frame.axes else {"x": None, "y": None}
    rows_with_gaps = len(scene.dataset) - len(scene.records)
    report = {
        "points": len(scene.points),
        "skipped_rows": source.skipped_rows if source.is_table else rows_with_gaps,
        "columns": {**axes, "label": label or None},
        "inputs": [scene.dataset[name].title for name in scene.problem.inputs],
        "classes": classes,
        "scale": scene.scaling.name,
        "kernel": str(scene.kernel) if scene.method.has_kernel else None,
        "method": str(scene.method),
        **fitted.statistics(),
    }
    if not scene.frame.is_whole:
        report["faithful"] = faithfulness(fitted, scene.options.component).share
    if source.left_out:
        report["left_out"] = source.left_out
    if source.note:
        report["note"] = source.note
    if notes := [*source.notes, *([f"{test.name}: {note}" for note in test.notes] if test else [])]:
        report["notes"] = notes
    if isinstance(fitted.model, Projection):
        report["eigenvalues"] = fitted.model.eigenvalues.tolist()
    return cast(Figures, report | (_tested(source, fitted, test) if test else {}))


def _tested(source: Source, fitted: Fit, test: tables.Table) -> dict[str, Any]:
    """The training file's columns, classes and scale, applied to the test file."""
    scene = source.scene
    if scene.method.task == "unsupervised":
        raise InputError(f"{scene.method.name} predicts no label, so --test does not apply.")
    test = test.including(scene.records.names)
    choice = _test_columns(source, fitted, test)
    dataset, skipped_rows = tables.extract(test, choice, every_column=False)
    roles = choice.roles([column.name for column in test.columns])
    records = dataset.with_column(no_label()).records(roles)
    records = replace(records, names=scene.records.names, held_out=np.ones(len(records), bool))
    if fitted.classifies:
        classes = dataset[roles.label].as_classes().classes
        records = replace(records, labels=_as_trained(records.labels, classes, scene, test.name))
    tested = Fit(replace(scene.problem, records=records), fitted.model).statistics()
    found = {name: value for name, value in tested.items() if name.startswith("test")}
    return {"test_points": len(records), "test_skipped_rows": skipped_rows, **found}


def _test_columns(source: Source, fitted: Fit, test: tables.Table) -> tables.Choice:
    """By name, or by position if either file has no header."""
    scene = source.scene
    names = scene.records.names
    header = Header(test.name, tuple(column.name for column in test.columns))
    if not source.is_table and scene.roles.label == UNNAMED and not set(names) <= set(header.names):
        guess = tables.choose_columns(test, task=scene.method.task)  # the points came from no table
        if len(guess.inputs) == len(names):
            return guess
    own = source.table_columns or tuple(column.name for column in scene.dataset.columns)
    unnamed = tuple(f"column {number}" for number in range(1, len(own) + 1))
    if len(own) == len(header.names) and unnamed in (own, header.names):
        header = Header(test.name, own)
    inputs = tuple(header.find_name(name) for name in names)
    if not fitted.classifies:
        return tables.Choice(inputs, None)
    if scene.roles.label == UNNAMED:
        columns = ",".join(str(index + 1) for index in inputs)
        return tables.choose_columns(test, columns=columns, task="classification")
    return tables.Choice(inputs, header.find_name(scene.roles.label))


def _as_trained(labels: Ints, classes: tuple[Category, ...], trained: Scene, file: str) -> Ints:
    """Classes are matched by name. One that is new gets a number that is never predicted."""
    known = {category.name: index for index, category in enumerate(trained.classes)}
    numbers = np.array([known.get(category.name, len(known)) for category in classes])
    if (numbers[labels] == len(known)).all():
        raise InputError(f"{file} has none of the classes {', '.join(known)}.")
    return np.asarray(numbers[labels])
