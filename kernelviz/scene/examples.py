"""Seeded example data."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from string import ascii_uppercase

import numpy as np
from numpy.random import RandomState

from kernelviz.errors import InputError
from kernelviz.maths.arrays import Floats, Ints
from kernelviz.maths.notation import subscript
from kernelviz.scene import edits
from kernelviz.scene.box import Box
from kernelviz.scene.columns import Classes, Numbers
from kernelviz.scene.dataset import Dataset, Roles, Rows
from kernelviz.scene.plane import Plane
from kernelviz.scene.points import Points
from kernelviz.scene.scene import CURVE_AXES, Scene

Function = Callable[[Floats], Floats]
Generator = Callable[[RandomState, int, float], tuple[Floats, Ints | None]]

ECHO_NOISE = 0.3  # little enough that a column and its echo are plainly correlated


def _groups(size: int, count: int) -> Ints:
    return np.arange(size) * count // size


def _circle(angles: Floats) -> Floats:
    return np.column_stack([np.cos(angles), np.sin(angles)])


def _along(labels: Ints) -> Floats:
    """From 0 to 1 through the points of each class."""
    return np.concatenate([np.linspace(0, 1, count) for count in np.bincount(labels)])


def _two_blobs(random: RandomState, size: int, noise: float) -> tuple[Floats, Ints]:
    labels = _groups(size, 2)
    return noise * random.randn(size, 2) + (1 - 2 * labels)[:, None], labels


def _moons(random: RandomState, size: int, noise: float) -> tuple[Floats, Ints]:
    labels = _groups(size, 2)
    moon = 2 * _circle(np.pi * _along(labels)) - (1, 0.5)
    return moon * (1 - 2 * labels)[:, None] + noise * random.randn(size, 2), labels


def _circles(random: RandomState, size: int, noise: float) -> tuple[Floats, Ints]:
    labels = _groups(size, 2)
    rings = _circle(random.uniform(0, 2 * np.pi, size)) * (1 + 1.5 * labels)[:, None]
    return rings + noise * random.randn(size, 2), labels


def _xor(random: RandomState, size: int, noise: float) -> tuple[Floats, Ints]:
    corner = np.arange(size) % 4
    centres = 1.5 * np.sqrt(2) * _circle(np.pi / 4 + corner * np.pi / 2)
    return centres + noise * random.randn(size, 2), corner % 2


def _spirals(random: RandomState, size: int, noise: float) -> tuple[Floats, Ints]:
    labels = _groups(size, 2)
    radius = np.sqrt(0.02 + 0.98 * _along(labels))
    arms = 3.5 * radius[:, None] * _circle(3.2 * np.pi * radius + np.pi * labels)
    return arms + noise * random.randn(size, 2), labels


def _checkerboard(random: RandomState, size: int, noise: float) -> tuple[Floats, Ints]:
    xy = random.uniform(-3, 3, (size, 2))
    return xy + noise * random.randn(size, 2), (xy // 1.5).sum(axis=1).astype(int) % 2


def _several_blobs(random: RandomState, size: int, noise: float) -> tuple[Floats, Ints]:
    labels = _groups(size, min(5, size))
    return 2.3 * _circle(0.3 + labels * 2 * np.pi / 5) + noise * random.randn(size, 2), labels


def _three_clusters(random: RandomState, size: int, noise: float) -> tuple[Floats, Ints]:
    labels = _groups(size, min(3, size))
    return 1.1 * _circle(1.5 + labels * 2 * np.pi / 3) + noise * random.randn(size, 2), labels


def _cloud(random: RandomState, size: int, noise: float) -> tuple[Floats, Ints]:
    xy = noise * random.randn(size, 2)
    return xy, (xy[:, 0] > 0).astype(int)


def _hidden_rings(random: RandomState, size: int, noise: float) -> tuple[Floats, Ints]:
    """Six columns. Two hold the rings, and four repeat two numbers that say nothing of a class.

    So the points spread most along directions in which the classes are mixed.
    """
    rings, labels = _circles(random, size, noise)
    idle = random.randn(size, 2)
    echoes = idle + ECHO_NOISE * random.randn(size, 2)
    return np.column_stack([idle, rings, echoes]), labels


@dataclass(frozen=True)
class NoisyCurve:
    truth: Function
    outlier: float = 0  # how far one point is lifted

    def __call__(self, random: RandomState, size: int, noise: float) -> tuple[Floats, None]:
        x = np.linspace(-3, 3, size) + random.uniform(-2, 2, size) / size
        t = self.truth(x) + noise * random.randn(size)
        t[size * 2 // 5] += self.outlier
        return np.column_stack([x, t]), None


@dataclass(frozen=True)
class NoisyBoundary:
    """A point is a B with probability σ((x₂ − truth(x₁))/noise), so no boundary beats `truth`."""

    truth: Function

    def __call__(self, random: RandomState, size: int, noise: float) -> tuple[Floats, Ints]:
        x = random.uniform(-3, 3, size)
        above = random.uniform(-2, 2, size)
        labels = (above + noise * random.logistic(size=size) > 0).astype(int)
        return np.column_stack([x, self.truth(x) + above]), labels

    def probability(self, xy: Floats, noise: float) -> Floats:
        """That a point at each of these places is a B."""
        above = xy[:, 1] - self.truth(xy[:, 0])
        return np.asarray((1 + np.tanh(above / noise / 2)) / 2)


def _trend_and_season(x: Floats) -> Floats:
    trend = 0.45 * x + 0.08 * x**2
    season = 0.35 * np.sin(2 * np.pi * x) + 0.15 * np.sin(4 * np.pi * x)
    return np.asarray(trend + season)


def _with_columns(scene: Scene, rows: Floats, labels: Ints) -> Scene:
    """Standardised and on the most faithful plane, as a table of these rows would open."""
    names = tuple(f"x{subscript(j + 1)}" for j in range(rows.shape[1]))
    label = Classes("class", labels, scene.classes)
    ids = np.arange(1, len(rows) + 1)
    dataset = Dataset((*map(Numbers, names, rows.T.copy()), label), Rows.of(ids))
    opened = edits.with_dataset(scene, dataset, Roles(names, label.name, names[1]), "auto")
    return replace(opened, kernel=scene.kernel)


@dataclass(frozen=True)
class Example:
    title: str
    generate: Generator
    size: int
    noise: float
    kernel: str = "rbf(gamma=0.5)"  # one that suits it

    @property
    def name(self) -> str:
        return self.title.lower().replace(" ", "-")

    def scene(self, size: int | None = None, noise: float | None = None) -> Scene:
        noise = self.noise if noise is None else noise
        xy, labels = self.generate(RandomState(42), size or self.size, noise)
        scene = edits.use_text(Scene(), self.kernel, None)
        if labels is not None and xy.shape[1] > 2:
            return _with_columns(scene, xy, labels)
        if labels is None:
            scene = edits.with_data(scene, Points.of(xy), [], (*CURVE_AXES, ""), "none")
        else:
            names = ascii_uppercase[: max(2, labels.max() + 1)]
            scene = edits.with_data(scene, Points.of(xy, labels), names, scene.columns, "none")
        if isinstance(self.generate, NoisyCurve | NoisyBoundary):
            scene = edits.set_options(scene, example=self.name)
        wide, tall = np.ceil(np.abs(xy).max(axis=0) + 0.25).tolist()
        return replace(scene, probe=(0.0, 0.0), view=Box(-wide, wide, -tall, tall))

    def under(self, current: Scene, size: int | None = None, noise: float | None = None) -> Scene:
        """These points with the user's method, and with their kernel if they have chosen one."""
        current = edits.without_own_model(current)
        own = self.scene(size, noise)
        is_usual = str(current.kernel) in {example.kernel for example in EXAMPLES.values()}
        is_chosen = not is_usual and len(current.roles.inputs) == len(own.roles.inputs)
        suits = current.problem.is_regression == own.problem.is_regression
        return replace(
            own,
            kernel=current.kernel if is_chosen else own.kernel,
            method=current.method if suits else own.method,
            pinned=current.pinned,
            vectors=current.vectors,
            options=replace(current.options, example=own.options.example),
        )


