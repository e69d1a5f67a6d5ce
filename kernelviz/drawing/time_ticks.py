"""Ticks at round dates and clock times."""

import math
from datetime import datetime, time, timedelta
from typing import NamedTuple

import numpy as np

from kernelviz.files.tables.dates import MONTHS
from kernelviz.scene.times import MOST_HOURS, clock_text, decimal_years, is_in_calendar, moment_of

# In milliseconds.
SECOND = 1000
MINUTE = 60 * SECOND
HOUR = 60 * MINUTE
DAY = 24 * HOUR
YEAR = 365.25 * DAY
CLOCK_STEPS = (
    *(1, 2, 5, 10, 20, 50, 100, 200, 500),
    *(count * unit for unit in (SECOND, MINUTE) for count in (1, 2, 5, 10, 15, 30)),
    *(count * HOUR for count in (1, 2, 3, 6, 12)),
)
# For a step of about so many days, the days of a month that have a tick.
DAY_STEPS = {1: range(1, 32), 2: range(1, 30, 2), 7: (1, 8, 15, 22), 15: (1, 15)}
MONTH_STEPS = (1, 2, 3, 6)
SECONDS_WIDTH = 1.4  # of "09:30:15", against the room that a number gets


class TimeTicks(NamedTuple):
    ticks: list[tuple[float, str]]
    context: str  # what they share, such as the day, for the axis's title


def clock_ticks(low: float, high: float, least: float) -> TimeTicks | None:
    """Between two times in hours, at least `least` apart. None where plain numbers serve."""
    step = _clock_step(least * HOUR)
    if step is None or max(-low, high) > MOST_HOURS:
        return None
    hours = [count / HOUR for count in _multiples(step, low * HOUR, high * HOUR)]
    texts = [clock_text(value, with_seconds=step < MINUTE).replace("-", "−") for value in hours]
    if step < SECOND and texts:
        minute = texts[0].rpartition(":")[0]
        seconds = [":" + text.rpartition(":")[2] for text in texts]
        return TimeTicks(list(zip(hours, seconds, strict=True)), f"from {minute}")
    return TimeTicks(list(zip(hours, texts, strict=True)), "")


def date_ticks(low: float, high: float, least: float) -> TimeTicks | None:
    """Between two decimal years, at least `least` apart. None where plain numbers serve."""
    if not (is_in_calendar(low) and is_in_calendar(high)) or least * 12 > MONTH_STEPS[-1]:
        return None
    start = moment_of(low)
    end = moment_of(high)
    days = least * YEAR / DAY
    if days <= CLOCK_STEPS[-1] / DAY:
        return _within_days(start, end, least * YEAR)
    if days <= max(DAY_STEPS):
        ticked = next(ticked for step, ticked in DAY_STEPS.items() if step >= days)
        every_day = (_midnight(start) + timedelta(n) for n in range((end - start).days + 2))
        moments = [day for day in every_day if day.day in ticked and start <= day <= end]
        return _placed(moments, list(map(_day_text, moments)), _years_text(moments))
    step = next(step for step in MONTH_STEPS if step >= least * 12)
    years = range(start.year, end.year + 1)
    firsts = (datetime(year, month, 1) for year in years for month in range(1, 13, step))
    moments = [first for first in firsts if start <= first <= end]
    texts = [MONTHS[m.month - 1] if m.month > 1 else str(m.year) for m in moments]
    has_year = any(moment.month == 1 for moment in moments)
    return _placed(moments, texts, "" if has_year else _years_text(moments))


def _within_days(start: datetime, end: datetime, least: float) -> TimeTicks | None:
    """Clock times, with the day in place of each midnight."""
    midnight = _midnight(start)
    hour = timedelta(hours=1)
    clock = clock_ticks((start - midnight) / hour, (end - midnight) / hour, least / HOUR)
    if not clock or not clock.ticks:
        return None
    moments = [midnight + timedelta(milliseconds=round(hours * HOUR)) for hours, _ in clock.ticks]
    day = f"{_day_text(moments[0])} {moments[0].year}"
    if clock.context:
        return _placed(moments, [text for _, text in clock.ticks], f"{day}, {clock.context}")
    texts = [
        _day_text(moment)
        if moment.time() == time()
        else f"{moment.hour:02}:{text.partition(':')[2]}"
        for moment, (_, text) in zip(moments, clock.ticks, strict=True)
    ]
    has_day = any(moment.time() == time() for moment in moments)
    return _placed(moments, texts, _years_text(moments) if has_day else day)


def _clock_step(least: float) -> int | None:
    if least < 0.1:  # times are written to the millisecond
        return None
    fitting = (s for s in CLOCK_STEPS if s >= least * (SECONDS_WIDTH if s < MINUTE else 1))
    return next(fitting, None)


def _multiples(step: int, low: float, high: float) -> range:
    return range(math.ceil(low / step) * step, math.floor(high) + 1, step)


def _placed(moments: list[datetime], texts: list[str], context: str) -> TimeTicks:
    years = decimal_years(np.array(moments, "datetime64[us]")).tolist()
    return TimeTicks(list(zip(years, texts, strict=True)), context)


def _midnight(moment: datetime) -> datetime:
    return datetime.combine(moment.date(), time())


def _day_text(moment: datetime) -> str:
    return f"{moment.day} {MONTHS[moment.month - 1]}"


def _years_text(moments: list[datetime]) -> str:
    return "–".join(map(str, sorted({moment.year for moment in moments})))
