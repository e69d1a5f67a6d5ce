"""A support vector machine's slack, w, contours and kinds of point, and its numbers by point."""

from itertools import combinations

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox
from pytest import approx
from sklearn.svm import SVC

import kernelviz as kv
from kernelviz.analysis.picture import PictureRequest
from kernelviz.drawing.theme import LIGHT
from kernelviz.scene import edits
from kernelviz.scene.steering import along_columns
from tests.seen.page import NEAR, WHITE, value
from tests.seen.scenes import NAMES, ONE_CLASS, THREE, TWO, WAVE
from tests.seen.screen import exported, hover, look
from tests.seen.truth import EXACTLY, SOLVER_SLACK, fitted

C = 2
SOFT = TWO.but(method=f"svm(C={C})")
LINEAR = SOFT.but(kernel="linear")
SEVERAL = THREE.but(method=f"svm(C={C})")


class Duel:
    """One machine from scikit-learn. Its arrays have an entry for each of the scene's points."""

    def __init__(self, scene, first, second):
        self.model = fitted(scene)
        self.rows = np.flatnonzero(np.isin(scene.labels, (first, second)) & ~scene.held_out)
        self.points = scene.xy[self.rows]
        gram = self.model.k(self.points, self.points)
        self.machine = SVC(C=C, **EXACTLY).fit(gram, scene.labels[self.rows])
        self.t = np.where(scene.labels == second, 1, -1)
        self.alpha, self.slack = np.full((2, len(scene.xy)), np.nan)
        self.alpha[self.rows] = 0
        self.alpha[self.rows[self.machine.support_]] = np.abs(self.machine.dual_coef_[0])
        self.slack[self.rows] = np.maximum(0, 1 - self.t * self.f(scene.xy))[self.rows]

    def f(self, xy):
        return self.machine.decision_function(self.model.k(xy, self.points))


def duels(scene):
    return {pair: Duel(scene, *pair) for pair in combinations(np.unique(scene.labels), 2)}


def own_leads(scene):
    """A function of a class and places: its score against its closest rival."""
    machines = duels(scene)

    def lead(label, xy):
        own = [(pair, duel) for pair, duel in machines.items() if label in pair]
        return np.min([duel.f(xy) * (1 if label == pair[1] else -1) for pair, duel in own], axis=0)

    return lead


def segments(plot, scene):
    """The far end of each slack segment, in pixels, by the point that it starts at."""
    found = {}
    for line in plot.lines:
        if line.stroke == LIGHT.third:
            gaps = np.linalg.norm(plot.pixels(scene.xy) - line.points[0], axis=1)
            assert gaps.min() < NEAR
            found[int(gaps.argmin())] = line.points[-1]
    return found


@pytest.mark.parametrize(
    "scene",
    [LINEAR, SOFT, SOFT.but(kernel="exponential(gamma=0.5)"), SEVERAL],
    ids=["linear", "curved", "rough", "three classes"],
)
def test_slack_runs_to_the_nearest_place_on_the_points_own_margin(render, scene):
    plot = render(scene.showing(slack=True)).plot
    lead = own_leads(scene)
    ends = segments(plot, scene)
    slack = {n: 1 - lead(scene.labels[n], scene.xy[n])[0] for n in scene.training}
    assert set(ends) == {n for n in slack if slack[n] > SOLVER_SLACK}
    assert len(ends) >= 3
    around = np.exp(1j * np.linspace(0, 2 * np.pi, 90)).view(float).reshape(-1, 2)
    for n, end in ends.items():
        start = plot.pixels(scene.xy[n])
        at_end = lead(scene.labels[n], plot.values(end + NEAR * around))
        assert at_end.min() < 1 < at_end.max()
        shorter = np.linspace(0, max(0, np.linalg.norm(end - start) - 2 * NEAR), 20)
        nearer = start + (shorter[:, None, None] * around).reshape(-1, 2)
        assert shorter[-1] == 0 or lead(scene.labels[n], plot.values(nearer)).max() < 1


def test_slack_does_not_depend_on_the_view_and_is_exact_for_a_straight_margin(tmp_path):
    scene = kv.load(LINEAR.showing(slack=True).write(tmp_path / "s.kviz")).source.scene
    far_away = scene.view.shifted(1e4, 0)
    picture = PictureRequest.of(scene, scene.setting, far_away, (50, 40)).final()
    slack, (machine,) = picture.anatomy.slack, picture.fit.model.machines
    steps = (slack.ends - LINEAR.xy[slack.points]) / LINEAR.spread
    rows = np.searchsorted(LINEAR.training, slack.points)
    true = np.outer(machine.signs * machine.slack, machine.w)[rows] / machine.norm**2
    assert len(steps) > 3
    assert steps == approx(true, abs=1e-4)


