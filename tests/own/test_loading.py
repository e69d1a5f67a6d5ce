"""`model=`: what a user's own model is given, what comes back, and what is refused."""

import pickle
import warnings

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.calibration import CalibratedClassifierCV
from sklearn.cluster import KMeans
from sklearn.compose import make_column_transformer
from sklearn.datasets import load_digits, load_wine
from sklearn.ensemble import (
    HistGradientBoostingClassifier,
    IsolationForest,
    RandomForestRegressor,
    VotingClassifier,
)
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import FixedThresholdClassifier, GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

import kernelviz as kv
from kernelviz.analysis.fitting import fit

WINE, CULTIVAR = load_wine(return_X_y=True, as_frame=True)
X = WINE.to_numpy()


def scaled_svc(**options):
    return make_pipeline(StandardScaler(), SVC(**options))


def passengers(count=150):
    """Who is saved depends on the two text columns as much as on the numbers."""
    random = np.random.default_rng(0)
    table = pd.DataFrame(
        {
            "age": random.uniform(1, 80, count).round(1),
            "sex": random.choice(["female", "male"], count, p=(0.3, 0.7)),
            "fare": random.uniform(5, 500, count).round(2),
            "deck": random.choice([1, 2, 3], count, p=(0.2, 0.2, 0.6)),
            "alone": random.random(count) < 0.6,
        }
    )
    luck = table.fare / 100 - table.age / 20 + 2 * (table.sex == "female") - 1.5 * table.alone
    return table, np.where(luck + (table.deck == 1) > 0.3, "saved", "lost")


def mixed_pipeline(last):
    columns = make_column_transformer(
        (StandardScaler(), ["age", "fare"]),
        (OneHotEncoder(handle_unknown="ignore"), ["sex", "deck", "alone"]),
    )
    return make_pipeline(columns, last)


def at_points(scene):
    """What the window rings and counts by."""
    shown = scene.source.scene
    return np.array([each.name for each in shown.classes])[fit(shown.problem).predictions]


class Recorder:
    """It has nothing but `predict`."""

    def __init__(self):
        self.given = []

    def predict(self, rows):
        self.given.append(rows.copy())
        return np.where(rows[:, 12] > 750, 0, np.where(rows[:, 6] > 1.4, 1, 2))


def test_it_is_given_the_very_rows_of_the_file():
    model = Recorder()
    figures = kv.load(X, CULTIVAR, model=model).figures()
    assert any(np.array_equal(rows, X) for rows in model.given[1:])
    assert figures["train_errors"] == (model.predict(X) != CULTIVAR).sum()
    assert (figures["method"], figures["kernel"]) == ("Recorder", None)


def test_it_is_never_refitted():
    model = scaled_svc().fit(WINE[::4], CULTIVAR[::4])
    before = pickle.dumps(model)
    scene = kv.load(WINE, CULTIVAR, model=model).edit(deleted=range(1, 100)).hold_out(0.3)
    assert (scene.predict(WINE) == model.predict(WINE)).all()
    assert pickle.dumps(model) == before
    for action in (scene.tune, scene.to_sklearn):
        with pytest.raises(kv.InputError, match="SVC pipeline"):
            action()


@pytest.mark.parametrize("make", [scaled_svc, lambda: DecisionTreeClassifier(random_state=0)])
@pytest.mark.parametrize("only_predicts", [False, True])
def test_the_plane_is_as_faithful_as_it_says_and_beats_the_principal_one(make, only_predicts):
    model = make().fit(X, CULTIVAR)
    given = (
        type("Plain", (), {"predict": staticmethod(model.predict)})() if only_predicts else model
    )
    shares = []
    for plane in ("best", "pca"):
        scene = kv.load(X, CULTIVAR, model=given, plane=plane)
        shares.append(np.mean(model.predict(scene.on_plane(X)) == model.predict(X)))
        assert scene.figures()["faithful"] == pytest.approx(shares[-1])
    assert shares[0] > max(shares[1], 0.95)


def test_named_columns_go_by_name_and_the_others_are_left_out():
    names = ["proline", "alcohol", "hue"]
    model = GridSearchCV(scaled_svc(), {"svc__C": [1, 10]}, cv=2).fit(WINE[names], CULTIVAR)
    scene = kv.load(WINE, CULTIVAR, model=model)
    assert (sorted(scene.inputs), scene.method) == (sorted(names), "SVC pipeline")
    assert (scene.predict(WINE) == model.predict(WINE[names])).all()


