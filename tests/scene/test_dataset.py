"""The dataset holds the whole table, and the points are only a view of it."""

from dataclasses import replace

import numpy as np
import pytest

from kernelviz.analysis.fitting import FitCache, fit
from kernelviz.errors import InputError
from kernelviz.files.scene_file import load_scene, save_scene
from kernelviz.files.sources import from_table
from kernelviz.files.tables import Choice, extracting, parse_table
from kernelviz.scene import edits
from kernelviz.scene.dataset import Roles
from kernelviz.scene.history import History
from kernelviz.scene.plane import Plane
from kernelviz.scene.scene import Scene

TABLE = """u,v,w,kind,grade,day,odd
1.5,2,1000,a,1,2024-07-02,1
2.5,NA,2000,b,2,2024-01-01,2
3.5,4,3000,a,1,2024-01-01,oops
4.5,3,,b,3,2023-01-01,4
5.5,6,5000,b,2,2023-01-01,5
6.5,5,6500,a,3,2022-01-01,6
"""


def switch_columns(scene, x, y, label):
    return edits.use_roles(scene, Roles((x, y), label, target=y))


def source_of(text=TABLE, choice=Choice((0, 1), 3), scale="auto"):  # noqa: B008
    return from_table(parse_table(text, "t.csv"), choice, Scene(), scale)


START = source_of().scene


@pytest.fixture(params=["at once", "after reopening"])
def later(request, tmp_path):
    def reopened(scene):
        save_scene(scene, tmp_path / "s.kviz")
        return load_scene(tmp_path / "s.kviz")

    return reopened if request.param == "after reopening" else lambda scene: scene


def names_of(scene):
    return [scene.classes[label].name for label in scene.points.labels]


def test_a_row_with_a_missing_value_is_kept_but_is_no_point(later):
    scene = later(START)
    assert scene.points.ids.tolist() == [1, 3, 4, 5, 6]
    switched = switch_columns(scene, "day", "w", "kind")
    assert switched.points.ids.tolist() == [1, 2, 3, 5, 6]
    assert switched.points.xy[:2].tolist() == [[2024.5, 1000], [2024, 2000]]


def test_switching_columns_keeps_every_edit(later):
    scene = edits.move(START, [0], (9, 8))
    scene = edits.delete(scene, [1])
    scene = edits.relabel(scene, [2], 0)
    scene = edits.add(scene, (7, 7), 1)
    scene = edits.hold_out(edits.restyle(scene, 0, "ash", "#123456"), 0.4)
    held_out = scene.points.ids[scene.points.held_out].tolist()
    assert len(held_out) == 2

    away = switch_columns(later(scene), "u", "w", "grade")
    assert away.points.xy.tolist() == [[9, 1000], [2.5, 2000], [5.5, 5000], [6.5, 6500]]
    assert names_of(away) == ["1", "2", "2", "3"]

    back = switch_columns(later(away), "u", "v", "kind")
    assert back.points.ids.tolist() == [1, 4, 5, 6, 7]
    assert back.points.xy.tolist() == [[9, 8], [4.5, 3], [5.5, 6], [6.5, 5], [7, 7]]
    assert names_of(back) == ["ash", "b", "ash", "ash", "b"]
    assert back.classes[0].colour == "#123456"
    assert back.points.ids[back.points.held_out].tolist() == held_out


@pytest.mark.parametrize(
    ("rule", "axis", "expected"),
    [("none", "w", "none"), ("standard", "v", "standard"), ("auto", "w", "standard")],
)
def test_switching_keeps_a_scale_that_was_chosen(later, rule, axis, expected):
    scene = later(edits.hold_out(source_of(scale=rule).scene, 0))
    switched = switch_columns(scene, axis, "u", "kind")
    assert switched.scaling.name == expected
    if expected == "standard":
        np.testing.assert_allclose(switched.problem.X.std(axis=0), 1)


def test_numbered_classes_can_be_an_axis_and_keep_their_names(later):
    scene = edits.restyle(source_of(choice=Choice((0, 1), 4)).scene, 0, "low", "#123456")
    scene = switch_columns(later(edits.relabel(scene, [4], 1)), "u", "grade", "")
    assert scene.problem.is_regression
    assert scene.problem.targets.tolist() == [1, 2, 1, 3, 2, 2]
    assert switch_columns(later(scene), "u", "v", "grade").classes[0].name == "low"
    assert edits.move(scene, [0], (0, 1.25)).points.xy[0].tolist() == [0, 1.25]