def test_slack_that_has_no_margin_to_reach_is_counted(render):
    scene = TWO.but(method="svm(C=0.01)").showing(slack=True)
    page = render(scene)
    smaller = scene.labels[scene.training] == 2
    assert fitted(scene).scores(page.plot.values(page.plot.lattice())).max() < 0
    assert page.says("Slack is not drawn for # of")[0] == smaller.sum()
    assert not {*scene.training[smaller]} & {*segments(page.plot, scene)}


def test_a_regressions_slack_runs_straight_to_the_tube(render):
    scene = WAVE.but(method="svr(C=0.3, epsilon=0.1)").showing(slack=True)
    plot, model = render(scene).plot, fitted(scene)
    residuals = (scene.xy[:, 1] - model.predict(scene.xy)) / scene.spread[1]
    ends = segments(plot, scene)
    assert set(ends) == {n for n in scene.training if abs(residuals[n]) > 0.1 + SOLVER_SLACK}
    edge = model.predict(scene.xy) + np.sign(residuals) * 0.1 * scene.spread[1]
    true = plot.pixels(np.column_stack([scene.xy[:, 0], edge]))
    assert np.array([*ends.values()]) == approx(true[[*ends]], abs=NEAR)


def test_one_classs_slack_runs_to_its_boundary(render):
    plot, model = render(ONE_CLASS.showing(slack=True)).plot, fitted(ONE_CLASS)
    ends = segments(plot, ONE_CLASS)
    scores = model.scores(ONE_CLASS.xy)
    assert set(ends) == {n for n in ONE_CLASS.training if scores[n] < -SOLVER_SLACK}
    assert model.scores(plot.values([*ends.values()])) == approx(0, abs=0.03)


@pytest.mark.parametrize("scene", [SOFT, SEVERAL], ids=["two classes", "three"])
def test_the_three_kinds_of_point_look_as_the_legend_says(render, scene):
    page = render(scene)
    pips = [s.centre for s in page.shapes if s.fill == WHITE and not s.stroke and s.size < 6]

    def looks(pixel):
        has_pip = any(np.hypot(*pip - pixel) < NEAR for pip in pips)
        return page.marker_at(pixel).body.stroke == LIGHT.ink, has_pip

    names = ("α = 0", "support vector, 0 < α < C", "α = C")
    keys = [looks(page.key(name).centre) for name in names]
    alpha = np.nanmax([duel.alpha[scene.training] for duel in duels(scene).values()], axis=0)
    kinds = np.digitize(alpha, [1e-9, C - 1e-9])
    assert len(set(keys)) == len(set(kinds)) == 3
    drawn = [looks(pixel) for pixel in page.plot.pixels(scene.xy[scene.training])]
    assert drawn == [keys[kind] for kind in kinds]


def test_a_hard_margin_has_no_bound_and_no_slack(render):
    words = render(TWO.but(method="svm(hard=1)").showing(slack=True)).words
    assert "support vector, α > 0" in words
    assert "α = C" not in words
    assert "slack" not in words


def test_w_is_drawn_to_scale_and_the_width_runs_from_margin_to_margin(render):
    page = render(LINEAR.showing(weight_vector=True))
    plot, model = page.plot, fitted(LINEAR)
    w = model.a @ model.inputs(model.points)
    assert page.says("2/‖w‖ = #", SOLVER_SLACK) == [2 / np.linalg.norm(w)]
    heads = [s for s in page.shapes if s.fill == LIGHT.ink and not s.stroke and s.opacity == 1]
    tip, *ends = (plot.values(head.points[0]) for head in heads)
    assert model.scores(ends) == approx([-1, 1], abs=0.03)
    assert np.diff(model.inputs(ends), axis=0)[0] == approx(2 * w / (w @ w), abs=0.03)
    assert model.scores(tip) == approx(w @ w, abs=0.05)
    page.text("w")


def test_on_a_slanted_plane_w_is_a_shadow_and_the_margin_looks_wider():
    random = np.random.default_rng(0)
    X = random.normal(size=(60, 4))
    y = (X @ (1, 2, -2, 0.5) + random.normal(size=60) > 0).astype(int)
    scene = kv.load(X, y, kernel="linear", method="svm", scale="none").source.scene
    scene = along_columns(scene, *scene.roles.inputs[:2])
    scene = edits.set_options(scene, weight_vector=True, slack=True)
    anatomy = PictureRequest.of(scene, scene.setting, scene.view, (200, 200)).final().anatomy
    svc = SVC(kernel="linear", tol=1e-7).fit(X, y)
    (normal,), w = anatomy.normals, svc.coef_[0]
    assert normal.w == approx(w[:2], abs=SOLVER_SLACK)
    assert normal.share == approx(np.linalg.norm(w[:2]) / np.linalg.norm(w), abs=SOLVER_SLACK)
    f = svc.decision_function(
        scene.problem.rows_at(normal.feet[0] + np.outer((-1, 1), normal.to_margin))
    )
    assert f == approx([-1, 1], abs=0.03)
    t = 2 * y[anatomy.slack.points] - 1
    assert t * svc.decision_function(scene.problem.rows_at(anatomy.slack.ends)) == approx(
        1, abs=0.03
    )
    assert 0 < len(t) < anatomy.slack.total


