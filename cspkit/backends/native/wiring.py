"""The parts of an engine network, collected one constraint at a time and then joined."""

from array import array
from collections.abc import Iterable, Sequence
from enum import Enum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cspkit.backends.flat.form import WILD, Values
from cspkit.backends.flat.values import hull
from cspkit.budget import Budget
from cspkit.engine.clauses import Clauses
from cspkit.engine.links import Links
from cspkit.engine.log import CLAUSE
from cspkit.engine.network import Network
from cspkit.engine.precedences import Precedences
from cspkit.engine.propagator import Propagator
from cspkit.engine.propagators.element import Member
from cspkit.engine.store import ABOVE, AT_MOST, EQUAL, UNEQUAL, Store
from cspkit.model.domains import Codes

Matrix = NDArray[np.bool_]

WORD = 2**64 - 1


class Manner(Enum):
    """How much to infer. The value is the strength of an all-different that names none."""

    FREE = None  # whatever pays, across constraints too
    TEXTBOOK = "pairs"  # for the textbook search
    INFERENCE = "matching"  # for `propagate`

    @property
    def as_declared(self) -> bool:
        """Is nothing inferred across constraints, and is each binary one arc consistent?"""
        return self is not Manner.FREE


class Wiring:
    def __init__(
        self, store: Store, domains: Sequence[Values], true: int, manner: Manner, budget: Budget
    ) -> None:
        self.store, self.domains, self.manner, self.budget = store, domains, manner, budget
        self.spans = [len(x) if type(x) is range else x[-1] - x[0] + 1 for x in domains]
        self.true = true  # a variable that is fixed to 1
        self.propagators: list[Propagator] = []
        self.clauses: list[list[tuple[int, int, int]]] = []
        self.unequal = array("q")  # x, y and d, again and again: y is not x + d
        self.unequal_blocks: list[Codes] = []  # more such rows
        self.precedences: list[tuple[int, int, int, int, int]] = []
        self.implications: list[tuple[int, int, int, int]] = []
        self.pairs: list[tuple[int, int, Matrix]] = []
        self.shared_rows: dict[Any, Any] = {}  # what is worked out once for tables that are alike
        self.long_tables = True  # may they be indexed ones, which rule learning out?
        self.calls = 0  # made to users' functions, to tabulate them

    def add(self, propagator: Propagator) -> None:
        self.store.clock.spend(50 * len(propagator.scope))
        self.propagators.append(propagator)

    def span(self, variable: int) -> int:
        return self.spans[variable]

    def narrow(self, *variables: int) -> bool:
        return max([self.span(variable) for variable in variables], default=0) <= 64

    def switch(self, literal: int | None) -> tuple[int, int]:
        """A literal as its variable, and the value at which it is true."""
        if literal is None:
            return self.true, 1
        return (literal, 1) if literal >= 0 else (~literal, 0)

    def bit(self, variable: int, value: int) -> int:
        """The mask of 0 or 1, for a variable that has no other value."""
        return 1 << value >> self.domains[variable][0]

    def mask(self, variable: int, values: Iterable[int]) -> int:
        base = self.domains[variable][0]
        return sum([1 << (value - base) for value in values if 0 <= value - base < 64])

    def either(self, one: int, one_mask: int, other: int, other_mask: int) -> None:
        """At least one of two narrow variables takes a value in its mask."""
        self.implications.append((one, one_mask, other, other_mask))
        self.implications.append((other, other_mask, one, one_mask))

    def member(self, variable: int, values: Sequence[int], literal: int | None = None) -> None:
        """The literal says whether the variable takes one of these ascending values."""
        switch, holds_at = self.switch(literal)
        if self.narrow(variable):
            low, high = self.domains[variable][0], self.domains[variable][-1]
            if isinstance(values, range):
                values = range(max(values.start, low), min(values.stop, high + 1))
            inside, holds = self.mask(variable, values), self.bit(switch, holds_at)
            self.either(variable, inside, switch, WORD ^ holds)
            self.either(variable, WORD ^ inside, switch, holds)
        elif (same := self._as_literal(variable, values)) and not self.manner.as_declared:
            self.clauses.append([(variable, *same), (switch, UNEQUAL, holds_at)])
            self.clauses.append([(variable, same[0] ^ 1, same[1]), (switch, EQUAL, holds_at)])
        else:
            self.add(Member(variable, _runs(values), switch, holds_at))

    def _as_literal(self, variable: int, values: Sequence[int]) -> tuple[int, int] | None:
        """The relation and the value that say "one of these", if there are any."""
        if not isinstance(values, range) or not values:
            return None
        if values[0] <= self.domains[variable][0]:
            return AT_MOST, values[-1]
        if values[-1] >= self.domains[variable][-1]:
            return ABOVE, values[0] - 1
        return (EQUAL, values[0]) if values[0] == values[-1] else None

    def pair(self, one: int, other: int, rows: Codes, allowed: bool = True) -> None:
        """Two narrow variables match one of the rows, or none."""
        key = (id(rows), allowed, hull(self.domains[one]), hull(self.domains[other]))
        if key not in self.shared_rows:  # which keeps the rows, and so their id
            self.shared_rows[key] = rows, self._matrix(one, other, rows) ^ (not allowed)
        self.pairs.append((one, other, self.shared_rows[key][1]))

    def _matrix(self, one: int, other: int, rows: Codes) -> Matrix:
        spans = np.array([self.span(one), self.span(other)])
        wild = rows == WILD
        places = np.where(wild, 0, rows) - [self.domains[one][0], self.domains[other][0]]
        inside = (wild | ((places >= 0) & (places < spans))).all(axis=1)
        places = np.where(wild, spans, places)[inside]  # an extra row and column for wildcards
        listed = np.zeros(spans + 1, dtype=bool)
        listed[places[:, 0], places[:, 1]] = True
        matrix: Matrix = listed[:-1, :-1] | listed[-1:, :-1] | listed[:-1, -1:] | listed[-1, -1]
        return matrix

    def unequal_rows(self) -> Codes:
        return np.array(self.unequal, np.int64).reshape(-1, 3)

    def join(self) -> tuple[Network, bool]:
        """The network, and whether its clauses could all be added."""
        rows = np.concatenate([self.unequal_rows(), *self.unequal_blocks])
        exclusions = np.concatenate([rows, rows[:, [1, 0, 2]] * [1, 1, -1]])
        arcs = []
        for one, other, matrix in self.pairs if self.manner.as_declared else self._merged_pairs():
            self.store.clock.spend(5000)
            arcs += [self._arc(one, other, matrix), self._arc(other, one, matrix.T)]
        links = Links(self.store, exclusions, self.implications, arcs)
        clauses = Clauses(self.store, CLAUSE)
        consistent = True
        for literals in self.clauses:
            self.store.clock.spend(200)
            consistent = consistent and clauses.add(literals)
        precedences = Precedences(self.store, self.precedences)
        return Network(self.store, links, precedences, clauses, self.propagators), consistent

    def _merged_pairs(self) -> list[tuple[int, int, Matrix]]:
        """Two constraints on one pair of variables prune more as one."""
        merged: dict[tuple[int, int], Matrix] = {}
        for one, other, matrix in self.pairs:
            key, turned = ((one, other), matrix) if one < other else ((other, one), matrix.T)
            merged[key] = merged[key] & turned if key in merged else turned
        for one, other, difference in self.unequal_rows().tolist() if merged else ():
            key, gap = ((one, other), difference) if one < other else ((other, one), -difference)
            diagonal = gap + self.domains[key[0]][0] - self.domains[key[1]][0]
            if key in merged and abs(diagonal) < 64:
                height, width = merged[key].shape
                merged[key] = merged[key] & ~np.eye(height, width, diagonal, dtype=bool)
        return [(*key, matrix) for key, matrix in merged.items()]

    def _arc(self, source: int, target: int, matrix: Matrix) -> tuple[int, int, Any, int]:
        if (key := (matrix.shape, matrix.tobytes())) not in self.shared_rows:
            masks = matrix @ (np.uint64(1) << np.arange(matrix.shape[1], dtype=np.uint64))
            self.shared_rows[key] = masks, len(matrix) - int(matrix.sum(axis=0).min())
        masks, limit = self.shared_rows[key]
        return source, target, masks, limit


def _runs(values: Sequence[int]) -> list[tuple[int, int]]:
    """Ascending values as (first, last) of each stretch without a gap."""
    if isinstance(values, range):
        return [(values[0], values[-1])] if values else []
    runs: list[tuple[int, int]] = []
    for value in values:
        runs.append((runs.pop()[0] if runs and runs[-1][1] == value - 1 else value, value))
    return runs
