"""Text to a syntax tree, for kernels and methods. The tree is only ever walked, never run."""

import ast
import difflib
import re
from collections.abc import Callable, Collection
from typing import TypeVar

from kernelviz.errors import InputError
from kernelviz.maths.parameters import Parameterised

MAX_LENGTH = 500  # a number counts as one character, since a slider or a search may lengthen it
MAX_NUMBER_LENGTH = 25
MAX_DEPTH = 30
TYPOGRAPHY = str.maketrans("−–×·\t\n\r\xa0", "--**    ")
# Each Greek letter may be typed as itself or by its name. Python keeps "lambda" for itself.
GREEK = {
    "α": "alpha",
    "β": "beta",
    "γ": "gamma",
    "δ": "delta",
    "ε": "epsilon",
    "η": "eta",
    "θ": "theta",
    "κ": "kappa",
    "λ": "lam",
    "μ": "mu",
    "ν": "nu",
    "π": "pi",
    "ρ": "rho",
    "σ": "sigma",
    "τ": "tau",
    "ω": "omega",
    "ℓ": "ell",
}
IN_PYTHON = str.maketrans({"^": "**", **GREEK})
NUMBER = r"(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?"
WORD = rf"[A-Za-z_{''.join(GREEK)}][\w{''.join(GREEK)}]*"
TOKEN = re.compile(rf"(?P<number>{NUMBER})|(?P<word>{WORD})|[-+*/^(),= ]|(?P<odd>.)", re.ASCII)
WHERE = re.compile(r"\bwhere\b")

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


def parse(
    text: str,
    what: str,
    words: Collection[str],
    hints: Collection[str],
    is_free: Callable[[str], bool] = lambda word: False,
) -> ast.expr:
    """The tree of `text`, which may hold only numbers, arithmetic, `words` and free words."""
    if not text.strip():
        raise TextError(f"The {what} is empty.", 0, 1)
    if _is_too_long(text.lstrip()):
        raise TextError(f"A {what} may have at most {MAX_LENGTH} characters.", 0, len(text))
    text = text.translate(TYPOGRAPHY)
    _check_tokens(text, what, words, hints, is_free)
    # Python spells ^ as ** and allows no indent; `places` leads back to the typed characters.
    indent = len(text) - len(text.lstrip())
    source = text[indent:].translate(IN_PYTHON)
    places = []
    for index in range(indent, len(text)):
        places += [index] * len(text[index].translate(IN_PYTHON))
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


def split_where(text: str) -> tuple[str, list[ast.keyword]]:
    """The formula and the assignments of `formula where a=1, b=2`, which may have no `where`."""
    if (where := WHERE.search(text)) is None:
        return text, []
    # It is read as the call f(a=1, b=2), with every character in its own place.
    call = "f(".rjust(where.end()) + text[where.end() :] + ")"
    usage = "After where come the letters' values, such as: where a=2, b=1/3."
    try:
        tree = parse(call, "list of values", {"f"}, hints=())
    except TextError:
        raise TextError(usage, where.start(), len(text)) from None
    if not isinstance(tree, ast.Call) or name_of(tree) != "f" or tree.args:
        raise TextError(usage, where.start(), len(text))
    return text[: where.start()].rstrip(", "), tree.keywords


def _is_too_long(text: str) -> bool:
    is_huge = len(text) > MAX_LENGTH * MAX_NUMBER_LENGTH
    return is_huge or len(re.sub(NUMBER, "0", text)) > MAX_LENGTH


def _check_tokens(
    text: str,
    what: str,
    words: Collection[str],
    hints: Collection[str],
    is_free: Callable[[str], bool],
) -> None:
    for token in TOKEN.finditer(text):
        found = token[0]
        rest = text[token.end() :]
        if token["odd"]:
            hint = next((f" {how}" for signs, how in SPELLINGS.items() if found in signs), "")
            raise TextError(f"{found!r} has no meaning in a {what}.{hint}", *token.span())
        if token["number"] and re.match(WORD, rest, re.ASCII):
            raise TextError(f"Write * after {found} to multiply.", *token.span())
        is_parameter_name = re.match(r" *=", rest) and found != "lambda"
        spelt = found.translate(IN_PYTHON)
        if token["word"] and spelt not in words and is_free(spelt):
            if re.match(r" *\(", rest):
                message = f"There is no function {found}. To multiply, write {found}*(…)."
                raise TextError(message, *token.span())
        elif token["word"] and spelt not in words and not is_parameter_name:
            close = _meant(found, words, is_free)
            hint = f"did you mean {close}?" if close else f"try {', '.join(hints)}."
            raise TextError(f"Unknown name {found!r} in the {what}: {hint}", *token.span())


def _meant(found: str, words: Collection[str], is_free: Callable[[str], bool]) -> str | None:
    """What an unknown word is most likely a slip for."""
    if (usual := OTHER_NAMES.get(found.lower())) in {*words, "lam"}:
        return usual
    letter, rest = found[0], found[1:]
    is_product = is_free(letter.translate(IN_PYTHON)) and rest in {*words} & {"x", "y"}
    close = difflib.get_close_matches(found.lower(), words, n=1, cutoff=0.66)
    return f"{letter}*{rest}" if is_product else next(iter(close), None)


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
        values[name] = number_of(name, value)
    try:
        return kind(**values)
    except InputError as error:
        raise mistake(node, str(error)) from None


def number_of(name: str, node: ast.expr) -> float:
    try:
        top, _, bottom = ast.unparse(node).partition("/")
        return float(top) / float(bottom or 1)
    except (ValueError, ZeroDivisionError):
        raise mistake(node, f"{name} must be a number, such as 0.5 or 1/2.") from None
