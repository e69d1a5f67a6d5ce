"""What the command line writes besides its results."""

import io
import json
import subprocess
import sys

from kernelviz.cli import main, terminal
from tests.api.tables import birds, written

TUNE = ["fit", "example:moons", "--method", "ridge", "--tune"]


class Terminal(io.StringIO):
    def isatty(self):
        return True


def test_long_work_shows_on_a_terminal_and_is_wiped(monkeypatch, capsys):
    monkeypatch.setattr(terminal, "QUIET_SECONDS", 0)
    monkeypatch.setattr(terminal, "REFRESH_SECONDS", 0.001)
    assert main(TUNE) == 0
    piped = capsys.readouterr()
    assert piped.err == ""
    monkeypatch.setattr(sys, "stderr", Terminal())
    assert main(TUNE) == 0
    *lines, wiping, rest = sys.stderr.getvalue().split("\r")
    assert any(line.startswith("Trying setting ") for line in lines)
    assert wiping.isspace() and len(wiping) >= max(map(len, lines)) and rest == ""
    assert json.loads(capsys.readouterr().out) == json.loads(piped.out)


def test_remarks_reach_an_output_that_lacks_their_letters(qapp, monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), "ascii", write_through=True))
    table = written(birds(), tmp_path)
    assert main(["render", str(table), "-o", str(tmp_path / "f.png"), "--size", "300x240"]) == 0
    assert rb"Not fitted: \u201cid\u201d" in sys.stdout.buffer.getvalue()


def test_quick_work_shows_nothing(monkeypatch):
    monkeypatch.setattr(terminal, "QUIET_SECONDS", 1000)
    monkeypatch.setattr(sys, "stderr", Terminal())
    assert main(["fit", "example:moons"]) == 0
    assert sys.stderr.getvalue() == ""


def test_a_reader_that_stops_early_gets_no_traceback():
    command = [sys.executable, "-m", "kernelviz", "fit", "example:moons"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert process.stderr.read() == b""
