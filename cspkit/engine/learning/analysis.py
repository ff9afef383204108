# cython: infer_types=True
"""Conflict analysis, as in Marques-Silva and Sakallah's GRASP.

A conflict is a set of facts that cannot all hold: a nogood. Replace any fact by the facts that
explain it, and it is still a nogood. Keep replacing the latest, until that is the only one left
from its decision level. It is the first unique implication point (UIP): the other facts, which all
held at some earlier level, rule it out. So the search can jump back there and impose its opposite.
"""

import cython

from cspkit.engine.learning.activity import Activity
from cspkit.engine.learning.minimising import Minimiser
from cspkit.engine.learning.nogood import Nogood
from cspkit.engine.network import Network

if not cython.compiled:
    from cspkit.engine.log import DECISION


class Analysis:
    def __init__(self, network: Network, activity: Activity) -> None:
        self.network, self.why, self.log = network, network.why, network.store.log
        self.nogood, self.activity = Nogood(network.store), activity
        self.minimiser = Minimiser(network, self.nogood)

    def first_uip(self) -> int:
        """After propagation has failed, leave the nogood to learn in `nogood`. Returns the entry
        of its UIP, or 0 if it is empty: then the failure depends on no decision at all.
        """
        nogood = self.nogood
        nogood.clear()
        self.network.explain_failure()
        self._take_facts()
        latest = nogood.latest(self.log.size)
        while latest and nogood.at_level[self.log.level_of[latest]] > 1:
            self._resolve(latest)
            latest = nogood.latest(latest)
        self.minimiser.minimise(latest)
        return latest

    def decisions_behind(self, variable: int, relation: int, value: int) -> list[int]:
        """The levels whose decisions together refute a literal. Among assumptions, a core."""
        nogood, levels = self.nogood, []
        nogood.clear()
        self.why.ask_failure()
        self.why.refutation(variable, relation, value)
        self._take_facts()
        latest = nogood.latest(self.log.size)
        while latest:
            if self.log.reason[latest] == DECISION:
                levels.append(self.log.level_of[latest])
            else:
                self._resolve(latest)
            latest = nogood.latest(latest)
        nogood.clear()
        return levels

    def _resolve(self, entry: int) -> int:
        """Replace a fact by its explanation."""
        self.nogood.drop(entry)
        self.network.explain(entry, self.nogood.amount[entry])
        return self._take_facts()

    def _take_facts(self) -> int:
        why = self.why
        for place in range(why.count):
            self.nogood.add(why.entries[place], why.amounts[place])
            self.activity.bump(why.entries[place], why.amounts[place])
        self.network.clock.spend(4 * why.count)
        why.count = 0
        return 0
