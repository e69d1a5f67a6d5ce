"""The child process in which the window runs slow fits."""

import os
import subprocess
import sys
import threading
import time
from importlib.metadata import version
from pathlib import Path
from tomllib import loads

import pytest
from packaging.requirements import Requirement

import kernelviz
from kernelviz.errors import InputError
from kernelviz.maths.interrupt import Interrupted, watcher
from kernelviz.maths.numerics.child_process import call_in_child_process

ROOT = Path(kernelviz.__file__).parents[1]


def test_a_result_an_error_and_a_lambda_cross_over():
    assert call_in_child_process(lambda x: (x + 1, os.getpid()), 1) == (
        2,
        call_in_child_process(os.getpid),
    )
    assert call_in_child_process(os.getpid) != os.getpid()
    with pytest.raises(ZeroDivisionError):
        call_in_child_process(divmod, 1, 0)
    with pytest.raises(InputError, match="cannot be pickled"):
        call_in_child_process(id, threading.Lock())


def test_a_child_that_dies_is_one_sentence_and_the_next_call_works():
    with pytest.raises(InputError, match="ended without a result"):
        call_in_child_process(os._exit, 1)
    assert call_in_child_process(pow, 2, 3) == 8


@pytest.mark.skipif(os.name != "posix", reason="asks about a process with signal 0")
def test_stopping_kills_the_child():
    def stop():
        raise Interrupted

    child = call_in_child_process(os.getpid)
    token = watcher.set(stop)
    with pytest.raises(Interrupted):
        call_in_child_process(time.sleep, 600)
    watcher.reset(token)
    with pytest.raises(ProcessLookupError):
        os.kill(child, 0)
    assert call_in_child_process(pow, 2, 3) == 8


UNGUARDED = """
import os, threading, time
from kernelviz.maths.numerics.child_process import call_in_child_process

print("ran", call_in_child_process(pow, 2, 3), os.environ.get("PYTHONSAFEPATH"), flush=True)
threading.Timer(0.5, os._exit, [9]).start()
call_in_child_process(time.sleep, 600)
"""


def test_a_script_needs_no_guard_and_a_crash_leaves_no_orphan(tmp_path):
    (tmp_path / "script.py").write_text(UNGUARDED)
    folder = tmp_path / "working"
    folder.mkdir()
    for name in ("joblib", "kernelviz", "multiprocessing", "pickle", "random", "signal"):
        (folder / f"{name}.py").write_text("print('imported from the working folder')")
    # This returns only once every process that shares the output has ended.
    ended = subprocess.run(
        [sys.executable, tmp_path / "script.py"],
        cwd=folder,
        env={**os.environ, "PYTHONPATH": str(ROOT)},
        capture_output=True,
        text=True,
        timeout=60,
        check=False,
    )
    assert (ended.returncode, ended.stdout) == (9, "ran 8 None\n")


def test_no_threadpoolctl_that_deadlocks_is_allowed():
    project = loads((Path(__file__).parents[2] / "pyproject.toml").read_text(encoding="utf-8"))
    (line,) = (line for line in project["project"]["dependencies"] if "threadpoolctl" in line)
    allowed = Requirement(line).specifier
    assert "3.5.0" not in allowed and "3.6.0" not in allowed
    assert version("threadpoolctl") in allowed