@pytest.mark.parametrize("kernel", ["rbf(gamma=0.7)", "exponential(gamma=0.5)"])
def test_each_contour_is_labelled_with_the_score_along_it(render, kernel):
    scene = SOFT.but(kernel=kernel).showing(score_contours=True)
    page, model = render(scene), fitted(scene)
    labels = page.texts_in(page.plot.frame)
    assert {value(label.words) > 0 for label in labels} == {True, False}
    for label in labels:
        score = model.scores(page.plot.values(label.box.centre))
        assert score == approx(value(label.words), abs=0.06)


def test_a_switch_appears_only_where_it_applies(show):
    app = show(TWO)

    def offered(method, kernel="rbf"):
        app.panel("regions").edit("Use", lambda scene: edits.use_text(scene, kernel, method))
        app.settle()
        boxes = app.panel("regions").findChildren(QCheckBox)
        return [box.text() for box in boxes if box.isVisible()]

    assert offered("centroid") == []
    assert offered("svm") == ["Slack", "Contours"]
    assert offered("svm", "linear") == ["Slack", "Contours", "w and width"]
    assert offered("logistic", "linear") == ["Probabilities"]
    assert offered("svm(hard=1)") == ["Contours"]


def in_panel(app):
    model = app.panel("points").model
    app.settle()
    return {
        model.headerData(column, Qt.Orientation.Horizontal): [
            model.data(model.index(row, column)) or "" for row in range(model.rowCount())
        ]
        for column in range(model.columnCount())
    }


def numbers(cells):
    return np.array([value(cell.strip()) if cell else np.nan for cell in cells])


def test_alpha_slack_and_score_are_in_the_table_the_csv_and_the_readout(show):
    app, duel = show(SOFT), Duel(SOFT, 0, 2)
    true = {"α": duel.alpha, "ξ": duel.slack, "f(x)": duel.f(SOFT.xy)}
    n = np.nanargmax(duel.slack)
    page = hover(app, look(app.figure()).plot.pixels(SOFT.xy[n]))
    assert page.says("α = #, ξ = #", SOLVER_SLACK) == [C, duel.slack[n]]
    for table in (in_panel(app), exported(app, "Export points and predictions")):
        for name, values in true.items():
            assert numbers(table[name]) == approx(values, abs=SOLVER_SLACK, nan_ok=True)
    app.open(app.path_to_choose)
    assert app.scene.roles.inputs == ("girth", "height")


def test_with_several_classes_there_are_columns_against_each(show):
    app = show(SEVERAL)
    for table in (in_panel(app), exported(app, "Export points and predictions")):
        for pair, duel in duels(SEVERAL).items():
            true = {"α": duel.alpha, "ξ": duel.slack, "t·f(x)": duel.t * duel.f(SEVERAL.xy)}
            for own, rival in (pair, pair[::-1]):
                rows = SEVERAL.labels == own
                for name, values in true.items():
                    shown = numbers(table[f"{name} against {NAMES[rival]}"])[rows]
                    assert shown == approx(values[rows], abs=SOLVER_SLACK, nan_ok=True)
                    assert np.isnan(numbers(table[f"{name} against {NAMES[own]}"])[rows]).all()


def test_the_table_keeps_each_number_with_its_point_while_a_refit_is_awaited(show):
    app = show(SOFT)
    before = in_panel(app)["f(x)"]
    panel = app.panel("points")
    panel.edit("Delete", lambda scene: edits.delete(scene, [0]))
    model = panel.model
    assert [model.data(model.index(row, 5)) for row in range(model.rowCount())] == before[1:]
    assert model.data(model.index(0, 5), Qt.ItemDataRole.ForegroundRole).alphaF() < 1
    app.settle()
    assert model.data(model.index(0, 5), Qt.ItemDataRole.ForegroundRole) is None
    panel.edit("Use", lambda scene: edits.use_text(scene, None, "centroid"))
    assert list(in_panel(app)) == ["girth", "height", "tree"]
