"""The share of errors in the `model` figure."""

from kernelviz.cli import main
from tests.seen.page import Page


def test_one_error_among_many_is_not_called_none(tmp_path):
    table = tmp_path / "t.csv"
    table.write_text("x,y,class\n" + "0,0,a\n1,1,b\n" * 150 + "0,0,b\n")
    assert main(["render", str(table), "-o", f"{tmp_path}/f.svg", "--panel", "model"]) == 0
    assert "1 of 301 (<1%)" in Page((tmp_path / "f.svg").read_bytes()).words
