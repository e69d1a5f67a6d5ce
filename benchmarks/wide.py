"""A survey with no peer: every kernel, method, panel and interface, from 2 to 100,000 points.

Name sections to run only those: `python -m benchmarks wide panels sizes`.
"""

import resource
import subprocess
import sys
import tempfile
from dataclasses import replace
from functools import partial
from pathlib import Path
from time import perf_counter

import numpy as np

import kernelviz as kv
from benchmarks.timing import timed
from benchmarks.window import bench, wait
from kernelviz.analysis.fitting import FitCache
from kernelviz.analysis.picture import PictureRequest
from kernelviz.analysis.request import Notice
from kernelviz.analysis.tuning import TuningRequest
from kernelviz.app.dialogs.table import TableDialog
from kernelviz.drawing.intents import Edit
from kernelviz.files.report import write_points
from kernelviz.files.sources import OpenOptions, open_source
from kernelviz.maths.kernels import KERNELS
from kernelviz.maths.methods import METHODS
from kernelviz.panels.registry import FIGURES
from kernelviz.scene import edits
from kernelviz.scene.columns import Numbers
from kernelviz.scene.dataset import Dataset, Roles, Rows
from kernelviz.scene.knobs import knobs
from kernelviz.scene.scene import Scene
from kernelviz.workbench.playing import PlayButton

SIZES = (2, 50, 500, 5000, 100_000)
TEXTS = [*KERNELS, "rbf(gamma=2) + 0.1*linear", "exp(-norm(x-y)^2) * (1 + dot(x,y))"]
PUBLIC = Path(__file__).parents[2] / "shared" / "data"


def blobs(count, classes=2, kernel=None, method=None):
    random = np.random.default_rng(count)
    y = np.arange(count) % classes
    turn = np.arange(classes) * 2.4
    centres = (
        np.sqrt((np.arange(classes) + 0.5) / classes)[:, None] * np.c_[np.cos(turn), np.sin(turn)]
    )
    X = 2.5 * centres[y] + random.normal(0, 1.2 / np.sqrt(classes), (count, 2))
    return kv.load(X, y, kernel=kernel, method=method).source.scene


def picture_time(scene):
    """Fit, exact 1024×768 picture, boundary and errors, after the draft if there is one."""
    request = PictureRequest.of(scene, scene.setting, scene.view.widened(4 / 3), (1024, 768))
    start = perf_counter()
    times = [(1000 * (perf_counter() - start), result) for result in request.results(FitCache())]
    if isinstance(times[-1][1], Notice):
        return "refused"
    return " → ".join(f"{ms:,.0f}" for ms, _ in times)


def table(title, heading, rows):
    print(f"\n{title}\n\n| {' | '.join(map(str, heading))} |\n|{'---|' * len(heading)}")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)


def models():
    kv.fit([0, 1], [0, 1], method="svm")  # imports are timed under `commands`
    for count in (500, 5000):
        rows = (
            [text, *(picture_time(blobs(count, 2, text, m)) for m in METHODS)] for text in TEXTS
        )
        table(f"Fit and picture, {count} points, ms", ["kernel", *METHODS], rows)


def sizes():
    kv.fit([0, 1], [0, 1], method="svm")
    rows = (
        [
            f"{method}, {classes}",
            *(picture_time(blobs(n, classes, None, method)) if n >= classes else "" for n in SIZES),
        ]
        for method in METHODS
        for classes in ((2, 5, 31) if METHODS[method].task == "classification" else (2,))
    )
    table("Fit and picture with rbf, ms", ["method, classes", *SIZES], rows)


def sliders():
    """Of each slider's nine even places, the slowest, and the largest step from one to the next."""

    def sweep(scene, knob):
        turned = [knob.turned(scene.setting, knob.spec.at(t)) for t in np.linspace(0, 1, 9)]
        times = np.array([timed(partial(picture_time, edits.use(scene, s)))[0] for s in turned])
        step = np.exp(np.abs(np.diff(np.log(times))).max())
        return [
            len(scene.points),
            turned[times.argmax()],
            knob.name,
            *map(round, (times.max(), step)),
        ]

    kv.fit([0, 1], [0, 1], method="svm")
    scenes = [blobs(500, 2, kernel, "ridge") for kernel in KERNELS]
    scenes += [blobs(count, 3, None, method) for count in (500, 3000) for method in METHODS]
    scenes += [blobs(100_000), blobs(20_000, 2, None, "ridge")]
    rows = (sweep(scene, knob) for scene in scenes for knob in knobs(scene.setting))
    table("Along each slider", ["points", "slowest at", "slider", "ms", "largest step, ×"], rows)


