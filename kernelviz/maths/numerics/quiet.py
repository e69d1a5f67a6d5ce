"""Keeping other libraries' warnings from the terminal, from any thread."""

import threading
import warnings
from contextlib import ExitStack


class _Quiet:
    """All threads share Python's warning filters, so the first call to begin sets them and the last
    to end puts them back."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._calls = 0
        self._filters = ExitStack()

    def __enter__(self) -> None:
        with self._lock:
            if self._calls == 0:
                self._filters.enter_context(warnings.catch_warnings(action="ignore"))
            self._calls += 1

    def __exit__(self, *error: object) -> None:
        with self._lock:
            self._calls -= 1
            if self._calls == 0:
                self._filters.close()


QUIET = _Quiet()
