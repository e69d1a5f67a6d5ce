"""Choosing among the tables of one file: sheets, the files in a zip, or matrices."""

import re
from collections.abc import Sequence

from kernelviz.errors import InputError
from kernelviz.files.tables.cells import listed, quoted

_ABOUT_THE_DATA = re.compile(
    r"(read[ _-]?me|notes?|about|info|instructions|licen[cs]e|code ?book|(data )?dictionary"
    r"|description|metadata|legend|contents|index)(\.\w+)?|.*\.(names|md|pdf|html?|docx?)",
    re.IGNORECASE,
)


class SheetNeeded(InputError):
    """A file has several tables, and none was named."""

    def __init__(self, name: str, sheets: Sequence[str]) -> None:
        super().__init__(f"{name} has several tables; choose one with --sheet: {listed(sheets)}.")
        self.sheets = tuple(sheets)


def is_about_the_data(title: str) -> bool:
    return bool(_ABOUT_THE_DATA.fullmatch(title.rpartition("/")[2].strip()))


def choose_sheet(
    name: str, titles: Sequence[str], wanted: str | None, likely: Sequence[str]
) -> str:
    """The one that is wanted, or else the only one that is likely to hold the data."""
    if wanted is None:
        if len(likely or titles) > 1:
            raise SheetNeeded(name, [*likely, *(title for title in titles if title not in likely)])
        return (likely or titles)[0]
    alike = [title for title in titles if title.strip().casefold() == wanted.strip().casefold()]
    if not alike:
        raise InputError(
            f"no sheet named {quoted(wanted)} holds data; choose from {listed(titles)}"
        )
    return wanted if wanted in alike else alike[0]


def passed_over(titles: Sequence[str], chosen: str, wanted: str | None) -> str:
    """A note on what was not read, unless that was the user's choice."""
    others = [title for title in titles if title != chosen]
    if wanted is not None or not others:
        return ""
    return f"Read {quoted(chosen)}, and not {listed(others)}; --sheet names another."