EXAMPLES = {
    example.name: example
    for example in (
        Example("Two blobs", _two_blobs, 40, 1),
        Example("Moons", _moons, 120, 0.25, "rbf(gamma=2)"),
        Example("Circles", _circles, 120, 0.18),
        Example("XOR", _xor, 80, 0.55),
        Example("Spirals", _spirals, 240, 0.08, "rbf(gamma=6)"),
        Example("Checkerboard", _checkerboard, 400, 0.05, "rbf(gamma=4)"),
        Example("Several blobs", _several_blobs, 125, 0.55),
        Example("Three clusters", _three_clusters, 90, 0.2, "rbf(gamma=2.5)"),
        Example("Overlap", NoisyBoundary(lambda x: 0.9 * np.sin(1.3 * x)), 200, 0.35),
        Example("Hidden rings", _hidden_rings, 160, 0.18, "rbf(gamma=1)"),
        Example("Cloud", _cloud, 20, 1),
        Example("Noisy sine", NoisyCurve(lambda x: np.sin(1.5 * x)), 20, 0.2, "rbf(gamma=1)"),
        Example("Step", NoisyCurve(np.sign), 30, 0.08, "rbf(gamma=2)"),
        Example("Outlier", NoisyCurve(lambda x: 0.4 * x, outlier=2.5), 20, 0.1, "rbf(gamma=1)"),
        Example(
            "Trend and season",
            NoisyCurve(_trend_and_season),
            80,
            0.1,
            "4*rbf(gamma=0.02) + 0.1*periodic(period=1, length=1)",
        ),
    )
}


def example(name: str) -> Example:
    key = name.strip().lower().replace(" ", "-").replace("_", "-")
    if key not in EXAMPLES:
        raise InputError(f"There is no example {name!r}: try {', '.join(EXAMPLES)}.")
    return EXAMPLES[key]


def true_function(scene: Scene) -> Function | None:
    """What the targets are before noise, if the scene is a regression on an example's points."""
    source = EXAMPLES.get(scene.options.example)
    is_as_made = scene.problem.is_regression and scene.frame.axes == CURVE_AXES
    if (
        source
        and is_as_made
        and not scene.is_from_table
        and isinstance(source.generate, NoisyCurve)
    ):
        return source.generate.truth
    return None


def true_boundary(scene: Scene) -> Function | None:
    """x₂ as a function of x₁, if the scene classifies the points of an example that knows it."""
    source = EXAMPLES.get(scene.options.example)
    if source is None or not isinstance(source.generate, NoisyBoundary):
        return None
    is_as_made = scene.frame.axes == Plane().axes and not scene.is_from_table
    return source.generate.truth if is_as_made and scene.method.task == "classification" else None


def true_probabilities(scene: Scene) -> Floats | None:
    """How probable the second class was at each point, if they are as the example made them.

    A scene does not keep its noise, so only the example's usual noise is known.
    """
    source = EXAMPLES.get(scene.options.example)
    if source is None or not isinstance(source.generate, NoisyBoundary) or not len(scene.points):
        return None
    made = source.scene(len(scene.points)).points
    if not all(map(np.array_equal, (made.xy, made.labels), (scene.points.xy, scene.points.labels))):
        return None
    return source.generate.probability(made.xy, source.noise)
