# cython: infer_types=True
"""One run of the relaxation: solve it, add up the rows, and propagate what they say."""

import cython

from cspkit.engine.network import Network
from cspkit.engine.relaxation.advice import Advice
from cspkit.engine.relaxation.combination import Combination
from cspkit.engine.relaxation.cuts import Cutter
from cspkit.engine.relaxation.rows import Rows
from cspkit.engine.relaxation.simplex import Simplex

if not cython.compiled:
    from cspkit.engine.relaxation.simplex import IMPOSSIBLE, SOLVED, UNFINISHED

    ROUNDS = 20  # of cuts, at the most

CUT_AFTER = 10  # failures, before any cuts are sought
GAIN = 0.03  # of the gap in the cost, that cuts must close


class Relaxation:
    def __init__(self, network: Network, rows: Rows) -> None:
        """Its combination joins the network's propagators, so that conflicts can question it."""
        self.network, self.store, self.rows = network, network.store, rows
        self.simplex, self.combination = Simplex(rows, network.store.clock), Combination(rows)
        self.cutter = Cutter(rows, self.simplex)
        self.advice = Advice(self.store, rows, self.simplex)
        self.number = len(network.propagators)
        network.propagators.append(self.combination)
        self.has_cost = self.rows.start[1] > 0
        self.solved = False  # does the simplex have a solution for this node?
        self.failures, self.cut_after = 0, CUT_AFTER
        self.cut_for = 2**62  # the cost's upper bound when cuts were last sought

    def run(self, at_root: bool, until: int) -> bool:
        """False if there is no solution. The simplex stops when the clock reaches `until`."""
        store, rows, simplex, advice = self.store, self.rows, self.simplex, self.advice
        most, dearest, before = rows.high[0], 1e300, simplex.cost
        advice.cursor = 0
        if not rows.read(store) and self.solved and rows.high[0] == most and simplex.fits():
            advice.branch = -1
            return True
        if self.has_cost:
            dearest = (rows.ceiling[0] - rows.coefficient[0] * (rows.high[0] + 0.9)) * rows.scale[0]
        outcome = simplex.solve(dearest, until)
        if outcome != UNFINISHED:
            advice.observe(simplex.cost - before)
        if outcome == SOLVED and at_root and self.has_cost and self.failures >= self.cut_after:
            if rows.high[0] != self.cut_for:
                outcome = self._cut(dearest, until)
        advice.branch, self.solved = -1, outcome == SOLVED
        if outcome != IMPOSSIBLE:
            if not self.has_cost:
                return True
            simplex.prove_cost()
        self.combination.add_up(simplex)
        self.combination.bounds_cost = at_root
        store.clock.checks += 1
        store.victim, store.reason = -1, self.number
        if not self.combination.propagate(store):
            self.solved, self.failures = False, self.failures + 1
            return self.network._abandon()
        if outcome == IMPOSSIBLE:  # it was a rounding error
            simplex.stale = True
        return True

    def _cut(self, dearest: float, until: int) -> int:
        """Cuts slow every run, so they stay only if they raise the cost."""
        rows, simplex, outcome = self.rows, self.simplex, SOLVED
        count, before, enough = rows.count, simplex.cost, GAIN * (dearest - simplex.cost)
        for done in range(ROUNDS):
            if outcome != SOLVED or simplex.cost - before < 0.1 * enough * done:
                break
            if not self.cutter.cut():
                break
            outcome = simplex.solve(dearest, until)
        self.cut_for = rows.high[0]
        if outcome != IMPOSSIBLE and rows.count > count and simplex.cost - before < enough:
            rows.count, simplex.stale = count, True
            return simplex.solve(dearest, until)
        return outcome
