"""`model=` and `to_sklearn()`, as `kv.load` offers them."""

import numpy as np
import polars as pl
import pytest
from sklearn.cluster import KMeans
from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

import kernelviz as kv
from kernelviz.files.script import as_python
from tests.api.tables import INPUTS, birds, new_birds, written

BIRDS = birds().dropna().reset_index(drop=True)
X, Y = BIRDS[INPUTS], BIRDS["species"]
NEW = new_birds()


def logistic(X, y=Y):
    return make_pipeline(StandardScaler(), LogisticRegression()).fit(X, y)


@pytest.mark.parametrize("form", ["X and y", "frame", "file", "array", "polars"])
def test_a_model_is_shown_on_the_columns_that_it_was_fitted_to(tmp_path, form):
    order = INPUTS[::-1]
    model = logistic(X[order])
    data = {
        "X and y": (X, Y),
        "frame": (BIRDS.assign(other=np.arange(len(X)) % 2),),
        "file": (written(BIRDS, tmp_path),),
        "array": (X[order].to_numpy(), Y.to_numpy()),
        "polars": (pl.DataFrame(BIRDS.to_dict("list")),),
    }
    scene = kv.load(*data[form], model=model, axes=("wing", "mass"))
    assert scene.inputs == order and scene.figures()["columns"]["x"] == "wing"
    assert scene.predict(NEW).tolist() == model.predict(NEW[order]).tolist()
    assert scene.predict_proba(NEW) == pytest.approx(model.predict_proba(NEW[order]))
    assert scene.classes.tolist() == model.classes_.tolist()
    assert scene.figures()["train_errors"] == (model.predict(X[order]) != Y).sum()


def test_a_model_without_names_keeps_its_constant_and_counting_columns():
    rows = BIRDS.drop(columns="species").to_numpy()
    y = np.unique(Y, return_inverse=True)[1] * 10
    model = RandomForestClassifier(5, random_state=0).fit(rows, y)
    predicted = kv.load(rows, y, model=model).predict(rows[::-1] + 1)
    assert predicted.dtype == y.dtype and (predicted == model.predict(rows[::-1] + 1)).all()


def test_categories_come_from_the_frame_or_are_refused(tmp_path):
    frame = BIRDS.assign(coast=np.where(Y == "auk", "north", "south"))
    encoder = make_column_transformer((OneHotEncoder(), ["coast"]), (StandardScaler(), INPUTS))
    read = frame[["coast", *INPUTS]]
    model = make_pipeline(encoder, LogisticRegression()).fit(read, Y)
    scene = kv.load(frame, model=model)
    assert scene.inputs == INPUTS
    assert scene.predict_proba(frame) == pytest.approx(model.predict_proba(read))
    assert scene.predict(frame).tolist() == model.predict(read).tolist()
    with pytest.raises(kv.InputError, match="reads “coast”"):
        scene.predict(written(frame, tmp_path))


def test_points_without_labels_take_the_models_own():
    for model in (logistic(X), KMeans(3, random_state=0).fit(X)):
        assert kv.load(X, model=model).predict(NEW).tolist() == model.predict(NEW).tolist()
    model = logistic(X.to_numpy())
    assert (kv.load(X.to_numpy(), model=model).predict(X) == model.predict(X.to_numpy())).all()


def test_a_regression_finds_its_target_or_asks_for_it():
    model = LinearRegression().fit(X[INPUTS[:2]], X["mass"])
    assert kv.load(BIRDS, model=model).predict(NEW) == pytest.approx(model.predict(NEW[INPUTS[:2]]))
    with pytest.raises(kv.InputError, match="name it with target="):
        kv.load(X[INPUTS[:2]], model=model)


def test_what_needs_a_kernel_is_refused(tmp_path):
    model = logistic(X)
    scene = kv.load(BIRDS, model=model)
    for call in (
        scene.tune,
        scene.to_sklearn,
        lambda: scene.save(tmp_path / "s.kviz"),
        lambda: as_python(scene.source.scene),
        lambda: kv.load(BIRDS, model=model, method="svm"),
    ):
        with pytest.raises(kv.InputError):
            call()
    assert scene.figures()["kernel"] is None


@pytest.mark.parametrize("options", [{"method": "svm"}, {"target": "mass", "method": "gp"}])
def test_a_pipeline_fitted_to_the_scenes_rows_predicts_the_same(options):
    scene = kv.load(birds(), **options).hold_out(0.2)
    pipeline = scene.to_sklearn().fit(scene.X, scene.y)
    predicted = pipeline.predict(NEW[scene.inputs].to_numpy()).tolist()
    assert predicted == pytest.approx(scene.predict(NEW).tolist())


@pytest.mark.parametrize("has_names", [True, False])
@pytest.mark.parametrize("form", ["X and y", "frame", "file"])
def test_labels_that_are_dates(tmp_path, form, has_names):
    days = np.array(["2024-03-01T09:30", "2024-04-01"], "datetime64[ns]")[np.arange(len(X)) % 2]
    inputs = X if has_names else X.to_numpy()
    model = logistic(inputs, days)
    frame = X.assign(hatched=days)
    data = {"X and y": (X, days), "frame": (frame,), "file": (written(frame, tmp_path),)}
    scene = kv.load(*data[form], model=model)
    assert (scene.predict(inputs) == model.predict(inputs)).all()
    assert scene.figures()["train_errors"] == (model.predict(inputs) != days).sum()
