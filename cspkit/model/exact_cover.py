"""`ExactCover`: choose options so that each item is covered the right number of times.

It is an ordinary model, with a 0/1 variable for each option and a sum for each item, so every
backend can solve it, and it can take further constraints.
"""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from contextlib import suppress
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cspkit.budget import paced
from cspkit.errors import ModelError
from cspkit.model.expressions import Or, Sum, Variable, numeric
from cspkit.model.model import Model
from cspkit.model.readonly import ReadOnlyDict
from cspkit.model.solution import Solution
from cspkit.model.source import warn

Option = dict[Any, Any]  # from each item to its colour, or to None


class ExactCover(Model):
    """Options are a dict from names to collections of items, or a list, which numbers them from 0.

    Each primary item must be in exactly one chosen option; `multiplicity` maps an item to another
    number, or to a pair of bounds. Each `secondary` item may be in at most one. The primary items
    are all the others, unless `primary` lists them. An option written as a dict gives its secondary
    items colours (None for no colour), and options that agree on a colour may share the item. With
    `costs`, a dict or a list like the options, `solve` finds the cheapest cover.
    """

    def __init__(
        self,
        options: Mapping[Any, Iterable[Any]] | Iterable[Iterable[Any]],
        *,
        primary: Iterable[Any] | None = None,
        secondary: Iterable[Any] = (),
        multiplicity: Mapping[Any, int | tuple[int, int]] | None = None,
        costs: Mapping[Any, Any] | Iterable[Any] | None = None,
    ) -> None:
        super().__init__()
        if not isinstance(options, Iterable):
            raise ModelError(f"the options must be a dict or a list, not {options!r}")
        named = options.items() if isinstance(options, Mapping) else enumerate(options)
        self.options = ReadOnlyDict(
            (name, ReadOnlyDict(_option(items, "option", name))) for name, items in paced(named)
        )
        self.secondary = tuple(_option(secondary, "`secondary`"))
        self.primary = ReadOnlyDict(self._primary(primary, multiplicity or {}))  # with bounds
        self.costs = None if costs is None else ReadOnlyDict(self._costs(costs))
        self._names = list(self.options)
        self._chosen = self.array("chosen", len(self._names), range(2))
        self._variable_of: dict[Any, Variable] = dict(
            zip(self._names, self._chosen.tolist(), strict=True)
        )
        self._constrain()
        if self.costs is not None:
            self.minimize(Sum(*(cost * self.option(name) for name, cost in self.costs.items())))
        self._as_made = self._extent()

    @classmethod
    def from_matrix(
        cls,
        matrix: Any,
        *,
        secondary: Iterable[int] = (),
        multiplicity: Mapping[int, int | tuple[int, int]] | None = None,
        costs: Iterable[Any] | None = None,
    ) -> "ExactCover":
        """Rows of 0s and 1s are the options, and columns the items; both are numbered from 0."""
        rows = _zeros_and_ones(matrix)
        columns, optional = range(rows.shape[1]), _option(secondary, "`secondary`")
        for column in optional.keys() - columns:
            raise ModelError(f"{column!r} is not a column; they are 0 to {len(columns) - 1}")
        return cls(
            [np.flatnonzero(row).tolist() for row in rows],
            primary=[column for column in columns if column not in optional],
            secondary=optional,
            multiplicity=multiplicity,
            costs=costs,
        )

    def option(self, name: Any) -> Variable:
        """The variable that is 1 where the option is chosen, for constraints and `assume`."""
        if name not in self._variable_of:
            raise ModelError(f"there is no option {name!r}")
        return self._variable_of[name]

    def chosen(self, solution: Solution) -> list[Any]:
        """The names of the options in a solution, in their declared order."""
        return [self._names[row] for row in np.flatnonzero(solution[self._chosen]).tolist()]

    def _extent(self) -> tuple[Any, ...]:
        return self._variables.count, len(self._constraints), self._objective

    def _primary(
        self, listed: Iterable[Any] | None, multiplicity: Mapping[Any, Any]
    ) -> dict[Any, tuple[int, int]]:
        secondary = set(self.secondary)
        if listed is None:
            found = {item: None for option in self.options.values() for item in option}
            items = [item for item in _sorted_if_possible(found) if item not in secondary]
        else:
            items = list(_option(listed, "`primary`"))
        for item in secondary.intersection(items):
            raise ModelError(f"item {item!r} cannot be both primary and secondary")
        bounds = dict.fromkeys(items, (1, 1))
        for item, times in multiplicity.items():
            pair = tuple(times) if isinstance(times, tuple | list) else (times, times)
            if item not in bounds:
                raise ModelError(f"only primary items have a multiplicity, and {item!r} is not one")
            whole = len(pair) == 2 and all(isinstance(bound, Integral) for bound in pair)
            if not (whole and 0 <= pair[0] <= pair[1]):
                raise ModelError(
                    f"the multiplicity of {item!r} must be like 2 or (1, 3), not {times!r}"
                )
            bounds[item] = (int(pair[0]), int(pair[1]))
        return bounds

    def _costs(self, costs: Mapping[Any, Any] | Iterable[Any]) -> dict[Any, Any]:
        if not isinstance(costs, Mapping):
            listed = list(costs)
            if len(listed) != len(self.options):
                raise ModelError(f"there are {len(self.options)} options, but {len(listed)} costs")
            costs = dict(zip(self.options, listed, strict=True))
        for name in costs.keys() - self.options.keys():
            raise ModelError(f"{name!r} has a cost, but is not an option")
        for name in self.options.keys() - costs.keys():
            raise ModelError(f"option {name!r} has no cost; give each one, even if it is 0")
        return {name: numeric(costs[name]).apply() for name in self.options}

    def _constrain(self) -> None:
        plainly: dict[Any, list[Variable]] = {item: [] for item in (*self.primary, *self.secondary)}
        coloured: dict[Any, dict[Any, list[Variable]]] = {item: {} for item in self.secondary}
        idle = []
        for name, option in paced(self.options.items()):
            variable = self._variable_of[name]
            for item, colour in option.items():
                if item not in plainly:
                    raise ModelError(f"option {name!r} has {item!r}, which is not a listed item")
                if colour is None:
                    plainly[item].append(variable)
                elif item in coloured:
                    coloured[item].setdefault(colour, []).append(variable)
                else:
                    raise ModelError(
                        f"option {name!r} gives {item!r} a colour, so list it in `secondary`"
                    )
            if self.primary.keys().isdisjoint(option):
                idle.append(name)
        for item, (low, high) in paced(self.primary.items()):
            total = Sum(*plainly[item])
            bounds = [total == low] if low == high else [total >= low, total <= high]
            self.add(*bounds, name=f"item {item}")
        for item in self.secondary:
            groups = (Or(*sharing) for sharing in coloured[item].values())
            self.add(Sum(*plainly[item], *groups) <= 1, name=f"item {item}")
        if idle:
            self.add(Sum(*map(self.option, idle)) == 0, name="options with no primary item")
            more = f" (nor {len(idle) - 1:,} more like it)" if idle[1:] else ""
            warn(f"option {idle[0]!r} has no primary item, so it is never chosen{more}")


