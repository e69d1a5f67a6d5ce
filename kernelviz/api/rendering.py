"""A figure as a file, for both `kernelviz render` and `scene.render`."""

from pathlib import Path

from kernelviz.api.threads import suitable_threads
from kernelviz.files.render_options import RenderOptions, check_format, checked
from kernelviz.files.sources import Source

__all__ = ["RenderOptions", "render"]


def render(source: Source, path: Path, options: RenderOptions) -> None:
    from kernelviz.drawing.theme import application
    from kernelviz.exports.writing import planned, write

    job = planned(source, checked(options), check_format(path))
    application()
    with suitable_threads(source.scene):
        write(job, path)
