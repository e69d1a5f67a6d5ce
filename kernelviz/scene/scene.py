"""The Scene: everything that is needed to draw every panel."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from kernelviz.maths.arrays import Floats, Ints
from kernelviz.maths.kernels import RBF, Kernel
from kernelviz.maths.methods import METHODS, Method
from kernelviz.scene.box import Box
from kernelviz.scene.columns import UNNAMED
from kernelviz.scene.dataset import Dataset, Records, Roles
from kernelviz.scene.frame import Frame
from kernelviz.scene.notes import Note
from kernelviz.scene.options import Options, Position, Vectors
from kernelviz.scene.plane import Names, Plane
from kernelviz.scene.points import Category, Points, categories
from kernelviz.scene.scaling import Scale, Scaling

__all__ = ["CURVE_AXES", "Options", "Position", "Problem", "Scene", "Setting", "Vectors"]

SLANTED_AXES = ("u", "v")
CURVE_AXES = ("x", "t")  # of a regression whose points come from no table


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

    @cached_property
    def classes(self) -> tuple[int, ...]:
        """Those that a classifier tells apart, as indexes into the scene's."""
        trained = np.flatnonzero(np.bincount(self.records.labels[self.training]))
        return self.method.known_classes or tuple(trained.tolist())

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
    def class_names(self) -> list[str]:
        return [category.name for category in self.classes]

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
