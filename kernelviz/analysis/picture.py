"""What the canvas shows of a model: regions, a component's field, or a curve."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from math import ceil, sqrt

import numpy as np

from kernelviz.analysis.anatomy import ANATOMY_OPTIONS, Anatomy, anatomy
from kernelviz.analysis.colouring import ColourScale, Pixels, shade_probabilities, shade_regions
from kernelviz.analysis.contours import Lines, boundaries, contour, margin_lines
from kernelviz.analysis.curve import CURVE_OPTIONS, Curve, curve, has_only_a_prior, prior_fit
from kernelviz.analysis.faithfulness import Faithfulness, faithfulness
from kernelviz.analysis.fields import ROUGH_NODES, field_values
from kernelviz.analysis.fitting import Fit, FitCache
from kernelviz.analysis.levels import Level, LevelLabel, label_places, score_levels
from kernelviz.analysis.outcomes import outcomes
from kernelviz.analysis.probability import probability_field, probability_work
from kernelviz.analysis.progress import Progress, progress
from kernelviz.analysis.request import Request
from kernelviz.maths.arrays import Floats, Ints
from kernelviz.maths.capabilities import Iterative, MaximumMargin, Probabilistic
from kernelviz.maths.models import Classifier, Expanded, expanded, terms
from kernelviz.maths.numerics.expansion import Expansion
from kernelviz.maths.numerics.grid.pixels import PixelGrid
from kernelviz.scene.box import Box
from kernelviz.scene.plane import Plane
from kernelviz.scene.scene import Options, Position, Problem, Scene, Setting

# A change of any other option needs no new picture.
PICTURE_OPTIONS = ("component", "probabilities", "score_contours", *ANATOMY_OPTIONS, *CURVE_OPTIONS)
FRAME_WORK = 4e6  # kernel values that take about a frame
LONG_WORK = 2e8  # and those that take about a second
PIXELS_PER_EVALUATION = 40  # with a rough kernel, tracing fills in about this many from each one
SCORES_PER_EVALUATION = 100  # summing this many scores costs as much as evaluating the kernel
FIELD_WORK = 3  # a component's tint and contours cost about as much as this many scores
FIELD_ROUNDING = 1e-8  # of its peak; interpolation can take a positive field this far below 0
FEWEST_DRAFT_PIXELS = 1200  # a coarser draft would show nothing
USUAL_DRAFT_STEP = 4
SLOW_DRAFT_FACTOR = 2.5  # a slow model's draft is this much coarser than a frame would allow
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

    def with_numbers_of(self, other: "Picture") -> "Picture":
        return replace(
            self,
            statistics=other.statistics,
            faithfulness=other.faithfulness,
            anatomy=other.anatomy,
        )


@dataclass(frozen=True)
class PictureRequest(Request[Picture]):
    has_priority = True

    problem: Problem
    plane: Plane  # the problem's, which it does not compare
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
        if has_only_a_prior(self.problem):
            yield self._picture(prior_fit(self.problem))
            return
        fitted = fits.fit(self.problem, self.slot)
        counting = len(self.problem.points) * terms(fitted.model)  # the work of the numbers
        numbered = None
        if (step := self._draft_step(fitted)) > 1:
            draft = replace(
                self, size=(ceil(self.size[0] / step), ceil(self.size[1] / step)), is_draft=True
            )
            picture = replace(draft._picture(fitted), is_exact=False)
            numbered = self._with_numbers(picture) if counting < FRAME_WORK else None
            yield numbered or picture
        picture = self._picture(fitted)
        # Real rows of many columns cannot be read off a grid, so they may take far longer than it.
        if counting > LONG_WORK and not (self.problem.frame.is_whole or picture.curve):
            yield replace(picture, is_exact=False)
        yield picture.with_numbers_of(numbered or self._with_numbers(picture))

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

    def _draft_step(self, fitted: Fit) -> int:
        """Screen pixels to one pixel of a first, coarser picture; 1 if the exact one is quick."""
        if self.problem.is_regression:
            return 1
        pixels = self.size[0] * self.size[1]
        kernel = self.problem.kernel
        model = fitted.model
        width = self.box.width / self.problem.axis_scales[0].spread
        scores = model.decision.count if isinstance(model, Classifier) else FIELD_WORK
        work = float(pixels * scores)
        is_rough = any(
            not term.is_gaussian and term.nodes(width) > ROUGH_NODES for term in kernel.terms()
        )
        if is_rough or not isinstance(model, Expanded):
            evaluations = pixels / PIXELS_PER_EVALUATION * terms(model)
            work = max(work, evaluations * (1 + scores / SCORES_PER_EVALUATION))
        if self._shows_probabilities and isinstance(model, Probabilistic):
            work += probability_work(model, pixels, width)
        if work <= FRAME_WORK:
            return 1
        coarsest = max(1, int(sqrt(pixels / FEWEST_DRAFT_PIXELS)))
        frames = work / FRAME_WORK
        if frames < USUAL_DRAFT_STEP:
            return min(coarsest, USUAL_DRAFT_STEP)
        return min(coarsest, ceil(SLOW_DRAFT_FACTOR * sqrt(frames)))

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
        if self.problem.method.has_margins and not (self.is_draft and grid.was_traced):
            margins = margin_lines(outlined, shown.decision, shown.shadows, xs, ys)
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
        typical = shown.decision(shown.shadows[:: 1 + len(shown.shadows) // SHADING_POINTS]).margin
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
