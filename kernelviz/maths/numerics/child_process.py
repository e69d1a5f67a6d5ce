"""Calling a function in a child process, which can be killed where a thread cannot."""

import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Future, wait
from contextlib import suppress
from functools import cache
from pickle import PicklingError
from typing import Any, TypeVar

from kernelviz.environment import variable_set
from kernelviz.errors import InputError
from kernelviz.maths.interrupt import checkpoint

T = TypeVar("T")

SAFE_PATH = "PYTHONSAFEPATH"  # keeps a new Python from importing the working folder's files

# Executors of one child each, kept because a new one spends over a second on imports. Children
# belong to the process and hold no results, so no window or model owns this list.
_idle: list[Any] = []
_starting = threading.Lock()


def call_in_child_process(function: Callable[..., T], *arguments: Any) -> T:
    executor, answer = _submit(function, arguments)
    try:
        while wait([answer], timeout=0.02).not_done:
            checkpoint()
    except BaseException:
        executor.shutdown(kill_workers=True)
        raise
    _idle.append(executor)
    try:
        return answer.result()
    except BrokenExecutor:
        raise InputError("The solver's process ended without a result.") from None
    except PicklingError:
        raise InputError(
            "This fit needs a process of its own, and the kernel's function cannot be pickled."
        ) from None


def _submit(function: Callable[..., T], arguments: tuple[Any, ...]) -> tuple[Any, Future[T]]:
    from joblib.externals.loky import ProcessPoolExecutor  # too slow an import for the launch

    with _starting:
        while _idle:
            executor = _idle.pop()
            with suppress(BrokenExecutor):  # its child has died
                return executor, executor.submit(function, *arguments)
        # loky also starts resource trackers, which get this process's environment and not `env`.
        with variable_set(SAFE_PATH, "1"):
            listening_end, _ = _lifeline()
            executor = ProcessPoolExecutor(
                1, initializer=_prepare_child, initargs=(listening_end,), env={SAFE_PATH: "1"}
            )
            return executor, executor.submit(function, *arguments)


@cache
def _lifeline() -> tuple[Any, Any]:
    """A pipe that is never written to. It closes when this process ends, however that happens."""
    from multiprocessing import Pipe

    return Pipe(duplex=False)


def _prepare_child(lifeline: Any) -> None:
    def end_with_parent() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv_bytes()
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # a terminal sends Ctrl+C to the children too
    threading.Thread(target=end_with_parent, daemon=True).start()
