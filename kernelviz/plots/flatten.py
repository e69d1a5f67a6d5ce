"""A paint device that hands every stroke on to a real painter in final coordinates.

pyqtgraph draws with cosmetic pens under nested transforms. In SVG those become blobs, and at
300 dpi hairlines. Baking in transforms and widths makes PNG, SVG and PDF agree.
"""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import (
    QGuiApplication,
    QImage,
    QPaintDevice,
    QPaintEngine,
    QPaintEngineState,
    QPainter,
    QPainterPath,
    QPen,
    QPixmap,
    QPolygonF,
    QTextItem,
)

Metric = QPaintDevice.PaintDeviceMetric
Dirty = QPaintEngine.DirtyFlag


def screen_dpi() -> int:
    """Qt lays text out for this, so every device must claim it while it is painted."""
    return round(QGuiApplication.primaryScreen().logicalDotsPerInch())


class Flattener(QPaintDevice):
    def __init__(self, target: QPainter, size: QSize) -> None:
        super().__init__()
        self._engine = _Engine(target)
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
    def __init__(self, target: QPainter) -> None:
        super().__init__(QPaintEngine.PaintEngineFeature.AllFeatures)
        self._target, self._clip_changed = target, True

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
        """The painter being listened to, once the target has its clip and opacity."""
        source = self.painter()
        if self._clip_changed and source.hasClipping():
            self._target.setClipRect(source.transform().mapRect(source.clipBoundingRect()))
        elif self._clip_changed:
            self._target.setClipping(False)
        self._clip_changed = False
        self._target.setOpacity(source.opacity())
        return source

    def drawPath(self, path: QPainterPath, filled: bool = True) -> None:
        source = self._source()
        pen, transform = QPen(source.pen()), source.transform()
        stretch = math.sqrt(abs(transform.determinant()))
        pen.setWidthF((pen.widthF() or 1) if pen.isCosmetic() else pen.widthF() * stretch)
        pen.setCosmetic(False)
        is_invisible = pen.brush().style() == Qt.BrushStyle.NoBrush
        self._target.setPen(QPen(Qt.PenStyle.NoPen) if is_invisible else pen)
        self._target.setBrush(source.brush() if filled else Qt.BrushStyle.NoBrush)
        self._target.drawPath(transform.map(path))

    def drawPolygon(self, points: Sequence[Any], *rest: Any) -> None:  # type: ignore[override]
        path, is_line = QPainterPath(), rest[-1] == QPaintEngine.PolygonDrawMode.PolylineMode
        path.addPolygon(QPolygonF([QPointF(point) for point in points]))
        if not is_line:
            path.closeSubpath()
        self.drawPath(path, filled=not is_line)

    @contextmanager
    def _transformed(self) -> Iterator[QPainter]:
        source = self._source()
        self._target.save()
        self._target.setTransform(source.transform(), combine=True)
        self._target.setPen(source.pen())
        yield self._target
        self._target.restore()

    def drawImage(self, rect: QRectF, image: QImage, part: QRectF, *flags: Any) -> None:  # type: ignore[override]
        with self._transformed() as target:
            target.drawImage(rect, image, part)

    def drawPixmap(self, rect: QRectF, pixmap: QPixmap, part: QRectF) -> None:  # type: ignore[override]
        self.drawImage(rect, pixmap.toImage(), part)

    def drawTextItem(self, at: QPointF, item: QTextItem) -> None:  # type: ignore[override]
        with self._transformed() as target:
            target.setFont(item.font())
            target.drawText(at, item.text())
