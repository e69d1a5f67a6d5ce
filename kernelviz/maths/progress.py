"""Long work says what it is doing. Unless someone is following it, that goes nowhere."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import TypeVar

T = TypeVar("T")


@dataclass
class Progress:
    text: str = "Working"
    share: float | None = None  # how much is done, if that is known


_followed: ContextVar[Progress | None] = ContextVar("followed", default=None)


@contextmanager
def following() -> Iterator[Progress]:
    """Holds the latest announcement of the work in the block. Another thread may read it."""
    progress = Progress()
    token = _followed.set(progress)
    try:
        yield progress
    finally:
        _followed.reset(token)


def announce(text: str, share: float | None = None) -> None:
    if progress := _followed.get():
        progress.text = text
        progress.share = share


def counting(items: Iterable[T], total: int, text: str) -> Iterator[T]:
    """The items, each announced as in "Drawing frame 3 of 60" for the text "Drawing frame"."""
    for number, item in enumerate(items, 1):
        announce(f"{text} {number:,} of {total:,}", (number - 1) / total)
        yield item
