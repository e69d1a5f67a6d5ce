"""A fit's statistics as rows of a title and a value: the main ones, and then the details."""

import re
from typing import NamedTuple

from kernelviz.analysis.summary import is_trained_here
from kernelviz.maths.capabilities import HasLikelihood
from kernelviz.maths.notation import fixed
from kernelviz.panels.model.analysis import Summary

TITLES = {
    "train_errors": "Training errors",
    "test_errors": "Test errors",
    "train_rmse": "Training RMSE",
    "test_rmse": "Test RMSE",
}
# These say how the optimum was reached, and not how good the model is.
DETAILS = re.compile(r"weight_norm|margin_width|w\d+|b|slack_sum|(primal|dual)_objective")
WEIGHT = re.compile(r"w\d+")


class Rows(NamedTuple):
    main: list[tuple[str, str]]
    details: list[tuple[str, str]]


def rows_of(summary: Summary) -> Rows:
    problem = summary.fit.problem
    model = summary.fit.model
    titles = TITLES | {each.name: each.title for each in summary.own}
    if not is_trained_here(problem):
        titles |= {"train_errors": "Errors", "train_rmse": "RMSE"}
    weights = [fixed(each.value, 3) for each in summary.own if WEIGHT.fullmatch(each.name)]
    rows = Rows([], [])
    for name, value in summary.statistics.items():
        if name == "w1":
            rows.details.append(("w", f"({', '.join(weights)})"))
        elif not WEIGHT.fullmatch(name):
            group = rows.details if DETAILS.fullmatch(name) else rows.main
            group.append((titles[name], _words(summary, name, value)))
    if isinstance(model, HasLikelihood) and "log_marginal_likelihood" in summary.statistics:
        terms = {"Data fit term": model.data_fit, "Simplicity term": model.simplicity}
        if constant := model.log_marginal_likelihood - (model.data_fit + model.simplicity):
            terms["Constant term"] = constant
        rows.details.extend((title, fixed(value)) for title, value in terms.items())
    return rows


def has_scaled_units(summary: Summary) -> bool:
    """Whether some of the model's own numbers would be different in the file's units."""
    problem = summary.fit.problem
    has_measures = any(isinstance(each.value, float) for each in summary.own)
    has_units = (problem.is_regression and has_measures) or "w1" in summary.statistics
    return problem.scaling.standard and has_units


def _words(summary: Summary, name: str, value: float) -> str:
    if not isinstance(value, int):
        return fixed(value)
    if any(each.name == name and not each.counts_points for each in summary.own):
        return f"{value:,}"
    problem = summary.fit.problem
    trained = len(problem.training)
    among = len(problem.points) - trained if name.startswith("test") else trained
    share = f" ({_percent(value, among)})" if name.endswith("errors") else ""
    return f"{value:,} of {among:,}{share}"


def _percent(count: int, among: int) -> str:
    """0% means none, and 100% all."""
    rounded = f"{count / among:.0%}"
    return {"0%": "<1%", "100%": ">99%"}.get(rounded, rounded) if 0 < count < among else rounded
