"""A fit's points and its Gram matrix as CSV tables."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kernelviz.analysis.fitting import fit
from kernelviz.analysis.outcomes import outcomes
from kernelviz.analysis.point_numbers import point_numbers
from kernelviz.errors import InputError
from kernelviz.files import tables
from kernelviz.files.tables.table import SOURCE_ROW
from kernelviz.maths.interrupt import chunks
from kernelviz.scene.scene import Scene
from kernelviz.scene.times import as_written

MAX_GRAM = 2500  # points; the file is then over 100 MB


def write_points(scene: Scene, path: Path) -> None:
    """Each point's inputs and row number and, if the model can be fitted, what it says of it."""
    records = scene.records
    roles = scene.roles
    label = scene.dataset[roles.label].title
    numeric = (
        (*roles.regression_inputs, roles.target) if scene.problem.is_regression else roles.inputs
    )
    names = np.array(scene.class_names, dtype=object)
    columns: list[tuple[str, Any]] = [
        (scene.dataset[name].title, as_written(values, scene.dataset[name].kind))
        for name, values in zip(numeric, records.columns(numeric).T, strict=True)
    ]
    with suppress(InputError):
        fitted = fit(scene.problem)
        columns += prediction_columns(scene, fitted.predictions).items()
        columns += [
            (each.title(scene), np.where(np.isnan(each.values), "", each.values.astype(object)))
            for each in point_numbers(fitted)
        ]
    if records.held_out.any():
        columns.append(("split", np.where(records.held_out, "test", "train")))
    columns.append((SOURCE_ROW, records.ids))
    if not scene.problem.is_regression:  # last, where a reader looks for the label
        columns.append((label or "class", names[records.labels]))
    write_columns(columns, path)


def prediction_columns(scene: Scene, predicted: NDArray[Any]) -> dict[str, NDArray[Any]]:
    """What `Fit.predict` gives, as a table's cells under their titles."""
    if scene.method.components:
        return {f"component {j}": values for j, values in enumerate(predicted.T, 1)}
    if scene.problem.is_regression:
        return {"predicted": as_written(predicted, scene.dataset[scene.roles.target].kind)}
    names = [outcome.name for outcome in outcomes(scene.method, scene.classes)]
    return {"predicted": np.array([*names, "tie"], object)[predicted.astype(int)]}


def write_columns(columns: list[tuple[str, NDArray[Any]]], path: Path) -> None:
    """Each comes with its title."""
    titles, arrays = zip(*columns, strict=True)
    lines = (
        line
        for some in chunks(len(arrays[0]), len(arrays))
        for line in zip(*(values[some].tolist() for values in arrays), strict=True)
    )
    tables.write_csv(path, titles, lines)


def write_gram(scene: Scene, path: Path) -> None:
    """Rows and columns are the training points, numbered as in the points table."""
    X = scene.problem.X
    if not 0 < len(X) <= MAX_GRAM:
        raise InputError(f"A Gram matrix is written for 1 to {MAX_GRAM:,} points, not {len(X):,}.")

    def rows() -> Iterator[list[float]]:
        for some in chunks(len(X), len(X)):
            yield from scene.kernel.gram(X[some], X).tolist()

    numbers = scene.records.ids[scene.problem.training]
    tables.write_csv(path, [f"row {number}" for number in numbers.tolist()], rows())
