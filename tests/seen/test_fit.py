"""The JSON that `kernelviz fit` prints."""

import numpy as np
import pytest
from pytest import approx

from tests.seen.scenes import NAMES, ONE_CLASS, THREE, WAVE, Scene
from tests.seen.truth import fitted


@pytest.fixture
def fit(fit, tmp_path):
    def printed(source, *flags):
        path = source.write(tmp_path / "scene.kviz") if isinstance(source, Scene) else source
        return fit(path, *flags)

    return printed


def write_table(path, scene, rows):
    lines = [f"{scene.xy[n, 0]},{scene.xy[n, 1]},{NAMES[scene.labels[n]]}" for n in rows]
    path.write_text("\n".join(["girth,height,tree", *lines, "130,,ash"]), encoding="utf-8")
    return path


@pytest.mark.parametrize("method", ["centroid", "ridge(lam=0.5)", "svm(C=2)"])
def test_a_classifier(fit, method):
    scene = THREE.but(method=method)
    report, model = fit(scene), fitted(scene)
    assert report["points"] == 36
    assert report["columns"] == {"x": "girth", "y": "height", "label": "tree"}
    assert report["classes"] == {"ash": 16, "cedar": 8, "elm": 12}
    assert (report["kernel"], report["method"]) == (scene.kernel, method)
    assert report["scale"] == "standard"
    assert (report["train_errors"], report["test_errors"]) == model.errors
    assert report.get("support_vectors") == (len(model.support) if "svm" in method else None)


def test_a_gaussian_process(fit):
    report, model = fit(WAVE), fitted(WAVE)
    assert [report["train_rmse"], report["test_rmse"]] == approx(model.errors)
    assert report["log_marginal_likelihood"] == approx(model.log_likelihood)


def test_principal_components(fit):
    scene = THREE.but(method="pca")
    assert fit(scene)["eigenvalues"] == approx(fitted(scene).eigenvalues[:6])


def test_one_class(fit):
    scene = ONE_CLASS
    model = fitted(scene)
    assert fit(scene)["outside"] == (model.scores(model.points) < -0.01).sum()


def test_a_test_table_gets_the_training_tables_scale_and_classes(fit, tmp_path):
    tested = np.flatnonzero(THREE.held_out & (THREE.labels != 0))  # one class is missing from it
    train = write_table(tmp_path / "train.csv", THREE, THREE.training)
    test = write_table(tmp_path / "test.csv", THREE, tested)
    report = fit(train, "--test", test, "--kernel", THREE.kernel)
    xy = THREE.xy[THREE.training]
    model = fitted(THREE.but(centre=xy.mean(axis=0), spread=xy.std(axis=0)))
    assert (report["points"], report["skipped_rows"]) == (27, 1)
    assert (report["test_points"], report["test_skipped_rows"]) == (len(tested), 1)
    assert report["train_errors"] == model.errors[0]
    assert report["test_errors"] == model.wrong[tested].sum()
