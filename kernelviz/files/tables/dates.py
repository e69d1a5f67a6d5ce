"""Dates as people write them, turned into decimal years."""

import calendar
import re
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta

# Not the calendar module's names, which follow the locale that Qt sets.
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_NAME = rf"(?P<month>{'|'.join(_MONTHS)})(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\.?"
_TIME = (
    r"(?:(?:T|,? +)(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d(?:\.\d+)?))?"
    r" ?(?P<half>[ap]m)? ?(?:Z|UTC|GMT)?(?P<zone>[+-]\d\d(?::?\d\d)?)?)?"
)
_YEAR = r"(?P<year>\d{4}|\d\d)"
_FORMS = tuple(
    re.compile(form + _TIME, re.IGNORECASE)
    for form in (
        r"(?P<year>\d{4})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)",
        r"(?P<year>\d{4})[-/](?P<month>0[1-9]|1[0-2])",
        rf"(?P<day>\d\d?)\.(?P<month>\d\d?)\.{_YEAR}",
        rf"(?P<first>\d\d?)[-/](?P<next>\d\d?)[-/]{_YEAR}",
        rf"(?:(?P<day>\d\d?)\.?[- ])?{_NAME}[- ]{_YEAR}",
        rf"{_NAME} (?P<day>\d\d?),? {_YEAR}",
    )
)


def is_date(cell: str) -> bool:
    return bool(_fields(cell))


def day_comes_first(cells: Iterable[str]) -> bool | None:
    """The order that a date such as 31/01/2024 proves, or None where no cell proves one."""
    for fields in map(_fields, cells):
        if fields and "first" not in fields:
            return None
        if fields and max(int(fields["first"]), int(fields["next"])) > 12:
            return int(fields["first"]) > 12
    return None


def to_year(cell: str, day_first: bool | None) -> float:
    """Read a cell as a decimal year. A ValueError says what is wrong with it."""
    fields = _fields(cell)
    if not fields:
        raise ValueError("is not a date")
    if len(fields["year"]) < 4:
        raise ValueError("has no century; write dates as 2024-01-31")
    if "first" in fields:
        if day_first is None and int(fields["first"]) != int(fields["next"]):
            raise ValueError("could be day/month or month/day; write dates as 2024-01-31")
        order = ("first", "next") if day_first else ("next", "first")
        fields["day"], fields["month"] = (fields[key] for key in order)
    try:
        moment = _moment(fields)
    except (ValueError, OverflowError):
        raise ValueError("is not a date of the calendar") from None
    elapsed = moment - datetime(moment.year, 1, 1, tzinfo=UTC)
    return moment.year + elapsed / timedelta(days=365 + calendar.isleap(moment.year))


def _fields(cell: str) -> dict[str, str]:
    for form in _FORMS:
        if match := form.fullmatch(cell):
            return {name: text for name, text in match.groupdict().items() if text}
    return {}


def _moment(fields: dict[str, str]) -> datetime:
    month = fields["month"].lower()
    hour = int(fields.get("hour", 0))
    if "half" in fields:
        hour = hour % 12 + (12 if fields["half"].lower() == "pm" else 0)
    moment = datetime(
        int(fields["year"]),
        int(month) if month.isdigit() else _MONTHS.index(month) + 1,
        int(fields.get("day", 1)),
        hour,
        int(fields.get("minute", 0)),
        tzinfo=UTC,
    ) + timedelta(seconds=float(fields.get("second", 0)))
    if zone := fields.get("zone", "").replace(":", ""):
        moment -= timedelta(hours=int(zone[:3]), minutes=int(zone[0] + (zone[3:] or "0")))
    return moment
