"""`kv.load` and its scene, against scikit-learn, the command line and the window."""

import csv
import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import sparse
from sklearn.compose import make_column_transformer
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import SVC

import kernelviz as kv
from kernelviz.app.dialogs.table import TableDialog
from kernelviz.cli import main
from kernelviz.files.statistics import Figures
from kernelviz.maths.methods import METHODS
from tests.api.tables import INPUTS, birds, new_birds, written

BIRDS = birds()
WHOLE = BIRDS.dropna()
NEW = new_birds()
X, Y = WHOLE[INPUTS].to_numpy(), WHOLE["species"].to_numpy()


@pytest.fixture
def table(tmp_path):
    return written(BIRDS, tmp_path)


def reference(rows=slice(None)):
    return make_pipeline(StandardScaler(), SVC(gamma=1 / 3, tol=1e-8)).fit(X[rows], Y[rows])


FORMS = {
    "a path": lambda path: (path,),
    "pandas": lambda path: (BIRDS,),
    "pandas with NA": lambda path: (BIRDS.convert_dtypes(),),
    "categories": lambda path: (BIRDS.astype({"species": "category"}),),
    "polars": lambda path: (pl.read_csv(path),),
    "lazy polars": lambda path: (pl.scan_csv(path),),
    "a dict": lambda path: (BIRDS.to_dict("list"),),
    "X and y": lambda path: (BIRDS.drop(columns="species"), BIRDS["species"]),
    "y among X": lambda path: (BIRDS, BIRDS["species"]),
}


@pytest.mark.parametrize("form", FORMS)
def test_data_in_memory_is_read_as_its_file_is(fit, table, form):
    scene = kv.load(*FORMS[form](table), method="svm")
    assert scene.inputs == INPUTS
    assert scene.figures() == fit(table, "--method", "svm")
    assert scene.figures()["skipped_rows"] == 2
    assert scene.predict(NEW).tolist() == reference().predict(NEW.to_numpy()).tolist()


@pytest.mark.parametrize("make", [np.array, np.ndarray.tolist, sparse.csr_array, sparse.coo_matrix])
def test_arrays_lose_the_same_columns_and_rows_and_predict_at_either_width(make):
    full = BIRDS.drop(columns="species").to_numpy()
    scene = kv.load(make(full), BIRDS["species"].tolist(), method="svm")
    assert scene.inputs == ["x₂", "x₃", "x₅"]
    assert (scene.X.tolist(), scene.y.tolist()) == (X.tolist(), Y.tolist())
    wanted = reference().predict(X).tolist()
    assert scene.predict(make(X)).tolist() == wanted
    assert scene.predict(make(full[WHOLE.index])).tolist() == wanted
    assert scene.predict(full[0]).tolist() == wanted[:1]


def test_the_bare_maths_takes_sparse_matrices():
    rows = np.maximum(np.random.default_rng(0).normal(size=(30, 4)), 0)
    y = rows[:, 0] > 0
    model = kv.fit(sparse.csr_matrix(rows), y, method="svm")
    assert (
        model.predict(sparse.csc_array(rows)) == SVC(gamma=0.5).fit(rows, y).predict(rows)
    ).all()
    assert kv.gram("linear", sparse.csr_array(rows)) == pytest.approx(rows @ rows.T)
    with pytest.raises(kv.InputError, match="sparse matrix may have at most"):
        kv.fit(sparse.csr_array((10**5, 10**6)), y)


@pytest.mark.parametrize(
    ("keywords", "words"),
    [
        ({}, []),
        ({"method": "svm(C=3)", "plane": "pca"}, ["--method", "svm(C=3)", "--plane", "pca"]),
        ({"axes": ("mass", 3), "scale": "none"}, ["--x", "mass", "--y", "3", "--scale", "none"]),
        ({"target": "mass", "method": "gp"}, ["--target", "mass", "--method", "gp"]),
        (
            {"columns": INPUTS, "axes": ("wing", "mass"), "kernel": "poly"},
            ["--columns", '"bill, mm",wing,mass', "--x", "wing", "--y", "mass", "--kernel", "poly"],
        ),
    ],
)
def test_python_the_command_line_and_the_window_agree(fit, open_app, table, keywords, words):
    scene = kv.load(BIRDS, **keywords)
    figures = scene.figures()
    assert figures == fit(table, *words)
    options = {
        name.removeprefix("--"): value for name, value in zip(*[iter(words)] * 2, strict=True)
    }
    app = open_app(table, **options)
    shown = app.figure("model").summary.value.statistics
    assert shown and shown == {name: figures[name] for name in shown}
    assert app.scene.problem.rows_at(app.scene.points.xy) == pytest.approx(scene.on_plane(scene.X))


