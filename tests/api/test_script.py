"""Copy as Python: the script predicts what the window shows, whatever was done there."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtWidgets import QApplication

import kernelviz as kv
from kernelviz.analysis.fitting import fit
from kernelviz.app.dialogs.table import TableDialog
from kernelviz.files.script import as_python
from kernelviz.maths.methods import METHODS
from kernelviz.scene import edits
from kernelviz.scene.holding_out import use_split
from kernelviz.scene.split import Split
from tests.api.tables import birds, written


def moved(scene):
    return edits.move(scene, [0, 7], scene.points.xy[[0, 7]] * 1.2)


def added(scene):
    more = edits.add(scene, scene.points.xy[:3] * 1.1, 3)
    return edits.delete(more, [2, len(scene.points)])


CHANGES = {
    "nothing": lambda scene: scene,
    "moved": moved,
    "added and deleted": added,
    "relabelled": lambda scene: edits.relabel(scene, [0, 3], 1),
    "a share held out": lambda scene: edits.hold_out(scene, 0.3),
    "the last held out": lambda scene: use_split(scene, Split("last", 0.25)),
    "held out, then edited": lambda scene: added(moved(edits.hold_out(scene, 0.3))),
    "edited, then held out": lambda scene: edits.hold_out(added(moved(scene)), 0.3),
    "unscaled": lambda scene: edits.rescale(scene, "none"),
}


def run(scene, source):
    """The script, once it has been seen to agree with the scene."""
    text = as_python(scene, source)
    script = {}
    exec(text, script)
    fitted = fit(scene.problem)
    rows = scene.problem.rows
    rows = rows + np.random.default_rng(0).normal(size=rows.shape) * rows.std(axis=0) / 2
    predicted, shown = script["predict"](rows), fitted.predict(rows)
    if fitted.classifies:
        names = np.array([category.name for category in scene.classes])
        assert predicted.astype(str)[shown >= 0].tolist() == names[shown[shown >= 0]].tolist()
    elif scene.method.groups:
        assert predicted.tolist() == fitted.model.classes[shown].tolist()
    else:
        assert predicted == pytest.approx(shown, abs=1e-7)
    figures = script["scene"].figures()
    assert {name: figures[name] for name in fitted.statistics()} == pytest.approx(
        fitted.statistics()
    )
    return text


@pytest.mark.parametrize("change", CHANGES)
@pytest.mark.parametrize(
    "options", [{"method": "ridge"}, {"target": "mass", "method": "gp"}, {"method": "pca"}], ids=str
)
def test_a_script_reads_the_file_and_repeats_the_changes(tmp_path, change, options):
    path = written(birds(), tmp_path)
    source = kv.load(path, **options).source
    text = run(CHANGES[change](source.scene), source)
    assert repr(str(path)) in text and len(text.splitlines()) <= 40
    if "then" in change and options["method"] == "ridge":
        assert "scene.hold_out(0.3)" in text and "with_scale" not in text
    is_edited = change not in ("nothing", "unscaled", "a share held out", "the last held out")
    is_moot = change == "relabelled" and options["method"] != "ridge"
    assert ("scene.edit" in text) == (is_edited and not is_moot)


@pytest.mark.parametrize("change", ["nothing", "held out, then edited"])
@pytest.mark.parametrize("name", ["example:several-blobs", "example:noisy-sine"])
def test_points_from_no_file_are_in_the_script(name, change):
    source = kv.load(name, scale="standard").source
    assert "kv.load(\n    X,\n    y," in run(CHANGES[change](source.scene), source)


@pytest.mark.parametrize("method", METHODS)
def test_every_method_is_repeated_with_classes_out_of_order(method):
    scene = kv.load("example:several-blobs", method=method).source.scene
    run(edits.restyle(scene, 0, "z", "#000000"), None)


def test_a_renamed_class_is_one_line(tmp_path):
    source = kv.load(written(birds(), tmp_path), method="svm").source
    text = run(edits.restyle(source.scene, 0, "razorbill", "#000000"), source)
    assert "scene = scene.with_classes(['razorbill', 'gull', 'tern'])\npredict =" in text


def test_a_file_that_has_changed_or_gone_spoils_nothing(tmp_path):
    path = written(birds(), tmp_path)
    source = kv.load(path).source
    frame = birds()
    frame.loc[3, "mass"] = 9000
    written(frame, tmp_path)
    assert "changed={4: [" in run(source.scene, source)
    written(frame[::-1], tmp_path)
    assert path.name not in run(source.scene, source)
    path.unlink()
    assert path.name not in run(source.scene, source)


def test_a_saved_scene_is_read_from_its_file(tmp_path):
    kv.load("example:moons").hold_out(0.2).save(tmp_path / "moons.kviz")
    source = kv.load(tmp_path / "moons.kviz").source
    for change in (moved, lambda scene: edits.hold_out(scene, 0)):
        assert "moons.kviz" in run(change(source.scene), source)


def test_names_stay_text(tmp_path):
    name = "a'\"); raise SystemExit #"
    frame = birds().rename(columns={"wing": name}).replace({"auk": name})
    source = kv.load(written(frame, tmp_path)).source
    run(edits.relabel(source.scene, [1], 0), source)
    run(edits.restyle(source.scene, 0, "NA", "#000000"), replace(source, table_file=None))


def test_the_menu_copies_the_path_of_an_opened_table(app, tmp_path):
    path = written(birds(), tmp_path)
    app.open(path)
    app.dialog(TableDialog).accept()
    app.settle()
    app.menu("Copy as Python")
    text = QApplication.clipboard().text()
    assert repr(str(path)) in text and text == run(app.scene, app.document.shown.source)
