"""The three workbook formats, and what a few far or repeated cells may cost."""

import io
import re
import zipfile
from datetime import date, datetime, time
from xml.sax.saxutils import escape

import openpyxl
import pytest
import xlwt

from kernelviz.errors import InputError
from kernelviz.files.tables import SheetNeeded, read_table
from tests.capped import linux_only, read_under_a_cap
from tests.small_tables import opened

# A sheet is a dict from (row, column), counted from 0, to a value.
DATA = {
    (row, column): value
    for row, values in enumerate([("u", "v"), (1.5, 2.5), (2.5, 0.5), (3.5, 4.5)])
    for column, value in enumerate(values)
}
HIDDEN = "lookup"  # the title of a sheet that is written as hidden


def write_xlsx(path, sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, cells in sheets.items():
        sheet = book.create_sheet(title)
        sheet.sheet_state = "hidden" if title == HIDDEN else "visible"
        for (row, column), value in cells.items():
            sheet.cell(row + 1, column + 1, value)
    book.save(path)


def write_xls(path, sheets):
    book = xlwt.Workbook()
    dated = xlwt.easyxf(num_format_str="yyyy-mm-dd hh:mm")
    for title, cells in sheets.items():
        sheet = book.add_sheet(title)
        sheet.visibility = int(title == HIDDEN)
        for (row, column), value in cells.items():
            sheet.write(row, column, value, *([dated] if isinstance(value, date | time) else []))
    book.save(path)


def ods_cell(value, repeats=1):
    start = f'<table:table-cell table:number-columns-repeated="{repeats}"'
    if value is None:
        return f"{start}/>"
    if isinstance(value, str):
        note = "<office:annotation><text:p>a note</text:p></office:annotation>"
        words = escape(value).replace(" ", "<text:s/>")
        content = f'office:value-type="string">{note}<text:p>{words}</text:p>'
    elif isinstance(value, bool):
        content = f'office:value-type="boolean" office:boolean-value="{str(value).lower()}">'
    elif isinstance(value, date):
        content = f'office:value-type="date" office:date-value="{value.isoformat()}">'
    elif isinstance(value, time):
        content = f'office:value-type="time" office:time-value="{value:PT%HH%MM%SS}">'
    else:
        content = f'office:value-type="float" office:value="{value}"><text:p>rounded</text:p>'
    return f"{start} {content}</table:table-cell>"


def ods_row(cells, repeats=1):
    return f'<table:table-row table:number-rows-repeated="{repeats}">{cells}</table:table-row>'


def ods_rows(cells):
    xml = ""
    next_row = 0
    for row in sorted({row for row, _ in cells}):
        if row > next_row:
            xml += ods_row(ods_cell(None, 16384), row - next_row)
        line = ""
        next_column = 0
        for column in sorted(column for at, column in cells if at == row):
            if column > next_column:
                line += ods_cell(None, column - next_column)
            line += ods_cell(cells[row, column])
            next_column = column + 1
        xml += ods_row(line)
        next_row = row + 1
    return xml


def write_ods(path, sheets):
    """A sheet may also be given as the XML of its rows."""
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text", "style")
    )
    tables = "".join(
        f'<table:table table:name="{title}" table:style-name="{title}">'
        f"{rows if isinstance(rows, str) else ods_rows(rows)}</table:table>"
        for title, rows in sheets.items()
    )
    body = (
        f'<office:automatic-styles><style:style style:name="{HIDDEN}">'
        '<style:table-properties table:display="false"/></style:style></office:automatic-styles>'
    )
    body += f"<office:body><office:spreadsheet>{tables}</office:spreadsheet></office:body>"
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml", f"<office:document-content {spaces}>{body}</office:document-content>"
        )


WRITERS = {"xlsx": write_xlsx, "xls": write_xls, "ods": write_ods}
LAST_CELL = {"xlsx": (1048575, 16383), "xls": (65535, 255), "ods": (1048575, 16383)}


def written(tmp_path, kind, sheets):
    WRITERS[kind](tmp_path / f"book.{kind}", sheets)
    return tmp_path / f"book.{kind}"


def texts(table):
    return {column.name: column.cells.tolist() for column in table.columns}


@pytest.mark.parametrize("kind", WRITERS)
def test_each_format_gives_the_same_cells(tmp_path, kind):
    rows = {
        2: ("when", "size", "ok", "name"),
        3: (date(2024, 7, 2), 0.1, True, "a & b"),
        5: (datetime(2024, 7, 3, 6, 30), 2, False, "猫"),
        6: (date(2024, 7, 4), -1e-09, True),
    }
    cells = {(row, 1 + i): value for row, values in rows.items() for i, value in enumerate(values)}
    path = written(tmp_path, kind, {"other": DATA, "empty": {}, "data": cells})
    with pytest.raises(SheetNeeded) as needed:
        read_table(path)
    assert needed.value.sheets == ("other", "data")
    table = read_table(path, "data")
    assert texts(table) == {
        "when": ["2024-07-02", "2024-07-03 06:30:00", "2024-07-04"],
        "size": ["0.1", "2", "-1e-09"],
        "ok": ["True", "False", "True"],
        "name": ["a & b", "猫", ""],
    }
    assert table.lines.tolist() == [4, 6, 7]


