"""Each speed goal beside its peer, in one run, with a check that the pictures agree."""

import numpy as np
from sklearn.datasets import load_breast_cancer
from sklearn.ensemble import RandomForestClassifier
from sklearn.kernel_ridge import KernelRidge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler, scale
from sklearn.svm import SVC

import kernelviz as kv
from benchmarks import fitting, gestures
from benchmarks.launch import launch
from benchmarks.peers import checked, exponential, pixels, plain_scorer, rbf, typed
from benchmarks.timing import XS, YS, moons, timed
from kernelviz.analysis.faithfulness import with_plane_found
from kernelviz.analysis.fitting import FitCache, fit
from kernelviz.maths.planes import faithful_plane
from kernelviz.scene.box import Box


def regions(text, kernel, method):
    X, y = moons(500)
    model = kv.fit(X, y, text, method)
    score = plain_scorer(kernel, X, y, method)
    P = pixels()
    peer, expected = timed(lambda: score(P) > 0)
    ours, found = timed(lambda: model.regions(XS, YS), 15)
    return checked(peer, ours, found, expected)


def svm_regions():
    X, y = moons(500)
    model = kv.fit(X, y, "rbf(gamma=2)", "svm")
    machine = SVC(gamma=2).fit(X, y)
    P = pixels()
    peer, expected = timed(lambda: machine.predict(P))
    ours, found = timed(lambda: model.regions(XS, YS), 15)
    return checked(peer, ours, found, expected)


def svm_slice():
    """The breast cancer table on its most faithful plane. The peer's rows are built untimed."""
    X, y = load_breast_cancer(return_X_y=True)
    X = scale(X)
    model = kv.fit(X, y, f"rbf(gamma={1 / 30})", "svm")
    machine = SVC(gamma=1 / 30).fit(X, y)
    plane = faithful_plane(model, X)
    xs, ys = Box.around(plane.shadows(X)).widened(4 / 3).pixel_centres(1024, 768)
    P = plane.places(pixels(xs, ys))
    peer, expected = timed(lambda: machine.predict(P))
    ours, found = timed(lambda: model.regions(xs, ys, (plane.origin, *plane.basis)), 15)
    return checked(peer, ours, found, expected)


def own_model(estimator, table):
    """A user's fitted model on its most faithful plane, beside predicting every pixel.

    The peer's rows are built untimed. Ours is given nothing from an earlier picture.
    """
    X, y = table()
    loaded = kv.load(X, y, model=estimator.fit(X, y))
    scene = with_plane_found(loaded.source.scene, FitCache())
    xs, ys = scene.view.widened(4 / 3).pixel_centres(1024, 768)
    P = scene.problem.rows_at(pixels(xs, ys))
    across, up = scene.axis_scales
    peer, expected = timed(lambda: estimator.predict(P), 3)
    ours, grid = timed(
        lambda: fit(scene.problem).on_plane.pixel_grid(across.forward(xs), up.forward(ys)), 9
    )
    return checked(peer, ours, grid.labels, expected)


def svc_pipeline():
    return make_pipeline(StandardScaler(), SVC())


def forest():
    return RandomForestClassifier(random_state=0)


def few_moons():
    return moons(500)


def breast_cancer():
    return load_breast_cancer(return_X_y=True)


def many_points():
    """The peer is timed on every 24th row and scaled up; its fit is not counted."""
    X, y = moons(20_000)
    rows = slice(12, None, 24)
    score = plain_scorer(rbf(2), X, y, "centroid")
    P = pixels(ys=YS[rows])
    peer, expected = timed(lambda: score(P) > 0)
    ours, found = timed(lambda: kv.fit(X, y, "rbf(gamma=2)").regions(XS, YS), 9)
    return checked(24 * peer, ours, found[rows], expected)


def ridge_fit():
    X, y = moons(5000)
    peer, expected = timed(lambda: KernelRidge(kernel="rbf", gamma=2).fit(X, 2.0 * y - 1), 3)
    ours, found = timed(lambda: kv.fit(X, y, "rbf(gamma=2)", "ridge"), 9)
    gap = np.abs(found.expansion.weights[:, 1] - expected.dual_coef_).max()
    return peer, ours, f"weights within {gap:.0e}"


GOALS = [
    ("regions, 500 points, rbf centroid", 200, lambda: regions("rbf(gamma=2)", rbf(2), "centroid")),
    ("regions, 500 points, rbf ridge", 200, lambda: regions("rbf(gamma=2)", rbf(2), "ridge")),
    ("regions, 500 points, rbf svm", 300, svm_regions),
    ("a 1024×768 slice of an RBF SVM on 30 columns", 500, svm_slice),
    ("regions, γ=20, centroid", 30, lambda: regions("rbf(gamma=20)", rbf(20), "centroid")),
    ("regions, γ=20, ridge", 30, lambda: regions("rbf(gamma=20)", rbf(20), "ridge")),
    (
        "regions, exponential, centroid",
        120,
        lambda: regions("exponential", exponential, "centroid"),
    ),
    ("regions, exponential, ridge", 120, lambda: regions("exponential", exponential, "ridge")),
    (
        "regions, typed rough formula",
        25,
        lambda: regions("exp(-norm(x-y))", exponential, "centroid"),
    ),
    (
        "regions, typed smooth formula",
        25,
        lambda: regions("exp(-norm(x-y)^2) * (1 + dot(x,y))", typed, "centroid"),
    ),
    ("your own SVC pipeline, 500 points", 10, lambda: own_model(svc_pipeline(), few_moons)),
    ("your own SVC pipeline, 30 columns", 10, lambda: own_model(svc_pipeline(), breast_cancer)),
    ("your own random forest, 500 points", 10, lambda: own_model(forest(), few_moons)),
    ("your own random forest, 30 columns", 10, lambda: own_model(forest(), breast_cancer)),
    ("fit and regions, 20,000 points", 1000, many_points),
    ("ridge fit, 5,000 points", 10, ridge_fit),
    *fitting.GOALS,
    *gestures.GOALS,
    ("launch to first picture", 0.5, launch),
]


def main(*words):
    """The rows whose names have any of these words, or else all."""
    print(
        "| work | peer, ms | kernelviz, ms | ratio | goal | agreement |\n|---|--:|--:|--:|--:|---|"
    )
    missed = 0
    for name, goal, measure in GOALS:
        if any(word in name for word in words or [""]):
            peer, ours, agreement = measure()
            is_short = not peer / ours >= goal  # a time that is NaN also falls short
            ratio = f"{peer / ours:,.{0 if goal > 20 else 2}f}×"
            if is_short:
                missed += 1
                ratio += " (missed)"
            times = f"{peer:,.{1 if peer < 100 else 0}f} | {ours:,.1f}"
            print(f"| {name} | {times} | {ratio} | {goal:,}× | {agreement} |", flush=True)
    return int(missed > 0)
