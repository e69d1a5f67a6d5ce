"""Values and calls written out as Python, in lines of a readable length."""

from collections.abc import Mapping, Sequence

from kernelviz.maths.interrupt import checkpoint

WIDTH = 96  # of a line
INDENT = " " * 4


class Name(str):
    """A variable of the script, which is written without quotes."""

    def __repr__(self) -> str:
        return str(self)


def assignment(function: str, arguments: Sequence[object], keywords: Mapping[str, object]) -> str:
    """`scene = function(...)`, on one line if it fits."""
    parts = [literal(value, 1) for value in arguments]
    parts += [f"{name}={literal(value, 1, len(name) + 1)}" for name, value in keywords.items()]
    line = f"scene = {function}({', '.join(parts)})"
    if len(line) <= WIDTH and "\n" not in line:
        return line
    return "\n".join([f"scene = {function}(", *(f"{INDENT}{part}," for part in parts), ")"])


def literal(value: object, depth: int = 0, taken: int = 0) -> str:
    """Its repr, broken into lines `depth` indents deep. `taken` is what the first line has used."""
    inner = INDENT * (depth + 1)
    text = repr(value)
    if len(inner) + taken + len(text) <= WIDTH or not isinstance(value, dict | list):
        return text
    if isinstance(value, dict):
        lines = [f"{k!r}: {literal(v, depth + 1, len(repr(k)) + 2)}," for k, v in value.items()]
    else:
        lines = _filled([f"{literal(item, depth + 1)}," for item in value], WIDTH - len(inner))
    return "\n".join([text[0], *(inner + line for line in lines), INDENT * depth + text[-1]])


def _filled(items: list[str], room: int) -> list[str]:
    """As many to a line as fit. Unlike textwrap, it never breaks at a space inside a string."""
    lines = [items[0]]
    for item in items[1:]:
        if len(lines[-1]) + 1 + len(item) <= room:
            lines[-1] += f" {item}"
        else:
            checkpoint()
            lines.append(item)
    return lines
