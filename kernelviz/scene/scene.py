"""The Scene: everything that is needed to draw every panel."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np

from kernelviz.maths.arrays import Floats, Ints
from kernelviz.maths.kernels import RBF, Kernel
from kernelviz.maths.methods import METHODS, Method
from kernelviz.scene.box import Box
from kernelviz.scene.columns import UNNAMED
from kernelviz.scene.dataset import Dataset, Records, Roles
from kernelviz.scene.frame import Frame
from kernelviz.scene.notes import Note
from kernelviz.scene.plane import Names, Plane
from kernelviz.scene.points import Category, Points, categories
from kernelviz.scene.scaling import Scale, Scaling

Position = tuple[float, float]
SLANTED_AXES = ("u", "v")
CURVE_AXES = ("x", "t")  # of a regression whose points come from no table


@dataclass(frozen=True)
class Vectors:
    x: Position = (3.0, 1.0)
    y: Position = (1.0, 2.0)
    matrix: tuple[Position, Position] = ((2.0, 0.5), (0.5, 1.0))
    product: Literal["dot", "matrix", "kernel"] = "dot"
    construction: Literal[
        "angle", "projection", "pythagoras", "cauchy-schwarz", "two-ways", "glow"
    ] = "angle"
    snap: bool = True
    quiet: bool = False  # leave out the numbers that a lesson's card would repeat


@dataclass(frozen=True)
class Options:
    """What the panels show of the model. Choices are by name, and choices.py looks them up."""

    kernel_layer: bool = False  # k(probe, ·) on the canvas
    shows_probe: bool = False  # even without `explain` or that layer
    alpha_marks: bool = True  # tell a machine's support vectors apart by α, and name it
    slack: bool = False  # a segment from each point that has slack to its margin
    weight_vector: bool = False  # w and the margin's width, if the kernel is linear
    score_contours: bool = False  # of a machine's f(x)
    probabilities: bool = True  # shade by them and draw their contours, if the model has any
    bumps: bool = False
    residuals: bool = True
    samples: Literal["none", "prior", "prior_with_fit", "posterior"] = "posterior"
    noise_band: bool = True  # the outer band, of a new observation
    sample_count: int = 4
    sample_seed: int = 0  # Draw again counts it up
    parts: bool = False  # each term of a sum of kernels, as a curve of its own
    example: str = ""  # the one that the points came from, if it has a true function
    truth: bool = False  # draw that function
    component: int = 0
    component_grid: bool = True  # all of a projection's components, in place of that one
    fourier_features: int = 32  # M, for a kernel whose own φ is infinite
    gram_trio: bool = False  # linear, polynomial and RBF side by side
    gram_by_class: bool = True
    gram_view: Literal["eigenvalues", "table", "test"] = "eigenvalues"  # the test is of aᵀKa ≥ 0
    dual_view: Literal["primal", "matrices", "bumps", "equations"] = "primal"
    solved_heights: bool = True  # the bumps have the model's heights, and not the user's
    heights: tuple[tuple[int, float], ...] = ()  # the user's: a point's id, and its aₙ
    points_only: bool = False  # the canvas leaves the model out, and numbers a few points
    centroids: bool = False  # mark each class's mean, where the kernel leaves it on the canvas
    score: tuple[str, ...] = ()  # the class, or two classes, that `dual` and `features` follow
    lift: float = 1.0
    turn: float = 0.5  # radians
    tilt: float = 0.25
    # In place of the model's boundary, `features` can show a cut that the user places.
    cut: Literal["fitted", "threshold", "line", "plane"] = "fitted"
    cut_threshold: float = 0.0  # on x
    cut_line: tuple[Position, Position] = ((0.0, 1.0), (1.0, 3.0))  # two places in (x, x²)
    cut_height: float = 0.0  # of a level plane among (x₁, x₂, x₁² + x₂²)
    disagreement: tuple[str, ...] | None = None  # two models, or () for none; None is the first two
    tuned: tuple[str, str] = ("", "")  # the keys of two knobs; the same one twice for a curve
    # What `tuning` maps. A method that has no likelihood always gets its error.
    measure: Literal["likelihood", "fit", "complexity", "error"] = "likelihood"
    locked: tuple[str, ...] = ()  # the keys of the knobs that Maximise leaves alone


@dataclass(frozen=True)
class Setting:
    kernel: Kernel
    method: Method

    def __str__(self) -> str:
        if not self.method.has_kernel:
            return str(self.method)
        return f"{self.method} · {self.kernel.short_text}"


@dataclass(frozen=True)
class Problem:
    """All that a fit depends on."""

    records: Records
    roles: Roles
    scaling: Scaling
    kernel: Kernel
    method: Method
    plane: Plane = field(compare=False)  # only says where the points are drawn

    @cached_property
    def frame(self) -> Frame:
        target = self.roles.target if self.is_regression else None
        return Frame(self.plane, self.inputs, self.scaling, target, tuple(self.method.held_columns))

    @cached_property
    def points(self) -> Points:
        return self.records.on(self.frame)

    @property
    def is_regression(self) -> bool:
        return self.method.task == "regression"

    @property
    def inputs(self) -> Names:
        """The columns that the kernel sees."""
        return self.roles.regression_inputs if self.is_regression else self.roles.inputs

    @property
    def rows(self) -> Floats:
        """The inputs of every point, in the file's units."""
        return self.records.columns(self.inputs)

    @property
    def targets(self) -> Floats:
        """What a regression should predict for every point, in the file's units."""
        return self.records.columns((self.roles.target,))[:, 0]

    @property
    def target_scale(self) -> Scale:
        return self.scaling.of(self.roles.target)

    @property
    def axis_scales(self) -> tuple[Scale, Scale]:
        return self.frame.axis_scales

    @cached_property
    def training(self) -> Ints:
        return np.flatnonzero(~self.records.held_out)

    def scaled(self, rows: Floats) -> Floats:
        """What the kernel sees of these input rows."""
        return self.scaling.apply(self.inputs, rows)

    def rows_at(self, xy: Floats) -> Floats:
        """The input rows at these places on the canvas."""
        return self.frame.rows_at(xy)

    def scaled_at(self, xy: Floats) -> Floats:
        return self.scaled(self.rows_at(xy))

    @cached_property
    def X(self) -> Floats:
        return self.scaled(self.rows[self.training])

    @cached_property
    def y(self) -> Floats | Ints:
        if self.is_regression:
            return self.target_scale.forward(self.targets[self.training])
        return self.records.labels[self.training]


