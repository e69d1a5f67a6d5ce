"""From what the user names (a table, a scene, an example or a lesson) to a Scene."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from kernelviz.analysis.summary import what_was_fitted
from kernelviz.errors import InputError
from kernelviz.files import tables
from kernelviz.files.atomic import digest_of
from kernelviz.files.rechoosing import choose_in_scene
from kernelviz.files.scene_file import load_scene
from kernelviz.files.suffixes import LESSON_SUFFIX, SCENE_SUFFIX
from kernelviz.files.tables.choice import Header, Named
from kernelviz.maths.kernels import KernelLike, as_kernel
from kernelviz.maths.methods import as_method
from kernelviz.maths.progress import announce
from kernelviz.scene import edits, steering
from kernelviz.scene.examples import example
from kernelviz.scene.limits import require_in_range
from kernelviz.scene.scene import Scene, Setting

if TYPE_CHECKING:  # a table need not wait for the lessons' code
    from kernelviz.files.lessons import Lesson

MOST_LEFT_OUT = 4  # columns named in one sentence


@dataclass(frozen=True)
class OpenOptions:
    """What the user asked for. The rest is guessed, or kept from the scene."""

    x: str | None = None
    y: str | None = None
    label: str | None = None
    target: str | None = None
    columns: str | None = None
    plane: str | None = None
    sheet: str | None = None
    encoding: str | None = None
    scale: str | None = None
    kernel: KernelLike | None = None
    method: str | None = None

    @property
    def task(self) -> str | None:
        return as_method(self.method).task if self.method else None

    @property
    def names_columns(self) -> bool:
        names = self.x, self.y, self.label, self.target, self.columns
        return any(name is not None for name in names)


class TableFile(NamedTuple):
    """All that it takes to read a table again."""

    path: Path
    sheet: str | None
    encoding: str | None


@dataclass(frozen=True)
class Source:
    scene: Scene
    title: str = "Untitled"
    path: Path | None = None  # only of a scene file: a table is never saved over
    table_columns: tuple[str, ...] = ()  # the names in the table that it was read from, if any
    is_sample: bool = False
    skipped_rows: int = 0
    lesson: "Lesson | None" = None
    asked: OpenOptions = field(default_factory=OpenOptions)  # what it was last opened with
    digest: str = ""  # of the scene file, as it was read
    unused_label: str = ""  # the table's column of classes, if a regression left it out
    left_out: dict[str, str] = field(default_factory=dict)  # why a column is no input, by name
    notes: tuple[str, ...] = ()  # what was assumed or skipped in reading the table
    table_file: TableFile | None = None
    # The Python value that a class was given as, by the names of its column and of the class.
    given_labels: dict[tuple[str, str], object] = field(default_factory=dict)

    @property
    def is_table(self) -> bool:
        return bool(self.table_columns)

    @property
    def holds_table(self) -> bool:
        """Whether it is a table, or a scene with more columns than could have been drawn."""
        return self.is_table or len(self.scene.dataset.columns) > len(Scene().dataset.columns)

    @property
    def dropped_columns(self) -> int:
        """How many of the table's columns the scene does not hold."""
        return sum(name not in self.scene.dataset for name in self.table_columns)

    @property
    def note(self) -> str:
        """What the user might otherwise get wrong about the fit."""
        if self.unused_label or self.scene.ignores_classes:
            return what_was_fitted(self.scene, self.unused_label)
        return ""

    @property
    def left_out_text(self) -> str:
        if not self.left_out:
            return ""
        listed = [f"“{name}” ({why})" for name, why in self.left_out.items()]
        if len(listed) > MOST_LEFT_OUT:
            listed[MOST_LEFT_OUT - 1 :] = [f"and {len(listed) - MOST_LEFT_OUT + 1:,} more"]
        return f"Not fitted: {', '.join(listed)}."

    @property
    def remarks(self) -> list[str]:
        """A sentence for each way in which the scene is not simply the whole table."""
        skipped = f"Skipped {self.skipped_rows:,} of the rows for a missing value."
        sentences = [skipped if self.skipped_rows else "", self.left_out_text, self.note]
        return [sentence for sentence in (*sentences, *self.notes) if sentence]

    @classmethod
    def first(cls) -> "Source":
        return cls(example("two-blobs").scene())


def column_list(columns: Iterable[object]) -> str:
    """As --columns takes them. The quotes let a name hold a comma."""
    return ",".join('"' + str(column).replace('"', '""') + '"' for column in columns)


def is_table(name: str) -> bool:
    is_built_in = name.startswith(("example:", "lesson:"))
    return not is_built_in and not name.lower().endswith((SCENE_SUFFIX, LESSON_SUFFIX))


def open_source(
    given: str | tables.Table | Source, options: OpenOptions, every_column: bool = True
) -> Source:
    """A caller that will neither switch columns nor save is quicker without `every_column`."""
    # First, so that bad text fails before a long read.
    start = _with_setting(Scene(), options)
    _require_consistent(options)
    if isinstance(given, tables.Table):
        source = _open_table(given, options, start, every_column)
    elif isinstance(given, Source):
        source = _open_scene(given, "a scene", options)
    elif is_table(given):
        source = _open_table(read(Path(given), options), options, start, every_column)
    else:
        source = _open_scene(_ready_made(given), given, options)
    require_in_range(source.scene)
    scene = _with_setting(source.scene, options)
    return replace(source, scene=_on_plane(scene, options.plane), asked=options)


