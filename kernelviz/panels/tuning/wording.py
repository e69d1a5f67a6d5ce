"""What the tuning figure says. `scene` is the one that the landscape came from."""

import numpy as np

from kernelviz.analysis.tuning import Landscape
from kernelviz.maths.arrays import Floats
from kernelviz.maths.validation import FOLDS
from kernelviz.scene.scene import Scene


def unit(scene: Scene) -> str:
    return "" if scene.problem.is_regression else "%"


def shown_errors(found: Landscape, scene: Scene) -> Floats:
    """In their `unit`."""
    return found.errors if scene.problem.is_regression else 100 * found.errors


def heading(found: Landscape, scene: Scene) -> str:
    folds = "Leave-one-out" if scene.method.has_closed_form else f"{FOLDS}-fold"
    words = f"{folds} balanced error" if scene.method.is_balanced else f"{folds} error"
    total = len(scene.problem.training)
    if found.points < total:
        words += f", on {found.points:,} of {total:,} points"
    if found.done < found.errors.size:
        words += f" ({found.done} of {found.errors.size})"
    return words


def footer(found: Landscape, scene: Scene, hovered: tuple[int, int] | None) -> str:
    """The error of the cell under the mouse, or else of the best."""
    if (cell := hovered or found.best) is None:
        return ""
    settings = zip(found.knobs, found.values, cell, strict=False)
    where = ", ".join(f"{knob.symbol} = {values[i]:g}" for knob, values, i in settings)
    error = shown_errors(found, scene)[cell]
    amount = "no result" if np.isnan(error) else f"{error:.3g}{unit(scene)}"
    words = f"{amount} at {where}"
    return words if hovered else f"Best: {words}. The ring is your model."


def remark(found: Landscape) -> str:
    if found.done < found.errors.size:
        return "Hatched cells have no result yet."
    remarks = []
    if symbols := _at_edge(found):
        remarks.append(f"The best is on the grid's edge in {symbols}: a better may lie beyond.")
    if np.isnan(found.errors).any():
        remarks.append("Hatched cells could not be cross-validated.")
    return " ".join(remarks)


def _at_edge(found: Landscape) -> str:
    """The parameters whose best value is the first or last tried, of those that can go further."""
    symbols = []
    for knob, values, index in zip(found.knobs, found.values, found.best or (), strict=False):
        possible = knob.spec.choices or knob.spec.allowed
        is_first = index == 0 and values[0] > min(possible)
        is_last = index == len(values) - 1 and values[-1] < max(possible)
        if is_first or is_last:
            symbols.append(knob.symbol)
    return " and ".join(symbols)
