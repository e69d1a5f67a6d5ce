"""A scene that shows a model which the user has fitted, in place of a kernel and a method."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kernelviz.errors import InputError
from kernelviz.maths.arrays import Floats
from kernelviz.maths.methods import Group
from kernelviz.maths.own import scores, traits
from kernelviz.maths.own.caller import Caller
from kernelviz.maths.own.models import as_indexes, as_targets
from kernelviz.maths.own.traits import columns_of, task_of
from kernelviz.scene import edits, steering
from kernelviz.scene.columns import UNNAMED
from kernelviz.scene.limits import MAX_CLASSES
from kernelviz.scene.own_columns import callers
from kernelviz.scene.own_method import (
    Binding,
    Outcomes,
    OwnClassification,
    OwnGrouping,
    OwnMethod,
    OwnProbabilities,
    OwnRegression,
)
from kernelviz.scene.scene import Scene, Setting

__all__ = ["columns_of", "meaning", "task_of", "with_own_model"]

TRIAL_ROWS = 1000  # that the model is tried on, so that it fails now and not in a picture
LISTED_LABELS = 4


def with_own_model(scene: Scene, model: Any, frame: Any = None) -> Scene:
    """`frame` is the pandas or Polars frame that the scene was made from, if any."""
    task = task_of(model) or scene.method.task
    name = traits.name_of(model)
    if len(scene.records) == 0:
        raise InputError(f"There are no rows to show {name} on.")
    is_regression = task == "regression"
    if is_regression and not scene.problem.is_regression:
        raise InputError(f"{name} is a regression: give its target as y, or name it with target=.")
    roles = scene.roles
    offered = roles.regression_inputs if is_regression else roles.inputs
    predicted = roles.target if is_regression else roles.label
    binding, rows, answers = _first_that_works(model, scene, offered, predicted, frame)

    method: OwnMethod
    if is_regression:
        as_targets(answers, binding.caller)
        method = OwnRegression(binding)
    else:
        labels = _labels(binding.caller, answers, scene)
        on_plane = as_indexes(binding.caller.predict(rows), tuple(labels), binding.caller)
        scorer = scores.working_scorer(binding.caller, rows, on_plane, len(labels))
        order = tuple(range(len(labels)))
        is_smooth = scores.is_smooth(binding.caller, scorer, rows)
        outcomes = Outcomes(tuple(labels), order, order, scorer, is_smooth)
        if task == "unsupervised" or _has_no_labels(scene, labels):
            outcomes = outcomes._replace(groups=_groups(model, labels))
            method = OwnGrouping(replace(binding, outcomes=outcomes))
        else:
            scene, outcomes = _with_classes(scene, name, outcomes)
            has_contours = scorer == scores.PROBABILITIES and is_smooth
            kind = OwnProbabilities if has_contours else OwnClassification
            method = kind(replace(binding, outcomes=outcomes))
    return _on_its_inputs(edits.use(scene, Setting(scene.kernel, method)), binding.caller)


def _first_that_works(
    model: Any, scene: Scene, offered: tuple[str, ...], predicted: str, frame: Any
) -> tuple[Binding, Floats, NDArray[Any]]:
    """A way to call the model, some of the rows, and what it predicts for them."""
    records = scene.records
    some = slice(None, None, 1 + len(records) // TRIAL_ROWS)
    failures = []
    for caller, held in callers(model, scene, offered, predicted, frame):
        _require_room(caller, 1 if predicted == scene.roles.target else 2)
        binding = Binding(caller, predicted, scene.dataset.rows.ids, held)
        rows = records.columns(caller.inputs)[some]
        try:
            return binding, rows, caller.predict(rows, binding.held_in(records.ids[some]))
        except InputError as failure:
            failures.append(failure)
    reasons = dict.fromkeys(str(failure).removesuffix(".") for failure in failures)
    raise InputError("; and given a frame, ".join(reasons) + ".") from failures[0].__cause__


def _require_room(caller: Caller, axes: int) -> None:
    if len(caller.inputs) < axes:
        needed = "A curve needs a column" if axes == 1 else "A plane needs two columns"
        raise InputError(
            f"{needed} that {caller.name} reads as numbers, and it has {len(caller.inputs)} "
            "among the inputs."
        )


def _on_its_inputs(scene: Scene, caller: Caller) -> Scene:
    """Without the inputs that the model does not read as numbers, which could only blur a plane."""
    kept = {*caller.inputs, scene.roles.target if scene.problem.is_regression else UNNAMED}
    inputs = tuple(name for name in scene.roles.inputs if name in kept)
    if inputs == scene.roles.inputs:
        return scene
    target = scene.roles.target if scene.roles.target in kept else inputs[-1]
    if len(inputs) < 2:  # a regression's target is always the second axis
        inputs = (*inputs, target)
    narrowed = edits.use_roles(scene, replace(scene.roles, inputs=inputs, target=target))
    keeps_axes = scene.plane.kind == "columns" and set(scene.plane.axes) <= set(inputs)
    return steering.along_columns(narrowed, *scene.plane.axes) if keeps_axes else narrowed


def _labels(caller: Caller, answers: NDArray[Any], scene: Scene) -> list[Any]:
    """What it can predict. If it does not say, that is what it gave, and the scene's classes."""
    labels = traits.labels_of(caller.estimator)
    if labels is None:
        given = {str(answer): answer for answer in answers}
        if len(given) > MAX_CLASSES or (answers.dtype.kind == "f" and (answers % 1).any()):
            raise InputError(
                f"{caller.name} predicts numbers that are no classes: "
                "name its target with target=, or give it classes_."
            )
        labels = [given[text] for text in sorted(given)]
        if _has_no_labels(scene, labels):
            return labels
        for index, category in enumerate(scene.classes):
            if index not in _places(scene, labels):
                with suppress(ValueError):
                    labels.append(_like(answers, category.name))
    if len(labels) > MAX_CLASSES:
        raise InputError(f"{caller.name} has {len(labels):,} classes; the limit is {MAX_CLASSES}.")
    as_indexes(answers, tuple(labels), caller)
    return labels


