"""A kernel typed as a formula in x and y.

Every value is an array whose first axis runs over components: x is (d, n, 1), y is (d, 1, m) and
a number is (1, n, m), so broadcasting does both the vector arithmetic and the pairing.
"""

import ast
import operator
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from kernelviz.errors import InputError
from kernelviz.maths.arrays import Floats
from kernelviz.maths.interrupt import chunks
from kernelviz.maths.kernels.base import MANY_COLUMNS, Kernel, Symmetry, distances
from kernelviz.maths.kernels.formula_latex import to_latex
from kernelviz.maths.kernels.named import KERNELS, named_kernel
from kernelviz.maths.kernels.vocabulary import CONSTANTS, FUNCTIONS, VARIABLES, WITHOUT_UNDERFLOW
from kernelviz.maths.notation import counted
from kernelviz.maths.numerics.wide import Wide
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
# With many columns, these are far quicker as one matrix product than column by column.
SHORTCUTS: dict[str, Callable[[Floats, Floats], Floats]] = {
    "norm(x - y)": distances,
    "dot(x, y)": lambda X, Y: X @ Y.T,
}


@dataclass(frozen=True)
class Formula(Kernel):
    name = "formula"
    title = "Formula"

    source: str
    tree: ast.expr = field(compare=False, repr=False)
    term: Term = field(compare=False, repr=False)

    @classmethod
    def of(cls, tree: ast.expr) -> "Formula":
        term = _translate(tree)
        text = ast.unparse(tree).replace(" ** ", "^").replace(" - ", "-").replace(" * ", "*")
        return cls(text, tree, term)

    def values(self, X: Floats, Y: Floats) -> Wide:
        is_quick = X.shape[1] > MANY_COLUMNS and not _has_vectors(self.tree)
        if X.shape[1] > 2 and len(X) > 1 and not is_quick:  # x − y holds d numbers for each pair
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

    @property
    def symmetry(self) -> Symmetry:
        return _symmetry(self.tree)

    @property
    def is_sum(self) -> bool:
        return isinstance(self.tree, ast.BinOp) and not isinstance(self.tree.op, ast.Pow)

    @property
    def template(self) -> str:
        return to_latex(self.tree)

    def __str__(self) -> str:
        return self.source

    def __reduce__(self) -> tuple[Any, ...]:
        return Formula.of, (self.tree,)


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


def _translate(node: ast.expr) -> Term:
    """The function that `node` stands for, with every part free of x and y worked out now."""
    term = _term(node)
    if shortcut := SHORTCUTS.get(ast.unparse(node)):
        return lambda X, Y: Wide(shortcut(X, Y)[None]) if X.shape[1] > MANY_COLUMNS else term(X, Y)
    if any(name_of(n) in {*VARIABLES, *KERNELS} for n in ast.walk(node)):
        return term
    with np.errstate(all="ignore"):
        value = float(term(np.empty(0), np.empty(0)).plain())
    if not abs(value) < 1e100:
        raise mistake(node, "This part of the formula is undefined or too large.")
    return lambda X, Y: Wide(value)


def _term(node: ast.expr) -> Term:
    name = name_of(node)
    if name and name in KERNELS:
        kernel = named_kernel(node)
        return lambda X, Y: kernel.values(X, Y)[None]
    match node:
        case ast.Constant(value=int() | float() as value):
            return lambda X, Y: Wide(float(str(value)))  # a huge int becomes inf, not an error
        case ast.Name(id=word) if word in CONSTANTS:
            return lambda X, Y: Wide(CONSTANTS[word])
        case ast.Name(id=word) if word in VARIABLES:
            return lambda X, Y: Wide(_variable(word, X, Y))
        case ast.UnaryOp(op=ast.UAdd(), operand=operand):
            return _translate(operand)
        case ast.UnaryOp(op=ast.USub(), operand=operand):
            inner = _translate(operand)
            return lambda X, Y: -inner(X, Y)
        case ast.BinOp(left=left, op=op, right=right) if type(op) in OPERATORS:
            a = _translate(left)
            b = _translate(right)
            apply = OPERATORS[type(op)]
            if isinstance(op, ast.Pow):
                _refuse_huge_power(right, b)
            return lambda X, Y: apply(a(X, Y), b(X, Y))
        case ast.Call(args=arguments, keywords=[]) if name in WITHOUT_UNDERFLOW:
            if len(arguments) != 1:
                raise mistake(node, f"{name} takes 1 argument.")
            inner = _translate(arguments[0])
            return lambda X, Y: WITHOUT_UNDERFLOW[name](inner(X, Y))
        case ast.Call(args=arguments, keywords=[]) if name in FUNCTIONS:
            function, fewest, most = FUNCTIONS[name]
            if not fewest <= len(arguments) <= most:
                wanted = counted(most, "argument")
                if fewest < most:
                    wanted = f"{fewest} to {wanted}"
                raise mistake(node, f"{name} takes {wanted}.")
            terms = [_translate(argument) for argument in arguments]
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
