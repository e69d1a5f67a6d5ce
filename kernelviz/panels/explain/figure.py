"""Why the probe gets its prediction."""

from PySide6.QtCore import QRectF

from kernelviz.analysis.explanation import ExplanationRequest
from kernelviz.drawing.figure import ResultFigure
from kernelviz.drawing.ink import Ink
from kernelviz.drawing.sheet import draw_sheet
from kernelviz.panels.explain.analysis import Account, AccountRequest
from kernelviz.panels.explain.readout import Readout
from kernelviz.scene.scene import Scene


class ExplainFigure(ResultFigure[Account]):
    name = "explain"
    title = "Explain"
    needs_kernel = True
    export_size = (480, 560)

    def request_for(self, scene: Scene) -> AccountRequest:
        return AccountRequest(ExplanationRequest.of(scene, self.focus.selected_in(scene)))

    def draw_result(self, ink: Ink, rect: QRectF, found: Account, scene: Scene) -> None:
        draw_sheet(
            ink, rect, Readout(found.explanation, found.drivers, scene, self.theme).write, least=320
        )
