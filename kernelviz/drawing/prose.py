"""Setting a lesson's words, maths and live numbers in lines."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF

from kernelviz.analysis import typeset
from kernelviz.analysis.prose import Maths, Number, Piece, Symbol, Words, marker
from kernelviz.drawing.ink import Ink
from kernelviz.drawing.text import width_of
from kernelviz.drawing.theme import TEXT_PIXELS, font

MATHS_GROWTH = 1.2  # the maths font has smaller letters than the text's, at the same size
LEADING = 0.16  # of a line's height, between it and the next
LONGEST_WORD = 24  # characters; text with no spaces, such as Chinese, breaks after this many
GLYPH = re.compile(r'<path d="([^"]*)" fill="(#\d{6})"')


class Atom(NamedTuple):
    """What is never broken: a word, a space, a number or a formula."""

    content: str | Maths
    symbol: Symbol | None
    width: float
    ascent: float
    descent: float


class Spot(NamedTuple):
    """Where a symbol stands."""

    rect: QRectF
    symbol: Symbol


@dataclass(frozen=True)
class Setter:
    svgs: Mapping[str, str]  # by LaTeX
    number_text: Callable[[Number], str]
    size: float  # of the text, with the theme's scale in it
    bold: bool = False

    @property
    def maths_scale(self) -> float:
        return MATHS_GROWTH * int(TEXT_PIXELS * self.size) / typeset.SIZE

    def lines(self, pieces: Sequence[Piece], room: float) -> list[list[Atom]]:
        lines: list[list[Atom]] = [[]]
        for word in self._words(pieces):
            if lines[-1] and width(lines[-1]) + width(word) > room:
                lines.append([])
            is_needless_space = not lines[-1] and word[0].content == " "
            if not is_needless_space:
                lines[-1] += word
        return [line for line in lines if line]

    def shrunk_to(self, pieces: Sequence[Piece], room: float) -> "Setter":
        """One that sets these pieces in a single line."""
        setter = self
        while (taken := width(list(setter.atoms(pieces)))) > room and setter.size > 0.5:
            setter = replace(setter, size=setter.size * min(0.97, room / taken))
        return setter

    def _words(self, pieces: Sequence[Piece]) -> Iterator[list[Atom]]:
        """A line may break only between these, so a comma stays with its formula."""
        word: list[Atom] = []
        for atom in self.atoms(pieces):
            is_space = atom.content == " "
            is_long = isinstance(atom.content, str) and len(atom.content) == LONGEST_WORD
            if word and (is_space or is_long):
                yield word
                word = []
            word.append(atom)
            if is_space or is_long:
                yield word
                word = []
        if word:
            yield word

    def atoms(self, pieces: Sequence[Piece]) -> Iterator[Atom]:
        metrics = QFontMetricsF(font(self.size, self.bold))
        for piece in pieces:
            if isinstance(piece, Maths):
                box = view_box(self.svgs[piece.latex])
                extent = (box.width(), -box.top(), box.bottom())
                yield Atom(piece, None, *(self.maths_scale * length for length in extent))
                continue
            text = piece.text if isinstance(piece, Words) else self.number_text(piece)
            for part in re.findall(rf" |[^ ]{{1,{LONGEST_WORD}}}", text):
                advance = width_of(part, self.size, self.bold)
                yield Atom(part, piece.symbol, advance, metrics.ascent(), metrics.descent())

    def draw(
        self, ink: Ink, line: Sequence[Atom], corner: QPointF, shade_of: Callable[[Symbol], str]
    ) -> list[Spot]:
        spots = []
        x = corner.x()
        baseline = corner.y() + max(atom.ascent for atom in line)
        for atom in _runs(line):
            rect = QRectF(x, baseline - atom.ascent, atom.width, atom.ascent + atom.descent)
            x += atom.width
            if isinstance(atom.content, Maths):
                spots += self._draw_maths(ink, atom.content, rect, shade_of)
                continue
            shade = shade_of(atom.symbol) if atom.symbol else None
            size = self.size / ink.theme.scale
            ink.text(
                rect.topLeft().toTuple(),
                atom.content,
                shade,
                anchor=(0, 0),
                size=size,
                bold=self.bold,
            )
            if atom.symbol:
                spots.append(Spot(rect, atom.symbol))
            if atom.symbol and not ink.still and atom.content[0].isalpha():
                _underline(ink, rect, baseline)
        return spots

    def _draw_maths(
        self, ink: Ink, maths: Maths, rect: QRectF, shade_of: Callable[[Symbol], str]
    ) -> list[Spot]:
        plain = self.svgs[maths.latex]
        origin = view_box(plain).topLeft()
        coloured = plain
        spots = []
        for index, symbol in enumerate(maths.symbols):
            coloured = coloured.replace(marker(index), shade_of(symbol))
            if box := _glyph_boxes(plain).get(marker(index)):
                corner = rect.topLeft() + (box.topLeft() - origin) * self.maths_scale
                spots.append(Spot(QRectF(corner, box.size() * self.maths_scale), symbol))
        replace(ink, svg_of=lambda _: coloured).formula(maths.latex, rect)
        return spots


def _underline(ink: Ink, word: QRectF, baseline: float) -> None:
    """Dotted, as for any term that explains itself under the mouse."""
    y = (baseline + word.bottom()) / 2 + 1
    pen = ink.pen(ink.theme.muted, 0.9)
    pen.setStyle(Qt.PenStyle.DotLine)
    ink.lines([np.array([(word.left(), y), (word.right(), y)])], pen)


def width(line: Sequence[Atom]) -> float:
    return sum(atom.width for atom in line)


def height(line: Sequence[Atom]) -> float:
    tallest = max(atom.ascent for atom in line) + max(atom.descent for atom in line)
    return tallest + LEADING * min(atom.ascent + atom.descent for atom in line)


def _runs(line: Sequence[Atom]) -> list[Atom]:
    """Words of one colour are drawn together, so that they stay one text in an export."""
    runs: list[Atom] = []
    for atom in line:
        match runs[-1:], atom:
            case [Atom(content=str(words)) as last], Atom(content=str(more)) if (
                last.symbol == atom.symbol
            ):
                runs[-1] = last._replace(content=words + more, width=last.width + atom.width)
            case _:
                runs.append(atom)
    return runs


@lru_cache(maxsize=typeset.KEPT_FORMULAS)
def view_box(svg: str) -> QRectF:
    """Its y = 0 is the formula's baseline."""
    numbers = svg.partition('viewBox="')[2].partition('"')[0]
    left, top, wide, tall = map(float, numbers.split())
    return QRectF(left, top, wide, tall)


@lru_cache(maxsize=typeset.KEPT_FORMULAS)
def _glyph_boxes(svg: str) -> dict[str, QRectF]:
    """The box around the glyphs of each marker colour."""
    boxes: dict[str, QRectF] = {}
    for outline, colour in GLYPH.findall(svg):
        if coordinates := re.findall(r"-?[\d.]+", outline):
            xy = np.array(coordinates, float).reshape(-1, 2)
            box = QRectF(QPointF(*xy.min(axis=0)), QPointF(*xy.max(axis=0)))
            boxes[colour] = boxes.get(colour, box) | box
    return boxes
