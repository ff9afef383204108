# cython: infer_types=True
"""The learnt clauses: writing one from a nogood, and forgetting the less useful half now and then.

A clause's glue is the number of decision levels among its literals (the LBD of Audemard and
Simon). Those with little glue, and those that conflicts have lately used, are kept.

Clauses follow from the model, so they serve the next query too. Those learnt under a bound on the
cost do not, unless they say "or the cost is over that bound". That literal, the guard, waits
behind the clause's end until `release`.
"""

from typing import Any

import cython

from cspkit.engine.learning.nogood import Nogood
from cspkit.engine.network import Network

if not cython.compiled:
    from cspkit.engine.clauses import END, GLUE, LITERALS, NEXT, USED
    from cspkit.engine.learning.nogood import HELD
    from cspkit.engine.log import LEARNT, LOWERED, RAISED
    from cspkit.engine.machine import longs
    from cspkit.engine.store import ABOVE, AT_MOST, EQUAL, UNEQUAL, WITHIN

    KEPT_GLUE, MOST_GLUE = 2, 63


class Database:
    def __init__(self, network: Network) -> None:
        self.network, self.clauses = network, network.learnt
        self.store, self.log = network.store, network.store.log
        self.guarded = self.any_guarded = False
        self.guarded_units: list[tuple[int, int, int, int]] = []
        self.count = 0

    def write(self, nogood: Nogood, uip: int, assumed: int) -> int:
        """Write the clause that denies the nogood, and empty that. Sets `level`, where the clause
        imposes its first literal, and `glue`, which leaves out the levels up to `assumed`.
        """
        cells, log = self.clauses, self.log
        self.clause = cells.begin(nogood.size + 1)
        self._put(nogood, uip)
        second, at, self.glue = 0, 0, 1
        for place in range(nogood.touched):
            entry = nogood.history[place]
            if nogood.state[entry] == HELD:
                end = cells.cells[self.clause + END]
                entry = self._put(nogood, entry)
                level = log.level_of[entry]
                self.glue += level > assumed and nogood.at_level[level] == 0
                if entry > second:
                    second, at = entry, end
        nogood.clear()
        self.level, self.lost_last = 0, 0
        first = self.clause + LITERALS
        self.length = (cells.cells[self.clause + END] - first) >> 1
        if second:  # the other watch goes on the literal that backtracking frees first
            self.level, self.lost_last = log.level_of[second], log.gone[second]
            key, value = cells.cells[at], cells.cells[at + 1]
            cells.cells[at], cells.cells[at + 1] = cells.cells[first + 2], cells.cells[first + 3]
            cells.cells[first + 2], cells.cells[first + 3] = key, value
        return 0

    def _put(self, nogood: Nogood, entry: int) -> int:
        """Move a fact's opposite to the clause. Two bounds that meet become one `!=`. Returns the
        entry that refuted the literal.
        """
        variable, kind, amount = (
            self.log.variable[entry],
            self.log.kind[entry],
            nogood.amount[entry],
        )
        nogood.drop(entry)
        if self.store.width[variable] == 1:
            self.clauses.put(self.clause, variable << 3 | WITHIN, amount)
        elif kind != RAISED and kind != LOWERED:
            self.clauses.put(self.clause, variable << 3 | EQUAL, amount)
        else:
            twin = nogood.holder[2 * variable + 1 + (kind == RAISED)]
            if twin and nogood.amount[twin] == amount:
                nogood.drop(twin)
                self.clauses.put(self.clause, variable << 3 | UNEQUAL, amount)
                return max(entry, twin)
            relation = AT_MOST if kind == RAISED else ABOVE
            self.clauses.put(self.clause, variable << 3 | relation, amount - (kind == RAISED))
        return entry

    def impose(self) -> bool:
        """Back at its `level`, keep the clause that was written, and impose its first literal."""
        clauses, clause, store = self.clauses, self.clause, self.store
        key, value = clauses.cells[clause + LITERALS], clauses.cells[clause + LITERALS + 1]
        if self.network.checker is not None:
            self.network.checker.learnt(clauses.literals(clause))
        if self.length == 1 and self.guarded:
            self.guarded_units.append((key, value, self.guard_key, self.guard_value))
        elif self.length == 1:
            clauses.units.append((key, value))
        else:
            clauses.cells[clause + GLUE], clauses.cells[clause + USED] = self.glue, 1
            if self.guarded:
                clauses.put(clause, self.guard_key, self.guard_value)
                clauses.cells[clause + END] -= 2
            clauses.used = clauses.cells[clause + NEXT]
            clauses.watch(clause, self.lost_last)
            self.count += 1
        store.reason, store.detail = LEARNT, clause
        return store.impose(key >> 3, key & 7, value)

    def guard(self, variable: int, relation: int, value: int) -> int:
        """What is learnt from now on holds only where this literal is false."""
        if self.store.width[variable] == 1:
            relation, value = WITHIN, self.clauses.as_mask(variable, relation, value)
        self.guard_key, self.guard_value = variable << 3 | relation, value
        self.guarded = self.any_guarded = True
        return 0

    def release(self) -> int:
        """Give each clause its guard, for a new query. The store must be at its root."""
        cells, clause = self.clauses.cells, 0
        while self.any_guarded and clause < self.clauses.used:
            cells[clause + END] = cells[clause + NEXT]
            clause = cells[clause + NEXT]
        for key, value, guard, bound in self.guarded_units:
            self.clauses.add([(key >> 3, key & 7, value), (guard >> 3, guard & 7, bound)])
        self.guarded_units.clear()
        self.guarded = self.any_guarded = False
        return 0

    def drop_guarded(self) -> int:
        """In place of `release`, if the guard is never again to be false."""
        clauses, clause, end = self.clauses, 0, self.clauses.used
        while clause < end and clauses.cells[clause + END] == clauses.cells[clause + NEXT]:
            clause = clauses.cells[clause + NEXT]
        if clause < end:  # those that have a guard are the latest
            clauses.used, clause, self.count = clause, 0, 0
            clauses.watches.clear()
            while clause < clauses.used:
                clauses.watch(clause, 0)
                clause, self.count = clauses.cells[clause + NEXT], self.count + 1
        self.guarded_units.clear()
        self.guarded = self.any_guarded = False
        return 0

    def impose_units(self) -> bool:
        for key, value, _, _ in self.guarded_units:
            if not self.store.impose(key >> 3, key & 7, value):
                return False
        return self.clauses.impose_units()

    def forget(self) -> int:
        """Drop the worse half, and those that hold already. There must be no decision in force,
        and nothing to propagate.
        """
        memory: list[Any] = []
        clauses, tally, clause = self.clauses, longs(memory, MOST_GLUE + 1), 0
        while clause < clauses.used:
            tally[self._score(clause)] += 1
            clause = clauses.cells[clause + NEXT]
        worst, spare = MOST_GLUE, (self.count - tally[0]) >> 1
        while worst and tally[worst] <= spare:
            worst, spare = worst - 1, spare - tally[worst]
        kept, clause, self.count = clauses.used, 0, 0
        clauses.used = 0
        clauses.watches.clear()
        while clause < kept:
            following, score = clauses.cells[clause + NEXT], self._score(clause)
            if score == worst and worst and spare > 0:  # of equals, the oldest go
                spare -= 1
            elif score <= worst:
                self._keep(clause)
            clause = following
        return self.store.clock.spend(kept)

    def _score(self, clause: int) -> int:
        """Lower is better; 0 is never forgotten."""
        glue = self.clauses.cells[clause + GLUE]
        if glue <= KEPT_GLUE:
            return 0
        return min(glue if self.clauses.cells[clause + USED] else 8 + 2 * glue, MOST_GLUE)

    def _keep(self, clause: int) -> int:
        """Move it down to the end of those kept, and watch two literals that are not refuted."""
        clauses, cells, first = self.clauses, self.clauses.cells, clause + LITERALS
        for place in range(first, cells[clause + END], 2):
            if clauses.holds(cells[place], cells[place + 1]):
                return 0
        # As none holds and nothing is left to propagate, the watched two are still open.
        shift, length = clause - clauses.used, cells[clause + NEXT] - clause
        for place in range(clause, clause + length):
            cells[place - shift] = cells[place]
        clause -= shift
        cells[clause + END] -= shift
        cells[clause + NEXT], cells[clause + USED] = clause + length, 0
        clauses.used, self.count = clause + length, self.count + 1
        return clauses.watch(clause, 0)
