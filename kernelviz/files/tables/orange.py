"""Orange's headers, which declare each column's type and role."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from kernelviz.files.tables.cells import is_value
from kernelviz.files.tables.layout import Row
from kernelviz.files.tables.table import Declared, Table

_TYPES: dict[str, Declared] = {
    **dict.fromkeys(("c", "continuous", "numeric"), "quantity"),
    **dict.fromkeys(("d", "discrete", "categorical"), "classes"),
    **dict.fromkeys(("s", "string", "text"), "text"),
    **dict.fromkeys(("", "t", "time"), ""),
}
_TARGET_FLAGS = {"c", "class"}
_LEFT_OUT = {
    **dict.fromkeys(("m", "meta"), "declared as meta"),
    **dict.fromkeys(("i", "ignore"), "declared as ignored"),
    **dict.fromkeys(("w", "weight"), "weights, which are not used"),
}
_PREFIXED = re.compile(r"(?=[cmiCDST])([cmi]?)([CDST]?)#(.+)")  # as in cD#species


class Header(NamedTuple):
    names: list[str]
    types: list[str]
    flags: list[str]
    lines: list[int]

    def applied(self, table: Table) -> Table:
        columns = list(table.columns)
        targets: list[int] = []
        for index, column in enumerate(columns[: len(self.names)]):
            flags = set(self.flags[index].split())
            reason = next((why for flag, why in _LEFT_OUT.items() if flag in flags), "")
            if flags & _TARGET_FLAGS:
                reason = "another declared target" if targets else ""
                targets.append(index)
            declared = _TYPES.get(self.types[index], "classes")  # or it lists their names
            columns[index] = replace(column, declared=declared, left_out=reason)
        return replace(table, columns=tuple(columns), target=targets[0] if targets else None)


def find_header(head: Sequence[Row]) -> Header | None:
    """Rows of names, types and flags, or one row of names with both as prefixes."""
    if len(head) < 2:
        return None
    names = head[0].cells
    if not all(names):
        return None
    prefixed = [_PREFIXED.fullmatch(name) for name in names]
    if any(match and match[2] for match in prefixed):
        parts = [m.groups() if m else ("", "", n) for m, n in zip(prefixed, names, strict=True)]
        flags, types, names = map(list, zip(*parts, strict=True))
        return Header(names, list(map(str.lower, types)), flags, [head[0].line])
    blank = [""] * len(names)
    types = (head[1].cells + blank)[: len(names)]
    if not all(cell in _TYPES or (" " in cell and not is_value(cell)) for cell in types):
        return None
    lines = [head[0].line, head[1].line]
    if len(head) > 2 and all(map(_is_flag, " ".join(head[2].cells).split())):
        return Header(names, types, (head[2].cells + blank), [*lines, head[2].line])
    # With no flags, "s" and "d" alone may be units, and anything may be the first row of data.
    is_typed = not {"c", "continuous"}.isdisjoint(types) and not any(map(is_value, types))
    return Header(names, types, blank, lines) if is_typed else None


def _is_flag(word: str) -> bool:
    return word in _TARGET_FLAGS or word in _LEFT_OUT or "=" in word
