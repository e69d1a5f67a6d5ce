"""A figure as a file, for both `kernelviz render` and `scene.render`."""

from dataclasses import replace
from pathlib import Path

from kernelviz.api.threads import suitable_threads
from kernelviz.errors import InputError
from kernelviz.files.render_options import RenderOptions, check_format, checked
from kernelviz.files.scene_file import has_text_form
from kernelviz.files.sources import Source

__all__ = ["RenderOptions", "render"]


def render(source: Source, path: Path, options: RenderOptions) -> None:
    from kernelviz.drawing.theme import application
    from kernelviz.exports.writing import planned, write

    options = checked(options)
    job = planned(_with_setting_in_steps(source, options), options, check_format(path))
    application()
    with suitable_threads(source.scene):
        write(job, path)


def _with_setting_in_steps(source: Source, options: RenderOptions) -> Source:
    """A step sets its own scene, but a kernel or method that the user names goes for every one."""
    if source.lesson is None:
        return source
    asked = source.asked
    draws_steps = "step" in options or options.get("solutions")
    if draws_steps and (asked.scale or asked.plane):
        raise InputError("A lesson's steps have their own scale and plane.")
    if draws_steps and asked.kernel and not has_text_form(source.scene.kernel):
        raise InputError("A lesson's steps take a kernel as text, not as a Python function.")
    kernel = asked.kernel if isinstance(asked.kernel, str | None) else str(source.scene.kernel)
    named = {key: text for key, text in (("kernel", kernel), ("method", asked.method)) if text}
    steps = tuple(
        replace(step, setup=step.setup | named, solution=step.solution and step.solution | named)
        for step in source.lesson.steps
    )
    return replace(source, lesson=replace(source.lesson, steps=steps))