def test_constant_columns_still_reach_a_model_of_arrays():
    images, digits = load_digits(return_X_y=True)
    table = pd.DataFrame(images[:200]).add_prefix("pixel ").assign(digit=digits[:200])
    model = SVC().fit(images[:200], digits[:200])
    scene = kv.load(table, label="digit", model=model)
    assert (at_points(scene) == model.predict(images[:200]).astype(str)).all()


@pytest.mark.parametrize("form", ["pandas", "polars", "file"])
def test_text_columns_are_each_rows_own_and_the_commonest_on_the_plane(form, tmp_path):
    table, fate = passengers()
    model = mixed_pipeline(LogisticRegression(C=100)).fit(table, fate)
    source = table.assign(fate=fate)
    source.to_csv(path := tmp_path / "passengers.csv", index=False)
    if form == "polars":
        source = pl.DataFrame(source.to_dict("list"))
    scene = kv.load(path if form == "file" else source, label="fate", model=model)
    own = model.predict(table)
    usual = model.predict(table.assign(sex="male", deck=3, alone=True))
    assert (own != usual).sum() > 20
    assert scene.inputs == ["age", "fare"]
    assert (at_points(scene) == own).all()
    assert (scene.predict(source) == own).all()
    assert scene.predict_proba(source) == pytest.approx(model.predict_proba(table))
    assert (scene.predict(scene.on_plane(source)) == usual).all()
    assert scene.figures()["faithful"] == pytest.approx(np.mean(own == usual))


@pytest.mark.parametrize(
    "wrapped",
    [CalibratedClassifierCV, FixedThresholdClassifier, lambda one: VotingClassifier([("a", one)])],
)
def test_coded_categories_are_found_inside_a_wrapper(wrapped):
    table, fate = passengers()
    model = wrapped(mixed_pipeline(LogisticRegression())).fit(table, fate)
    assert kv.load(table, fate, model=model).inputs == ["age", "fare"]


def test_a_frame_keeps_its_categories_and_its_gaps():
    table, fate = passengers()
    table = table.assign(sex=table.sex.astype("category").where(table.index % 9 > 0))
    model = HistGradientBoostingClassifier(max_iter=10).fit(table, fate)
    assert (at_points(kv.load(table, fate, model=model)) == model.predict(table)).all()


def test_a_plain_object_may_want_its_columns_by_name():
    class Rule:
        def predict(self, rows):
            return ["saved" if each else "lost" for each in (rows.sex == "male") & (rows.age < 30)]

    table, fate = passengers()
    assert at_points(kv.load(table, fate, model=Rule())).tolist() == Rule().predict(table)


@pytest.mark.parametrize(
    "labels",
    [
        ["b", "10", "9"],
        [10, 9, -1],
        [2.0, 1.0, 30.0],
        [True, False, True],
        np.array(["2021-03-01", "2020-01-01", "2022-01-01"], "datetime64[D]"),
    ],
)
def test_labels_of_any_type(labels):
    y = np.array(labels)[CULTIVAR]
    model = make_pipeline(StandardScaler(), LogisticRegression(C=0.01)).fit(X, y)
    scene = kv.load(X, y, model=model)
    assert (scene.predict(X) == model.predict(X)).all()
    assert scene.figures()["train_errors"] == (model.predict(X) != y).sum() > 0
    order = [list(model.classes_).index(label) for label in scene.classes]
    assert scene.predict_proba(X) == pytest.approx(model.predict_proba(X)[:, order])


def test_a_class_that_only_the_model_knows():
    model = scaled_svc().fit(X, CULTIVAR)
    scene = kv.load(X[CULTIVAR > 0], CULTIVAR[CULTIVAR > 0], model=model)
    assert (scene.predict(X) == model.predict(X)).all()


