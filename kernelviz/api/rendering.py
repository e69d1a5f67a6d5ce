"""A figure as a file, for both `kernelviz render` and `scene.render`."""

from pathlib import Path

from kernelviz.api.threads import suitable_threads
from kernelviz.files.render_options import RenderOptions, checked
from kernelviz.files.sources import Source

__all__ = ["RenderOptions", "render"]


def render(source: Source, path: Path, options: RenderOptions) -> None:
    from kernelviz.drawing.recording import check_format
    from kernelviz.drawing.theme import application
    from kernelviz.panels import export

    suffix = check_format(path)
    options = checked(options)
    if source.lesson:
        options.setdefault("panel", source.lesson.steps[0].panels[0])
    figure = export.Export.of(source.scene, options, suffix)
    application()
    with suitable_threads(source.scene):
        export.render(figure, path)
