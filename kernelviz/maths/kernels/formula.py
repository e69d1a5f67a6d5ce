"""A kernel typed as a formula in x and y.

Every value is an array whose first axis runs over components: x is (d, n, 1), y is (d, 1, m) and
a number is (1, n, m), so broadcasting does both the vector arithmetic and the pairing.
"""

import ast
import operator
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from kernelviz.errors import InputError
from kernelviz.maths.arrays import Floats
from kernelviz.maths.interrupt import chunks
from kernelviz.maths.kernels.base import Kernel, Symmetry, distances, squared_distances
from kernelviz.maths.kernels.composite import WEIGHT, Constant
from kernelviz.maths.kernels.formula_latex import to_latex
from kernelviz.maths.kernels.letters import FIRST_VALUE, Letters, letters_in, where_clause
from kernelviz.maths.kernels.named import KERNELS, named_kernel
from kernelviz.maths.kernels.vocabulary import CONSTANTS, FUNCTIONS, VARIABLES, WITHOUT_UNDERFLOW
from kernelviz.maths.notation import counted
from kernelviz.maths.numerics.wide import Wide
from kernelviz.maths.parameters import Parameter
from kernelviz.maths.syntax import mistake, name_of

Term = Callable[[Floats, Floats], Wide]

MAX_POWER = 1000
OPERATORS: dict[type[ast.operator], Callable[[Wide, Wide], Wide]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
}
# These are far quicker as a whole than with an array of d numbers for each pair.
SHORTCUTS: dict[str, Callable[[Floats, Floats], Floats]] = {
    "norm(x - y)": distances,
    "norm(x - y) ** 2": squared_distances,
    "dot(x, y)": lambda X, Y: X @ Y.T,
}


@dataclass(frozen=True)
class Typed(Kernel):
    """What is kept of a typed formula, so that it can be shown, saved and given new values."""

    source: str
    assigned: tuple[tuple[str, float], ...]  # each free letter with its value
    tree: ast.expr = field(compare=False, repr=False)

    @property
    def letters(self) -> Letters:
        return dict(self.assigned)

    def with_letters(self, letters: Letters) -> Kernel:
        return formula_of(self.tree, {**self.letters, **letters})

    def sliders(self) -> dict[str, Parameter]:
        return {}

    @property
    def is_sum(self) -> bool:
        return isinstance(self.tree, ast.BinOp) and not isinstance(self.tree.op, ast.Pow)

    @property
    def template(self) -> str:
        return to_latex(self.tree)

    @property
    def expression(self) -> str:
        return self.source

    def __str__(self) -> str:
        return self.source + where_clause(self.letters)

    def __reduce__(self) -> tuple[Any, ...]:
        return formula_of, (self.tree, self.letters)


@dataclass(frozen=True)
class Coefficient(Constant, Typed):
    """A formula with no x or y, such as 1 − a, while it is fit to be a kernel's weight."""

    name = "formula"

    __str__ = Typed.__str__


@dataclass(frozen=True)
class Formula(Typed):
    name = "formula"
    title = "Formula"

    term: Term = field(compare=False, repr=False)

    def values(self, X: Floats, Y: Floats) -> Wide:
        if X.shape[1] > 2 and len(X) > 1 and self._holds_vectors:  # d numbers for each pair
            pieces = list(chunks(len(X), X.shape[1] * len(Y), numbers=2**21))
            if len(pieces) > 1:
                return Wide(np.vstack([self.values(X[rows], Y).plain() for rows in pieces]))
        with np.errstate(all="ignore"):
            k = self.term(X, Y)
        shape = (1, len(X), len(Y))
        if np.broadcast_shapes(np.shape(k.mantissa), np.shape(k.exponent), shape) != shape:
            raise InputError(
                f"{self} is a vector here, not a number: use dot(x, y), norm, sum or prod."
            )
        if np.ndim(k.exponent) == 0:
            return Wide(np.broadcast_to(k.plain(), shape)[0])
        mantissa = np.broadcast_to(k.mantissa, shape) if np.ndim(k.mantissa) else k.mantissa
        return Wide(mantissa, np.broadcast_to(k.exponent, shape))[0]

    @cached_property
    def _holds_vectors(self) -> bool:
        return _has_vectors(self.tree)

    @property
    def symmetry(self) -> Symmetry:
        return _symmetry(self.tree)


def formula_of(tree: ast.expr, letters: Letters) -> Kernel:
    """`letters` gives the values of its free letters. Any that it leaves out start at 1."""
    assigned = {use.id: float(letters.get(use.id, FIRST_VALUE)) for use in letters_in(tree)}
    term = _translate(tree, assigned)
    source = ast.unparse(tree).replace(" ** ", "^").replace(" - ", "-").replace(" * ", "*")
    if not _has_points(tree) and 0 <= (weight := _value(term)) <= WEIGHT.allowed[1]:
        return Coefficient(source, (*assigned.items(),), tree, weight)
    return Formula(source, (*assigned.items(),), tree, term)


def _has_points(node: ast.AST) -> bool:
    return any(name_of(inner) in VARIABLES or name_of(inner) in KERNELS for inner in ast.walk(node))


