"""A weighted mean of the targets, as a table of its heaviest points and bars."""

from collections.abc import Sequence

from kernelviz.analysis.explanation import Explanation, WeightedMean
from kernelviz.drawing.markers import Marker
from kernelviz.drawing.sheet import Sheet
from kernelviz.maths.notation import fixed

FORMULA = r"f(x) = \sum_n w_n t_n,\quad w_n = \frac{k(x, x_n)}{\sum_m k(x, x_m)}"


def write_weighted_mean(
    sheet: Sheet,
    found: Explanation,
    mean: WeightedMean,
    numbers: Sequence[str],
    markers: Sequence[Marker],
) -> None:
    """`numbers` and `markers` are those of the points that are listed."""
    sheet.formula(FORMULA)
    columns = zip(numbers, found.weights, mean.targets, found.terms, strict=True)
    rows = [(number, *map(fixed, values)) for number, *values in columns]
    sheet.table([("point n", "wₙ", "tₙ", "wₙ tₙ"), *rows], markers, first=0.2)
    sheet.rule()
    listed = float(found.terms.sum())
    span = (min(listed, found.total), max(listed, found.total))
    plain = sheet.theme.rule
    sheet.bar("these terms", [(0, listed, plain)], span, listed)
    sheet.bar("all the others", [(listed, found.total, plain)], span, found.rest)
    sheet.bar("f(x)", [(0, found.total, sheet.theme.first)], span, found.total, bold=True)
    sheet.gap()
    sheet.value("Weight of these points", fixed(float(found.weights.sum())))
    sheet.value("Effective points, 1/Σ wₙ²", fixed(mean.effective_points, 1))
