"""Parameters described once, so that text forms, checks, sliders and tuning all follow."""

import math
import re
from dataclasses import dataclass, field, fields, replace
from typing import Any, ClassVar, Self

from kernelviz.errors import InputError

END = math.inf  # the step that stands for the end of a run, however long


@dataclass(frozen=True)
class Parameter:
    symbol: str
    effect: str  # what turning it up does to the picture
    usual: tuple[float, float]  # the slider's range
    allowed: tuple[float, float] = (1e-12, 1e12)
    logarithmic: bool = True
    choices: tuple[float, ...] = ()  # if any, the only values allowed
    is_length: bool = False
    is_whole: bool = False  # only whole numbers are allowed
    is_switch: bool = False  # off at 0 and on at 1
    is_step: bool = False  # says how much of a run is shown, so it has no slider and is not tuned
    is_optional: bool = False  # the text form leaves it out while it has its default
    # Squared distances and dot products grow with the number of columns d. To keep its effect,
    # the value that suits two columns is multiplied by d/2 to this power.
    growth: float = 0

    def suited_value(self, default: float, columns: int) -> float:
        if columns <= 2 or not self.growth:
            return default
        if self.growth == -1:  # unrounded, since γ = 1/d is what other programs use
            return 2 * default / columns
        return float(f"{default * (columns / 2) ** self.growth:.3g}")

    def suited(self, columns: int) -> "Parameter":
        """With its usual range moved to suit so many columns, by whole powers of ten."""
        decades = round(self.growth * math.log10(max(columns, 2) / 2))
        low, high = (float(f"{end * 10.0**decades:.6g}") for end in self.usual)
        return replace(self, usual=(low, high))

    def check(self, name: str, value: float) -> None:
        low, high = self.allowed
        if self.choices and value not in self.choices:
            listed = [number_text(choice) for choice in self.choices]
            wanted = ", ".join(listed if len(listed) < 6 else [*listed[:3], "…", listed[-1]])
            raise InputError(f"{name} must be one of {wanted}, not {number_text(value)}.")
        if not low <= value <= high:
            raise InputError(f"{name} must be from {low:g} to {high:g}, not {number_text(value)}.")
        if self.is_whole and value != END and value != round(value):
            raise InputError(f"{name} must be a whole number, not {number_text(value)}.")

    def at(self, fraction: float, digits: int = 3) -> float:
        """The value this far along the usual range, rounded to read well."""
        low, high = self.usual
        if self.choices:
            usual = [choice for choice in self.choices if low <= choice <= high]
            return usual[round(fraction * (len(usual) - 1))]
        if self.logarithmic:
            value = float(f"{low * (high / low) ** fraction:.{digits}g}")
        else:
            value = round(low + (high - low) * fraction, 2)
        return round(value) if self.is_whole else value

    def fraction(self, value: float) -> float:
        low, high = self.usual
        value = min(max(value, low), high)
        if self.logarithmic and not self.choices:
            return math.log(value / low) / math.log(high / low)
        return (value - low) / (high - low)


def parameter(default: float, spec: Parameter) -> Any:
    return field(default=default, metadata={"spec": spec})


def switch(title: str, effect: str) -> Any:
    spec = Parameter(
        title, effect, (0, 1), (0, 1), choices=(0, 1), is_switch=True, is_optional=True
    )
    return parameter(0, spec)


def step_parameter() -> Any:
    effect = "How many steps of the run are shown."
    spec = Parameter(
        "step", effect, (0, 100), (0, END), False, is_whole=True, is_step=True, is_optional=True
    )
    return parameter(END, spec)


def number_text(value: float) -> str:
    """The shortest text that reads back as the same float."""
    return repr(float(value)).removesuffix(".0")


def _as_fraction(number: re.Match[str]) -> str:
    value = float(number[0])
    whole = round(1 / value) if value else 1
    return f"1/{whole}" if 1 / whole == value else number[0]


@dataclass(frozen=True)
class Parameterised:
    """What kernels and methods share: a name, parameters and one text form."""

    name: ClassVar[str]
    title: ClassVar[str]

    def __post_init__(self) -> None:
        for name, spec in self.specs().items():
            spec.check(name, getattr(self, name))

    @classmethod
    def specs(cls) -> dict[str, Parameter]:
        return {f.name: f.metadata["spec"] for f in fields(cls) if "spec" in f.metadata}

    @classmethod
    def suited(cls, columns: int) -> Self:
        """With the default parameters for so many standardised columns."""
        specs = cls.specs()
        return cls(
            **{name: specs[name].suited_value(getattr(cls, name), columns) for name in specs}
        )

    @property
    def unused(self) -> tuple[str, ...]:
        """The parameters that its other values leave with no effect, and so with no control."""
        return ()

    def with_value(self, name: str, value: float) -> Self:
        return replace(self, **{name: value})

    @property
    def short_text(self) -> str:
        """The text form for people: the same when read, but with 1/13 for 0.07692307692307693."""
        return re.sub(r"(?<==)0\.\d{7,}(?=[,)])", _as_fraction, str(self))

    def __str__(self) -> str:
        arguments = ", ".join(
            f"{name}={number_text(getattr(self, name))}"
            for name, spec in self.specs().items()
            if getattr(self, name) != getattr(type(self), name)
            or not (spec.is_optional or name in self.unused)
        )
        return f"{self.name}({arguments})" if arguments else self.name
