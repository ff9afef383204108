"""A digest of any Python value, which is the same from one run to the next.

A pickle would not do: it varies with the order of sets, with caches, and with where a file lies.
The user's own functions and classes are read by their code, with the values that they refer to;
libraries are not followed further. What a function reads from a file is not seen.
"""

import copyreg
import dis
import hashlib
from collections.abc import Iterable, Iterator, Mapping
from enum import Enum
from functools import cache, cached_property, partial
from types import CodeType, FunctionType, MemberDescriptorType, ModuleType
from typing import Any, NamedTuple

import numpy as np

from cspkit.model.capture import Captured, SharingGlobals, captured
from cspkit.solving.users_code import is_installed, is_ours

ATOMS = (type(None), type(...), bool, float, complex, str, bytes, range)


class Labelled(NamedTuple):
    """What a value is read as."""

    label: str
    contents: Iterable[Any]


def digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()


class Reader:
    def __init__(self) -> None:
        self.known: dict[int, tuple[Any, str]] = {}  # keeping the object keeps its id unique
        self.open: list[int] = []

    def stand_in(self, value: Any) -> Labelled | None:
        """What to read in place of one of cspkit's objects, whose names may change."""
        raise NotImplementedError

    def read(self, value: Any) -> str:
        if type(value) is int:
            return hex(value)
        if type(value) in ATOMS:
            return repr(value)
        if isinstance(value, Captured):
            value = _function_of(value)
        if id(value) in self.open:
            return f"the object {len(self.open) - self.open.index(id(value))} levels up"
        if id(value) not in self.known:
            self.open.append(id(value))
            label, contents = self._labelled(value)
            texts = map(self.read, contents)
            text = ",".join(sorted(texts) if label in ("set", "frozenset", "dict") else texts)
            self.known[id(value)] = value, digest(f"{label}({text})")
            self.open.pop()
        return self.known[id(value)][1]

    def _labelled(self, value: Any) -> Labelled:
        if type(value) is Labelled:
            return value
        if type(value) in (list, tuple, set, frozenset, dict):
            return Labelled(type(value).__name__, value.items() if type(value) is dict else value)
        return self.stand_in(value) or Labelled(type(value).__qualname__, _contents(value))


def own_attributes(value: Any) -> dict[str, Any]:
    """What the user's own classes keep on an object whose class derives from one of cspkit's."""
    kind: type = type(value)
    slots = (
        name
        for base in kind.__mro__
        for name, member in vars(base).items()
        if isinstance(member, MemberDescriptorType) and not is_ours(base.__module__)
    )
    return {
        name: getattr(value, name, None)
        for name in {*slots, *getattr(value, "__dict__", ())} - _our_attributes(kind)
        if not isinstance(getattr(kind, name, None), cached_property)
        if not _repeats_a_method(getattr(value, name, None), getattr(kind, name, None))
    }


def _repeats_a_method(attribute: Any, method: Any) -> bool:
    """A constraint holds captured copies of its methods, which mostly mean what the class's do."""
    copy = attribute.func if type(attribute) is partial else None
    return isinstance(copy, Captured) and _function_of(copy) is method


def _function_of(function: Captured) -> Any:
    """The user's own, unless a free name has been bound to something else since it was captured."""
    if captured(function.original) is function:
        return function.original
    if isinstance(function.copy, SharingGlobals):
        function.copy.carry_in()
        return function.copy.function
    return function.copy


@cache
def _our_attributes(kind: type) -> set[str]:
    """The names that the methods of cspkit's classes assign to."""
    return {
        step.argval
        for base in kind.__mro__
        if is_ours(base.__module__)
        for method in vars(base).values()
        if isinstance(method, FunctionType)
        for step in dis.get_instructions(method)
        if step.opname == "STORE_ATTR"
    }


def _contents(value: Any) -> Any:
    if isinstance(value, set | frozenset):
        return type(value), set(value)
    if isinstance(value, np.ndarray) and not value.dtype.hasobject:
        return str(value.dtype), value.shape, hashlib.sha256(value.tobytes()).digest()
    if isinstance(value, Enum):
        return type(value).__qualname__, value.name, value.value
    if isinstance(value, ModuleType):
        return [value.__name__]
    if isinstance(value, type):
        return _of_class(value)
    if isinstance(value, FunctionType):
        return _of_function(value)
    if isinstance(value, CodeType):
        return value.co_code, value.co_consts, value.co_names, value.co_exceptiontable
    if isinstance(value, staticmethod | classmethod):
        return [value.__func__]
    if isinstance(value, property | cached_property):
        return [value.fget if isinstance(value, property) else value.func]
    if isinstance(value, Mapping) and is_installed(type(value).__module__):
        return dict(value), getattr(value, "default_factory", None)
    reducer: Any = copyreg.dispatch_table.get(type(value))
    recipe = reducer(value) if reducer else value.__reduce_ex__(4)  # how pickle would make it
    if isinstance(recipe, str):
        return recipe, getattr(value, "__wrapped__", None)
    return [list(step) if isinstance(step, Iterator) else step for step in recipe]


def _of_class(kind: type) -> list[Any]:
    if is_installed(kind.__module__):
        return [kind.__module__.partition(".")[0], kind.__qualname__]
    members = {
        name: member
        for name, member in vars(kind).items()
        if isinstance(member, FunctionType) or not name.startswith(("__", "_abc_"))
        if not (name == "__setattr__" and is_ours(member.__module__))  # which captures functions
        if not name.startswith("__annotate")  # from Python 3.14, annotations are a function
        if type(member).__name__ not in ("member_descriptor", "_tuplegetter")  # mere field names
    }
    return [kind.__qualname__, kind.__bases__, members]


def _of_function(function: FunctionType) -> list[Any]:
    if function.__module__ == "copyreg":  # pickle's own helpers, whose code changes with Python
        return [function.__qualname__]
    closure = [cell.cell_contents for cell in function.__closure__ or () if _is_filled(cell)]
    own = [function.__code__, function.__defaults__, function.__kwdefaults__ or None, closure]
    if is_installed(function.__module__):
        return [function.__qualname__, *own]
    names = set(_names(function.__code__))
    used = {name: value for name, value in function.__globals__.items() if name in names}
    for module in [*used.values(), *closure]:
        if isinstance(module, ModuleType) and not is_installed(module.__name__):
            used |= {f"{module.__name__}.{k}": v for k, v in vars(module).items() if k in names}
    return [*own, used, vars(function)]


def _is_filled(cell: Any) -> bool:
    try:
        cell.cell_contents  # noqa: B018
    except ValueError:
        return False
    return True


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)
