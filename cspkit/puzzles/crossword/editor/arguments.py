"""Checking the JSON that the page sends against the annotations of the function that it is for."""

import inspect
from collections.abc import Callable
from types import UnionType
from typing import Any, get_args, get_origin

from cspkit.errors import InputError
from cspkit.puzzles.crossword.grid.crossword import Cell
from cspkit.puzzles.crossword.puzzle import Puzzle

MAX_TEXT = 8_000_000  # characters in one field; an uploaded puzzle is the longest


def checked(function: Callable[..., Any], given: dict[str, Any], puzzle: Puzzle) -> dict[str, Any]:
    """The keywords for the function's parameters after its first. Cells are in the puzzle."""
    keywords = {}
    for name, parameter in list(inspect.signature(function).parameters.items())[1:]:
        if name in given or parameter.default is parameter.empty:
            try:
                keywords[name] = as_type(given.get(name), parameter.annotation, puzzle)
            except (TypeError, ValueError):
                raise InputError(f"the request's `{name}` is missing or is not valid") from None
    return keywords


def as_type(value: Any, kind: Any, puzzle: Puzzle) -> Any:
    """The JSON value as that type; a `TypeError` or `ValueError` if it is not one."""
    origin, parts = get_origin(kind), get_args(kind)
    if origin is UnionType:  # always `something | None`
        return None if value is None else as_type(value, parts[0], puzzle)
    if type(value) is not (list if origin else kind):
        raise TypeError(value)
    if origin is list:
        return [as_type(item, parts[0], puzzle) for item in value]
    if origin is tuple:
        value = tuple(as_type(*pair, puzzle) for pair in zip(value, parts, strict=True))
    if kind == Cell and not (0 <= value[0] < puzzle.height and 0 <= value[1] < puzzle.width):
        raise ValueError(value)
    if kind is str and len(value) > MAX_TEXT:
        raise ValueError(value)
    return value.encode().decode() if kind is str else value  # JSON can spell half a character
