"""Dates and clock times as numbers: a date is a decimal year, and a clock time is hours."""

import calendar
from datetime import datetime, timedelta
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from kernelviz.maths.arrays import Floats
from kernelviz.maths.parameters import number_text

Kind = Literal["numbers", "dates", "times"]
MOST_HOURS = 1e6  # a clock time past this is written as a number


def decimal_years(moments: NDArray[Any]) -> Floats:
    """Of datetime64 values. NaT gives NaN."""
    moments = moments.astype("datetime64[us]")
    years = moments.astype("datetime64[Y]")
    start = years.astype(moments.dtype)
    end = (years + 1).astype(moments.dtype)
    return np.asarray(1970 + years.astype(float) + (moments - start) / (end - start))


def is_in_calendar(decimal_year: float) -> bool:
    return datetime.min.year <= decimal_year < datetime.max.year


def moment_of(decimal_year: float) -> datetime:
    """To the millisecond, since a float holds a decimal year to a few microseconds only."""
    year = int(decimal_year)
    length = timedelta(days=365 + calendar.isleap(year))
    milliseconds = round((decimal_year - year) * length.total_seconds() * 1000)
    return datetime(year, 1, 1) + timedelta(milliseconds=milliseconds)


def value_text(value: float, kind: Kind) -> str:
    """As a table would hold it: 2024-01-31, 2024-01-31 09:30, 09:30:15 or 2.5."""
    if kind == "dates" and is_in_calendar(value):
        moment = moment_of(value)
        midnight = datetime(moment.year, moment.month, moment.day)
        clock = clock_text((moment - midnight) / timedelta(hours=1))
        return f"{moment.date()} {clock}".removesuffix(" 00:00")
    if kind == "times" and abs(value) < MOST_HOURS:
        return clock_text(value)
    return number_text(value)


def as_written(values: NDArray[Any], kind: Kind) -> NDArray[Any]:
    """For a CSV file: dates and clock times as text, and numbers as they are."""
    if kind == "numbers":
        return values
    return np.array([value_text(value, kind) for value in values.tolist()], object)


def clock_text(hours: float, with_seconds: bool = False) -> str:
    """Seconds are written if there are any, or if asked for. A duration may go past 24:00."""
    total = round(abs(hours) * 3_600_000)
    minutes, milliseconds = divmod(total, 60_000)
    text = f"{minutes // 60:02}:{minutes % 60:02}"
    if milliseconds or with_seconds:
        text += f":{milliseconds / 1000:06.3f}".rstrip("0").removesuffix(".")
    return f"-{text}" if hours < 0 and total else text
