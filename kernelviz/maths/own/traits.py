"""What a fitted model says of itself, by scikit-learn's conventions. It may say nothing."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from kernelviz.errors import InputError
from kernelviz.maths.methods import Task

TASKS: dict[str | None, Task] = {
    "classifier": "classification",
    "regressor": "regression",
    "clusterer": "unsupervised",
    "outlier_detector": "unsupervised",
    "density_estimator": "unsupervised",
}


def require_fitted(model: Any) -> None:
    if isinstance(model, type):
        raise InputError(f"model must be a fitted {model.__name__}, not the class itself.")
    if not callable(getattr(model, "predict", None)):
        raise InputError(f"model must have a predict method, and {name_of(model)} has none.")


def name_of(model: Any) -> str:
    """Its class. A pipeline goes by its last step, and a search by what it found."""
    if hasattr(model, "best_estimator_"):
        return name_of(model.best_estimator_)
    if hasattr(model, "named_steps"):
        return f"{name_of(model[-1]).removesuffix(' pipeline')} pipeline"
    return type(model).__name__


def kind_of(model: Any) -> str | None:
    """scikit-learn's word, such as "classifier"."""
    try:
        kind: str | None = model.__sklearn_tags__().estimator_type
    except AttributeError:
        kind = getattr(model, "_estimator_type", None)
    return kind or ("classifier" if hasattr(model, "classes_") else None)


def task_of(model: Any) -> Task | None:
    require_fitted(model)
    return TASKS.get(kind_of(model))


def columns_of(model: Any) -> tuple[str, ...] | None:
    """The names of its columns, if it was fitted to a frame."""
    names = getattr(model, "feature_names_in_", None)
    return None if names is None else tuple(map(str, names))


def labels_of(model: Any) -> list[Any] | None:
    """All that it can predict, in the order of its scores."""
    if kind_of(model) == "outlier_detector":
        return [-1, 1]
    if hasattr(model, "classes_"):
        return list(model.classes_)
    last = steps(model)[-1]
    for centres in ("cluster_centers_", "means_"):
        if hasattr(last, centres):
            return list(range(len(getattr(last, centres))))
    return None


def unvarying_columns(model: Any, names: tuple[str, ...]) -> set[str]:
    """Those that it ignores or takes for categories. No plane should run along them."""
    first = steps(model)[0]
    if not hasattr(first, "transformers_"):  # no ColumnTransformer
        return set()
    varying = set()
    for _, transformer, chosen in first.transformers_:
        is_encoder = any(hasattr(step, "categories_") for step in steps(transformer))
        if transformer != "drop" and not is_encoder:
            varying |= set(_chosen(chosen, names))
    return set(names) - varying


def known_categories(model: Any) -> dict[str, list[Any]]:
    """The values that its encoders know, for each column that one of them reads by name."""
    first = steps(model)[0]
    known: dict[str, list[Any]] = {}
    for _, transformer, chosen in getattr(first, "transformers_", ()):
        for step in steps(transformer):
            names = list(_chosen(chosen, columns_of(model) or ())) if columns_of(model) else []
            if len(getattr(step, "categories_", ())) == len(names) > 0:
                known.update(zip(names, map(list, step.categories_), strict=True))
    return known


def steps(model: Any) -> list[Any]:
    """The estimators that the rows pass through."""
    if hasattr(model, "best_estimator_"):
        return steps(model.best_estimator_)
    if hasattr(model, "named_steps"):
        return [inner for _, step in model.steps for inner in steps(step)]
    return [model]


def _chosen(selection: Any, names: tuple[str, ...]) -> Iterator[str]:
    """The columns that a ColumnTransformer picks by names, positions, a mask or a slice."""
    if isinstance(selection, slice):
        start, stop = selection.start, selection.stop
        start = names.index(start) if isinstance(start, str) else start
        stop = names.index(stop) + 1 if isinstance(stop, str) else stop
        yield from names[start : stop : selection.step]
        return
    picks = np.atleast_1d(selection)
    if picks.dtype == bool:
        picks = np.flatnonzero(picks)
    yield from (pick if isinstance(pick, str) else names[pick] for pick in picks.tolist())
