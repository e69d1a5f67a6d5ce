import json
import random
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
import pytest

from kernelviz.analysis.fitting import fit
from kernelviz.errors import InputError
from kernelviz.files import report
from kernelviz.files.scene_file import dumps, load_scene, save_scene
from kernelviz.files.script import as_python
from kernelviz.files.sources import OpenOptions, open_source
from kernelviz.scene import edits
from kernelviz.scene.examples import example
from kernelviz.scene.points import categories
from tests.scenes import changed

VERSION_1 = Path(__file__).parent / "version-1.kviz"  # never to be regenerated
NAMES = ("=1+1", "a<b", "<b>'\"\\", "é, ü", "@x")


def test_a_version_1_file_opens_whole():
    scene = load_scene(VERSION_1)
    saved = json.loads(VERSION_1.read_bytes())
    xy, labels, held_out, _ = (array.tolist() for array in scene.points.arrays)
    rows = zip(xy, labels, held_out, strict=True)
    assert [[*place, label, held] for place, label, held in rows] == saved["points"]
    assert [scale.centre for scale in scene.axis_scales] == saved["scaling"]["centre"]
    assert [scale.spread for scale in scene.axis_scales] == saved["scaling"]["spread"]
    assert scene.scaling.standard and scene.columns == ("x₁", "x₂", "")
    assert [asdict(category) for category in scene.classes] == saved["classes"]
    assert scene.view._asdict() == saved["view"] and scene.vectors.product == "matrix"
    assert str(scene.setting) == "ridge(lam=0.5) · rbf(gamma=2) + 0.1*linear"
    assert (len(scene.points), scene.points.held_out.sum(), len(scene.pinned)) == (12, 4, 1)


def test_saving_and_loading_changes_nothing(tmp_path):
    scene = changed(example("several-blobs").scene(), classes=categories(*NAMES))
    scene = edits.hold_out(edits.rescale(edits.pin(scene), "standard"), 0.2)
    save_scene(scene, tmp_path / "s.kviz")
    loaded = load_scene(tmp_path / "s.kviz")
    assert replace(loaded, dataset=scene.dataset) == scene
    np.testing.assert_equal(loaded.points.arrays, scene.points.arrays)


@pytest.mark.parametrize(
    ("old", "new", "says"),
    [
        ('"version": 1', '"version": 3', "newer"),
        ("kernelviz scene", "other", "not a kernelviz scene"),
        ('"points": [', '"points": [[', "breaks at line"),
        ('"kernel": "rbf(gamma=2)', '"kernel": "__import__(1)', "Unknown name"),
        ('"#0072b2"', '"url(x)"', "colour"),
        ('"probe": [', '"probe": [NaN, ', "probe"),
    ],
)
def test_damage_is_named(tmp_path, old, new, says):
    (tmp_path / "s.kviz").write_text(VERSION_1.read_text("utf-8").replace(old, new), "utf-8")
    with pytest.raises(InputError, match=says):
        load_scene(tmp_path / "s.kviz")


def test_any_wrong_value_is_refused_or_harmless(tmp_path):
    chance, refused = random.Random(0), 0
    for _ in range(400):
        node = saved = json.loads(VERSION_1.read_bytes())
        while True:
            key = chance.choice([*node] if isinstance(node, dict) else range(len(node)))
            if not isinstance(node[key], dict | list) or chance.random() < 0.2:
                break
            node = node[key]
        node[key] = chance.choice([None, -1, 1e300, 10**400, "x", [], {}, True, float("nan"), 0.5])
        (tmp_path / "s.kviz").write_text(json.dumps(saved))
        try:
            scene = load_scene(tmp_path / "s.kviz")
        except InputError:
            refused += 1
        else:
            assert np.isfinite(scene.points.xy).all() and dumps(scene)
    assert refused > 250


def test_exported_points_open_again_with_their_names(tmp_path):
    scene = changed(example("several-blobs").scene(), classes=categories(*NAMES))
    report.write_points(changed(scene, columns=("=x", "y", "+kind")), tmp_path / "p.csv")
    again = open_source(str(tmp_path / "p.csv"), OpenOptions()).scene
    assert again.columns == ("=x", "y", "+kind")
    np.testing.assert_array_equal(again.points.xy, scene.points.xy)
    assert [again.classes[i].name for i in again.points.labels] == [
        NAMES[i] for i in scene.points.labels
    ]
    assert ",=" not in (tmp_path / "p.csv").read_text("utf-8")


@pytest.mark.parametrize("method", ["centroid", "svm", "gp"])
def test_the_python_script_reproduces_the_figures(capsys, method):
    scene = changed(example("several-blobs").scene(noise=1.5), classes=categories(*NAMES))
    scene = edits.use_text(edits.hold_out(edits.rescale(scene, "standard"), 0.3), None, method)
    exec(as_python(scene), {})
    printed = dict(line.split() for line in capsys.readouterr().out.splitlines())
    statistics = fit(scene.problem).statistics()
    assert len(printed) == 2
    assert {n: float(v) for n, v in printed.items()} == pytest.approx(
        {n: statistics[n] for n in printed}
    )


@pytest.mark.parametrize("method", ["svm", "gp"])
def test_the_python_script_predicts_in_the_files_units_and_labels(method):
    scene = example("several-blobs").scene(noise=1.5)
    scene = edits.move(scene, range(len(scene.points)), scene.points.xy * (50, 0.1) + (2000, 7))
    scene = edits.rescale(changed(scene, classes=categories(*NAMES)), "standard")
    scene, script = edits.use_text(scene, None, method), {}
    exec(as_python(scene), script)
    xy = np.random.default_rng(0).normal((2000, 7), (100, 0.2), (50, 2))
    shown = fit(scene.problem).predict_at(xy)
    if method == "gp":
        assert script["predict"](xy[:, :1]) == pytest.approx(shown)
    else:
        assert script["predict"](xy).tolist() == [NAMES[label] for label in shown]
