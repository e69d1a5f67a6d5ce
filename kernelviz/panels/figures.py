"""One figure for each panel that draws."""

from kernelviz.drawing.figure import Figure
from kernelviz.panels.compare.figure import CompareFigure
from kernelviz.panels.dual.figure import DualFigure
from kernelviz.panels.explain.figure import ExplainFigure
from kernelviz.panels.features.figure import FeaturesFigure
from kernelviz.panels.gram.figure import GramFigure
from kernelviz.panels.model.figure import ModelFigure
from kernelviz.panels.regions.figure import RegionsFigure
from kernelviz.panels.tuning.figure import TuningFigure
from kernelviz.panels.vectors.figure import VectorsFigure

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
