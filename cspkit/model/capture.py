"""Making a function keep the meaning that its free names have now.

Python looks a free name up when the function is called. A model's functions are called long after
the loop that made them has ended, so each would see the last round's values. `captured` gives a
copy with cells and globals of its own, as if each name had been bound as a default argument.

The helpers that a function names are copied with it. A name that any of them assigns, such as a
counter, or that is not bound yet, stays shared with the program.
"""

import builtins
import dis
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache, partial
from types import CellType, CodeType, FunctionType, MethodType
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

from cspkit.model.source import is_library

Namespace = dict[str, Any]

_SEE_EVERY_GLOBAL = {"eval", "exec", "globals"}
_ABOUT_THE_MODULE = {"__builtins__", "__name__", "__package__", "__file__"}
_Memoised = type(lru_cache(len))


class Captured(partial[Any]):
    """Calls `copy`, and otherwise passes for `original`."""

    original: Callable[..., Any]
    copy: Callable[..., Any]
    meaning: list[Any]  # kept alive, as its key in `_made` is their ids

    def __getattr__(self, name: str) -> Any:
        return getattr(self.original, name)

    def __reduce__(self) -> tuple[Any, ...]:
        """Plain pickle takes a function only by name, which serves while it means the same."""
        return captured, (self.original if captured(self.original) is self else self.copy,)


_made: WeakValueDictionary[tuple[int, ...], Captured] = WeakValueDictionary()


def captured(function: Callable[..., Any]) -> Callable[..., Any]:
    """Equal code with the same free values gives one object, so backends tabulate it once."""
    if isinstance(function, Captured):
        return function
    root: Any = function
    if isinstance(function, _Memoised):
        root = function.__wrapped__
    elif _is_copied(method := type(function).__call__):
        root = MethodType(method, function)
    survey = _Survey(root)
    if not survey.has_free_names:
        return function
    key = (id(type(function)), *map(id, survey.meaning))
    if (found := _made.get(key)) is None:
        copy = _Copier(survey).whole(root)
        if isinstance(function, _Memoised):
            copy = lru_cache(**function.cache_parameters())(copy)
        found = _made[key] = Captured(copy)
        found.original, found.copy, found.meaning = function, copy, survey.meaning
    return found


class _Names(NamedTuple):
    """Of a function, and of those defined inside it."""

    globals: tuple[str, ...]
    assigned_globals: frozenset[str]
    assigned_cells: frozenset[str]


@lru_cache(maxsize=1024)
def _names(code: CodeType) -> _Names:
    used: dict[str, None] = {}
    assigned_globals, assigned_cells = set(), set()
    for step in dis.get_instructions(code):
        assigns = step.opname.startswith(("STORE_", "DELETE_"))
        if step.opname.endswith(("_GLOBAL", "_NAME")):
            used[step.argval] = None
            if assigns:
                assigned_globals.add(step.argval)
        elif assigns and step.opname.endswith("_DEREF"):
            assigned_cells.add(step.argval)
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            names = _names(inner)
            used.update(dict.fromkeys(names.globals))
            assigned_globals |= names.assigned_globals
            assigned_cells |= names.assigned_cells
    return _Names(tuple(used), frozenset(assigned_globals), frozenset(assigned_cells))


def _global_names(function: FunctionType) -> Iterable[str]:
    names = _names(function.__code__).globals
    return names if _SEE_EVERY_GLOBAL.isdisjoint(names) else list(function.__globals__)


def _cells(function: FunctionType) -> Iterator[tuple[str, CellType]]:
    return zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)


def _is_copied(value: Any) -> bool:
    """A library's own functions do not change, though a wrapper that it makes may hold a user's."""
    if type(value) is not FunctionType:
        return False
    return "<" in value.__code__.co_qualname or not is_library(value.__code__.co_filename)


def _parts(value: Any) -> Iterable[Any]:
    """What a value holds, if it is one of the usual holders of functions."""
    if type(value) is MethodType:
        return value.__func__, value.__self__
    if type(value) is partial:
        return value.func, *value.args, *value.keywords, *value.keywords.values()
    if type(value) in (list, tuple) and all(map(callable, value)):
        return tuple(value)
    if type(value) is dict and all(map(callable, value.values())):
        return (*value, *value.values()) if value else ()
    return ()