def test_the_open_dialog_chooses_what_load_does(app, table):
    app.open(table)
    app.dialog(TableDialog).accept()
    app.settle()
    shown = app.figure("model").summary.value.statistics
    assert shown == {"train_errors": kv.load(table).figures()["train_errors"]}
    assert pytest.approx(StandardScaler().fit_transform(X)) == app.scene.problem.X


def test_a_frame_and_its_file_give_the_same_figure(qapp, table, tmp_path):
    options = ["--size", "400x300", "--title", "Birds", "--method", "svm"]
    assert main(["render", str(table), "-o", str(tmp_path / "a.png"), *options]) == 0
    kv.load(BIRDS, method="svm").render(tmp_path / "b.png", size=(400, 300), title="Birds")
    assert (tmp_path / "a.png").read_bytes() == (tmp_path / "b.png").read_bytes()


def test_a_kernel_that_is_named_reaches_a_lessons_steps(qapp, tmp_path):
    words = ["render", "lesson:svm", "--step", "2", "--kernel", "rbf(gamma=7)"]
    assert main([*words, "-o", str(tmp_path / "a.svg")]) == 0
    kv.load("lesson:svm", kernel="rbf(gamma=7)").render(tmp_path / "b.svg", step=2)
    assert all("gamma=7" in (tmp_path / name).read_text("utf-8") for name in ("a.svg", "b.svg"))


@pytest.mark.parametrize(
    "names",
    [(10, 2, -3), (0.5, 1.0, 2.5), ("1", "01", "1.0"), ("NA", "?", ""), (2**60, 2**60 + 1, 5)],
)
def test_labels_come_back_as_they_were_given(names):
    y = np.array(names)[np.unique(Y, return_inverse=True)[1]]
    predicted = kv.load(X, y, method="svm").predict(X)
    assert predicted.dtype.kind == y.dtype.kind
    kinds = np.unique(reference().predict(X), return_inverse=True)[1]
    assert predicted.tolist() == [names[kind] for kind in kinds]


def test_dates_as_labels_are_named_as_dates():
    days = np.array(["2020-01-01", "2021-06-01"], "datetime64[ns]")[(Y == "auk").astype(int)]
    scene = kv.load(X, days)
    assert list(scene.figures()["classes"]) == ["2020-01-01", "2021-06-01"]
    assert scene.predict(X).dtype == days.dtype


@pytest.mark.parametrize(
    ("dtype", "in_frame", "in_file"),
    [("Int64", "i", "i"), ("boolean", "b", "b"), ("string", "U", "i")],
)
def test_a_label_column_with_gaps_keeps_its_type(tmp_path, dtype, in_frame, in_file):
    is_auk = (BIRDS["species"] == "auk").astype(int).astype(dtype).mask(BIRDS["species"].isna())
    frame = BIRDS.assign(species=is_auk)
    scene = kv.load(frame, label="species")
    assert scene.predict(NEW).dtype.kind == in_frame
    assert scene.y.tolist() == frame.dropna()["species"].tolist()
    assert kv.load(written(frame, tmp_path), label="species").predict(NEW).dtype.kind == in_file


def test_columns_go_by_name_in_frames_and_files(table, tmp_path):
    scene = kv.load(table, method="svm")
    wanted = reference().predict(NEW.to_numpy()).tolist()
    shuffled = NEW[INPUTS[::-1]].assign(remark="seen")
    shuffled.to_csv(tmp_path / "new.csv", index=False)
    for P in (shuffled, pl.DataFrame(shuffled.to_dict("list")), tmp_path / "new.csv"):
        assert scene.predict(P).tolist() == wanted
    assert scene.predict(NEW.iloc[0].to_dict()).tolist() == wanted[:1]
    assert scene.predict(NEW.iloc[0].tolist()).tolist() == wanted[:1]
    assert len(scene.predict(NEW[:0])) == 0


