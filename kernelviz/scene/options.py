"""The parts of a scene that say what the panels show, and change no fit."""

from dataclasses import dataclass
from typing import Literal

Position = tuple[float, float]


@dataclass(frozen=True)
class Vectors:
    x: Position = (3.0, 1.0)
    y: Position = (1.0, 2.0)
    matrix: tuple[Position, Position] = ((2.0, 0.5), (0.5, 1.0))
    product: Literal["dot", "matrix", "kernel"] = "dot"
    construction: Literal[
        "angle", "projection", "pythagoras", "cauchy-schwarz", "two-ways", "glow"
    ] = "angle"
    snap: bool = True
    quiet: bool = False  # leave out the numbers that a lesson's card would repeat


@dataclass(frozen=True, kw_only=True)
class Options:
    """The fields' names are keys of scene and lesson files.

    A choice among classes, knobs or models is kept by name, and choices.py looks it up.
    """

    # Any canvas.
    points_only: bool = False  # leave the model out, and number the points if they are few
    shows_probe: bool = False  # even when neither `explain` nor `kernel_layer` needs it
    kernel_layer: bool = False  # draw k(probe, ·)
    example: str = ""  # the one that the points came from, if its true curve or boundary is known
    truth: bool = False  # draw that curve or boundary

    # A classifier's canvas.
    centroids: bool = False  # mark each class's mean, where the kernel leaves it on the canvas
    probabilities: bool = True  # shade by them and draw their contours, if the model has any

    # A support vector machine's canvas.
    alpha_marks: bool = True  # tell the support vectors apart by α, and name α in the legend
    slack: bool = False  # a segment from each point that has slack to its margin
    weight_vector: bool = False  # w and the margin's width, if the kernel is linear
    score_contours: bool = False  # of f(x)

    # A regression's canvas.
    residuals: bool = True
    bumps: bool = False  # each term aₙ k(·, xₙ)
    parts: bool = False  # each term of a sum of kernels, as a curve of its own
    noise_band: bool = True  # the outer band, of a new observation
    samples: Literal["none", "prior", "prior_with_fit", "posterior"] = "posterior"
    sample_count: int = 4
    sample_seed: int = 0  # the button Draw again adds 1 to it

    # A projection's canvas.
    component: int = 0  # the chosen one
    component_grid: bool = True  # show them all, in place of only that one

    # `gram`.
    gram_view: Literal["eigenvalues", "table", "test"] = "eigenvalues"  # the test is of aᵀKa ≥ 0
    gram_trio: bool = False  # linear, polynomial and RBF side by side
    gram_by_class: bool = True  # sort the rows and columns

    # `dual` and `features`.
    score: tuple[str, ...] = ()  # the class, or two classes, whose score they show

    # `dual`.
    dual_view: Literal["primal", "matrices", "bumps", "equations"] = "primal"
    fourier_features: int = 32  # M, for a kernel whose own φ is infinite
    solved_heights: bool = True  # the bumps have the model's heights, and not the user's
    heights: tuple[tuple[int, float], ...] = ()  # the user's: a point's id, and its aₙ

    # `features`. In place of the model's boundary, it can show a cut that the user places.
    lift: float = 1.0  # from 0 on the plane to 1 in feature space
    turn: float = 0.5  # radians
    tilt: float = 0.25  # radians
    cut: Literal["fitted", "threshold", "line", "plane"] = "fitted"
    cut_threshold: float = 0.0  # on x
    cut_line: tuple[Position, Position] = ((0.0, 1.0), (1.0, 3.0))  # two places in (x, x²)
    cut_height: float = 0.0  # of a level plane among (x₁, x₂, x₁² + x₂²)

    # `compare`.
    disagreement: tuple[str, ...] | None = None  # two models, or () for none; None is the first two
    plain_headings: bool = False  # name each model in words, without its parameters

    # `tuning` and `model`.
    tuned: tuple[str, str] = ("", "")  # the keys of two knobs; the same one twice for a curve
    # What `tuning` maps. A method that has no likelihood always gets its error.
    measure: Literal["likelihood", "fit", "simplicity", "error"] = "likelihood"
    locked: tuple[str, ...] = ()  # the keys of the knobs that Maximise likelihood leaves alone
