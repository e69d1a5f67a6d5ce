"""A lesson as a PDF with a page for each step, as a web page, and one step at a time."""

from html.parser import HTMLParser

import numpy as np
import pypdfium2
import pytest

from kernelviz.cli import main
from tests import lectures
from tests.seen.page import Page
from tests.seen.test_motion import pdf_frames, pdf_texts

MARKUP = '"><script>alert(1)</script> & <b>'


@pytest.fixture
def handout(tmp_path):
    def written(name, *flags, text=lectures.LECTURE):
        lecture = lectures.written(tmp_path, text)
        assert main(["render", str(lecture), "-o", str(tmp_path / name), *flags]) == 0
        return tmp_path / name

    return written


def test_each_page_has_its_step_s_card_and_figures(handout):
    path = handout("f.pdf", "--step", "all", "--dpi", "96")
    arrows, margin, wider = pdf_texts(path)
    assert "It costs $5 or $6." in arrows and "45.0" in arrows and "Make a right angle." in arrows
    assert "Turn it left" not in arrows and "orthogonal" not in arrows  # the hint and the answer
    assert "2 of 3" in margin and "cat" in margin and "svm(C=0.01) · linear" in margin
    assert "Eigenvalues" in wider and "rbf(gamma=8) · training errors" in wider
    with pypdfium2.PdfDocument(path) as pdf:
        assert pdf.get_metadata_value("Title") == "Week 3"
    red, _, blue = pdf_frames(path)[1][100:600, 500:1200].astype(int).T
    assert np.mean(blue > red + 10) > 0.3 and np.mean(red > blue + 10) > 0.3  # the two regions


def test_with_solutions_each_task_is_done_and_has_its_answer(handout):
    arrows, _, wider = pdf_texts(handout("f.pdf", "--step", "all", "--dpi", "96", "--solutions"))
    assert "90.0" in arrows and "45.0" not in arrows and "orthogonal" in arrows
    assert "Turn it left" not in arrows and "Reset" not in arrows
    assert "rbf(gamma=8)" in wider  # which has no task


@pytest.mark.parametrize(
    ("flags", "model"), [([], "svm(C=0.3)"), (["--method", "svm(C=7)"], "svm(C=7)")]
)
def test_one_figure_can_be_of_the_solution(tmp_path, flags, model):
    path = tmp_path / "f.svg"
    words = ["render", "lesson:slack", "-o", str(path), "--step", "2", "--solutions"]
    assert main([*words, *flags]) == 0
    assert f"{model} · linear" in Page(path.read_bytes()).words


def test_one_step_is_its_figure_alone_or_with_its_card(handout):
    alone = Page(handout("f.svg", "--step", "2", "--method", "svm(C=7)").read_bytes())
    assert "svm(C=7) · linear" in alone.words and "halfway" not in alone.words
    whole = Page(handout("f.svg", "--step", "2", "--panel", "lesson").read_bytes())
    assert "svm(C=0.01) · linear" in whole.words and "The boundary lies halfway." in whole.words
    assert whole.marker_at(whole.plot.pixels((2, -1))).colour == whole.key("dog").fill


def test_the_canvas_is_wider_than_an_explanation_before_it(handout):
    text = lectures.HEAD + '[[steps]]\npanels = ["explain", "regions"]\n'
    text += 'scene = { example = "moons" }\n'
    (page,) = pdf_frames(handout("f.pdf", "--step", "all", "--dpi", "96", text=text))
    red, _, blue = page[600].astype(int).T  # a row under the explanation's last line
    assert np.ptp(np.flatnonzero(abs(red - blue) > 10)) > 350


def test_a_step_can_be_swept(handout):
    texts = pdf_texts(handout("f.pdf", "--step", "2", "--sweep", "C=1:4", "--frames", "3"))
    assert all(f"svm(C={C}) · linear" in text for C, text in zip((1, 2, 4), texts, strict=True))


def test_a_step_with_no_model_says_so_on_its_page(handout):
    text = lectures.HEAD + '[[steps]]\ntext = "Begin."\nscene = { points = [] }\n'
    assert "No points yet" in pdf_texts(handout("f.pdf", "--step", "all", text=text))[0]


def test_a_lesson_s_words_stay_text_in_its_web_page(handout):
    text = lectures.LECTURE.replace('"The boundary lies halfway."', f"'{MARKUP}'")
    tags = []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append((tag, dict(attributes)))
    parser.feed(handout("f.html", "--dpi", "48", text=text).read_text("utf-8"))
    images = [attributes for tag, attributes in tags if tag == "img"]
    assert [image["data-label"] for image in images] == [f"Step {n} of 3" for n in (1, 2, 3)]
    assert MARKUP in images[1]["alt"] and "45.0°" in images[0]["alt"]
    assert [tag for tag, _ in tags if tag in ("script", "b")] == ["script"]


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("lesson:svm -o f.png --step all", "as PDF or HTML"),
        ("lesson:svm -o f.pdf --step all --sweep C", "with no sweep"),
        ("lesson:svm -o f.png --step 0", "There is no step 0"),
        ("lesson:svm -o f.png --step 99", "There is no step 99"),
        ("lesson:svm -o f.png --step last", "a whole number or “all”"),
        ("lesson:svm -o f.pdf --step all --size 400x300", "at least 800x450"),
        ("example:moons -o f.png --step 2", "Only a lesson has steps"),
        ("example:moons -o f.png --solutions", "Only a lesson has solutions"),
    ],
)
def test_what_is_no_step_is_refused(tmp_path, monkeypatch, capsys, flags, words):
    monkeypatch.chdir(tmp_path)
    assert main(["render", *flags.split()]) == 2
    assert words in capsys.readouterr().err and not any(tmp_path.iterdir())
