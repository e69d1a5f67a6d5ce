"""The one list of panels, which the window, the export and `render --panel` all follow."""

from pkgutil import resolve_name
from typing import TYPE_CHECKING, NamedTuple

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

if TYPE_CHECKING:
    from kernelviz.workbench.panel import Panel


class Entry(NamedTuple):
    dock: str  # named and not imported, since `render` has no use for controls
    exported_figure: type[Figure] | None = None

    def dock_type(self) -> "type[Panel]":
        dock_type: type[Panel] = resolve_name(f"kernelviz.panels.{self.dock}")
        return dock_type


PANELS = (
    # The canvas is first, so that its worker starts before the others are told of an edit.
    Entry("regions.controls:RegionsPanel", RegionsFigure),
    Entry("vectors.controls:VectorsPanel", VectorsFigure),
    Entry("model.controls:ModelPanel", ModelFigure),
    Entry("points.controls:PointsPanel"),
    Entry("explain.controls:ExplainPanel", ExplainFigure),
    Entry("gram.controls:GramPanel", GramFigure),
    Entry("dual.controls:DualPanel", DualFigure),
    Entry("features.controls:FeaturesPanel", FeaturesFigure),
    Entry("compare.controls:ComparePanel", CompareFigure),
    Entry("tuning.controls:TuningPanel", TuningFigure),
)
FIGURES = {figure.name: figure for _, figure in PANELS if figure is not None}
