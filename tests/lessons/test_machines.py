"""From support vector machines to many columns: the tasks, and what their cards claim."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtWidgets import QCheckBox, QToolButton

from kernelviz.analysis.fitting import FitCache
from kernelviz.analysis.goals import is_met
from kernelviz.analysis.measures import measured
from kernelviz.analysis.tuning import TuningRequest
from kernelviz.drawing.ink import Ink
from kernelviz.files.lessons import lesson
from kernelviz.files.sources import Source
from kernelviz.scene import edits
from tests.driver import RIGHT
from tests.lessons.student import Attempts, chosen, click, pressed, probe, take, typed


def dragged(index, to):
    return lambda app: app.drag(app.scene.points.xy[index], to)


def deleted(*ids):
    def delete(app):
        for each in ids:
            points = app.scene.points
            app.click(points.xy[points.ids == each][0], button=RIGHT)

    return delete


def errors_deleted(app):
    for xy in app.scene.points.xy[app.picture.fit.wrong][:3]:
        app.click(xy, button=RIGHT)
    assert "stay as they are" in app.message


def stepped(count):
    def step(app):
        for _ in range(count):
            app.control("lesson", QToolButton, "Step forward").click()
            app.settle()

    return step


def on_map(gamma, other):
    def choose(app):
        figure = app.figure("tuning")
        cell = [figure.landscape.place(axis, value) for axis, value in enumerate((gamma, other))]
        app.stroke([figure.plot.pixels(cell)], "tuning")

    return choose


def pulled(column, direction):
    """A column's arrow, out to its full length."""

    def pull(app):
        compass = app.figure().steerer.compass
        tip = compass.tips(app.scene)[compass.columns.tolist().index(column - 1)]
        end = compass.centre + compass.unit * np.multiply(direction, (1, -1))
        app.stroke(np.linspace(tip, end, 3))

    return pull


def zoomed_in(app):
    app.wheel(app.at((0, 0)), 30)


def clicks(*xs):
    return [click((x, np.sin(x))) for x in xs]


ATTEMPTS = {
    "svm": [
        Attempts([[dragged(0, (1.5, -1))]], [[dragged(0, (0.5, -0.4))], [deleted(1)]]),
        Attempts([[dragged(6, (0.9, 0.3))]], [[dragged(0, (0.4, -0.3))], [dragged(0, (-2, 0.6))]]),
        Attempts(
            [[deleted(2, 3, 4, 5, 6, 9, 10, 11, 12)]],
            [[deleted(2, 3, 4, 5, 6, 9, 10, 11)], [deleted(2, 3, 4, 5, 6, 8, 10, 11, 12)]],
        ),
        Attempts(
            [[typed("rbf gamma", 0.1)]], [[typed("rbf gamma", 1)], [typed("rbf gamma", 0.001)]]
        ),
    ],
    "slack": [
        Attempts([[dragged(0, (-1.5, 1))]], [[dragged(0, (0.7, 0.6))]]),
        Attempts([[typed("svm C", 1)]], [[typed("svm C", 4)], [deleted(1)]]),
        Attempts(
            [[typed("svm C", 50)]], [[typed("svm C", 10)], [typed("svm C", 0.01)], [errors_deleted]]
        ),
    ],
    "perceptron": [
        Attempts([[stepped(5)]], [[stepped(4)], [errors_deleted]]),
        Attempts(
            [[chosen("Kernel", "RBF (Gaussian)")], [chosen("Kernel", "Polynomial")]],
            [[chosen("Kernel", "Linear")]],
        ),
    ],
    "probabilities": [
        Attempts([[probe((-0.9, -0.3))]], [[probe((-0.9, 0.5))], [probe((-0.9, -1.3))]]),
        Attempts(
            [[typed("logistic lam", 0.1)]],
            [[typed("logistic lam", 0.003)], [typed("logistic lam", 1)]],
        ),
        # On the boundary p is 0.5 too, but for another reason.
        Attempts([[probe((-6, -5))]], [[probe((-0.9, -0.75))], [probe((0, 4.5))]]),
    ],
    "overfitting": [
        Attempts([[typed("rbf gamma", 30)]], [[typed("rbf gamma", 3)], [errors_deleted]]),
        Attempts([[typed("ridge lam", 1e-6)]], [[typed("ridge lam", 1e-4)]]),
        # The second near miss would have few test errors, which must not count.
        Attempts([[on_map(0.22, 0.22)]], [[on_map(0.46, 4.6e-6)], [on_map(0.22, 0.01)]]),
    ],
    "gp": [
        Attempts([[typed("rbf gamma", 10)]], [[typed("rbf gamma", 5)], [pressed("Draw again")]]),
        Attempts(
            [clicks(-3.3, -2.2, -1.1, 0, 1.1, 2.2, 3.3)],
            [[zoomed_in], [*clicks(-0.6, -0.2, 0.2, 0.6), zoomed_in], clicks(-3, -2, -1, 2, 3)],
        ),
        Attempts([[typed("gp noise", 0.3)]], [[typed("gp noise", 0.1)]]),
        Attempts(
            [[on_map(0.3, 0.18)], [pressed("Find the best setting")]],
            [[on_map(0.3, 0.3)], [on_map(5, 0.18)]],
        ),
    ],
    "kernel-pca": [
        Attempts(
            [[dragged(0, (3, 2.5)), dragged(1, (-3, -2.5))]],
            [[dragged(0, (2, 1.2))], [deleted(3, 4, 5, 6, 7, 8, 9, 10)]],
        ),
        Attempts([[typed("rbf gamma", 5)]], [[typed("rbf gamma", 1)], [typed("rbf gamma", 12)]]),
        Attempts([[typed("pca components", 7)]], [[typed("pca components", 6)]]),
    ],
    "many-columns": [
        Attempts([[pressed("Principal")]], [[pressed("Most faithful")]]),
        Attempts(
            [[pulled(3, (1, 0)), pulled(4, (0, 1))]], [[pulled(3, (1, 0))], [pulled(1, (1, 0))]]
        ),
        Attempts([[pressed("Most faithful")]], [[pressed("Principal")]]),
    ],
}