def is_as_made(cover: ExactCover) -> bool:
    """Has it only its options and items, with no variable, constraint or objective added since?"""
    return cover._as_made == cover._extent()


def _sorted_if_possible(items: Iterable[Any]) -> list[Any]:
    with suppress(TypeError):
        return sorted(items)
    return list(items)


def _option(items: Any, what: str, *name: Any) -> Option:
    """`what` and `name` say in a message whose items these are."""

    def fault(problem: str) -> ModelError:
        return ModelError(" ".join([what, *map(repr, name), problem]))

    if not isinstance(items, Iterable):
        raise fault(f"must be a collection of items, not {items!r}")
    if isinstance(items, Mapping):
        if not all(isinstance(colour, Hashable) for colour in items.values()):
            raise fault("has a colour that is not hashable; use tuples in place of lists")
        return dict(items)
    if isinstance(items, set | frozenset):  # a set's order changes from run to run
        items = _sorted_if_possible(sorted(items, key=repr))
    listed = items.tolist() if isinstance(items, np.ndarray) else list(items)
    try:
        option = dict.fromkeys(listed)
    except TypeError:
        raise fault("has an item that is not hashable; use tuples in place of lists") from None
    if len(option) < len(listed):
        item = Counter(listed).most_common(1)[0][0]
        advice = "; for rows of 0s and 1s, use ExactCover.from_matrix" * (option.keys() <= {0, 1})
        raise fault(f"has the item {item!r} twice{advice}")
    return option


def _zeros_and_ones(matrix: Any) -> NDArray[Any]:
    """A row may be a string of digits, and the whole a SciPy sparse matrix."""
    if hasattr(matrix, "toarray"):
        matrix = matrix.toarray()
    elif isinstance(matrix, list | tuple) and all(isinstance(row, str) for row in matrix):
        matrix = [
            [{"0": 0, "1": 1}.get(digit, 2) for digit in "".join(row.split())] for row in matrix
        ]
    try:
        rows = np.asarray(matrix)
    except ValueError:
        raise ModelError("the rows of the matrix must all have the same length") from None
    if rows.shape == (0,):
        return rows.reshape(0, 0)
    if rows.ndim != 2:
        raise ModelError(f"the matrix must have rows and columns, not the shape {rows.shape}")
    for row, column in np.argwhere((rows != 0) & (rows != 1))[:1]:
        raise ModelError(f"the entry in row {row}, column {column} of the matrix is not 0 or 1")
    return rows
