"""What a set of options asks for, and how it is written. Every export of figures starts here."""

from importlib.util import find_spec
from pathlib import Path
from pkgutil import resolve_name

from kernelviz.analysis.fitting import FitCache
from kernelviz.errors import InputError
from kernelviz.exports.sweeping import SweepExport
from kernelviz.files.atomic import replacing
from kernelviz.files.render_options import FILM_FORMATS, RenderOptions
from kernelviz.files.sources import Source
from kernelviz.panels.export import Export, OnGui, directly
from kernelviz.scene.sweeps import dials, listed

Job = Export | SweepExport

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
    kind = suffix[1:].upper()
    if suffix == ".mp4" and find_spec("av") is None:
        raise InputError(NO_VIDEO)
    if "sweep" in options:
        if suffix not in WRITERS:
            raise InputError(f"A sweep is written as GIF, MP4, HTML or PDF, not as {kind}.")
        return SweepExport.of(source.scene, options, suffix)
    if "frames" in options or suffix in FILM_FORMATS:
        names = listed(dials(source.scene))
        raise InputError(f"Say what to sweep, as NAME=FROM:TO. Here: {names}.")
    if source.lesson:
        options = {"panel": source.lesson.steps[0].panels[0], **options}
    return Export.of(source.scene, options, suffix)


def write(job: Job, path: Path, on_gui: OnGui = directly, fits: FitCache | None = None) -> None:
    """A single figure can use the `fits` that a window has made."""
    if isinstance(job, Export):
        job.sample(fits or FitCache(), on_gui).write(path)
        return
    writer = resolve_name(f"kernelviz.exports.{WRITERS[path.suffix.lower()]}")
    with replacing(path) as scratch:
        writer(job.film(on_gui), scratch)
