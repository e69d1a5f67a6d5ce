"""Dates and clock times: their values, and the ticks of their axes."""

from datetime import date, datetime, time, timedelta

import numpy as np
import pytest

from kernelviz.api.rendering import render
from kernelviz.drawing.axis import Axis, axis_kinds
from kernelviz.errors import InputError
from kernelviz.files.predictions import write_curve
from kernelviz.files.report import write_points
from kernelviz.files.scene_file import load_scene, save_scene
from kernelviz.scene.times import value_text
from kernelviz.workbench.number_text import read_number
from tests.small_tables import V, csv, lines, opened, saved


def year(text):
    moment = datetime.fromisoformat(text)
    start = datetime(moment.year, 1, 1)
    return moment.year + (moment - start) / (start.replace(year=moment.year + 1) - start)


MOMENTS = [datetime(2020, 12, 25, 9, 5, 17) + timedelta(hours=31 * n) for n in range(12)]


@pytest.mark.parametrize(
    ("form", "kept"),
    [
        ("%Y%m%d", "%F"),
        ("%F %T", "%F %T"),
        ("%d.%m.%Y %H:%M", "%F %H:%M"),
        ("%m/%d/%Y %I:%M:%S %p", "%F %T"),
        ("%F;%T", "%F %T"),
        ("%Y%m%d;%H:%M", "%F %H:%M"),
    ],
)
def test_dates(tmp_path, form, kept):
    header = "Datum;Zeit;Wert\n" if ";" in form else "Datum;Wert\n"
    body = lines([moment.strftime(form) for moment in MOMENTS], V, separator=";")
    scene = opened(saved(tmp_path, header + body)).scene
    assert axis_kinds(scene) == ("dates", "numbers")
    assert scene.points.xy.T.tolist() == [[year(m.strftime(kept)) for m in MOMENTS], V]


def test_serial_dates_stay_numbers_and_that_is_said(tmp_path):
    source = opened(saved(tmp_path, csv(Date=[45265, 45270, 45281], v=V[:3])))
    assert source.scene.points.xy[0, 0] == 45265 and "'Date' as numbers" in source.notes[0]


def test_eight_digits_are_dates_only_if_all_are(tmp_path):
    path = saved(tmp_path, csv(people=[20201101, 20201102, 20201399], v=V[:3]))
    assert opened(path).scene.points.xy[:, 0].tolist() == [20201101, 20201102, 20201399]


@pytest.mark.parametrize(
    ("cells", "hours"),
    [
        (["09:00", "9:45", "23:59:24"], [9, 9.75, 23.99]),
        (["12:30 AM", "12:30 pm", "1:15 PM"], [0.5, 12.5, 13.25]),
        (["0:00:01.8", "36:30:00", "1:48.0"], [0.0005, 36.5, 0.03]),
        ([f"{hour}:00" for hour in range(9, 21)], list(range(9, 21))),
    ],
)
def test_clock_times_are_hours(tmp_path, cells, hours):
    scene = opened(saved(tmp_path, csv(v=V[: len(cells)], w=V[: len(cells)], time=cells))).scene
    assert scene.points.xy[:, 0].tolist() == pytest.approx(hours, rel=1e-12)
    save_scene(scene, tmp_path / "t.kviz")
    assert axis_kinds(load_scene(tmp_path / "t.kviz")) == ("times", "numbers")


DAYS = ["2024-01-13", "2024-02-29 09:30", "2024-03-31 23:59:59.5"]
CLOCKS = ["-00:30", "09:45:10", "36:00"]


@pytest.mark.parametrize(("across", "up"), [(DAYS, CLOCKS), (CLOCKS, DAYS)])
def test_exports_have_dates_and_clock_times_and_read_back(tmp_path, across, up):
    scene = opened(saved(tmp_path, csv(x=across, y=up))).scene
    write_points(scene, tmp_path / "points.csv")
    rows = [line.split(",") for line in (tmp_path / "points.csv").read_text("utf-8").split("\n")]
    assert [row[:2] for row in rows[1:-1]] == [list(pair) for pair in zip(across, up, strict=True)]
    assert opened(tmp_path / "points.csv").scene.points.xy.tolist() == scene.points.xy.tolist()
    write_curve(scene, tmp_path / "curve.csv")
    for file in ("points.csv", "curve.csv"):
        again = opened(tmp_path / file, x="x", y="predicted").scene
        assert axis_kinds(again) == axis_kinds(scene)
    assert again.points.xy[[0, -1], 0] == pytest.approx(scene.view[:2], abs=1e-6)


