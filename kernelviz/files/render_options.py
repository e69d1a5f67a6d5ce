"""The choices for an exported figure, as the dialog, the command line and Python all give them."""

from collections.abc import Callable
from datetime import date, time
from operator import index
from pathlib import Path
from typing import Any, Literal, TypedDict, cast

import numpy as np

from kernelviz.errors import InputError

STILL_FORMATS = (".png", ".svg", ".pdf")
FILM_FORMATS = (".gif", ".mp4", ".html")  # these hold only many frames; a PDF holds one or many

Limit = float | str | date | time | np.datetime64


class RenderOptions(TypedDict, total=False):
    """The keywords of `scene.render`. Each is also an option of `kernelviz render`."""

    panel: str
    size: tuple[int, int]
    dpi: float
    title: str
    caption: bool
    transparent: bool
    xlim: tuple[Limit, Limit]
    ylim: tuple[Limit, Limit]
    xlabel: str
    ylabel: str
    marker_size: float
    rings: bool
    shading: bool
    grid: bool
    legend: bool
    sweep: str  # NAME=FROM:TO
    frames: int
    step: int | Literal["all"]  # of a lesson, from 1
    solutions: bool  # its steps as "Show me" leaves them


def check_format(path: Path) -> str:
    if path.suffix.lower() not in STILL_FORMATS + FILM_FORMATS:
        raise InputError(
            f"Cannot tell the format of {path.name}: end it in .png, .svg or .pdf, "
            "or for motion in .gif, .mp4 or .html."
        )
    return path.suffix.lower()


def _size(given: Any) -> tuple[int, int]:
    width, height = given
    return index(width), index(height)


def _limits(given: Any) -> tuple[str, str]:
    """As they would be typed, since the axis decides what they mean."""
    if isinstance(given, str):
        raise TypeError
    low, high = (str(end if isinstance(end, Limit) else float(end)) for end in given)
    return low, high


def _step(given: Any) -> int | str:
    if isinstance(given, str):
        return given if given == "all" else int(given)
    return index(given)


def _switch(given: Any) -> bool:
    if given not in (True, False):
        raise ValueError
    return bool(given)


# For each type of option: how it is read, and what it must be.
READERS: dict[object, tuple[Callable[[Any], object], str]] = {
    str: (str, "text"),
    float: (float, "a number"),
    int: (index, "a whole number"),
    int | Literal["all"]: (_step, "a whole number or “all”"),
    bool: (_switch, "True or False"),
    tuple[int, int]: (_size, "two whole numbers"),
    tuple[Limit, Limit]: (_limits, "two numbers, dates or clock times"),
}


def checked(options: RenderOptions) -> RenderOptions:
    """Each option as its own type, whatever a Python caller passed. None is as good as absent."""
    found = {}
    for name, given in options.items():
        if given is None:
            continue
        read, wanted = READERS[RenderOptions.__annotations__[name]]
        try:
            found[name] = read(given)
        except (TypeError, ValueError):
            raise InputError(f"{name} must be {wanted}, not {given!r}.") from None
    return cast(RenderOptions, found)