@pytest.mark.parametrize("kind", WRITERS)
def test_the_only_sheet_of_data_needs_no_name(tmp_path, kind):
    prose = {(0, 0): "Collected by post", (1, 0): "Version", (1, 1): 2}
    path = written(tmp_path, kind, {"Read me": DATA, "Cover": prose, "S1": DATA, HIDDEN: DATA})
    table = read_table(path)
    assert table.sheet == "S1" and "not 'Read me', 'Cover', 'lookup'" in table.notes[0]
    assert read_table(path, HIDDEN).notes == ()


def test_a_sheet_with_a_fault_is_not_passed_over(tmp_path):
    turned = {(row, column): row + column / 4 for row in range(2) for column in range(9)}
    with pytest.raises(SheetNeeded):
        read_table(written(tmp_path, "xlsx", {"one": turned, "two": DATA}))


@pytest.mark.parametrize("kind", WRITERS)
def test_clock_times(tmp_path, kind):
    times = {(1, 0): time(9, 30), (2, 0): time(9, 45, 36), (3, 0): time(18)}
    scene = opened(written(tmp_path, kind, {"data": DATA | times})).scene
    assert scene.points.xy[:, 0].tolist() == [9.5, 9.76, 18]


@pytest.mark.parametrize("kind", WRITERS)
def test_a_workbook_cut_short_is_one_sentence(tmp_path, kind):
    path = written(tmp_path, kind, {"data": DATA})
    path.write_bytes(path.read_bytes()[:600])
    with pytest.raises(InputError, match="damaged workbook"):
        read_table(path)


def test_repeated_cells_and_rows_of_an_ods_are_unfolded(tmp_path):
    rows = ods_rows(DATA) + ods_row(ods_cell(7.5, 2), 3) + ods_row(ods_cell(None, 16384), 10**6)
    table = read_table(written(tmp_path, "ods", {"data": rows}))
    assert texts(table)["v"] == ["2.5", "0.5", "4.5", "7.5", "7.5", "7.5"]


def test_a_far_cell_with_a_style_but_no_value_does_not_count(tmp_path):
    book = openpyxl.load_workbook(written(tmp_path, "xlsx", {"data": DATA}))
    book.active["XFD1048576"].number_format = "0.00"
    book.save(tmp_path / "book.xlsx")
    assert read_table(tmp_path / "book.xlsx").rows == 3


@linux_only
@pytest.mark.parametrize(
    ("kind", "cell", "words"),
    [
        ("xlsx", (5999, 16383), "column XFD and row 6,000"),
        ("xls", (65535, 255), "column IV and row 65,536"),
        ("ods", (5999, 16383), "column XFD and row 6,000"),
    ],
)
def test_a_stray_far_cell_is_refused_and_pointed_to(tmp_path, kind, cell, words):
    assert words in read_under_a_cap(written(tmp_path, kind, {"data": DATA | {cell: "x"}}))


@linux_only
@pytest.mark.parametrize("kind", WRITERS)
def test_unused_huge_sheets_cost_nothing(tmp_path, kind):
    unused = {f"unused {n}": {(0, 0): 1, LAST_CELL[kind]: 2} for n in range(6)}
    assert read_under_a_cap(written(tmp_path, kind, unused | {"data": DATA})) == "3 rows"


@linux_only
def test_a_billion_repeated_cells_matter_only_on_the_chosen_sheet(tmp_path):
    flood = ods_row(ods_cell(1.5, 1024), 10**6)
    assert read_under_a_cap(written(tmp_path, "ods", {"flood": flood, "data": DATA})) == "3 rows"
    assert "repeated" in read_under_a_cap(written(tmp_path, "ods", {"data": flood}))


@linux_only
def test_a_far_cell_that_gives_no_place_of_its_own_is_found_too(tmp_path):
    path = written(tmp_path, "xlsx", {"data": DATA})
    far = b'<row r="900000">' + b"<c/>" * 9000 + b"<c><v>1</v></c></row></sheetData>"
    with zipfile.ZipFile(io.BytesIO(path.read_bytes())) as old, zipfile.ZipFile(path, "w") as new:
        for name in old.namelist():
            new.writestr(name, re.sub(b"</sheetData>", far, old.read(name)))
    assert "row 900,000" in read_under_a_cap(path)


@linux_only
def test_a_long_text_that_is_stored_once_for_many_cells(tmp_path):
    text = "x" * 20_000
    repeated = ods_row(ods_cell(1.5, 2) + ods_cell(text, 10), 2001)
    path = written(tmp_path, "ods", {"data": repeated})
    assert "characters" in read_under_a_cap(path, megabytes=700)

    path = written(tmp_path, "xlsx", {"data": DATA})
    rows = b'<row><c><v>1</v></c><c t="s"><v>0</v></c></row>' * 20_100 + b"</sheetData>"
    with zipfile.ZipFile(io.BytesIO(path.read_bytes())) as old, zipfile.ZipFile(path, "w") as new:
        for name in set(old.namelist()) - {"xl/sharedStrings.xml"}:
            new.writestr(name, re.sub(b"</sheetData>", rows, old.read(name)))
        new.writestr("xl/sharedStrings.xml", f"<sst><si><t>{text}</t></si></sst>")
    assert "characters" in read_under_a_cap(path)
