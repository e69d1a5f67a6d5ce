"""LaTeX to SVG. It takes up to 40 ms a formula, so live numbers stay out of formulas."""

from dataclasses import dataclass
from functools import lru_cache
from threading import Lock

from kernelviz.analysis.fitting import FitCache
from kernelviz.analysis.request import Lane, Request

SIZE = 20  # the font size of the SVG, in its own units
KEPT_FORMULAS = 300
ZIAMATH_LOCK = Lock()  # its fonts are shared by all threads, and each has one read position


@lru_cache(maxsize=KEPT_FORMULAS)
def typeset(latex: str) -> str:
    """Black glyph outlines, which need no font."""
    with ZIAMATH_LOCK:
        import ziamath

        ziamath.config.svg2 = False  # Qt reads only SVG 1
        ziamath.config.precision = 2
        return str(ziamath.Latex(latex, size=SIZE, color="black").svg())


@dataclass(frozen=True)
class TypesetRequest(Request[dict[str, str]]):
    lane = Lane.TEXT

    formulas: frozenset[str]

    def compute(self, fits: FitCache) -> dict[str, str]:
        return {latex: typeset(latex) for latex in self.formulas}
