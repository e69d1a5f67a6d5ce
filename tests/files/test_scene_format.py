"""Scene files of each version, with keys left out and with keys damaged."""

import json
import random
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from kernelviz.analysis.curve import curve
from kernelviz.analysis.fitting import fit
from kernelviz.errors import InputError
from kernelviz.files import scene_file
from kernelviz.files.scene_file import dumps, load_scene, save_scene
from kernelviz.scene import choices, edits

# Neither is ever to be regenerated.
VERSION_1 = Path(__file__).parent / "version-1.kviz"
VERSION_2 = Path(__file__).parent / "version-2.kviz"


@pytest.fixture
def opened(tmp_path):
    def opened(saved):
        (tmp_path / "s.kviz").write_text(json.dumps(saved))
        return load_scene(tmp_path / "s.kviz")

    return opened


def plain(path):
    return json.loads(path.read_bytes())


def paths(node, path=()):
    """The way to every key, at any depth."""
    if isinstance(node, dict | list):
        for key in node if isinstance(node, dict) else range(len(node)):
            if isinstance(node, dict):
                yield (*path, key)
            yield from paths(node[key], (*path, key))


def parent(node, path):
    for key in path[:-1]:
        node = node[key]
    return node


def test_a_version_2_file_opens_whole():
    scene = load_scene(VERSION_2)
    written = json.loads(dumps(scene))
    for path in paths(plain(VERSION_2)):
        value = parent(plain(VERSION_2), path)[path[-1]]
        if not any(paths(value)):
            assert parent(written, path)[path[-1]] == value
    assert scene.points.ids.tolist() == [1, 4, 5, 6, 7]
    assert scene.points.xy.tolist() == [[1.5, 2], [4.5, 3], [5.5, 6], [6.5, 5], [7, 7]]
    assert [scene.classes[label].name for label in scene.points.labels] == [*"12332"]


def is_needed(path):
    """A name, or what gives a column's values their meaning."""
    is_meaning = path[0] == "columns" and path[-1] in ("kind", "classes")
    return path[-1] == "name" or is_meaning or path in [("format",), ("version",)]


@pytest.mark.parametrize("path", [p for p in paths(plain(VERSION_2)) if not is_needed(p)], ids=str)
def test_any_optional_key_may_be_left_out(opened, path):
    saved = plain(VERSION_2)
    del parent(saved, path)[path[-1]]
    scene = opened(saved)
    if path[0] != "columns" and path not in [("roles",), ("roles", "label")]:
        assert scene.points.xy.tolist() == load_scene(VERSION_2).points.xy.tolist()
    assert dumps(opened(json.loads(dumps(scene)))) == dumps(scene)


def test_a_file_may_hold_only_its_data(opened):
    columns = [{"name": "u", "values": [1, 2, 3]}, {"name": "v", "values": [4, None, 6]}]
    scene = opened({"format": "kernelviz scene", "version": 2, "columns": columns})
    assert (scene.columns, scene.points.xy.tolist()) == (("u", "v", ""), [[1, 4], [3, 6]])
    assert scene.view.left < 1 < 3 < scene.view.right


@pytest.mark.parametrize(
    ("path", "value", "key"),
    [
        (("options", "bumps"), "no", "options.bumps"),
        (("options",), [], "options"),
        (("vectors", "x"), [1, "2"], "vectors.x[1]"),
        (("pinned", 0, "kernel"), "nonsense(", "pinned[0].kernel"),
        (("columns", 0, "values"), ["1.5"], "columns[0].values"),
        (("columns", 3, "values"), [2], "columns[3].values"),
        (("columns", 1, "name"), "u", "columns"),
        (("ids",), [6, 5, 4, 3, 2, 1], "ids"),
        (("roles", "label"), "absent", "roles.label"),
    ],
)
def test_an_error_names_the_key(opened, path, value, key):
    saved = plain(VERSION_2)
    parent(saved, path)[path[-1]] = value
    with pytest.raises(InputError) as refusal:
        opened(saved)
    assert f"“{key}”" in str(refusal.value)


def test_any_wrong_value_is_refused_or_can_be_saved_again(opened):
    chance = random.Random(0)
    values = [None, -1, 1e300, 10**400, "x", "", "\ud800", [], [None], {}, True, np.nan, 0.5]
    every = [*paths(plain(VERSION_2))]
    refused = 0
    for _ in range(600):
        saved = plain(VERSION_2)
        path = chance.choice(every)
        parent(saved, path)[path[-1]] = chance.choice(values)
        try:
            scene = opened(saved)
        except InputError:
            refused += 1
        else:
            assert dumps(opened(json.loads(dumps(scene)))) == dumps(scene)
    assert refused > 400


@pytest.mark.parametrize("names", [["a", "a", "a"], ["", "column 1", ""], ["a", "b", "b"]])
def test_version_1_may_have_empty_or_repeated_column_names(opened, names):
    saved = plain(VERSION_1) | {"columns": names, "method": "gp"}
    scene = opened(json.loads(dumps(opened(saved))))
    expected = edits.use_text(load_scene(VERSION_1), None, "gp")
    assert scene.columns == tuple(names)
    assert fit(scene.problem).predictions.tolist() == fit(expected.problem).predictions.tolist()


@pytest.mark.parametrize("point", [[None, 1, 0, False], [1, np.nan, 0, False], [1, 1, None, False]])
def test_a_damaged_point_of_version_1_does_not_just_vanish(opened, point):
    with pytest.raises(InputError, match="points"):
        opened(plain(VERSION_1) | {"points": [point]})


def test_the_choices_of_version_1_become_names_that_last(opened):
    saved = plain(VERSION_1)
    saved["classes"].append({"name": "C", "colour": "#000000"})
    saved["points"].append([0, 0, 2, False])
    saved["pinned"].insert(0, {"kernel": "linear", "method": "centroid"})
    saved["options"] |= {"score": -1, "tuned": [-1, -1], "disagreement": [1, 2]}
    scene = opened(saved)
    assert scene.options.score == ("C",)
    assert scene.options.tuned == ("ridge.lam", "ridge.lam")
    assert scene.options.disagreement == ("svm(C=2) · exp(-norm(x-y))", "current")

    scene = edits.restyle(edits.unpin(scene, scene.pinned[0]), 2, "cedar", "#000000")
    scene = edits.use_text(scene, "poly + rbf", None)
    assert choices.score_classes(scene)[choices.score_index(scene)] == ("cedar",)
    assert choices.tuned_indexes(scene) == (len(choices.knobs(scene.setting)) - 1,) * 2
    assert choices.disagreement_indexes(scene) == (0, 1)


def test_what_could_not_be_opened_is_not_saved(tmp_path, monkeypatch):
    scene = load_scene(VERSION_2)
    (tmp_path / "s.kviz").write_text("old")
    monkeypatch.setattr(scene_file, "MAX_SCENE_BYTES", 100)
    with pytest.raises(InputError, match="over the limit"):
        save_scene(scene, tmp_path / "s.kviz")
    assert (tmp_path / "s.kviz").read_text() == "old"


def test_version_1_keeps_its_fitted_curve_under_prior_samples_and_gains_no_marks(opened):
    scene = opened(plain(VERSION_1) | {"method": "gp", "options": {"samples": "prior"}})

    def drawn(**options):
        return curve(fit(scene.problem), scene.view, 50, replace(scene.options, **options), None)

    assert drawn().mean.tolist() == drawn(samples="none").mean.tolist()
    assert np.array_equal(drawn().draws, drawn(samples="prior").draws)
    assert not scene.options.noise_band and not scene.options.alpha_marks
