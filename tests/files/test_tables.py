"""Small files, written as people save them, must give the right points or name the cause."""

from datetime import date

import numpy as np
import openpyxl
import pytest

from kernelviz.errors import InputError
from kernelviz.files.report import write_points
from kernelviz.files.tables import (
    Choice,
    SheetNeeded,
    TooManyPoints,
    choose_columns,
    parse_table,
    read_table,
    write_csv,
)
from kernelviz.scene import edits
from kernelviz.scene.points import Points
from kernelviz.scene.scene import Scene
from tests.scenes import table_points

CLEAN = "u,v,kind\n1.5,-2.25,a\n3.5,4,b\n1250.5,6,a\n7,8.5,b\n"
POINTS = [[1.5, -2.25], [3.5, 4], [1250.5, 6], [7, 8.5]]
BODY = CLEAN.partition("\n")[2]
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")
ARFF = "% note\n@relation r\n@attribute 'u' real\n@attribute v real\n@attribute kind {a,b}\n"


def points_of(table, **columns):
    return table_points(table, choose_columns(table, **columns))


@pytest.fixture
def load(tmp_path):
    def load(content, **columns):
        path = tmp_path / "table"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return points_of(read_table(path), **columns)

    return load


SAME_POINTS = {
    "clean": CLEAN,
    "no header": BODY,
    "tabs": CLEAN.replace(",", "\t"),
    "runs of spaces": CLEAN.replace(",", "   "),
    "padded": CLEAN.replace(",", " , "),
    "decimal commas": EUROPEAN,
    "decimal commas and spaces": EUROPEAN.replace(";", " "),
    "thousands points": EUROPEAN.replace("1250", "1.250"),
    "thousands commas": CLEAN.replace("1250.5", '"1,250.5"'),
    "typographic minus": CLEAN.replace("-", "−"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "blank rows": CLEAN.replace("\n", "\r\n,,\r\n\r\n"),
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "titles": "Survey of 2024\nRows,4\n\n" + CLEAN,
    "comments": '# a 5" disc\n' + CLEAN + "#9,9,a\n",
    "commented header": "# u v kind\n" + BODY.replace(",", " "),
    "units": "u,v,kind\n(m),(s),\n" + BODY,
    "footer": CLEAN + "Total,16.25,\nSource: a survey\n",
    "row names": "u,v,kind\n" + "".join(f"{n},{r}\n" for n, r in enumerate(BODY.split(), 1)),
    "pandas header": ",0,1,2\n" + "".join(f"{n},{r}\n" for n, r in enumerate(BODY.split())),
    "repeated names": "u,u,u\n" + BODY,
    "UTF-8 mark": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.encode("utf-16"),
    "ARFF": ARFF + "@data\n" + BODY.replace("a", "'a'") + "%\n",
    "KEEL": ARFF + "@inputs u, v\n@outputs kind\n@data\n" + BODY.replace(",", ", "),
}


@pytest.mark.parametrize("form", SAME_POINTS)
def test_same_points_as_the_clean_file(load, form):
    data = load(SAME_POINTS[form])
    assert data.xy.tolist() == POINTS
    assert (data.class_names, data.labels.tolist()) == (("a", "b"), [0, 1, 0, 1])
    assert data.skipped_rows == 0


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
def test_accents(load, encoding):
    assert load(CLEAN.replace(",b", ",côte").encode(encoding)).class_names == ("a", "côte")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        (bytes(range(128)) * 4, "binary"),
        (b"PK\x03\x04 and no more", "damaged workbook"),
        (CLEAN.replace("3.5", "about 3"), "line 3: 'about 3'"),
        (CLEAN.replace("3.5", "1e200"), "line 3: '1e200'"),
        (CLEAN.replace("3.5,", ""), "line 3"),
        (CLEAN.replace("3.5", "3,5"), "line 3"),
        (CLEAN.replace("4,b", '4,"b'), "quote opened on line 3"),
        (EUROPEAN.replace("3,5", "3.5"), "different decimal mark"),
        ('u,v\n"1,250",2\n"3,500",7\n', "decimal or thousands"),
        ("day,v\n01/02/2024,2\n03/04/2024,7\n", "day/month or month/day"),
        ("0.1 0.2 0.3 0.4 0.5 0.6\n1.5 2.5 3.5 4.5 5.5 6.5\n", "transposed"),
        ("1 1:2 2:3\n1 2:2 1:3\n", "line 2"),
        (CLEAN.replace(",a", ",fox") + "1,2,fox\n" * 5 + "1,2,Fox\n", "line 11: the class 'Fox'"),
        ("x,y,class\n" + "".join(f"1,2,c{n // 2}\n" for n in range(130)), "more than 64"),
    ],
)
def test_refusal_names_the_cause(load, content, cause):
    with pytest.raises(InputError, match=cause) as refusal:
        load(content)
    assert "\n" not in str(refusal.value)


def test_paths_that_cannot_be_read(tmp_path):
    with (tmp_path / "large").open("wb") as file:
        file.truncate(101 * 2**20)
    for name, cause in [("absent", "absent"), ("", "directory"), ("large", "100 MB")]:
        with pytest.raises(InputError, match=cause):
            read_table(tmp_path / name)


def test_missing_values_are_counted(load):
    data = load(CLEAN + "NA,1,a\n1,,b\n1,2,\ninf,1,a\n#N/A,1,a\n")
    assert (data.xy.tolist(), data.skipped_rows) == (POINTS, 5)


def test_numeric_classes(load):
    data = load("1,2,+1\n3,4,1.000000\n5,6,10\n7,8,2\n", label="3")
    assert (data.class_names, data.labels.tolist()) == (("1", "2", "10"), [0, 0, 2, 1])


