"""The picture of a user's own model, against asking it for every pixel."""

import numpy as np
import pytest
from sklearn.datasets import load_iris, make_moons
from sklearn.decomposition import PCA
from sklearn.ensemble import (
    ExtraTreesClassifier,
    GradientBoostingClassifier,
    RandomForestClassifier,
)
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler
from sklearn.svm import SVC, SVR
from sklearn.tree import DecisionTreeClassifier

import kernelviz as kv
from kernelviz.analysis.picture import PictureRequest
from kernelviz.maths.arrays import grid_points
from kernelviz.maths.own.caller import Caller

SIZE = (520, 390)
PIXELS = SIZE[0] * SIZE[1]
MOONS, SIDES = make_moons(120, noise=0.3, random_state=3)
FLOWERS, SPECIES = load_iris(return_X_y=True)
DATA = {
    "moons": (MOONS * [1000, 0.01] + [5e4, 0], SIDES, {}),
    "slanted": (FLOWERS, 2 - SPECIES, {"plane": "pca"}),
    "columns": (FLOWERS, SPECIES, {"columns": "all", "axes": (1, 4)}),
}


@pytest.fixture
def asked(monkeypatch):
    """How many rows each call to the model had."""
    counts = []
    call = Caller.__call__

    def counting(self, method, rows, held=None):
        counts.append(len(rows))
        return call(self, method, rows, held)

    monkeypatch.setattr(Caller, "__call__", counting)
    return counts


def drawn(model, data, asked):
    """The picture, and the rows of its pixels."""
    X, y, options = DATA[data]
    scene = kv.load(X, y, model=model.fit(X, y), **options).source.scene
    request = PictureRequest.of(scene, scene.setting, scene.view, SIZE)
    asked.clear()
    return request.final(), scene.problem.rows_at(grid_points(*scene.view.pixel_centres(*SIZE)))


class OnlyPredicts:
    def fit(self, X, y):
        self.predict = make_pipeline(StandardScaler(), SVC(gamma=3)).fit(X, y).predict
        return self


def forest(*steps):
    return make_pipeline(*steps, RandomForestClassifier(10, random_state=0))


@pytest.mark.parametrize("data", ["moons", "slanted"])
@pytest.mark.parametrize(
    "model",
    [
        make_pipeline(StandardScaler(), SVC(gamma=2)),
        make_pipeline(StandardScaler(), KNeighborsClassifier()),
        GradientBoostingClassifier(n_estimators=15, random_state=0),
        forest(StandardScaler(), PolynomialFeatures()),  # its splits are curved
        OnlyPredicts(),
    ],
    ids=["svc", "neighbours", "boosting", "curved forest", "only predicts"],
)
def test_tracing_finds_all_but_specks_from_a_part_of_the_pixels(model, data, asked):
    picture, rows = drawn(model, data, asked)
    assert sum(asked) < 0.45 * PIXELS
    assert (picture.labels.ravel() != model.predict(rows)).sum() <= PIXELS / 10_000


@pytest.mark.parametrize("data", DATA)
@pytest.mark.parametrize(
    "model",
    [
        forest(),
        forest(StandardScaler(), PCA(2)),
        ExtraTreesClassifier(8, min_samples_leaf=4, class_weight={0: 3, 1: 1}, random_state=0),
        DecisionTreeClassifier(random_state=0),
    ],
    ids=["forest", "after pca", "extra trees", "tree"],
)
def test_a_forest_is_exact_and_is_asked_only_where_its_votes_are_equal(model, data, asked):
    picture, rows = drawn(model, data, asked)
    second, first = np.sort(model.predict_proba(rows))[:, -2:].T
    assert sum(asked) < 1.2 * (first - second < 1e-6).sum() + 1000
    assert (picture.labels.ravel() == model.predict(rows)).all()
    opacity = picture.pixels[::-1].ravel() >> 24
    order = np.argsort(first - second)
    assert np.diff(opacity[order].astype(int)).min() >= -1  # a clearer vote is never paler
    assert not picture.levels  # no contour could follow its steps


def test_a_pipeline_that_overrules_its_forest_is_not_drawn_from_the_splits(asked):
    class Cautious(Pipeline):
        def predict(self, X):
            return (self.predict_proba(X)[:, 1] > 0.85).astype(int)

    model = Cautious(forest(StandardScaler()).steps)
    picture, rows = drawn(model, "moons", asked)
    assert (picture.labels.ravel() != model.predict(rows)).sum() <= PIXELS / 10_000


def test_a_held_column_that_lies_on_a_threshold_goes_the_way_that_the_tree_sends_it(asked):
    X = np.column_stack([np.tile(MOONS[:20], (2, 1)), np.repeat([0.1, 0.7], 20)])
    tree = DecisionTreeClassifier().fit(X, X[:, 2] > 0.4)
    scene = kv.load(X, X[:, 2] > 0.4, model=tree, columns="all", axes=(1, 2)).source.scene
    picture = PictureRequest.of(scene, scene.setting, scene.view, (40, 30)).final()
    assert (picture.labels == tree.predict(scene.problem.rows_at(np.zeros((1, 2))))).all()


def test_the_contours_lie_at_the_models_probabilities(asked):
    model = make_pipeline(StandardScaler(), PolynomialFeatures(3), LogisticRegression())
    picture, _ = drawn(model, "moons", asked)
    assert len(picture.levels) == 6
    for value, lines in picture.levels:
        assert model.predict_proba(np.vstack(lines))[:, 1] == pytest.approx(value, abs=0.005)


def test_scores_shade_the_regions_and_place_the_boundary_between_pixels(asked):
    model = make_pipeline(StandardScaler(), SVC())
    picture, rows = drawn(model, "moons", asked)
    opacity = picture.pixels[::-1].ravel() >> 24
    assert np.corrcoef(opacity, np.abs(model.decision_function(rows)))[0, 1] > 0.9
    assert np.abs(model.decision_function(np.vstack(picture.boundary))).max() < 1e-3


def test_an_svc_of_three_classes_is_shaded_by_its_duels_and_not_by_its_votes(asked):
    model = make_pipeline(StandardScaler(), SVC())
    picture, rows = drawn(model, "slanted", asked)
    assert model[-1].decision_function_shape == "ovr"
    duels = model.set_params(svc__decision_function_shape="ovo").decision_function(rows[::7])
    is_first = picture.labels.ravel()[::7] == 0
    opacity = picture.pixels[::-1].ravel()[::7] >> 24
    assert np.corrcoef(opacity[is_first], duels[is_first, :2].min(axis=1))[0, 1] > 0.95


def test_a_regressors_curve_is_its_prediction_with_the_other_columns_at_their_medians():
    X, y = FLOWERS[:, :3] * 100, FLOWERS[:, 3] + 1000
    model = make_pipeline(StandardScaler(), SVR()).fit(X, y)
    scene = kv.load(X, y, model=model).source.scene
    curve = PictureRequest.of(scene, scene.setting, scene.view, SIZE).final().curve
    rows = np.tile(np.median(X, axis=0), (len(curve.x), 1))
    rows[:, 2] = curve.x
    assert curve.mean == pytest.approx(model.predict(rows), abs=1e-9)


def test_a_curve_has_a_gap_where_the_model_has_no_answer():
    x = np.linspace(0.01, 5, 20)
    model = type("Logarithm", (), {"predict": staticmethod(np.log)})()
    scene = kv.load(x, np.log(x), model=model).source.scene
    curve = PictureRequest.of(scene, scene.setting, scene.view, SIZE).final().curve
    assert curve.x.min() < 0
    assert (np.isnan(curve.mean) == (curve.x <= 0)).all()
