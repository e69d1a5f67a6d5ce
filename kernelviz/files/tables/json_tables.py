"""JSON: records, rows or columns, as one document or as one value on each line."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kernelviz.errors import InputError
from kernelviz.files.tables.cells import as_cell
from kernelviz.files.tables.grid import find_table
from kernelviz.files.tables.layout import Row
from kernelviz.files.tables.sheets import choose_sheet, passed_over
from kernelviz.files.tables.table import MAX_TEXTS, Table, require_size
from kernelviz.files.tables.typed import table_of
from kernelviz.files.tables.variables import table_of_variables

MAX_RECORDS = 2_000_000  # Python takes about 250 bytes for each, however short its text
# Not a header such as "[m],[s]", nor a title such as "[2024] survey".
_START = re.compile(r'\s*(\{\s*["}]|\[\s*([\[{]|\]\s*$|("[^"\n]*"|[-+.\deE]+|null)\s*,))')
_SPACE = re.compile(r"\s*")


def is_json(text: str) -> bool:
    return bool(_START.match(text))


def read_json(text: str, name: str, sheet: str | None) -> Table:
    if text.count("{") + text.count("[") > MAX_RECORDS:
        raise InputError(f"it has more than the limit of {MAX_RECORDS:,} records and lists")
    try:
        values = list(_values(text))
        if len(values) == 1 and isinstance(values[0], dict):
            return _from_object(name, values[0], sheet)
        return _from_list(name, values[0] if len(values) == 1 else values)
    except InputError:
        raise
    except json.JSONDecodeError as error:
        raise InputError(f"line {error.lineno} is not valid JSON ({error.msg})") from None
    except (RecursionError, ValueError) as error:
        raise InputError("its JSON is nested too deeply, or holds an unreadable value") from error


def _values(text: str) -> Iterator[Any]:
    decoder = json.JSONDecoder()
    end = 0
    while (gap := _SPACE.match(text, end)) and gap.end() < len(text):
        value, end = decoder.raw_decode(text, gap.end())
        yield value


def _from_list(name: str, items: list[Any]) -> Table:
    kinds = set(map(type, items))
    if kinds == {dict}:
        return _from_records(name, list(map(_flat, items)))
    if kinds != {list}:
        raise InputError("its JSON is not a list of records or of rows")
    rows = (Row(number, list(map(as_cell, item))) for number, item in enumerate(items, 1))
    table = find_table(name, (row for row in rows if any(row.cells)), None, "row")
    return replace(table, usual_mark=".", headings=None)


def _from_records(name: str, records: list[dict[str, Any]]) -> Table:
    names = list({key: None for record in records for key in record})
    require_size(len(records), len(names), MAX_TEXTS)
    return table_of(name, names, [_array([each.get(key) for each in records]) for key in names])


def _flat(record: dict[str, Any]) -> dict[str, Any]:
    is_nested = not {dict, list}.isdisjoint(map(type, record.values()))
    return dict(_flattened(record, "")) if is_nested else record


def _flattened(record: Any, prefix: str) -> Iterator[tuple[str, Any]]:
    """The 2 in {"p": {"x": 2}} is named p.x, and in {"p": [1, 2]} it is named p.2."""
    for key, value in record.items() if isinstance(record, dict) else enumerate(record, 1):
        if isinstance(value, dict | list):
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value


def _from_object(name: str, document: dict[str, Any], sheet: str | None) -> Table:
    """The layouts that pandas writes, a list under a key, and arrays such as X and y."""
    parts = list(document.values())
    if parts and all(isinstance(part, dict) for part in parts):
        keys = list({key: None for part in parts for key in part})
        if not all(map(str.isdecimal, keys)) and len(keys) <= len(parts):  # one for each row
            return _from_list(name, parts)
        require_size(len(keys), len(parts), MAX_TEXTS)
        return table_of(name, list(document), [_array(list(map(p.get, keys))) for p in parts])
    lists = {key: part for key, part in document.items() if isinstance(part, list) and part}
    if {"columns", "data"} <= lists.keys() and isinstance(lists["data"][0], list):
        grid = _array(lists["data"])
        if grid.shape[1:] != (len(lists["columns"]),):
            raise InputError("the rows of its 'data' are not as long as its 'columns'")
        return table_of(name, list(map(str, lists["columns"])), list(grid.T))
    of_records = [key for key, part in lists.items() if isinstance(part[0], dict)]
    if of_records or len(lists) == 1:
        titles = of_records or list(lists)
        title = choose_sheet(name, titles, sheet, [key for key in titles if key == "data"])
        table = _from_list(name, lists[title]).noting(passed_over(titles, title, sheet))
        return replace(table, sheets=tuple(titles), sheet=title)
    return table_of_variables(name, {key: _array(part) for key, part in lists.items()}, sheet)


def _array(values: list[Any]) -> NDArray[Any]:
    """Numbers stay numbers, where NumPy would make text of them beside text."""
    array = np.array(values, object)
    kinds = set(map(type, array.flat))
    if kinds & {list, dict}:
        raise InputError("the rows of one of its lists are not all of one length")
    return np.array(values) if kinds <= {int, float} else array
