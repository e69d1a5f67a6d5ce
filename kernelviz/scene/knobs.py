"""The parameters of a kernel and a method as one flat list, for sliders and for searches."""

from collections import Counter
from dataclasses import dataclass, replace

from kernelviz.maths.kernels import Kernel
from kernelviz.maths.kernels.formula import Typed
from kernelviz.maths.kernels.letters import FIRST_VALUE, letter_spec
from kernelviz.maths.notation import subscript
from kernelviz.maths.parameters import Parameter, Parameterised
from kernelviz.scene.scene import Scene, Setting

LONGEST_OWNER = 12  # characters; more would crowd out a slider


@dataclass(frozen=True)
class Knob:
    part: int | None  # which part of the kernel; None for the method
    owner: str
    name: str
    spec: Parameter
    number: int | None = None  # tells it from other parameters with the same symbol
    repeat: int = 1  # counts the parts of the kernel that have this parameter under this name

    @property
    def key(self) -> str:
        """Its name in a scene's options, such as rbf.gamma, or rbf.gamma.2 for a second."""
        key = f"{self.owner}.{self.name}"
        return key if self.repeat == 1 else f"{key}.{self.repeat}"

    @property
    def symbol(self) -> str:
        return self.spec.symbol + (subscript(self.number) if self.number else "")

    @property
    def latex(self) -> str:
        return f"{{{self.spec.symbol}_{{{self.number}}}}}" if self.number else self.spec.symbol

    @property
    def short_owner(self) -> str:
        """A long name by its first word: rational, for rational_quadratic."""
        return self.owner.split("_")[0] if len(self.owner) > LONGEST_OWNER else self.owner

    @property
    def label(self) -> str:
        return f"{self.symbol} ({self.short_owner})"

    def value(self, setting: Setting) -> float:
        owner = self._owner_in(setting)
        if isinstance(owner, Kernel):
            return owner.value_of(self.name)
        return float(getattr(owner, self.name))

    def default(self, setting: Setting) -> float:
        """A letter, or the length of one column, has none of its own."""
        return float(getattr(type(self._owner_in(setting)), self.name, FIRST_VALUE))

    def _owner_in(self, setting: Setting) -> Parameterised:
        return setting.method if self.part is None else [*setting.kernel.parts()][self.part]

    def turned(self, setting: Setting, value: float) -> Setting:
        if self.part is None:
            return replace(setting, method=setting.method.with_value(self.name, value))
        parts: list[Kernel] = [*setting.kernel.parts()]
        parts[self.part] = parts[self.part].with_value(self.name, value)
        return replace(setting, kernel=setting.kernel.with_parts(iter(parts)))


@dataclass(frozen=True)
class LetterKnob(Knob):
    """A free letter, in all the parts of the kernel that have it. `part` is the first of them."""

    @property
    def label(self) -> str:
        return self.symbol

    def value(self, setting: Setting) -> float:
        return setting.kernel.letters[self.name]

    def turned(self, setting: Setting, value: float) -> Setting:
        replace(self.spec, choices=()).check(self.name, value)  # only its slider keeps to them
        return replace(setting, kernel=setting.kernel.with_letters({self.name: value}))


def knobs(setting: Setting, columns: int = 2) -> tuple[Knob, ...]:
    """The kernel's, left to right, and then the method's, with ranges for so many columns."""
    return tuple(knob for knob in _parameters(setting, columns) if not knob.spec.is_switch)


def knobs_of(scene: Scene) -> tuple[Knob, ...]:
    return knobs(scene.setting, len(scene.problem.inputs))


def switches(setting: Setting) -> tuple[Knob, ...]:
    """The parameters that are on or off, and so get no slider and are not searched."""
    return tuple(knob for knob in _parameters(setting, 2) if knob.spec.is_switch)


def length_column(scene: Scene) -> str | None:
    """The column in whose units a length can be given. One across many columns has no unit."""
    return scene.roles.inputs[0] if len(scene.roles.inputs) <= 2 else None


def _parameters(setting: Setting, columns: int) -> list[Knob]:
    if not setting.method.has_kernel:
        return []
    owners = [*enumerate(setting.kernel.parts()), (None, setting.method)]
    letters = _letter_knobs(setting.kernel)
    totals = Counter(spec.symbol for _, owner in owners for spec in _specs(owner).values())
    totals.update(letter.symbol for letter in letters)  # it keeps its symbol; others are numbered
    seen: Counter[str] = Counter()
    found: list[Knob] = []
    for part, owner in owners:
        found += [letter for letter in letters if letter.part == part]
        for name, spec in _specs(owner).items():
            if spec.is_step or name in owner.unused:
                continue
            seen[spec.symbol] += 1
            number = seen[spec.symbol] if totals[spec.symbol] > 1 else None
            repeat = 1 + sum(knob.owner == owner.name and knob.name == name for knob in found)
            found.append(Knob(part, owner.name, name, spec.suited(columns), number, repeat))
    return found


def _specs(owner: Parameterised) -> dict[str, Parameter]:
    return owner.sliders() if isinstance(owner, Kernel) else owner.specs()


def _letter_knobs(kernel: Kernel) -> list[LetterKnob]:
    parts = [*kernel.parts()]
    trees = [part.tree for part in parts if isinstance(part, Typed)]
    found = []
    for letter, value in kernel.letters.items():
        first = next(index for index, part in enumerate(parts) if letter in part.letters)
        found.append(LetterKnob(first, "formula", letter, letter_spec(letter, value, trees)))
    return found


@dataclass(frozen=True)
class _Typeset(Kernel):
    """Stands in for a part of a kernel while the whole is typeset."""

    text: str
    part: Kernel

    @property
    def template(self) -> str:
        return self.text

    @property
    def is_sum(self) -> bool:
        return self.part.is_sum


def latex_terms(setting: Setting) -> list[str]:
    """The terms of the kernel's formula, with the symbols that the sliders have."""
    every = knobs(setting)
    parts = (
        _Typeset(part.latex({k.name: k.latex for k in every if k.part == index}), part)
        for index, part in enumerate(setting.kernel.parts())
    )
    return [term.latex() for term in setting.kernel.with_parts(parts).terms()]
