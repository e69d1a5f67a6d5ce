"""The tables that the File menu exports."""

import numpy as np
from pytest import approx

from tests.seen.scenes import NAMES, ONE_CLASS, THREE, WAVE
from tests.seen.screen import exported
from tests.seen.truth import fitted


def numbers(cells):
    return np.array(cells, float)


def test_csv_of_a_classifier_and_of_its_gram_matrix(show):
    app, model = show(THREE), fitted(THREE)
    table = exported(app, "Export points and predictions")
    assert list(table) == ["girth", "height", "predicted", "split", "source row", "tree"]
    assert numbers([table["girth"], table["height"]]).T.tolist() == THREE.xy.tolist()
    assert table["predicted"] == [NAMES[label] for label in model.predict(THREE.xy)]
    assert table["split"] == ["test" if held_out else "train" for held_out in THREE.held_out]
    assert table["tree"] == [NAMES[label] for label in THREE.labels]

    gram = exported(app, "Export Gram matrix")
    assert list(gram) == [f"row {n + 1}" for n in THREE.training]
    assert numbers([*gram.values()]) == approx(model.K, abs=1e-12)


def test_csv_of_a_regression(show):
    table = exported(show(WAVE), "Export points and predictions")
    assert list(table) == ["girth", "height", "predicted", "split", "source row"]
    assert numbers(table["predicted"]) == approx(fitted(WAVE).predict(WAVE.xy))


def test_csv_of_one_class(show):
    table = exported(show(ONE_CLASS), "Export points and predictions")
    scores = fitted(ONE_CLASS).scores(ONE_CLASS.xy)
    predicted = np.array(table["predicted"])
    assert set(predicted[scores < -0.01]) == {"outside"}
    assert set(predicted[scores > -0.001]) == {"inside"}


def test_csv_of_principal_components(show):
    scene = THREE.but(method="pca")
    table = exported(show(scene), "Export points and predictions")
    for number, true in enumerate(fitted(scene).scores(scene.xy).T[:6], 1):
        written = numbers(table[f"component {number}"])
        assert written * np.sign(written @ true) == approx(true, abs=1e-6)
