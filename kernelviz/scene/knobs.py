"""The parameters of a kernel and a method as one flat list, for sliders and for searches."""

from dataclasses import dataclass, replace

from kernelviz.maths.kernels import Kernel
from kernelviz.maths.parameters import Parameter
from kernelviz.scene.scene import Setting


@dataclass(frozen=True)
class Knob:
    part: int | None  # which part of the kernel; None for the method
    owner: str
    name: str
    spec: Parameter

    @property
    def label(self) -> str:
        return f"{self.spec.symbol} ({self.owner.split('_')[0]})"

    def value(self, setting: Setting) -> float:
        owner = setting.method if self.part is None else [*setting.kernel.parts()][self.part]
        return float(getattr(owner, self.name))

    def turned(self, setting: Setting, value: float) -> Setting:
        if self.part is None:
            return replace(setting, method=setting.method.with_value(self.name, value))
        parts: list[Kernel] = [*setting.kernel.parts()]
        parts[self.part] = parts[self.part].with_value(self.name, value)
        return replace(setting, kernel=setting.kernel.with_parts(iter(parts)))


def knobs(setting: Setting) -> tuple[Knob, ...]:
    """The kernel's, left to right, and then the method's."""
    owners = [*enumerate(setting.kernel.parts()), (None, setting.method)]
    return tuple(
        Knob(part, owner.name, name, spec)
        for part, owner in owners
        for name, spec in owner.specs().items()
    )
