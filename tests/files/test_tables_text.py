"""Delimited text as courses and labs hand it out: its quotes, headers and encodings."""

import locale

import pytest

from kernelviz.errors import InputError
from kernelviz.files.tables import parse_table, read_table, write_csv
from tests.small_tables import (
    CODES,
    NAMES,
    U,
    V,
    assert_is_the_sample,
    csv,
    labels_of,
    lines,
    opened,
    saved,
)

BODY = lines(U, V, NAMES)


def names_of(table):
    return [column.name for column in table.columns]


def each(form, cells):
    return [form.format(cell) for cell in cells]


def test_runs_of_tabs_that_only_align_the_cells(tmp_path):
    ragged = [f"{u}\t" if n % 5 == 0 else u for n, u in enumerate(U)]
    assert_is_the_sample(opened(saved(tmp_path, lines(ragged, V, NAMES, separator="\t"))))


def test_two_tabs_around_a_gap_are_still_a_gap(tmp_path):
    source = opened(saved(tmp_path, lines(U, ["", *V[1:]], NAMES, separator="\t")))
    assert (source.skipped_rows, source.scene.problem.rows[0].tolist()) == (1, [U[1], V[1]])


@pytest.mark.parametrize("names", [[-1, 1] * 6, ["a, b", "c"] * 6])
def test_single_quotes(tmp_path, names):
    path = saved(tmp_path, csv(u=U, v=V, kind=each("'{}'", names)))
    assert_is_the_sample(opened(path), names)


def test_single_quotes_around_every_cell(tmp_path):
    body = lines(*(each("'{}'", cells) for cells in (U, V, NAMES)), separator=";")
    assert_is_the_sample(opened(saved(tmp_path, "'u';'v';'kind'\n" + body)))


@pytest.mark.parametrize("names", [["'70s", "'80s"] * 6, ["'a'", "'b'"] * 6, ["NA", "it's"] * 6])
def test_apostrophes_that_are_no_quotes_read_back(tmp_path, names):
    write_csv(tmp_path / "t.csv", ["u", "v", "kind"], zip(U, V, names, strict=True))
    assert_is_the_sample(opened(tmp_path / "t.csv"), names)


def test_na_is_a_class_where_only_text_is_quoted(tmp_path):
    regions = ["NA", "EU"] * 6
    text = csv(u=U, v=V, region=each('"{}"', regions))
    assert_is_the_sample(opened(saved(tmp_path, text)), regions)
    assert opened(saved(tmp_path, text + '1,2,NA\n"NA",2,"EU"\n')).skipped_rows == 2


def test_na_is_a_gap_where_every_cell_is_quoted(tmp_path):
    text = lines(*(each('"{}"', cells) for cells in (U, V, ["NA", *NAMES[1:]])))
    source = opened(saved(tmp_path, text))
    assert (source.skipped_rows, set(labels_of(source))) == (1, {"p", "q"})


@pytest.mark.parametrize(
    ("top", "names", "note"),
    [
        ("date,amount\n,kg\n", ["date", "amount"], "Skipped line 2 "),
        ("date,amount\n-,-\n", ["date", "amount"], "Skipped line 2 "),
        ("date,amount\nday,kg\n", ["date", "amount"], "Skipped line 2 "),
        ("Details,Values\ndate,amount\n", ["date", "amount"], "Skipped line 1 "),
        ("Details,\ndate,amount\n[ISO],[m/s]\n", ["date", "amount"], "Skipped lines 1, 3 "),
    ],
)
def test_a_header_of_several_rows(fit, tmp_path, top, names, note):
    days = [f"2023-05-{day}" for day in range(13, 25)]
    found = fit(saved(tmp_path, top + lines(days, V)))
    assert [found["columns"]["x"], found["columns"]["y"]] == names
    assert (found["points"], found["skipped_rows"]) == (12, 0)
    assert found["notes"][0].startswith(note)


@pytest.mark.parametrize(
    ("top", "first"),
    [
        ("% fat,v,kind\n", "% fat"),
        ("%fat,v,kind\n", "%fat"),
        ("# of rooms,v,kind\n", "# of rooms"),
        ("# From a survey\n# of rooms,v,kind\n", "# of rooms"),
        ("#,v,kind\n", "#"),
        ("# age,v,kind\n", "age"),
        ("% From a survey\n% age,v,kind\n", "age"),
    ],
)
def test_a_comment_mark_may_be_part_of_a_name(top, first):
    table = parse_table(top + BODY, "pasted")
    assert (names_of(table), table.rows) == ([first, "v", "kind"], 12)


