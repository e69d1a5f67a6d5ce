"""Regenerates the gallery's images. With a folder as its argument, it keeps their scenes there."""

import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import kernelviz as kv
from kernelviz.analysis.likelihood import LikelihoodRequest
from kernelviz.files.scene_file import save_scene
from kernelviz.scene import edits
from kernelviz.scene.box import Box
from kernelviz.scene.examples import example

# Two of the first two sizes stand side by side.
LOW = (520, 380)
TALL = (520, 460)
WIDE = (1040, 560)


def scene(name, kernel, method, view, size=None, noise=None, **options):
    made = edits.use_text(example(name).scene(size, noise), kernel, method)
    return replace(edits.set_options(made, residuals=False, **options), view=Box(*view))


def sine(kernel, method, view, size=None, noise=None, **options):
    return scene("noisy-sine", kernel, method, view, size, noise, **options)


def maximised(start):
    return edits.use(start, LikelihoodRequest.of(start).final())


# Each of these gives the name, the scene and the export's options of some figures.


def priors():
    empty = edits.clear(sine("rbf(length=1)", "gp(noise=0)", (-5, 5, -3, 3), sample_count=3))
    yield "prior", empty, {}
    observed = [(-4, -2), (-3, 0), (-0.5, 1.2), (0.5, 1.6), (2.5, -1)]
    yield "posterior", edits.add(empty, observed, 0), {}

    several = edits.clear(sine(None, "gp(noise=0)", (-3, 3, -5, 5), sample_count=5))
    for kernel in (
        "rbf(length=1)",
        "4*rbf(length=1)",
        "rbf(length=0.25)",
        "exponential(gamma=0.5)",
        "periodic(period=2, length=1)",
        "0.1*rbf(length=0.5) + linear",
    ):
        several = edits.pin(edits.use_text(several, kernel, None))
    yield "priors", several, {"panel": "compare", "size": WIDE}


def regressions():
    view = (-3.4, 3.4, -2.6, 2.6)
    ten = sine("rbf(length=1)", "gp(noise=0.2)", view, 10, truth=True, samples="none")
    yield "gp-regression", edits.delete(ten, [7, 8, 9]), {"size": TALL}

    view = (-3.3, 5, -1.6, 4)
    options = {"parts": True, "samples": "none", "locked": ("periodic.period",)}
    seasonal = scene("trend-and-season", None, "gp", view, **options)
    yield "parts", maximised(seasonal), {"size": WIDE}

    view = (-3.4, 3.4, -2.2, 1.6)
    smoother = sine("rbf(length=0.3)", "nadaraya_watson", view, truth=True, kernel_layer=True)
    yield "nadaraya-watson", replace(smoother, probe=(-0.6, 0.5)), {}

    view = (-3.4, 3.4, -1.7, 1.7)
    yield "nu-svr", sine("rbf(length=1)", "nu_svr(nu=0.3, C=10)", view, truth=True), {}


def two_peaks():
    few = {"view": (-4, 4, -3.2, 3.2), "size": 7, "noise": 0.5, "samples": "none"}
    long = maximised(sine("rbf(length=6)", "gp(noise=1)", **few))
    yield "likelihood", long, {"panel": "tuning", "size": TALL}
    yield "long-peak", long, {}
    yield "short-peak", maximised(sine("rbf(length=1)", "gp(noise=0.1)", **few)), {}


def classifiers():
    plain = {"size": TALL, "rings": False}
    view = (-3.3, 3.3, -3, 3)
    process = scene("overlap", "6*rbf(length=1.3)", "gp_classifier", view, truth=True)
    yield "gp-classifier", process, plain
    yield "nu-svm", scene("overlap", "rbf(gamma=0.45)", "nu_svm(nu=0.35)", view, 120), plain

    view = (-3.4, 3.4, -3.2, 3.2)
    hard = scene("xor", "rbf(gamma=0.4)", "svm(hard=1)", view, 40, 0.7, score_contours=True)
    yield "hard-margin", hard, plain

    view = (-3, 3, -2.7, 2.7)
    soft = scene("two-blobs", "linear", "svm(C=0.5)", view, 24, slack=True, weight_vector=True)
    yield "slack", soft, plain


def components():
    clusters = scene("three-clusters", None, "pca(components=8)", (-1.9, 1.9, -1.6, 2))
    yield "kernel-pca", clusters, {"size": WIDE, "marker_size": 0.7}


def main(scenes):
    """Each figure is drawn from a saved scene, so it holds nothing that a user's could not."""
    images = Path(__file__).parent / "images" / "gallery"
    for folder in (images, scenes):
        folder.mkdir(parents=True, exist_ok=True)
    for figures in (priors, regressions, two_peaks, classifiers, components):
        for name, made, options in figures():
            saved = scenes / f"{name}.kviz"
            save_scene(made, saved)
            kv.load(saved).render(images / f"{name}.png", **{"size": LOW, **options})


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1] if len(sys.argv) > 1 else scratch))
