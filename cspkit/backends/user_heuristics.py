"""Calling a user's `select` or `order` function, and checking its answer."""

import reprlib
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from inspect import signature
from itertools import islice
from typing import Any, cast

from cspkit.errors import ModelError
from cspkit.model.expressions import Variable

Domains = dict[Variable, list[Any]]
ListArcs = Callable[[], Sequence[Any]]  # called only for a function that takes `arcs`


def name_of(function: Callable[..., Any]) -> str:
    name = getattr(function, "__name__", "<lambda>")
    return "your function" if name == "<lambda>" else f"{name}()"


def takes(function: Callable[..., Any], count: int, *keywords: str) -> bool:
    """Can it be called with that many arguments, and these by name?"""
    try:
        signature(function).bind(*range(count), **dict.fromkeys(keywords))
    except TypeError:
        return False
    except ValueError:  # some built-in functions do not say
        pass
    return True


def _with_arcs(function: Callable[..., Any], name: str, *parameters: str) -> Callable[..., Any]:
    """The function, to be called with a `ListArcs` and then its `parameters`.

    It is given the arcs too if it has a parameter named `arcs`, or needs one more argument.
    """
    count = len(parameters)
    if _names_arcs(function) and takes(function, count, "arcs"):
        return lambda arcs, *given: function(*given, arcs=arcs())
    if takes(function, count):
        return lambda arcs, *given: function(*given)
    if takes(function, count + 1):
        return lambda arcs, *given: function(*given, arcs())
    form = ", ".join(parameters)
    raise ModelError(f"{name} must be written as {name}({form}) or {name}({form}, arcs)")


def _names_arcs(function: Callable[..., Any]) -> bool:
    try:
        return "arcs" in signature(function).parameters
    except ValueError:
        return False


def their_select(function: Callable[..., Any]) -> Callable[[ListArcs, Domains], Variable]:
    call = _with_arcs(function, "select", "domains")

    def select(arcs: ListArcs, domains: Domains) -> Variable:
        candidates = set(domains)
        chosen = call(arcs, domains)
        # The checkers of exercises give names in place of variables.
        if not (isinstance(chosen, Variable | str) and chosen in candidates):
            raise ModelError(
                "select must return one of the variables that it is given, "
                f"not {reprlib.repr(chosen)}"
            )
        return cast(Variable, chosen)

    return select


def their_order(function: Callable[..., Any]) -> Callable[[ListArcs, Variable, Domains], list[Any]]:
    call = _with_arcs(function, "order", "variable", "domains")

    def order(arcs: ListArcs, x: Variable, domains: Domains) -> list[Any]:
        own = {value: value for value in domains[x]}  # 1.0 equals 1, but is not the value
        values = call(arcs, x, domains)
        if isinstance(values, Iterable):
            values = list(islice(values, 2 * len(own) + 1))  # it may run on for ever
        if not _is_permutation(values, own):
            raise ModelError(
                f"order must return each of {reprlib.repr(list(own))} once for {x}, "
                f"not {reprlib.repr(values)}"
            )
        return [own[value] for value in values]

    return order


def _is_permutation(values: Any, own: Iterable[Any]) -> bool:
    try:
        return isinstance(values, list) and Counter(values) == Counter(iter(own))
    except TypeError:  # not hashable, so not values
        return False
