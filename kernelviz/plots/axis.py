"""Tick marks. pyqtgraph's AxisItem drops labels when it is exported, and is slow to pan."""

import math
from typing import NamedTuple

Ticks = list[tuple[float, str]]


class Axis(NamedTuple):
    ticks: Ticks
    offset: float = 0.0  # digits that all the ticks share, which go in the title

    @classmethod
    def between(cls, low: float, high: float, most: float) -> "Axis":
        """Round numbers, about `most` of them or fewer."""
        least = (high - low) / max(most, 2.5)
        power = 10.0 ** math.floor(math.log10(least))
        step = next(power * factor for factor in (1, 2, 5, 10, 20) if power * factor >= least)
        offset = 0.0
        if max(abs(low), abs(high)) > 2e4 * step:
            offset = float(round((low + high) / 2, -math.ceil(math.log10(high - low)) - 1))
        steps = range(math.ceil((low - offset) / step), math.floor((high - offset) / step) + 1)
        return cls([(offset + n * step, tick_text(n * step)) for n in steps], offset)

    def titled(self, title: str) -> str:
        sign = "−" if self.offset > 0 else "+"
        return f"{title} {sign} {abs(self.offset):.15g}" if self.offset else title


def tick_text(value: float, digits: int = 6) -> str:
    mantissa, _, exponent = f"{value:.{digits}g}".partition("e")
    return (f"{mantissa}e{int(exponent)}" if exponent else mantissa).replace("-", "−")
