"""Where clues may stand: their keys, and which of them a symmetry shows together."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from itertools import pairwise
from numbers import Integral
from typing import Any

import numpy as np

from cspkit.errors import ModelError
from cspkit.model.arrays import Array
from cspkit.model.evaluate import scope
from cspkit.model.expressions import Expression, leaves
from cspkit.model.problem import Problem

Symmetry = str | Callable[[Any], Hashable] | Iterable[Any] | None  # or else the groups themselves

# Where each takes a row and a column, given the last of each.
SYMMETRIES: dict[str, Callable[[int, int, int, int], tuple[int, int]]] = {
    "none": lambda row, column, bottom, right: (row, column),
    "rotate180": lambda row, column, bottom, right: (bottom - row, right - column),
    "rotate90": lambda row, column, bottom, right: (column, bottom - row),
    "mirror": lambda row, column, bottom, right: (row, right - column),
    "flip": lambda row, column, bottom, right: (bottom - row, column),
    "diagonal": lambda row, column, bottom, right: (column, row),
}


class Places:
    """The places are numbered in the order in which `clues` holds them."""

    def __init__(self, problem: Problem, clues: Any) -> None:
        found = dict(_keyed(problem, clues, ()))
        self.numbers = {key: number for number, key in enumerate(_shown(found))}
        self.keys, self.expressions = list(self.numbers), list(found.values())
        for expression in self.expressions:
            for variable in scope(expression):
                if problem.variable(variable) is not variable:
                    raise ModelError(f"the clue {expression} uses a variable of another model")
        self._by_expression = {each: number for number, each in enumerate(self.expressions)}

    def named(self, items: Any) -> Iterator[int]:
        """The places that are named, by their keys or by their expressions."""
        if isinstance(items, Expression | Array | str) or not isinstance(items, Iterable):
            items = [] if items is None else [items]
        elif isinstance(items, tuple) and all(isinstance(each, Integral | str) for each in items):
            items = [items] if items in self.numbers else items
        for item in items:
            by_key = isinstance(item, Hashable) and not isinstance(item, Expression | Array)
            for each in [item] if by_key else leaves(item):
                if (number := (self.numbers if by_key else self._by_expression).get(each)) is None:
                    raise ModelError(
                        f"list clues by their keys, as in {self.keys[:1]}, "
                        f"or by their expressions; {each!r} is neither"
                    )
                yield number

    def orbits(self, symmetry: Symmetry) -> list[list[int]]:
        """The groups that are shown or hidden whole. An image that is no place is ignored."""
        if isinstance(symmetry, Iterable) and not isinstance(symmetry, str):
            links = [link for group in symmetry for link in pairwise(self.named(group))]
        else:
            move = symmetry if callable(symmetry) else self._moving(symmetry or "none")
            images = [move(key) for key in self.keys]
            found = [
                self.numbers.get(each) if isinstance(each, Hashable) else None for each in images
            ]
            links = [(one, other) for one, other in enumerate(found) if other is not None]
            if images and not links and callable(symmetry):
                raise ModelError(
                    f"symmetry must take one clue's key to another's, but it takes "
                    f"{self.keys[0]!r} to {images[0]!r}, and no other key does better"
                )
        orbits = [[number] for number in range(len(self.keys))]
        for one, other in links:
            if (joined := orbits[one]) is not orbits[other]:
                joined += orbits[other]
                for member in joined:
                    orbits[member] = joined
        return [orbit for number, orbit in enumerate(orbits) if orbit[0] == number]

    def _moving(self, name: str) -> Callable[[Any], Hashable]:
        """A symmetry of the least rectangle that holds the keys."""
        if not isinstance(name, str) or name not in SYMMETRIES:
            raise ModelError(
                f"symmetry must be one of {', '.join(SYMMETRIES)}, "
                f"a function from a clue's key to another's, or a list of groups, not {name!r}"
            )
        if name == "none" or not self.keys:
            return lambda key: key
        for key in self.keys:
            if not (isinstance(key, tuple) and [isinstance(k, Integral) for k in key] == [1, 1]):
                raise ModelError(
                    f"symmetry={name!r} needs clues keyed by row and column, not by {key!r}; "
                    "give a function from a clue's key to another's"
                )
        top, left = np.min(self.keys, axis=0).tolist()
        bottom, right = np.ptp(self.keys, axis=0).tolist()
        if name in ("rotate90", "diagonal") and bottom != right:
            raise ModelError(f"symmetry={name!r} needs a square, not {bottom + 1}×{right + 1}")

        def move(key: Any) -> Hashable:
            row, column = SYMMETRIES[name](key[0] - top, key[1] - left, bottom, right)
            return top + row, left + column

        return move


def _keyed(
    problem: Problem, clues: Any, path: tuple[Any, ...]
) -> Iterator[tuple[tuple[Any, ...], Expression]]:
    """Each expression after the indices that lead to it. A number or None has nothing to tell."""
    if isinstance(clues, str):
        if not problem.variables.is_name(clues):
            raise ModelError(f"clues are variables or expressions, and none is named {clues!r}")
        clues = problem.find(clues)
    if isinstance(clues, Expression):
        yield path, clues
    elif isinstance(clues, Array):
        for index, item in np.ndenumerate(np.asarray(clues, dtype=object)):
            yield from _keyed(problem, item, path + index)
    elif isinstance(clues, set | frozenset):
        raise ModelError("a set has no order, so a seed could not repeat; give clues as a list")
    elif isinstance(clues, Iterable):
        for key, item in clues.items() if isinstance(clues, Mapping) else enumerate(clues):
            yield from _keyed(problem, item, (*path, key))
    elif not path or not (clues is None or isinstance(clues, Integral)):
        raise ModelError(f"clues are variables or expressions, not {clues!r}")


def _shown(paths: Iterable[tuple[Any, ...]]) -> list[Any]:
    """A single index is its own key, unless that would make two keys alike."""
    keys = [path[0] if len(path) == 1 else path for path in paths]
    return keys if len(set(keys)) == len(keys) else list(paths)
