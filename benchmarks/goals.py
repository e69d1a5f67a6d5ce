"""Each speed goal beside its peer, in one run, with a check that the pictures agree."""

import os
import subprocess
import sys
import tempfile
from dataclasses import replace
from itertools import product
from statistics import median
from time import perf_counter, sleep, time

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PySide6.QtCore import QEvent
from scipy.spatial.distance import cdist
from sklearn.datasets import load_breast_cancer
from sklearn.ensemble import RandomForestClassifier
from sklearn.inspection import DecisionBoundaryDisplay
from sklearn.kernel_ridge import KernelRidge
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler, scale
from sklearn.svm import SVC
from threadpoolctl import threadpool_limits

import kernelviz as kv
from benchmarks.timing import XS, YS, moons, timed
from benchmarks.window import bench
from kernelviz.analysis.faithfulness import with_plane_found
from kernelviz.analysis.fitting import FitCache, fit
from kernelviz.maths.arrays import grid_points
from kernelviz.maths.planes import faithful_plane
from kernelviz.scene.box import Box

ALLOWANCE = 1e-4  # the share of pixels that tracing may get wrong
PAUSE = 0.05  # seconds before each click, for both sides: an idle machine is slower to answer


def pixels(rows=slice(None)):
    return np.stack(np.meshgrid(XS, YS[rows]), axis=-1).reshape(-1, 2)


def plain_scorer(kernel, X, y, method):
    """The plain formula's f(P), fitted without any of kernelviz."""
    if method == "ridge":
        a = np.linalg.solve(kernel(X, X) + np.eye(len(X)), 2.0 * y - 1)
        b = 0
    else:
        a = np.where(y == 1, 2 / (y == 1).sum(), -2 / (y == 0).sum())
        norms = [
            np.mean([kernel(G[i : i + 500], G).mean() for i in range(0, len(G), 500)])
            for G in (X[y == 0], X[y == 1])
        ]
        b = norms[0] - norms[1]

    def score(P, step):
        return np.concatenate([kernel(P[i : i + step], X) @ a + b for i in range(0, len(P), step)])

    # The peer gets whichever chunk size and thread count suit it best.
    sample = pixels()[: 5_000_000 // len(X)]

    def trial(step, threads):
        with threadpool_limits(threads):
            return timed(lambda: score(sample, step), 3)[0]

    step, threads = min(product((16, 64, 256, 1024, 4096), (1, 2)), key=lambda pair: trial(*pair))
    return threadpool_limits.wrap(threads)(lambda P: score(P, step))


def regions(text, kernel, method):
    X, y = moons(500)
    model = kv.fit(X, y, text, method)
    score = plain_scorer(kernel, X, y, method)
    P = pixels()
    peer, expected = timed(lambda: score(P) > 0)
    ours, found = timed(lambda: model.regions(XS, YS), 15)
    return peer, ours, f"{(found.ravel() != expected).sum()} pixels differ"


def rbf(gamma):
    return lambda P, X: rbf_kernel(P, X, gamma=gamma)


def exponential(P, X):
    return np.exp(-cdist(P, X))


def typed(P, X):
    return np.exp(-cdist(P, X, "sqeuclidean")) * (1 + P @ X.T)


def svm_regions():
    X, y = moons(500)
    model = kv.fit(X, y, "rbf(gamma=2)", "svm")
    machine = SVC(gamma=2).fit(X, y)
    P = pixels()
    peer, expected = timed(lambda: machine.predict(P))
    ours, found = timed(lambda: model.regions(XS, YS), 15)
    return peer, ours, f"{(found.ravel() != expected).sum()} pixels differ"


def svm_slice():
    """The breast cancer table on its most faithful plane. The peer's rows are built untimed."""
    X, y = load_breast_cancer(return_X_y=True)
    X = scale(X)
    model = kv.fit(X, y, f"rbf(gamma={1 / 30})", "svm")
    machine = SVC(gamma=1 / 30).fit(X, y)
    plane = faithful_plane(model, X)
    xs, ys = Box.around(plane.shadows(X)).widened(4 / 3).pixel_centres(1024, 768)
    P = plane.places(np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2))
    peer, expected = timed(lambda: machine.predict(P))
    ours, found = timed(lambda: model.regions(xs, ys, (plane.origin, *plane.basis)), 15)
    return peer, ours, f"{(found.ravel() != expected).sum()} pixels differ"


def own_model(estimator, table):
    """A user's fitted model on its most faithful plane, beside predicting every pixel.

    The peer's rows are built untimed. Ours is given nothing from an earlier picture.
    """
    X, y = table()
    loaded = kv.load(X, y, model=estimator.fit(X, y))
    scene = with_plane_found(loaded.source.scene, FitCache())
    xs, ys = scene.view.widened(4 / 3).pixel_centres(1024, 768)
    P = scene.problem.rows_at(grid_points(xs, ys))
    across, up = scene.axis_scales
    peer, expected = timed(lambda: estimator.predict(P), 3)
    ours, grid = timed(
        lambda: fit(scene.problem).on_plane.pixel_grid(across.forward(xs), up.forward(ys)), 9
    )
    wrong = (grid.labels.ravel() != expected).sum()
    if wrong > ALLOWANCE * len(P):
        ours = float("nan")  # a wrong picture meets no goal
    return peer, ours, f"{wrong} pixels differ"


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
    P = pixels(rows)
    peer, expected = timed(lambda: score(P) > 0)
    ours, found = timed(lambda: kv.fit(X, y, "rbf(gamma=2)").regions(XS, YS), 9)
    return 24 * peer, ours, f"{(found[rows].ravel() != expected).sum()} sampled pixels differ"


