"""Clicks, drags and exports in a real window. A drag's time is that from one frame to the next."""

import tempfile
from dataclasses import replace
from functools import cache, partial
from itertools import cycle
from pathlib import Path
from statistics import median
from time import perf_counter, sleep

import numpy as np
import pyqtgraph as pg
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PySide6.QtCore import QEvent
from sklearn.inspection import DecisionBoundaryDisplay
from sklearn.svm import SVC

import kernelviz as kv
from benchmarks.peers import checked, matern, pixels, plain_formula, rbf
from benchmarks.timing import moons, timed
from benchmarks.window import FRAME_MS, bench, each_frame, wait
from kernelviz.drawing.theme import application
from kernelviz.panels.registry import FIGURES
from kernelviz.scene.box import Box

PAUSE = 0.05  # seconds for which the button is down, and for which the peer rests before each run
DRAG_SECONDS = 1.5
SMALL = 1024, 768
LAPTOP = 2400, 1600
CHECKED = slice(None, None, 7)  # of a dragged picture's rows, and of its columns
KERNELS = {"rbf(gamma=2)": rbf(2), "matern(nu=1.5)": matern}


def scene_of(count, classes=2, kernel="rbf(gamma=2)", method="centroid"):
    """Two moons, with the right end of the lower one as a third class."""
    X, y = moons(count)
    if classes == 3:
        y = y + y * (X[:, 0] > 1.2)
    scene = kv.load(X, y, kernel=kernel, method=method).source.scene
    return replace(scene, view=Box(-2, 3, -1.625, 2.125))


def shown_and_expected(window, kernel="rbf(gamma=2)", method="centroid", every=slice(None)):
    """The classes that the window shows, and those of a fit to its points without kernelviz."""
    picture = window.figure.canvas.picture
    points = window.document.scene.points
    xs, ys = picture.box.pixel_centres(*window.canvas_size)
    P = pixels(xs[every], ys[every])
    if method == "svm":
        expected = SVC(gamma=2, break_ties=True).fit(points.xy, points.labels).predict(P)
    else:
        expected = plain_formula(KERNELS[kernel], points.xy, points.labels, method)(P) > 0
    return picture.labels[every, every], expected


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
    with bench(scene_of(500)) as window:
        window.size_canvas(*SMALL)
        times = []
        for x in np.linspace(-1.5, 2.5, 31):
            at = window.figure.canvas.plot.pixels((x, 1.9))
            window.mouse(QEvent.Type.MouseButtonPress, at)
            wait(PAUSE)
            start = perf_counter()
            window.mouse(QEvent.Type.MouseButtonRelease, at)
            window.settle()
            times.append(window.exact_since(start))
        return checked(peer, median(times), *shown_and_expected(window))


@cache
def bare_frame_ms(size):
    """Of a bare ImageItem that is given a ready picture for each frame."""
    ends = []

    class View(pg.GraphicsView):
        def paintEvent(self, event):
            super().paintEvent(event)
            ends.append(perf_counter())

    application()
    view = View()
    item = pg.ImageItem(axisOrder="row-major")
    view.addItem(item)
    width, height = (round(side / view.devicePixelRatioF()) for side in size)
    view.resize(width, height)
    view.show()
    wait(0.3)
    pictures = cycle(np.random.default_rng(0).integers(256, size=(2, *size[::-1], 4), dtype="u1"))
    ends.clear()
    for _ in each_frame(DRAG_SECONDS):
        item.setImage(next(pictures), autoLevels=False, rect=(0, 0, width, height))
    view.close()
    return max(FRAME_MS, 1000 * np.diff(ends).mean())


def drag(size, count, classes, kernel, method, panel=None, is_fit_slow=False):
    """With a slow fit, it is the point that must keep up, and not the picture."""
    peer = bare_frame_ms(size)
    with bench(scene_of(count, classes, kernel, method)) as window:
        if panel:
            window.float_panel(panel)
        window.size_canvas(*size)
        dragged = window.drag(window.last_point, DRAG_SECONDS)
        rate = dragged.moves if is_fit_slow else dragged.pictures
        found, expected = shown_and_expected(window, kernel, method, CHECKED)
    peer, ours, agreement = checked(peer, 1000 / rate, found, expected)
    return peer, ours, f"{agreement}; longest stall {dragged.longest_stall:.0f} ms"


def export_stall(count, suffix):
    """The longest that the window is held while it writes a file, beside two frames."""
    with tempfile.TemporaryDirectory() as folder, bench(scene_of(count)) as window:
        path = Path(folder) / f"figure{suffix}"
        window.export(path)
        return 2 * FRAME_MS, window.longest_stall, f"{path.stat().st_size // 1000:,} kB written"


CENTROID = 2, "rbf(gamma=2)", "centroid"
DRAGS = {
    "centroid": (500, *CENTROID),
    "SVM, three classes": (500, 3, "rbf(gamma=2)", "svm"),
    "ridge, Matérn": (500, 2, "matern(nu=1.5)", "ridge"),
    "centroid, 5,000 points": (5000, *CENTROID),
    "ridge, 5,000 points: the point alone": (5000, 2, "rbf(gamma=2)", "ridge", None, True),
}
OTHER_PANELS = [name for name in (*FIGURES, "points") if name not in ("regions", "model")]
GOALS = [
    ("click to painted picture", 8, click_to_paint),
    *(
        (f"drag at {size[0]}×{size[1]}, {name}", 0.8, partial(drag, size, *case))
        for size in (SMALL, LAPTOP)
        for name, case in DRAGS.items()
    ),
    *(
        (f"drag with {name} open", 0.8, partial(drag, SMALL, 500, 2, "rbf(gamma=2)", "ridge", name))
        for name in OTHER_PANELS
    ),
    *(
        (f"longest stall in an export, {count:,} points, {s}", 1, partial(export_stall, count, s))
        for count, s in ((500, ".png"), (500, ".svg"), (500, ".pdf"), (5000, ".pdf"))
    ),
]
