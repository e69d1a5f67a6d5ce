"""Sweeps as GIF, MP4 and PDF: each frame against a model worked out without kernelviz."""

import re
import sys

import av
import numpy as np
import pypdfium2
import pytest
from PIL import Image as Pillow
from PIL import ImageSequence
from PySide6.QtWidgets import QApplication

from kernelviz.cli import main
from kernelviz.drawing.gauge import GAUGE_HEIGHT
from kernelviz.exports.sweep import Sweep
from kernelviz.exports.writing import planned
from kernelviz.files.sources import OpenOptions, open_source
from kernelviz.panels.export import directly
from tests import wide_table
from tests.seen import checks
from tests.seen.page import tint_of
from tests.seen.scenes import COLOURS, THREE
from tests.seen.svg import Image
from tests.seen.truth import fitted

GAMMAS = (0.1, 1, 10)
SWEEP = ("--sweep", "gamma=0.1:10", "--frames", "3")


def gif_frames(path):
    with Pillow.open(path) as gif:
        return [np.asarray(frame.convert("RGB")) for frame in ImageSequence.Iterator(gif)]


def mp4_frames(path):
    with av.open(str(path)) as video:
        return [frame.to_ndarray(format="rgb24") for frame in video.decode(video=0)]


def pdf_frames(path):
    with pypdfium2.PdfDocument(path) as pdf:
        return [np.asarray(page.render(96 / 72).to_pil().convert("RGB")) for page in pdf]


def pdf_texts(path):
    with pypdfium2.PdfDocument(path) as pdf:
        return [" ".join(page.get_textpage().get_text_bounded().split()) for page in pdf]


@pytest.mark.parametrize(
    ("name", "read"), [("f.gif", gif_frames), ("f.mp4", mp4_frames), ("f.pdf", pdf_frames)]
)
def test_each_frame_has_the_regions_of_its_value_on_the_same_axes(render, export, name, read):
    plot = render(THREE, "regions", "--size", f"800x{600 - GAUGE_HEIGHT}").plot
    frames = read(export(THREE, "regions", name, *SWEEP))
    models = [fitted(THREE.but(kernel=f"rbf(gamma={gamma})")) for gamma in GAMMAS]
    shares = np.zeros((len(frames), len(models)))
    for column, model in enumerate(models):
        pixels, classes = checks.clear_of_boundary(plot, model.predict, plot.lattice())
        for row, frame in enumerate(frames):
            image = Image(frame.astype(float), np.zeros(2), np.array([800, 600]))
            shares[row, column] = np.mean(tint_of(image.at(pixels), COLOURS) == classes)
    assert shares.argmax(axis=1).tolist() == [0, 1, 2] and shares.diagonal().min() > 0.93


def test_a_gif_keeps_its_colours(export):
    frames = np.array(gif_frames(export(THREE, "regions", "f.gif", *SWEEP)))
    legend = frames[:, :28]
    assert (legend == legend[0]).all()
    used = {"#{:02x}{:02x}{:02x}".format(*rgb) for rgb in legend[0].reshape(-1, 3)}
    assert used > {"#ffffff", *THREE.colours}


def test_a_gif_has_the_hues_of_the_still_figure(export):
    scene = THREE.but(method="svm(C=1)", kernel="rbf(gamma=1)")
    still = gif_frames(export(scene, "regions", "f.png", "--size", f"800x{600 - GAUGE_HEIGHT}"))[0]
    frame = gif_frames(export(scene, "regions", "f.gif", *SWEEP))[1][: len(still)]
    hue_errors = np.ptp(frame.astype(int) - still, axis=2)
    assert np.mean(hue_errors > 10) < 0.003


def test_a_video_may_have_odd_sides(export):
    path = export(THREE, "regions", "f.mp4", *SWEEP, "--size", "301x201", "--dpi", "96")
    assert [frame.shape for frame in mp4_frames(path)] == 3 * [(202, 302, 3)]


def swept_texts(tmp_path, source, *flags):
    assert main(["render", str(source), "-o", str(tmp_path / "f.pdf"), "--dpi", "48", *flags]) == 0
    return pdf_texts(tmp_path / "f.pdf")


@pytest.mark.parametrize(
    ("flags", "labels"),
    [
        ("--sweep γ=10:0.1 --frames 3", ["γ = 10", "γ = 1", "γ = 0.1"]),
        ("--kernel poly --sweep degree=2:4", ["= 2", "= 3", "= 4"]),
        ("--sweep lift --frames 3", ["lift = 0", "lift = 0.5", "lift = 1"]),
        ("--sweep turn=0:360 --frames 3", ["turn = 0°", "turn = 120°", "turn = 240°"]),
        ("--sweep M=2:8", ["M = 2", "M = 4", "M = 8"]),
        ("--kernel exp(-a*norm(x-y)) --sweep a=1:4 --frames 3", ["a = 1", "a = 2", "a = 4"]),
        ("--method perceptron --sweep step=0:2", ["step = 0", "step = 1", "step = 2"]),
    ],
)
def test_each_frame_says_its_value_and_differs_from_the_last(tmp_path, flags, labels):
    texts = swept_texts(tmp_path, "example:circles", *flags.split())
    assert [text[-len(label) :] for text, label in zip(texts, labels, strict=True)] == labels
    figures = np.array(pdf_frames(tmp_path / "f.pdf"))[:, 60:500]
    assert (figures[1:] != figures[:-1]).mean(axis=(1, 2, 3)).min() > 0.005