def _no_points() -> Dataset:
    return Dataset.of(Points.of(), categories("A", "B"), (*Plane().axes, ""))


@dataclass(frozen=True)
class Scene:
    dataset: Dataset = field(default_factory=_no_points)
    roles: Roles = field(default_factory=Roles)
    scaling: Scaling = field(default_factory=Scaling)
    kernel: Kernel = field(default_factory=RBF)
    method: Method = field(default_factory=METHODS["centroid"])
    pinned: tuple[Setting, ...] = ()
    probe: Position = (0.0, 0.0)
    plane: Plane = field(default_factory=Plane)
    view: Box = field(default_factory=lambda: Box.around(np.empty((0, 2))))
    vectors: Vectors = field(default_factory=Vectors)
    options: Options = field(default_factory=Options)
    notes: tuple[Note, ...] = ()

    @cached_property
    def records(self) -> Records:
        return self.dataset.records(self.roles)

    @property
    def frame(self) -> Frame:
        return self.problem.frame

    @property
    def points(self) -> Points:
        return self.problem.points

    @property
    def classes(self) -> tuple[Category, ...]:
        return self.dataset[self.roles.label].as_classes().classes

    @property
    def columns(self) -> tuple[str, str, str]:
        """The titles of the two axes and of the label."""
        axes = self.frame.axes
        x, y = (self.dataset[name].title for name in axes) if axes else SLANTED_AXES
        return x, y, self.dataset[self.roles.label].title

    @property
    def axis_scales(self) -> tuple[Scale, Scale]:
        return self.problem.axis_scales

    @property
    def setting(self) -> Setting:
        return Setting(self.kernel, self.method)

    @property
    def is_from_table(self) -> bool:
        """Whether it has other columns than the examples and points placed by hand have."""
        columns = self.dataset.columns
        names = tuple(column.name for column in columns if column.name != UNNAMED)
        return names not in (Plane().axes, CURVE_AXES)

    @property
    def ignores_classes(self) -> bool:
        """Whether a regression is being fitted to points that come in several classes."""
        labels = self.points.labels
        return self.problem.is_regression and bool((labels != labels[:1]).any())

    @cached_property
    def problem(self) -> Problem:
        return self.problem_with(self.setting)

    def problem_with(self, setting: Setting) -> Problem:
        return Problem(
            self.records, self.roles, self.scaling, setting.kernel, setting.method, self.plane
        )
