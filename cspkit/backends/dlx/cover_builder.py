"""An exact-cover problem being written down.

Each value of a variable is an option, and the variable is an item that just one of them must
cover. A 0/1 variable can usually do with less: one option, for 1, and it is 0 where that option is
not chosen. Either way there is exactly one cover for each solution, so counts carry over.
"""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cspkit.backends.flat.form import Values
from cspkit.budget import Budget
from cspkit.engine.cover.problem import Cover, Integers
from cspkit.errors import Unsupported
from cspkit.model.domains import size_of

MOST_OPTIONS = 2_000_000
MOST_ENTRIES = 10_000_000


class Item(NamedTuple):
    options: Sequence[int]  # those with a plain claim
    low: int
    high: int
    colours: Sequence[Sequence[int]] = ()  # for each colour, those that claim it


class CoverBuilder:
    def __init__(self, domains: Sequence[Values], budget: Budget) -> None:
        self.domains, self.budget = domains, budget
        self.first: dict[int, int] = {}  # a variable's options are numbered on from here
        self.size = self.entries = 0
        self.items: list[Item] = []
        self.banned: list[int] = []  # options that no solution has
        self.impossible = False
        self._one: dict[int, int | None] = {}

    def new_options(self, count: int) -> range:
        if self.size + count > MOST_OPTIONS:
            raise Unsupported(f"as an exact cover it needs over {MOST_OPTIONS:,} options")
        self.size += count
        return range(self.size - count, self.size)

    def options(self, variable: int) -> range:
        """The options for the variable's values, in ascending order."""
        count = size_of(self.domains[variable])
        if variable not in self.first:
            self.first[variable] = self.new_options(count).start
        return range(self.first[variable], self.first[variable] + count)

    def option(self, variable: int, value: int) -> int | None:
        """The option for one value, or None if the variable cannot take it."""
        first = self.first.get(variable)
        if first is None:
            first = self.options(variable).start
        values = self.domains[variable]
        place = value - values.start if type(values) is range else bisect_left(values, value)
        return first + place if 0 <= place < len(values) and values[place] == value else None

    def having(self, pairs: Iterable[tuple[int, int]]) -> list[int]:
        """The options for those pairs of a variable and a value that are possible."""
        found = (self.option(variable, value) for variable, value in pairs)
        return [option for option in found if option is not None]

    def ones(self, variables: Sequence[int]) -> list[int]:
        """The options for 0/1 variables being 1. Large problems ask this of each many times."""
        known = self._one
        for variable in variables:
            if variable not in known:
                known[variable] = self.option(variable, 1)
        return [option for option in map(known.get, variables) if option is not None]

    def expect(self, entries: int) -> None:
        """Refuse, before they are made, more entries than there is room for."""
        if self.entries + entries > MOST_ENTRIES:
            raise Unsupported(f"as an exact cover it needs over {MOST_ENTRIES:,} entries")
        self.budget.check()

    def add(
        self, options: Sequence[int], low: int, high: int, colours: Sequence[Sequence[int]] = ()
    ) -> None:
        """An item: from `low` to `high` of these options are chosen."""
        count = len(options) + sum(map(len, colours))
        self.expect(count)
        low, high = max(low, 0), min(high, len(options) + len(colours))
        if low > high:
            self.impossible = True
        elif high == 0:
            self.banned += chain(options, *colours)
        elif low > 0 or high < len(options) + len(colours):
            self.items.append(Item(options, low, high, colours))
            self.entries += count

    def finish(self, costs: dict[int, int]) -> tuple[Cover, Integers]:
        """The problem, as yet without costs; and for each of its options, the number here."""
        claimed, primary, exact = np.zeros((3, self.size), dtype=bool)
        for item in self.items:
            self.budget.check()
            claimed[list(chain(item.options, *item.colours))] = True
            if item.low:
                (exact if item.low == item.high else primary)[item.options] = True
        kept = np.ones(self.size, dtype=bool)
        leading, trailing = [], []  # the variables' own items
        for variable, first in sorted(self.first.items()):
            self.budget.check()
            if self.domains[variable] != range(2):
                leading.append(Item(self.options(variable), 1, 1))
                continue
            # A negative cost can be offset only through an item that is covered a known number
            # of times.
            anchored = exact[first + 1] or (primary[first + 1] and costs.get(first + 1, 0) >= 0)
            if anchored and not claimed[first] and not costs.get(first):
                kept[first] = False
            else:
                trailing.append(Item(self.options(variable), 1, 1))
        items = [*leading, *(item for item in self.items if item.low), *trailing]
        secondary = [item for item in self.items if not item.low]
        return self._cover(items + secondary, len(items), kept), np.flatnonzero(kept)

    def _cover(self, items: list[Item], primary: int, kept: NDArray[np.bool_]) -> Cover:
        claimants = [item.options for item in items]
        claimants += [colour for item in items for colour in item.colours]
        coloured = [number for number, item in enumerate(items) for _ in item.colours]
        options = (np.cumsum(kept) - 1)[np.fromiter(chain.from_iterable(claimants), np.int64)]
        self.budget.check()
        claims = np.repeat(np.arange(len(claimants)), [len(each) for each in claimants])
        claims = claims[np.argsort(options, kind="stable")]
        self.budget.check()
        lengths = np.bincount(options, minlength=int(kept.sum()))
        return Cover(
            primary,
            low=np.array([item.low for item in items], dtype=np.int64),
            high=np.array([item.high for item in items], dtype=np.int64),
            item_of=np.array([*range(len(items)), *coloured], dtype=np.int64),
            start=np.concatenate([[0], np.cumsum(lengths)]),
            claims=claims,
            cost=np.zeros_like(lengths),
        )