@pytest.mark.parametrize("name", ATTEMPTS)
def test_right_attempts_tick_and_near_misses_do_not(app, name):
    take(app, name, ATTEMPTS[name])


def values(scene, *names):
    fits = FitCache()
    return {name: measured(name, scene, fits) for name in names}


def successes(name, number, scenes, *names):
    """The named measures of those scenes that meet the step's goal. There must be some."""
    step = lesson(name).steps[number - 1]
    found = [values(scene, *step.measures, *names) for scene in scenes(step.scene())]
    found = [each for each in found if is_met(step.goal, each)]
    assert found
    return found


def with_gammas(start):
    return [edits.use_text(start, f"rbf(gamma={g})", None) for g in np.geomspace(0.01, 1e3, 30)]


def with_lambdas(start):
    return [edits.use_text(start, None, f"ridge(lam={lam})") for lam in np.geomspace(1e-8, 1, 30)]


@pytest.mark.parametrize(("number", "scenes", "first"), [(1, with_gammas, 6), (2, with_lambdas, 8)])
def test_the_test_errors_rise_for_every_way_of_overfitting(number, scenes, first):
    step = lesson("overfitting").steps[number - 1]
    assert values(step.scene(), "test_errors") == {"test_errors": first}
    assert f"from {first} to" in step.success
    assert min(each["test_errors"] for each in successes("overfitting", number, scenes)) > 2 * first


def test_the_last_test_is_of_the_setting_that_cross_validation_chose_without_it():
    *_, choosing, testing = (step.scene() for step in lesson("overfitting").steps)
    np.testing.assert_array_equal(choosing.problem.rows, testing.problem.X)
    *_, found = TuningRequest.of(choosing).stages(FitCache())
    assert found.setting_at(found.best, choosing.setting) == testing.setting


def test_far_from_the_points_the_probability_is_always_near_a_half():
    def probed(start):
        places = np.linspace(-6.5, 6.5, 12).tolist()
        return [replace(start, probe=(x, y)) for x in places for y in places]

    for each in successes("probabilities", 3, probed):
        assert each["probe_probability"] == pytest.approx(0.5, abs=0.01)


def test_a_likely_enough_setting_has_about_the_true_noise():
    def settings(start):
        return [
            edits.use_text(start, f"rbf(gamma={gamma})", f"gp(noise={noise})")
            for gamma in np.geomspace(0.1, 1, 6)
            for noise in np.linspace(0.1, 0.3, 11)
        ]

    for each in successes("gp", 4, settings):
        assert 0.14 <= each["noise"] <= 0.23
        rest = each["log_marginal_likelihood"] - each["data_fit"] - each["simplicity"]
        assert rest == pytest.approx(-36.8, abs=0.05)


@pytest.mark.parametrize("name", ATTEMPTS)
def test_every_point_starts_in_view(name):
    for number, step in enumerate(lesson(name).steps, 1):
        scene = step.scene()
        left, right, bottom, top = scene.view
        assert ((scene.points.xy > (left, bottom)) & (scene.points.xy < (right, top))).all(), number


def legend(app):
    return [name for (_, name), *_ in app.figure()._legend.spots]


@pytest.mark.parametrize(
    ("name", "switch", "key"),
    [("slack", "α", "α = C"), ("gp", "Outer band", "95% band of a new observation")],
)
def test_a_first_step_holds_a_key_back_and_its_scene_can_have_it_again(app, name, switch, key):
    app.document.open(Source(lesson(name).steps[0].scene()))
    app.settle()
    assert key not in legend(app)
    app.control("regions", QCheckBox, switch).click()
    app.settle()
    assert key in legend(app)


def test_the_probe_of_a_lessons_scene_can_be_put_away(app):
    app.document.open(Source(lesson("probabilities").steps[0].scene()))
    app.settle()
    assert app.figure().shows_probe
    app.control("regions", QCheckBox, "Probe").click()
    assert not app.figure().shows_probe


def test_the_six_columns_open_from_the_menu_on_a_faithful_plane_and_give_way_again(app):
    app.menu("Hidden rings")
    assert (len(app.scene.problem.inputs), app.scene.plane.kind) == (6, "best")
    assert app.picture.faithfulness.share > 0.97
    app.menu("Moons")
    assert app.scene.frame.is_whole
    assert str(app.scene.kernel) == "rbf(gamma=2)"


def test_the_first_components_arrow_runs_from_the_mean_along_the_most_spread(app, monkeypatch):
    arrows = []
    monkeypatch.setattr(Ink, "arrow", lambda ink, *ends_and_style: arrows.append(ends_and_style))
    app.start_lesson("kernel-pca")
    app.figure().grab()
    foot, tip, *_ = arrows[-1]
    xy = app.scene.points.xy
    spread = np.linalg.eigh(np.cov(xy.T)).eigenvectors[:, -1]
    along = (tip - foot) * (1, -1) / np.linalg.norm(tip - foot)
    assert foot == pytest.approx(app.at(xy.mean(axis=0)))
    assert abs(along @ spread) == pytest.approx(1, abs=1e-4)
    assert app.picture.fit.predict_at(xy.mean(axis=0) + along[None])[0, 0] > 0


def test_the_band_keeps_its_key_once_there_are_points(app):
    app.start_lesson("gp", 2)
    app.click((0, 1))
    assert legend(app) == ["mean", "95% band of the function", "posterior samples"]
