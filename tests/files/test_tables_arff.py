"""ARFF and KEEL, as their specifications have them."""

import pytest

from kernelviz.errors import InputError
from tests.small_tables import (
    CODES,
    NAMES,
    U,
    V,
    assert_is_the_sample,
    labels_of,
    lines,
    opened,
    saved,
)

INPUTS = "@relation r\n@attribute u numeric\n@ATTRIBUTE\tv\tREAL\n"
HEADER = INPUTS + "@attribute kind {p,q}\n@data\n"
BODY = lines(U, V, NAMES)
ROWS = list(zip(U, V, NAMES, strict=True))

SAME_POINTS = {
    "spaces": HEADER + BODY.replace(",", " "),
    "tabs and commas": HEADER + BODY.replace(",p", "\tp"),
    "comments after rows": HEADER + BODY.replace("q\n", "q % checked, twice\n"),
    "comments in the header": HEADER.replace("}", "} % of leaf").replace("numeric", "numeric %cm")
    + BODY,
    "mixed quotes": HEADER + BODY.replace("p", "'p'").replace("q", '"q"'),
    "sparse": HEADER + "".join(f"{{0 {u}, 1 {v}{',2 q' * (k == 'q')}}}\n" for u, v, k in ROWS),
    "weights of 1": HEADER + BODY.replace("\n", ",{1}\n"),
    "classes on several lines": HEADER.replace("p,q", "\n p,\n q\n") + BODY,
    "no space before the classes": HEADER.replace(" {", "{") + BODY,
    "the class first": "@relation r\n@attribute class {p,q}\n@attribute u real\n@attribute v real\n"
    + "@data\n"
    + lines(NAMES, U, V),
    "the species first": HEADER.replace("r\n", "r\n@attribute species {p,q}\n", 1)
    + lines(NAMES, U, V, NAMES[::-1]),
    "a string last": HEADER.replace("@data", "@attribute label string\n@data").replace(
        "kind", "class"
    )
    + BODY.replace("\n", ",'a, b'\n"),
    "a relational attribute": INPUTS
    + "@attribute bag relational\n@attribute w real\n@end bag\n@attribute kind {p,q}\n@data\n"
    + lines(U, V, ["'1\\n2'"] * 12, NAMES),
}


@pytest.mark.parametrize("form", SAME_POINTS)
def test_same_points(tmp_path, form):
    source = opened(saved(tmp_path, SAME_POINTS[form]))
    assert_is_the_sample(source)
    assert source.notes == ()


@pytest.mark.parametrize(
    ("written", "name"),
    [("NA", "NA"), ("'it\\'s'", "it's"), ("'5% off'", "5% off"), ("'?'", "?"), ("'{a}'", "{a}")],
)
def test_a_declared_class_is_a_class(tmp_path, written, name):
    text = HEADER.replace("p,", f"{written},") + BODY.replace("p", written) + "1,2,?\n"
    source = opened(saved(tmp_path, text))
    assert (labels_of(source), source.skipped_rows) == ([name, "q"] * 6, 1)


def test_what_a_sparse_row_omits_is_zero_or_the_first_class(tmp_path):
    source = opened(saved(tmp_path, HEADER + "{}\n{1 2.5}\n{0 3,2 q}, {2}\n{0 ?}\n1,1,q\n"))
    assert source.scene.problem.rows.tolist() == [[0, 0], [0, 2.5], [3, 0], [1, 1]]
    assert (labels_of(source), source.skipped_rows) == (["p", "p", "q", "q"], 1)


def test_weights_are_ignored_and_that_is_said(fit, tmp_path):
    path = saved(tmp_path, HEADER.replace(" u ", " 'u 1' ") + BODY.replace("q\n", "q,{2}\n"))
    assert_is_the_sample(opened(path))
    found = fit(path)
    assert (found["inputs"], found["notes"]) == (["u 1", "v"], ["Ignored the weights of the rows."])


@pytest.mark.parametrize("name", ["class", "price"])
@pytest.mark.parametrize("values", [CODES, [10 + 3 * n for n in range(12)], U[::-1]])
def test_a_numeric_class_is_a_regression_on_the_rest(tmp_path, name, values):
    text = f"{INPUTS}@attribute {name} numeric\n@data\n{lines(U, V, values)}"
    problem = opened(saved(tmp_path, text)).scene.problem
    assert problem.is_regression
    assert (problem.inputs, problem.targets.tolist()) == (("u", "v"), values)


def test_a_classifier_takes_a_numeric_class_of_few_values(tmp_path):
    text = f"{INPUTS}@attribute k numeric\n@data\n{lines(U, V, CODES)}"
    assert_is_the_sample(opened(saved(tmp_path, text), method="svm"), CODES)


@pytest.mark.parametrize("outputs", ["@outputs kind\n", "@output Kind\n", ""])
def test_keel_names_its_inputs_and_output(tmp_path, outputs):
    names = ["pale green", "red"] * 6
    header = (
        "@relation r\n@attribute u real[0.5, 7.0]\n@attribute w integer [0, 9]\n"
        "@attribute kind {pale green, red}\n@attribute v real [1, 5]\n"
        f"@inputs u, v\n{outputs}@data\n"
    )
    body = lines(U, [n * n % 7 for n in range(12)], names, V, separator=", ")
    source = opened(saved(tmp_path, header + body))
    assert_is_the_sample(source, names)
    assert source.left_out == {"w": "not a declared input"}


@pytest.mark.parametrize(
    ("form", "cell"),
    [
        ("", "2024-07-02T00:00:00"),
        ('"MM/dd/yyyy HH:mm"', '"07/02/2024 00:00"'),
        ("dd/MM/yyyy", "02/07/2024"),
        ("\"yyyyMMdd'T'HH\"", "20240702T00"),
        ("'d MMM yyyy'", "'2 Jul 2024'"),
    ],
)
def test_dates_in_their_declared_form(tmp_path, form, cell):
    text = f"@relation r\n@attribute t date {form}\n@attribute v real\n@data\n{cell},3\n"
    assert opened(saved(tmp_path, text)).scene.points.xy.tolist() == [[2024.5, 3]]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (HEADER + BODY + "1,2,r\n", "line 18 has 'r', which is not among the values"),
        (HEADER + BODY + "1,2\n", "line 18.*2 cells"),
        (HEADER + BODY + "1,2,p,4\n", "line 18.*4 cells"),
        (HEADER + BODY + "1,2,'p\n", "quote opened on line 18"),
        (HEADER + "{0 1,3 2}\n", "line 6 is not pairs"),
        (HEADER + "{0 1,1\n", "line 6 is not pairs"),
        (HEADER + BODY + "x,2,p\n", "line 18: 'x'"),
        (HEADER.replace("numeric", "float"), "line 2"),
        (HEADER.replace("@data", "@inputs u, w\n@data"), "line 5 names 'w'"),
        (INPUTS, "@data"),
    ],
)
def test_refusal_names_the_line(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        opened(saved(tmp_path, text))
