"""A table of many columns, from the command line and Python, against scikit-learn."""

import numpy as np
import pytest
from PySide6.QtGui import QImage
from sklearn.kernel_ridge import KernelRidge
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler, scale
from sklearn.svm import SVC

import kernelviz as kv
from kernelviz.analysis.fitting import fit as fit_problem
from kernelviz.cli import main
from kernelviz.errors import InputError
from kernelviz.files import report
from kernelviz.files.predictions import write_predictions
from kernelviz.files.scene_file import save_scene
from kernelviz.files.script import as_python
from kernelviz.files.sources import OpenOptions, open_source
from kernelviz.scene import edits, limits
from tests.wide_table import INPUTS, IS_WHOLE, KINDS, LEFT_OUT, ROWS, X, columns, read, write


@pytest.fixture
def table(tmp_path):
    return write(tmp_path / "trees.csv")


@pytest.fixture
def saved(table):
    save_scene(opened(table), table.with_suffix(".kviz"))
    return table.with_suffix(".kviz")


def opened(path, **options):
    return open_source(str(path), OpenOptions(**options)).scene


def reference():
    return make_pipeline(StandardScaler(), SVC(gamma=1 / 4, break_ties=True)).fit(
        X[IS_WHOLE], KINDS[IS_WHOLE]
    )


def test_a_table_is_fitted_on_all_its_columns_and_says_which_it_left_out(fit, table):
    found = fit(table, "--method", "svm")
    assert (found["inputs"], found["left_out"]) == (INPUTS, LEFT_OUT)
    assert found["columns"] == {"x": None, "y": None, "label": "species"}
    assert (found["points"], found["skipped_rows"]) == (58, 2)
    assert (found["kernel"], found["scale"]) == ("rbf(gamma=0.25)", "standard")
    assert found["train_errors"] == (reference().predict(X[IS_WHOLE]) != KINDS[IS_WHOLE]).sum()


def test_faithful_is_the_share_of_shadows_on_their_own_colour(fit, table):
    svm = reference()[-1]
    Z = scale(X[IS_WHOLE])
    basis = np.linalg.svd(Z, full_matrices=False)[2][:2]
    share = np.mean(svm.predict(Z @ basis.T @ basis) == svm.predict(Z))
    assert fit(table, "--method", "svm", "--plane", "pca")["faithful"] == pytest.approx(share)
    assert fit(table, "--method", "svm")["faithful"] > share


CHOICES = [
    ("--x lean --y girth", ["lean", "girth"], "lean", "girth"),
    ("--x lean --y girth --columns all", INPUTS, "lean", "girth"),
    ("--x fold --y girth --columns all", [*INPUTS, "fold"], "fold", "girth"),
    ("--columns age,2,LEAN", ["age", "girth", "lean"], None, None),
    ("--columns age,girth", ["age", "girth"], "age", "girth"),
    ("--columns age,girth,lean --y age", ["age", "girth", "lean"], "girth", "age"),
    ("--target height", ["girth", "age", "lean"], "girth", "height"),
    ("--target height --columns all --x age", ["girth", "age", "lean"], "age", "height"),
    ("--target height --x age", ["age"], "age", "height"),
    ("--target height --x age --y lean", ["age", "lean"], "age", "height"),
    ("--target height --columns lean", ["lean"], "lean", "height"),
    ("--method gp --columns all --y height", ["girth", "age", "lean"], "girth", "height"),
    ("--method gp --columns lean,age,girth --x lean", ["lean", "age"], "lean", "girth"),
]


@pytest.mark.parametrize("file", ["table", "saved"])
@pytest.mark.parametrize(("words", "inputs", "x", "y"), CHOICES)
def test_the_flags_mean_the_same_for_a_table_and_its_scene(fit, request, file, words, inputs, x, y):
    found = fit(request.getfixturevalue(file), *words.split())
    assert (found["inputs"], found["columns"]["x"], found["columns"]["y"]) == (inputs, x, y)
    assert found["kernel"] == f"rbf(gamma={1 / max(2, len(inputs))})"
    assert ("faithful" in found) == (len(inputs) > (1 if "train_rmse" in found else 2))


def test_a_named_kernel_stays(fit, table):
    assert fit(table, "--kernel", "rbf(gamma=0.5)")["kernel"] == "rbf(gamma=0.5)"


def test_a_regression_on_many_columns(fit, table):
    inputs = scale(X[IS_WHOLE][:, [0, 2, 3]])
    height = X[IS_WHOLE, 1]
    centred = height - height.mean()
    predicted = KernelRidge(alpha=1, kernel="rbf", gamma=1 / 3).fit(inputs, centred).predict(inputs)
    found = fit(table, "--target", "height", "--method", "ridge_regression(lam=1)")
    assert found["train_rmse"] == pytest.approx(np.sqrt(np.mean((predicted - centred) ** 2)))