def test_dates_in_a_frame_are_decimal_years():
    days = pd.date_range("2021-01-01", periods=30, freq="73D", tz="UTC")
    scene = kv.load(pd.DataFrame({"day": days, "level": np.sin(np.arange(30) / 3)}))
    assert scene.X[:3, 0] == pytest.approx([2021, 2021.2, 2021.4])
    assert scene.predict({"day": [days[2].date()]}) == pytest.approx(scene.predict([2021.4]))


def test_bare_columns_are_kept_and_y_is_told_from_its_values():
    steps = np.arange(20)
    assert kv.load(steps, steps % 2).method.startswith("ridge_regression")
    assert kv.load(np.c_[steps, steps % 3], steps % 2).inputs == ["x₁", "x₂"]
    assert kv.load(X, X[:, 0] + 0.01).y.tolist() == (X[:, 0] + 0.01).tolist()
    assert kv.load(X, Y == "auk", method="gp").y.tolist() == (Y == "auk").tolist()
    assert kv.load(np.c_[X, Y == "auk"], method="pca").X.shape == (len(X), 4)
    assert kv.load(np.c_[X, Y == "auk"], label=4).classes.tolist() == [0, 1]


def process(rows):
    """The mean and the standard deviation of mass, by scikit-learn."""
    scaler = StandardScaler().fit(BIRDS.dropna(subset="wing")[INPUTS[:2]].to_numpy())
    known = BIRDS.dropna(subset="wing")
    model = GaussianProcessRegressor(RBF(1.5), alpha=0.09, optimizer=None, normalize_y=True)
    model.fit(scaler.transform(known[INPUTS[:2]].to_numpy()), known["mass"])
    return model.predict(scaler.transform(rows), return_std=True)


def test_a_process_gives_its_mean_and_deviation_in_the_files_units():
    scene = kv.load(BIRDS, target="mass", kernel=RBF(1.5), method="gp(noise=0.3)")
    mean, std = process(NEW[INPUTS[:2]].to_numpy())
    assert scene.predict(NEW) == pytest.approx(mean)
    assert scene.std(NEW) == pytest.approx(std)


def test_the_window_writes_them_as_csv(open_app, table, tmp_path, monkeypatch):
    app = open_app(table, target="mass", kernel="rbf(length=1.5)", method="gp(noise=0.3)")
    new = NEW[["wing", "bill, mm"]].assign(ring="=A1")
    new.loc[1, "wing"] = np.nan
    new.to_csv(tmp_path / "new.csv", index=False)
    monkeypatch.setattr(app.window.filing, "ask_path", lambda *_: tmp_path / "out.csv")
    app.path_to_choose = tmp_path / "new.csv"
    app.menu("Predict for a table")
    out = pd.read_csv(tmp_path / "out.csv")
    assert list(out) == ["wing", "bill, mm", "ring", "predicted", "std"]
    assert (out["ring"] == "'=A1").all() and out.loc[1, ["predicted", "std"]].isna().all()
    app.menu("Export curve")
    curve = pd.read_csv(tmp_path / "out.csv")
    shown = curve[app.scene.frame.axes[0]]
    assert (shown.min(), shown.max()) == pytest.approx((app.scene.view.left, app.scene.view.right))
    for rows in (out.dropna(), curve):
        mean, std = process(rows[INPUTS[:2]].to_numpy())
        assert rows[["predicted", "std"]].to_numpy() == pytest.approx(np.c_[mean, std])


def test_shadows_are_the_nearest_places_on_the_plane():
    scaler = StandardScaler().fit(X)
    leading = np.linalg.svd(scaler.transform(X))[2][:2]
    wanted = scaler.inverse_transform(scaler.transform(NEW.to_numpy()) @ leading.T @ leading)
    assert kv.load(BIRDS, plane="pca").on_plane(NEW) == pytest.approx(wanted)
    along = kv.load(BIRDS, columns="all", axes=("mass", "wing")).on_plane(NEW)
    assert along == pytest.approx(NEW.assign(**{INPUTS[0]: np.median(X[:, 0])}).to_numpy())
    best = kv.load(BIRDS, method="svm")
    is_faithful = best.predict(best.on_plane(X)) == best.predict(X)
    assert best.figures()["faithful"] == pytest.approx(is_faithful.mean())


