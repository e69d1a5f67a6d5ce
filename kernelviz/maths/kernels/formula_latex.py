"""A typed formula as LaTeX."""

import ast

from kernelviz.maths.kernels.letters import is_letter, letter_latex
from kernelviz.maths.kernels.named import KERNELS, lettered, named_kernel
from kernelviz.maths.syntax import name_of

SUM, PRODUCT, POWER, ATOM = range(4)  # how tightly each form holds together
SYMBOLS = {"pi": r"\pi"}
FENCES = {
    "norm": (r"\|", r"\|"),
    "abs": ("|", "|"),
    "dot": (r"\langle ", r"\rangle"),
    "sqrt": (r"\sqrt{", "}"),
}


def to_latex(node: ast.expr, at_least: int = SUM) -> str:
    text, tightness = _form(node)
    return text if tightness >= at_least else rf"\left({text}\right)"


def _number(value: float) -> str:
    return rf"{{\left(\text{{{value:g}}}\right)}}"


def _form(node: ast.expr) -> tuple[str, int]:
    name = name_of(node) or ""
    if name in KERNELS:
        kernel = named_kernel(node)  # it has no sliders here, so it shows its numbers
        numbers = {key: _number(kernel.value_of(key)) for key in kernel.sliders()}
        formulas = {key: f"{{{to_latex(value, ATOM)}}}" for key, value in lettered(node).items()}
        return kernel.latex(numbers | formulas), PRODUCT
    upright = rf"\mathrm{{{name}}}"
    match node:
        case ast.BinOp(left=a, op=ast.Add(), right=b):
            return f"{to_latex(a)} + {to_latex(b)}", SUM
        case ast.BinOp(left=a, op=ast.Sub(), right=b):
            return f"{to_latex(a)} - {to_latex(b, PRODUCT)}", SUM
        case ast.BinOp(left=a, op=ast.Mult(), right=b):
            first = SUM if isinstance(a, ast.UnaryOp) else PRODUCT
            return rf"{to_latex(a, first)} \cdot {to_latex(b, PRODUCT)}", PRODUCT
        case ast.BinOp(left=a, op=ast.Div(), right=b):
            return rf"\frac{{{to_latex(a)}}}{{{to_latex(b)}}}", POWER
        case ast.BinOp(left=a, right=b):
            return f"{{{to_latex(a, ATOM)}}}^{{{to_latex(b)}}}", POWER
        case ast.UnaryOp(op=op, operand=operand):
            sign = "{-}" if isinstance(op, ast.USub) else ""
            return sign + to_latex(operand, PRODUCT), SUM
        case ast.Call(args=arguments):
            inside = [to_latex(argument) for argument in arguments]
            opening, closing = FENCES.get(name, (rf"{upright}\left(", r"\right)"))
            return opening + ", ".join(inside) + closing, ATOM
        case ast.Name() if is_letter(name):
            return letter_latex(name), ATOM
        case ast.Name() if name[-1].isdigit():
            return f"{name[0]}_{name[1]}", ATOM
        case ast.Name():
            return SYMBOLS.get(name, name), ATOM
    return rf"\text{{{ast.unparse(node)}}}", ATOM
