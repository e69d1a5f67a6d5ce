"""A fit's numbers for other programs: JSON figures and CSV tables."""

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
from kernelviz.files.sources import Source
from kernelviz.maths.capabilities import Projection
from kernelviz.maths.interrupt import chunks
from kernelviz.scene.points import Points
from kernelviz.scene.scene import Scene

Names = tuple[str | None, str | None, str | None]
MAX_GRAM = 2500  # points; the file is then over 100 MB


def figures(source: Source, test: tables.Table | None = None) -> dict[str, Any]:
    """What `kernelviz fit` prints."""
    scene, fitted = source.scene, fit(source.scene.problem)
    has_classes = not scene.problem.is_regression and (scene.columns[2] or not source.table)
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
        **fitted.figures(),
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
    names: Names = (x, y, label or None) if source.table or label else (None, None, None)
    if source.table and not {x, y} <= {column.name for column in test.columns}:
        names = _by_position(names, source.table, test)
    data = tables.extract(test, tables.choose_columns(test, *names, labelled=fitted.classifies))
    known = {category.name: index for index, category in enumerate(scene.classes)}
    if fitted.classifies and not known.keys() & set(data.class_names):
        raise InputError(f"{test.name} has none of the classes {', '.join(known)}.")
    labels = np.array([known.get(name, len(known)) for name in data.class_names] or [0])
    points = Points.of(data.xy, labels[data.labels], held_out=True)
    tested = Fit(replace(scene.problem, points=points), fitted.model).figures()
    found = {name: value for name, value in tested.items() if name.startswith("test")}
    return {"test_points": len(points), "test_skipped_rows": data.skipped_rows, **found}


def _by_position(names: Names, train: tables.Table, test: tables.Table) -> Names:
    """If either file has no header, the same column numbers stand for the names."""
    own, other = ([column.name for column in table.columns] for table in (train, test))
    unnamed = [f"column {number}" for number in range(1, len(own) + 1)]
    if len(own) != len(other) or unnamed not in (own, other):
        return names
    x, y, label = (name and str(own.index(name) + 1) for name in names)
    return x, y, label


def write_points(scene: Scene, path: Path) -> None:
    """The points and, if the model can be fitted, what it says of each."""
    points, (x, y, label) = scene.points, scene.columns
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
