"""A lesson and its steps, as values."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from kernelviz.analysis.goals import Goal
from kernelviz.analysis.prose import Maths, Number, Piece, Symbol, Symbols, pieces
from kernelviz.scene.scene import Scene

FORMAT = "kernelviz lesson"
VERSION = 1

Plain = dict[str, Any]


def laid_over(below: Plain, above: Plain) -> Plain:
    """A table keeps the keys that the one above it does not give."""
    merged = below | above
    for key in below.keys() & above.keys():
        if isinstance(below[key], dict) and isinstance(above[key], dict):
            merged[key] = below[key] | above[key]
    return merged


@dataclass(frozen=True, eq=False)
class Step:
    title: str = ""
    panels: tuple[str, ...] = ("regions",)  # the first holds the step's main figure
    controls: tuple[str, ...] = ()
    kernels: tuple[str, ...] = ()  # those in its kernel menu, if not all
    text: str = ""  # paragraphs, with a newline between them
    formulas: tuple[str, ...] = ()  # lines of the same kind of text, which are never broken
    task: str = ""
    touch: str = ""  # the object or control to begin with
    fixed_points: bool = False  # the student cannot add, move or delete any
    goal: Goal = ()
    hint: str = ""
    success: str = ""
    symbols: Symbols = ()
    setup: Plain = field(default_factory=dict)  # the keys that make its scene
    solution: Plain = field(default_factory=dict)  # those that "Show me" lays over them

    def scene(self) -> Scene:
        from kernelviz.files.lessons.setup import scene_of  # cattrs is slow to import

        return scene_of(self.setup)

    def solved(self) -> Scene:
        """With no solution, that is the scene itself."""
        from kernelviz.files.lessons.setup import scene_of

        is_whole = "columns" in self.solution
        return scene_of(self.solution if is_whole else laid_over(self.setup, self.solution))

    @property
    def texts(self) -> dict[str, str]:
        """All that it says, by the key that holds it."""
        formulas = {f"formulas[{i}]": formula for i, formula in enumerate(self.formulas)}
        return {
            name: getattr(self, name) for name in ("text", "task", "hint", "success")
        } | formulas

    def pieces(self, text: str) -> tuple[Piece, ...]:
        return tuple(piece for line in text.splitlines() for piece in pieces(line, self.symbols))

    @cached_property
    def _all_pieces(self) -> tuple[Piece, ...]:
        return self.pieces("\n".join(self.texts.values()))

    @property
    def used_symbols(self) -> dict[str, Symbol]:
        """Those of the lesson's symbols that appear in this step."""
        used: set[Symbol | None] = set()
        for piece in self._all_pieces:
            used.update(piece.symbols if isinstance(piece, Maths) else [piece.symbol])
        return {name: symbol for name, symbol in self.symbols if symbol in used}

    @cached_property
    def latex(self) -> frozenset[str]:
        return frozenset(piece.latex for piece in self._all_pieces if isinstance(piece, Maths))

    @cached_property
    def measures(self) -> frozenset[str]:
        shown = {piece.measure for piece in self._all_pieces if isinstance(piece, Number)}
        return frozenset(shown | {condition.measure for condition in self.goal})


@dataclass(frozen=True, eq=False)
class Lesson:
    title: str
    steps: tuple[Step, ...]
    name: str = ""  # only a built-in lesson has one
    path: Path | None = None  # only a user's has one
    digest: str = ""  # of that file, as it was read
