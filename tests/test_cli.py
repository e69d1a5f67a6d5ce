import os
import subprocess
import sys

import numpy as np
import pytest

from kernelviz.cli import main
from kernelviz.maths.kernels import KERNELS
from kernelviz.maths.methods import METHODS
from tests.data import public
from tests.refusals import has_no_meaning


def test_what_fit_prints(fit):
    assert fit("example:two blobs") == {
        "points": 40,
        "skipped_rows": 0,
        "columns": {"x": "x₁", "y": "x₂", "label": None},
        "inputs": ["x₁", "x₂"],
        "classes": {"A": 20, "B": 20},
        "scale": "none",
        "kernel": "rbf(gamma=0.5)",
        "method": "centroid",
        "train_errors": 4,
    }


@pytest.mark.parametrize(
    ("method", "support", "train", "test"),
    [("centroid", None, 33, 91), ("ridge(lam=1)", None, 29, 95), ("svm(C=1)", 96, 28, 96)],
)
def test_ripleys_synthetic_data(fit, method, support, train, test):
    files = public("synth.tr"), "--test", public("synth.te")
    found = fit(*files, "--kernel", "rbf(gamma=4)", "--method", method)
    assert found.get("support_vectors") == support
    assert (found["train_errors"], found["test_errors"]) == (train, test)


@pytest.mark.parametrize(
    ("kernel", "C", "support", "errors"),
    [
        ("rbf(gamma=1)", 1, 116, 32),
        ("poly(degree=4, c=1)", 1, 110, 36),
        ("linear", 0.01, 168, 52),
        ("linear", 10000, 125, 54),
    ],
)
def test_the_mixture_of_the_elements_of_statistical_learning(fit, kernel, C, support, errors):
    found = fit(public("esl_mixture.txt"), "--kernel", kernel, "--method", f"svm(C={C})")
    assert (found["support_vectors"], found["train_errors"]) == (support, errors)


def test_penguins(fit):
    found = fit(public("penguins.csv"), "--x", "bill_length_mm", "--y", 6, "--label", "species")
    assert (found["points"], found["skipped_rows"], found["scale"]) == (342, 2, "standard")
    assert found["classes"] == {"Adelie": 151, "Chinstrap": 68, "Gentoo": 123}
    assert found["train_errors"] == 21


def test_a_composite_gp_follows_the_trend_and_the_seasons(fit):
    kernel = "100*rbf(gamma=0.1) + 0.01*rbf(gamma=0.05)*periodic(period=0.0521, length=1.3)"
    columns = public("co2_mm_mlo.csv"), "--x", "decimal date", "--y", "average"
    seasonal = fit(
        *columns, "--kernel", kernel + " + 0.0004*matern(length=0.1)", "--method", "gp(0.01)"
    )
    smooth = fit(*columns, "--kernel", "100*rbf(gamma=0.1)", "--method", "gp(0.01)")
    assert seasonal["train_rmse"] < 0.35 < 2 < smooth["train_rmse"]


@pytest.mark.parametrize("method", ["ridge_regression", "svr", "gp"])
def test_a_constant_target_is_predicted(fit, tmp_path, method):
    (tmp_path / "t.csv").write_text("x,t\n0.5,400\n1.7,400\n2.1,400\n3.9,400\n")
    assert fit(tmp_path / "t.csv", "--method", method)["train_rmse"] == 0


def test_a_constant_column_divides_nothing_by_zero(fit, tmp_path):
    (tmp_path / "t.csv").write_text("x,y,c\n0.1,1.5,a\n0.1,2.5,a\n0.1,8.5,b\n")
    assert fit(tmp_path / "t.csv", "--x", 1, "--y", 2, "--label", 3)["train_errors"] == 0


def test_the_test_file_takes_the_training_files_scale_and_classes(fit, tmp_path):
    (tmp_path / "a.csv").write_text("x,y,c\n100.5,1.5,a\n300.5,2.5,b\n500.5,1.5,c\n")
    (tmp_path / "b.csv").write_text("c,y,x\nc,1.5,490.5\nc,1.6,510.5\nnew,1.5,500.5\n")
    assert fit(tmp_path / "a.csv", "--test", tmp_path / "b.csv")["test_errors"] == 1
    (tmp_path / "bare.csv").write_text("490.5,1.5,c\n110.5,1.6,a\n120.5,1.4,b\n130.5,1.4,b\n")
    assert fit(tmp_path / "a.csv", "--test", tmp_path / "bare.csv")["test_errors"] == 2


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("kernel", [*KERNELS, "rbf*linear + 1", "exp(-norm(x-y))"])
def test_fit_and_render_take_every_kernel_and_method(qapp, fit, capsys, tmp_path, kernel, method):
    words = ["example:cloud", "--kernel", kernel, "--method", method]
    if has_no_meaning(kernel, method) and main(["fit", *words]) == 2:
        said = capsys.readouterr().err
        assert "takes negative values" in said or "not an inner product" in said
        return
    capsys.readouterr()
    figures = fit(*words)
    assert figures["method"].startswith(method)
    assert np.isfinite([v for v in figures.values() if isinstance(v, float)]).all()
    assert main(["render", *words, "-o", str(tmp_path / "f.png"), "--size", "300x240"]) == 0
    assert (tmp_path / "f.png").stat().st_size > 5000


@pytest.mark.parametrize(
    ("words", "says"),
    [
        ("fit nowhere.csv", "nowhere.csv"),
        ("fit example:nothing", "two-blobs"),
        ("fit lesson:nothing", "angle"),
        ("fit example:moons --kernel rbf(gamma=0)", "gamma"),
        ("fit example:moons --kernel 1/norm(x-y)", "undefined"),
        ("fit example:moons --method centriod", "did you mean centroid"),
        ("fit example:moons --x 1", "for tables"),
        ("fit", "FILE"),
        ("render example:moons -o f.bmp", ".png"),
        ("render example:moons -o f.png --size big", "WIDTHxHEIGHT"),
        ("render example:moons -o f.png --size 99999x99999", "each side"),
        ("render example:moons -o f.png --dpi nan", "dpi"),
        ("render example:moons -o f.png --panel points", "regions"),
        ("render example:moons -o no/folder/f.png", "Cannot write"),
        ("render example:step -o f.png --method svm", "one class"),
    ],
)
def test_bad_input_is_one_line_and_status_2(qapp, capsys, monkeypatch, tmp_path, words, says):
    monkeypatch.chdir(tmp_path)
    assert main(words.split()) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert says in line
    assert not [*tmp_path.iterdir()]


@pytest.mark.skipif(sys.platform != "linux", reason="other platforms always have a display")
def test_with_no_display_the_message_says_what_to_do():
    names = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    environment = {key: value for key, value in os.environ.items() if key not in names}
    command = [sys.executable, "-m", "kernelviz"]
    ended = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    assert ended.returncode == 2
    assert "kernelviz render" in ended.stderr
