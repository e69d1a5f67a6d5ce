"""The words and numbers below the matrices."""

import numpy as np

from kernelviz.analysis.outcomes import outcomes
from kernelviz.drawing.sheet import Sheet
from kernelviz.drawing.text import named
from kernelviz.maths.notation import counted, fixed
from kernelviz.panels.dual.analysis import MAP_SIDE, Duality
from kernelviz.panels.dual.approximation import Approximation
from kernelviz.scene.scene import Scene

MAX_WEIGHTS = 6


def _name_score(sheet: Sheet, found: Duality, scene: Scene) -> None:
    sides = outcomes(scene.method, scene.classes)
    names = [named(sides[side].name) for side in found.score.sides]
    if names:
        sheet.note(f"The score of {names[0]} against {[*names, 'the rest'][1]}.")
    elif scene.method.components:
        sheet.note("The first component.")


def write_approximation(
    sheet: Sheet, found: Duality, fourier: Approximation, count: int, scene: Scene
) -> None:
    _name_score(sheet, found, scene)
    trial = fourier.trials[count]
    factor = "2" if np.allclose(found.K.diagonal(), 1) else r"2\,k(x, x)"
    sheet.formula(rf"\varphi_j(x) = \sqrt{{{factor}/M}}\,\cos(\omega_j^\top x + b_j)")
    how = (
        "The primal is solved again in them."
        if fourier.is_refitted
        else "The primal takes the dual's a and b."
    )
    sheet.text(f"The true φ has infinitely many coordinates, so M random ones stand in. {how}")
    sheet.value("Random features M", f"{count:,}")
    for name, error in (
        ("ΦΦᵀ against K", trial.gram_error),
        ("f against the dual's", trial.score_error),
    ):
        sheet.value(name, "undefined" if np.isnan(error) else f"{fixed(100 * error, 1)}% off")


def write_account(sheet: Sheet, found: Duality, scene: Scene) -> None:
    N = len(found.fit.model.points)
    M = len(found.feature_names)
    _name_score(sheet, found, scene)
    if found.no_features:
        sheet.formula(r"f(x) = w^\top\varphi(x) = \sum_n a_n\, k(x, x_n)")
        sheet.text(found.no_features)
    elif found.maps:
        sheet.formula(r"c = \frac{1}{N_c}\sum_n \varphi(x_n)")
        where = "" if scene.frame.is_whole else " on the canvas's plane"
        sheet.text(
            f"The nearest centroid found twice{where}: through k alone, "
            f"and by plain distances among {counted(M, 'feature')}. Of {MAP_SIDE**2:,} pixels, "
            f"{found.maps.differing:,} differ."
        )
    elif found.cancels:
        sheet.formula(r"w^\top\varphi(x) = \sum_n a_n\, k(x, x_n)")
        sheet.text(
            "Here the terms of Φᵀa cancel to less than their rounding, so the model is solved "
            "in the primal, and w is from there."
        )
    elif found.primal and found.w is not None:
        sheet.formula(
            r"w = (\Phi^\top\Phi + \lambda I)^{-1}\Phi^\top t \qquad a = (K + \lambda I)^{-1} t"
        )
        costs = (found.primal.primal_cost, found.primal.dual_cost)
        sheet.table(
            [
                ("", "primal, w", "dual, a"),
                ("System", f"{M:,} × {M:,}", f"{N:,} × {N:,}"),
                ("Cost J", *(fixed(cost, 6) for cost in costs)),
            ]
        )
        sheet.gap()
        sheet.value("J(w) − J(a)", fixed(costs[0] - costs[1]))
        sheet.value("Largest |w − Φᵀa|", fixed(float(np.abs(found.primal.w - found.w).max())))
        sheet.gap()
    else:
        sheet.formula(r"w^\top\varphi(x) = \sum_n a_n\, k(x, x_n)")
        sheet.note("Choose a ridge method to see the primal solved separately.")


def lists_weights(found: Duality) -> bool:
    """With many columns the bars are too thin for names, so the largest weights are listed too."""
    if found.w is None or found.maps:
        return False
    return found.primal is not None or not found.fit.problem.frame.is_whole


def write_weights(sheet: Sheet, found: Duality) -> None:
    if found.w is None or found.cancels or not lists_weights(found):
        return
    is_whole = found.fit.problem.frame.is_whole
    order = np.arange(len(found.w)) if is_whole else np.argsort(-np.abs(found.w), kind="stable")
    columns = (
        {"w, solved alone": found.primal.w, "Φᵀa": found.w} if found.primal else {"w": found.w}
    )
    rows = [
        (named(found.feature_names[j]), *(fixed(w[j], 6) for w in columns.values()))
        for j in order[:MAX_WEIGHTS]
    ]
    name_share = 0.26 if is_whole else 0.45
    sheet.table([("feature", *columns), *rows], first=name_share)
    if (others := len(order) - MAX_WEIGHTS) > 0:
        sheet.note(f"and {others:,} more" if is_whole else f"and {others:,} smaller weights")