def test_tuning_finds_the_peak_of_the_likelihood(fit, tmp_path):
    x = np.linspace(0, 6, 30)
    t = np.sin(2 * x) + np.random.default_rng(0).normal(0, 0.2, 30)
    path = written(pd.DataFrame({"x": x, "t": t}), tmp_path)
    scene = kv.load(path, method="gp", scale="none")
    tuned = scene.tune().figures()
    assert tuned == fit(path, "--method", "gp", "--scale", "none", "--tune")
    grid = [
        GaussianProcessRegressor(RBF(length), alpha=noise**2, optimizer=None).fit(x[:, None], t)
        for length in (0.4, 0.6, 0.8, 1)
        for noise in (0.1, 0.15, 0.2)
    ]
    assert tuned["log_marginal_likelihood"] >= max(m.log_marginal_likelihood_value_ for m in grid)
    assert scene.method == "gp(noise=0.1)"


def test_tuning_mends_a_poor_classifier(fit, table):
    poor = kv.load(BIRDS, kernel="rbf(gamma=0.3)", method="ridge(lam=1e-9)").hold_out(0.3)
    assert poor.tune().figures()["test_errors"] < poor.figures()["test_errors"]
    assert kv.load(BIRDS, method="ridge").tune().figures() == fit(table, "--method=ridge", "--tune")


def test_held_out_rows_reach_neither_the_scale_nor_the_fit():
    scene = kv.load(X, Y, method="svm").hold_out(range(1, 19))
    predicted = reference(slice(18, None)).predict(X)
    assert scene.predict(X).tolist() == predicted.tolist()
    assert scene.figures()["test_errors"] == (predicted != Y)[:18].sum()
    assert scene.figures()["scale"] == "standard"


def test_a_scene_is_saved_pickled_and_reloaded_whole(tmp_path):
    scene = kv.load(X, np.unique(Y, return_inverse=True)[1], method="svm").hold_out(0.2)
    figures = scene.figures()
    scene.save(tmp_path / "s.kviz")
    for again in (kv.load(tmp_path / "s.kviz"), pickle.loads(pickle.dumps(scene)), kv.load(scene)):
        assert again.figures()["test_errors"] == figures["test_errors"]
        assert again.predict(NEW).tolist() == scene.predict(NEW).tolist()
    assert kv.load(kv.load(BIRDS), columns=["wing", "mass"], method="ridge").figures() == {
        **kv.load(BIRDS, columns=["wing", "mass"], method="ridge").figures()
    }


def test_an_encoding_is_named_the_same_way_everywhere(fit, tmp_path):
    path = tmp_path / "t.csv"
    with path.open("w", encoding="cp1251", newline="") as file:
        csv.writer(file).writerows([("вес", "рост", "вид"), *zip(*X.T[:2], Y, strict=True)])
    scene = kv.load(path, encoding="cp1251")
    assert scene.inputs == ["вес", "рост"] and (scene.predict(path) == scene.predict(scene.X)).all()
    assert fit(path, "--encoding", "cp1251", "--test", path)["inputs"] == ["вес", "рост"]
    assert "Assumed the encoding" in fit(path)["notes"][0]