def test_predict_decides_even_where_the_probabilities_would_not():
    is_first = CULTIVAR == 0
    inner = LogisticRegression().fit(X[:, :2], is_first)
    model = FixedThresholdClassifier(inner, threshold=0.9).fit(X[:, :2], is_first)
    assert (model.predict(X[:, :2]) != inner.predict(X[:, :2])).sum() > 10
    scene = kv.load(X[:, :2], is_first, model=model)
    assert (scene.predict(X[:, :2]) == model.predict(X[:, :2])).all()


def test_a_regressor_with_text_columns_and_a_target_of_few_values():
    table, _ = passengers()
    stars = (table.fare // 125 + (table.sex == "female")).rename("stars")
    model = mixed_pipeline(RandomForestRegressor(5, max_depth=3, random_state=0)).fit(table, stars)
    scene = kv.load(table, stars, model=model)
    assert scene.predict(table) == pytest.approx(model.predict(table))
    rmse = np.sqrt(np.mean((model.predict(table) - stars) ** 2))
    assert scene.figures()["train_rmse"] == pytest.approx(rmse)


@pytest.mark.parametrize(
    ("model", "names"),
    [
        (KMeans(3, random_state=0), ["cluster 0", "cluster 1", "cluster 2"]),
        (IsolationForest(n_estimators=5, random_state=0), ["outside", "inside"]),
        (scaled_svc(), ["0", "1", "2"]),
    ],
)
def test_with_no_labels_the_regions_are_the_models_own_groups(model, names):
    scene = kv.load(X, model=model.fit(X, CULTIVAR))
    assert [group.name for group in scene.source.scene.method.groups] == names
    assert (scene.predict(X) == model.predict(X)).all()


def test_its_warnings_stay_out_of_the_terminal():
    class Noisy(Recorder):
        def predict(self, rows):
            warnings.warn("once more", stacklevel=1)
            return super().predict(rows + 0 * np.isnan(np.log(-rows)))

    with warnings.catch_warnings(record=True, action="always") as seen:
        kv.load(X, CULTIVAR, model=Noisy()).figures()
        warnings.warn("the user's own", stacklevel=1)
    assert [str(each.message) for each in seen] == ["the user's own"]


def test_the_scene_pickles_after_it_has_drawn():
    model = DecisionTreeClassifier(random_state=0).fit(X[:, :2], CULTIVAR)
    scene = kv.load(X[:, :2], CULTIVAR, model=model)
    ours = fit(scene.source.scene.problem).model
    regions = ours.regions(*np.tile(np.linspace(-2, 2, 30), (2, 1)))
    assert len(np.unique(regions)) == 3
    assert (
        pickle.loads(pickle.dumps(ours)).predict(ours.points) == ours.predict(ours.points)
    ).all()
    assert (pickle.loads(pickle.dumps(scene)).predict(X[:, :2]) == model.predict(X[:, :2])).all()


def answering(answer):
    return type("Odd", (), {"predict": staticmethod(answer)})()


def fail(rows):
    raise RuntimeError("The weights are gone. Load them first.\nSee the manual.")


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: SVC, "not the class itself"),
        (StandardScaler, "StandardScaler has none"),
        (SVC, "NotFittedError: This SVC instance is not fitted yet.$"),
        (scaled_svc, "not fitted yet"),
        (
            lambda: answering(fail),
            "^Odd failed in predict with RuntimeError: The weights are gone.$",
        ),
        (lambda: answering(lambda rows: 1), "one answer for each row"),
        (lambda: answering(lambda rows: rows[:, :2]), "2 values for each row"),
        (lambda: answering(lambda rows: rows[:, 0]), "numbers that are no classes"),
        (lambda: SVC().fit(X[:, :5], CULTIVAR), "fitted to 5 columns without names"),
        (lambda: SVC().fit(WINE.assign(price=1), CULTIVAR), "“price”, which this data lacks"),
        (lambda: SVC().fit(WINE[["hue"]], CULTIVAR), "two"),
        (lambda: SVC().fit(X, np.array(list("xyz"))[CULTIVAR]), "predicts “x”, “y”, “z”, but"),
        (lambda: LinearRegression().fit(X, X[:, :2]), "2 values for each row"),
    ],
)
def test_what_cannot_be_shown_is_refused_in_one_sentence(make, message):
    with pytest.raises(kv.InputError, match=message) as refusal:
        kv.load(WINE, CULTIVAR, model=make())
    assert "\n" not in str(refusal.value)
