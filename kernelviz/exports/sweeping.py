"""The film of a sweep."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from kernelviz.analysis.faithfulness import with_plane_found
from kernelviz.analysis.fitting import FitCache
from kernelviz.analysis.picture import PictureRequest
from kernelviz.analysis.request import Notice
from kernelviz.drawing import placing
from kernelviz.drawing.gauge import Gauge
from kernelviz.drawing.page import Page
from kernelviz.drawing.recording import Recording
from kernelviz.drawing.text import named, unmarked
from kernelviz.errors import InputError
from kernelviz.exports.film import Film, Slide
from kernelviz.files.render_options import RenderOptions
from kernelviz.maths.capabilities import Iterative
from kernelviz.maths.interrupt import checkpoint
from kernelviz.maths.progress import counting
from kernelviz.panels.export import Export, OnGui
from kernelviz.scene.box import Box
from kernelviz.scene.scene import Scene
from kernelviz.scene.sweeps import Sweep

FILM_MS = 4000  # a sweep takes about this long, within the bounds on one frame
FRAME_MS = (40, 600)
VIEW_SAMPLES = 5  # frames that a view is made to hold
SMALL_PICTURE = (32, 32)


@dataclass(frozen=True)
class SweepExport:
    export: Export
    sweep: Sweep
    has_gauge: bool  # a web page has a real slider instead

    @classmethod
    def of(cls, scene: Scene, options: RenderOptions, suffix: str) -> "SweepExport":
        sweep = Sweep.read(scene, options["sweep"], options.get("frames"))
        dial = sweep.dial
        panel = options.get("panel", dial.panel or "regions")
        if dial.panel not in (None, panel):
            raise InputError(f"Only the {dial.panel} figure shows the {dial.title}.")
        export = Export.of(scene, options | {"panel": panel}, suffix)
        return cls(replace(export, is_frame=True), sweep, has_gauge=suffix != ".html")

    @property
    def page(self) -> Page:
        return self.export.page

    def sample(self, fits: FitCache, on_gui: OnGui) -> Recording:
        """The frame in the middle."""
        frames = self.frames(fits)
        return _slide(*frames[len(frames) // 2], fits, on_gui).recording

    def film(self, on_gui: OnGui) -> Film:
        fits = FitCache()
        frames = self.frames(fits)
        # Copies are drawn, since a scene keeps what is worked out from it.
        scenes = (replace(frame.scene) for _, frame in frames)
        lines = on_gui(partial(self.export.caption_lines_for, scenes))

        def slides() -> Iterator[Slide]:
            for label, frame in counting(frames, len(frames), "Drawing frame"):
                copy = replace(frame, scene=replace(frame.scene), caption_lines=lines)
                yield _slide(label, copy, fits, on_gui)

        milliseconds = round(int(np.clip(FILM_MS / len(frames), *FRAME_MS)), -1)
        title = self.export.page.title or f"A sweep of {self.sweep.dial.title}"
        return Film(title, slides(), milliseconds, self.sweep.loops)

    def frames(self, fits: FitCache) -> list[tuple[str, Export]]:
        """Each frame's label and figure. All have one plane and one view."""
        scene = with_plane_found(self.export.scene, fits)
        sweep = _within_run(self.sweep, scene, fits)
        dial = sweep.dial
        values = sweep.values()
        scene = replace(scene, view=_steady_view(scene, sweep, fits))
        labels = tuple(f"{named(dial.title)} = {dial.text(value)}" for value in values)
        frames = []
        for index, value in enumerate(values):
            checkpoint()
            gauge = Gauge(labels, index) if self.has_gauge else None
            frame = replace(self.export, scene=replace(dial.set(scene, value)), gauge=gauge)
            frames.append((labels[index], frame))
        return frames


def _slide(label: str, frame: Export, fits: FitCache, on_gui: OnGui) -> Slide:
    try:
        return Slide(frame.drawn(fits, on_gui), unmarked(label))
    except InputError as error:
        raise InputError(f"At {unmarked(label)}: {error}") from None


def _within_run(sweep: Sweep, scene: Scene, fits: FitCache) -> Sweep:
    """A sweep of steps ends where the run does."""
    if not sweep.dial.spec.is_step:
        return sweep
    model = fits.fit(scene.problem).model
    assert isinstance(model, Iterative)
    if min(sweep.start, sweep.end) >= model.steps:
        raise InputError(f"This run ends at step {model.steps:,}, so there is nothing to sweep.")
    return replace(sweep, start=min(sweep.start, model.steps), end=min(sweep.end, model.steps))


def _steady_view(scene: Scene, sweep: Sweep, fits: FitCache) -> Box:
    """Partial residuals move with the model, and a view would follow them from frame to frame."""
    view = scene.view
    if scene.frame.is_whole or not scene.problem.is_regression:
        return view
    bottom, top = view.bottom, view.top
    for value in replace(sweep, frames=VIEW_SAMPLES).values():
        sample = sweep.dial.set(scene, value)
        picture = PictureRequest.of(sample, sample.setting, view, SMALL_PICTURE).final(fits)
        if not isinstance(picture, Notice):
            needed = placing.view_of(picture, sample)
            bottom = min(bottom, needed.bottom)
            top = max(top, needed.top)
    # Only a view that is exactly the one around the points grows.
    return view._replace(bottom=bottom, top=float(np.nextafter(top, np.inf)))
