"""The perceptron and k-means, step by step."""

import numpy as np
import pytest
from PySide6.QtWidgets import QLabel, QSlider, QToolButton
from pytest import approx

from kernelviz.drawing.theme import LIGHT
from kernelviz.files.scene_file import load_scene
from kernelviz.workbench import playing
from tests.seen import checks
from tests.seen.page import NEAR
from tests.seen.scenes import THREE, TWO
from tests.seen.screen import look
from tests.seen.truth import Classifier

PERCEPTRON = TWO.but(method="perceptron(epochs=20)")


class Perceptron(Classifier):
    """Stopped after so many mistakes."""

    def fit(self, step):
        t = np.where(self.labels == self.classes[1], 1, -1)
        a = np.zeros(len(t))
        self.mistakes = []
        for n in [*range(len(t))] * 20:
            if len(self.mistakes) < step and t[n] * (self.K[n] @ a) <= 0:
                a[n] += t[n]
                self.mistakes.append(self.scene.training[n])
        self.a = np.outer(a, (-1, 1))


STEPS = len(Perceptron(PERCEPTRON, step=np.inf).mistakes)


def ringed(page, scene):
    """The points in a ring of the step's colour."""
    rings = [s.centre for s in page.shapes if s.stroke == LIGHT.third and not s.is_dashed]
    pixels = page.plot.pixels(scene.xy)
    return [n for n, at in enumerate(pixels) if any(np.hypot(*at - r) < NEAR for r in rings)]


@pytest.mark.parametrize("step", [3, 7])
def test_a_mistake_adds_a_term_and_moves_the_boundary(render, step):
    page = render(PERCEPTRON.but(method=f"perceptron(step={step})"))
    plot = page.plot
    before, now = (Perceptron(PERCEPTRON, step=each) for each in (step - 1, step))
    assert page.says("Mistake # of #") == [step, STEPS]
    assert ringed(page, TWO) == now.mistakes[-1:]
    checks.assert_regions(plot, plot.images[0], now)
    checks.assert_outline(plot, [line for line in plot.lines if line.is_dashed], before.predict)
    outlines = [page.marker_at(pixel).body.stroke for pixel in plot.pixels(TWO.xy)]
    with_terms = {n for n, stroke in enumerate(outlines) if stroke == page.key("has a term").stroke}
    assert with_terms == set(now.mistakes)


def test_a_finished_run_shows_no_step(render):
    page = render(PERCEPTRON)
    assert "istake" not in page.words
    assert ringed(page, TWO) == []


def test_a_round_gives_each_point_to_the_nearest_mean_of_the_round_before(render):
    scene = THREE.but(kernel="linear", held_out=np.zeros(len(THREE.xy), bool))

    def clusters(step):
        page = render(scene.but(method=f"kmeans(k=3, step={step})"))
        colours = [page.key(f"cluster {k}").fill for k in (1, 2, 3)]
        drawn = [page.marker_at(pixel).colour for pixel in page.plot.pixels(scene.xy)]
        members = np.array([colours.index(colour) for colour in drawn])
        means = np.array([scene.xy[members == k].mean(axis=0) for k in range(3)])
        for colour, pixel in zip(colours, page.plot.pixels(means), strict=True):
            cross = [s.box.centre for s in page.shapes if s.stroke == colour and not s.fill]
            assert np.mean(cross, axis=0) == approx(pixel, abs=NEAR)
        return page, members, means

    _, earlier, means = clusters(1)
    page, members, _ = clusters(2)
    distances = np.linalg.norm((scene.xy[:, None] - means) / scene.spread, axis=2)
    assert list(members) == list(distances.argmin(axis=1))
    assert ringed(page, scene) == list(np.flatnonzero(members != earlier)) != []


def count(app, panel="regions"):
    return app.control(panel, QLabel, "Step shown").text()


def press(app, name, panel="regions"):
    app.control(panel, QToolButton, name).click()
    app.settle()


def test_steps_go_back_and_forth_and_are_saved(show, tmp_path):
    app = show(PERCEPTRON)
    assert count(app) == f"all {STEPS}"
    press(app, "Step back")
    assert count(app) == f"{STEPS} of {STEPS}"
    press(app, "Step forward")
    assert str(app.scene.method) == "perceptron(epochs=20)"
    press(app, "Step forward")
    assert "No terms yet" in look(app.figure()).words
    app.control("regions", QSlider, "Step").setValue(5)
    press(app, "Step forward")
    assert look(app.figure()).says("Mistake # of #") == [6, STEPS]
    app.save_as(tmp_path / "run.kviz")
    assert load_scene(tmp_path / "run.kviz").method.shown_step == 6


def test_a_play_goes_through_the_run_and_is_one_undo_step(show, monkeypatch):
    monkeypatch.setattr(playing, "PLAY_SECONDS", 0.2)
    app = show(PERCEPTRON.but(method="perceptron(step=2)"))
    seen = []
    app.document.changed.connect(lambda: seen.append(app.scene.method.shown_step))
    play = app.control("regions", QToolButton, "Play Step")
    play.click()
    app.until(lambda: not play.isChecked())
    assert seen[-1] is None
    assert len(seen) > 2
    assert seen[:-1] == sorted(seen[:-1])
    assert len(app.document.shown.history.past) == 1
    app.menu("Undo")
    assert count(app) == f"2 of {STEPS}"


def test_compare_steps_three_kernels_together(show):
    app = show(PERCEPTRON.but(method="perceptron(step=3)"))
    press(app, "Step forward", "compare")
    assert look(app.figure("compare")).words.count("Mistake 4 of") == 3