@pytest.mark.parametrize("day", ["2024-07-02", "2.7.2024", "2 Jul 2024", "2024-07-02T02:00+02:00"])
def test_dates_become_decimal_years(load, day):
    assert load(f"v,day\n3.5,{day}\n").xy.tolist() == [[2024.5, 3.5]]


def test_libsvm_fills_in_zeros(load):
    data = load("+1 1:0.5 2:1.5\n-1 2:2.5 # note\n+1 1:3.5\n")
    assert data.xy.tolist() == [[0.5, 1.5], [0, 2.5], [3.5, 0]]
    assert data.class_names == ("-1", "1")


def test_choosing():
    table = parse_table("id\tu\tv\tage\n1\t.5\t.1\t31\n2\t.7\t.4\t52\n3\t.2\t.9\t31\n", "pasted")
    assert choose_columns(table) == Choice((1, 2), None)
    assert choose_columns(table, task="classification") == Choice((1, 2), 3)
    assert choose_columns(table, x="4", y="U") == Choice((3, 1), None)
    assert choose_columns(parse_table(CLEAN, "pasted"), task="regression") == Choice((0, 1), None)
    with pytest.raises(InputError, match="no column 'w'"):
        choose_columns(table, x="w")


def test_constant_text_is_no_label_but_a_rare_class_is():
    rows = "u,v,site\n" + "".join(f"{n}.5,{n}.25,north\n" for n in range(50_000))
    assert choose_columns(parse_table(rows, "pasted")) == Choice((0, 1), None)
    assert choose_columns(parse_table(rows, "pasted"), task="classification") == Choice((0, 1), 2)
    assert choose_columns(parse_table(rows + "1,2,south\n", "pasted")) == Choice((0, 1), 2)


def test_a_declared_quantity_means_regression():
    head = "@relation r\n@attribute u real\n@attribute n integer [0, 1]\n@attribute t real\n"
    rows = "".join(f"{n * n}.5, {n % 2}, {n}.25\n" for n in range(20))
    table = parse_table(f"{head}@inputs u, n\n@outputs t\n@data\n{rows}", "keel")
    assert choose_columns(table) == Choice((0, 1, 2), None)


def test_workbook(tmp_path):
    book = openpyxl.Workbook()
    for row in [["u", "v"], [1.5, 2.5]]:
        book.active.append(row)
    sheet = book.create_sheet("data")
    for row in [["Title"], [], [None, "day", "v"], [None, date(2024, 7, 2), 1.234]]:
        sheet.append(row)
    book.create_sheet("empty")
    book.save(tmp_path / "book.xlsx")
    with pytest.raises(SheetNeeded, match="--sheet") as needed:
        read_table(tmp_path / "book.xlsx")
    assert needed.value.sheets == ("Sheet", "data")
    assert points_of(read_table(tmp_path / "book.xlsx", "data")).xy.tolist() == [[2024.5, 1.234]]


def test_too_many_points_can_be_sampled():
    table = parse_table("".join(f"{n}.5,1\n" for n in range(100_100)), "pasted")
    choice = Choice((0, 1), None)
    with pytest.raises(TooManyPoints):
        table_points(table, choice)
    first, second = (table_points(table, choice, sample=True).xy for _ in range(2))
    assert len(np.unique(first[:, 0])) == 100_000
    assert np.array_equal(first, second)


def test_rows_with_no_point_do_not_count_against_the_limit():
    table = parse_table("1.5,1\n" * 100_000 + "NA,1\n", "pasted")
    assert len(table_points(table, Choice((0, 1), None)).xy) == 100_000


def test_too_many_points_are_refused_before_the_rest_is_read(tmp_path):
    path = tmp_path / "long.csv"
    path.write_text("1.5,1\n" * 260_000 + '"never reached')
    with pytest.raises(TooManyPoints, match=r"^long\.csv has more than.*random sample"):
        read_table(path, choose=choose_columns)


@pytest.mark.parametrize("held_out", [False, True])
@pytest.mark.parametrize(
    ("method", "classes"),
    [
        ("centroid", ("a", "b")),
        ("centroid", ("0", "1")),
        ("centroid", ("99", "200")),
        ("one_class", ("0", "1")),
        ("pca", ("a", "b")),
        ("gp", ()),
    ],
)
def test_exported_points_read_back(tmp_path, method, classes, held_out):
    n = np.arange(30)
    xy = np.column_stack([n % 4, np.sin(n)])
    points = Points.of(xy, n % 2 * bool(classes), held_out=held_out & (n % 5 == 0))
    columns = ("u", "v", "kind" if classes else "")
    scene = edits.with_data(Scene(), points, classes, columns, "auto")
    write_points(edits.use_text(scene, None, method), tmp_path / "points.csv")
    data = points_of(read_table(tmp_path / "points.csv"))
    assert (data.x_name, data.y_name, data.label_name or "") == columns
    assert np.array_equal(data.xy, xy)
    assert (data.class_names, data.labels.tolist()) == (classes, points.labels.tolist())


def test_written_csv_reads_back(tmp_path):
    names = ["=1+1", "<b>", "a<b", "@x", "-a", "-1", "'=q", "NA", "#c", 'a,"b"', "é"]
    xy = np.random.default_rng(0).normal(size=(len(names), 2))
    path = tmp_path / "out.csv"
    write_csv(path, ["=u", "v", "class"], [(*p, name) for p, name in zip(xy, names, strict=True)])
    data = points_of(read_table(path))
    assert np.array_equal(data.xy, xy)
    assert (data.x_name, [data.class_names[i] for i in data.labels]) == ("=u", names)
    text = path.read_text("utf-8-sig")
    assert ",'=1+1\n" in text and ",-1\n" in text
