"""A user's own model in the window: its panels, saving and recovery."""

from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtWidgets import QAbstractButton, QAbstractSlider, QComboBox, QLineEdit
from sklearn.linear_model import LinearRegression, LogisticRegression

import kernelviz as kv
from kernelviz.analysis.point_numbers import point_numbers
from kernelviz.drawing.readout import point_readout
from kernelviz.files.scene_file import load_scene
from kernelviz.scene.choices import disagreement_indexes
from tests.own.test_loading import CULTIVAR, X, mixed_pipeline, passengers, scaled_svc

TABLE, FATE = passengers()
MIXED = mixed_pipeline(LogisticRegression(C=100)).fit(TABLE, FATE)
NEED_KERNEL = ("explain", "gram", "dual", "features", "tuning")


def controls(panel):
    kinds = (QAbstractButton, QAbstractSlider, QComboBox, QLineEdit)
    widgets = [each for kind in kinds for each in panel.widget().findChildren(kind)]
    return {each.accessibleName() for each in widgets if each.isVisible()} - {""}


def words(scene, panel, tmp_path):
    scene.render(tmp_path / "figure.svg", panel=panel, caption=True)
    texts = ElementTree.parse(tmp_path / "figure.svg").iterfind(".//{*}text")
    return " ".join(text.text for text in texts)


@pytest.mark.parametrize(
    "load",
    [
        lambda: kv.load(TABLE, FATE, model=MIXED),
        lambda: kv.load(X, CULTIVAR, model=scaled_svc().fit(X, CULTIVAR)),
        lambda: kv.load(X, model=scaled_svc().fit(X, CULTIVAR)),
        lambda: kv.load(X[:, 1:], X[:, 0], model=LinearRegression().fit(X[:, 1:], X[:, 0])),
    ],
    ids=["text columns", "many columns", "no labels", "regression"],
)
def test_every_panel_works_or_says_that_it_needs_a_kernel(open_app, load):
    app = open_app(load().source)
    name = str(app.scene.method)
    for panel in NEED_KERNEL:
        (notice,) = {feed.notice for feed in app.figure(panel).feeds} - {None}
        assert notice.startswith(f"This needs a kernel, and {name} only predicts")
        assert controls(app.panel(panel)) == set()
    assert controls(app.panel("model")) == {"Method"}
    assert app.control("model", QComboBox, "Method").currentText() == name
    assert app.figure("model").summary.result
    *kernels, own = app.figure("compare").comparison.value.pictures
    assert [str(each.fit.problem.method) == name for each in (*kernels, own)] == [0, 0, 0, 1]
    assert disagreement_indexes(app.scene) == (2, 3)
    app.panel("points")
    assert app.picture.is_exact


def test_the_figures_name_the_model_and_no_kernel(qapp, tmp_path):
    scene = kv.load(TABLE, FATE, model=MIXED)
    errors = (MIXED.predict(TABLE) != FATE).sum()
    canvas = words(scene, "regions", tmp_path)
    model = words(scene, "model", tmp_path)
    assert f"LogisticRegression pipeline · errors {errors} of 150" in canvas
    assert (
        "Plane of age and fare, at sex = male, deck = 3, alone = True" in canvas
        and "% faithful" in canvas
    )
    assert "sex = male, deck = 3, alone = True" in model
    for absent in ("rbf", "standardised", "raining", "Cross-validated"):
        assert absent not in canvas + model


def test_a_point_is_read_out_with_its_own_text_columns(open_app):
    app = open_app(kv.load(TABLE, FATE, model=MIXED).source)
    usual = MIXED.predict(TABLE.assign(sex="male", deck=3, alone=True))
    p = MIXED.predict_proba(TABLE)[:, 1]
    index = np.flatnonzero((usual == "lost") & (p > 0.6) & (p < 0.99))[0]
    said = point_readout(app.picture, app.scene, app.scene, index).replace("\u2068", "")
    assert f"probability {p[index]:.3f}" in said and "but drawn on the colour of" in said
    assert point_numbers(app.picture.fit)[1].values == pytest.approx(p)


def test_its_exception_is_one_sentence_on_the_canvas_and_goes_when_its_cause_does(open_app):
    class Fussy:
        def predict(self, rows):
            if (rows[:, 0] > 20).any():
                raise OverflowError("No wine is that strong. Really.")
            return (rows[:, 0] > 13).astype(int)

    app = open_app(kv.load(X[:, :2], (CULTIVAR == 0).astype(int), model=Fussy()).source)
    middle = app.at(app.scene.view.centre)
    for notches, notice in (
        (-25, "Fussy failed in predict with OverflowError: No wine is that strong."),
        (25, None),
    ):
        app.wheel(middle, notches)
        app.hover(middle + np.array([200, 0]))
        app.figure().grab()  # the last picture is still there, and is asked about the new place
        app.settle()
        assert app.figure().picture.notice == notice


