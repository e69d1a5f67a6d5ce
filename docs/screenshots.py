"""Regenerates the manual's screenshots from the real window."""

import os
import tempfile
import time
from dataclasses import replace
from pathlib import Path

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

from sklearn.datasets import load_wine

from kernelviz.app.launch import sharing_with_workers
from kernelviz.app.window import MainWindow
from kernelviz.drawing.intents import Edit
from kernelviz.drawing.theme import application
from kernelviz.files.sources import OpenOptions, open_source

CIRCLES = OpenOptions(kernel="poly(degree=2, c=0)", method="svm")
SHOTS = {
    "start": ("example:two-blobs", OpenOptions(), ("vectors", "regions", "model"), "light"),
    "explain": ("example:several-blobs", OpenOptions(), ("explain", "regions", "model"), "light"),
    "features": ("example:circles", CIRCLES, ("features", "regions", "model"), "dark"),
    "lesson": ("lesson:slack", OpenOptions(), (), "light"),  # a lesson arranges its own panels
}


def shoot(path, source, options, columns, scheme):
    app = application()
    with tempfile.TemporaryDirectory() as folder, sharing_with_workers():
        opened = open_source(source, options)
        window = MainWindow(opened, Path(folder))
        window.resize(1280, 690)
        window.show()
        window.menus.use_scheme(scheme)
        if opened.lesson:
            window.stage.start(opened.lesson)
        else:
            window.workspace.arrange(columns)
            window.document.apply(Edit("Move the probe", lambda s: replace(s, probe=(0.9, 0.9))))
        settled = time.monotonic() + 1
        while time.monotonic() < settled:
            if window.scheduler.is_busy():
                settled = time.monotonic() + 1
            app.processEvents()
            time.sleep(0.01)
        window.grab().save(str(path))
        window.shut_down()
        window.hide()


def write_wine(path):
    wine = load_wine()
    lines = [",".join([*wine.feature_names, "cultivar"])]
    for row, label in zip(wine.data, wine.target, strict=True):
        lines.append(",".join([*map(str, row), "ABC"[label]]))
    path.write_text("\n".join(lines))
    return str(path)


if __name__ == "__main__":
    images = Path(__file__).parent / "images"
    images.mkdir(exist_ok=True)
    for name, shot in SHOTS.items():
        shoot(images / f"{name}.png", *shot)
    with tempfile.TemporaryDirectory() as folder:
        wine = write_wine(Path(folder) / "wine.csv")
        shoot(images / "wine.png", wine, OpenOptions(method="svm"), ("regions", "model"), "light")
