"""From a classifier's scores to its probabilities."""

from collections.abc import Sequence
from typing import NamedTuple

from kernelviz.analysis.explanation import Chances
from kernelviz.drawing.markers import Marker
from kernelviz.drawing.sheet import Sheet
from kernelviz.maths.notation import counted, fixed

PLAIN = r"\sigma(f) = 1 / (1 + e^{-f})"
AVERAGED = r"\int \sigma(u)\ \mathcal{N}(u \mid f, s^2)\, du"


class Listed(NamedTuple):
    number: int  # among the model's classes
    name: str
    marker: Marker


def write_chances(sheet: Sheet, chances: Chances, classes: Sequence[Listed]) -> None:
    """The winner comes first."""
    sheet.rule()
    is_pair = len(chances.probabilities) == 2
    formula = PLAIN if chances.stds is None else AVERAGED
    sheet.formula(f"p = {formula}" if is_pair else rf"q = {formula},\quad p = q\, / \Sigma q")
    if not is_pair:
        _write_against_rest(sheet, chances, classes)
    elif chances.stds is not None:
        sheet.value("s, the standard deviation of f", fixed(chances.stds[0]))
    for place, (number, name, marker) in enumerate(classes):
        p = chances.probabilities[number]
        sheet.bar(f"p({name})", [(0, p, marker.colour)], (0, 1), p, bold=place == 0)
    if (others := len(chances.probabilities) - len(classes)) > 0:
        sheet.note(f"{counted(others, 'further class')} not shown.")


def _write_against_rest(sheet: Sheet, chances: Chances, classes: Sequence[Listed]) -> None:
    columns = {"f": chances.scores, "s": chances.stds, "q": chances.against_rest}
    known = {title: values for title, values in columns.items() if values is not None}
    rows = [(each.name, *(fixed(v[each.number]) for v in known.values())) for each in classes]
    sheet.table([("class", *known), *rows], [each.marker for each in classes], first=0.28)
    sheet.gap()
