"""The columns that the user names, and the parts that they come to play."""

import csv
from collections.abc import Sequence
from dataclasses import dataclass, field

from kernelviz.errors import InputError
from kernelviz.files.tables.cells import as_name, listed, quoted
from kernelviz.scene.columns import UNNAMED
from kernelviz.scene.dataset import Roles

ALL = "all"


@dataclass(frozen=True)
class Choice:
    """Column indexes from 0. No label means a regression, or unlabelled points."""

    inputs: tuple[int, ...]  # the last is what a regression predicts
    label: int | None
    axes: tuple[int, int] | None = None  # of the plane, if the user named any among many inputs
    left_out: dict[str, str] = field(default_factory=dict, compare=False)  # why, by name
    notes: tuple[str, ...] = field(default=(), compare=False)  # sentences on what was guessed

    @property
    def fitted_count(self) -> int:
        return len(self.inputs) - 1 if self.label is None else len(self.inputs)

    def roles(self, names: Sequence[str]) -> Roles:
        inputs = tuple(names[index] for index in self.inputs)
        return Roles(inputs, UNNAMED if self.label is None else names[self.label], inputs[-1])


@dataclass(frozen=True)
class Header:
    """The names of a file's columns."""

    file: str
    names: tuple[str, ...]

    def find(self, wanted: str) -> int:
        """The index of a column that is given by name, or by number from 1."""
        name = " ".join(as_name(wanted).split())
        is_number = name.isdecimal() and len(name) < 9 and 1 <= int(name) <= len(self.names)
        if is_number and name not in self.names:
            return int(name) - 1
        return self.find_name(name, f"give a number from 1 to {len(self.names)} or one of")

    def find_name(self, name: str, advice: str = "it has") -> int:
        if name in self.names:
            return self.names.index(name)
        alike = [i for i, other in enumerate(self.names) if other.casefold() == name.casefold()]
        if len(alike) != 1:
            raise InputError(
                f"{self.file} has no column {quoted(name)}; {advice} {listed(self.names)}."
            )
        return alike[0]

    def find_each(self, wanted: str) -> tuple[int, ...]:
        """Columns with commas between them. A name that holds a comma goes in double quotes."""
        line = " ".join(wanted.split())
        parts = [line] if line in self.names else next(csv.reader([line], skipinitialspace=True))
        indexes = tuple(map(self.find, parts or [line]))
        if len(set(indexes)) < len(indexes):
            raise InputError("--columns names a column twice.")
        return indexes


@dataclass(frozen=True)
class Named:
    """The indexes of the columns that the user named."""

    x: int | None = None
    y: int | None = None
    label: int | None = None
    target: int | None = None
    columns: tuple[int, ...] = ()
    wants_all: bool = False

    @classmethod
    def of(
        cls,
        header: Header,
        x: str | None,
        y: str | None,
        label: str | None,
        target: str | None,
        columns: str | None,
    ) -> "Named":
        def find(wanted: str | None) -> int | None:
            return None if wanted is None else header.find(wanted)

        inputs = () if columns is None or columns == ALL else header.find_each(columns)
        named = cls(find(x), find(y), find(label), find(target), inputs, columns == ALL)
        named._require_consistent()
        return named

    @property
    def axes(self) -> list[int]:
        return [index for index in (self.x, self.y) if index is not None]

    @property
    def has_inputs(self) -> bool:
        return self.wants_all or bool(self.columns)

    def _require_consistent(self) -> None:
        if self.label is not None and self.target is not None:
            raise InputError("Give --label to predict classes or --target for a number, not both.")
        if self.label in self.columns or (self.wants_all and self.label in self.axes):
            raise InputError("The label cannot also be an input: leave it out of the columns.")
        if self.target is not None and self.target == self.x:
            raise InputError("The target is the vertical axis, so it cannot be --x.")
        if self.has_inputs and self.x is not None and self.x == self.y:
            raise InputError("--x and --y must be two different columns.")

    def usable(
        self, names: Sequence[str], reasons: dict[str, str], label: int | None, target: int | None
    ) -> tuple[list[int], dict[str, str]]:
        """The inputs by default, and why each other column is not one."""
        in_use = {names[index] for index in (*self.axes, label, target) if index is not None}
        left_out = {name: reason for name, reason in reasons.items() if name not in in_use}
        inputs = [i for i, name in enumerate(names) if name not in left_out and i != label]
        return inputs, left_out

    def among(self, inputs: Sequence[int], label: int | None, target: int | None = None) -> Choice:
        """These inputs, with the named axes. `target` is given for a regression only."""
        if target is not None and self.y not in (None, target):
            raise InputError("The vertical axis of a regression is its target: leave out --y.")
        ordered = [index for index in inputs if index != target]
        if target is not None:
            ordered.append(target)
        if len(ordered) < 2:
            least = "two columns" if target is None else "a column besides the target"
            raise InputError(f"The model needs at least {least}.")
        if not set(self.axes) <= set(ordered):
            raise InputError("--x and --y are the plane's axes, so they must be among --columns.")
        if not self.axes:
            return Choice(tuple(ordered), label)
        spare = (index for index in ordered if index not in self.axes)
        x = next(spare) if self.x is None else self.x
        y = target if self.y is None else self.y
        if x == y:
            raise InputError("The target is the vertical axis, so it cannot be --x.")
        axes = x, next(spare) if y is None else y
        return Choice(axes, label) if len(ordered) == 2 else Choice(tuple(ordered), label, axes)
