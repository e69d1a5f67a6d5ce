"""Which column is predicted, and which are no data at all."""

import pytest

from kernelviz.cli import main
from tests.small_tables import CODES, NAMES, U, V, csv, lines, saved

SEX = ["f", "f", "m"] * 4
LONG = range(120)
A = [n * 7 % 31 / 8 for n in LONG]
B = [n * 5 % 37 / 4 for n in LONG]
SPREAD = [100 + n * 13 % 40 * 3 for n in LONG]  # 40 whole numbers, each three times


def tabs(*columns):
    return lines(*columns, separator="\t")


LABELS = {
    "the last beats text": (csv(sex=SEX, u=U, v=V, bought=CODES), "bought"),
    "a name beats the last": (csv(species=NAMES, u=U, v=V, sex=SEX), "species"),
    "the most telling name": (csv(group=SEX, label=NAMES, u=U, v=V), "label"),
    "a plural": (csv(Classes=NAMES, u=U, v=V), "Classes"),
    "y beside no x": (csv(y=CODES, u=U, v=V), "y"),
    "x and y are axes": (csv(colour=NAMES, x=U, y=CODES), "colour"),
    "before a flag": (csv(u=U, v=V, sick=NAMES, train=["T", "T", "F"] * 4), "sick"),
    "before a part": (csv(u=U, v=V, sick=NAMES, use=["train", "train", "test"] * 4), "sick"),
    "before an identifier": (csv(u=U, v=V, sick=NAMES, name_id=list("abcdefghijkl")), "sick"),
    "before a date": (csv(u=U, v=V, sick=NAMES, seen=["2024-01-13", "2024-02-14"] * 6), "sick"),
    "before remarks": (csv(u=U, v=V, sick=NAMES, Remarks=SEX), "sick"),
    "before a few words": (csv(u=U, v=V, sick=NAMES, by=["", "", "", "", "A", "B"] * 2), "sick"),
    "before one word": (csv(u=U, v=V, sick=NAMES, state=["checked"] * 12), "sick"),
    "large codes": (csv(u=U, v=V, plot=[200, 350] * 6), "plot"),
    "numbered clusters": (csv(u=A, v=B, k=[n % 30 + 1 for n in LONG]), "k"),
    "many codes named as classes": (csv(u=A, v=B, label=SPREAD), "label"),
    "numbers and a word": (csv(u=U, v=V, grade=[1, 2, 2, "other"] * 3), "grade"),
    "first, with no header": (lines(CODES, U, V), "column 1"),
    "after codes, with no header": (
        lines([842_000 + n * n for n in range(12)], NAMES, U, V),
        "column 2",
    ),
}


@pytest.mark.parametrize("case", LABELS)
def test_the_label(fit, tmp_path, case):
    content, label = LABELS[case]
    assert fit(saved(tmp_path, content))["columns"]["label"] == label


CURVES = {
    "counts": (csv(a=A, b=B, target=[10 + n * 3 for n in LONG]), "a", "target"),
    "repeated counts": (csv(a=A, b=B, target=SPREAD), "a", "target"),
    "a target beats the last": (csv(target=U, v=V, sex=SEX, w=V), "v", "target"),
    "a target beats classes": (csv(target=U, v=V, sex=SEX), "v", "target"),
    "scores in the last": (csv(a=A, b=B, score=SPREAD), "a", "b"),
    "a year in the last": (csv(u=U, v=V, year=[2020, 2021] * 6), "u", "v"),
    "two columns": (csv(u=U, passed=CODES), "u", "passed"),
    "a flag in the last": (csv(u=U, v=V, train=CODES), "u", "v"),
    "calendar parts first": (csv(year=[2020, 2021] * 6, month=range(1, 13), u=U, v=V), "u", "v"),
    "a counter and one more": (csv(t=range(12), v=V), "t", "v"),
}


@pytest.mark.parametrize("case", CURVES)
def test_no_label(fit, tmp_path, case):
    content, x, y = CURVES[case]
    found = fit(saved(tmp_path, content))
    assert found["columns"] == {"x": x, "y": y, "label": None}
    assert "train_rmse" in found


def test_a_curve_says_what_it_left_aside_and_a_classifier_takes_it(fit, tmp_path):
    path = saved(tmp_path, csv(sex=SEX, u=U, v=V, w=V[::-1]))
    only, label = fit(path)["notes"]
    assert "'v' against 'u'" in only and "'sex' could be one" in label
    assert fit(path, "--method", "svm")["columns"]["label"] == "sex"
    assert "notes" not in fit(saved(tmp_path, csv(id=range(12), u=U, v=V)))


