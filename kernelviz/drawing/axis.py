"""Tick marks. pyqtgraph's AxisItem drops labels when it is exported, and is slow to pan."""

import math
from typing import NamedTuple

from kernelviz.drawing.time_ticks import clock_ticks, date_ticks
from kernelviz.maths.notation import superscript
from kernelviz.scene.scene import Scene
from kernelviz.scene.times import Kind

Ticks = list[tuple[float, str]]
MOST_TICKS = 18  # on a large screen, more would turn the grid into graph paper
LONGEST_TICK = 6  # digits and sign, which is what the gutter beside a plot holds


class Axis(NamedTuple):
    """What all the ticks share goes in the title: digits, a power of ten, or a day."""

    ticks: Ticks
    offset: float = 0.0
    exponent: int = 0
    context: str = ""

    @classmethod
    def between(cls, low: float, high: float, most: float, kind: Kind = "numbers") -> "Axis":
        """Round numbers, dates or clock times, about `most` of them or fewer."""
        least = (high - low) / min(max(most, 2.5), MOST_TICKS)
        if kind != "numbers":
            timed = (date_ticks if kind == "dates" else clock_ticks)(low, high, least)
            if timed:
                return cls(timed.ticks, context=timed.context)
        power = 10.0 ** math.floor(math.log10(least))
        step = next(power * factor for factor in (1, 2, 5, 10, 20) if power * factor >= least)
        offset = 0.0
        if max(abs(low), abs(high)) > 2e4 * step:
            offset = float(round((low + high) / 2, -math.ceil(math.log10(high - low)) - 1))
        steps = range(math.ceil((low - offset) / step), math.floor((high - offset) / step) + 1)
        values = [n * step for n in steps]
        exponent = 0
        digits = [tick_text(value).replace(".", "") for value in values]
        if any("e" in words or len(words) > LONGEST_TICK for words in digits):
            exponent = 3 * math.floor(math.log10(max(map(abs, values))) / 3)
        ticks = [(offset + value, tick_text(value / 10.0**exponent)) for value in values]
        return cls(ticks, offset, exponent, "hours" if kind == "times" else "")

    @property
    def needs_title(self) -> bool:
        """Whether the ticks would be wrong without it."""
        return bool(self.offset or self.exponent or self.context)

    def titled(self, title: str) -> str:
        if self.offset:
            title += f" {'−' if self.offset > 0 else '+'} {tick_text(abs(self.offset), 15)}"
        if self.exponent:
            title = f"({title})" if self.offset else title
            title += f" / 10{superscript(self.exponent)}"
        return f"{title} ({self.context})" if self.context else title


def axis_kinds(scene: Scene) -> tuple[Kind, Kind]:
    """Whether each of the canvas's axes shows numbers, dates or clock times."""
    if axes := scene.frame.axes:
        return scene.dataset[axes[0]].kind, scene.dataset[axes[1]].kind
    return "numbers", "numbers"


def tick_text(value: float, digits: int = 6) -> str:
    mantissa, _, exponent = f"{value:.{digits}g}".partition("e")
    return (f"{mantissa}e{int(exponent)}" if exponent else mantissa).replace("-", "−")
