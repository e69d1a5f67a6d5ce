"""Every component of a projection, each on a small canvas of its own."""

from dataclasses import replace
from math import ceil, floor

import numpy as np
from PySide6.QtCore import QRectF

from kernelviz.analysis.component_fields import ComponentFields, ComponentFieldsRequest
from kernelviz.analysis.picture import Picture
from kernelviz.drawing.axis import Axis, tick_text
from kernelviz.drawing.canvas import MARKERS_IN_EXPORT, MARKERS_ON_SCREEN, Canvas, aspect
from kernelviz.drawing.editor import Editor
from kernelviz.drawing.feed import Result
from kernelviz.drawing.ink import Ink
from kernelviz.drawing.replay import Replay
from kernelviz.drawing.text import named
from kernelviz.maths.notation import fixed, subscript
from kernelviz.scene import edits
from kernelviz.scene.scene import Scene

LEFT = 56  # the room for the numbers and titles of the axes
BELOW = 36
KEY = 58  # the room for the colour key
HEAD = 20  # and for a tile's title
GAP = 8
TEXT_SIZE = 0.88
LONGEST_TITLE = "z₁₀  eigenvalue 0.0000 (0.0%)"
LONGEST_KEY = 260


def shows_grid(scene: Scene) -> bool:
    """k(probe, ·) takes the place of a component's colours, so it gets the whole canvas."""
    options = scene.options
    return bool(scene.method.components) and options.component_grid and not options.kernel_layer


