"""PDF and SVG, rasterised by programs other than Qt, show what the PNG shows."""

import re
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pypdfium2
import pytest
import resvg
from PySide6.QtGui import QFontDatabase, QFontInfo, QImage
from scipy.ndimage import maximum_filter, minimum_filter, uniform_filter

from kernelviz.drawing.page import Page
from kernelviz.drawing.theme import font
from kernelviz.panels.export import Export
from kernelviz.panels.registry import FIGURES
from kernelviz.scene import edits
from kernelviz.scene.points import categories
from tests.drawing.reading import colours, scene_of
from tests.scenes import changed

pytestmark = pytest.mark.usefixtures("qapp")
ZOOM = 2
TILE = 12 * ZOOM
REACH = 2 * ZOOM + 1  # rasterisers may put an edge or a glyph a pixel apart
ITALIC_TEXT = re.compile(r'<text [^>]* y="(?P<y>[^"]*)"[^>]*font-style="italic"[^>]*>[^<]*</text>')
TOLERANCE = 5  # of 255, in the mean over a tile


SCENES = {
    "centroid": scene_of("several-blobs", "centroid"),
    "svm": edits.hold_out(scene_of("moons", "svm"), 0.2),
    "gp": scene_of("noisy-sine", "gp", samples="posterior"),
    "pca": scene_of("circles", "pca"),
    "hebrew": changed(scene_of("two-blobs", "ridge"), classes=categories("שלום (1)", "B")),
    "failed cells": scene_of("noisy-sine", "gp", "poly"),
}
CASES = [
    ("tuning", "failed cells"),
    *((panel, "svm") for panel in FIGURES),
    *((panel, "gp") for panel in ("regions", "compare", "tuning", "dual")),
    *((panel, "centroid") for panel in ("regions", "explain", "dual")),
    *((panel, "pca") for panel in ("regions", "model", "features")),
    *((panel, "hebrew") for panel in ("regions", "explain")),
]


@cache
def svg_options():
    options = resvg.usvg.Options.default()
    options.load_system_fonts()
    options.load_fonts_dir(str(Path(find_spec("ziafont").origin).parent / "fonts"))
    return options


def slanted(text):
    """With no italic face, Qt and browsers slant the upright one. resvg does not."""
    return f'<g transform="matrix(1 0 -0.21 1 {0.21 * float(text["y"])} 0)">{text[0]}</g>'


def from_svg(path, size):
    pixels = f'<svg width="{size[0] * ZOOM}" height="{size[1] * ZOOM}"'
    svg = re.sub(r'<svg width="\S+" height="\S+"', pixels, path.read_text("utf-8"))
    family = QFontInfo(font(1)).family()
    if not {"Italic", "Oblique"} & set(QFontDatabase.styles(family)):
        svg = ITALIC_TEXT.sub(slanted, svg)
    tree = resvg.usvg.Tree.from_str(svg, svg_options())
    return colours(QImage.fromData(resvg.render(tree, (1, 0, 0, 0, 1, 0))))


def from_pdf(path):
    with pypdfium2.PdfDocument(path) as pdf:
        bitmap = pdf[0].render(scale=ZOOM * 96 / 72 - 1e-6, rev_byteorder=True)
        return bitmap.to_numpy()[..., :3].astype(np.float32)


def worst_tile(one, other):
    """How far, in the worst tile, either image has colours that the other has nowhere near."""
    one, other = (uniform_filter(image, (3, 3, 1)) for image in (one, other))
    excess = np.zeros(one.shape[:2], np.float32)
    for image, reference in ((one, other), (other, one)):
        low = minimum_filter(reference, (REACH, REACH, 1))
        high = maximum_filter(reference, (REACH, REACH, 1))
        excess = np.maximum(excess, np.abs(image - image.clip(low, high)).max(axis=2))
    return uniform_filter(excess, TILE).max()


def written(panel, scene, folder):
    """The PNG's colours, with the SVG and the PDF beside it in `folder`."""
    export = Export(panel, scene, Page((640, 480), 96 * ZOOM))
    drawing = export.recording(export.request().final())
    for suffix in (".png", ".svg", ".pdf"):
        drawing.write(folder / f"f{suffix}")
    return colours(QImage(str(folder / "f.png")))


@pytest.mark.parametrize(("panel", "name"), CASES)
def test_pdf_and_svg_match_the_png(tmp_path, panel, name):
    png = written(panel, SCENES[name], tmp_path)
    assert (png < 200).mean() > 0.003
    assert worst_tile(png, from_pdf(tmp_path / "f.pdf")) < TOLERANCE
    assert worst_tile(png, from_svg(tmp_path / "f.svg", (640, 480))) < TOLERANCE


@pytest.mark.parametrize(
    ("part", "instead"),
    [
        (r"<image [^>]*>", ""),
        (r'stroke="#1d2433"(?=[^>]*stroke-dasharray)', 'stroke="none"'),
        (r">support vector[^<]*<", "><"),
    ],
    ids=["regions", "dashed margins", "a legend's words"],
)
def test_the_comparison_notices_a_missing_part(tmp_path, part, instead):
    png, path = written("regions", SCENES["svm"], tmp_path), tmp_path / "f.svg"
    svg, count = re.subn(part, instead, path.read_text("utf-8"))
    path.write_text(svg, "utf-8")
    assert count > 0
    assert worst_tile(png, from_svg(path, (640, 480))) > TOLERANCE


def test_a_pdf_has_its_image_whole_and_says_where_each_object_is(tmp_path):
    """Viewers mend a wrong table of offsets in silence, but LaTeX refuses it."""
    export = Export("regions", SCENES["centroid"], Page((640, 480), 96))
    drawing = export.recording(export.request().final())
    drawing.write(tmp_path / "f.pdf")
    contents = (tmp_path / "f.pdf").read_bytes()
    table = contents[int(contents.split()[-2]) :]
    entries = re.findall(rb"(\d+) 1\n(\d{10}) 00000 n", table)
    assert table.startswith(b"xref")
    assert len(entries) == 2
    assert all(contents.startswith(number + b" 0 obj", int(at)) for number, at in entries)
    with pypdfium2.PdfDocument(contents) as pdf:
        (image,) = pdf[0].get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE])
        assert image.get_px_size() == drawing.images[0][1].shape[::-1]
