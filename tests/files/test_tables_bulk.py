"""Lines that are split in bulk give what they give one by one."""

import random

import pytest

from kernelviz.errors import InputError
from kernelviz.files.tables import bulk, parse_table
from kernelviz.files.tables.converting import as_numbers

ODD_LINES = [
    *["", " ", ",,", "1,2", "1,2,p,4", "1,2,p,", ",2,p", "NA,?,", " 1 , 2 , p ", "1,2,\u00a0p"],
    *[
        '1,2,"p,q"',
        '1, 2, "p"',
        '"1","2","p""q"',
        '1,2,"p',
        '1,2,"p\nq"',
        '1,2,5" disc',
        '1,2,"NA"',
    ],
    *["1,2,'p'", "1,2,'?'", "1,2,'p", "1,2,p % q", "{0 1}", "1,2,a name of over fifteen bytes"],
    *["#1,2,p", ' "% a",2,p', "// 1,2,p", "---,---,---", "Total,1,", "By post,,", "1\u00a0000,2,p"],
]
ARFF = "@relation r\n@attribute u real\n@attribute v real\n@attribute k string\n@data\n"


def outcome(text):
    try:
        table = parse_table(text, "t")
    except InputError as error:
        return str(error)
    return [list(column) for column in table.columns], table.lines.tolist(), table.notes


@pytest.mark.parametrize(
    ("top", "separator"), [("u,v,k\n", ","), ("", "\t"), ("", " "), ("", "|"), (ARFF, ",")]
)
def test_odd_lines_anywhere(monkeypatch, top, separator):
    monkeypatch.setattr("kernelviz.files.tables.grid.ENOUGH_ROWS", 10)
    monkeypatch.setattr(bulk, "BLOCK_CELLS", 45)  # 31 lines at a time
    chance = random.Random(0)
    for odd in ODD_LINES:
        for place in (30, 40, chance.randrange(15, 70), 70):  # with the ends of a batch and file
            lines = [f"{n}.5,{n % 7},p" for n in range(70)]
            lines.insert(place, odd)
            text = (top + "\n".join(lines)).replace(",", separator) + "\n" * chance.choice([0, 25])
            found = outcome(text)
            with monkeypatch.context() as patch:
                patch.setattr(bulk, "_split", lambda *_: None)
                assert found == outcome(text), (odd, place)


@pytest.mark.parametrize(
    ("cell", "value"), [("-1,25", -1.25), ("1.250,5", 1250.5), ("1.250", None), ("1_0", None)]
)
def test_a_late_cell_among_decimal_commas(cell, value):
    table = parse_table("1,5;2,5\n" * 1000 + f"{cell};1\n", "t")
    if value is None:
        with pytest.raises(InputError, match="line 1001"):
            as_numbers(table, table.columns[0])
    else:
        assert as_numbers(table, table.columns[0]).values[-2:].tolist() == [1.5, value]
