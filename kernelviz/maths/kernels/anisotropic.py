"""A kernel of distances with a length of its own for each column."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from kernelviz.errors import InputError
from kernelviz.maths.arrays import Floats
from kernelviz.maths.kernels.base import Stationary, Symmetry
from kernelviz.maths.kernels.stationary import LENGTH, Matern, RationalQuadratic, RBFByLength
from kernelviz.maths.notation import counted, subscript
from kernelviz.maths.numerics.wide import Wide
from kernelviz.maths.parameters import Parameter, number_text

Isotropic = RBFByLength | Matern | RationalQuadratic

MAX_LENGTHS = 100  # their text form then stays short enough to be read back
# Without its braces, ziamath stretches a \sum that is between \left( and \right) enormously.
SCALED_SQUARES = r"{\sum}_i \frac{(x_i-y_i)^2}{ℓ_i^2}"


@dataclass(frozen=True)
class Anisotropic(Stationary):
    """k(x, y) = unit(x/ℓ, y/ℓ), column by column."""

    title = "A length for each column"
    symmetry = Symmetry.NONE

    unit: Isotropic  # with a length of 1
    lengths: tuple[float, ...]

    def __post_init__(self) -> None:
        if not 0 < len(self.lengths) <= MAX_LENGTHS:
            raise InputError(f"A kernel may have from 1 to {MAX_LENGTHS} lengths.")
        for length in self.lengths:
            LENGTH.check("length", length)

    @property
    def name(self) -> str:  # type: ignore[override]
        return self.unit.name

    def values(self, X: Floats, Y: Floats) -> Wide:
        return self.unit.values(*self._in_lengths(X, Y))

    def variation(self, X: Floats, Y: Floats, centre: Floats) -> Wide:
        return self.unit.variation(*self._in_lengths(X, Y), centre)

    def _in_lengths(self, X: Floats, Y: Floats) -> tuple[Floats, Floats]:
        if X.shape[1] != len(self.lengths):
            raise InputError(
                f"This {self.name} has {counted(len(self.lengths), 'length')}, but the points have "
                f"{counted(X.shape[1], 'column')}: give one length, or one for each column."
            )
        origin = Y[0] if len(Y) else 0  # so that dividing loses nothing far from the true origin
        return (X - origin) / np.array(self.lengths), (Y - origin) / np.array(self.lengths)

    def nodes(self, width: float) -> float:
        return self.unit.nodes(width / min(self.lengths))

    @property
    def _named_lengths(self) -> dict[str, float]:
        return {f"length{column}": length for column, length in enumerate(self.lengths, 1)}

    def sliders(self) -> dict[str, Parameter]:
        shape = {name: spec for name, spec in self.unit.specs().items() if name != "length"}
        return shape | {
            name: replace(
                LENGTH,
                symbol=f"ℓ{subscript(column)}",
                effect=f"A longer ℓ makes input {column} matter less.",
                is_length=False,  # the box in the file's units is for the first input alone
            )
            for column, name in enumerate(self._named_lengths, 1)
        }

    def value_of(self, name: str) -> float:
        return self._named_lengths.get(name) or self.unit.value_of(name)

    def with_value(self, name: str, value: float) -> Self:
        if name in self._named_lengths:
            return replace(self, lengths=(*(self._named_lengths | {name: value}).values(),))
        return replace(self, unit=self.unit.with_value(name, value))

    def latex(self, symbols: Mapping[str, str] | None = None) -> str:
        return super().latex({n: s.symbol for n, s in self.sliders().items()} | {**(symbols or {})})

    @property
    def template(self) -> str:
        match self.unit:
            case Matern():
                return rf"{self.unit.profile}\big|_{{\,r^2=2 $nu {SCALED_SQUARES}}}"
            case RationalQuadratic():
                return rf"\left(1+\frac{{1}}{{2 $alpha}}{SCALED_SQUARES}\right)^{{-$alpha}}"
        return rf"\exp\left({{-}}\frac{{1}}{{2}}{SCALED_SQUARES}\right)"

    def __str__(self) -> str:
        lengths = ", ".join(map(number_text, self.lengths))
        return str(self.unit).replace("length=1", f"length=({lengths})")
