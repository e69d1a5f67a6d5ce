"""What the figures show while their results are behind the scene."""

import numpy as np
import pytest

from kernelviz.drawing import roles
from kernelviz.drawing.intents import Edit
from kernelviz.panels.registry import FIGURES
from kernelviz.scene import edits
from tests.seen.page import NEAR
from tests.seen.screen import look

OF_ONE_RESULT = ["model", "explain", "gram", "dual", "features", "tuning"]
PINK = "#ff00aa"


def apply(app, change):
    app.document.apply(Edit("Edit", change))


@pytest.fixture
def hold_back(monkeypatch):
    """From this call on no job starts. Gives the list of the requests that are made."""

    def hold(app):
        requests = []
        monkeypatch.setattr(
            app.window.scheduler, "start", lambda task, job: requests.append(job.request)
        )
        return requests

    return hold


def with_a_third_class(open_app, panel, method="ridge"):
    """One undo takes the class away. It comes first in each panel that follows one score."""
    app = open_app(method=method, kernel="poly(degree=2)")
    app.window.workspace.arrange([panel])

    def add_class(scene):
        scene = edits.add(scene, [(3, -3), (3.2, -3), (3, -3.2), (2.8, -3), (3, -2.8)], 2)
        return edits.hold_out(edits.restyle(scene, 2, "third", "#009e73"), 0.3)

    apply(app, add_class)
    if panel == "explain":
        app.type("explain", "Probe x", 3)
        app.type("explain", "Probe y", -3)
    app.settle()
    if panel == "dual":
        app.choose("dual", "Score", "third against the rest")
    return app


def undo_everything(app):
    while app.document.shown.history.past:
        app.document.undo()


@pytest.mark.parametrize("panel", FIGURES)
def test_a_figure_stays_whole_while_points_and_classes_go(open_app, hold_back, panel):
    app = with_a_third_class(open_app, panel)
    figure = app.figure(panel)
    before = look(figure)
    hold_back(app)
    undo_everything(app)
    assert len(app.scene.classes) == 2
    for remaining in (40, 7, 0):
        apply(app, lambda scene, n=remaining: edits.delete(scene, range(n, len(scene.points))))
        page = look(figure)
        if panel in ("regions", "compare"):
            assert len(figure.canvases[0].picture.fit.problem.points) == 45
            assert "third" not in page.words
        else:
            assert page.words == before.words
            assert [shape.fill for shape in page.shapes] == [shape.fill for shape in before.shapes]
        for share in np.linspace(0.1, 0.9, 5):
            app.hover((share * figure.width(), share * figure.height()), panel)
            assert "went wrong" not in look(figure).words
        figure.hover(None)


@pytest.mark.parametrize("panel", ["model", "explain", "dual", "features"])
def test_a_lagging_result_takes_a_new_name_at_once(open_app, hold_back, panel):
    app = with_a_third_class(open_app, panel)
    assert "third" in look(app.figure(panel)).words
    hold_back(app)
    apply(app, lambda scene: edits.delete(scene, range(20)))
    apply(app, lambda scene: edits.restyle(scene, 2, "novel", PINK))
    words = look(app.figure(panel)).words
    assert "novel" in words and "third" not in words


@pytest.mark.parametrize("panel", OF_ONE_RESULT)
def test_names_colours_and_turning_compute_nothing(open_app, hold_back, panel):
    app = with_a_third_class(open_app, panel, "centroid" if panel == "gram" else "ridge")
    requests = hold_back(app)
    apply(app, lambda scene: edits.restyle(scene, 2, "novel", PINK))
    apply(app, lambda scene: edits.set_options(scene, turn=2.0, tilt=0.5, lift=0.7))
    assert requests == []
    if panel == "gram":
        assert PINK in [shape.fill for shape in look(app.figure(panel)).shapes]


def circled(app, is_circle):
    """The ids of the points around which the canvas draws such a shape."""
    centres = [shape.centre for shape in look(app.figure()).shapes if is_circle(shape)]
    points = app.scene.points
    return {
        point_id
        for point_id, at in zip(points.ids.tolist(), app.at(points.xy), strict=True)
        if any(np.hypot(*at - centre) < NEAR for centre in centres)
    }


def is_halo(shape):
    return shape.fill and shape.stroke and shape.opacity < 0.5


def test_rings_and_outlines_stay_on_their_points(open_app, hold_back):
    app = open_app("example:moons", method="svm", kernel="linear")
    fitted = app.picture.fit
    assert fitted.wrong[10:].any()
    hold_back(app)
    apply(app, lambda scene: edits.add(edits.delete(scene, range(10)), (3, 3), 0))
    wrong = roles.wrong(app.picture, app.scene.points)
    weight = roles.weights(app.picture, app.scene.points)
    assert wrong.tolist() == [*fitted.wrong[10:], False]
    assert np.flatnonzero(weight).tolist() == sorted(
        n - 10 for n in fitted.model.support if n >= 10
    )


def test_leaders_stay_on_their_points(app, hold_back):
    def is_leader_ring(shape):
        is_ring = shape.stroke == app.figure().theme.third and not shape.fill
        return is_ring and round(shape.size) == 18

    app.panel("explain")
    leaders = circled(app, is_leader_ring)
    assert len(leaders) == 6
    hold_back(app)
    gone = [1, min(leaders)]
    apply(app, lambda scene: edits.delete(scene, scene.points.indexes_of(gone)))
    assert circled(app, is_leader_ring) == leaders - set(gone)


def test_the_selection_survives_deletions_additions_and_undo(app):
    app.click(app.scene.points.xy[30])
    chosen = {app.scene.points.ids[30]}
    apply(app, lambda scene: edits.delete(scene, range(10)))
    app.add_point()
    assert circled(app, is_halo) == chosen
    app.menu("Delete selection")
    assert circled(app, is_halo) == set()
    assert not app.window.menus.actions["Delete selection"].isEnabled()
    for _ in range(3):
        app.menu("Undo")
        assert circled(app, is_halo) == chosen


def test_new_points_are_never_born_selected(app):
    app.click((3, 3))
    app.click((3, 3))
    assert len(circled(app, is_halo)) == 1
    app.menu("Undo")
    app.click((-3, 3))
    assert circled(app, is_halo) == set()
    app.menu("Undo")
    app.menu("Select all")
    app.menu("Moons")
    assert len(app.scene.points) == 120
    assert circled(app, is_halo) == set()
