"""The columns that drive a prediction, as bars from a reference row's score to its own."""

import numpy as np

from kernelviz.drawing.sheet import Sheet
from kernelviz.drawing.text import named
from kernelviz.maths.notation import counted
from kernelviz.panels.explain.analysis import Drivers
from kernelviz.scene.scene import Scene

NAME_SHARE = 0.52  # of the width, since a column's name and value are long


def write_drivers(
    sheet: Sheet, drivers: Drivers, scene: Scene, score_name: str, shades: tuple[str, str]
) -> None:
    """`shades` are the colours of a part that raises the score, and of one that lowers it."""
    raising, lowering = shades
    plain = sheet.theme.rule
    rows = []
    for driver in drivers.leaders:
        name = f"{named(scene.dataset[driver.column].title)} = {value_text(driver.value)}"
        rows.append((name, driver.part, raising if driver.part > 0 else lowering))
    if (others := len(scene.problem.inputs) - len(drivers.leaders)) > 0:
        rows.append((counted(others, "other column"), drivers.others, plain))
    rows.append(("remainder", drivers.remainder, plain))
    # A score's bars start at 0, where its sign changes. A target's 0 may lie far away.
    start = 0 if scene.problem.is_regression else drivers.start
    running = start + np.cumsum([0, *(part for _, part, _ in rows)])
    span = (float(running.min()), float(running.max()))
    sheet.note(f"How each column moves {score_name}, by integrated gradients.")
    sheet.bar("at the median row", [(0, start, plain)], span, drivers.start, first=NAME_SHARE)
    for (name, part, shade), end in zip(rows, running[1:], strict=True):
        sheet.bar(name, [(end - part, end, shade)], span, part, first=NAME_SHARE)
    total = [(0, running[-1], raising if running[-1] > 0 else lowering)]
    sheet.bar("here", total, span, drivers.end, bold=True, first=NAME_SHARE)


def value_text(value: float) -> str:
    """A column's value, whatever its units."""
    return f"{value:.5g}".replace("-", "−")
