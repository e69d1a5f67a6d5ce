"""The names of a kernel's features, in terms of a table's columns."""

import re

from kernelviz.maths.notation import subscript
from kernelviz.scene.scene import Problem

COORDINATE = re.compile("x[₀-₉]+")
BETWEEN_FACTORS = re.compile("(?<=[₀-₉⁰¹²³⁴-⁹])(?=x[₀-₉])")


def feature_names(problem: Problem) -> tuple[str, ...]:
    """Such as √2 x₁x₂ where the canvas shows every input, and √2 ash·hue where it does not."""
    names = tuple(problem.kernel.features(problem.X[:1]))
    if problem.frame.is_whole:
        return names
    columns = {f"x{subscript(j)}": column for j, column in enumerate(problem.inputs, 1)}
    dotted = (BETWEEN_FACTORS.sub("·", name) for name in names)
    return tuple(COORDINATE.sub(lambda found: columns[found[0]], name) for name in dotted)
