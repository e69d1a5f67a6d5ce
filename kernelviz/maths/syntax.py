"""Text to a syntax tree, for kernels and methods. The tree is only ever walked, never run."""

import ast
import difflib
import re
from collections.abc import Collection
from typing import TypeVar

from kernelviz.errors import InputError
from kernelviz.maths.parameters import Parameterised

MAX_LENGTH = 500
MAX_DEPTH = 30
TYPOGRAPHY = str.maketrans("−–×·\t\n\r\xa0", "--**    ")
TOKEN = re.compile(
    r"(?P<number>(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?)|(?P<word>[A-Za-z_]\w*)|[-+*/^(),= ]|(?P<odd>.)",
    re.ASCII,
)

SPELLINGS = {
    "[": "Components are written x1, x2, y1, y2.",
    ".@<⟨'ᵀ": "An inner product is written dot(x, y).",
    "|‖": "A length is written norm(x-y), and an absolute value abs(…).",
    "²³": "A power is written with ^.",
}
OTHER_NAMES = {
    "gaussian": "rbf",
    "polynomial": "poly",
    "laplacian": "exponential",
    "ln": "log",
    "lambda": "lam",
    "svc": "svm",
}

P = TypeVar("P", bound=Parameterised)


class TextError(InputError):
    """A mistake at characters `start` to `end` of what was typed."""

    def __init__(self, message: str, start: int, end: int) -> None:
        super().__init__(message)
        self.start = start
        self.end = max(end, start + 1)


def mistake(node: ast.expr | ast.keyword, message: str) -> TextError:
    return TextError(message, node.col_offset, node.end_col_offset or 0)


def parse(text: str, what: str, words: Collection[str], hints: Collection[str]) -> ast.expr:
    """The tree of `text`, which may hold only numbers, arithmetic and the given words."""
    if not text.strip():
        raise TextError(f"The {what} is empty.", 0, 1)
    if len(text) > MAX_LENGTH:
        raise TextError(f"A {what} may have at most {MAX_LENGTH} characters.", 0, len(text))
    text = text.translate(TYPOGRAPHY)
    _check_tokens(text, what, words, hints)
    # Python spells ^ as ** and allows no indent; `places` leads back to the typed characters.
    indent = len(text) - len(text.lstrip())
    source = text[indent:].replace("^", "**")
    places = []
    for index in range(indent, len(text)):
        places += [index, index] if text[index] == "^" else [index]
    places.append(len(text))
    try:
        tree = ast.parse(source, mode="eval").body
    except (SyntaxError, MemoryError, RecursionError) as error:
        column = (getattr(error, "offset", 0) or len(source)) - 1
        at = min(places[min(column, len(source))], len(text) - 1)
        unbalanced = text.count("(") != text.count(")")
        cause = "its brackets do not match" if unbalanced else "something is missing or misplaced"
        message = f"Cannot read the {what} at character {at + 1}: {cause}."
        raise TextError(message, at, at + 1) from None
    _relocate(tree, places, depth=0)
    return tree


def _check_tokens(text: str, what: str, words: Collection[str], hints: Collection[str]) -> None:
    for token in TOKEN.finditer(text):
        found = token[0]
        rest = text[token.end() :]
        if token["odd"]:
            hint = next((f" {how}" for signs, how in SPELLINGS.items() if found in signs), "")
            raise TextError(f"{found!r} has no meaning in a {what}.{hint}", *token.span())
        if token["number"] and re.match(r"\w", rest, re.ASCII):
            raise TextError(f"Write * after {found} to multiply.", *token.span())
        is_parameter_name = re.match(r" *=", rest) and found != "lambda"
        if token["word"] and found not in words and not is_parameter_name:
            known = {*words, "lam"} & {OTHER_NAMES.get(found.lower())}
            close = [*known] or difflib.get_close_matches(found.lower(), words, n=1, cutoff=0.66)
            hint = f"did you mean {close[0]}?" if close else f"try {', '.join(hints)}."
            raise TextError(f"Unknown name {found!r} in the {what}: {hint}", *token.span())


def _relocate(node: ast.AST, places: list[int], depth: int) -> None:
    if isinstance(node, ast.expr | ast.keyword):
        node.col_offset = places[node.col_offset]
        node.end_col_offset = places[node.end_col_offset or 0]
        if depth > MAX_DEPTH:
            raise mistake(node, f"This is nested more than {MAX_DEPTH} deep.")
    for child in ast.iter_child_nodes(node):
        _relocate(child, places, depth + 1)


def name_of(node: ast.AST) -> str | None:
    """`rbf` for both `rbf` and `rbf(gamma=1)`."""
    head = node.func if isinstance(node, ast.Call) else node
    return head.id if isinstance(head, ast.Name) else None


def construct(kind: type[P], node: ast.expr) -> P:
    """Build a kernel or method from `name` or `name(parameter=number, ...)`."""
    names = list(kind.specs())
    takes = f"{kind.name} takes {', '.join(names) or 'no parameters'}"
    given: list[tuple[str | None, ast.expr]] = []
    if isinstance(node, ast.Call):
        if len(node.args) > len(names):
            raise mistake(node, f"Too many values: {takes}.")
        given = [*zip(names, node.args, strict=False), *((k.arg, k.value) for k in node.keywords)]
    values: dict[str, float] = {}
    for name, value in given:
        if name is None or name not in names:
            raise mistake(node, f"Unknown parameter {name!r}: {takes}.")
        if name in values:
            raise mistake(value, f"{name} is given twice.")
        try:
            top, _, bottom = ast.unparse(value).partition("/")
            values[name] = float(top) / float(bottom or 1)
        except (ValueError, ZeroDivisionError):
            raise mistake(value, f"{name} must be a number, such as 0.5 or 1/2.") from None
    try:
        return kind(**values)
    except InputError as error:
        raise mistake(node, str(error)) from None