def _value(term: Term) -> float:
    """Of a term that is free of x and y."""
    with np.errstate(all="ignore"):
        return float(term(np.empty(0), np.empty(0)).plain())


def _symmetry(node: ast.AST) -> Symmetry:
    """What can be told from the formula's shape. It may be more symmetric than that."""
    name = name_of(node)
    if isinstance(node, ast.expr) and name and name in KERNELS:
        return named_kernel(node).symmetry
    if isinstance(node, ast.Call) and name in ("norm", "dot"):
        vectors = {ast.unparse(argument) for argument in node.args}
        if vectors <= {"x - y", "y - x"}:
            return Symmetry.DISTANCES
        if vectors <= {"x", "y", "x - y", "y - x", "x + y"}:
            return Symmetry.DOT_PRODUCTS
    if name in VARIABLES:
        return Symmetry.NONE
    return min(map(_symmetry, ast.iter_child_nodes(node)), default=Symmetry.DISTANCES)


def _has_vectors(node: ast.AST) -> bool:
    """Whether x or y is used outside the SHORTCUTS."""
    if isinstance(node, ast.Call) and ast.unparse(node) in SHORTCUTS:
        return False
    return name_of(node) in ("x", "y") or any(map(_has_vectors, ast.iter_child_nodes(node)))


def _translate(node: ast.expr, letters: Letters) -> Term:
    """The function that `node` stands for, with every part free of x and y worked out now."""
    term = _term(node, letters)
    if shortcut := SHORTCUTS.get(ast.unparse(node)):
        return lambda X, Y: Wide(shortcut(X, Y)[None])
    if _has_points(node):
        return term
    value = _value(term)
    if not abs(value) < 1e100 and not letters_in(node):  # a slider may pass through such a value
        raise mistake(node, "This part of the formula is undefined or too large.")
    return lambda X, Y: Wide(value)


def _term(node: ast.expr, letters: Letters) -> Term:
    name = name_of(node)
    if name and name in KERNELS:
        kernel = named_kernel(node, lambda given: _value(_translate(given, letters)))
        return lambda X, Y: kernel.values(X, Y)[None]
    match node:
        case ast.Constant(value=int() | float() as value):
            return lambda X, Y: Wide(float(str(value)))  # a huge int becomes inf, not an error
        case ast.Name(id=word) if word in CONSTANTS:
            return lambda X, Y: Wide(CONSTANTS[word])
        case ast.Name(id=word) if word in letters:
            return lambda X, Y: Wide(letters[word])
        case ast.Name(id=word) if word in VARIABLES:
            return lambda X, Y: Wide(_variable(word, X, Y))
        case ast.UnaryOp(op=ast.UAdd(), operand=operand):
            return _translate(operand, letters)
        case ast.UnaryOp(op=ast.USub(), operand=operand):
            inner = _translate(operand, letters)
            return lambda X, Y: -inner(X, Y)
        case ast.BinOp(left=left, op=op, right=right) if type(op) in OPERATORS:
            a = _translate(left, letters)
            b = _translate(right, letters)
            apply = OPERATORS[type(op)]
            if isinstance(op, ast.Pow) and not letters_in(right):
                _refuse_huge_power(right, b)
            return lambda X, Y: apply(a(X, Y), b(X, Y))
        case ast.Call(args=arguments, keywords=[]) if name in WITHOUT_UNDERFLOW:
            if len(arguments) != 1:
                raise mistake(node, f"{name} takes 1 argument.")
            inner = _translate(arguments[0], letters)
            return lambda X, Y: WITHOUT_UNDERFLOW[name](inner(X, Y))
        case ast.Call(args=arguments, keywords=[]) if name in FUNCTIONS:
            function, fewest, most = FUNCTIONS[name]
            if not fewest <= len(arguments) <= most:
                wanted = counted(most, "argument")
                if fewest < most:
                    wanted = f"{fewest} to {wanted}"
                raise mistake(node, f"{name} takes {wanted}.")
            terms = [_translate(argument, letters) for argument in arguments]
            return lambda X, Y: _wide(function(*(term(X, Y).plain() for term in terms)))
        case ast.Name():
            raise mistake(node, f"{name} needs its argument in brackets: {name}(…).")
    raise mistake(node, "This is not arithmetic that a kernel can use; is a * missing?")


def _wide(value: Any) -> Wide:
    return value if isinstance(value, Wide) else Wide(value)


def _refuse_huge_power(node: ast.expr, power: Term) -> None:
    origin = np.zeros((1, 9))
    with np.errstate(all="ignore"):
        value = power(origin, origin).plain()
    if value.ndim == 0 and abs(value) > MAX_POWER:
        raise mistake(node, f"This power is too large: the limit is {MAX_POWER}.")


def _variable(word: str, X: Floats, Y: Floats) -> Floats:
    point = X.T[:, :, None] if word[0] == "x" else Y.T[:, None, :]
    if len(word) == 1:
        return np.ascontiguousarray(point)
    if int(word[1]) > len(point):
        raise InputError(f"There is no {word}: these points have only {len(point)} component(s).")
    return point[int(word[1]) - 1 : int(word[1])]
