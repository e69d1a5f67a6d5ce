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
    varying: set[str] = set()
    for first in _first_steps(model):
        if not hasattr(first, "transformers_"):  # no ColumnTransformer, so it may read any
            return set()
        for _, transformer, chosen in first.transformers_:
            if transformer != "drop" and not _encoders(transformer):
                varying |= set(_chosen(chosen, names))
    return set(names) - varying


def known_categories(model: Any, names: tuple[str, ...]) -> dict[str, list[Any]]:
    """The values that its encoders know, by column."""
    known: dict[str, list[Any]] = {}
    for first in _first_steps(model):
        for _, transformer, chosen in getattr(first, "transformers_", ()):
            for encoder in _encoders(transformer):
                known.update(zip(_chosen(chosen, names), encoder.categories_, strict=False))
    return known


def _encoders(transformer: Any) -> list[Any]:
    return [step for step in steps(transformer) if hasattr(step, "categories_")]


def _first_steps(model: Any) -> list[Any]:
    """What first reads the rows: one estimator, or one for each member of an ensemble."""
    first = steps(model)[0]
    members = [each.estimator for each in getattr(first, "calibrated_classifiers_", ())]
    members += [
        getattr(first, name) for name in ("estimator_", "regressor_") if hasattr(first, name)
    ]
    if hasattr(first, "named_estimators_"):
        members = [each for each in first.named_estimators_.values() if each != "drop"]
    return [step for member in members for step in _first_steps(member)] or [first]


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