def gesture(window, kind="drag"):
    """One second at 60 events a second: the figures that GESTURE names."""
    plot = window.figure.canvas.plot
    scene = window.document.scene

    def slide(frame):
        setting = knobs(scene.setting)[0].turned(scene.setting, 0.5 + frame / 20)
        window.document.apply(Edit("", lambda s: edits.use(s, setting), kind))

    def zoom(frame):
        view = scene.view.zoomed(0.98**frame, 0, 0)
        window.document.apply(Edit("", lambda s: replace(s, view=view)))

    if kind in ("slide", "zoom"):
        done = window.follow(slide if kind == "slide" else zoom, 1)
    elif kind == "steer":
        done = window.drag(window.figure.steerer.compass.tips(scene)[0], 1)
    else:
        corner = np.array([plot.area.left(), plot.area.top()]) + 4
        done = window.drag(corner if kind == "pan" else window.last_point, 1)
    return [f"{figure:,.0f}" for figure in done]


GESTURE = ["pictures a second", "moves a second", "to exact, ms", "longest stall, ms"]


def panels():
    def row(count, names, title):
        with bench(blobs(count, 2, "rbf", "ridge" if count <= 5000 else None)) as window:
            window.window.resize(1280, 720)
            for name in names:
                window.float_panel(name)
            return [title, count, *gesture(window)]

    others = [name for name in (*FIGURES, "points") if name not in ("regions", "model")]
    cases = [([], "none"), *(([name], name) for name in others), (others, "all")]
    rows = (row(count, *case) for count in (50, 500, 5000, 100_000) for case in cases)
    table("Dragging a point with other panels open", ["also open", "points", *GESTURE], rows)


def gestures():
    def rows():
        for size in ((1024, 768), (3600, 2000)):
            for count in SIZES:
                with bench(blobs(count)) as window:
                    window.size_canvas(*size)
                    shown = "×".join(map(str, window.canvas_size))
                    for kind in ("drag", "pan", "zoom", "slide"):
                        yield [shown, count, kind, *gesture(window, kind)]

    table("Gestures", ["canvas", "points", "gesture", *GESTURE], rows())


def drags():
    def row(method, count):
        with bench(blobs(count, 3, None, method)) as window:
            window.size_canvas(1024, 768)
            return [method, count, *gesture(window)]

    rows = (row(method, count) for method in METHODS for count in (50, 500))
    table("Dragging a point, with three classes", ["method", "points", *GESTURE], rows)


def playback():
    def row(count, classes, method):
        with bench(blobs(count, classes, None, method)) as window:
            window.size_canvas(1024, 768)
            buttons = window.window.findChildren(PlayButton)
            for button in filter(PlayButton.isVisible, buttons):
                button.click()
                done = window.follow(lambda frame: None, 2, button.pause)
                yield [method, count, button.accessibleName(), *(f"{each:,.0f}" for each in done)]

    cases = [(n, 3, m) for m in ("centroid", "svm", "perceptron", "gp") for n in (200, 2000)]
    rows = (each for case in cases for each in row(*case))
    table("Playing a slider", ["method", "points", "button", *GESTURE], rows)


def many_columns(X, y):
    """An SVM on all the columns of X."""
    names = tuple(f"x{j + 1}" for j in range(X.shape[1]))
    columns = [Numbers(name, values.copy()) for name, values in zip(names, X.T, strict=True)]
    dataset = Dataset(
        (*columns, Numbers("class", y.astype(float))), Rows.of(np.arange(1, len(X) + 1))
    )
    start = edits.use_text(Scene(), None, "svm")
    return edits.with_dataset(start, dataset, Roles(names, "class", names[-1]), "auto")


def steering():
    from sklearn.datasets import load_breast_cancer, load_digits, make_classification

    def rows():
        tables = {
            "breast cancer": load_breast_cancer(return_X_y=True),
            "digits": load_digits(return_X_y=True),
            "random, wide": make_classification(2000, 1000, random_state=0),
            "random, long": make_classification(20_000, 10, class_sep=2, random_state=0),
        }
        scenes = {name: many_columns(*data) for name, data in tables.items()}
        if (path := PUBLIC / "winequality-red.csv").exists():
            scenes[path.stem] = open_source(str(path), OpenOptions(method="svm")).scene
        for name, scene in scenes.items():
            with bench(scene) as window:
                window.size_canvas(1024, 768)
                size = f"{len(scene.points):,}×{len(scene.problem.inputs):,}"
                yield [name, size, *gesture(window, "steer")]

    table("Dragging an arrow, with an RBF SVM", ["table", "rows × columns", *GESTURE], rows())


