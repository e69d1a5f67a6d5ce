"""A fit in a few words."""

from kernelviz.analysis.fitting import Fit
from kernelviz.scene.scene import Problem, Scene

LISTED_HELD = 6


def what_was_fitted(scene: Scene, label: str = "") -> str:
    """For a regression on points that have classes, which are in the column `label`."""
    x, y, own_label = scene.columns
    inputs = scene.problem.inputs
    cause = f"“{x}”" if len(inputs) == 1 else f"the other {len(inputs):,} columns"
    source = f" in “{label or own_label}”" if label or own_label else ""
    return (
        f"{scene.method.name} is a regression: it fits “{y}” as a function of {cause}, "
        f"and does not use the classes{source}."
    )


def own_model_note(scene: Scene) -> str:
    note = "Your own model, as you fitted it. Moving a point does not change it."
    held = [f"{name} = {value}" for name, value in scene.method.held_columns.items()]
    if not held:
        return note
    listed = ", ".join(held[:LISTED_HELD])
    rest = f" and {len(held) - LISTED_HELD:,} more" if len(held) > LISTED_HELD else ""
    return f"{note} The picture is for {listed}{rest}; each point is predicted with its own values."


def is_trained_here(problem: Problem) -> bool:
    """Whether the points that are not held out are known to be the training points."""
    return problem.method.has_kernel or bool(problem.records.held_out.any())


def headline(fitted: Fit, brief: bool = False) -> str:
    """The errors in a few words."""
    statistics = fitted.statistics()
    points = fitted.problem.points
    tested = int(points.held_out.sum())
    words = []
    for name, title, count in (
        ("train", "training", len(points) - tested),
        ("test", "test", tested),
    ):
        if f"{name}_errors" in statistics:
            errors = statistics[f"{name}_errors"]
            share = f"{name} {errors / max(count, 1):.1%}"
            words.append(share if brief and tested else f"{title} errors {errors:,} of {count:,}")
        if f"{name}_rmse" in statistics:
            words.append(f"{name if brief else title} RMSE {statistics[f'{name}_rmse']:.3g}")
    words += [each.in_caption for each in fitted.model.statistics() if each.in_caption]
    if not is_trained_here(fitted.problem):
        words = [each.removeprefix("training ").removeprefix("train ") for each in words]
    return ", ".join(words)


def plain_headline(fitted: Fit) -> str:
    """With no word of training, unless there are test points to tell it from."""
    points = fitted.problem.points
    errors = fitted.statistics().get("train_errors")
    if errors is None or points.held_out.any():
        return headline(fitted, brief=True)
    return f"{errors:,} of {len(points):,} misclassified"
