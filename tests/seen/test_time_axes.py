"""A point lies over the tick that names its date or time."""

import pytest

from kernelviz.cli import main
from tests.seen.page import Page
from tests.small_tables import csv, saved


@pytest.mark.parametrize(
    ("cells", "ticks", "title"),
    [
        (["09:00", "10:30", "12:00"], ["09:00", "10:30", "12:00"], "when"),
        (
            ["2021-03-04 18:00", "2021-03-05 00:00", "2021-03-05 12:00"],
            ["18:00", "5 Mar", "12:00"],
            r"when \(2021\)",
        ),
        ([20201101, 20210101, 20210401], ["Nov", "2021", "Apr"], "when"),
    ],
)
def test_points_lie_over_their_ticks(qapp, tmp_path, cells, ticks, title):
    table = saved(tmp_path, csv(when=cells, level=[1.5, 3.5, 2.5]))
    figure = tmp_path / "figure.svg"
    assert main(["render", str(table), "-o", str(figure), "--dpi", "96", "--size", "700x400"]) == 0
    page = Page(figure.read_bytes())
    (frame,) = page.frames
    assert page.text(title).box.centre[1] > frame.bottom
    places = sorted(
        marker.body.centre[0] for marker in page.markers if marker.body.centre[1] > frame.top
    )
    assert places == pytest.approx([page.text(tick).box.centre[0] for tick in ticks], abs=2)
