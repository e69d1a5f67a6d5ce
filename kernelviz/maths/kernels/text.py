"""From a kernel's text form to the kernel."""

import ast
from collections.abc import Callable

from kernelviz.errors import InputError
from kernelviz.maths.arrays import Floats
from kernelviz.maths.kernels import from_sklearn
from kernelviz.maths.kernels.base import Function, Kernel
from kernelviz.maths.kernels.composite import WEIGHT, Constant, Product, Sum
from kernelviz.maths.kernels.formula import Formula, formula_of
from kernelviz.maths.kernels.letters import MAX_LETTERS, Letters, is_letter, letters_in
from kernelviz.maths.kernels.named import KERNELS, named_kernel
from kernelviz.maths.kernels.vocabulary import VARIABLES, WORDS
from kernelviz.maths.syntax import mistake, name_of, number_of, parse, split_where

KernelLike = str | Kernel | Callable[[Floats, Floats], float]


def as_kernel(kernel: KernelLike, columns: int | None = None) -> Kernel:
    """`columns` is how many inputs there are, if that is known: see `from_sklearn.text_of`."""
    if isinstance(kernel, Kernel):
        return kernel
    if isinstance(kernel, str):
        return _read(kernel)
    if from_sklearn.is_kernel(kernel):
        return _from_sklearn(kernel, columns)
    if callable(kernel):
        return Function(kernel)
    raise InputError("A kernel must be text, such as 'rbf(gamma=0.5)', or a callable k(x, y).")


def edited_kernel(text: str, earlier: Letters) -> Kernel:
    """The kernel of a text that is being edited. A letter with no value keeps its `earlier` one,
    and a value whose letter has just been deleted is no mistake."""
    formula, assignments = split_where(text)
    return _build(_parse(formula), {**earlier, **_values(assignments)})


def is_difference(kernel: Kernel) -> bool:
    """Whether it is one kernel less another, both of which are known to be valid."""
    match kernel:
        case Formula(tree=ast.BinOp(left=left, op=ast.Sub(), right=right)):
            return all(_build(side, kernel.letters).is_mercer for side in (left, right))
    return False


def _read(text: str) -> Kernel:
    formula, assignments = split_where(text)
    kernel = _build(_parse(formula), _values(assignments))
    for assignment in assignments:
        if assignment.arg not in kernel.letters:
            raise mistake(assignment, f"The formula has no letter {assignment.arg}.")
    return kernel


def _from_sklearn(kernel: object, columns: int | None) -> Kernel:
    from_sklearn.refuse_noise(kernel)
    try:
        return _read(from_sklearn.text_of(kernel, columns))
    except InputError:  # it has no equal here, or is outside the limits of a text form
        return from_sklearn.Wrapped.of(kernel)


def _parse(formula: str) -> ast.expr:
    hints = [*KERNELS, "or a formula in x and y"]
    tree = parse(formula, "kernel", {*WORDS, *KERNELS}, hints, is_free=is_letter)
    if uses := letters_in(tree):
        _require_both_points(tree, uses)
        if len({use.id for use in uses}) > MAX_LETTERS:
            raise mistake(tree, f"A formula may have at most {MAX_LETTERS} free letters.")
    return tree


def _require_both_points(tree: ast.expr, uses: list[ast.Name]) -> None:
    """In dot(x, z) and in exp(-r^2), the letter was never meant as a slider."""
    names = {name_of(node) or "" for node in ast.walk(tree)}
    missing = {"x", "y"} - {name[0] for name in names & VARIABLES}
    if missing and not names & {*KERNELS}:
        raise mistake(
            uses[-1],
            f"A kernel is a function of the points x and y, and this has no "
            f"{' or '.join(sorted(missing))}. Any other letter, such as {uses[-1].id}, is a number "
            "with a slider.",
        )


def _values(assignments: list[ast.keyword]) -> Letters:
    values: dict[str, float] = {}
    for assignment in assignments:
        letter = assignment.arg or ""
        if letter in values:
            raise mistake(assignment, f"{letter} is given twice.")
        values[letter] = number_of(letter, assignment.value)
        if not abs(values[letter]) <= WEIGHT.allowed[1]:
            raise mistake(assignment, f"{letter} is too large: the limit is {WEIGHT.allowed[1]:g}.")
    return values


def _build(node: ast.expr, letters: Letters) -> Kernel:
    """Sums and products of named kernels keep their parts, and so their sliders."""
    if name_of(node) in KERNELS and not letters_in(node):
        return named_kernel(node)
    has_named_part = any(name_of(inner) in KERNELS for inner in ast.walk(node))
    match node:
        case ast.Constant(value=int() | float() as value) if value <= WEIGHT.allowed[1]:
            return Constant(float(value))
        case ast.BinOp(left=left, op=ast.Add(), right=right) if has_named_part:
            return Sum(_build(left, letters), _build(right, letters))
        case ast.BinOp(left=left, op=ast.Mult(), right=right) if has_named_part:
            return Product(_build(left, letters), _build(right, letters))
    return formula_of(node, letters)