def test_a_stray_word_does_not_make_classes_of_a_quantity(fit, capsys, tmp_path):
    found = fit(saved(tmp_path, csv(u=U, v=V, w=[*U[:-1], "about 3"])))
    assert found["columns"]["label"] is None


SHUFFLED = [n * 5 % 12 + 1 for n in range(12)]


@pytest.mark.parametrize(
    ("name", "cells", "reason"),
    [
        ("idnum", SHUFFLED, "an identifier"),
        ("Sample code number", SHUFFLED, "an identifier"),
        ("patient_no", SHUFFLED, "an identifier"),
        ("PassengerId", SHUFFLED, "an identifier"),
        ("train", [1, 1, 0] * 4, "marks the training rows"),
        ("is_train", ["TRUE", "FALSE"] * 6, "marks the training rows"),
    ],
)
def test_bookkeeping_is_not_fitted(fit, tmp_path, name, cells, reason):
    found = fit(saved(tmp_path, csv(**{name: cells}, u=U, v=V, kind=NAMES)))
    assert (found["inputs"], found["left_out"]) == (["u", "v"], {name: reason})


@pytest.mark.parametrize("name", ["lipid", "acid", "train speed", "samples"])
def test_a_measurement_is_not_taken_for_bookkeeping(fit, tmp_path, name):
    found = fit(saved(tmp_path, csv(**{name: SHUFFLED}, u=U, v=V, kind=NAMES)))
    assert found["inputs"] == [name, "u", "v"]


def test_unnamed_sample_codes_are_not_fitted_though_one_repeats(fit, tmp_path):
    codes = [1_000_025 + 917 * n * n for n in (*range(11), 4)]
    found = fit(saved(tmp_path, lines(codes, U, V, [2, 4] * 6)))
    assert (found["inputs"], found["left_out"]) == (
        ["column 2", "column 3"],
        {"column 1": "an identifier"},
    )


@pytest.mark.parametrize(
    "header",
    [
        "sick\tu\tsex\tv\tbed\nd\tc\td\tc\tc\nclass\t\t\t\tmeta\n",
        "sick\tu\tsex\tv\tbed\n0 1\tcontinuous\tf m\tcontinuous\tstring\nc\t\t\tunit=kg\ti\n",
        "cD#sick\tC#u\tD#sex\tv\tmC#bed\n",
    ],
)
def test_orange_declares_the_label_and_what_is_no_input(fit, tmp_path, header):
    found = fit(saved(tmp_path, header + tabs(CODES, U, SEX, V, [3, 3, 7] * 4)))
    assert (found["points"], found["skipped_rows"], found["inputs"]) == (12, 0, ["u", "v"])
    assert (found["columns"]["label"], found["classes"]) == ("sick", {"0": 6, "1": 6})
    assert found["left_out"]["bed"].startswith("declared as")


def test_orange_declares_a_target_however_few_its_values(fit, tmp_path):
    header = "price\tu\tv\tkind\nc\tc\tc\td\nclass\n"
    found = fit(saved(tmp_path, header + tabs(CODES, U, V, NAMES)))
    assert (found["inputs"], found["columns"]["y"]) == (["u", "v"], "price")
    assert "train_rmse" in found


def test_orange_with_a_blank_row_of_flags(fit, tmp_path):
    found = fit(saved(tmp_path, "u\tv\tkind\nc\tc\td\n\t\t\n" + tabs(U, V, NAMES)))
    assert (found["points"], found["skipped_rows"], found["classes"]) == (12, 0, {"p": 6, "q": 6})


def test_units_are_not_taken_for_the_types_of_orange(fit, tmp_path):
    found = fit(saved(tmp_path, "delay\tage\ns\td\n" + tabs(U, V)))
    assert found["columns"] == {"x": "delay", "y": "age", "label": None}


def test_a_label_that_comes_first_is_pointed_to(fit, qapp, capsys, tmp_path):
    path = saved(tmp_path, csv(kind=NAMES, u=U, v=V, w=V[::-1]))
    said = [
        "Fitted only a curve of 'v' against 'u'; --target fits every column.",
        "Took no label, though 'kind' could be one; to classify, name it with --label.",
    ]
    assert fit(path)["notes"] == said
    assert main(["render", str(path), "-o", str(tmp_path / "f.png"), "--size", "300x240"]) == 0
    assert capsys.readouterr().out.splitlines() == said


def test_a_method_with_no_label_says_which_two_columns_it_took(fit, tmp_path):
    (note,) = fit(saved(tmp_path, csv(u=U, v=V, w=V[::-1])), "--method", "pca")["notes"]
    assert note == "Fitted only 'u' and 'v'; --columns all fits every column."
