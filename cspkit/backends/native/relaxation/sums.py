"""The columns and rows of a relaxation, collected one fact at a time.

A sum maps columns to coefficients, and `ONE` to its constant. Any fact may be left out: the rows
only have to hold in every solution.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence

from cspkit.backends.flat.form import Values
from cspkit.backends.flat.values import contains
from cspkit.cliques import Grower
from cspkit.engine.clock import Clock
from cspkit.engine.relaxation.rows import Column, Row, Rows

Sum = dict[int, int]

ONE = -1
MOST_COLUMNS, MOST_TERMS = 2**15, 2**19
LARGE, LARGEST_ROW = 128, 2**56
TERM = 300  # steps, to write one


class TooLarge(Exception):
    """The relaxation would be too slow to be of use."""


def total(parts: Iterable[tuple[int, Sum]], constant: int = 0) -> Sum:
    """Multiples of some sums, added up."""
    found = {ONE: constant}
    for times, part in parts:
        for column, coefficient in part.items():
            found[column] = found.get(column, 0) + times * coefficient
    return found


def opposite(truth: Sum) -> Sum:
    return total([(-1, truth)], 1)


class Sums:
    def __init__(self, domains: Sequence[Values], cost: int | None, clock: Clock) -> None:
        self.domains, self.clock, self.terms = domains, clock, 0
        costs = domains[cost or 0]
        self.columns: list[Column] = [(cost or 0, None, costs[0], costs[-1])]
        self.rows: list[Row] = [({}, 0, 0)]
        self.numbers: dict[int, Sum] = {}  # what stands for each variable
        self.truths: dict[int, dict[int, Sum]] = defaultdict(dict)  # and for its having a value
        self.conflicts: dict[int, set[int]] = defaultdict(set)  # of 0/1 columns, or their ~

    def _column(self, *column: int | None) -> Sum:
        if len(self.columns) == MOST_COLUMNS:
            raise TooLarge
        self.columns.append(column)  # type: ignore[arg-type]
        return {len(self.columns) - 1: 1}

    def number(self, variable: int) -> Sum:
        if variable not in self.numbers:
            low, high = self.domains[variable][0], self.domains[variable][-1]
            fixed = low == high
            self.numbers[variable] = (
                {ONE: low} if fixed else self._column(variable, None, low, high)
            )
        return self.numbers[variable]

    def literal(self, literal: int) -> Sum:
        return self.number(literal) if literal >= 0 else opposite(self.number(~literal))

    def truth(self, variable: int, value: int) -> Sum:
        """1 if the variable has the value, and otherwise 0."""
        values = self.domains[variable]
        if not contains(values, value):
            return {}
        if (values[0], values[-1], value) == (0, 1, 1):
            return self.number(variable)
        if values[-1] - values[0] <= 1:
            sign = 1 if value == values[-1] else -1
            return total([(sign, self.number(variable))], 1 - sign * value)
        if value not in self.truths[variable]:
            self.truths[variable][value] = self._column(variable, value, 0, 1)
        return self.truths[variable][value]

    def define(self, variable: int, value: Sum) -> None:
        """Where it can, the sum takes the variable's place, which saves a column and a row."""
        if variable in self.numbers or len(self.domains[variable]) == 1:
            self.add(total([(1, value), (-1, self.number(variable))]), equation=True)
        else:
            self.numbers[variable] = value

    def bounds(self, terms: Sum) -> tuple[int, int]:
        least = most = terms.get(ONE, 0)
        for column, coefficient in terms.items():
            if column != ONE:
                _, _, low, high = self.columns[column]
                least += coefficient * (low if coefficient > 0 else high)
                most += coefficient * (high if coefficient > 0 else low)
        return least, most

    def add(self, terms: Sum, equation: bool = False) -> None:
        """The sum is at most 0, or equal to 0."""
        if (row := self._row(terms, equation)) is None:
            return
        coefficients, floor, ceiling = row
        if len(coefficients) == 2 and ceiling - floor == 1 and not equation:
            pair = [x if c > 0 else ~x for x, c in coefficients.items() if self._is_flag(x, c)]
            if len(pair) == 2:
                return self._conflict(*pair)
        self.rows.append(row)

    def not_all(self, truths: Sequence[Sum]) -> None:
        """At least one of them is 0."""
        if len(truths) == 2 and len(truths[0]) == 1 == len(truths[1]):
            [(one, times)], [(other, other_times)] = truths[0].items(), truths[1].items()
            if times == 1 == other_times and ONE != one != other != ONE:
                if self._is_flag(one, 1) and self._is_flag(other, 1):
                    return self._conflict(one, other)
        self.add(total([(1, truth) for truth in truths], 1 - len(truths)))

    def _conflict(self, one: int, other: int) -> None:
        self.clock.spend(TERM)
        self.conflicts[one].add(other)
        self.conflicts[other].add(one)

    def add_if(self, truth: Sum, terms: Sum) -> None:
        """The sum is at most 0 if the truth is 1. Otherwise it is at most what it can be."""
        if (most := self.bounds(terms)[1]) > 0:
            self.add(total([(1, terms), (most, truth)], -most))

    def minimise(self, terms: Sum, times: int) -> None:
        """So many times the cost is at least the sum."""
        if (row := self._row({0: -times, **terms}, False, always=True)) is not None:
            self.rows[0] = row

    def _is_flag(self, column: int, coefficient: int) -> bool:
        return abs(coefficient) == 1 and self.columns[column][2:] == (0, 1)

    def _row(self, terms: Sum, equation: bool, always: bool = False) -> Row | None:
        """Divided through, which rounds the limit down. None if it is of no use, or too large."""
        self.terms += len(terms)
        self.clock.spend(TERM * (len(terms) + 4))
        if self.terms > MOST_TERMS:
            raise TooLarge
        limit = -terms.get(ONE, 0)
        terms = {x: c for x, c in terms.items() if c and x != ONE}
        if (divisor := math.gcd(*terms.values())) > 1:
            terms = {x: c // divisor for x, c in terms.items()}
            equation, limit = equation and limit % divisor == 0, limit // divisor
        least, most = self.bounds(terms)
        columns = self.columns
        size = sum([abs(c) * max(-columns[x][2], columns[x][3], 1) for x, c in terms.items()])
        if not terms or max(size, abs(limit)) > LARGEST_ROW:
            return None
        if most <= limit and not (equation or always):
            return None
        return terms, limit if equation else min(least, limit), limit

    def finish(self) -> Rows | None:
        """None if no two rows could be added up."""
        for variable in list(self.truths):
            self._tie(variable)
        self._merge_conflicts()
        if len(self.rows) + bool(self.rows[0][0]) <= 2:
            return None
        return Rows(self.columns, self.rows, self._units())

    def _units(self) -> list[float]:
        """A column of large amounts is measured by the least that matters to one of its rows."""
        sizes = {x: high - low for x, (*_, low, high) in enumerate(self.columns) if x}
        sizes = {x: size for x, size in sizes.items() if size > LARGE}
        for terms, _, limit in self.rows[1:] if sizes else ():
            if rest := max([abs(limit), *(abs(c) for x, c in terms.items() if x not in sizes)]):
                for x in terms.keys() & sizes:
                    sizes[x] = min(sizes[x], rest // abs(terms[x]))
        return [2.0 ** (sizes.get(x, 0) // LARGE).bit_length() for x in range(len(self.columns))]

    def _tie(self, variable: int) -> None:
        """A variable has one value, and if it is in a sum as a number, it is that number."""
        values, truths = self.domains[variable], self.truths[variable]
        if len(values) <= 2 * len(truths) + 2:
            for value in values:
                self.truth(variable, value)
        whole = len(truths) == len(values)
        self.add(total([(1, truth) for truth in truths.values()], -1), equation=whole)
        if variable in self.numbers:
            for sign, end in [(1, values[0])] if whole else [(1, values[0]), (-1, values[-1])]:
                parts = [(sign * (value - end), truth) for value, truth in truths.items()]
                self.add(total([*parts, (-sign, self.numbers[variable])], sign * end), whole)

    def _merge_conflicts(self) -> None:
        """Pairs that exclude each other allow a half of each. At most one of a clique does not."""
        for clique in Grower(self.conflicts).covering(self.conflicts):
            flags = [(1, {x: 1} if x >= 0 else {~x: -1, ONE: 1}) for x in clique]
            if (row := self._row(total(flags, -1), False)) is not None:
                self.rows.append(row)
