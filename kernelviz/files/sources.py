"""From what the user names (a table, a scene, an example or a lesson) to a Scene."""

from dataclasses import dataclass, replace
from pathlib import Path

from kernelviz.analysis.summary import what_was_fitted
from kernelviz.errors import InputError
from kernelviz.files import tables
from kernelviz.files.atomic import digest_of
from kernelviz.files.lessons import Lesson, lesson
from kernelviz.files.scene_file import SUFFIX, load_scene
from kernelviz.scene import edits
from kernelviz.scene.columns import UNNAMED
from kernelviz.scene.dataset import Roles
from kernelviz.scene.examples import example
from kernelviz.scene.limits import require_in_range
from kernelviz.scene.scene import Scene


@dataclass(frozen=True)
class OpenOptions:
    """What the user asked for. The rest is guessed, or kept from the scene."""

    x: str | None = None
    y: str | None = None
    label: str | None = None
    sheet: str | None = None
    scale: str | None = None
    kernel: str | None = None
    method: str | None = None


@dataclass(frozen=True)
class Source:
    scene: Scene
    title: str = "Untitled"
    path: Path | None = None  # only of a scene file: a table is never saved over
    table_columns: tuple[str, ...] = ()  # the names in the table that it was read from, if any
    is_sample: bool = False
    skipped_rows: int = 0
    lesson: Lesson | None = None
    digest: str = ""  # of the scene file, as it was read
    unused_label: str = ""  # the table's column of classes, if a regression left it out

    @property
    def is_table(self) -> bool:
        return bool(self.table_columns)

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

    @classmethod
    def first(cls) -> "Source":
        return cls(example("two-blobs").scene())


def is_table(name: str) -> bool:
    return not name.startswith(("example:", "lesson:")) and not name.lower().endswith(SUFFIX)


def open_source(name: str, options: OpenOptions, every_column: bool = True) -> Source:
    """A caller that will neither switch columns nor save is quicker without `every_column`."""
    # First, so that bad text fails before a long read.
    start = edits.use_text(Scene(), options.kernel, options.method)
    if is_table(name):
        table = tables.read_table(Path(name), options.sheet, lambda head: choose(head, options))
        if options.sheet and not table.sheets:
            raise InputError(f"--sheet is for workbooks, and {table.name} is not one.")
        choice = choose(table, options)
        scale = options.scale or "auto"
        source = from_table(table, choice, start, scale, every_column=every_column)
        if start.problem.is_regression:
            source = replace(source, unused_label=_label_of(table, options))
    else:
        if options.x or options.y or options.label or options.sheet:
            raise InputError(
                f"--x, --y, --label and --sheet are for tables, and {name} is not one."
            )
        source = _ready_made(name)
        if options.scale:
            source = replace(source, scene=edits.rescale(source.scene, options.scale))
    require_in_range(source.scene)
    return replace(source, scene=edits.use_text(source.scene, options.kernel, options.method))


def _label_of(table: tables.Table, options: OpenOptions) -> str:
    """The column that would have been the label, had no method been named."""
    try:
        label = choose(table, replace(options, method=None)).label
    except InputError:
        return ""
    return "" if label is None else table.columns[label].name


def choose(table: tables.Table, options: OpenOptions) -> tables.Choice:
    task = options.method and edits.use_text(Scene(), None, options.method).method.task
    labelled = {"classification": True, "regression": False}.get(task or "")
    return tables.choose_columns(table, options.x, options.y, options.label, labelled=labelled)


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
    label = UNNAMED if choice.label is None else names[choice.label]
    roles = Roles((names[choice.x], names[choice.y]), label, target=names[choice.y])
    scene = edits.with_dataset(start, dataset, roles, scale)
    return Source(
        scene, table.name, table_columns=names, is_sample=sample, skipped_rows=skipped_rows
    )


def _ready_made(name: str) -> Source:
    kind, _, key = name.partition(":")
    if kind == "example":
        return Source(example(key).scene())
    if kind == "lesson":
        return Source(lesson(key).steps[0].scene(), lesson(key).title, lesson=lesson(key))
    path = Path(name)
    digest = digest_of(path)  # first, so that a change during the read counts as one
    return Source(load_scene(path), path.name, path.absolute(), digest=digest)
