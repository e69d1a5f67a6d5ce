"""The film of a sweep."""

from dataclasses import dataclass, replace
from functools import cached_property, partial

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
from kernelviz.exports.dials import Dial
from kernelviz.exports.film import Film, Slide
from kernelviz.exports.sweep import Sweep
from kernelviz.files.render_options import RenderOptions
from kernelviz.maths.capabilities import Iterative
from kernelviz.maths.progress import counting
from kernelviz.panels.export import Export, OnGui
from kernelviz.scene.box import Box
from kernelviz.scene.scene import Scene

FILM_MS = 4000  # a sweep takes about this long, within the bounds on one frame
FRAME_MS = (40, 600)
SMALL_PICTURE = (32, 32)


@dataclass(frozen=True)
class Frames:
    """Draws any frame of a sweep. All have the plane, the view and the layout of `export`."""

    export: Export
    dial: Dial
    values: list[float]
    has_gauge: bool
    fits: FitCache
    on_gui: OnGui

    @cached_property
    def labels(self) -> tuple[str, ...]:
        return tuple(f"{named(self.dial.title)} = {self.dial.text(v)}" for v in self.values)

    def slide(self, index: int) -> Slide:
        label = unmarked(self.labels[index])
        gauge = Gauge(self.labels, index) if self.has_gauge else None
        try:
            scene = self.dial.set(self.export.scene, self.values[index])
            frame = replace(self.export, scene=scene, gauge=gauge)
            return Slide(frame.drawn(self.fits, self.on_gui), label)
        except InputError as error:
            raise InputError(f"At {label}: {error}") from None


@dataclass(frozen=True)
class SweepExport:
    export: Export
    sweep: Sweep
    has_gauge: bool  # a web page has a real slider instead

    @classmethod
    def of(
        cls, scene: Scene, options: RenderOptions, suffix: str, usual_panel: str
    ) -> "SweepExport":
        sweep = Sweep.read(scene, options["sweep"], options.get("frames"))
        dial = sweep.dial
        panel = options.get("panel", dial.panel or usual_panel)
        if dial.panel not in (None, panel):
            raise InputError(f"Only the {dial.panel} figure shows “{dial.title}”.")
        export = Export.of(scene, options | {"panel": panel}, suffix)
        return cls(replace(export, is_frame=True), sweep, has_gauge=suffix != ".html")

    @property
    def page(self) -> Page:
        return self.export.page

    def sample(self, fits: FitCache, on_gui: OnGui) -> Recording:
        """The frame in the middle."""
        frames = self._frames(fits, on_gui)
        return frames.slide(len(frames.values) // 2).recording

    def film(self, on_gui: OnGui) -> Film:
        frames = self._frames(FitCache(), on_gui)
        count = len(frames.values)
        slides = map(frames.slide, counting(range(count), count, "Drawing frame"))
        milliseconds = round(int(np.clip(FILM_MS / count, *FRAME_MS)), -1)
        title = self.page.title or f"A sweep of {self.sweep.dial.title}"
        return Film(title, slides, milliseconds, self.sweep.loops)

    def _frames(self, fits: FitCache, on_gui: OnGui) -> Frames:
        scene = with_plane_found(self.export.scene, fits)
        sweep = _within_run(self.sweep, scene, fits)
        dial = sweep.dial
        values = sweep.values()
        longest = max(values, key=lambda value: len(dial.text(value)))
        extremes = (values[0], values[len(values) // 2], values[-1], longest)
        samples = [dial.set(scene, value) for value in dict.fromkeys(extremes)]
        export = replace(self.export, scene=replace(scene, view=_steady_view(samples, fits)))
        for sample in samples:
            export = on_gui(partial(export.with_room_for, sample))
        return Frames(export, dial, values, self.has_gauge, fits, on_gui)


def _within_run(sweep: Sweep, scene: Scene, fits: FitCache) -> Sweep:
    """A sweep of steps ends where the run does."""
    if not sweep.dial.spec.is_step:
        return sweep
    model = fits.fit(scene.problem).model
    assert isinstance(model, Iterative)
    if min(sweep.start, sweep.end) >= model.steps:
        raise InputError(f"This run ends at step {model.steps:,}, so there is nothing to sweep.")
    return replace(sweep, start=min(sweep.start, model.steps), end=min(sweep.end, model.steps))


def _steady_view(samples: list[Scene], fits: FitCache) -> Box:
    """Partial residuals move with the model, and a view would follow them from frame to frame."""
    view = samples[0].view
    if samples[0].frame.is_whole or not samples[0].problem.is_regression:
        return view
    needed = [view]
    for sample in samples:
        picture = PictureRequest.of(sample, sample.setting, view, SMALL_PICTURE).final(fits)
        if not isinstance(picture, Notice):
            needed.append(placing.view_of(picture, sample))
    # Only a view that is exactly the one around the points grows, so this one must differ from it.
    top = float(np.nextafter(max(box.top for box in needed), np.inf))
    return view._replace(bottom=min(box.bottom for box in needed), top=top)