def _with_setting(scene: Scene, options: OpenOptions) -> Scene:
    method = scene.method if options.method is None else as_method(options.method)
    columns = len(scene.problem_with(Setting(scene.kernel, method)).inputs)
    kernel = scene.kernel if options.kernel is None else as_kernel(options.kernel, columns)
    return edits.use(scene, Setting(kernel, method))


def _require_consistent(options: OpenOptions) -> None:
    if options.plane and (options.x or options.y):
        raise InputError("Choose the plane with --plane or with --x and --y, not both.")
    if options.target and options.task not in (None, "regression"):
        raise InputError(
            f"--target is for a regression, and {options.method} is not one; "
            "classes are named with --label."
        )


def read(path: Path, options: OpenOptions) -> tables.Table:
    announce(f"Reading {path.name}")
    return tables.read_table(
        path, options.sheet, lambda head: choose(head, options), options.encoding
    )


def _open_table(
    table: tables.Table, options: OpenOptions, start: Scene, every_column: bool
) -> Source:
    if options.sheet and not table.sheets:
        raise InputError(f"--sheet is for files of several tables, and {table.name} is not one.")
    choice = choose(table, options)
    source = from_table(table, choice, start, options.scale or "auto", every_column=every_column)
    if start.problem.is_regression and not options.target:
        label = _label_of(table, options)
        source = replace(source, unused_label="" if label == source.scene.roles.target else label)
    return source


def _open_scene(source: Source, name: str, options: OpenOptions) -> Source:
    if options.sheet:
        raise InputError(f"--sheet is for files of several tables, and {name} is not one.")
    if options.encoding:
        raise InputError(f"--encoding is for tables, and {name} is not one.")
    scene = source.scene
    if options.names_columns:
        if source.path is None and not source.holds_table:
            raise InputError(f"Columns are chosen for tables and scenes, and {name} is neither.")
        names = tuple(column.name for column in scene.dataset.named_columns)
        header = Header(source.title, names)
        named = Named.of(
            header, options.x, options.y, options.label, options.target, options.columns
        )
        choice = choose_in_scene(scene, names, named, options.task)
        scene = _along_named_axes(edits.use_roles(scene, choice.roles(names)), choice, names)
        source = replace(source, left_out=choice.left_out, unused_label="")
        if source.is_table:
            source = replace(source, skipped_rows=len(scene.dataset) - len(scene.records))
    if options.scale:
        scene = edits.rescale(scene, options.scale)
    return replace(source, scene=scene)


def _on_plane(scene: Scene, plane: str | None) -> Scene:
    if plane and scene.problem.is_regression:
        raise InputError("A regression is shown along one column: choose it with --x, not --plane.")
    if not plane or not steering.can_slant(scene):  # two columns have only the one plane
        return scene
    return steering.principal(scene) if plane == "pca" else steering.seeking(scene)


def _along_named_axes(scene: Scene, choice: tables.Choice, names: tuple[str, ...]) -> Scene:
    if choice.axes is None:
        return scene
    return steering.along_columns(scene, *(names[index] for index in choice.axes))


def _label_of(table: tables.Table, options: OpenOptions) -> str:
    """The column that would have been the label, had no method been named."""
    try:
        label = choose(table, replace(options, method=None)).label
    except InputError:
        return ""
    return "" if label is None else table.columns[label].name


def choose(table: tables.Table, options: OpenOptions) -> tables.Choice:
    return tables.choose_columns(
        table,
        options.x,
        options.y,
        options.label,
        target=options.target,
        columns=options.columns,
        task=options.task,
    )


def from_table(
    table: tables.Table,
    choice: tables.Choice,
    start: Scene,
    scale: str,
    *,
    sample: bool = False,
    every_column: bool = True,
) -> Source:
    dataset, skipped_rows = tables.extract(table, choice, sample=sample, every_column=every_column)
    names = tuple(column.name for column in table.columns)
    scene = edits.with_dataset(start, dataset, choice.roles(names), scale)
    return Source(
        _along_named_axes(scene, choice, names),
        table.name,
        table_columns=names,
        is_sample=sample,
        skipped_rows=skipped_rows,
        left_out=choice.left_out,
        notes=(*table.notes, *choice.notes),
        table_file=TableFile(table.path, table.sheet, table.encoding) if table.path else None,
    )


def usual_step(lesson: "Lesson") -> int:
    """The number of the step that stands for a lesson: the first that has something to fit."""
    for number, step in enumerate(lesson.steps, 1):
        problem = step.scene().problem
        least = 2 if problem.method.task == "classification" else 1
        if len(set(problem.y.tolist())) >= least:
            return number
    return 1


def _ready_made(name: str) -> Source:
    kind, _, key = name.partition(":")
    if kind == "example":
        return Source(example(key).scene())
    path = Path(name)
    if kind == "lesson" or path.suffix.lower() == LESSON_SUFFIX:
        from kernelviz.files import lessons

        lesson = lessons.lesson(key) if kind == "lesson" else lessons.load_lesson(path)
        return Source(lesson.steps[usual_step(lesson) - 1].scene(), lesson.title, lesson=lesson)
    digest = digest_of(path)  # first, so that a change during the read counts as one
    return Source(load_scene(path), path.name, path.absolute(), digest=digest)
