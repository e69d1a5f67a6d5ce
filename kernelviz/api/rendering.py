"""A figure as a file, for both `kernelviz render` and `scene.render`."""

from pathlib import Path
from typing import TypedDict

from kernelviz.api.threads import suitable_threads
from kernelviz.errors import InputError
from kernelviz.files.sources import Source


class RenderOptions(TypedDict, total=False):
    """The keywords of `scene.render`. Each is also an option of `kernelviz render`."""

    panel: str
    size: tuple[int, int]
    dpi: float
    title: str
    transparent: bool


def render(source: Source, path: Path, options: RenderOptions) -> None:
    from kernelviz.drawing.page import MAX_PIXELS, Page
    from kernelviz.drawing.recording import check_format
    from kernelviz.drawing.theme import application
    from kernelviz.panels import export
    from kernelviz.panels.registry import FIGURES

    is_png = check_format(path) == ".png"
    usual_panel = source.lesson.steps[0].panels[0] if source.lesson else "regions"
    panel = options.get("panel", usual_panel)
    if panel not in FIGURES:
        raise InputError(f"There is no plot panel {panel!r}: try {', '.join(FIGURES)}.")
    size = options.get("size", FIGURES[panel].export_size)
    sharpest = 96 * min(3, (MAX_PIXELS / max(1, size[0] * size[1])) ** 0.5 * 0.99)
    dpi = options.get("dpi", 96 if is_png else sharpest)
    page = Page(size, dpi, options.get("title", ""), transparent=options.get("transparent", False))
    application()
    with suitable_threads(source.scene):
        export.render(export.Export(panel, source.scene, page), path)
