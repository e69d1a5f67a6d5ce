"""Loggers write the day and the time of day in two columns, and neither alone is an axis."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
from numpy.dtypes import StringDType

from kernelviz.files.tables.cells import lacks_value, quoted
from kernelviz.files.tables.dates import is_date, to_moment
from kernelviz.files.tables.table import Column, Table
from kernelviz.scene.columns import unique_names

_SEARCHED_COLUMNS = 10  # loggers put them first


def with_timestamps(table: Table) -> Table:
    """With one more column, if one of days is followed by one of clock times."""
    if len(table.columns) < 3:
        return table  # the time is then what was measured
    for day, time in pairwise(table.columns[:_SEARCHED_COLUMNS]):
        if (day.kind, time.kind) == ("dates", "times") and _is_time_of_day(day, time):
            return _joined(table, day, time)
    return table


def _joined(table: Table, day: Column, time: Column) -> Table:
    names = [column.name for column in table.columns]
    name = unique_names([*names, f"{day.name} {time.name}"])[-1]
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
