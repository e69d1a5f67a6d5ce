"""One figure for each panel that draws."""

from kernelviz.plots.figure import Figure
from kernelviz.plots.figures.compare import CompareFigure
from kernelviz.plots.figures.dual import DualFigure
from kernelviz.plots.figures.explain import ExplainFigure
from kernelviz.plots.figures.features import FeaturesFigure
from kernelviz.plots.figures.gram import GramFigure
from kernelviz.plots.figures.model import ModelFigure
from kernelviz.plots.figures.regions import RegionsFigure
from kernelviz.plots.figures.tuning import TuningFigure
from kernelviz.plots.figures.vectors.figure import VectorsFigure

FIGURES: dict[str, type[Figure]] = {
    kind.name: kind
    for kind in (
        RegionsFigure,
        VectorsFigure,
        ModelFigure,
        ExplainFigure,
        GramFigure,
        DualFigure,
        FeaturesFigure,
        CompareFigure,
        TuningFigure,
    )
}