def test_an_export_s_limits_are_dates_and_clock_times(qapp, tmp_path):
    source = opened(saved(tmp_path, csv(x=DAYS, y=CLOCKS)))

    def picture(xlim, ylim):
        render(source, tmp_path / "f.png", {"xlim": xlim, "ylim": ylim, "size": (300, 240)})
        return (tmp_path / "f.png").read_bytes()

    expected = picture((2024, 2024.5), (1.5, 18))
    assert picture(("20240101", "2 Jul 2024"), ("1:30", "6:00 pm")) == expected
    assert picture((date(2024, 1, 1), np.datetime64("2024-07-02")), (time(1, 30), 18)) == expected
    assert picture((2024, 2024.6), (1.5, 18)) != expected
    with pytest.raises(InputError, match="not a clock time"):
        picture((2024, 2025), DAYS[:2])


def test_a_number_and_a_time_are_not_libsvm(tmp_path):
    scene = opened(saved(tmp_path, "20.5 10:30\n21.5 11:45\n")).scene
    assert scene.points.xy.tolist() == [[10.5, 20.5], [11.75, 21.5]]


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        (["2023-02-27", "2023-02-28", "2023-02-29"], "line 4.*not a date of the calendar"),
        (["2023-02-27", "2023-02-28", "2023"], "line 4.*not a date"),
        (["09:00", "09:30", "09:75"], "line 4.*not a clock time"),
    ],
)
def test_what_is_no_date_is_refused(tmp_path, cells, cause):
    with pytest.raises(InputError, match=cause):
        opened(saved(tmp_path, csv(t=cells, v=V[:3])))


@pytest.mark.parametrize(
    ("kind", "text"),
    [
        ("dates", "2024-02-29"),
        ("dates", "1969-12-31 23:59:59.25"),
        ("dates", "2021-03-04 09:10"),
        ("times", "09:10:20"),
        ("times", "-00:30"),
    ],
)
def test_what_is_typed_is_what_is_shown(kind, text):
    assert value_text(read_number(text, kind), kind) == text


@pytest.mark.parametrize(
    ("low", "high", "first", "texts", "title"),
    [
        ("1958-03-01", "2024-01-01", "1960-01-01", "1960|1980|2000|2020", "t"),
        ("2020-09-20", "2021-08-10", "2020-10-01", "Oct|2021|Apr|Jul", "t"),
        ("2021-01-20", "2021-05-10", "2021-02-01", "Feb|Mar|Apr|May", "t (2021)"),
        ("2020-12-20", "2021-01-16", "2020-12-22", "22 Dec|1 Jan|8 Jan|15 Jan", "t (2020–2021)"),
        (
            "2021-03-04 10:00",
            "2021-03-05 09:00",
            "2021-03-04 12:00",
            "12:00|18:00|5 Mar|06:00",
            "t (2021)",
        ),
        (
            "2021-03-04 08:50",
            "2021-03-04 12:50",
            "2021-03-04 09:00",
            "09:00|10:00|11:00|12:00",
            "t (4 Mar 2021)",
        ),
        (
            "2021-03-04 08:59:50",
            "2021-03-04 09:00:35",
            "2021-03-04 09:00",
            "09:00:00|09:00:15|09:00:30",
            "t (4 Mar 2021)",
        ),
        (
            "2021-03-04 09:00:01.1",
            "2021-03-04 09:00:02.1",
            "2021-03-04 09:00:01.5",
            ":01.5|:02",
            "t (4 Mar 2021, from 09:00)",
        ),
    ],
)
def test_ticks_of_dates(low, high, first, texts, title):
    axis = Axis.between(year(low), year(high), 5, "dates")
    assert ("|".join(text for _, text in axis.ticks), axis.titled("t")) == (texts, title)
    assert axis.ticks[0][0] == pytest.approx(year(first), abs=1e-12)


def test_ticks_of_clock_times():
    assert Axis.between(8.9, 10.1, 5, "times").ticks[:2] == [(9, "09:00"), (9.25, "09:15")]
    assert Axis.between(0, 500, 5, "times").titled("t") == "t (hours)"


@pytest.mark.parametrize(("kind", "centre"), [("dates", 2021), ("dates", 9998), ("times", 0)])
def test_ticks_are_in_view_and_in_order_at_any_zoom(kind, centre):
    random = np.random.default_rng(0)
    for span in np.geomspace(1e-11, 1e8, 400):
        low = centre + random.choice([0, random.normal()]) - span * random.random()
        most = random.uniform(1, 20)
        values = [value for value, _ in Axis.between(low, low + span, most, kind).ticks]
        slack = 1e-9 * span + (1e-10 if kind == "dates" else 0)  # a date is rounded to 1 ms
        assert 1 <= len(values) <= 1.3 * max(most, 2.5) + 1, (low, span, most)
        assert values == sorted(values)
        assert low - slack <= values[0] and values[-1] <= low + span + slack
