"""What a set of options asks for, and how it is written. Every export of figures starts here."""

from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, cast

from kernelviz.analysis.fitting import FitCache
from kernelviz.drawing.axis import axis_kinds
from kernelviz.errors import InputError
from kernelviz.exports.dials import dials, listed
from kernelviz.exports.handout import Handout
from kernelviz.exports.sweep_film import SweepExport
from kernelviz.files.atomic import replacing
from kernelviz.files.lessons import Lesson
from kernelviz.files.render_options import FILM_FORMATS, STILL_FORMATS, RenderOptions
from kernelviz.files.sources import Source, usual_step
from kernelviz.files.tables.dates import is_date
from kernelviz.maths.notation import counted
from kernelviz.panels.export import Export, OnGui, directly
from kernelviz.scene.scene import Scene
from kernelviz.scene.times import Kind
from kernelviz.workbench.number_text import read_number

Job = Export | SweepExport | Handout

HANDOUT_FORMATS = (".pdf", ".html")
NO_VIDEO = "MP4 needs the PyAV library: install kernelviz[video], or export a GIF."
# Named and not imported, since each has a library of its own.
WRITERS = {
    ".gif": "gif:write_gif",
    ".mp4": "mp4:write_mp4",
    ".html": "web_page:write_html",
    ".pdf": "pdf:write_pdf",
}


def planned(source: Source, options: RenderOptions, suffix: str) -> Job:
    """It refuses all that can be refused without computing."""
    if "frames" in options and "sweep" not in options:
        raise _nothing_to_sweep(source.scene)
    options = _with_limits_as_numbers(source.scene, options)
    if source.lesson:
        return _of_lesson(source.lesson, source.scene, options, suffix)
    if "step" in options:
        raise InputError(
            "Only a lesson has steps. For a step of a method, write it as in perceptron(step=3)."
        )
    if options.get("solutions"):
        raise InputError("Only a lesson has solutions.")
    return _of_scene(source.scene, options, suffix)


def _with_limits_as_numbers(scene: Scene, options: RenderOptions) -> RenderOptions:
    numbers: Any = options.copy()
    for name, kind in zip(("xlim", "ylim"), axis_kinds(scene), strict=True):
        if name in options:
            kind = "numbers" if options.get("panel") == "vectors" else kind
            numbers[name] = tuple(_limit(str(end), kind) for end in numbers[name])
    return cast(RenderOptions, numbers)


def _limit(text: str, kind: Kind) -> float:
    """On an axis of dates a plain number is a year, and on one of clock times it is hours."""
    if not (kind == "dates" and is_date(text)):
        with suppress(ValueError):
            return float(text)
    return read_number(text, kind)


def _of_scene(scene: Scene, options: RenderOptions, suffix: str, panel: str = "regions") -> Job:
    """`panel` is the one to draw if the options leave that open."""
    if "sweep" not in options:
        if suffix in FILM_FORMATS:
            raise _nothing_to_sweep(scene)
        return Export.of(scene, {"panel": panel, **options}, suffix)
    if suffix not in WRITERS:
        kind = suffix[1:].upper()
        raise InputError(f"A sweep is written as GIF, MP4, HTML or PDF, not as {kind}.")
    if suffix == ".mp4" and find_spec("av") is None:
        raise InputError(NO_VIDEO)
    return SweepExport.of(scene, options, suffix, panel)


def _of_lesson(lesson: Lesson, scene: Scene, options: RenderOptions, suffix: str) -> Job:
    """`scene` is what is drawn if no step is asked for."""
    count = len(lesson.steps)
    is_web_page = suffix == ".html" and "sweep" not in options
    step = options.get("step", "all" if is_web_page else usual_step(lesson))
    if step == "all":
        if suffix not in HANDOUT_FORMATS or "sweep" in options:
            raise InputError("All the steps of a lesson are written as PDF or HTML, with no sweep.")
        return Handout.of(lesson, range(count), options, suffix)
    if not 1 <= step <= count:
        raise InputError(f"There is no step {step}: this lesson has {counted(count, 'step')}.")
    has_card = options.get("panel") == "lesson" and suffix in STILL_FORMATS
    if is_web_page or (has_card and "sweep" not in options):
        return Handout.of(lesson, range(step - 1, step), options, suffix)
    chosen = lesson.steps[step - 1]
    if options.get("solutions"):
        scene = chosen.solved()
    elif "step" in options:
        scene = chosen.scene()
    return _of_scene(scene, options, suffix, chosen.panels[0])


def _nothing_to_sweep(scene: Scene) -> InputError:
    return InputError(f"Say what to sweep, as NAME=FROM:TO. Here: {listed(dials(scene))}.")


def write(job: Job, path: Path, on_gui: OnGui = directly, fits: FitCache | None = None) -> None:
    """A single figure can use the `fits` that a window has made."""
    suffix = path.suffix.lower()
    if isinstance(job, Export) or suffix not in WRITERS:
        job.sample(fits or FitCache(), on_gui).write(path)
        return
    writer = resolve_name(f"kernelviz.exports.{WRITERS[suffix]}")
    with replacing(path) as scratch:
        writer(job.film(on_gui), scratch)
