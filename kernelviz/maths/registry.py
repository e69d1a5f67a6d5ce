"""The kernels and methods that have a name."""

from collections.abc import Collection, Iterator, Mapping
from typing import Generic, TypeVar

from kernelviz.errors import InputError
from kernelviz.maths.parameters import Parameterised

Kind = TypeVar("Kind", bound=Parameterised)


class Registry(Mapping[str, type[Kind]], Generic[Kind]):
    """Text forms, menus, sliders and tuning all look here, whenever they are used."""

    def __init__(self, *kinds: type[Kind], reserved: Collection[str] = ()) -> None:
        self._kinds: dict[str, type[Kind]] = {}
        self._reserved = reserved
        for kind in kinds:
            self.register(kind)

    def register(self, kind: type[Kind]) -> type[Kind]:
        """Also serves as a decorator of the class."""
        if kind.name in self._kinds or kind.name in self._reserved:
            raise InputError(f"The name {kind.name!r} is taken.")
        if not (kind.name.isascii() and kind.name.isidentifier()):
            raise InputError(f"The name {kind.name!r} must be one word, so that it can be typed.")
        self._kinds[kind.name] = kind
        return kind

    def remove(self, name: str) -> None:
        del self._kinds[name]

    def __getitem__(self, name: str) -> type[Kind]:
        return self._kinds[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._kinds)

    def __len__(self) -> int:
        return len(self._kinds)
