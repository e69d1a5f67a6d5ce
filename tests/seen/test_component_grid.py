"""Kernel PCA as a grid of components."""

import numpy as np
import pytest
from pytest import approx

from kernelviz.maths.notation import subscript
from tests.seen.options import WithOptions
from tests.seen.page import ColourBar, readings, value
from tests.seen.scenes import THREE
from tests.seen.svg import Box
from tests.seen.truth import fitted

PCA = THREE.but(method="pca")


def grid_of(method="pca", **options):
    return WithOptions(PCA.but(method=method), {"component_grid": True, **options})


def tile_under(page, title):
    corner = np.array([title.box.left + 5, title.box.bottom + 12])
    (image,) = (image for image in page.images if image.box.holds(corner))
    return image


@pytest.mark.parametrize(("method", "count"), [("pca", 6), ("pca(components=8)", 8)])
def test_each_tile_is_titled_with_its_eigenvalue(render, method, count):
    page, model = render(grid_of(method), "regions", "--size", "1100x600"), fitted(PCA)
    assert len(page.images) == count + 1
    for j, eigenvalue in enumerate(model.eigenvalues[:count], 1):
        share = 100 * eigenvalue / model.eigenvalues.sum()
        assert readings(" ".join(page.beside(f"z{subscript(j)}")[:2])) == [eigenvalue, share]


@pytest.mark.parametrize("component", [0, 4])
def test_the_key_reads_each_tiles_colour_as_its_component(render, component):
    page, model = render(grid_of(component=component)), fitted(PCA)
    key = ColourBar(page, max(page.images, key=lambda image: image.box.left))
    box = max((image.box for image in page.images), key=lambda box: box.left)
    numbers = page.texts_in(Box(box.right, box.top - 9, box.right + 45, box.bottom + 9))
    heights = [(box.bottom - number.box.centre[1]) / box.height for number in numbers]
    reading = np.polyfit(heights, [value(number.words) for number in numbers], 1)
    for j in range(6):
        tile = tile_under(page, page.text(f"z{subscript(j + 1)}"))
        places = np.array([m.body.centre for m in page.markers if tile.box.holds(m.body.centre)])
        shown = np.polyval(reading, key.height_of(tile.at(places)))
        true = model.pca.transform(model.k(PCA.xy))[:, j]
        assert shown * np.sign(shown @ true) == approx(true, abs=0.03)


def test_the_numbers_on_the_edges_place_the_points(render):
    page = render(grid_of())
    tile = min((i.box for i in page.images), key=lambda box: (box.left, -box.top))
    places = np.array([m.body.centre for m in page.markers if tile.holds(m.body.centre)])
    below = Box(tile.left, tile.bottom, tile.right, tile.bottom + 20)
    beside = Box(tile.left - 36, tile.top, tile.left, tile.bottom)
    for axis, margin in enumerate((below, beside)):
        numbers = page.texts_in(margin)
        line = np.polyfit(PCA.xy[:, axis], places[:, axis], 1)
        assert len(numbers) > 1
        for number in numbers:
            assert np.polyval(line, value(number.words)) == approx(number.box.centre[axis], abs=2.5)
