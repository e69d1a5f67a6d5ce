"""Users' lesson files: what they make, and how each slip in them is named."""

from pathlib import Path

import numpy as np
import pytest

from kernelviz.analysis.goals import Condition, is_met, nearness
from kernelviz.analysis.measures import MEASURES
from kernelviz.analysis.prose import Maths, Symbol, pieces, spoken
from kernelviz.app.lecture.checking import StepCheck
from kernelviz.errors import InputError
from kernelviz.files.lessons import LESSONS, lesson, load_lesson
from kernelviz.files.lessons.reading import require_sound
from kernelviz.files.lessons.vocabulary import COLOURS, CONTROLS, OBJECTS, PANELS
from kernelviz.panels.registry import FIGURES
from tests.lectures import HEAD, LECTURE, written


@pytest.mark.parametrize("name", LESSONS)
def test_the_built_in_lessons_pass_the_checks_that_users_files_get(name):
    require_sound(lesson(name))


def test_a_lesson_can_show_every_figure():
    assert set(PANELS) == set(FIGURES)


def test_a_step_carries_its_own_points_and_classes(tmp_path):
    scene = load_lesson(written(tmp_path)).steps[1].scene()
    assert [category.name for category in scene.classes] == ["cat", "dog"]
    assert scene.points.labels.tolist() == [0, 0, 1, 1]
    np.testing.assert_array_equal(scene.points.xy, [[-1, 0], [-2, 1], [1, 0], [2, -1]])
    assert scene.view.left < -2 and scene.view.right > 2


def test_a_file_saved_on_windows_reads_the_same(tmp_path):
    path = written(tmp_path)
    clean = load_lesson(path)
    path.write_bytes(LECTURE.replace("\n", "\r\n").encode("utf-8-sig"))
    assert [step.texts for step in load_lesson(path).steps] == [s.texts for s in clean.steps]


@pytest.mark.parametrize(
    ("slip", "words"),
    [
        ('txet = "a"', ["“txet”", "Did you mean “text”"]),
        ("text = 3", ["“text” must be text"]),
        ('panels = "gram"', ["“panels” must be a [list]"]),
        ('panels = ["grams"]', ["“panels”", "“gram”"]),
        ("panels = []", ["“panels”", "from 1 to 3"]),
        ('controls = ["gama"]', ["“controls”", "“gamma”"]),
        ('touch = "prob"', ["“touch”", "“probe”"]),
        ('task = "a"\ngoal = { train_error = 0 }', ["“goal”", "“train_errors”"]),
        ('task = "a"\ngoal = { points = [3, 1] }', ["“goal”", "least points"]),
        ('task = "a"\ngoal = { points = [3] }', ["“goal.points”"]),
        ('task = "a"\ngoal = { points = "many" }', ["“goal”", "points is a number"]),
        ('task = "a"\ngoal = { kernel = "RBF" }', ["“goal”", "rbf"]),
        ("goal = { points = 3 }", ["needs a “task”"]),
        ('text = "{cosin}"', ["“text”", "“cosine”"]),
        (r"formulas = ['$\frac{a$']", ["“formulas[0]”", "cannot be typeset"]),
        (r"hint = '$\gama$'", ["“hint”", r"\gama"]),
        (r'text = "$\frac{a}{b}$"', ["“text”", "single quotes"]),
        (r'text = "$\theta$"', ["“text”", "single quotes"]),
        (r"text = '$\href{a}{b}$'", ["only maths"]),
        (r"text = '$\newcommand{\a}{\a\a}\a$'", ["only maths"]),
        ('scene = { kernel = "rbf(gama=1)" }', ["“scene”", "“kernel”"]),
        ("scene = { kernel = \"__import__('os')\" }", ["“scene”", "“kernel”"]),
        ('scene = { kernal = "rbf" }', ["“scene”", "“kernal”"]),
        ("scene = { options = { bump = true } }", ["“options.bump”"]),
        ('scene = { example = "../secret.csv" }', ["“example”", "no example"]),
        ("scene = { size = 1000000000 }", ["“size”"]),
        ("scene = { points = [[1, 2], [3]] }", ["“points[1]”"]),
        ("scene = { points = [[1, nan]] }", ["“points[0]”"]),
        ("solution = { probe = 3 }", ["“solution”", "“probe”"]),
        ('text = "$z$"\nsymbols = { z = { colour = "teal" } }', ["“symbols.z”", "colour"]),
    ],
)
def test_a_slip_is_named_with_its_step_and_key(tmp_path, slip, words):
    with pytest.raises(InputError) as refusal:
        load_lesson(written(tmp_path, f"{HEAD}[[steps]]\n[[steps]]\n{slip}\n"))
    for expected in ["week3.toml", "Step 2", *words]:
        assert expected in str(refusal.value)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("[project]\nname = 'a'", "format = "),
        (HEAD.replace("version = 1", "version = 2"), "newer kernelviz"),
        (HEAD, "from 1 to 200"),
        (HEAD + "[[steps]]\n" * 201, "not 201"),
        (HEAD + '[[steps]]\ntext = "a', "not valid TOML"),
        (HEAD + '[[steps]]\ntext = "$\\gamma$"', "single quotes"),
    ],
)
def test_a_file_that_is_no_lesson_is_refused_with_the_cause(tmp_path, text, words):
    with pytest.raises(InputError, match=words):
        load_lesson(written(tmp_path, text))


