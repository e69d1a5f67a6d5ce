"""Weka's ARFF, and KEEL's dialect of it. SciPy's reader takes neither KEEL nor text columns."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice, repeat

from kernelviz.errors import InputError
from kernelviz.files.tables.delimited import split_lines, split_rows
from kernelviz.files.tables.grid import gather
from kernelviz.files.tables.layout import LONGEST_PREAMBLE, Layout
from kernelviz.files.tables.table import Table

_ATTRIBUTE = re.compile(r"""@attribute\s+(?:'(.*?)'|"(.*?)"|([^\s{]+))\s*(.*)""", re.IGNORECASE)
_OUTPUT = re.compile(r"@outputs?\s+(.*)", re.IGNORECASE)


def is_arff(text: str) -> bool:
    lines = (line.lstrip().lower() for line in islice(split_lines(text), LONGEST_PREAMBLE))
    return next((line for line in lines if line[:1] not in "%"), "").startswith(
        ("@relation", "@attribute")
    )


def read_arff(text: str, name: str) -> Table:
    lines = map(str.strip, split_lines(text))
    names, target, header_lines = _read_header(lines)
    first_quote = re.compile(r"""^(?![%@])(?:[^'"\n]*[,\t] *)?(['"])""", re.MULTILINE)
    quote = "'"
    if '"' in text and (found := first_quote.search(text, 0, 2**18)):
        quote = found[1]
    data = chain(repeat("", header_lines), map(_data_line, lines))
    layout = Layout(names, header_lines + 1, list(range(len(names))))
    table = gather(name, split_rows(data, ",", quote, "\\"), layout)
    return replace(table, target=target, usual_mark=".")


def _read_header(lines: Iterator[str]) -> tuple[list[str], int | None, int]:
    """The attributes' names, which one is the class, and the number of the @data line."""
    names: list[str] = []
    target = None
    for number, line in enumerate(lines, 1):
        if attribute := _ATTRIBUTE.match(line):
            target = len(names) if attribute[4].startswith("{") else None  # Weka takes the last
            names.append(attribute[1] or attribute[2] or attribute[3] or "")
        elif (output := _OUTPUT.match(line)) and output[1] in names:
            target = names.index(output[1])
        elif line.lower().startswith("@data") and names:
            return names, target, number
    raise InputError("an ARFF file needs @attribute lines and then a @data line")


def _data_line(line: str) -> str:
    if line.startswith("{"):
        raise InputError("sparse ARFF is not supported; save it as plain ARFF or CSV")
    if line.startswith("%"):
        return ""
    return line if "," in line else line.replace("\t", ",")
