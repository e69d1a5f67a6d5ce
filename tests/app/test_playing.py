"""The play button beside a slider."""

import time

import pytest

from kernelviz.analysis.picture import PictureRequest
from kernelviz.scene import edits
from kernelviz.workbench import playing
from kernelviz.workbench.playing import PlayButton
from kernelviz.workbench.widgets import Slider


def lift_player(app, loops=False, steps=400):
    panel = app.panel("regions")
    slider = Slider("Lift", steps=steps)
    slider.setParent(panel)
    lifts = []

    def lift(fraction, gesture):
        lifts.append(fraction)
        panel.edit("Lift", lambda scene: edits.set_options(scene, lift=fraction), gesture)

    slider.slid.connect(lift)
    panel.follow(lambda scene: slider.display(scene.options.lift))
    panel.sync()
    return PlayButton(slider, app.document, app.window.scheduler, loops), lifts


@pytest.fixture(autouse=True)
def quick_plays(monkeypatch):
    monkeypatch.setattr(playing, "PLAY_SECONDS", 0.5)


def test_a_play_from_the_end_starts_again_and_is_one_undo_step(app):
    play, lifts = lift_player(app)
    play.click()
    app.until(lambda: not play.isChecked())
    assert lifts[0] == 0 and lifts[-1] == 1 and len(lifts) > 3 and lifts == sorted(lifts)
    assert [step.label for step in app.document.shown.history.past] == ["Lift"]


def test_a_parameter_plays_to_its_end_and_one_undo_brings_it_back(app):
    before = app.scene
    play = app.control("model", PlayButton, "Play rbf gamma")
    play.click()
    app.until(lambda: not play.isChecked())
    app.settle()
    assert str(app.picture.fit.problem.kernel) == "rbf(gamma=100)"
    app.document.undo()
    assert app.scene == before


def test_a_play_waits_for_a_slow_picture(app, monkeypatch):
    shown = []
    stages = PictureRequest.stages

    def slow_stages(request, fits):
        time.sleep(2 * playing.LONGEST_LAG)
        shown.append(request.problem.kernel)
        return stages(request, fits)

    monkeypatch.setattr(PictureRequest, "stages", slow_stages)
    monkeypatch.setattr(playing, "PLAY_SECONDS", 2)
    play = app.control("model", PlayButton, "Play rbf gamma")
    play.click()
    app.until(lambda: len(shown) >= 2)
    asked = set()
    app.until(lambda: asked.add(app.scene.kernel) or len(shown) >= 5)
    play.pause()
    app.settle()
    assert len(asked) >= 3 and asked <= set(shown)


def test_a_slider_of_few_steps_shows_each(app):
    play, lifts = lift_player(app, steps=2)
    play.click()
    app.until(lambda: not play.isChecked())
    assert lifts == [0, 0.5, 1]


@pytest.mark.parametrize(
    "interrupt", [lambda app: app.add_point(), lambda app: app.document.undo()]
)
def test_another_edit_pauses_a_play(app, interrupt):
    play, lifts = lift_player(app, loops=True)
    play.click()
    app.until(lambda: lifts != sorted(lifts))  # it has gone round
    interrupt(app)
    left = app.scene
    app.until(lambda: not play.isChecked(), seconds=5)
    assert app.scene == left
