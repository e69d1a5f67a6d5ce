"""The figures of a lesson use its cards' words."""

from kernelviz.cli import main
from tests.seen.page import Page


def words_of(folder, name, *flags):
    path = folder / "figure.svg"
    assert main(["render", f"lesson:{name}", "-o", str(path), *flags]) == 0
    return Page(path.read_bytes()).words


def test_compared_models_are_headed_in_words(tmp_path):
    words = words_of(tmp_path, "perceptron", "--step", "3", "--no-caption")
    assert "Support vector machine" in words and "0 of 12 misclassified" in words
    assert "svm(" not in words and "training" not in words


def test_the_legend_calls_the_curve_what_the_card_does(tmp_path):
    assert "prediction f(x)" in words_of(tmp_path, "dual", "--step", "5", "--panel", "regions")
