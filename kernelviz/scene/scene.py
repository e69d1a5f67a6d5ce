"""The Scene: everything that is needed to draw every panel."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np

from kernelviz.maths.arrays import Floats, Ints
from kernelviz.maths.kernels import RBF, Kernel
from kernelviz.maths.methods import METHODS, Method
from kernelviz.scene.box import Box
from kernelviz.scene.points import Category, Points, Scaling, categories

Position = tuple[float, float]
MAX_PINNED = 6


@dataclass(frozen=True)
class Vectors:
    x: Position = (3.0, 1.0)
    y: Position = (1.0, 2.0)
    matrix: tuple[Position, Position] = ((2.0, 0.5), (0.5, 1.0))
    product: Literal["dot", "matrix", "kernel"] = "dot"
    figure: Literal["angle", "projection", "pythagoras", "cauchy-schwarz"] = "angle"
    snap: bool = True


@dataclass(frozen=True)
class Options:
    """What the panels show of the model."""

    kernel_layer: bool = False  # k(probe, ·) on the canvas
    bumps: bool = True
    residuals: bool = True
    samples: Literal["none", "prior", "posterior"] = "none"
    component: int = 0
    gram_trio: bool = False  # linear, polynomial and RBF side by side
    gram_by_class: bool = True
    score: int = 0  # which class, or pair of classes, `dual` and `features` follow
    lift: float = 1.0
    turn: float = 0.5  # radians
    tilt: float = 0.25
    disagreement: tuple[int, int] = (0, 1)  # two of the compared models; the same one for none
    tuned: tuple[int, int] = (0, -1)  # two of the parameters; the same one for a curve


@dataclass(frozen=True)
class Setting:
    kernel: Kernel
    method: Method

    def __str__(self) -> str:
        return f"{self.method} · {self.kernel}"


@dataclass(frozen=True)
class Problem:
    """All that a fit depends on."""

    points: Points
    scaling: Scaling
    kernel: Kernel
    method: Method

    @property
    def is_regression(self) -> bool:
        return self.method.task == "regression"

    @cached_property
    def training(self) -> Ints:
        return np.flatnonzero(~self.points.held_out)

    def inputs(self, xy: Floats) -> Floats:
        """What the kernel sees of these points: in a regression, only the first coordinate."""
        return self.scaling.apply(xy)[:, : 1 if self.is_regression else 2]

    @cached_property
    def X(self) -> Floats:
        return self.inputs(self.points.xy[self.training])

    @cached_property
    def y(self) -> Floats | Ints:
        if self.is_regression:
            return self.scaling.forward(self.points.xy[self.training, 1], axis=1)
        return self.points.labels[self.training]


@dataclass(frozen=True)
class Scene:
    points: Points = field(default_factory=Points.of)
    classes: tuple[Category, ...] = categories("A", "B")
    columns: tuple[str, str, str] = ("x₁", "x₂", "")  # the names of x, y and the label
    scaling: Scaling = field(default_factory=Scaling)
    kernel: Kernel = field(default_factory=RBF)
    method: Method = field(default_factory=METHODS["centroid"])
    pinned: tuple[Setting, ...] = ()
    probe: Position = (0.0, 0.0)
    view: Box = field(default_factory=lambda: Box.about(0, 0, 8, 8))
    vectors: Vectors = field(default_factory=Vectors)
    options: Options = field(default_factory=Options)

    @property
    def setting(self) -> Setting:
        return Setting(self.kernel, self.method)

    @property
    def ignores_classes(self) -> bool:
        """Whether a regression is being fitted to points that come in several classes."""
        labels = self.points.labels
        return self.problem.is_regression and bool((labels != labels[:1]).any())

    @cached_property
    def problem(self) -> Problem:
        return self.problem_with(self.setting)

    def problem_with(self, setting: Setting) -> Problem:
        return Problem(self.points, self.scaling, setting.kernel, setting.method)