def test_a_table_with_no_classes_and_no_target_is_one_curve(fit, tmp_path):
    path = write(tmp_path / "t.csv", dict(zip(INPUTS, X.T.tolist(), strict=True)))
    assert fit(path)["inputs"] == ["girth"]
    assert fit(path, "--columns", "all")["inputs"] == INPUTS[:3]
    assert fit(path, "--columns", "all", "--method", "pca")["inputs"] == INPUTS


def test_a_row_counter_is_an_identifier_whatever_its_name(fit, tmp_path):
    path = write(tmp_path / "t.csv", {"n": range(1, ROWS + 1)} | columns())
    assert fit(path)["inputs"] == INPUTS


@pytest.mark.parametrize("file", ["table", "saved"])
@pytest.mark.parametrize(
    ("words", "says"),
    [
        ("--columns girth,width", "no column 'width'"),
        ("--columns girth", "at least two"),
        ("--columns girth,,age", "no column ''"),
        ("--columns girth,age,2", "twice"),
        ("--columns girth,age,note", "note"),
        ("--columns girth,age,lean --x height", "among --columns"),
        ("--columns all --x age --y age", "different"),
        ("--columns girth,age,fold --label fold", "label cannot also"),
        ("--target age --label species", "not both"),
        ("--target age --method svm", "--label"),
        ("--target species", "numbers"),
        ("--target age --x age", "vertical"),
        ("--target age --columns all --y lean", "vertical"),
        ("--target age --columns age", "besides the target"),
        ("--target age --plane pca", "regression"),
        ("--plane pca --columns all --x age", "not both"),
        ("--plane worst", "best"),
    ],
)
def test_a_bad_combination_is_one_line_and_status_2(capsys, request, file, words, says):
    assert main(["fit", str(request.getfixturevalue(file)), *words.split()]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert says in line


def test_a_stray_word_in_any_input_is_refused(tmp_path):
    cells = columns()
    cells["lean"][9] = "0.1o"
    with pytest.raises(InputError, match=r"line 11: '0.1o' in column 'lean'"):
        opened(write(tmp_path / "t.csv", cells))


def test_the_test_file_gives_every_input_by_name_or_position(fit, capsys, table, saved, tmp_path):
    other = X[::-1] * 1.1
    cells = columns() | dict(zip(INPUTS, other.T.tolist(), strict=True))
    errors = (reference().predict(other) != KINDS).sum()
    by_name = write(tmp_path / "named.csv", dict(reversed(cells.items())))
    by_position = write(tmp_path / "bare.csv", cells, header=False)
    for train in (table, saved):
        for test in (by_name, by_position):
            assert fit(train, "--method", "svm", "--test", test)["test_errors"] == errors
    del cells["lean"]
    assert main(["fit", str(table), "--test", str(write(by_name, cells))]) == 2
    assert "no column 'lean'" in capsys.readouterr().err


def test_just_past_the_limit_on_rows_times_columns(monkeypatch, table):
    monkeypatch.setattr(limits, "MAX_CELLS", 58 * 4)
    assert len(opened(table).points) == 58
    monkeypatch.setattr(limits, "MAX_CELLS", 58 * 4 - 1)
    with pytest.raises(InputError, match=r"more than 57 points of 4 columns.*--columns"):
        opened(table)


def test_a_thousand_columns(fit, tmp_path):
    rows = np.random.default_rng(0).normal(size=(30, 1000)).round(3)
    cells = {f"gene {j}": values for j, values in enumerate(rows.T.tolist())}
    path = write(tmp_path / "t.csv", cells | {"kind": KINDS[:30]})
    found = fit(path, "--method", "svm(C=0.5)")
    svm = SVC(C=0.5, gamma=0.001).fit(scale(rows), KINDS[:30])
    assert (found["inputs"], found["support_vectors"]) == (list(cells), len(svm.support_))


def test_render_draws_the_plane_that_is_found(qapp, table, tmp_path):
    for plane in ("best", "pca"):
        words = [table, "--method", "svm", "--plane", plane, "-o", tmp_path / f"{plane}.png"]
        assert main(["render", *map(str, words)]) == 0
    best, principal = (QImage(str(tmp_path / f"{name}.png")) for name in ("best", "pca"))
    middle = best.rect().adjusted(150, 150, -150, -150)  # clear of the caption and the legend
    assert best.copy(middle) != principal.copy(middle)


def test_exported_predictions_join_back_to_the_source(table, tmp_path):
    scene = edits.delete(opened(table, method="svm"), [0, 30])  # rows 1 and 33
    scene = edits.add(scene, (0.5, 0.5), 1)
    report.write_points(scene, tmp_path / "out.csv")
    *kept, added = exported = read(tmp_path / "out.csv")
    source = read(table)
    numbers = [int(row["source row"]) for row in kept]
    assert numbers == [n for n in range(1, ROWS + 1) if n not in (1, 5, 18, 33)]
    assert (added["source row"], added["species"]) == ("61", "oak")
    for number, row in zip(numbers, kept, strict=True):
        original = source[number - 1]
        assert [float(row[name]) for name in INPUTS] == [float(original[name]) for name in INPUTS]
        assert row["species"] == original["species"]
    rows = reference()[0].transform([[float(row[name]) for name in INPUTS] for row in exported])
    svm = SVC(gamma=1 / 4, break_ties=True).fit(rows, [row["species"] for row in exported])
    assert [row["predicted"] for row in exported] == svm.predict(rows).tolist()

    report.write_gram(scene, tmp_path / "gram.csv")
    gram = read(tmp_path / "gram.csv")
    assert list(gram[0]) == [f"row {row['source row']}" for row in exported]
    assert np.array([list(row.values()) for row in gram], float) == pytest.approx(
        rbf_kernel(rows, gamma=1 / 4)
    )


@pytest.mark.parametrize(
    "options",
    [{}, {"method": "pca"}, {"target": "height"}, {"target": "fold"}, {"label": "fold"}],
)
def test_exported_predictions_read_back_with_the_same_roles(table, tmp_path, options):
    scene = edits.hold_out(opened(table, **options), 0.2)
    report.write_points(scene, tmp_path / "out.csv")
    again = opened(tmp_path / "out.csv")
    assert again.roles == scene.roles
    np.testing.assert_array_equal(again.records.values, scene.records.values)


@pytest.mark.parametrize("options", [{"method": "svm"}, {"target": "height"}])
def test_the_python_script_takes_every_input(table, options):
    scene = edits.hold_out(opened(table, **options), 0.2)
    script = {}
    exec(as_python(scene), script)
    rows = scene.problem.rows * 1.2
    shown = fit_problem(scene.problem).predict(rows)
    if "target" in options:
        assert script["predict"](rows) == pytest.approx(shown)
    else:
        assert script["predict"](rows).tolist() == [scene.classes[k].name for k in shown]


@pytest.mark.parametrize("method", ["svm", "logistic", "svr", "gp"])
def test_a_models_exported_numbers_never_become_inputs(table, tmp_path, method):
    options = {"target": "height"} if method in ("svr", "gp") else {"columns": "all"}
    loaded = kv.load(table, method=method, **options)
    report.write_points(loaded.source.scene, tmp_path / "points.csv")
    write_predictions(loaded.source, table, loaded.source.scene, tmp_path / "predicted.csv")
    for name in ("points.csv", "predicted.csv"):
        again = kv.load(tmp_path / name, **options)
        assert again.inputs == kv.load(again, columns="all").inputs == loaded.inputs


def test_such_names_are_inputs_where_no_prediction_comes_before():
    columns = dict(zip(["α", "std", "f(x)"], np.random.default_rng(0).random((3, 8)), strict=True))
    assert kv.load(columns, [0, 1] * 4).inputs == list(columns)


def test_a_predicted_tables_gaps_stay_gaps_and_its_names_stay_names(tmp_path):
    loaded = kv.load({"a": [0, 1, 5, 6], "b": [0, 1, 5, 7]}, [0, 0, 1, 1])
    (tmp_path / "new.csv").write_text('a,b,land\n0,0,"NA"\nNA,1,NA\n6,6,"FR"\n')
    write_predictions(loaded.source, tmp_path / "new.csv", loaded.source.scene, tmp_path / "p.csv")
    lines = (tmp_path / "p.csv").read_text("utf-8-sig").splitlines()
    assert lines[1:] == ["0,0,'NA,0", ",1,,", "6,6,FR,1"]


def test_a_saved_table_counts_its_skipped_rows_as_the_table_did(tmp_path):
    loaded = kv.load({"a": [0, 1, np.nan, 5, 6], "b": [0, 1, 3, 5, 7]}, [0, 0, 0, 1, 1])
    loaded.save(tmp_path / "s.kviz")
    assert kv.load(tmp_path / "s.kviz").figures()["skipped_rows"] == 1
