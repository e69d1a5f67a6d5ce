"""A scene as a Python script. Users' text enters it only through repr."""

import textwrap
from typing import Any

from numpy.typing import NDArray

from kernelviz.maths.interrupt import checkpoint
from kernelviz.scene.scene import Scene

WIDTH = 90  # of a line, roughly


def as_python(scene: Scene) -> str:
    """A script that defines `predict`, in the file's units and labels, and prints the errors."""
    parts = [
        "import numpy as np\nimport kernelviz as kv",
        _data(scene),
        _model(scene),
        f"\n{_predict(scene)}\n",
        _report(scene),
    ]
    return "\n\n".join(parts) + "\n"


def _data(scene: Scene) -> str:
    points = scene.records
    problem = scene.problem
    titles = ", ".join(repr(scene.dataset[name].title) for name in problem.inputs)
    lines = textwrap.wrap(
        f"The inputs are {titles}.", WIDTH, initial_indent="# ", subsequent_indent="# "
    )
    lines.append(_array("X", problem.rows))
    if problem.is_regression:
        lines.append(f"# The target is {scene.dataset[scene.roles.target].title!r}.")
        lines.append(_array("y", problem.targets))
    else:
        lines.append(f"names = np.array({[category.name for category in scene.classes]!r})")
        lines += [_array("numbers", points.labels), "y = names[numbers]"]
    if points.held_out.any():
        lines.append(_array("test", points.held_out.astype(int)) + " == 1")
        lines.append("X, y, X_test, y_test = X[~test], y[~test], X[test], y[test]")
    return "\n".join(lines)


def _model(scene: Scene) -> str:
    setting = f"kernel={str(scene.kernel)!r}, method={str(scene.method)!r}"
    lines = []
    targets = "y"
    if scene.scaling.standard:
        problem = scene.problem
        scales = [scene.scaling.of(name) for name in problem.inputs]
        lines.append(f"centre = {[scale.centre for scale in scales]}")
        lines.append(f"spread = {[scale.spread for scale in scales]}")
        if problem.is_regression:
            lines.append(f"y_centre = {problem.target_scale.centre}")
            lines.append(f"y_spread = {problem.target_scale.spread}")
            targets = "(y - y_centre) / y_spread"
    lines.append(f"model = kv.fit({_scaled(scene, 'X')}, {targets}, {setting})")
    return "\n".join(lines)


def _scaled(scene: Scene, rows: str) -> str:
    return f"(np.asarray({rows}) - centre) / spread" if scene.scaling.standard else rows


def _predict(scene: Scene) -> str:
    answer = f"model.predict({_scaled(scene, 'P')})"
    if scene.problem.is_regression and scene.scaling.standard:
        answer += " * y_spread + y_centre"
    return f'def predict(P):\n    """For rows in the file\'s units."""\n    return {answer}'


def _report(scene: Scene) -> str:
    if scene.method.task == "unsupervised":
        return "print(predict(X))"
    splits = [("train", "X", "y")]
    if scene.records.held_out.any():
        splits.append(("test", "X_test", "y_test"))
    if scene.problem.is_regression:
        lines = [
            f"print('{n}_rmse', np.sqrt(np.mean((predict({X}) - {y}) ** 2)))" for n, X, y in splits
        ]
    else:
        lines = [
            f"print('{n}_errors', model.errors({_scaled(scene, X)}, {y}))" for n, X, y in splits
        ]
    return "\n".join(lines)


def _array(name: str, values: NDArray[Any]) -> str:
    """A line breaks only between rows."""
    per_line = max(1, WIDTH // len(f"{values[:1].tolist()}"))
    lines = [f"{name} = np.array(["]
    for start in range(0, len(values), per_line):
        checkpoint()
        lines.append(f"    {repr(values[start : start + per_line].tolist())[1:-1]},")
    return "\n".join([*lines, "])"])