@pytest.mark.parametrize("method", METHODS)
def test_every_method_predicts_and_declares_its_figures(method):
    regresses = METHODS[method].task == "regression"
    scene = kv.load(BIRDS, target="mass" if regresses else None, method=method)
    assert len(scene.predict(NEW)) == len(NEW)
    assert set(scene.figures()) <= set(Figures.__annotations__)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: kv.load(X, Y[1:]), "one value for each of 58 rows"),
        (lambda: kv.load(BIRDS, "species"), "label='species'"),
        (lambda: kv.load(X, Y, label=1), "not both"),
        (lambda: kv.load("example:moons", Y), "y is for data in memory"),
        (lambda: kv.load(BIRDS, target="species"), "to predict 'species', use label="),
        (lambda: kv.load(X, Y, columns=[0, 1]), "a number from 1 to 4"),
        (lambda: kv.load(X, Y, scale="minmax"), "one of auto, none, standard"),
        (lambda: kv.load([[1, 2], [3]], [0, 1]), "rows of equal length"),
        (lambda: kv.load(np.zeros((2, 2, 2)), [0, 1]), "one row for each point"),
        (lambda: kv.load(X * 1j, Y), "not real numbers"),
        (lambda: kv.load(BIRDS[:0]), "no rows"),
        (lambda: kv.load(BIRDS[["wing", "wing"]]), "two columns of the same name"),
        (lambda: kv.load(np.ones((100_001, 2)), np.ones(100_001)), "at most 100,000 points"),
        (lambda: kv.load(BIRDS).predict(BIRDS[4:5]), "row 1 has no value in “wing”"),
        (lambda: kv.load(X, Y, method=SVC()), "as model="),
        (lambda: kv.fit(np.arange(4).astype("M8[D]"), [0, 0, 1, 1]), "only real numbers"),
        (lambda: kv.load(BIRDS).predict(NEW[INPUTS[:2]]), "no column 'mass'"),
        (lambda: kv.load(BIRDS).predict(X[:, :2]), "2 columns where the model has 3 inputs"),
        (lambda: kv.load(BIRDS).std(NEW), "gives no standard deviation"),
        (lambda: kv.load(BIRDS).save("birds.csv"), "ends in .kviz"),
        (lambda: kv.load(BIRDS).render("b.png", colour="red"), "no option 'colour'"),
        (lambda: kv.load(BIRDS).hold_out([0]), "no row 0"),
        (lambda: kv.load(BIRDS).hold_out(30), "below 1"),
        (lambda: kv.load(BIRDS).edit(added=[[1, 2, "auk"]]), "must hold 4 values"),
    ],
)
def test_bad_input_is_refused_with_its_cause(call, message):
    with pytest.raises(kv.InputError, match=message):
        call()


def test_only_drawing_imports_qt():
    code = """
import sys, kernelviz as kv
kv.load([[0, 0], [1, 1], [0, 2]], [0, 1, 0]).figures()
assert kv.show and not {"PySide6", "pandas", "polars", "narwhals"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", code], check=True, timeout=60)


@pytest.mark.parametrize(
    "form",
    [pd.DataFrame, lambda frame: pl.DataFrame(frame.to_dict("list")).lazy(), pd.DataFrame.to_numpy],
)
def test_a_row_with_a_gap_gets_a_gap_and_the_others_their_answers(form):
    rows, whole = form(BIRDS[INPUTS]), BIRDS.drop(4)
    classes = kv.load(BIRDS, method="logistic")
    labels = classes.predict(whole).tolist()
    assert classes.predict(rows).tolist() == [*labels[:4], None, *labels[4:]]
    curve = kv.load(BIRDS[INPUTS], np.sqrt(np.arange(60)), method="gp")
    for ask in (classes.predict_proba, classes.on_plane, curve.predict, curve.std):
        np.testing.assert_allclose(ask(rows), np.insert(ask(whole), 4, np.nan, axis=0))


def test_past_a_gap_a_pipeline_still_gets_each_rows_own_category():
    frame = BIRDS.assign(nest=BIRDS["species"].fillna("auk"))
    whole = frame.dropna()
    columns = make_column_transformer((StandardScaler(), INPUTS), (OneHotEncoder(), ["nest"]))
    pipeline = make_pipeline(columns, SVC()).fit(whole[[*INPUTS, "nest"]], whole["species"])
    predicted = kv.load(frame, label="species", model=pipeline).predict(frame)
    assert predicted[whole.index].tolist() == pipeline.predict(whole).tolist()


def test_one_row_of_a_frame_is_predicted():
    scene = kv.load(BIRDS)
    assert [scene.predict(BIRDS.iloc[n])[0] for n in range(3)] == list(scene.predict(BIRDS[:3]))


@pytest.mark.parametrize(
    "times", [pd.date_range("2020", periods=30, freq="MS"), pd.to_timedelta(range(30), "h")]
)
def test_an_array_of_times_is_predicted_as_its_column_is(times):
    frame = pd.DataFrame({"time": times, "level": np.sin(np.arange(30) / 5)})
    scene = kv.load(frame, method="gp(noise=0.01)")
    for form in (times.to_numpy(), list(times.to_numpy()), frame[["time"]].to_numpy()):
        np.testing.assert_allclose(scene.predict(form), frame["level"], atol=0.05)


def test_a_scenes_remarks_name_keywords():
    assert "target= fits every column" in repr(kv.load(BIRDS[INPUTS]))
    assert 'columns="all" fits' in repr(kv.load(BIRDS[INPUTS], method="kmeans"))
