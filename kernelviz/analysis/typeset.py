"""LaTeX to SVG. It takes up to 40 ms a formula, so live numbers stay out of formulas."""

from dataclasses import dataclass
from threading import Lock

from kernelviz.analysis.fitting import FitCache
from kernelviz.analysis.request import Lane, Request

SIZE = 20  # the font size of the SVG, in its own units
KEPT = 300
_done: dict[str, str] = {}
_one_at_a_time = Lock()


def typeset_already(latex: str) -> str | None:
    return _done.get(latex)


def typeset(latex: str) -> str:
    """Black glyph outlines, which need no font."""
    with _one_at_a_time:
        if latex not in _done:
            import ziamath

            ziamath.config.svg2 = False  # Qt reads only SVG 1
            ziamath.config.precision = 2
            if len(_done) == KEPT:
                del _done[next(iter(_done))]
            _done[latex] = ziamath.Latex(latex, size=SIZE, color="black").svg()
        return _done[latex]


@dataclass(frozen=True)
class TypesetRequest(Request):
    lane = Lane.TEXT

    formulas: frozenset[str]

    def compute(self, fits: FitCache) -> list[str]:
        return [typeset(latex) for latex in self.formulas]
