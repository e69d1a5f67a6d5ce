"""Reading a table in another process, whose memory is capped and measured."""

import subprocess
import sys

import pytest

CAPPED = """
import resource, sys
from pathlib import Path

resource.setrlimit(resource.RLIMIT_AS, (2 * 2**30, 2 * 2**30))
from kernelviz.errors import InputError
from kernelviz.files.tables import read_table

try:
    print(read_table(Path(sys.argv[1]), "data").rows, "rows")
except InputError as error:
    print(error)
status = Path("/proc/self/status").read_text()
print(status.partition("VmHWM:")[2].split()[0])
"""
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="caps and measures memory")


def read_under_a_cap(path, megabytes=150):
    """What came of it, having checked that it took no more memory than this."""
    command = [sys.executable, "-c", CAPPED, path]
    ended = subprocess.run(command, capture_output=True, text=True, timeout=120, check=True)
    outcome, kilobytes = ended.stdout.splitlines()
    assert int(kilobytes) < megabytes * 1000
    return outcome
