"""Writing a lecture in the window."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QWidget

from kernelviz.files.lessons import LESSONS, lesson, load_lesson
from kernelviz.files.lessons.reading import parse_lesson
from kernelviz.files.lessons.writing import lesson_text
from kernelviz.files.scene_file import dumps
from tests.lectures import LECTURE, written


class Editor:
    def __init__(self, app):
        self.app = app
        self.dialog = app.window.lecturing.dialog

    def find(self, name):
        self.app.settle()
        widgets = self.dialog.findChildren(QWidget)
        (found,) = (w for w in widgets if w.accessibleName() == name and w.isVisible())
        return found

    def press(self, name):
        self.find(name).click()
        self.app.settle()

    def type(self, name, text):
        box = self.find(name)
        box.selectAll()
        QTest.keyClicks(box, text)
        if name.startswith(("Least", "Most")):
            QTest.keyClick(box, Qt.Key.Key_Return)
        self.app.settle()

    def save_as(self, name):
        self.app.path_to_choose = self.app.folder / name
        self.press("Save as…")
        return self.app.path_to_choose


def adding(app):
    app.menu("Add this view as a step")
    return Editor(app)


def test_views_become_steps_that_open_as_they_were(app):
    app.click((3, -3))
    first = app.scene
    editor = adding(app)
    editor.type("Text", r'A "quoted" $\gamma$ of {gamma} <b>')
    app.menu("Kernels layout")
    app.type("model", "rbf gamma", 7)
    second = app.scene
    editor.press("Add this view")
    editor.type("Title", "Narrow")
    editor.press("Up")
    narrow, wide = load_lesson(editor.save_as("mine.toml")).steps
    assert (narrow.title, narrow.panels) == ("Narrow", ("gram", "regions"))
    assert (wide.text, wide.panels) == (
        r'A "quoted" $\gamma$ of {gamma} <b>',
        ("vectors", "regions"),
    )
    assert [dumps(narrow.scene()), dumps(wide.scene())] == [dumps(second), dumps(first)]


def test_a_step_carries_a_table_with_its_gaps(open_app, tmp_path):
    table = tmp_path / "t.csv"
    rows = np.random.default_rng(0).normal(size=(30, 3)).round(2)
    lines = [f"{a},{b},{c},{'yes' if a > 0 else 'no'}" for a, b, c in rows]
    table.write_text("\n".join(["a,b,c,class", *lines, "1,,2,no", "1,2,3,"]))
    app = open_app(table)
    path = adding(app).save_as("table.toml")
    table.unlink()
    assert dumps(load_lesson(path).steps[0].scene()) == dumps(app.scene)


def test_a_goal_and_a_solution_are_set_and_checked(app):
    editor = adding(app)
    editor.press("Add a condition")
    assert "needs a “task”" in editor.dialog.remark.text()
    editor.type("Task", "Make at most one error.")
    editor.type("Most 1", "4")
    assert "met before" in editor.dialog.remark.text()
    editor.type("Most 1", "1")
    assert editor.dialog.remark.text() == "At the start, train_errors = 4."
    app.type("model", "rbf gamma", 0.6)
    editor.press("Use this view")
    assert "does not meet" in editor.dialog.remark.text()
    app.type("model", "rbf gamma", 100)
    editor.press("Use this view")
    assert editor.dialog.remark.text().startswith("At the start")
    app.open(editor.save_as("homework.toml"))
    assert not app.figure("lesson").is_met
    app.press("Show me")
    assert app.figure("lesson").is_met and app.scene.kernel.gamma == 100


def test_a_slip_is_shown_as_it_is_typed_and_is_not_saved(app):
    editor = adding(app)
    editor.type("Text", "{gama}")
    assert "“gamma”" in editor.dialog.remark.text()
    assert not editor.save_as("slip.toml").exists()
    assert "not saved" in app.message and app.window.draft.is_modified


def test_a_deleted_step_comes_back_and_quitting_asks(app):
    editor = adding(app)
    editor.type("Title", "Keep me")
    editor.press("Delete")
    editor.press("Undo")
    assert [step.title for step in app.window.draft.lesson.steps] == ["Keep me"]
    app.answers = ["Cancel"]
    assert not app.window.close()
    assert "lecture" in app.questions[-1]


def test_an_interrupted_lecture_is_there_next_time(app, open_app):
    adding(app).type("Title", "Keep me")
    app.window.interrupt()
    later = open_app()
    later.menu("Edit the lecture")
    assert [step.title for step in later.window.draft.lesson.steps] == ["Keep me"]
    assert later.window.draft.is_modified


@pytest.mark.parametrize("change", ["comment", "elsewhere"])
def test_a_typed_file_is_not_overwritten_unasked(app, tmp_path, change):
    path = written(tmp_path, LECTURE + ("# mine\n" if change == "comment" else ""))
    app.open(path)
    app.menu("Edit the lecture")
    editor = Editor(app)
    editor.type("Title", "Other")
    if change == "elsewhere":
        path.write_text(LECTURE.replace("Arrows", "Theirs"), encoding="utf-8")
    before = path.read_bytes()
    editor.press("Save")
    assert path.read_bytes() == before
    assert "comments" in "".join(app.questions) or "changed" in app.message


@pytest.mark.parametrize("name", LESSONS)
def test_a_lesson_is_written_as_it_was_read(name):
    def described(step):
        return step.texts, step.title, step.goal, step.controls, dict(step.symbols), step.setup

    again = parse_lesson(lesson_text(lesson(name)))
    assert list(map(described, again.steps)) == list(map(described, lesson(name).steps))


def test_latex_without_dollars_is_pointed_out(app):
    editor = adding(app)
    editor.type("Formulas", r"y_n \ge 1")
    assert editor.dialog.remark.text().startswith(r"\ge will be shown as typed")
    editor.type("Formulas", r"$y_n \ge 1$")
    assert editor.dialog.remark.text() == ""


def test_notes_outlast_a_new_title_and_keep_off_a_step_with_the_same_view(app):
    editor = adding(app)
    editor.press("Add this view")
    editor.press("Show")
    app.menu("Pen")
    app.drag((0, 0), (1, 1))
    (stroke,) = app.scene.notes
    editor.type("Title", "Renamed")
    editor.press("Show")
    assert app.scene.notes == (stroke,)
    app.press("Back")
    assert app.scene.notes == ()


def test_the_main_window_presents_the_lecture_while_it_is_being_written(app):
    editor = adding(app)
    editor.type("Text", "{nonsense}")
    app.menu("Presentation mode")
    stage = app.window.stage
    assert not (stage.is_presenting or app.window.menus.actions["Presentation mode"].isChecked())
    editor.type("Text", "Sense")
    app.menu("Presentation mode")
    assert stage.is_presenting and stage.card.step.text == "Sense"
    assert not editor.dialog.isVisible()
    app.menu("Presentation mode")
    assert not stage.is_presenting


def test_quitting_in_a_lesson_says_whose_changes_are_unsaved(app):
    app.add_point()
    app.start_lesson("svm")
    app.answers = ["Cancel"]
    app.window.close()
    assert "which the lesson hides" in app.questions[-1]
