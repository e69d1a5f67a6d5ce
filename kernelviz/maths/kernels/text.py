"""From a kernel's text form to the kernel."""

import ast
from collections.abc import Callable

from kernelviz.errors import InputError
from kernelviz.maths.arrays import Floats
from kernelviz.maths.kernels.base import Function, Kernel
from kernelviz.maths.kernels.composite import WEIGHT, Constant, Product, Sum
from kernelviz.maths.kernels.formula import Formula
from kernelviz.maths.kernels.named import KERNELS, named_kernel
from kernelviz.maths.kernels.vocabulary import WORDS
from kernelviz.maths.syntax import name_of, parse

KernelLike = str | Kernel | Callable[[Floats, Floats], float]


def as_kernel(kernel: KernelLike) -> Kernel:
    if isinstance(kernel, Kernel):
        return kernel
    if isinstance(kernel, str):
        hints = [*KERNELS, "or a formula in x and y"]
        return _build(parse(kernel, "kernel", {*WORDS, *KERNELS}, hints))
    if callable(kernel):
        return Function(kernel)
    raise InputError("A kernel must be text, such as 'rbf(gamma=0.5)', or a callable k(x, y).")


def _build(node: ast.expr) -> Kernel:
    """Sums and products of named kernels keep their parts, and so their sliders."""
    name = name_of(node)
    if name and name in KERNELS:
        return named_kernel(node)
    has_named_part = any(name_of(inner) in KERNELS for inner in ast.walk(node))
    match node:
        case ast.Constant(value=int() | float() as value) if value <= WEIGHT.allowed[1]:
            return Constant(float(value))
        case ast.BinOp(left=left, op=ast.Add(), right=right) if has_named_part:
            return Sum(_build(left), _build(right))
        case ast.BinOp(left=left, op=ast.Mult(), right=right) if has_named_part:
            return Product(_build(left), _build(right))
    return Formula.of(node)
