"""What the user is told where a fit is delicate, out of reach, or not what they may think."""

import json
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtWidgets import QAbstractButton, QLabel, QLineEdit

from kernelviz.cli import main
from kernelviz.scene.knobs import latex_terms


def table(path, rows):
    path.write_text("\n".join(",".join(map(str, row)) for row in rows))
    return str(path)


@pytest.fixture
def years(tmp_path):
    x = np.linspace(1960, 2020, 200) + 0.01
    return table(
        tmp_path / "years.csv", [("year", "level"), *zip(x, x / 3 + np.sin(x), strict=True)]
    )


def test_a_period_keeps_its_years_when_the_scale_is_taken_again(open_app, years):
    app, box = (
        open_app(years, kernel="periodic", method="gp"),
        "periodic period in the file's units",
    )
    app.type("model", box, 1)
    app.menu("Pin for comparison")
    app.choose("model", "Held out", "50% at random")
    assert app.control("model", QLineEdit, box).text() == "1"
    app.control("model", QAbstractButton, "Standardise").click()
    app.settle()
    assert app.control("model", QLineEdit, "periodic period").text() == "1"
    assert app.scene.pinned[0].kernel == app.scene.kernel


def test_standardising_leaves_a_default_length_as_it_is(open_app, years):
    app = open_app(years, kernel="matern", scale="none")
    app.control("model", QAbstractButton, "Standardise").click()
    app.settle()
    assert app.control("model", QLineEdit, "matern length").text() == "1"


def test_a_regression_on_labelled_points_says_what_it_fitted(qapp, capsys, tmp_path):
    rows = [(0.5 + n, 1.5 * n + 0.1, "pq"[n % 2]) for n in range(8)]
    path = table(tmp_path / "t.csv", [("a", "b", "kind"), *rows])
    said = "it fits “b” as a function of “a”, and does not use the classes in “kind”"
    assert main(["fit", path, "--method", "gp"]) == 0
    assert said in json.loads(capsys.readouterr().out)["note"]
    assert main(["render", path, "--method", "gp", "-o", str(tmp_path / "f.png")]) == 0
    assert said in capsys.readouterr().out
    assert main(["fit", path]) == 0
    assert "note" not in json.loads(capsys.readouterr().out)


def words_of(tmp_path, *arguments):
    assert main(["render", *arguments, "-o", str(tmp_path / "f.svg")]) == 0
    return " ".join(text.text or "" for text in ElementTree.parse(tmp_path / "f.svg").iter())


def test_the_model_panel_says_so_too(qapp, tmp_path):
    words = words_of(tmp_path, "example:moons", "--method", "gp", "--panel", "model")
    assert "regression" in words and "classes" in words


def test_parameters_with_one_symbol_are_numbered(open_app):
    app = open_app(kernel="9*rbf(gamma=2) + 10 + 5*linear*rbf")
    labels = {label.text() for label in app.panel("model").findChildren(QLabel)}
    assert labels > {"s₁", "s₂", "s₃", "γ₁ rbf", "γ₂ rbf"}
    assert "".join(latex_terms(app.scene.setting)).count("s_{") == 3


def test_out_of_reach_draws_nothing_and_says_why(open_app):
    app = open_app("example:step", kernel="rbf(gamma=0.01)", method="gp(noise=0)")
    assert app.picture is None
    assert "Double precision cannot" in app.figure().picture.notice


def test_the_dual_panel_does_not_pass_rounding_off_as_w(qapp, tmp_path, years):
    arguments = years, "--scale", "none", "--kernel", "poly(3)", "--panel", "dual"
    assert "cancel" in words_of(tmp_path, *arguments)
    assert "cancel" not in words_of(tmp_path, years, *arguments[3:])


def test_a_rank_that_rounding_has_lowered_is_called_numerical(qapp, tmp_path, years):
    arguments = years, "--scale", "none", "--kernel", "poly(5)", "--panel", "gram"
    assert "numerical rank" in words_of(tmp_path, *arguments)
    assert "Eigenvalues: rank 6" in words_of(tmp_path, years, *arguments[3:])
