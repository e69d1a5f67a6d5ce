"""Calling a user's model: rows in the form that it was fitted to, and failure as one sentence."""

import threading
from collections.abc import Mapping
from dataclasses import dataclass, field
from time import perf_counter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kernelviz.errors import InputError
from kernelviz.maths.arrays import Floats
from kernelviz.maths.interrupt import checkpoint
from kernelviz.maths.numerics.quiet import QUIET
from kernelviz.maths.own.traits import name_of

Cells = Mapping[str, NDArray[Any]]  # by column: a value for each row, or one value for all

CALL_SECONDS = 0.2  # a call cannot be stopped, so each gets about as many rows as take this long
FEWEST_ROWS = 2048  # with fewer, a call's fixed cost would count for most of it
MOST_CELLS = 2**22  # in one call
LONGEST_REASON = 200  # characters of the model's own message


class Turns:
    """The window asks from several threads, and the model may not be made for that."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.rows = FEWEST_ROWS  # for one call

    def note(self, rows: int, seconds: float) -> None:
        if rows >= FEWEST_ROWS:
            self.rows = max(FEWEST_ROWS, int(rows * CALL_SECONDS / (seconds + 1e-6)))

    def __reduce__(self) -> tuple[Any, ...]:
        return Turns, ()


@dataclass(frozen=True, eq=False)
class Caller:
    estimator: Any
    columns: tuple[str, ...]  # all that it reads, in its order
    inputs: tuple[str, ...]  # those that vary across a plane. The others are held
    usual: Cells  # the one value of each held column on a plane
    template: Any = None  # an empty pandas or Polars frame of the columns; None to pass arrays
    turns: Turns = field(default_factory=Turns, repr=False)

    @property
    def name(self) -> str:
        return name_of(self.estimator)

    def __call__(self, method: str, rows: Floats, held: Cells | None = None) -> NDArray[Any]:
        """What that method gives for rows of the inputs, which are in the file's units."""
        cells = {**self.usual, **(held or {}), **dict(zip(self.inputs, rows.T, strict=True))}
        whole = {name: np.broadcast_to(cells[name], len(rows)) for name in self.columns}
        answers = []
        done = 0
        while done < len(rows):
            checkpoint()
            some = slice(done, done + min(self.turns.rows, MOST_CELLS // len(self.columns)))
            answers.append(self._ask(method, {name: whole[name][some] for name in whole}))
            done = some.stop
        return np.concatenate(answers) if answers else np.empty(0)

    def predict(self, rows: Floats, held: Cells | None = None) -> NDArray[Any]:
        answers = self("predict", rows, held)
        if answers.size != len(rows):
            raise InputError(
                f"{self.name} predicts {answers.size // len(rows)} values for each row, "
                "and only one can be shown."
            )
        return answers.ravel()

    def held_in(self, frame: Any) -> Cells:
        """Those of the held columns that a frame has."""
        names = [name for name in self.usual if name in getattr(frame, "columns", ())]
        return {name: np.asarray(frame[name].to_numpy()) for name in names}

    def _ask(self, method: str, cells: Cells) -> NDArray[Any]:
        try:
            with self.turns.lock, QUIET, np.errstate(all="ignore"):
                table = self._table(cells)
                started = perf_counter()
                answers = np.asarray(getattr(self.estimator, method)(table))
                self.turns.note(len(table), perf_counter() - started)
        except Exception as error:  # it is the user's code, which may raise anything
            raise InputError(f"{self.name} failed in {method} with {_reason(error)}") from error
        if answers.shape[:1] != (len(table),):
            raise InputError(f"The {method} of {self.name} must give one answer for each row.")
        return answers

    def _table(self, cells: Cells) -> Any:
        if self.template is None:
            return np.stack(list(cells.values()), axis=1)
        if hasattr(self.template, "astype"):  # pandas
            types = {name: self.template.dtypes[name] for name in self.usual}
            frame = type(self.template)(cells)
            return frame.astype(types) if types else frame
        columns = {
            name: values.tolist() if values.dtype == object else values
            for name, values in cells.items()
        }
        types = {name: self.template.schema[name] for name in self.usual}
        return type(self.template)(columns, schema_overrides=types, strict=False)


def _reason(error: Exception) -> str:
    """The exception's name and its first sentence."""
    first_line = str(error).strip().partition("\n")[0]
    sentence = first_line.partition(". ")[0].rstrip(".: ")
    if len(sentence) > LONGEST_REASON:
        sentence = sentence[:LONGEST_REASON] + "…"
    return f"{type(error).__name__}: {sentence}." if sentence else f"{type(error).__name__}."
