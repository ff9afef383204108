# cython: infer_types=True
"""Branching on the rows of tables that share variables, by counting.

The row to try is the one that leaves most choice to the tables that it crosses (solution counting:
Pesant, Quimper and Zanarini). Rows are counted by their worth, so the search leans to rows of high
worth, and to those that leave rows of high worth. The table to decide next has few rows for the
weight of its undecided crossings.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import cython
import numpy as np

from cspkit.engine.branching.weighted_degree import WeightedDegree
from cspkit.engine.propagators.indexed import IndexedTable

if not cython.compiled:
    from cspkit.engine.machine import doubles, ints, longs, lowest, scramble

    UNIT = 2**30  # the greatest worth; sums of integers are the same in any order


class CrossingTables(WeightedDegree):
    """Variables that index none of the tables are left to `WeightedDegree`."""

    def __init__(self, tables: Sequence[IndexedTable], merits: Sequence[Any], *usual: Any) -> None:
        """Each table has the logarithms of its rows' worths, none above 0. They may be shared."""
        super().__init__(*usual)
        self.tables, store = list(tables), self.store
        self.table_of = ints(self.memory, np.full(store.count, -1))
        # Every table's columns are numbered in one series, and each has 64 counts.
        starts = np.cumsum([0, *[table.columns for table in tables]]).tolist()
        self.first_column = longs(self.memory, starts)
        self.counts = longs(self.memory, 64 * starts[len(tables)])
        self.counted = longs(self.memory, np.full(len(tables), -1))  # the version that they are of
        self.chances = doubles(self.memory, 64 * max([table.columns for table in tables]))
        self._link(starts)

        shared = {id(merit): merit for merit in merits}
        places = dict(zip(shared, np.cumsum([0, *map(len, shared.values())]), strict=False))
        self.first_row = longs(self.memory, [places[id(merit)] for merit in merits])
        self.merits = np.concatenate([[], *shared.values()])
        self.worths = np.zeros(len(self.merits), np.int64)
        self.worth = longs(self.memory, self.worths)
        self.keenness = -1.0
        self.blamed = doubles(self.memory, store.count)  # for failures; recent ones weigh more
        self.reset(False, 0)

    def _link(self, starts: list[int]) -> None:
        """Join the columns that have the same variable, in a ring."""
        rings = defaultdict(list)
        self.owner = ints(self.memory, np.repeat(np.arange(len(self.tables)), np.diff(starts)))
        self.next_column = ints(self.memory, starts[len(self.tables)])
        for number, table in enumerate(self.tables):
            self.table_of[table.index] = number
            for column in range(table.columns):
                rings[table.scope[column]].append(starts[number] + column)
        for ring in rings.values():
            for one, other in zip(ring, [*ring[1:], ring[0]], strict=True):
                self.next_column[one] = other

    def reset(self, seeded: bool, seed: int) -> int:
        WeightedDegree.reset(self, seeded, seed)
        self.bump = 1.0
        for variable in range(self.store.count):
            self.blamed[variable] = 0
        self.drawing = self.opening = seeded
        return self._set_keenness(1.0)

    def restart(self, number: int) -> int:
        """The longer a search takes, the less it can afford to care about worth."""
        WeightedDegree.restart(self, number)
        self.drawing = True
        return self._set_keenness(1.0 if number < 3 else 0.55 if number < 8 else 0.3)

    def _set_keenness(self, keenness: float) -> int:
        if keenness != self.keenness:
            self.keenness = keenness
            self.worths[:] = np.ceil(UNIT * np.exp(keenness * self.merits))
            for table in range(len(self.tables)):
                self.counted[table] = -1
        return 0

    def blame(self, decided: int) -> int:
        """Note the variable that the failure has left without a value."""
        if self.store.victim >= 0:
            self.blamed[self.store.victim] += self.bump
            self.bump *= 1.001
            if self.bump > 1e50:
                for variable in range(self.store.count):
                    self.blamed[variable] /= self.bump
                self.bump = 1.0
        return WeightedDegree.blame(self, decided)

    def most_urgent(self, start: int, end: int) -> int:
        size, chosen, best = self.store.size, self.order[start], 0.0
        for place in range(start, end):
            variable = self.order[place]
            if size[variable] > 1:
                if self.table_of[variable] >= 0:
                    score = self._urgency(variable)
                else:
                    score = self.weight[variable] / size[variable]
                if score > best:
                    chosen, best = variable, score
        return chosen

    def pick_value(self) -> int:
        if self.table_of[self.variable] < 0 or self.guided:
            return WeightedDegree.pick_value(self)
        self.value = self._best_row(self.variable, self.random(2**62))
        return 0

    def _urgency(self, variable: int) -> float:
        """How soon to branch on an index that is not fixed."""
        store, number = self.store, self.table_of[variable]
        table = cython.cast(IndexedTable, self.tables[number])
        first, total = self.first_column[number], 1e-3
        for column in range(table.columns):
            crossed = self.next_column[first + column] != first + column
            if crossed and store.size[table.variables[column]] > 1:
                total += 1 + 0.3 * self.blamed[table.variables[column]] / self.bump
        return float(total * total / store.size[variable])

    def _best_row(self, variable: int, salt: int) -> int:
        """The value for an index. When `drawing`, the salt picks among the promising rows."""
        store, number = self.store, self.table_of[variable]
        table = cython.cast(IndexedTable, self.tables[number])
        columns, first_row = table.columns, self.first_row[number]
        for column in range(columns):
            self._weigh_values(table, self.first_column[number] + column, column)
        store.clock.spend(store.size[variable] * columns)
        chosen, best = 0, -1.0
        for place in range(store.bits[table.nonzero_count]):
            where = table.nonzero[place]
            live = store.bits[table.live + where]
            while live:
                row = 64 * where + lowest(live)
                promise = self.worth[first_row + row]
                for column in range(columns):
                    promise *= self.chances[64 * column + table.rows[row * columns + column]]
                if self.drawing:
                    luck = 1.0 / (1 + (scramble(salt ^ row) >> 44))
                    if self.opening:  # a wide draw, so that each seed goes its own way
                        promise *= luck * luck
                    else:
                        promise *= promise * promise * promise * luck
                if promise > best or (promise == best and row < chosen):
                    chosen, best = row, promise
                live &= live - 1
        self.opening = False
        return table.start + chosen

    def _weigh_values(self, table: IndexedTable, own: int, column: int) -> int:
        """Set the column's `chances`: for each value, the share of crossing rows that have it."""
        store = self.store
        for entry in range(table.span):
            self.chances[64 * column + entry] = 1
        other = self.next_column[own]
        while other != own and store.size[table.variables[column]] > 1:
            crossing = cython.cast(IndexedTable, self.tables[self.owner[other]])
            self._count(crossing, self.owner[other])
            most = 1
            for entry in range(crossing.span):
                most = max(most, self.counts[64 * other + entry])
            values = table.values(store, column)
            while values:
                entry = lowest(values)
                count = self.counts[64 * other + entry + table.origin - crossing.origin]
                self.chances[64 * column + entry] *= count * 1.0 / most
                values &= values - 1
            other = self.next_column[other]
        return 0

    def _count(self, table: IndexedTable, number: int) -> int:
        """Total the worth of the table's live rows by column and value, unless that is done."""
        store = self.store
        version = store.bits[table.version]
        if self.counted[number] == version:
            return 0
        store.clock.spend(store.size[table.index] * table.columns)
        self.counted[number] = version
        columns, counts, rows = table.columns, self.counts, table.rows
        start, first_row = 64 * self.first_column[number], self.first_row[number]
        for place in range(64 * columns):
            counts[start + place] = 0
        for place in range(store.bits[table.nonzero_count]):
            where = table.nonzero[place]
            live = store.bits[table.live + where]
            while live:
                row = 64 * where + lowest(live)
                worth = self.worth[first_row + row]
                for column in range(columns):
                    counts[start + 64 * column + rows[row * columns + column]] += worth
                live &= live - 1
        return 0
