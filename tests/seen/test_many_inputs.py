"""What the panels say of the wine table, against scikit-learn and numpy."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QSlider
from pytest import approx
from sklearn.datasets import load_wine
from sklearn.kernel_ridge import KernelRidge
from sklearn.metrics import balanced_accuracy_score
from sklearn.model_selection import LeaveOneOut, PredefinedSplit, cross_val_predict
from sklearn.neighbors import NearestCentroid
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from kernelviz.analysis import validation
from kernelviz.analysis.explanation import ExplanationRequest
from kernelviz.analysis.faithfulness import with_plane_found
from kernelviz.analysis.fitting import FitCache
from kernelviz.analysis.tuning import TuningRequest
from kernelviz.cli import main
from kernelviz.drawing.intents import Edit
from kernelviz.errors import InputError
from kernelviz.files.scene_file import save_scene
from kernelviz.files.sources import OpenOptions, Source, open_source
from kernelviz.maths.methods import METHODS
from kernelviz.panels.dual.analysis import MAP_SIDE, DualityRequest
from kernelviz.panels.explain.analysis import AccountRequest
from kernelviz.panels.features.analysis import EmbeddingRequest
from kernelviz.panels.gram.analysis import GramRequest
from kernelviz.panels.tuning import wording
from kernelviz.scene import edits, steering
from kernelviz.scene.box import Box
from kernelviz.scene.holding_out import use_split
from kernelviz.scene.split import Split
from tests.data import mesh
from tests.seen.page import Page
from tests.seen.screen import look

WINE = load_wine()
X = WINE.data
Y = WINE.target
NAMES = list(WINE.feature_names)
Z = StandardScaler().fit_transform(X)
FOLD = np.arange(len(Y)) % 3


@pytest.fixture
def wine(tmp_path):
    def opened(with_fold=False, **options):
        columns = dict(zip(NAMES, X.T, strict=True))
        if with_fold:
            columns["fold"] = FOLD
        columns["cultivar"] = np.array(["a", "b", "c"])[Y]
        rows = [columns, *zip(*columns.values(), strict=True)]
        path = tmp_path / "wine.csv"
        path.write_text("\n".join(",".join(map(str, row)) for row in rows))
        scene = open_source(str(path), OpenOptions(**options)).scene
        if with_fold:
            return edits.use_roles(scene, replace(scene.roles, inputs=(*NAMES, "fold")))
        return scene

    return opened


@pytest.fixture
def page_of(tmp_path):
    def page(scene, panel):
        save_scene(scene, tmp_path / "wine.kviz")
        output = tmp_path / "figure.svg"
        flags = ["--panel", panel, "-o", str(output), "--dpi", "96"]
        assert main(["render", str(tmp_path / "wine.kviz"), *flags]) == 0
        return Page(output.read_bytes())

    return page


def five_folds(y):
    """Shuffled with the seed 0, then dealt class by class."""
    order = np.random.default_rng(0).permutation(len(y))
    order = order[np.argsort(y[order], kind="stable")]
    return PredefinedSplit(np.argsort(order) % 5)


@pytest.mark.parametrize("balanced", [0, 1])
def test_the_cross_validated_figures_of_the_training_rows(wine, page_of, balanced):
    scene = wine(method=f"svm(C=0.1, balanced={balanced})", kernel="rbf(gamma=0.01)")
    page = page_of(use_split(scene, Split("last", 0.2)), "model")
    y = Y[:142]
    peer = SVC(C=0.1, gamma=0.01, class_weight="balanced" if balanced else None, break_ties=True)
    predicted = cross_val_predict(
        peer, StandardScaler().fit_transform(X[:142]), y, cv=five_folds(y)
    )
    assert page.row("Cross-validated error") == [100 * np.mean(predicted != y)]
    assert page.row("Majority baseline error") == [100 * (1 - 71 / 142)]
    assert page.row("Balanced accuracy") == [100 * balanced_accuracy_score(y, predicted)]


def test_the_cross_validated_figures_of_a_regression(wine, page_of):
    page = page_of(wine(target="proline"), "model")
    peer = KernelRidge(alpha=0.1, kernel="rbf", gamma=1 / 12)
    residuals = cross_val_predict(peer, Z[:, :-1], Z[:, -1], cv=LeaveOneOut()) - Z[:, -1]
    assert page.row("Cross-validated RMSE") == [X[:, -1].std() * np.sqrt(np.mean(residuals**2))]
    assert page.row("RMSE of predicting the mean") == [X[:, -1].std()]


def test_a_sample_is_declared(wine, page_of, monkeypatch):
    monkeypatch.setattr(validation, "MAX_POINTS", 100)
    assert page_of(wine(), "model").says("of (?:a sample of )?# of the # training") == [100, 178]


@pytest.mark.parametrize("balanced", [0, 1])
def test_tuning_has_the_model_panels_numbers(wine, balanced):
    scene = edits.set_options(wine(method=f"svm(balanced={balanced})"), tuned=("rbf.gamma",) * 2)
    found = TuningRequest.of(scene).final()
    assert (found.values[0][0], found.values[0][-1]) == (0.001, 10)
    problem = scene.problem_with(found.setting_at((18, 0), scene.setting))
    figures = validation.ValidationRequest(problem).final()
    assert figures.error != figures.balanced_error
    assert found.errors[18, 0] == (figures.balanced_error if balanced else figures.error)
    assert ("balanced error" in wording.heading(found, scene)) == balanced


def test_the_window_never_shows_another_models_cross_validation(wine, open_app):
    app = open_app(Source(wine(method="svm")))
    figure = app.figure("model")
    before = look(figure).beside("Cross-validated error")
    app.document.apply(Edit("Kernel", lambda s: edits.use_text(s, "rbf(gamma=5)", None)))
    assert look(figure).beside("Cross-validated error") == ["…"] != before
    app.settle()
    predicted = cross_val_predict(SVC(gamma=5), Z, Y, cv=five_folds(Y))
    assert look(figure).row("Cross-validated error") == [100 * np.mean(predicted != Y)]


def test_first_launch_has_no_cross_validation(app):
    words = look(app.figure("model")).words
    assert "Training errors" in words
    assert "Cross-validated" not in words


def test_the_controls_suit_many_inputs(wine, open_app):
    app = open_app(Source(steering.along_columns(wine(method="svm"), "proline", "hue")))
    slider = app.control("model", QSlider, "rbf gamma")
    assert slider.value() / slider.maximum() == approx(0.5, abs=0.15)
    app.choose("model", "Kernel", "Matérn")
    assert app.scene.kernel.length == approx(np.sqrt(13 / 2), abs=0.005)
    boxes = app.panel("model").findChildren(QLineEdit)
    assert not any("units" in box.accessibleName() for box in boxes)
    app.choose("model", "Held out", "30% at random")
    assert app.scene.kernel.length == approx(np.sqrt(13 / 2), abs=0.005)
    app.control("model", QCheckBox, "Balance the classes").click()
    assert str(app.scene.method) == "svm(C=1, balanced=1)"
    app.document.undo()
    assert not app.control("model", QCheckBox, "Balance the classes").isChecked()


@pytest.mark.parametrize(
    ("entry", "is_test"), [("fold = 2", FOLD == 2), ("The last 30%", np.arange(178) >= 125)]
)
def test_held_out_rows_outlast_other_columns_and_saving(wine, open_app, tmp_path, entry, is_test):
    app = open_app(Source(wine(with_fold=True)))
    app.choose("model", "Held out", entry)
    assert ("fold" in app.scene.roles.inputs) == (entry != "fold = 2")
    assert app.scene.scaling.of("ash").centre == approx(X[~is_test, 2].mean())
    roles = replace(app.scene.roles, inputs=tuple(NAMES[:4]), target=NAMES[3])
    save_scene(edits.use_roles(app.scene, roles), tmp_path / "split.kviz")
    app = open_app(tmp_path / "split.kviz")
    assert app.control("model", QComboBox, "Held out").currentText() == entry
    assert (app.scene.points.held_out == is_test).all()
    assert app.scene.scaling.of("ash").spread == approx(X[~is_test, 2].std())


def test_a_new_split_finds_the_best_plane_again_and_keeps_a_chosen_one(wine):
    last = Split("last", 0.5)
    best = with_plane_found(wine(), FitCache())
    assert not best.plane.is_sought
    assert use_split(best, last).plane.is_sought
    chosen = use_split(steering.through_three(best, np.array([1, 70, 170])), last)
    assert chosen.frame.rows_at(chosen.points.xy[[0, 69, 169]]) == approx(X[[0, 69, 169]])


def test_the_column_that_marks_the_test_rows_cannot_become_an_input(wine):
    scene = wine(with_fold=True)
    marked = use_split(scene, Split("column", column="fold", value="0"))
    with pytest.raises(InputError, match="marks the held-out rows"):
        edits.use_roles(marked, scene.roles)
    assert "fold" in edits.use_roles(edits.hold_out(marked, 0), scene.roles).roles.inputs


def test_a_selected_row_is_explained_by_its_columns_and_named_by_its_number(wine, open_app):
    scene = edits.delete(wine(target="proline", kernel="linear"), [0, 1, 2])
    app = open_app(Source(scene))
    figure = app.figure("explain")
    assert "At the probe" in look(figure).words
    app.document.change_focus(selection=np.array([100]))
    app.settle()
    page = look(figure)
    inputs = Z[3:, :-1]
    peer = KernelRidge(alpha=0.1).fit(inputs, Z[3:, -1])
    w = X[:, -1].std() * inputs.T @ peer.dual_coef_
    parts = w * (Z[99, :-1] - np.median(inputs, axis=0))
    predicted = X[:, -1].mean() + w @ Z[99, :-1]
    assert page.says("row of point #: the prediction is #") == [100, predicted]
    order = np.argsort(-np.abs(parts))
    for j in order[:6]:
        assert page.row(f"{NAMES[j]} = {X[99, j]:g}", slack=1e-5) == [parts[j]]
    assert page.row("6 other columns", slack=1e-5) == [parts[order[6:]].sum()]
    assert page.row("at the median row") == [predicted - parts.sum()]
    terms = peer.dual_coef_ * (inputs @ Z[99, :-1])
    largest = np.abs(terms).argmax()
    assert page.row(str(largest + 4), slack=1e-5)[-1] == terms[largest]


def test_the_columns_parts_of_an_svms_score_are_its_integrated_gradients(wine):
    explanation, drivers = AccountRequest(ExplanationRequest.of(wine(method="svm"), [70])).final()
    winner, rival = explanation.sides
    pair = np.isin(Y, explanation.sides)
    peer = SVC(gamma=1 / 13, tol=1e-8).fit(Z[pair], Y[pair] == winner)
    assert winner == Y[70] != rival
    median = np.median(Z, axis=0)
    offsets = np.linspace(median, Z[70], 2001)[1::2, None] - peer.support_vectors_
    terms = peer.dual_coef_ * np.exp(-(offsets**2).sum(axis=2) / 13)
    parts = (Z[70] - median) * (-2 / 13 * terms[..., None] * offsets).sum(axis=1).mean(axis=0)
    assert [drivers.start, drivers.end] == approx(peer.decision_function([median, Z[70]]), abs=3e-3)
    assert [NAMES.index(d.column) for d in drivers.leaders] == [*np.argsort(-np.abs(parts))[:6]]
    assert [d.part for d in drivers.leaders] == approx(sorted(parts, key=abs)[:-7:-1], abs=3e-3)


@pytest.mark.parametrize("kernel", ["linear", "rbf(gamma=0.1)"])
@pytest.mark.parametrize("method", [name for name, kind in METHODS.items() if kind.has_expansion])
def test_every_method_is_explained_lifted_and_written_in_the_dual(wine, method, kernel):
    scene = edits.use_text(wine(), kernel, method)
    drivers = AccountRequest(ExplanationRequest.of(scene)).final().drivers
    assert drivers.remainder == approx(0, abs=1e-5 * max(1, abs(drivers.end)))
    flat = EmbeddingRequest(scene.problem, 0).final().flat
    assert flat[:, 0] == approx(scene.axis_scales[0].forward(scene.points.xy[:, 0]))
    names = DualityRequest(scene.problem, 0).final().feature_names
    assert names == (scene.problem.inputs if kernel == "linear" else ())


def test_the_largest_weights_are_named_by_their_columns(wine, page_of):
    scene = wine(method="ridge", kernel="poly(degree=2, c=0)")
    page = page_of(scene, "dual")
    a = np.linalg.solve((Z @ Z.T) ** 2 + np.eye(178), np.where(Y == 0, 1, -1))
    W = np.triu(Z.T * a @ Z * np.where(np.eye(13), 1, np.sqrt(2)))
    i, j = np.unravel_index(np.abs(W).argmax(), W.shape)
    name = f"{NAMES[i]}²" if i == j else f"√2 {NAMES[i]}·{NAMES[j]}"
    assert page.row(name) == [W[i, j]] * 2


def test_the_centroids_two_maps_lie_on_the_canvas_plane(wine):
    scene = wine(kernel="linear")
    maps = DualityRequest(scene.problem, 0).final().maps
    pixels = mesh(*Box.around(scene.points.xy).widened(1).pixel_centres(MAP_SIDE, MAP_SIDE))
    places = StandardScaler().fit(X).transform(scene.frame.rows_at(pixels))
    expected = NearestCentroid().fit(Z, Y).predict(places).reshape(MAP_SIDE, MAP_SIDE)
    assert (maps.by_kernel == expected).all()
    assert (maps.by_features == expected).all()


def test_the_three_kernels_side_by_side_suit_the_inputs(wine):
    grams = GramRequest(wine(kernel="cosine").problem, side_by_side=True, by_class=False).final()
    squares = ((Z[:, None] - Z) ** 2).sum(axis=2)
    expected = [Z @ Z.T, (Z @ Z.T + 6.5) ** 2, np.exp(-squares / 13)]
    assert np.array([matrix.values for matrix in grams.matrices]) == approx(np.array(expected))


def test_a_misclassified_row_is_explained_with_its_label(wine, open_app):
    app = open_app(Source(wine(kernel="linear", method="centroid")))
    figure = app.figure("explain")
    predicted = NearestCentroid().fit(Z, Y).predict(Z)
    names = [each.name for each in app.scene.classes]
    for row in (0, np.flatnonzero(predicted != Y)[0]):
        app.document.change_focus(selection=np.array([row + 1]))
        app.settle()
        words = " ".join(look(figure).words.split())
        assert f"point {row + 1}: class {names[predicted[row]]}" in words
        assert (f", but labelled {names[Y[row]]}" in words) == (row > 0)
