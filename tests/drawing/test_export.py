import re
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtGui import QImage

from kernelviz.analysis.colouring import rgb
from kernelviz.cli import main
from kernelviz.drawing.page import Page
from kernelviz.drawing.theme import SHAPES
from kernelviz.exports.writing import write
from kernelviz.files.lessons import LESSONS
from kernelviz.panels.export import Export
from kernelviz.panels.registry import FIGURES
from kernelviz.scene.examples import example
from kernelviz.scene.limits import MAX_CLASSES
from kernelviz.scene.points import COLOURS, categories, default_colour
from tests.scenes import changed

pytestmark = pytest.mark.usefixtures("qapp")
SCENE = example("two-blobs").scene()
SVG = "{http://www.w3.org/2000/svg}"


def grey(path):
    image = QImage(str(path)).convertToFormat(QImage.Format.Format_Grayscale8)
    rows = np.array(image.constBits()).reshape(image.height(), -1)[:, : image.width()]
    return rows.astype(float)


@pytest.mark.parametrize("panel", FIGURES)
def test_every_panel_is_vectors_in_svg_and_pdf(tmp_path, panel):
    for suffix in (".svg", ".pdf"):
        write(Export(panel, SCENE, Page((640, 480))), tmp_path / f"f{suffix}")
    root = ElementTree.parse(tmp_path / "f.svg").getroot()
    assert len([*root.iter(SVG + "text")]) > 2 and len([*root.iter(SVG + "path")]) > 2
    pdf = (tmp_path / "f.pdf").read_bytes()
    assert re.search(rb"/MediaBox \[0 0 480(\.0*)? 360", pdf) and b"/FontFile" in pdf


@pytest.mark.parametrize("name", LESSONS)
def test_every_lesson_has_a_figure(tmp_path, name):
    assert main(["render", f"lesson:{name}", "-o", str(tmp_path / "f.png")]) == 0
    assert (grey(tmp_path / "f.png") < 200).mean() > 0.005


def test_more_dpi_is_the_same_figure_computed_finer(tmp_path):
    for dpi in (96, 288):
        export = Export("regions", SCENE, Page((400, 300), dpi))
        write(export, tmp_path / f"{dpi}.png")
    coarse, fine = grey(tmp_path / "96.png"), grey(tmp_path / "288.png")
    assert np.abs(fine.reshape(300, 3, 400, 3).mean(axis=(1, 3)) - coarse).mean() < 2
    assert QImage(str(tmp_path / "288.png")).dotsPerMeterX() == round(288 / 0.0254)
    assert export.request().final()[0].labels.shape[1] > 900


def test_the_background_is_white_or_clear(tmp_path):
    for transparent, corner in ((False, "#ffffffff"), (True, "#00000000")):
        write(
            Export("regions", SCENE, Page((400, 300), transparent=transparent)), tmp_path / "f.png"
        )
        colour = QImage(str(tmp_path / "f.png")).pixelColor(1, 1)
        assert colour.name(colour.NameFormat.HexArgb) == corner


def test_names_stay_text_in_svg(tmp_path):
    names = ("<b>", "a<b", "=1+1", '<img src="x">', "R&D")
    scene = changed(SCENE, classes=categories(*names[:2]), columns=(*names[2:4], ""))
    write(Export("regions", scene, Page((640, 480), title=names[4])), tmp_path / "f.svg")
    texts = {text.text for text in ElementTree.parse(tmp_path / "f.svg").iter(SVG + "text")}
    assert texts > {*names, "centroid · rbf(gamma=0.5) · training errors 4 of 40"}


# Machado, Oliveira and Fernandes (2009), at full severity, on linear RGB.
DEFICIENCIES = {
    "protan": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deutan": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritan": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}


def seen_with(matrix):
    linear = (np.array([rgb(colour) for colour in COLOURS]) / 255) ** 2.2
    return 255 * np.clip(linear @ np.transpose(matrix), 0, 1) ** (1 / 2.2)


@pytest.mark.parametrize("matrix", DEFICIENCIES.values())
def test_the_first_classes_differ_under_colour_blindness(matrix):
    seen = seen_with(matrix)
    assert (np.linalg.norm(seen[:, None] - seen, axis=2) + 999 * np.eye(len(seen))).min() > 30


def test_classes_differ_in_greyscale():
    first, second, third = seen_with([[0.2126, 0.7152, 0.0722]])[:3, 0]
    assert first + 25 < third < second - 25
    assert len(set(SHAPES)) > len(COLOURS)
    assert len({default_colour(index) for index in range(MAX_CLASSES)}) == MAX_CLASSES
