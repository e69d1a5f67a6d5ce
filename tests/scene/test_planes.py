"""A scene of many inputs, seen on a plane."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.datasets import load_wine
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from kernelviz.analysis.faithfulness import with_plane_found
from kernelviz.analysis.fitting import FitCache
from kernelviz.analysis.picture import PictureRequest
from kernelviz.files.scene_file import load_scene, save_scene
from kernelviz.scene import edits, steering
from kernelviz.scene.columns import Classes, Numbers
from kernelviz.scene.dataset import Dataset, Roles, Rows
from kernelviz.scene.history import History
from kernelviz.scene.points import categories
from kernelviz.scene.scene import Scene
from tests.data import mesh

WINE = load_wine()
X, Y, NAMES = WINE.data, WINE.target, tuple(WINE.feature_names)
PEER = make_pipeline(StandardScaler(), SVC(break_ties=True)).fit(X, Y)


def wine(method="svm", label="cultivar"):
    columns = [Numbers(name, X[:, j].copy()) for j, name in enumerate(NAMES)]
    classes = Classes("cultivar", Y.astype(np.int16), categories("a", "b", "c"))
    dataset = Dataset((*columns, classes), Rows.of(np.arange(1, len(Y) + 1)))
    start = edits.use_text(Scene(), None, method)
    return edits.with_dataset(start, dataset, Roles(NAMES, label, NAMES[-1]), "auto")


PLANES = {
    "best": lambda scene: with_plane_found(scene, FitCache()),
    "pair": lambda scene: with_plane_found(steering.seeking(scene, ("a", "c")), FitCache()),
    "principal": steering.principal,
    "columns": lambda scene: steering.along_columns(scene, NAMES[6], NAMES[0]),
    "points": lambda scene: steering.through_three(scene, np.array([1, 70, 170])),
}


@pytest.mark.parametrize("kind", PLANES)
def test_every_pixel_and_the_faithfulness_are_scikit_learns(kind):
    scene = PLANES[kind](wine())
    assert (scene.plane.kind, scene.plane.is_sought) == (kind, False)
    picture = PictureRequest.of(scene, scene.setting, scene.view, (90, 70)).final()
    expected = PEER.predict(scene.frame.rows_at(mesh(*scene.view.pixel_centres(90, 70))))
    assert np.mean(picture.labels.ravel() != expected) < 1e-3  # two solvers, each to 1e-3
    misplaced = PEER.predict(scene.frame.rows_at(scene.points.xy)) != PEER.predict(X)
    assert (picture.faithfulness.misplaced == misplaced).all()
    assert picture.faithfulness.share == pytest.approx(1 - misplaced.mean())
    assert picture.statistics["train_errors"] == (PEER.predict(X) != Y).sum()


@pytest.mark.parametrize("kind", PLANES)
def test_a_shadow_is_the_nearest_place_and_points_move_along_the_plane(kind, tmp_path):
    scene = PLANES[kind](wine())
    hidden = (X - scene.frame.rows_at(scene.points.xy)) / X.std(axis=0)
    assert hidden @ scene.frame.subspace.basis.T == pytest.approx(0, abs=1e-9)

    moved = edits.add(edits.move(scene, [3], (1.5, 2.5)), (0.5, 0.25), 1)
    assert moved.points.xy[[3, -1]] == pytest.approx(np.array([(1.5, 2.5), (0.5, 0.25)]))
    still_hidden = (moved.problem.rows - moved.frame.rows_at(moved.points.xy)) / X.std(axis=0)
    assert still_hidden == pytest.approx(np.vstack([hidden, np.zeros(13)]), abs=1e-9)

    through = steering.through_point(scene, 5)
    assert through.points.xy == pytest.approx(scene.points.xy)
    assert through.frame.rows_at(through.points.xy[5:6])[0] == pytest.approx(X[5])

    save_scene(scene, tmp_path / "wine.kviz")
    assert load_scene(tmp_path / "wine.kviz").plane == scene.plane


def test_the_picture_does_not_wait_for_slow_counts():
    fits = FitCache()
    fits.paces[None].has_quick_numbers = False
    scene = PLANES["principal"](wine())
    early, last = PictureRequest.of(scene, scene.setting, scene.view, (80, 60)).stages(fits)
    assert early.statistics is None
    assert (early.labels == last.labels).all()
    assert last.faithfulness.share < 1


def test_a_change_of_plane_is_no_edit_and_refits_nothing():
    scene, fits = wine(), FitCache()
    history = History(scene)
    history.record(edits.delete(scene, [0]), "Delete")
    model = fits.fit(history.scene.problem).model
    history.record(PLANES["columns"](history.scene), "")
    assert len(history.past) == 1
    assert fits.fit(history.scene.problem).model is model
    history.undo()
    assert (len(history.scene.points), history.scene.plane.kind) == (178, "columns")


def test_undoing_a_change_of_inputs_brings_its_plane_back():
    scene = PLANES["best"](wine())
    history = History(scene)
    history.record(edits.use_roles(scene, replace(scene.roles, inputs=NAMES[-3:])), "Columns")
    assert history.scene.kernel.gamma == pytest.approx(1 / 3)
    history.undo()
    assert history.scene == scene


def test_a_regression_follows_one_column_with_the_others_at_their_medians():
    scene = wine("ridge_regression", label="")
    curve = PictureRequest.of(scene, scene.setting, scene.view, (50, 50)).final().curve
    inputs, t = X[:, :-1], X[:, -1]
    rows = np.tile(np.median(inputs, axis=0), (len(curve.x), 1))
    strongest = np.abs(np.corrcoef(X.T)[-1, :-1]).argmax()
    rows[:, strongest] = curve.x
    A, B = ((Z - inputs.mean(axis=0)) / inputs.std(axis=0) for Z in (inputs, rows))
    K, across = (np.exp(-((Z[:, None] - A) ** 2).sum(axis=2) / 12) for Z in (A, B))
    expected = across @ np.linalg.solve(K + 0.1 * np.eye(len(t)), t - t.mean()) + t.mean()
    assert curve.mean == pytest.approx(expected)


@pytest.mark.parametrize("signs", [(1, -1), (-1, 1)])
def test_holding_out_rows_does_not_mirror_the_plane(signs):
    scene = PLANES["best"](wine())
    plane = scene.frame.subspace
    scene = steering.slanted(scene, replace(plane, basis=(plane.basis.T * signs).T), "best")
    later = with_plane_found(edits.hold_out(scene, 0.3), FitCache())
    assert later.plane.kind == "best" and later.plane != scene.plane
    for before, after in zip(scene.points.xy.T, later.points.xy.T, strict=True):
        assert np.corrcoef(before, after)[0, 1] > 0.5