def test_another_method_can_be_compared_with_it_and_it_can_be_chosen_again(open_app):
    app = open_app(kv.load(TABLE, FATE, model=MIXED).source)
    before = app.picture.fit.predictions
    app.choose("model", "Method", "Support vector machine")
    assert "Kernel" in controls(app.panel("model"))
    assert app.figure("compare").comparison.value.disagreement.share > 0
    app.choose("model", "Method", "LogisticRegression pipeline")
    assert (app.picture.fit.predictions == before).all()


def test_other_columns_are_refused_rather_than_shown_wrongly():
    model = scaled_svc().fit(X, CULTIVAR)
    scene = kv.load(X, CULTIVAR, model=model)
    with pytest.raises(kv.InputError, match="SVC pipeline reads “x₄”"):
        kv.load(scene, columns=[1, 2, 3]).figures()


def test_saving_asks_first_and_keeps_all_but_the_model(open_app, tmp_path):
    loaded = kv.load(TABLE, FATE, model=MIXED)
    path = tmp_path / "mine.kviz"
    with pytest.raises(kv.InputError, match="cannot hold your LogisticRegression pipeline"):
        loaded.save(path)
    app = open_app(loaded.source)
    app.add_point((40, 100))
    app.save_as(path)  # the last answer is Cancel
    assert not path.exists() and app.document.own.is_modified
    assert "open with centroid · rbf" in app.questions[-1]

    app.answers = ["Save without the model"]
    app.save_as(path)
    assert "Logistic" not in path.read_text("utf-8")
    saved = load_scene(path)
    assert (saved.points.xy == app.scene.points.xy).all() and len(saved.points) == 151
    assert (str(saved.method), str(app.scene.method)) == ("centroid", "LogisticRegression pipeline")


def test_the_recovery_copy_keeps_all_but_the_model_and_says_so(open_app):
    app = open_app(kv.load(TABLE, FATE, model=MIXED).source)
    app.add_point((40, 100))
    app.window.filing.recovery.back_up()
    app.settle()
    assert len(load_scene(app.window.filing.recovery.path).points) == 151
    assert "cannot hold your LogisticRegression pipeline" in app.message


@pytest.mark.parametrize("absent", ["c", "d"])
def test_a_mistake_for_a_class_with_no_points_is_named(absent, tmp_path):
    corners = {"a": (0, 0), "b": (5, 0), "c": (0, 5), "d": (5, 5)}
    model = LogisticRegression(C=100).fit([*corners.values()], [*corners])
    rows = np.array([(0, 0.5), (5, 0.5), corners[absent]])
    scene = kv.load(rows, ["a", "b", "a"], model=model).hold_out([3])
    assert f"predicted across. a {absent} a 0 1 {absent} 0 0" in words(scene, "model", tmp_path)


@pytest.mark.parametrize(
    ("known", "shown", "whose"), [("abc", "ab", "the likeliest class"), ("ab", "aa", "b")]
)
def test_the_legend_names_the_probability_of_the_model_and_not_of_the_points(
    known, shown, whose, tmp_path
):
    corners = np.array([(0, 0), (5, 0), (0, 5)])
    model = LogisticRegression().fit(corners[: len(known)], [*known])
    scene = kv.load(np.array([(0, 1), (4, 0)]), [*shown], model=model)
    assert f"probability of {whose}" in words(scene, "regions", tmp_path)


def test_the_legend_has_a_class_that_only_the_model_knows(tmp_path):
    corners = np.array([(0, 0), (5, 0), (0, 5)])
    model = LogisticRegression().fit(corners, ["ash", "beech", "cedar"])
    scene = kv.load(np.array([(0, 4), (4, 0)]), ["ash", "beech"], model=model)
    assert "ash beech cedar" in words(scene, "regions", tmp_path)


def test_through_point_holds_the_text_columns_at_the_points_own_values(open_app):
    app = open_app(kv.load(TABLE, FATE, model=MIXED).source)
    index = int(np.flatnonzero(app.picture.faithfulness.misplaced)[0])
    app.document.change_focus(selection=app.scene.points.ids[[index]])
    app.control("regions", QAbstractButton, "Through point").click()
    app.settle()
    own = TABLE.iloc[index]
    there = MIXED.predict(TABLE.assign(sex=own.sex, deck=own.deck, alone=own.alone))
    assert list(app.picture.faithfulness.misplaced) == list(there != MIXED.predict(TABLE))