def test_a_sweep_of_steps_ends_with_the_run(tmp_path, fit):
    flags = ("example:two-blobs", "--method", "perceptron")
    last = swept_texts(tmp_path, *flags, "--sweep", "step=0:100000", "--frames", "2")[-1]
    assert last.endswith(f"step = {fit(*flags)['mistakes']}")


def test_partial_residuals_do_not_move_the_axes(tmp_path):
    table = wide_table.write(tmp_path / "t.csv")
    flags = ("--target", "height", "--x", "girth", "--columns", "girth,age,lean", "--method", "gp")
    texts = swept_texts(tmp_path, table, *flags, "--sweep", "age", "--frames", "4")
    assert texts[0].endswith(
        f"age = {wide_table.X[wide_table.IS_WHOLE, 2].min()}".replace("-", "−")
    )
    gutters = np.array(pdf_frames(tmp_path / "f.pdf"))[:, :520, :65]
    assert (gutters == gutters[0]).all()


def test_a_legend_that_grows_does_not_move_the_axes(tmp_path):
    flags = ("--method", "kmeans", "--sweep", "k=2:8", "--frames", "3", "--size", "500x600")
    swept_texts(tmp_path, "example:moons", *flags)
    frames = np.array(pdf_frames(tmp_path / "f.pdf"))
    assert (frames[0, :25] == 255).all() and not (frames[-1, :25] == 255).all()
    assert (frames[:, :520, :55] == frames[0, :520, :55]).all()


@pytest.mark.parametrize("text", ["gamma=1:1.001", "gamma=1e9:1e-9", "lift=1:0", "tilt=-90:90"])
@pytest.mark.parametrize("frames", [2, 7, 600])
def test_values_are_distinct_and_run_from_end_to_end(text, frames):
    values = Sweep.read(open_source("example:moons", OpenOptions()).scene, text, frames).values()
    start, end = map(float, re.split("[=:]", text)[1:])
    assert (values[0], values[-1], len(set(values))) == (start, end, frames)
    assert values == sorted(values, reverse=end < start)


def test_no_figure_outlives_its_frame(qapp):
    source = open_source("example:moons", OpenOptions())
    job = planned(source, {"sweep": "gamma", "frames": 5, "size": (200, 200)}, ".gif")
    assert len({len(QApplication.allWidgets()) for _ in job.film(directly).slides}) == 1


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("f.gif", "Say what to sweep, as NAME=FROM:TO. Here: gamma, lift"),
        ("f.png --sweep gamma", "not as PNG"),
        ("f.gif --sweep gama=1:2", "no “gama” to sweep here: try gamma"),
        ("f.gif --sweep gamma=1", "not NAME=FROM:TO"),
        ("f.gif --sweep gamma=0:1", "must be from 1e-12"),
        ("f.gif --sweep gamma=1:1", "must end elsewhere"),
        ("f.gif --sweep turn=-1e308:1e308", "turn must be from -1e+100"),
        ("f.gif --sweep turn=0:nan", "cannot reach nan"),
        ("f.gif --sweep gamma --frames 601", "from 2 to 600 frames"),
        ("f.gif --sweep gamma --kernel rbf+rbf", "any of rbf.gamma, rbf.gamma.2"),
        ("f.gif --sweep lift --panel gram", "Only the features figure"),
        ("f.gif --sweep gamma --transparent", "cannot be transparent"),
        ("f.mp4 --sweep gamma --dpi 600", "the limit for MP4 is 4,096"),
        ("f.gif --sweep gamma=1:2 --method logistic --kernel sigmoid", "At γ = 1: "),
        ("absent/f.gif --sweep gamma", "Cannot write"),
    ],
)
def test_what_cannot_be_swept_is_refused(tmp_path, capsys, flags, words):
    name, *others = flags.split()
    assert main(["render", "example:moons", "-o", str(tmp_path / name), *others]) == 2
    assert words in capsys.readouterr().err and not any(tmp_path.iterdir())


def test_without_its_library_mp4_is_refused_in_one_sentence(tmp_path, capsys, monkeypatch):
    monkeypatch.setitem(sys.modules, "av", None)
    assert main(["render", "example:moons", "-o", str(tmp_path / "f.mp4"), *SWEEP]) == 2
    assert "install kernelviz[video]" in capsys.readouterr().err