def _like(answers: NDArray[Any], text: str) -> Any:
    """A class's name as a label of the type that the model gives."""
    if answers.dtype.kind == "b":
        return text.lower() in ("true", "1")
    return float(text) if answers.dtype.kind in "iuf" else text


def _has_no_labels(scene: Scene, labels: list[Any]) -> bool:
    """Whether the points came without labels, so that their one class only stands in."""
    return len(scene.classes) == 1 and 0 not in _places(scene, labels)


def _groups(model: Any, labels: list[Any]) -> tuple[Group, ...]:
    kind = traits.kind_of(model)
    if kind == "outlier_detector":
        return Group("outside", is_background=True), Group("inside")
    prefix = "cluster " if kind in ("clusterer", "density_estimator") else ""
    return tuple(Group(prefix + _text(label)) for label in labels)


def _with_classes(scene: Scene, name: str, outcomes: Outcomes) -> tuple[Scene, Outcomes]:
    """The scene with a class for each of the model's labels, and which is which."""
    labels = list(outcomes.labels)
    names = scene.class_names
    places = _places(scene, labels)
    if all(place is None for place in places):
        raise InputError(
            f"{name} predicts {_listed(labels)}, but the classes here are {_listed(names)}: "
            "give the labels that it was fitted to."
        )
    classes = []
    for label, place in zip(labels, places, strict=True):
        if place is None:
            names.append(_text(label))
        classes.append(len(names) - 1 if place is None else place)
    scene = edits.with_more_classes(scene, names)
    order = np.argsort(classes).tolist()
    in_order = tuple(labels[index] for index in order)
    return scene, outcomes._replace(
        labels=in_order, classes=tuple(sorted(classes)), score_order=tuple(order)
    )


def _places(scene: Scene, labels: list[Any]) -> list[int | None]:
    """Each label's class: the one of its very text, or else one that reads the same."""
    names = scene.class_names
    texts = [_text(label) for label in labels]
    spare = {meaning(name): index for index, name in enumerate(names) if name not in texts}
    return [
        names.index(text) if text in names else spare.pop(meaning(text), None) for text in texts
    ]


def _text(label: Any) -> str:
    return label.decode(errors="replace") if isinstance(label, bytes) else str(label)


def meaning(text: str) -> object:
    """The same for 1, 1.0, True and TRUE, and for two ways of writing a date."""
    word = text.strip().lower()
    with suppress(ValueError):
        return float({"true": "1", "false": "0"}.get(word, word))
    with suppress(ValueError):
        if word[:4].isdigit():
            return np.datetime64(text[:19], "s")
    return word


def _listed(labels: list[Any]) -> str:
    shown = [f"“{_text(label)}”" for label in labels[:LISTED_LABELS]]
    return ", ".join(shown) + (", …" if len(labels) > LISTED_LABELS else "")
