"""The stage, as a student and a lecturer use it."""

import csv
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit, QSlider, QToolBar

from kernelviz.app.stage.spotlight import GLOW
from kernelviz.drawing.intents import Edit
from kernelviz.drawing.theme import LIGHT
from kernelviz.files.lessons import lesson
from tests.driver import LEFT, RIGHT
from tests.lectures import HEAD, LECTURE, written
from tests.seen.screen import look


@pytest.fixture
def lecture(app, tmp_path):
    app.open(written(tmp_path))
    return app


def seen_panels(app):
    return {name for name, panel in app.window.panels.items() if panel.is_seen}


def words(app):
    return " ".join(look(app.figure("lesson")).words.split())


def share_of_figures(app):
    figures = [app.figure(name) for name in seen_panels(app) - {"lesson"}]
    window = app.window
    return sum(f.width() * f.height() for f in figures) / (window.width() * window.height())


def press_key(app, key):
    QTest.keyClick(app.window.focusWidget() or app.window, getattr(Qt.Key, f"Key_{key}"))
    app.settle()


def glowing(app):
    """The centres of the spotlight's rings, in the window's pixels."""
    light = app.window.stage.spotlight
    return [s.centre for s in look(light).shapes if s.fill == GLOW] if light.isVisible() else []


def in_window(app, xy, panel):
    return app.at(xy, panel) + app.figure(panel).mapTo(app.window, QPoint()).toTuple()


def test_a_step_shows_its_figures_and_only_its_controls(lecture):
    window = lecture.window
    window.resize(1280, 720)
    lecture.press("Next")
    assert seen_panels(lecture) == {"lesson", "regions"}
    assert not window.statusBar().isVisible() and not window.findChild(QToolBar).isVisible()
    shown = [w.accessibleName() for w in window.findChildren(QSlider) if w.isVisible()]
    assert shown == ["svm C"]
    assert lecture.figure().mapTo(window, QPoint()).y() == window.menuBar().height()
    assert share_of_figures(lecture) >= 0.6


def test_numbers_follow_the_mouse_in_their_objects_colours(lecture):
    assert "It costs $5 or $6." in words(lecture) and "45.0" in words(lecture)
    lecture.drag((1, 2), (-1, 2), "vectors")
    page = look(lecture.figure("lesson"))
    assert "98.1" in words(lecture) and "= −1 " in words(lecture)
    assert page.text(r"\(−1\)").colour == LIGHT.second
    assert page.text("3").colour == LIGHT.first


def test_what_to_touch_glows_until_the_first_edit_and_a_symbol_lights_its_object(lecture):
    np.testing.assert_allclose(glowing(lecture), [in_window(lecture, (1, 2), "vectors")], atol=1)
    lecture.drag((1, 2), (1, 1), "vectors")
    assert glowing(lecture) == []
    figure = lecture.figure("lesson")
    figure.grab()
    spot = next(s for s in figure.spots if s.symbol.lights == "x")
    lecture.hover(spot.rect.center().toTuple(), "lesson")
    assert "The blue arrow." in words(lecture)
    np.testing.assert_allclose(glowing(lecture), [in_window(lecture, (3, 1), "vectors")], atol=1)


def test_a_task_is_praised_only_when_done_and_its_tick_is_remembered(lecture, open_app, tmp_path):
    meter = lecture.figure("lesson")
    assert "Turn it left." not in words(lecture)
    lecture.press("Hint")
    assert "Turn it left." in words(lecture)
    at_first = meter.nearness
    lecture.drag((1, 2), (0, 1.5), "vectors")
    assert at_first < meter.nearness < 1
    assert "orthogonal" not in words(lecture) and lecture.window.stage.card.ticks == set()
    lecture.drag((0, 1.5), (-0.5, 1.5), "vectors")
    assert "That is orthogonal." in words(lecture) and meter.nearness == 1
    later = open_app()
    later.open(written(tmp_path))
    assert later.window.stage.card.ticks == {0}
    later.open(written(tmp_path, LECTURE.replace("cosine = 0", "cosine = 1")))
    assert later.window.stage.card.ticks == set()


def test_results_tell_a_task_done_from_one_shown(lecture):
    lecture.press("Show me")
    assert "That is orthogonal." in words(lecture) and lecture.window.stage.card.ticks == set()
    lecture.press("Next")
    lecture.type("lesson", "svm C", 50)
    lecture.path_to_choose = lecture.folder / "mine.csv"
    lecture.menu("Save my results")
    with lecture.path_to_choose.open(encoding="utf-8-sig") as file:
        rows = [(row["step"], row["result"], row["measured"]) for row in csv.DictReader(file)]
    assert rows == [
        ("1", "shown", "cosine = 0"),
        ("2", "done", "support_vectors = 2; kernel = linear"),
    ]


