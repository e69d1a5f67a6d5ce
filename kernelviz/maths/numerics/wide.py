"""Numbers that do not underflow: mantissa × e^exponent.

Far from the data every Gaussian kernel value is 0.0 as a float, yet which is the largest still
decides the class. Keeping the exponent apart keeps that order.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from kernelviz.maths.arrays import Floats

# Exponents are raised to this once the largest is taken out. Denormal floats are very slow, and
# the product of two such factors is still normal.
FLOOR = -340.0
ZERO = -1e300  # the exponent of 0: finite, so that differences are never NaN


@dataclass(frozen=True, eq=False)
class Wide:
    """An array of numbers. Either field may be a scalar that stands for every element."""

    mantissa: Any
    exponent: Any = 0.0

    @property
    def is_plain(self) -> bool:
        return _is_scalar(self.exponent, 0)

    def plain(self) -> Floats:
        return np.asarray(self.mantissa if self.is_plain else self._times(np.exp(self.exponent)))

    def over(self, exponent: Any) -> Floats:
        """The numbers divided by e^exponent, for an exponent at least as large as their own."""
        gap = np.asarray(self.exponent - exponent)
        return np.asarray(self._times(np.exp(gap.clip(FLOOR, 0, out=gap), out=gap)))

    def order(self) -> Floats:
        """The exponents, except that a zero counts as smaller than anything."""
        if _is_scalar(self.mantissa, 1) or (np.ndim(self.exponent) and np.all(self.mantissa)):
            return np.asarray(self.exponent)
        return np.asarray(np.where(self.mantissa == 0, ZERO, self.exponent))

    def simplest(self) -> "Wide":
        """One number, as a plain float if it is safely one: those are much quicker to add."""
        return Wide(float(self.plain())) if abs(self.exponent) < -FLOOR / 2 else self

    def without(self, index: Any) -> "Wide":
        """A copy with zeros at `index`."""
        if np.ndim(self.exponent) == 0:
            mantissa = np.array(self.mantissa)
            mantissa[index] = 0
            return Wide(mantissa, self.exponent)
        exponent = np.array(self.exponent)
        exponent[index] = ZERO
        return Wide(self.mantissa, exponent)

    def _times(self, factor: Any) -> Any:
        return factor if _is_scalar(self.mantissa, 1) else self.mantissa * factor

    def __getitem__(self, index: Any) -> "Wide":
        return Wide(*(f[index] if np.ndim(f) else f for f in (self.mantissa, self.exponent)))

    def __add__(self, other: "Wide") -> "Wide":
        if self.is_plain and other.is_plain:
            return Wide(self.mantissa + other.mantissa)
        top = np.maximum(self.order(), other.order())
        return Wide(self.over(top) + other.over(top), top)

    def __neg__(self) -> "Wide":
        return Wide(-self.mantissa, self.exponent)

    def __sub__(self, other: "Wide") -> "Wide":
        if self.is_plain and other.is_plain:
            return Wide(self.mantissa - other.mantissa)
        return self + -other

    def __mul__(self, other: "Wide") -> "Wide":
        exponent = self.exponent if other.is_plain else self.exponent + other.exponent
        return Wide(self._times(other.mantissa), exponent)

    def __truediv__(self, other: "Wide") -> "Wide":
        return Wide(np.divide(self.mantissa, other.mantissa), self.exponent - other.exponent)

    def __pow__(self, other: "Wide") -> "Wide":
        power = other.plain()
        if power.ndim == 0:
            return Wide(np.asarray(self.mantissa) ** float(power), self.exponent * float(power))
        if np.ndim(self.mantissa) == 0 and self.mantissa > 0:
            return exp(power * (np.log(self.mantissa) + self.exponent))
        return Wide(self.plain() ** power)


def _is_scalar(field: Any, value: float) -> bool:
    return getattr(field, "ndim", 0) == 0 and field == value


def exp(exponent: Any) -> Wide:
    return Wide(1.0, exponent)
