"""Weka's ARFF, and KEEL's dialect. SciPy's reader takes neither KEEL, strings nor sparse rows."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import datetime
from itertools import islice

import numpy as np
from numpy.dtypes import StringDType

from kernelviz.errors import InputError
from kernelviz.files.tables.bulk import Lines, in_bulk
from kernelviz.files.tables.cells import as_name, escape, lacks_class, quoted
from kernelviz.files.tables.converting import class_name
from kernelviz.files.tables.delimited import split_lines
from kernelviz.files.tables.grid import gather, within_limit
from kernelviz.files.tables.layout import LONGEST_PREAMBLE, Layout, Row
from kernelviz.files.tables.table import MAX_TEXTS, Column, Declared, Table, require_size

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_TOKEN = re.compile(rf"{_QUOTED}|%.*|[{{}}]|[^\s,{{}}%]+")
_ATTRIBUTE = re.compile(rf"({_QUOTED}|[^\s{{]+)\s*(\{{|[a-zA-Z]*)(.*)")
_SPECIAL = re.compile("""['"%{]""")
_UNUSUAL = ('"', "%", "{", "\\", "'?'")  # in rows that NumPy would not split rightly
_SPARSE_ROW = re.compile(r"^[ \t]*\{", re.MULTILINE)
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}
_MISSING = ("?", "", "<null>")
_TYPES: dict[str, Declared] = {
    **dict.fromkeys(("numeric", "real", "integer"), "quantity"),
    **dict.fromkeys(("string", "relational"), "text"),
    "{": "classes",
    "date": "",
}
_DATE_CODES = {"yyyy": "%Y", "MM": "%m", "M": "%m", "dd": "%d", "d": "%d", "DDD": "%j", "HH": "%H"}
_DATE_CODES |= {"H": "%H", "mm": "%M", "ss": "%S", "SSS": "%f"}
_DATE_PART = re.compile(r"'([^']*)'|([a-zA-Z])\2*")


@dataclass(frozen=True)
class Attribute:
    name: str
    declared: Declared
    values: list[str]  # the classes, or the format of a date

    @property
    def is_named_as_class(self) -> bool:
        name = self.name.lower()
        is_nominal = self.declared == "classes"
        return name in ("class", "target") or (is_nominal and name in ("label", "species"))

    @property
    def omitted(self) -> str:
        """What a sparse row means by leaving it out."""
        if self.declared == "classes" and self.values:
            return self.values[0]
        return "0" if self.declared == "quantity" else "?"


@dataclass
class Header:
    attributes: list[Attribute] = field(default_factory=list)
    inputs: list[int] = field(default_factory=list)  # only KEEL declares these two
    outputs: list[int] = field(default_factory=list)

    @property
    def target(self) -> int | None:
        """KEEL's first output. ARFF marks none, so the one named as the class, or else the last."""
        if self.outputs:
            return self.outputs[0]
        others = [i for i in range(len(self.attributes)) if i not in self.inputs]
        named = [i for i in others if self.attributes[i].is_named_as_class]
        for index in (named or others)[-1:]:
            if self.attributes[index].declared in ("classes", "quantity"):
                return index
        return None

    def left_out(self, index: int) -> str:
        if index == self.target:
            return ""
        if index in self.outputs:
            return "another declared target"
        return "not a declared input" if self.inputs and index not in self.inputs else ""


def is_arff(text: str) -> bool:
    _, first = next(_lines(islice(split_lines(text), LONGEST_PREAMBLE)), (0, ""))
    return first.lower().startswith(("@relation", "@attribute"))


def read_arff(text: str, name: str) -> Table:
    lines = _lines(split_lines(text))
    header = _read_header(lines)
    attributes = header.attributes
    require_size(sum(1 for _ in _SPARSE_ROW.finditer(text)), len(attributes), MAX_TEXTS)
    weights: set[str] = set()
    omitted = [attribute.omitted for attribute in attributes]

    def one_by_one(lines: Lines) -> Iterator[Row]:
        return (Row(number, _cells(number, line, omitted, weights)) for number, line in lines)

    rows = in_bulk(lines, one_by_one, ",", "'", _UNUSUAL, len(attributes))
    names = [attribute.name for attribute in attributes]
    table = gather(name, within_limit(rows), Layout(names, 0, list(range(len(names)))))
    columns = tuple(
        replace(_as_declared(table, column, attribute), left_out=header.left_out(index))
        for index, (column, attribute) in enumerate(zip(table.columns, attributes, strict=True))
    )
    table = replace(table, columns=columns, target=header.target, usual_mark=".")
    return table.noting("Ignored the weights of the rows." if weights - {"1", "1.0"} else "")


def _lines(lines: Iterator[str]) -> Lines:
    """Those that are neither blank nor comments, with their numbers."""
    return ((n, line) for n, line in enumerate(map(str.strip, lines), 1) if line[:1] not in "%")


