"""The columns that drive a prediction, as bars from a reference row's score to its own."""

import numpy as np

from kernelviz.drawing.sheet import Sheet
from kernelviz.drawing.text import named
from kernelviz.maths.notation import counted
from kernelviz.panels.explain.analysis import Driver, Drivers
from kernelviz.scene.scene import Scene

NAME_SHARE = 0.52  # of the width, since a column's name and value are long


def write_drivers(
    sheet: Sheet, drivers: Drivers, scene: Scene, score_name: str, shades: tuple[str, str]
) -> None:
    """`shades` are the colours of a part that raises the score, and of one that lowers it."""
    raising, lowering = shades
    plain = sheet.theme.rule
    rows = [("at the median row", drivers.start, plain)]
    for driver in drivers.leaders:
        rows.append((_label(driver, scene), driver.part, raising if driver.part > 0 else lowering))
    if (others := len(scene.problem.inputs) - len(drivers.leaders)) > 0:
        rows.append((counted(others, "other column"), drivers.others, plain))
    rows.append(("remainder", drivers.remainder, plain))
    running = np.cumsum([value for _, value, _ in rows])
    span = (float(running.min()), float(running.max()))
    sheet.note(f"How each column moves {score_name}, by integrated gradients.")
    for (name, value, shade), end in zip(rows, running, strict=True):
        sheet.bar(name, [(end - value, end, shade)], span, value, first=NAME_SHARE)
    total = [(0, drivers.end, raising if drivers.end > 0 else lowering)]
    sheet.bar("here", total, span, drivers.end, bold=True, first=NAME_SHARE)


def _label(driver: Driver, scene: Scene) -> str:
    value = np.format_float_positional(driver.value, 4, fractional=False, trim="-")
    value = min(value, f"{driver.value:.4g}", key=len).replace("-", "−")
    return f"{named(scene.dataset[driver.column].title)} = {value}"