def test_text_is_plain_but_for_maths_and_measures():
    text = r"<b>$5 or $6</b>, {1, 2}, \$x\$ and {x1}·{y1}"
    assert spoken(text, {"x1": 100, "y1": -0.5}) == "<b>$5 or $6</b>, {1, 2}, $x$ and 100·(−0.5)"


def test_the_longest_symbol_wins_and_none_is_found_inside_a_word():
    x, x_n = Symbol("a place"), Symbol("a point")
    (maths,) = pieces(r"$\exp(x - x_n) < \mathrm{max}$", (("x", x), ("x_n", x_n)))
    assert isinstance(maths, Maths)
    assert maths.symbols == (x, x_n)
    assert "<" not in maths.latex


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        (r"Lower $\gamma$ until $\|w\| < K_{12}$.", "Lower γ until ‖w‖<K₁₂."),
        (r"$\frac{x+1}{\sqrt{2}} + x_n^2$", "(x+1)/(√2)+x_n^2"),
        (r"$\log\, p(t)$", "log p(t)"),
        (r"$\begin{pmatrix}1&2\\3&\sqrt[3]{x}\end{pmatrix}$", "(1, 2; 3, x^(1/3))"),
    ],
)
def test_results_and_screen_readers_get_maths_without_latex(text, plain):
    assert spoken(text, {}) == plain


def test_the_meter_rises_towards_the_goal_and_only_success_fills_it():
    goal = (Condition("errors", (0, 0)), Condition("kernel", "rbf"))
    start = {"errors": 8, "kernel": "rbf"}
    readings = [nearness(goal, {**start, "errors": n}, start) for n in (16, 8, 4, 1e-9, 0)]
    assert readings == pytest.approx([1 / 16, 1 / 4, 1 / 2, 0.95, 1])
    assert not is_met(goal, {"errors": 0, "kernel": "poly"})
    assert not is_met(goal, {"errors": None, "kernel": "rbf"})


def test_the_meter_falls_the_further_a_slider_overshoots():
    goal = (Condition("height", (0, 2)), Condition("miss", (0, 0.5)))
    start = {"height": 8, "miss": 0.1}
    readings = [nearness(goal, {"height": 1, "miss": miss}, start) for miss in (0.5, 0.75, 1.5)]
    assert readings == pytest.approx([1, 1 / 2, 1 / 16])
    assert nearness(goal, {"height": 8, "miss": 0.6}, start) < nearness(goal, start, start)


def test_the_manual_has_a_sound_example_and_names_the_whole_vocabulary(tmp_path):
    page = (Path(__file__).parents[2] / "docs" / "lesson-files.md").read_text(encoding="utf-8")
    example = page.split("```toml\n")[1].split("```")[0]
    (step,) = load_lesson(written(tmp_path, example)).steps
    assert (
        StepCheck(step).final()
        == "At the start, support_vectors = 4; points = 4. The solution meets the goal."
    )
    for name in (*MEASURES, *CONTROLS, *OBJECTS, *COLOURS):
        assert f"`{name}`" in page


def test_a_lecture_that_was_saved_in_version_1_opens_whole():
    steps = load_lesson(Path(__file__).with_name("lesson-version-1.toml")).steps
    assert [len(step.scene().points) for step in steps] == [40, 120, 120, 240, 240, 20]
    assert (steps[3].panels, str(steps[3].scene().kernel)) == (("gram", "regions"), "rbf(gamma=6)")
    assert steps[5].goal == (Condition("train_rmse", (-np.inf, 0.1)),)