def test_a_step_is_as_it_was_left_until_it_is_reset(lecture):
    lecture.drag((1, 2), (2, 2), "vectors")
    lecture.press("Next")
    lecture.press("Back")
    assert lecture.scene.vectors.y == (2, 2)
    lecture.press("Reset")
    assert lecture.scene.vectors.y == (1, 2)
    assert lecture.questions == []


def test_leaving_gives_back_the_scene_its_history_and_the_layout(app, tmp_path):
    app.click((3, 3))
    mine = app.scene
    width = app.figure().width()
    app.open(written(tmp_path))
    app.press("Next")
    app.click((1, 1))
    app.press("Leave")
    assert app.scene == mine and app.questions == []
    assert seen_panels(app) == {"vectors", "regions", "model"}
    assert app.figure().width() == pytest.approx(width, abs=3)
    assert app.window.findChild(QToolBar).isVisible()
    assert app.control("vectors", QLineEdit, "x1").text() == "3"
    app.menu("Undo")
    assert len(app.scene.points) == 40


def test_a_lecture_is_presented_with_a_clickers_keys(lecture):
    lecture.menu("Presentation mode")
    lecture.window.resize(1280, 720)
    steps = []
    for key in ("Right", "PageDown", "Right", "Left", "PageUp", "Space"):
        press_key(lecture, key)
        steps.append(lecture.window.stage.card.index + 1)
        assert share_of_figures(lecture) >= 0.85
    assert steps == [2, 3, 3, 2, 1, 2]
    assert len(lecture.scene.points) == 4 and lecture.questions == []
    for key in ("Tab", "Right"):
        press_key(lecture, key)
    assert lecture.scene.method.C > 0.01 and lecture.window.stage.card.index == 1
    for key in ("PageUp", "Right"):
        press_key(lecture, key)
    press_key(lecture, "M")
    assert str(lecture.scene.method) == "svm(C=100)"
    press_key(lecture, "Period")
    assert lecture.window.grab().toImage().pixelColor(600, 300).name() == "#000000"
    press_key(lecture, "Escape")
    assert not lecture.window.stage.is_presenting and lecture.window.menuBar().isVisible()


def test_a_scene_is_presented_with_its_sliders_and_the_layout_comes_back(app):
    app.menu("Regress layout")
    app.menu("Presentation mode")
    app.window.resize(1280, 720)
    app.settle()
    assert seen_panels(app) == {"dual", "regions", "lesson"}
    assert share_of_figures(app) >= 0.85
    app.type("lesson", "rbf gamma", 3)
    app.menu("Presentation mode")
    assert seen_panels(app) == {"dual", "regions", "model"}
    assert str(app.scene.kernel) == "rbf(gamma=3)"


@pytest.mark.parametrize("has_motion", [True, False])
def test_steps_glide_unless_motion_is_off(app, tmp_path, has_motion):
    steps = "".join(f'[[steps]]\nscene = {{ kernel = "rbf(gamma={g})" }}\n' for g in (0.1, 10))
    app.open(written(tmp_path, HEAD + steps))
    app.window.stage.set_motion(has_motion)
    gammas = []
    app.document.changed.connect(lambda: gammas.append(app.scene.kernel.gamma))
    app.press("Next")
    assert any(0.1 < gamma < 10 for gamma in gammas) == has_motion
    assert gammas[-1] == 10 and not app.document.shown.history.past


def test_an_edit_during_a_glide_is_made_to_the_steps_own_scene(lecture):
    lecture.window.stage.set_motion(True)
    lecture.window.stage.go_on()
    assert lecture.document.passing is not None
    lecture.add_point()
    lecture.settle()
    assert len(lecture.scene.points) == 5
    assert lecture.scene.view == lecture.window.stage.card.start.view


def test_a_slip_in_a_file_is_told_and_changes_nothing(app, tmp_path):
    app.open(written(tmp_path, LECTURE.replace("touch", "tuch")))
    assert "Step 1" in app.message and "“tuch”" in app.message
    assert seen_panels(app) == {"vectors", "regions", "model"}


def test_the_first_lesson_is_offered_until_it_is_taken(app, open_app):
    app.window.welcome.offer()
    app.window.welcome.start.click()
    app.settle()
    assert app.window.stage.card.index == 0 and app.window.welcome.isHidden()
    later = open_app()
    later.window.welcome.offer()
    assert later.window.welcome.isHidden()