def _read_header(lines: Lines) -> Header:
    header = Header()
    for number, line in lines:
        keyword, _, rest = line.replace("\t", " ").partition(" ")
        keyword = keyword.lower()
        if keyword == "@attribute":
            header.attributes.append(_attribute(number, rest.strip(), lines))
        elif keyword in ("@input", "@inputs"):
            header.inputs = _indexes(number, rest, header.attributes)
        elif keyword in ("@output", "@outputs"):
            header.outputs = _indexes(number, rest, header.attributes)
        elif keyword.startswith("@data") and header.attributes:
            return header
    raise InputError("an ARFF file needs @attribute lines and then a @data line")


def _attribute(number: int, text: str, lines: Lines) -> Attribute:
    match = _ATTRIBUTE.match(text)
    if not match or match[2].lower() not in _TYPES or not _unquoted(number, match[1]):
        raise InputError(f"line {number} does not give an attribute's name and then its type")
    name, kind, rest = _unquoted(number, match[1]), match[2].lower(), match[3]
    while kind == "{" and "}" not in rest and (following := next(lines, None)):
        rest += following[1]
    if kind == "relational":  # its own attributes follow, and its cells are strings
        next((line for _, line in lines if line.lower().startswith("@end")), None)
    values = _list(number, rest.rstrip().removesuffix("}"))
    return Attribute(name, _TYPES[kind], values)


def _indexes(number: int, text: str, attributes: list[Attribute]) -> list[int]:
    places = {attribute.name.lower(): index for index, attribute in enumerate(attributes)}
    try:
        return [places[name.lower()] for name in _list(number, text)]
    except KeyError as error:
        raise InputError(f"line {number} names {error}, which is no attribute") from None


def _list(number: int, text: str) -> list[str]:
    if "," in text and not _SPECIAL.search(text):  # KEEL leaves names with spaces unquoted
        return [part.strip() for part in text.split(",") if part.strip()]
    return [_unquoted(number, token) for token in _tokens(text) if token != "}"]


def _tokens(text: str) -> list[str]:
    return [token for token in _TOKEN.findall(text) if token[0] != "%"]


def _unquoted(number: int, token: str) -> str:
    if token[0] not in "'\"":
        return token
    if len(token) < 2 or token[-1] != token[0]:
        raise InputError(f"the quote opened on line {number} is never closed")
    text = re.sub(r"\\(.)", lambda match: _ESCAPES.get(match[1], match[1]), token[1:-1]).strip()
    return escape(text) if text == "?" else text


def _cells(number: int, line: str, omitted: list[str], weights: set[str]) -> list[str]:
    """The cells of a row. Its weight, if it has one, is added to `weights`."""
    if line.count(",") == len(omitted) - 1 and not _SPECIAL.search(line):
        return list(map(str.strip, line.split(",")))
    tokens = _tokens(line)
    if len(tokens) > 3 and (tokens[-3], tokens[-1]) == ("{", "}"):
        weights.add(tokens[-2])
        del tokens[-3:]
    if tokens[:1] != ["{"]:
        return [_unquoted(number, token) for token in tokens] or [""]
    cells = omitted.copy()
    indexes = tokens[1:-1:2]
    is_paired = tokens[-1] == "}" and len(tokens) % 2 == 0
    if not (
        is_paired and all(i.isdecimal() and len(i) < 9 and int(i) < len(cells) for i in indexes)
    ):
        raise InputError(f"line {number} is not pairs of an attribute's index and its value")
    for index, token in zip(indexes, tokens[2:-1:2], strict=True):
        cells[int(index)] = _unquoted(number, token)
    return cells


def _as_declared(table: Table, column: Column, attribute: Attribute) -> Column:
    cells = column.cells
    if attribute.declared == "classes":
        classes = {class_name(value, ".") for value in attribute.values}
        for cell in set(column.distinct[0]).difference(_MISSING):
            if class_name(cell, ".") not in classes and not lacks_class(cell):
                line = table.lines[np.argmax(cells == cell)]
                raise InputError(
                    f"line {line} has {quoted(as_name(cell))}, "
                    f"which is not among the values declared for {quoted(column.name)}"
                )
            if cell in attribute.values and lacks_class(cell):  # such as NA, for North America
                cells = np.where(cells == cell, escape(cell), cells)
    elif attribute.declared == "" and (form := _date_format(" ".join(attribute.values))):
        cells = np.array([_iso_date(cell, form) for cell in column], StringDType())
    return replace(column, cells=cells, declared=attribute.declared)


def _date_format(java: str) -> str | None:
    """Java's pattern as Python's. With None, the dates are read as those of any table."""
    try:
        form = _DATE_PART.sub(lambda part: _DATE_CODES[part[0]] if part[2] else part[1], java)
    except KeyError:
        return None
    return form if "%Y" in form else None


def _iso_date(cell: str, form: str) -> str:
    """A cell that does not have the form is left to be read, or refused, with its column."""
    try:
        return datetime.strptime(cell, form).isoformat(" ")
    except (ValueError, re.error):
        return cell
