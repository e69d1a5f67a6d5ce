"""A fit's numbers for other programs: JSON statistics and CSV tables."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from kernelviz.analysis.fitting import Fit, fit
from kernelviz.analysis.outcomes import outcomes
from kernelviz.errors import InputError
from kernelviz.files import tables
from kernelviz.files.sources import Source, from_table
from kernelviz.maths.arrays import Ints
from kernelviz.maths.capabilities import Projection
from kernelviz.maths.interrupt import chunks
from kernelviz.scene.scene import Scene

Names = tuple[str | None, str | None, str | None]
MAX_GRAM = 2500  # points; the file is then over 100 MB


def statistics(source: Source, test: tables.Table | None = None) -> dict[str, Any]:
    """What `kernelviz fit` prints."""
    scene = source.scene
    fitted = fit(scene.problem)
    has_classes = not scene.problem.is_regression and (scene.columns[2] or not source.is_table)
    counts = np.bincount(scene.points.labels, minlength=len(scene.classes)).tolist()
    classes = {c.name: n for c, n in zip(scene.classes, counts, strict=True) if n and has_classes}
    x, y, label = scene.columns
    report = {
        "points": len(scene.points),
        "skipped_rows": source.skipped_rows,
        "columns": {"x": x, "y": y, "label": label or None},
        "classes": classes,
        "scale": scene.scaling.name,
        "kernel": str(scene.kernel),
        "method": str(scene.method),
        **fitted.statistics(),
    }
    if source.note:
        report["note"] = source.note
    if isinstance(fitted.model, Projection):
        report["eigenvalues"] = fitted.model.eigenvalues.tolist()
    return report | (_tested(source, fitted, test) if test else {})


def _tested(source: Source, fitted: Fit, test: tables.Table) -> dict[str, Any]:
    """The training file's columns, classes and scale, applied to the test file."""
    scene = source.scene
    if scene.method.task == "unsupervised":
        raise InputError(f"{scene.method.name} predicts no label, so --test does not apply.")
    x, y, label = scene.columns
    names: Names = (x, y, label or None) if source.is_table or label else (None, None, None)
    if source.is_table and not {x, y} <= {column.name for column in test.columns}:
        names = _by_position(names, source.table_columns, test)
    choice = tables.choose_columns(test, *names, labelled=fitted.classifies)
    read = from_table(test, choice, Scene(), "none", every_column=False)
    records = replace(
        read.scene.records,
        names=scene.records.names,
        held_out=np.ones(len(read.scene.records), bool),
    )
    if fitted.classifies:
        records = replace(records, labels=_labels_as_trained(read, scene))
    tested = Fit(replace(scene.problem, records=records), fitted.model).statistics()
    found = {name: value for name, value in tested.items() if name.startswith("test")}
    return {"test_points": len(records), "test_skipped_rows": read.skipped_rows, **found}


def _labels_as_trained(test: Source, trained: Scene) -> Ints:
    """Classes are matched by name. One that is new gets a number that is never predicted."""
    known = {category.name: index for index, category in enumerate(trained.classes)}
    numbers = np.array([known.get(category.name, len(known)) for category in test.scene.classes])
    labels = numbers[test.scene.records.labels]
    if (labels == len(known)).all():
        raise InputError(f"{test.title} has none of the classes {', '.join(known)}.")
    return labels


def _by_position(names: Names, own: tuple[str, ...], test: tables.Table) -> Names:
    """If either file has no header, the same column numbers stand for the names."""
    other = tuple(column.name for column in test.columns)
    unnamed = tuple(f"column {number}" for number in range(1, len(own) + 1))
    if len(own) != len(other) or unnamed not in (own, other):
        return names
    x, y, label = (name and str(own.index(name) + 1) for name in names)
    return x, y, label


def write_points(scene: Scene, path: Path) -> None:
    """The points and, if the model can be fitted, what it says of each."""
    points = scene.points
    x, y, label = scene.columns
    names = np.array([category.name for category in scene.classes], dtype=object)
    columns: list[tuple[str, Any]] = [(x, points.xy[:, 0]), (y, points.xy[:, 1])]
    with suppress(InputError):
        fitted = fit(scene.problem)
        if isinstance(fitted.model, Projection):
            columns += [(f"component {j}", z) for j, z in enumerate(fitted.predictions.T, 1)]
        elif scene.problem.is_regression:
            columns.append(("predicted", fitted.predictions))
        else:
            known = outcomes(scene.method, scene.classes)
            words = np.array([*(outcome.name for outcome in known), "tie"], dtype=object)
            columns.append(("predicted", words[fitted.predictions.astype(int)]))
    if points.held_out.any():
        columns.append(("split", np.where(points.held_out, "test", "train")))
    if not scene.problem.is_regression:  # last, where a reader looks for the label
        columns.append((label or "class", names[points.labels]))
    rows = zip(*(values.tolist() for _, values in columns), strict=True)
    tables.write_csv(path, [name for name, _ in columns], rows)


def write_gram(scene: Scene, path: Path) -> None:
    """Rows and columns are the training points, numbered as in the points table."""
    X = scene.problem.X
    if not 0 < len(X) <= MAX_GRAM:
        raise InputError(f"A Gram matrix is written for 1 to {MAX_GRAM:,} points, not {len(X):,}.")

    def rows() -> Iterator[list[float]]:
        for some in chunks(len(X), len(X)):
            yield from scene.kernel.gram(X[some], X).tolist()

    tables.write_csv(path, [f"point {n + 1}" for n in scene.problem.training], rows())