def test_show_me_says_how_the_tick_is_earned_until_it_is(lecture):
    assert "Reset" not in words(lecture)
    lecture.press("Show me")
    lecture.press("Next")
    lecture.press("Back")
    assert "Reset" in words(lecture) and lecture.window.stage.card.ticks == set()
    lecture.press("Reset")
    lecture.drag((1, 2), (-0.5, 1.5), "vectors")
    assert "Reset" not in words(lecture) and lecture.window.stage.card.ticks == {0}


def test_a_lesson_magnifies_its_figures_until_it_is_left(lecture):
    usual = lecture.window.menuBar().font()
    lecture.menu("Presentation mode")
    lecture.menu("Presentation mode")
    assert lecture.figure("vectors").theme.scale == 1.2
    assert lecture.window.menuBar().font() == usual
    lecture.press("Leave")
    assert lecture.figure("vectors").theme.scale == 1


def test_a_strip_leaves_out_what_a_room_could_not_read(app, tmp_path):
    long = "Many words. " * 40
    texts = ("Few words.", f"First.\\n\\n{long}", long)
    steps = "".join(f'[[steps]]\ntitle = "Title"\ntext = "{text}"\n' for text in texts)
    app.open(written(tmp_path, HEAD + steps))
    app.menu("Presentation mode")
    app.window.resize(1280, 720)
    app.settle()
    for shown in ("Title Few words.", "Title First. (T shows more)", "Title (T shows more)"):
        assert words(app) == shown
        press_key(app, "Right")
    press_key(app, "T")
    assert long.strip() in words(app)
    press_key(app, "Escape")


def test_a_steps_sliders_outlast_a_change_of_theme(lecture):
    lecture.press("Next")
    (slider,) = (w for w in lecture.window.findChildren(QSlider) if w.isVisible())
    size = slider.size()
    lecture.menu("Dark")
    assert slider.size() == size and slider.visibleRegion().boundingRect().size() == size


def test_a_task_that_has_lost_its_point_says_so_in_that_step_only(app):
    app.start_lesson("gram")
    app.click((1, 2), button=RIGHT)
    app.settle()
    assert app.window.toast.isVisible() and "press Reset" in app.message
    app.press("Next")
    assert not app.window.toast.isVisible()


def test_no_point_is_lost_in_the_glide_from_another_lesson(app):
    app.window.stage.set_motion(True)
    for name, step in (("gram", 1), ("overfitting", 2)):
        app.start_lesson(name, step)
        app.until(lambda: not app.window.stage.is_busy)
    assert app.message == ""


def test_notes_stay_with_their_step_until_it_is_reset(app, open_app):
    app.start_lesson("svm")
    app.menu("Pen")
    app.drag((0, 0), (1, 1))
    (stroke,) = app.scene.notes
    app.press("Show me")
    assert app.scene.notes == (stroke,)
    app.press("Leave")
    assert app.document.focus.tool == "place" and app.scene.notes == ()
    app.window.shut_down()

    later = open_app()
    first, second, *_ = later.window.stage.annotations.on_lesson(lesson("svm")).steps
    assert (first.scene().notes, second.scene().notes) == ((stroke,), ())
    later.start_lesson("svm")
    assert later.scene.notes == (stroke,)
    later.press("Reset")
    later.start_lesson("svm")
    assert later.scene.notes == ()


def test_the_offer_of_a_first_lesson_stays_over_a_new_layout(app):
    welcome = app.window.welcome
    welcome.offer()
    app.menu("Tune layout")
    assert app.window.childAt(welcome.start.mapTo(app.window, QPoint(5, 5))) is welcome.start


def test_a_click_on_a_dot_goes_to_its_step(app):
    app.start_lesson("svm")
    figure = app.figure("lesson")
    for index in (3, 1):
        QTest.mouseClick(figure.viewport(), LEFT, pos=figure.dots[index].center().toPoint())
        app.settle()
        assert lesson("svm").steps[index].title in words(app)


@pytest.mark.parametrize(
    ("name", "advice"), [("gp", "Click to place a point"), ("many-columns", "may do better")]
)
def test_a_figure_leaves_advice_to_the_card(app, name, advice):
    app.start_lesson(name)
    scene = app.scene
    assert advice not in look(app.figure()).words
    app.press("Leave")
    app.document.apply(Edit("", lambda _: scene))
    app.window.resize(1920, 1080)
    app.settle()
    assert advice in look(app.figure()).words


def test_narrow_tiles_all_keep_their_share_of_the_variance(app):
    app.start_lesson("kernel-pca", 3)
    app.document.apply(Edit("", lambda s: replace(s, method=replace(s.method, components=10))))
    app.window.resize(1366, 740)
    app.settle()
    assert look(app.figure()).words.count("%)") == 10
