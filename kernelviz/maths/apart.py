"""Calling a function in a child process, which can be killed where a thread cannot.

The pickles pass only over the pipes between this program and its own child.
"""

import atexit
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue
from typing import Any, TypeVar

from kernelviz.errors import InputError
from kernelviz.maths.interrupt import checkpoint

T = TypeVar("T")
Child = subprocess.Popen[bytes]

_idle: list[Child] = []  # kept, since a new one spends over a second on imports


def call_apart(function: Callable[..., T], *arguments: Any) -> T:
    try:
        child = _idle.pop()
    except IndexError:
        child = _start()
    with ThreadPoolExecutor(1) as courier:
        answer = courier.submit(_ask, child, (function, arguments))
        try:
            while wait([answer], timeout=0.02).not_done:
                checkpoint()
            outcome: T | Exception = answer.result()
        except BaseException:
            _end(child)
            raise
    _idle.append(child)
    if isinstance(outcome, Exception):
        raise outcome
    return outcome


def _start() -> Child:
    # Started beside the package, so that none of the user's files is on its import path.
    command = [sys.executable, "-c", f"from {__name__} import serve; serve()"]
    pipe = subprocess.PIPE
    return subprocess.Popen(command, stdin=pipe, stdout=pipe, cwd=Path(__file__).parents[2])


def _ask(child: Child, question: object) -> Any:
    assert child.stdin and child.stdout
    try:
        pickle.dump(question, child.stdin)
        child.stdin.flush()
        return pickle.load(child.stdout)
    except (OSError, EOFError, ValueError, pickle.UnpicklingError):
        raise InputError("The solver's process ended without a result.") from None


def _end(child: Child) -> None:
    with suppress(OSError), child:
        child.kill()


@atexit.register
def _end_idle() -> None:
    while _idle:
        _end(_idle.pop())


def serve() -> None:
    """The child's side. It ends when the parent's end of the pipe closes, however that ended."""
    questions: SimpleQueue[Any] = SimpleQueue()

    def listen() -> None:
        with suppress(EOFError, pickle.UnpicklingError):
            while True:
                questions.put(pickle.load(sys.stdin.buffer))
        os._exit(0)

    threading.Thread(target=listen, daemon=True).start()
    while True:
        function, arguments = questions.get()
        try:
            outcome = function(*arguments)
        except Exception as error:
            outcome = error
        pickle.dump(outcome, sys.stdout.buffer)
        sys.stdout.flush()
