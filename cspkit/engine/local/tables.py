"""The tables that local search reads, built with NumPy so that millions of variables are cheap."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[np.integer[Any]]


class Terms(NamedTuple):
    """The terms of a `Total`."""

    coefficients: Sequence[int]
    starts: Sequence[int]
    entries: Sequence[int]
    unit: int


class Watches(NamedTuple):
    """Which rules each variable is in.

    A segment is a run of variables that are in the same rules, at consecutive positions: all ten
    million queens are one. Segment s has the watches from `first[s]` up to `first[s + 1]`, and a
    watch says that variable v is at position `v + shift` in its rule.
    """

    segment: Integers
    first: Integers
    rule: Integers
    shift: Integers


def watches_of(scopes: Sequence[Integers], size: int) -> Watches:
    """`scopes` lists each rule's variables."""
    variables = np.concatenate([*scopes, [-2]], dtype=np.int32)
    rule_starts = np.cumsum([0, *map(len, scopes)])
    # Cut the rules' lists into runs of consecutive variables...
    breaks = np.ones(len(variables), dtype=bool)
    breaks[1:] = np.diff(variables) != 1
    breaks[rule_starts] = True
    edges = np.flatnonzero(breaks)
    starts, lows = edges[:-1], variables[edges[:-1]]
    ends = lows + np.diff(edges)
    rules = np.searchsorted(rule_starts, starts, side="right") - 1
    shifts = starts - rule_starts[rules] - lows
    # ...then cut the variables wherever a run starts or ends, and give each piece its runs.
    cuts = np.unique(np.concatenate([[0, size], lows, ends]))
    first_covered = np.searchsorted(cuts, lows)
    covered = np.searchsorted(cuts, ends) - first_covered
    runs = np.repeat(np.arange(len(lows)), covered)
    segments = np.arange(len(runs)) + (first_covered - (np.cumsum(covered) - covered))[runs]
    runs = runs[np.argsort(segments, kind="stable")]
    first = np.concatenate([[0], np.cumsum(np.bincount(segments, minlength=len(cuts)))])
    segment = np.repeat(np.arange(len(cuts) - 1, dtype=np.int32), np.diff(cuts))
    return Watches(segment, first, rules[runs], shifts[runs])


class Pools:
    """Where each variable's values come from.

    A pool is a range of values from `lows[p]`, or a list from `choices[first_choices[p]]`. The
    pool of a permutation also has members, as many as it has values, which hold one each and
    move by swapping. A `first_` entry that does not apply is -1.
    """

    def __init__(self, size: int) -> None:
        self.pool = np.zeros(size, dtype=np.int32)  # each variable's
        self.sizes: list[int] = []
        self.lows: list[int] = []
        self.first_choices: list[int] = []
        self.first_members: list[int] = []
        self._choices: list[Integers] = []
        self._members: list[Integers] = []
        self._choice_count = self._member_count = 0

    def add(self, values: range | Integers, members: Integers | None = None) -> int:
        """Make a pool, and return its number. A range must have step 1, and no members."""
        self.sizes.append(len(values))
        self.lows.append(values.start if isinstance(values, range) else 0)
        self.first_choices.append(-1 if isinstance(values, range) else self._choice_count)
        self.first_members.append(-1 if members is None else self._member_count)
        if not isinstance(values, range):
            self._choices.append(values)
            self._choice_count += len(values)
        if members is not None:
            self._members.append(members)
            self._member_count += len(members)
        return len(self.sizes) - 1

    @property
    def choices(self) -> Integers:
        return _joined(self._choices)

    @property
    def members(self) -> Integers:
        return _joined(self._members)


def _joined(arrays: list[Integers]) -> Integers:
    return arrays[0] if len(arrays) == 1 else np.concatenate([np.zeros(0, np.int32), *arrays])