@pytest.mark.parametrize(
    "top", ["", "class,u,v\n", "# Two runs\n# in May\nclass,u,v\n", "Runs\nclass,u,v\n"]
)
@pytest.mark.parametrize("names", [["#1", "#2"] * 6, ["#1", "none"] * 6])
def test_classes_that_start_as_comments_do(tmp_path, top, names):
    assert_is_the_sample(opened(saved(tmp_path, top + lines(names, U, V))), names)


@pytest.mark.parametrize("slip", ["d’Or cru", "d'Or  cru"])
def test_a_class_that_differs_only_in_typography_is_refused(tmp_path, slip):
    with pytest.raises(InputError, match=r"line 13.*a slip"):
        opened(saved(tmp_path, csv(u=U, v=V, wine=["b"] * 5 + ["d'Or cru"] * 6 + [slip])))


def test_every_line_that_is_skipped_is_named():
    table = parse_table(f"Survey\n\nu,v,kind\n{BODY}#9,9,p\n1,2,q\nTotal,7,\nBy post\n", "pasted")
    assert (table.rows, table.notes) == (13, ("Skipped lines 1, 16, 18–19 as not data.",))


def test_the_user_can_name_the_header_and_the_separator():
    text = "left,right,both\nu,v,kind\n" + BODY
    for line, first in ((None, "u"), (1, "left"), (0, "column 1")):
        table = parse_table(text, "pasted", header_line=line)
        assert (names_of(table)[0], table.rows) == (first, 12)
    numbered = "0,1,2\n" + lines(U, V, U)
    assert parse_table(numbered, "pasted").rows == 12
    assert parse_table(numbered, "pasted", header_line=0).rows == 13
    assert names_of(parse_table("7,9,8\n" + lines(U, V, CODES), "pasted", header_line=1))[0] == "7"
    assert len(parse_table("1,5 2,5\n3,5 4,5\n", "pasted", separator=",").columns) == 3


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("cp1251", ["рост", "вес", "вид", "ёж", "уж"]),
        ("gbk", ["高度", "重量", "品种", "猫", "狗"]),
        ("shift_jis", ["高さ", "重さ", "品目", "うし", "うま"]),
    ],
)
def test_a_code_page_is_assumed_and_said_and_can_be_named(fit, tmp_path, encoding, words):
    x, y, label, *classes = words
    path = saved(tmp_path, csv(**{x: U, y: V, label: classes * 6}).encode(encoding))
    assumed = fit(path)
    assert "Windows-1252" in assumed["notes"][0] and list(assumed["classes"].values()) == [6, 6]
    named = fit(path, "--encoding", encoding)
    assert named["columns"] == {"x": x, "y": y, "label": label}
    assert set(named["classes"]) == set(classes) and "notes" not in named


def test_the_code_page_is_the_systems(monkeypatch, tmp_path):
    monkeypatch.setattr(locale, "getencoding", lambda: "cp1251")
    table = read_table(saved(tmp_path, csv(рост=U, вес=V).encode("cp1251")))
    assert (names_of(table), table.encoding) == (["рост", "вес"], "Windows-1251")


@pytest.mark.parametrize(("encoding", "assumed"), [("utf-8", None), ("cp1252", "Windows-1252")])
def test_the_only_accent_is_on_the_last_line(tmp_path, encoding, assumed):
    table = read_table(saved(tmp_path, (BODY * 2000 + "1,2,é\n").encode(encoding)))
    assert (table.columns[2].cells[-1], table.encoding) == ("é", assumed)


def test_ascii_needs_no_note(tmp_path):
    assert read_table(saved(tmp_path, csv(length=U, width=V, species=NAMES))).notes == ()


@pytest.mark.parametrize(
    ("encoding", "cause"),
    [
        ("utf-8", "line 13 is not text in"),
        ("klingon", "not an encoding"),
        ("zip", "not an encoding"),
    ],
)
def test_a_wrong_encoding_is_refused(tmp_path, encoding, cause):
    with pytest.raises(InputError, match=cause):
        read_table(saved(tmp_path, (BODY + "1,2,é\n").encode("cp1252")), encoding=encoding)


def test_a_feature_that_a_libsvm_test_file_never_mentions_is_zero(fit, tmp_path):
    train = saved(tmp_path, "0 1:1 2:0\n0 1:2\n1 1:1 2:5\n1 1:2 2:5\n", "train")
    found = fit(train, "--test", saved(tmp_path, "0 1:1.5\n1 1:1.5\n0 1:1\n", "test"))
    assert (found["test_points"], found["test_errors"]) == (3, 1)
