"""Dates that a column does not hold whole: split over two, or saved as serial numbers."""

import re
from dataclasses import replace
from itertools import pairwise

import numpy as np
from numpy.dtypes import StringDType

from kernelviz.files.tables.cells import lacks_value, quoted
from kernelviz.files.tables.dates import is_date, to_moment
from kernelviz.files.tables.table import SOURCE_ROW, Column, Table
from kernelviz.scene.columns import unique_names

_SEARCHED_COLUMNS = 10  # they come first
_DATE_NAME = re.compile(r"date|datum|fecha|day|timestamp", re.IGNORECASE)
_SERIAL_DATE = re.compile(r"[2-5]\d{4}(\.\d+)?")  # a spreadsheet's, from 1954 to 2064


def with_timestamps(table: Table) -> Table:
    """With one more column where, as loggers write, the day is followed by the time of day."""
    table = table.noting(*map(_serial_dates_note, table.columns[:_SEARCHED_COLUMNS]))
    # In a table of two columns the time is what was measured, and an export's columns are settled.
    if len(table.columns) < 3 or SOURCE_ROW in table.names[-2:]:
        return table
    for day, time in pairwise(table.columns[:_SEARCHED_COLUMNS]):
        if (day.kind, time.kind) == ("dates", "times") and _is_time_of_day(day, time):
            return _joined(table, day, time)
    return table


def _serial_dates_note(column: Column) -> str:
    """They stay numbers, since other calendars count their days in the same range."""
    cells = column.sample(200) if _DATE_NAME.fullmatch(column.name) else []
    if cells and all(map(_SERIAL_DATE.fullmatch, cells)):
        return f"Read {quoted(column.name)} as numbers; if they are dates, save them as dates."
    return ""


def _joined(table: Table, day: Column, time: Column) -> Table:
    name = unique_names([*table.names, f"{day.name} {time.name}"])[-1]
    cells = [
        "" if lacks_value(date) or lacks_value(clock) else f"{date} {clock}"
        for date, clock in zip(day, time, strict=True)
    ]
    parts = {column: replace(column, left_out="part of a timestamp") for column in (day, time)}
    columns = [parts.get(column, column) for column in table.columns]
    table = replace(table, columns=(*columns, Column(name, np.array(cells, StringDType()))))
    return table.noting(f"Joined {quoted(day.name)} and {quoted(time.name)} as {quoted(name)}.")


def _is_time_of_day(day: Column, time: Column) -> bool:
    """Not a duration past 24 hours, nor beside a date that has its own time."""
    if not is_date(f"{day.sample(2000)[0]} 00:00"):
        return False
    try:
        for clock in time.sample(200):
            to_moment(f"2000-01-01 {clock}", None)
    except ValueError:
        return False
    return True
