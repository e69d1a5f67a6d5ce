"""What the tuning figure says. `scene` is the one that the landscape came from."""

from collections.abc import Sequence

import numpy as np

from kernelviz.analysis.tuning import Landscape
from kernelviz.maths.arrays import Floats
from kernelviz.maths.validation import FOLDS
from kernelviz.scene.scene import Scene

MEASURE_TITLES = {
    "likelihood": "Log marginal likelihood",
    "fit": "Data fit term",
    "simplicity": "Simplicity term",
    "error": "Cross-validated error",
}


def unit(scene: Scene) -> str:
    return "" if scene.problem.is_regression else "%"


def shown_errors(found: Landscape, scene: Scene) -> Floats:
    """In their `unit`; or the log marginal likelihood, if that is what was searched."""
    if found.terms is not None:
        return -found.errors
    return found.errors if scene.problem.is_regression else 100 * found.errors


def heading(found: Landscape, scene: Scene, measure: str = "likelihood") -> str:
    folds = "Leave-one-out" if scene.method.has_closed_form else f"{FOLDS}-fold"
    words = f"{folds} balanced error" if scene.method.is_balanced else f"{folds} error"
    if found.terms is not None:
        words = MEASURE_TITLES[measure]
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
    if np.isnan(error):
        words = f"no result at {where}"
    elif found.terms is None:
        words = f"{error:.3g}{unit(scene)} at {where}"
    else:
        words = f"log p = {_nats(error)} at {where}, {_terms(error, *found.terms[cell])}"
    return words if hovered else f"Best: {words}. The ring is your model."


def _terms(total: float, data_fit: float, simplicity: float) -> str:
    words = f"from data fit {_nats(data_fit)}, simplicity {_nats(simplicity)}"
    constant = total - data_fit - simplicity
    is_rounding = abs(constant) < 1e-9 * max(abs(data_fit), abs(simplicity), 1)
    return words if is_rounding else f"{words} and constant {_nats(constant)}"


def _nats(value: float) -> str:
    """A difference of less than a tenth means nothing in a log likelihood."""
    return (f"{value:,.1f}" if abs(value) < 1e7 else f"{value:.3g}").replace("-", "−")


def remark(found: Landscape, drops: Sequence[float] = ()) -> str:
    """`drops` say how far below the best each contour line is."""
    if found.done < found.errors.size:
        return "Hatched cells have no result yet."
    remarks = []
    if drops:
        remarks.append(f"Lines lie {', '.join(f'{drop:g}' for drop in drops)} below the best.")
    if symbols := _at_edge(found):
        remarks.append(f"The best is on the grid's edge in {symbols}: a better may lie beyond.")
    if np.isnan(found.errors).any():
        failure = "could not be cross-validated" if found.terms is None else "have no likelihood"
        remarks.append(f"Hatched cells {failure}.")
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
