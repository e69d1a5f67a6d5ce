"""An export's limits, titles, marker size and switches."""

import numpy as np
import pytest
from pytest import approx

from kernelviz.api.rendering import render as render_source
from kernelviz.cli import main
from kernelviz.errors import InputError
from kernelviz.files.sources import OpenOptions, open_source
from tests.seen import checks
from tests.seen.scenes import NAMES, PLAIN_TWO, THREE, WAVE
from tests.seen.truth import fitted


def limits_of(plot):
    frame = plot.frame
    corners = [(frame.left + 0.5, frame.bottom - 0.5), (frame.right - 0.5, frame.top + 0.5)]
    return plot.values(corners).T


def assert_limits(plot, axis, limits):
    pixel = abs(1 / plot.scale[axis])
    assert limits_of(plot)[axis] == approx(limits, abs=1.5 * pixel)


def test_the_limits_asked_for_are_drawn_with_the_true_regions(render):
    plot = render(THREE, "regions", "--xlim", "100", "150", "--ylim", "-1e1", "20").plot
    assert_limits(plot, 0, (100, 150))
    assert_limits(plot, 1, (-10, 20))
    assert plot.ticks[0][[0, -1], 1].tolist() == [100, 150]
    checks.assert_regions(plot, plot.images[0], fitted(THREE))


@pytest.mark.parametrize("limits", [(-0.5, 0.5), (-12, 12)])
def test_one_axis_with_limits_hides_no_point_along_the_other(render, limits):
    plot = render(PLAIN_TWO, "regions", "--xlim", *map(str, limits)).plot
    assert_limits(plot, 0, limits)
    low, high = limits_of(plot)[1]
    assert low < PLAIN_TWO.xy[:, 1].min() and PLAIN_TWO.xy[:, 1].max() < high


def test_a_curve_reaches_its_limits(render):
    plot = render(WAVE, "regions", "--xlim", "20", "80", "--ylim", "100", "300").plot
    assert_limits(plot, 0, (20, 80))
    assert_limits(plot, 1, (100, 300))
    x = np.linspace(20.5, 79.5, 40)
    assert plot.through(np.column_stack([x, fitted(WAVE).predict(np.column_stack([x, x]))]))


def test_vectors_keep_their_angle_within_limits(render):
    plot = render(PLAIN_TWO, "vectors", "--xlim", "-1", "7", "--ylim", "-1", "3").plot
    assert_limits(plot, 0, (-1, 7))
    assert_limits(plot, 1, (-1, 3))
    assert plot.scale[0] == approx(-plot.scale[1], rel=0.01)


def test_axis_titles_are_the_users_text(render):
    page = render(THREE, "regions", "--xlabel", "<b>a & b</b>", "--ylabel", "up there")
    assert page.text("<b>a & b</b>").box.top > page.plot.frame.bottom
    assert page.text("up there").box.right < page.plot.frame.left


def test_marker_size(render):
    usual, large = (render(THREE, "regions", "--marker-size", size).plot for size in "12")
    sizes = [plot.page.marker_at(plot.pixels(THREE.xy[1])).body.size for plot in (usual, large)]
    assert sizes[1] == approx(2 * sizes[0], rel=0.05)


def marks_of(page):
    return {
        "rings": any(marker.is_ringed for marker in page.markers),
        "shading": bool(page.images),
        "grid": any(page._grid(page.plot.frame, 0)),
        "legend": NAMES[0] in page.words,
        "caption": "training errors" in page.words,
    }


@pytest.mark.parametrize("name", ["rings", "shading", "grid", "legend", "caption"])
def test_each_switch_takes_away_only_its_own_marks(render, name):
    page = render(THREE, "regions", f"--no-{name}")
    assert [mark for mark, is_there in marks_of(page).items() if not is_there] == [name]
    assert ("misclassified" in page.words) == (name not in ("rings", "legend"))


def test_without_shading_a_curve_has_no_bands(render):
    def bands(page):
        return [s for s in page.shapes if s.fill and s.opacity < 0.5 and len(s.corners) > 20]

    assert bands(render(WAVE)) and not bands(render(WAVE, "regions", "--no-shading"))


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--xlim 2 1", "from low to high"),
        ("--ylim 0 nan", "from low to high"),
        ("--xlim 0 inf", "too far apart"),
        ("--xlim 1 1.0000000000001", "too close"),
        ("--marker-size 0", "from 0.2 to 5"),
        ("--panel gram --xlim 0 1", "gram figure takes no xlim"),
    ],
)
def test_what_cannot_be_drawn_is_refused(tmp_path, capsys, flags, words):
    assert main(["render", "example:moons", "-o", str(tmp_path / "f.png"), *flags.split()]) == 2
    assert words in capsys.readouterr().err and not any(tmp_path.iterdir())


@pytest.mark.parametrize(
    "options", [{"xlim": 3}, {"xlim": "12"}, {"size": (1.5, 2)}, {"dpi": "fine"}, {"grid": "off"}]
)
def test_a_python_keyword_of_the_wrong_type_is_named(tmp_path, options):
    with pytest.raises(InputError, match=f"^{next(iter(options))} must be"):
        render_source(open_source("example:moons", OpenOptions()), tmp_path / "f.png", options)
