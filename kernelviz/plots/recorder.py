"""A paint device that records strokes in final coordinates, to be played on any real painter.

pyqtgraph draws with cosmetic pens under nested transforms. In SVG those become blobs, and at
300 dpi hairlines. Baking in transforms and widths makes PNG, SVG and PDF agree. A recording can
also be played off the GUI thread.
"""

import math
from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import (
    QBrush,
    QFont,
    QGuiApplication,
    QImage,
    QPaintDevice,
    QPaintEngine,
    QPaintEngineState,
    QPainter,
    QPainterPath,
    QPen,
    QPolygonF,
    QTextItem,
    QTransform,
)

Metric = QPaintDevice.PaintDeviceMetric
Dirty = QPaintEngine.DirtyFlag
Stroke = Callable[[QPainter], object]


def screen_dpi() -> int:
    """Qt lays text out for this, so every device must claim it while it is painted."""
    return round(QGuiApplication.primaryScreen().logicalDotsPerInch())


class Recorder(QPaintDevice):
    def __init__(self, size: QSize) -> None:
        super().__init__()
        self.strokes: list[Stroke] = []
        self._engine = _Engine(self.strokes.append)
        self._metrics = {
            Metric.PdmWidth: size.width(),
            Metric.PdmHeight: size.height(),
            Metric.PdmDepth: 32,
            Metric.PdmDevicePixelRatio: 1,
            Metric.PdmDevicePixelRatioScaled: int(self.devicePixelRatioFScale()),
        }

    def paintEngine(self) -> QPaintEngine:
        return self._engine

    def metric(self, metric: Metric) -> int:
        return self._metrics.get(metric) or screen_dpi()


class _Engine(QPaintEngine):
    def __init__(self, record: Callable[[Stroke], None]) -> None:
        super().__init__(QPaintEngine.PaintEngineFeature.AllFeatures)
        self._record, self._clip_changed = record, True

    def begin(self, device: QPaintDevice) -> bool:
        return True

    def end(self) -> bool:
        return True

    def type(self) -> QPaintEngine.Type:
        return QPaintEngine.Type.User

    def updateState(self, state: QPaintEngineState) -> None:
        clips = Dirty.DirtyClipPath | Dirty.DirtyClipRegion | Dirty.DirtyClipEnabled
        self._clip_changed |= bool(state.state() & clips)

    def _source(self) -> QPainter:
        """The painter being listened to, once its clip is recorded."""
        source = self.painter()
        if self._clip_changed and source.hasClipping():
            clip = source.transform().mapRect(source.clipBoundingRect())
            self._record(lambda target: target.setClipRect(clip))
        elif self._clip_changed:
            self._record(lambda target: target.setClipping(False))
        self._clip_changed = False
        return source

    def drawPath(self, path: QPainterPath, filled: bool = True) -> None:
        source = self._source()
        pen, transform = QPen(source.pen()), source.transform()
        stretch = math.sqrt(abs(transform.determinant()))
        pen.setWidthF((pen.widthF() or 1) if pen.isCosmetic() else pen.widthF() * stretch)
        pen.setCosmetic(False)
        if pen.brush().style() == Qt.BrushStyle.NoBrush:  # QSvgRenderer's way to say no stroke
            pen = QPen(Qt.PenStyle.NoPen)
        brush, placed = QBrush(source.brush()) if filled else QBrush(), transform.map(path)

        def stroke(target: QPainter) -> None:
            target.setPen(pen)
            target.setBrush(brush)
            target.drawPath(placed)

        self._record(stroke)

    def drawPolygon(self, points: Sequence[Any], *rest: Any) -> None:  # type: ignore[override]
        path, is_line = QPainterPath(), rest[-1] == QPaintEngine.PolygonDrawMode.PolylineMode
        path.addPolygon(QPolygonF([QPointF(point) for point in points]))
        if not is_line:
            path.closeSubpath()
        self.drawPath(path, filled=not is_line)

    def _record_transformed(self, draw: Stroke, font: QFont | None = None) -> None:
        source = self._source()
        transform, pen = QTransform(source.transform()), QPen(source.pen())

        def stroke(target: QPainter) -> None:
            target.save()
            target.setTransform(transform, combine=True)
            target.setPen(pen)
            target.setFont(font or target.font())
            draw(target)
            target.restore()

        self._record(stroke)

    def drawImage(self, rect: QRectF, image: QImage, part: QRectF, *flags: Any) -> None:  # type: ignore[override]
        place, kept = QRectF(rect), image.copy(part.toRect())  # Qt's arguments die with this call
        self._record_transformed(lambda target: target.drawImage(place, kept))

    def drawTextItem(self, at: QPointF, item: QTextItem) -> None:  # type: ignore[override]
        place, words = QPointF(at), item.text()
        self._record_transformed(lambda target: target.drawText(place, words), QFont(item.font()))