class _Survey:
    """Everything that a function reaches through its free names."""

    def __init__(self, root: Any) -> None:
        self.meaning: list[Any] = []  # two functions with the same objects here do the same
        self.shared: set[tuple[int, str] | int] = set()  # globals by module, and cells
        self.has_free_names = False
        pending, seen = [root], {}
        while pending:
            value = pending.pop()
            if id(value) in seen:
                self.meaning.append(value)
            elif _is_copied(value):
                pending += self._free_values(value)
            elif parts := _parts(value):
                self.meaning += type(value), len(parts)  # type: ignore[arg-type]
                pending += parts
            else:
                self.meaning.append(value)
            seen[id(value)] = value

    def _free_values(self, function: FunctionType) -> Iterator[Any]:
        names, module = _names(function.__code__), function.__globals__
        self.meaning += function.__code__, module, vars(function) or None
        yield from function.__defaults__ or ()
        yield from (function.__kwdefaults__ or {}).values()
        for name in _global_names(function):
            self.has_free_names = True
            unbound = name not in module and name not in vars(builtins)
            if unbound or name in names.assigned_globals:
                self.shared.add((id(module), name))
                yield name
            else:
                yield module[name] if name in module else vars(builtins)[name]
        for name, cell in _cells(function):
            self.has_free_names = True
            if name in names.assigned_cells or _is_empty(cell):
                self.shared.add(id(cell))
                yield cell
            else:
                yield cell.cell_contents


def _is_empty(cell: CellType) -> bool:
    try:
        cell.cell_contents  # noqa: B018
    except ValueError:
        return True
    return False


class _Copier:
    def __init__(self, survey: _Survey) -> None:
        self.shared = survey.shared
        self.copies: dict[int, Any] = {}
        self.modules: dict[int, Namespace] = {}  # the copies' globals, by the id of the real ones
        self.links: list[tuple[Namespace, Namespace, str]] = []  # for each shared global

    def whole(self, root: Any) -> Any:
        copy = self.copy(root)
        return SharingGlobals(copy, self.links) if self.links else copy

    def copy(self, value: Any) -> Any:
        if id(value) in self.copies:
            return self.copies[id(value)]
        if _is_copied(value):
            return self._function(value)
        if not any(_is_copied(part) or _parts(part) for part in _parts(value)):
            return value
        if type(value) is MethodType:
            return MethodType(self.copy(value.__func__), value.__self__)
        if type(value) is partial:
            keywords = {name: self.copy(each) for name, each in value.keywords.items()}
            return partial(self.copy(value.func), *map(self.copy, value.args), **keywords)
        if type(value) is dict:
            return {key: self.copy(each) for key, each in value.items()}
        return type(value)(map(self.copy, value))

    def _function(self, function: FunctionType) -> FunctionType:
        module = function.__globals__
        own = self.modules.setdefault(
            id(module), {name: module[name] for name in _ABOUT_THE_MODULE & module.keys()}
        )
        old = [cell for _, cell in _cells(function)]
        new = tuple(cell if id(cell) in self.shared else CellType() for cell in old)
        copy = self.copies[id(function)] = FunctionType(function.__code__, own, closure=new)
        copy.__name__, copy.__dict__ = function.__name__, function.__dict__
        copy.__defaults__ = tuple(map(self.copy, function.__defaults__ or ())) or None
        copy.__kwdefaults__ = {
            name: self.copy(value) for name, value in (function.__kwdefaults__ or {}).items()
        }
        for cell, original in zip(new, old, strict=True):
            if cell is not original:
                cell.cell_contents = self.copy(original.cell_contents)
        for name in _global_names(function):
            if (id(module), name) in self.shared:
                self.links.append((module, own, name))
            elif name in module:
                own[name] = self.copy(module[name])
        return copy


class SharingGlobals:
    """A function has one dict of globals, so those that are shared are carried in and out."""

    def __init__(self, function: Any, links: list[tuple[Namespace, Namespace, str]]) -> None:
        self.function, self.links = function, links

    def carry_in(self) -> None:
        for module, own, name in self.links:
            if name in module:
                own[name] = module[name]

    def __call__(self, *values: Any, **keywords: Any) -> Any:
        self.carry_in()
        try:
            return self.function(*values, **keywords)
        finally:
            for module, own, name in self.links:
                if name in own:
                    module[name] = own[name]

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process has no share in this one's globals."""
        self.carry_in()
        return partial, (self.function,)