def ridge_fit():
    X, y = moons(5000)
    peer, expected = timed(lambda: KernelRidge(kernel="rbf", gamma=2).fit(X, 2.0 * y - 1), 3)
    ours, found = timed(lambda: kv.fit(X, y, "rbf(gamma=2)", "ridge"), 9)
    gap = np.abs(found.expansion.weights[:, 1] - expected.dual_coef_).max()
    return peer, ours, f"weights within {gap:.0e}"


def click_to_paint():
    """From the button's release to the end of the paint that shows the exact picture."""
    X, y = moons(500)
    canvas = FigureCanvasAgg(Figure(figsize=(10.24, 7.68), dpi=100))
    axes = canvas.figure.add_subplot()

    def redraw():
        axes.clear()
        DecisionBoundaryDisplay.from_estimator(SVC(gamma=2).fit(X, y), X, ax=axes)
        axes.scatter(*X.T, c=y)
        canvas.draw()

    peer = median(timed(redraw)[0] for _ in range(15) if not sleep(PAUSE))
    scene = kv.load(X, y, kernel="rbf(gamma=2)").source.scene
    scene = replace(scene, view=Box(-2, 3, -1.625, 2.125))
    with bench(scene) as window:
        window.size_canvas(1024, 768)
        times = []
        for x in np.linspace(-1.5, 2.5, 31):
            at = window.figure.canvas.plot.pixels((x, 1.9))
            window.mouse(QEvent.Type.MouseButtonPress, at)
            window.wait(PAUSE)
            start = perf_counter()
            window.mouse(QEvent.Type.MouseButtonRelease, at)
            window.settle()
            times.append(window.exact_since(start))
        picture = window.figure.canvas.picture
        points = window.document.scene.points
    height, width = picture.labels.shape
    grid = np.stack(np.meshgrid(*picture.box.pixel_centres(width, height)), axis=-1).reshape(-1, 2)
    expected = plain_scorer(rbf(2), points.xy, points.labels, "centroid")(grid) > 0
    return (
        peer,
        median(times),
        f"{(picture.labels.ravel() != expected).sum()} of {width}×{height} pixels differ",
    )


BARE = """
import os, time
from PySide6.QtWidgets import QApplication
import pyqtgraph as pg
class Plot(pg.PlotWidget):
    def paintEvent(self, event):
        super().paintEvent(event)
        print(time.time(), flush=True)
        os._exit(0)
app = QApplication([])
plot = Plot()
plot.show()
app.exec()
"""
OURS = """
import os, time
from kernelviz.cli import main
from kernelviz.panels.regions.figure import RegionsFigure
paint = RegionsFigure.paintEvent
def paint_and_note(self, event):
    paint(self, event)
    if self.canvas.picture:
        print(time.time(), flush=True)
        os._exit(0)
RegionsFigure.paintEvent = paint_and_note
main([])
"""


def launch():
    def once(code):
        with tempfile.TemporaryDirectory() as folder:
            start = time()
            environment = {**os.environ, "KERNELVIZ_HOME": folder}
            return 1000 * (
                float(subprocess.check_output([sys.executable, "-c", code], env=environment))
                - start
            )

    peer, ours = np.median([(once(BARE), once(OURS)) for _ in range(7)], axis=0)
    return peer, ours, ""


GOALS = [
    ("regions, 500 points, rbf centroid", 200, lambda: regions("rbf(gamma=2)", rbf(2), "centroid")),
    ("regions, 500 points, rbf ridge", 200, lambda: regions("rbf(gamma=2)", rbf(2), "ridge")),
    ("regions, 500 points, rbf svm", 300, svm_regions),
    ("a 1024×768 slice of an RBF SVM on 30 columns", 500, svm_slice),
    ("regions, γ=20, centroid", 30, lambda: regions("rbf(gamma=20)", rbf(20), "centroid")),
    ("regions, γ=20, ridge", 30, lambda: regions("rbf(gamma=20)", rbf(20), "ridge")),
    ("regions, exponential, centroid", 25, lambda: regions("exponential", exponential, "centroid")),
    ("regions, exponential, ridge", 25, lambda: regions("exponential", exponential, "ridge")),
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
    ("click to painted picture", 4, click_to_paint),
    ("launch to first picture", 0.5, launch),
]


def main(only=""):
    print(
        "| work | peer, ms | kernelviz, ms | ratio | goal | agreement |\n|---|--:|--:|--:|--:|---|"
    )
    missed = 0
    for name, goal, measure in GOALS:
        if only in name:
            peer, ours, agreement = measure()
            is_short = not peer / ours >= goal  # a time that is NaN also falls short
            ratio = f"{peer / ours:,.{0 if goal > 20 else 2}f}×"
            if is_short:
                missed += 1
                ratio += " (missed)"
            print(
                f"| {name} | {peer:,.0f} | {ours:,.1f} | {ratio} | {goal:,}× | {agreement} |",
                flush=True,
            )
    return int(missed > 0)
