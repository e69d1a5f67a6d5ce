"""The free letters of a typed formula. Each is a parameter, and has a slider."""

import ast
import re
from collections.abc import Mapping
from dataclasses import replace

from kernelviz.maths.notation import subscript
from kernelviz.maths.parameters import Parameter, number_text
from kernelviz.maths.syntax import GREEK, name_of

Letters = Mapping[str, float]

FIRST_VALUE = 1.0
MAX_LETTERS = 12
SYMBOLS = {word: symbol for symbol, word in GREEK.items() if word != "pi"}
# In either case x and y are the points and e is Euler's number, so a capital is a slip.
LETTER = re.compile(rf"({'|'.join(SYMBOLS)}|[a-df-wzA-DF-WZ])(0|[1-9]\d?)?", re.ASCII)

POSITIVE = Parameter("", "A free letter of the formula.", (0.01, 100), (-1e12, 1e12))
NEGATIVE = replace(POSITIVE, usual=(-10, -0.01), logarithmic=False)
POWER = replace(POSITIVE, usual=(0.1, 10))
WHOLE_POWER = replace(POSITIVE, usual=(1, 10), choices=(*range(1, 11),))


def is_letter(word: str | None) -> bool:
    """Such as a, w2 or sigma."""
    return bool(word and LETTER.fullmatch(word))


def letters_in(tree: ast.AST) -> list[ast.Name]:
    """Every use of a letter, from left to right."""
    uses = [n for n in ast.walk(tree) if isinstance(n, ast.Name) and is_letter(n.id)]
    return sorted(uses, key=lambda use: use.col_offset)


def where_clause(letters: Letters) -> str:
    """The end of a kernel's text form."""
    values = ", ".join(f"{letter}={number_text(value)}" for letter, value in letters.items())
    return f" where {values}" if values else ""


def letter_latex(letter: str) -> str:
    symbol, number = _split(letter)
    return f"{{{symbol}_{{{number}}}}}" if number else symbol


def letter_spec(letter: str, value: float, trees: list[ast.expr]) -> Parameter:
    """Its slider keeps its sign, and avoids fractional powers of what may be negative."""
    bases = [
        node.left
        for tree in trees
        for node in ast.walk(tree)
        if isinstance(node, ast.BinOp)
        and isinstance(node.op, ast.Pow)
        and name_of(node.right) == letter
    ]
    if value < 0:
        spec = NEGATIVE
    elif bases:
        spec = POWER if all(map(_is_never_negative, bases)) else WHOLE_POWER
    else:
        spec = POSITIVE
    symbol, number = _split(letter)
    return replace(spec, symbol=symbol + (subscript(int(number)) if number else ""))


def _split(letter: str) -> tuple[str, str]:
    """σ and 2, for sigma2."""
    word = letter.rstrip("0123456789")
    return SYMBOLS.get(word, word), letter.removeprefix(word)


def _is_never_negative(node: ast.expr) -> bool:
    """As far as its shape tells, with its letters taken to be positive."""
    match node:
        case ast.Constant():
            return True
        case ast.BinOp(op=ast.Pow(), right=ast.Constant(value=int(power))) if power % 2 == 0:
            return True
        case ast.BinOp(left=base, op=ast.Pow()):
            return _is_never_negative(base)
        case ast.BinOp(left=left, op=ast.Add() | ast.Mult() | ast.Div(), right=right):
            return _is_never_negative(left) and _is_never_negative(right)
        case ast.Call(args=[vector]) if name_of(node) in ("sum", "prod"):
            return _is_never_negative(vector)
    name = name_of(node)
    return is_letter(name) or name in ("norm", "abs", "sqrt", "exp", "cosh", "pi", "e", "rbf")
