"""Dates and clock times as people write them."""

import re
from collections.abc import Iterable
from datetime import datetime, timedelta

# Not the calendar module's names, which follow the locale that Qt sets.
MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_NAME = rf"(?P<month>{'|'.join(MONTHS)})(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\.?"
_CLOCK = (
    r"(?P<hour>\d{1,3}):(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d(?:\.\d+)?))? ?(?P<half>[ap]m)?"
)
_TIME = rf"(?:(?:T|,? +){_CLOCK} ?(?:Z|UTC|GMT)?(?P<zone>[+-]\d\d(?::?\d\d)?)?)?"
_YEAR = r"(?P<year>\d{4}|\d\d)"
_DATES = tuple(
    re.compile(form + _TIME, re.IGNORECASE)
    for form in (
        r"(?P<year>\d{4})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)",
        r"(?P<year>\d{4})[-/](?P<month>0[1-9]|1[0-2])",
        r"(?P<year>(?:18|19|20)\d\d)(?P<month>0[1-9]|1[0-2])(?P<day>0[1-9]|[12]\d|3[01])",
        rf"(?P<day>\d\d?)\.(?P<month>\d\d?)\.{_YEAR}",
        rf"(?P<first>\d\d?)[-/](?P<next>\d\d?)[-/]{_YEAR}",
        rf"(?:(?P<day>\d\d?)\.?[- ])?{_NAME}[- ]{_YEAR}",
        rf"{_NAME} (?P<day>\d\d?),? {_YEAR}",
    )
)
_TIMES = (
    re.compile(rf"(?P<minus>-)?{_CLOCK}", re.IGNORECASE),
    re.compile(r"(?P<minute>\d\d?):(?P<second>[0-5]\d\.\d+)"),  # from a stopwatch
)


def is_date(cell: str) -> bool:
    return bool(_fields(cell, _DATES))


def is_time(cell: str) -> bool:
    return bool(_fields(cell, _TIMES))


def day_comes_first(cells: Iterable[str]) -> bool | None:
    """The order that a date such as 31/01/2024 proves, or None where no cell proves one."""
    for cell in cells:
        fields = _fields(cell, _DATES)
        if fields and "first" not in fields:
            return None
        if fields and max(int(fields["first"]), int(fields["next"])) > 12:
            return int(fields["first"]) > 12
    return None


def to_moment(cell: str, day_first: bool | None) -> datetime:
    """Read a date, as UTC if it has a zone. A ValueError says what is wrong with it."""
    fields = _fields(cell, _DATES)
    if not fields:
        raise ValueError("is not a date")
    if len(fields["year"]) < 4:
        raise ValueError("has no century; write dates as 2024-01-31")
    if "first" in fields:
        if day_first is None and int(fields["first"]) != int(fields["next"]):
            raise ValueError("could be day/month or month/day; write dates as 2024-01-31")
        order = ("first", "next") if day_first else ("next", "first")
        fields["day"], fields["month"] = (fields[key] for key in order)
    month = fields["month"]
    month_number = int(month) if month.isdigit() else MONTHS.index(month.title()) + 1
    clock = _clock(fields)
    if clock > timedelta(days=1):
        raise ValueError("is not a time of the day")
    try:
        day = datetime(int(fields["year"]), month_number, int(fields.get("day", 1)))
        return day + clock - _zone(fields)
    except (ValueError, OverflowError):
        raise ValueError("is not a date of the calendar") from None


def to_hours(cell: str) -> float:
    fields = _fields(cell, _TIMES)
    if not fields:
        raise ValueError("is not a clock time")
    hours = _clock(fields) / timedelta(hours=1)
    return -hours if "minus" in fields else hours


def _fields(cell: str, forms: Iterable[re.Pattern[str]]) -> dict[str, str]:
    for form in forms:
        if match := form.fullmatch(cell):
            return {name: text for name, text in match.groupdict().items() if text}
    return {}


def _clock(fields: dict[str, str]) -> timedelta:
    hour = int(fields.get("hour", 0))
    if "half" in fields:
        hour = hour % 12 + (12 if fields["half"].lower() == "pm" else 0)
    minute = int(fields.get("minute", 0))
    return timedelta(hours=hour, minutes=minute, seconds=float(fields.get("second", 0)))


def _zone(fields: dict[str, str]) -> timedelta:
    zone = fields.get("zone", "+00").replace(":", "")
    return timedelta(hours=int(zone[:3]), minutes=int(zone[0] + (zone[3:] or "0")))