class ComponentGrid:
    """Its tiles are the editor's canvases, so a point can be moved in any of them.

    The editor's first canvas, which also has the probe, is the chosen component's.
    """

    def __init__(self, editor: Editor) -> None:
        self._editor = editor
        self.feed = editor.new_feed(self._request)
        self.area = QRectF()  # of all the tiles
        self._tiles: list[Canvas] = []  # in the order of the components
        self._columns = 1
        self._titles = ("", "")
        self._axes = Replay()
        self._results: list[Result[Picture]] = []
        self._results_of: Result[ComponentFields] | None = None

    @property
    def is_shown(self) -> bool:
        return bool(self._tiles)

    def _request(self, scene: Scene) -> ComponentFieldsRequest | None:
        if not shows_grid(scene):
            return None
        first = self._editor.canvases[0]
        size = self._editor.pixel_size(first.plot)
        return ComponentFieldsRequest(
            scene.problem,
            scene.plane,
            first.box_for(scene),
            size,
            scene.options.component,
            first.theme.is_dark,
        )

    def arrange(self, rect: QRectF, titles: tuple[str, str]) -> None:
        """Place the tiles, or put them away if the scene has no grid."""
        editor = self._editor
        scene = editor.drawn
        count = scene.method.components if shows_grid(scene) else 0
        canvases = editor.canvases
        canvases += [Canvas(editor.new_plot()) for _ in range(count - len(canvases))]
        for spare in canvases[max(1, count) :]:
            spare.plot.hide()
        for canvas in canvases:
            canvas.marker_limit = (
                MARKERS_IN_EXPORT if editor.may_be_slow else MARKERS_ON_SCREEN // max(1, count)
            )
        self._tiles = canvases[1:count]
        if count == 0:
            return
        self._tiles.insert(scene.options.component % count, canvases[0])
        self._titles = editor.theme.style.titled(titles)
        self._place(rect, scene)
        results = self._pictures()
        for index, tile in enumerate(self._tiles):
            editor.display(tile, results[index] if index < len(results) else None)

    def _pictures(self) -> list[Result[Picture]]:
        """Each comes with a scene in which it is the chosen component, as its readout needs."""
        result = self.feed.result
        if result is not self._results_of:
            self._results_of = result
            self._results = []
            if result:
                self._results = [
                    Result(picture, edits.set_options(result.scene, component=index))
                    for index, picture in enumerate(result.value.pictures)
                ]
        return self._results

    def _place(self, rect: QRectF, scene: Scene) -> None:
        """In whichever number of columns shows the view largest."""
        scale = self._editor.theme.scale
        room = rect.adjusted(LEFT * scale, 0, -KEY * scale, -BELOW * scale)
        count = len(self._tiles)
        gap = round(GAP * scale)
        head = round(HEAD * scale)
        view = self._editor.theme.style.limited(scene.view)
        shape = view.width / view.height / (aspect(scene) or 1)

        def size(columns: int) -> tuple[int, int]:
            rows = ceil(count / columns)
            width = (room.width() + gap) / columns - gap
            height = (room.height() + gap) / rows - gap - head
            return floor(width), floor(height)

        def merit(columns: int) -> float:
            """A grid with holes must be much the larger to be chosen."""
            width, height = size(columns)
            filled = count / (columns * ceil(count / columns))
            return min(width / shape, height) * filled**3

        self._columns = max(range(1, count + 1), key=merit)
        width, height = size(self._columns)
        for index, tile in enumerate(self._tiles):
            row, column = divmod(index, self._columns)
            left = round(room.left()) + column * (width + gap)
            top = round(room.top()) + head + row * (height + gap + head)
            tile.plot.place(QRectF(left, top, width, height), scene.view, None, aspect(scene))
        self.area = room.adjusted(0, head, 0, 0)

    def draw(self, ink: Ink) -> None:
        """All but the editor's first canvas, which the editor draws."""
        editor = self._editor
        found = self.feed.value
        for index, tile in enumerate(self._tiles):
            if tile is not editor.canvases[0]:
                tile.draw(ink, editor.drawn, editor.focus)
            _draw_title(ink, tile.plot.area, index, found)
        places = [(tile.plot.area, tile.plot.box) for tile in self._tiles]
        # They lie clear of the titles, whose numbers change with each fit.
        self._axes.draw(
            replace(ink, written=[]), (places, self.area, self._titles), self._draw_axes
        )
        if found and ink.theme.style.legend:
            self._draw_key(ink, found)
        elif self.feed.notice:
            editor.say(ink, self.area, self.feed.notice, top=True)

    def _draw_axes(self, ink: Ink) -> None:
        """The tiles share them, so there are numbers only along the grid's left and bottom."""
        scale = ink.theme.scale
        shade = ink.theme.muted
        plot = self._tiles[0].plot
        across = Axis.between(*plot.box[:2], plot.area.width() / (40 * scale))
        up = Axis.between(*plot.box[2:], plot.area.height() / (28 * scale))
        last_row = (len(self._tiles) - 1) // self._columns * self._columns
        for tile in self._tiles[last_row:]:
            for value, words in across.ticks:
                x, y = tile.plot.pixels((value, plot.box.bottom))
                ink.line([(x, y), (x, y + 3 * scale)], shade, 0.7)
                at = (x, y + 11 * scale)
                half = ink.width_of(words, TEXT_SIZE) / 2
                # A number between two tiles would be read as either's.
                if tile.plot.area.left() <= x - half and x + half <= tile.plot.area.right():
                    ink.text(at, words, shade, anchor=(0.5, 0.5), size=TEXT_SIZE, optional=True)
        for tile in self._tiles[:: self._columns]:
            for value, words in up.ticks:
                x, y = tile.plot.pixels((plot.box.left, value))
                ink.line([(x, y), (x - 3 * scale, y)], shade, 0.7)
                at = (x - 5 * scale, y)
                ink.text(at, words, shade, anchor=(1, 0.5), size=TEXT_SIZE, optional=True)
        area = self.area
        x_title, y_title = map(named, self._titles)
        at = (area.center().x(), area.bottom() + 28 * scale)
        ink.text(at, across.titled(x_title), shade, anchor=(0.5, 0.5), room=area.width())
        at = (area.left() - (LEFT - 8) * scale, area.center().y())
        ink.upright_text(at, up.titled(y_title), area.height())

    def _draw_key(self, ink: Ink, found: ComponentFields) -> None:
        """The colours as the tiles have them, with a line at each contour."""
        theme = ink.theme
        scale = theme.scale
        colours = found.scale
        height = min(self.area.height(), LONGEST_KEY * scale)
        top = self.area.center().y() - height / 2
        bar = QRectF(self.area.right() + 10 * scale, top, 10 * scale, height)
        if theme.style.shading:
            ink.cells(colours.tint(np.linspace(colours.high, colours.low, 256)[:, None]), bar)
        ink.box(bar, edge=theme.rule)
        ink.text((bar.center().x(), top - 11 * scale), "z", anchor=(0.5, 0.5), bold=True)
        room = (KEY - 14) * scale
        for level in sorted(found.levels, key=abs):
            y = bar.center().y() - level / colours.high * height / 2
            opacity = 0.35 if level else 1
            ink.line([(bar.left(), y), (bar.right(), y)], theme.ink, 0.7 if level else 1.5, opacity)
            at = (bar.right() + 4 * scale, y)
            ink.text(at, tick_text(level), theme.muted, size=TEXT_SIZE, room=room, optional=True)


def _draw_title(ink: Ink, area: QRectF, index: int, found: ComponentFields | None) -> None:
    """Such as z₁ eigenvalue 21.72 (31.0%). Narrow tiles leave out the word, then the share."""
    scale = ink.theme.scale
    y = area.top() - HEAD * scale / 2
    name = ink.text((area.left(), y), f"z{subscript(index + 1)}", bold=True)
    if found is None or index >= len(found.pictures):
        return
    eigenvalue = float(found.model.eigenvalues[index])
    left = name.right() + 7 * scale
    number = fixed(eigenvalue, 2 if eigenvalue >= 1 else 4) if eigenvalue else "0"
    is_wide = ink.width_of(LONGEST_TITLE, TEXT_SIZE) < area.width()  # alike for all the tiles
    words = f"eigenvalue {number}" if is_wide else number
    written = ink.text((left, y), words, size=TEXT_SIZE, room=area.right() - left)
    if 0 < eigenvalue <= found.model.total_variance * (1 + 1e-9):  # not so with a sigmoid, say
        share = f"({eigenvalue / found.model.total_variance:.1%})"
        start = written.right() + 6 * scale
        if start + ink.width_of(share, TEXT_SIZE) < area.right():
            ink.text((start, y), share, ink.theme.muted, size=TEXT_SIZE)