def files():
    def rows(folder):
        for count in (500, 100_000):
            write_points(blobs(count), folder / "points.csv")
            with bench(blobs(50)) as window:
                main = window.window
                main.filing._saving.ask_path = lambda title, stem, suffix, *_: (
                    folder / f"out{suffix}"
                )

                for name, action in (
                    ("read a table", lambda main=main: main.filing.open(folder / "points.csv")),
                    ("show it", lambda main=main: main.findChild(TableDialog).accept()),
                    ("select all", main.menus.actions["Select all"].trigger),
                    ("delete", main.menus.actions["Delete selection"].trigger),
                    ("undo", main.document.undo),
                    ("save", main.filing.save),
                    ("open the scene", lambda main=main: main.filing.open(folder / "out.kviz")),
                    *(
                        (f"export {s} at 300 dpi", partial(window.export, folder / f"out{s}"))
                        for s in (".png", ".svg", ".pdf")
                    ),
                    ("export points", main.exporting.points),
                ):
                    window.reset()
                    ms, _ = timed(lambda action=action, window=window: (action(), window.settle()))
                    yield [name, count, f"{ms - 50:,.0f}", f"{window.longest_stall:.0f}"]

    with tempfile.TemporaryDirectory() as folder:
        table(
            "Files, in the window",
            ["action", "points", "ms", "longest stall, ms"],
            rows(Path(folder)),
        )


def commands():
    def row(folder, count, *words):
        code = "import sys, kernelviz.cli as c; c.main(sys.argv[1:]); "
        code += "print(*[line for line in open('/proc/self/status') if 'VmHWM' in line])"
        write_points(blobs(count), folder / "points.csv")
        command = [sys.executable, "-c", code, words[0], "points.csv", *words[1:]]
        ms, output = timed(lambda: subprocess.check_output(command, cwd=folder))
        return [" ".join(words), count, f"{ms:,.0f}", int(output.split()[-2]) // 1024]

    cases = [(n, "fit") for n in SIZES[1:]] + [(n, "render", "-o", "f.png") for n in SIZES[1:]]
    cases += [(20_000, "fit", "--method", method) for method in ("ridge", "svm", "pca")]
    with tempfile.TemporaryDirectory() as folder:
        rows = (row(Path(folder), *case) for case in cases)
        table("Command line", ["command", "points", "ms", "peak MB"], rows)


def tuning():
    def seconds(count, method):
        return f"{timed(TuningRequest.of(blobs(count, 2, None, method)).final)[0] / 1000:.1f}"

    rows = (
        [m, *(seconds(n, m) for n in (50, 500, 5000))] for m in ("centroid", "ridge", "svm", "gp")
    )
    table("A whole tuning search, s", ["method", 50, 500, 5000], rows)


def public():
    def row(path):
        try:
            ms, source = timed(lambda: open_source(str(path), OpenOptions()))
        except kv.InputError:
            return [path.name, "refused", "", "", "", ""]
        scene = source.scene
        methods = (
            ("ridge_regression", "svr", "gp")
            if scene.problem.is_regression
            else ("centroid", "ridge", "svm")
        )
        return [
            path.name,
            len(scene.points),
            f"{ms:.0f}",
            *(picture_time(edits.use_text(scene, None, m)) for m in methods),
        ]

    paths = sorted(PUBLIC.glob("*")) if PUBLIC.exists() else []
    heading = [
        "file",
        "points",
        "read",
        "centroid or ridge regression",
        "ridge or svr",
        "svm or gp",
    ]
    table("Public files, ms", heading, (row(path) for path in paths if path.suffix != ".md"))


def memory():
    """Run it alone: the peak is the whole process's."""
    with bench(blobs(100_000)) as window:
        for _ in range(60):
            window.document.apply(
                Edit(
                    "",
                    lambda s: (
                        edits.add(s, (0, 0), 0) if len(s.points) % 2 else edits.delete(s, [0])
                    ),
                )
            )
            wait(0.1)
            window.reset()
        gesture(window)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
    table("The window", ["points", "peak MB after 60 edits and a drag"], [[100_000, peak]])


SECTIONS = (
    memory,
    models,
    sizes,
    sliders,
    gestures,
    drags,
    playback,
    steering,
    panels,
    files,
    commands,
    tuning,
    public,
)


def main(*names):
    for section in SECTIONS:
        if section.__name__ in names or not names:
            section()