def test_dates_as_classes_are_named_as_dates(later):
    scene = switch_columns(later(START), "u", "v", "day")
    assert names_of(scene)[:2] == ["2024-07-02", "2024-01-01"]


def test_dates_that_were_the_label_are_still_dates_on_an_axis(later):
    scene = later(switch_columns(START, "u", "v", "day"))
    assert switch_columns(scene, "day", "v", "kind").dataset["day"].kind == "dates"


def test_a_column_that_cannot_be_read_says_why_when_it_is_chosen(later):
    with pytest.raises(InputError, match="line 4: 'oops' in column 'odd' is not a number"):
        switch_columns(later(START), "odd", "v", "kind")
    text = "u,v,name\n" + "".join(f"{n}.5,{n},bird {n}\n" for n in range(70))
    scene = later(source_of(text, Choice((0, 1), None)).scene)
    assert scene.dataset.values("name")[69] == "bird 69"
    for label in ("name", "v"):
        with pytest.raises(InputError, match="more than 64 classes"):
            switch_columns(scene, "u", "v", label)


def test_an_id_is_never_given_out_twice(later):
    scene = later(edits.delete(edits.add(START, (0, 0), 0), [4, 5]))
    assert edits.add(scene, (1, 1), 0).points.ids.tolist() == [1, 3, 4, 5, 8]


def test_edits_share_the_columns_that_they_leave():
    scene = edits.delete(edits.add(edits.move(START, [0], (0, 0)), (1, 1), 0), [1])
    for name in ("w", "grade", "day", "odd"):
        assert scene.dataset[name] is START.dataset[name]


def test_what_the_model_does_not_see_causes_no_new_fit():
    fits = FitCache()
    steps = History(START)
    model = fits.fit(START.problem).model
    for scene in (
        replace(START, dataset=START.dataset.with_values(np.array([1]), {"w": 0})),
        replace(START, plane=Plane("v", "u")),
        edits.set_options(START, bumps=False),
        edits.restyle(START, 0, "ash", "#123456"),
    ):
        steps.record(scene, "Edit")
        assert fits.fit(scene.problem).model is model
        assert fits.fit(scene.problem).problem.points is scene.points
    steps.undo()
    assert fits.fit(steps.scene.problem).model is model
    assert fits.fit(edits.move(START, [0], (0, 0)).problem).model is not model


def test_a_problem_takes_any_number_of_inputs():
    scene = replace(START, roles=Roles(("w", "u", "v"), "kind", target="u"))
    rows = np.array([[1000, 1.5, 2], [3000, 3.5, 4], [5000, 5.5, 6], [6500, 6.5, 5]])
    assert scene.problem.X.tolist() == rows.tolist()
    assert scene.points.xy.tolist() == rows[:, 1:].tolist()
    scene = edits.use_text(edits.rescale(scene, "standard"), None, "ridge_regression(lam=1e-9)")
    assert scene.problem.inputs == ("w", "v")
    assert fit(scene.problem).predict(rows[:, [0, 2]]) == pytest.approx(rows[:, 1])
    assert scene.problem.rows_at(np.array([[1.0, 2.0]])).tolist() == [[1, 4.5]]  # v at its median


def test_past_the_limit_on_cells_the_chosen_columns_stay(monkeypatch):
    monkeypatch.setattr(extracting, "MAX_CELLS", 20)
    source = source_of(choice=Choice((5, 1), 3))
    assert [column.name for column in source.scene.dataset.columns] == ["u", "v", "kind", "day"]
    assert source.scene.points.ids.tolist() == [1, 3, 4, 5, 6]
    assert (source.dropped_columns, source.skipped_rows) == (3, 1)


@pytest.mark.parametrize("cell", ["1_0", "1e200", "0x10"])
def test_the_quick_way_to_read_numbers_is_no_laxer(cell):
    with pytest.raises(InputError, match=cell):
        source_of(f"u,v\n1.5,2\n2.5,3\n{cell},4\n5,6\n", Choice((0, 1), None))
