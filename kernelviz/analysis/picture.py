"""What the canvas shows of a model: regions, a component's field, or a curve."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from math import ceil, prod
from time import perf_counter

import numpy as np

from kernelviz.analysis.anatomy import ANATOMY_OPTIONS, Anatomy, anatomy
from kernelviz.analysis.colouring import ColourScale, Pixels, shade_probabilities, shade_regions
from kernelviz.analysis.contours import Lines, boundaries, contour, margin_lines
from kernelviz.analysis.curve import CURVE_OPTIONS, Curve, curve, has_only_a_prior, prior_fit
from kernelviz.analysis.faithfulness import Faithfulness, faithfulness
from kernelviz.analysis.fields import field_values
from kernelviz.analysis.fitting import Fit, FitCache
from kernelviz.analysis.levels import Level, LevelLabel, label_places, score_levels
from kernelviz.analysis.outcomes import outcomes
from kernelviz.analysis.probability import probability_field
from kernelviz.analysis.progress import Progress, progress
from kernelviz.analysis.request import Request
from kernelviz.maths.arrays import Floats, Ints
from kernelviz.maths.capabilities import Iterative, MaximumMargin, Probabilistic
from kernelviz.maths.models import Classifier, Expanded, expanded
from kernelviz.maths.numerics.expansion import Expansion
from kernelviz.maths.numerics.grid.pixels import PixelGrid
from kernelviz.scene.box import Box
from kernelviz.scene.plane import Plane
from kernelviz.scene.scene import Options, Position, Problem, Scene, Setting

# A change of any other option needs no new picture.
PICTURE_OPTIONS = ("component", "probabilities", "score_contours", *ANATOMY_OPTIONS, *CURVE_OPTIONS)
FIELD_ROUNDING = 1e-8  # of its peak; interpolation can take a positive field this far below 0
SHADING_POINTS = 32  # enough to judge a typical margin by
FULL_SHADE = 1.3  # colour is full at this multiple of the margin that a tenth of the points exceed
SMALL_PICTURE = 200  # pixels; up to this size, the boundary has a vertex at each one
SMOOTH_PIXELS_PER_NODE = 16  # with more, a boundary is smooth enough for fewer vertices


@dataclass(frozen=True, eq=False)
class Picture:
    fit: Fit
    box: Box  # the picture's own extent: the view may have moved on
    is_exact: bool = True
    pixels: Pixels | None = None
    labels: Ints | None = None  # the model's own class numbers, from the bottom row up
    boundary: Lines = field(default_factory=list)
    margins: Lines = field(default_factory=list)
    contours: Lines = field(default_factory=list)
    levels: list[Level] = field(default_factory=list)  # contours that carry their values
    level_labels: list[LevelLabel] = field(default_factory=list)
    progress: Progress | None = None
    curve: Curve | None = None
    statistics: dict[str, float] | None = None  # once present, fit.predictions costs nothing
    faithfulness: Faithfulness | None = None  # comes with them, unless the canvas shows all inputs
    anatomy: Anatomy | None = None  # comes with them too


@dataclass(frozen=True)
class PictureRequest(Request[Picture]):
    has_priority = True

    problem: Problem
    plane: Plane  # so that a turn is a new request: problems compare without it
    box: Box
    size: tuple[int, int]  # pixels across and up
    colours: tuple[str, ...]  # of the method's outcomes
    options: Options
    probe: Position | None  # given when k(probe, ·) is to be shown
    slot: object = None
    is_draft: bool = False
    is_dark: bool = False  # the background that it will lie on

    @classmethod
    def of(
        cls,
        scene: Scene,
        setting: Setting,
        box: Box,
        size: tuple[int, int],
        colours: tuple[str, ...] = (),
        slot: object = None,
    ) -> "PictureRequest":
        shown = scene.options
        options = Options(**{name: getattr(shown, name) for name in PICTURE_OPTIONS})
        probe = scene.probe if shown.kernel_layer else None
        colours = colours or tuple(each.colour for each in outcomes(setting.method, scene.classes))
        return cls(
            scene.problem_with(setting), scene.plane, box, size, colours, options, probe, slot
        )

    def stages(self, fits: FitCache) -> Iterator[Picture]:
        if self.problem.is_regression or has_only_a_prior(self.problem):
            yield self.compute(fits)  # a curve has few pixels, and needs no draft
            return
        asked_at = perf_counter()
        fitted = fits.fit(self.problem, self.slot)
        pace = fits.paces[self.slot]

        def draw(step: float) -> Picture:
            size = ceil(self.size[0] / step), ceil(self.size[1] / step)
            picture = replace(self, size=size, is_draft=step > 1)._picture(fitted)
            picture = replace(picture, is_exact=step == 1)
            return with_numbers(picture) if pace.has_quick_numbers else picture

        def with_numbers(picture: Picture) -> Picture:
            with pace.counting(fitted):
                return self._with_numbers(picture)

        picture = pace.first(draw, prod(self.size), asked_at)
        if not picture.is_exact:
            yield picture
            picture = pace.exact(draw)
        if picture.statistics is None:
            yield replace(picture, is_exact=False)
            picture = with_numbers(picture)
        yield picture

    def compute(self, fits: FitCache) -> Picture:
        if has_only_a_prior(self.problem):
            return self._picture(prior_fit(self.problem))
        return self._with_numbers(self._picture(fits.fit(self.problem, self.slot)))

    @property
    def _shows_probabilities(self) -> bool:
        return self.problem.method.has_probabilities and self.options.probabilities

    def _with_numbers(self, picture: Picture) -> Picture:
        fitted = picture.fit
        is_whole = self.problem.frame.is_whole
        faithful = None if is_whole else faithfulness(fitted, self.options.component)
        if isinstance(model := fitted.model, MaximumMargin):
            parts = anatomy(fitted, model, self.box, picture.labels, self.options)
            picture = replace(picture, anatomy=parts)
        return replace(picture, statistics=fitted.statistics(), faithfulness=faithful)

    def _picture(self, fitted: Fit) -> Picture:
        if self.problem.is_regression:
            drawn = curve(fitted, self.box, self.size[0], self.options, self.probe)
            return Picture(fitted, self.box, curve=drawn)
        if isinstance(fitted.model, Classifier):
            picture = self._regions(fitted, fitted.model)
        else:
            scores = expanded(fitted.model).precise
            picture = self._field(fitted, scores.column(self.options.component % scores.count))
        if self.probe is None:
            return picture
        probe = self.problem.scaled_at(np.array([self.probe]))
        layer = self._field(fitted, Expansion.of(self.problem.kernel, probe, np.ones(1)))
        return replace(
            picture, pixels=layer.pixels, contours=layer.contours, levels=[], level_labels=[]
        )

    def _regions(self, fitted: Fit, model: Classifier) -> Picture:
        xs, ys = self.box.pixel_centres(*self.size)
        x_scale, y_scale = self.problem.axis_scales
        shown = fitted.on_plane
        grid = shown.pixel_grid(x_scale.forward(xs), y_scale.forward(ys), self.is_draft)
        pixels, levels = self._shading(fitted, model, grid, xs, ys)
        every = slice(None, None, self._outline_step(grid, model))
        outlined = grid[every, every]
        xs, ys = xs[every], ys[every]
        boundary = boundaries(outlined, xs, ys)
        margins = []
        if self.problem.method.has_margins:
            seeds = None if self.is_draft else shown.shadows
            margins = margin_lines(outlined, shown.decision, seeds, xs, ys)
            levels = score_levels(shown, outlined, xs, ys) if self.options.score_contours else []
        points = self.problem.points.xy
        return Picture(
            fitted,
            self.box,
            pixels=pixels,
            labels=grid.labels,
            boundary=boundary,
            margins=margins,
            levels=levels,
            level_labels=label_places(levels, points, boundary + margins, self.box, self.size),
            progress=progress(fitted, model, self.box, self.size)
            if isinstance(model, Iterative)
            else None,
        )

    def _shading(
        self, fitted: Fit, model: Classifier, grid: PixelGrid, xs: Floats, ys: Floats
    ) -> tuple[Pixels, list[Level]]:
        """By probability, with its contours, or else by the winner's lead."""
        colours = self.colours
        if fitted.classifies:
            colours = tuple(colours[c] for c in model.classes)
        if self._shows_probabilities and isinstance(model, Probabilistic):
            certainty, levels = probability_field(fitted, model, xs, ys)
            return shade_probabilities(grid.labels, certainty, colours, self.is_dark), levels
        shown = fitted.on_plane
        # Measured at the points, so that panning does not change the shading.
        typical = shown.decide(shown.shadows[:: 1 + len(shown.shadows) // SHADING_POINTS]).margin
        full_margin = float(np.sort(typical)[len(typical) * 9 // 10]) * FULL_SHADE
        return shade_regions(grid.labels, grid.margin, colours, full_margin, self.is_dark), []

    def _outline_step(self, grid: PixelGrid, model: Classifier) -> int:
        """Pixels between the boundary's vertices: more if it can have no corner or small loop."""
        if min(self.size) <= SMALL_PICTURE or not isinstance(model, Expanded):
            return 1
        detail = model.kernel.nodes(float(grid.xs[-1] - grid.xs[0]))
        is_smooth = len(model.classes) == 2 and SMOOTH_PIXELS_PER_NODE * detail < len(grid.xs)
        return 4 if is_smooth else 2

    def _field(self, fitted: Fit, score: Expansion) -> Picture:
        """One score as a tint with contour lines, the zero line among them as the boundary."""
        (values,), xs, ys, every = field_values(self.problem, score, self.box, self.size)
        if -values.min() < FIELD_ROUNDING * values.max():
            values = np.maximum(values, 0)  # or a contour at 0 would trace the rounding errors
        scale = ColourScale(values, self.is_dark)
        coarse = values[every, every], xs[every], ys[every]
        levels: Floats = np.linspace(scale.low, scale.high, 11 if scale.low else 7)[1:-1]
        return Picture(
            fitted,
            self.box,
            pixels=scale.tint(values[::-1]),
            boundary=contour(*coarse, 0) if scale.low else [],
            contours=contour(*coarse, *levels),
        )
