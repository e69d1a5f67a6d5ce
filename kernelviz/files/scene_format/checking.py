"""From plain values to dataclasses, with an error that names the key."""

from dataclasses import is_dataclass
from functools import cache
from typing import Any, TypeVar

import cattrs
from cattrs.errors import ClassValidationError, ForbiddenExtraKeysError, IterableValidationError
from cattrs.gen import make_dict_structure_fn

from kernelviz.errors import InputError
from kernelviz.maths.kernels import Kernel, as_kernel
from kernelviz.maths.methods import Method, as_method
from kernelviz.scene.limits import MAX_COORDINATE

T = TypeVar("T")
LARGEST_NUMBER = 1000 * MAX_COORDINATE  # a view reaches beyond its points
LARGEST_INTEGER = 2**53


def invalid(key: str) -> InputError:
    return InputError(f"“{key}” is missing or invalid.")


def require(condition: object, key: str) -> None:
    if not condition:
        raise invalid(key)


def structured(saved: dict[str, Any], kind: type[T], is_strict: bool = False) -> T:
    """A key that is left out takes its field's default.

    An unknown key is passed over, unless `is_strict`: in what people type, it is a slip.
    """
    try:
        return _converter(is_strict).structure(saved, kind)
    except cattrs.BaseValidationError as error:
        raise _first_fault(error, "") from None


def _first_fault(error: BaseException, key: str) -> InputError:
    if isinstance(error, ClassValidationError):
        for inner, field in error.group_exceptions()[0]:
            return _first_fault(inner, f"{key}.{field.name}".removeprefix("."))
        for inner in error.exceptions:
            if isinstance(inner, ForbiddenExtraKeysError):
                unknown = f"{key}.{min(inner.extra_fields)}".removeprefix(".")
                return InputError(f"There is no key “{unknown}”.")
    if isinstance(error, IterableValidationError):
        for inner, item in error.group_exceptions()[0]:
            return _first_fault(inner, f"{key}[{item.index!r}]")
    if isinstance(error, InputError):
        return InputError(f"“{key}” is invalid. {error}")
    return invalid(key)


def _exactly(value: Any, kind: type) -> Any:
    """cattrs would make a bool of any text, and text of anything."""
    if type(value) is not kind:
        raise TypeError
    return value


def _integer(value: Any, kind: type) -> int:
    if abs(_exactly(value, int)) > LARGEST_INTEGER:
        raise ValueError
    return int(value)


def _number(value: Any, kind: type) -> float:
    if type(value) not in (int, float) or not abs(value) <= LARGEST_NUMBER:
        raise ValueError
    return float(value)


def _objects_only(hook: Any) -> Any:
    """cattrs would read a list or a text as an object with no keys."""
    return lambda value, kind: hook(_exactly(value, dict), kind)


@cache
def _converter(is_strict: bool) -> cattrs.Converter:
    converter = cattrs.Converter(forbid_extra_keys=is_strict)
    converter.register_structure_hook(str, _exactly)
    converter.register_structure_hook(bool, _exactly)
    converter.register_structure_hook(int, _integer)
    converter.register_structure_hook(float, _number)
    converter.register_structure_hook(Kernel, lambda text, _: as_kernel(_exactly(text, str)))
    converter.register_structure_hook(Method, lambda text, _: as_method(_exactly(text, str)))
    converter.register_structure_hook_factory(
        lambda kind: is_dataclass(kind) and kind not in (Kernel, Method),
        lambda kind: _objects_only(make_dict_structure_fn(kind, converter)),
    )
    # A column's values are checked as one array, which is many times quicker.
    converter.register_structure_hook_func(
        lambda kind: kind == list[Any], lambda values, _: _exactly(values, list)
    )
    return converter
