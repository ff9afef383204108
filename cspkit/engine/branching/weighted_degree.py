# cython: infer_types=True
"""The usual brancher, which learns from failures.

The variable is the one with the least ratio of domain size to weight, where weight grows with
each failure that the variable has a part in (dom/wdeg: Boussemart, Hemery, Lecoutre and Sais).
"""

from collections.abc import Mapping, Sequence
from typing import Any

import cython
import numpy as np

from cspkit.engine.branching.brancher import Brancher
from cspkit.engine.network import Network
from cspkit.engine.propagator import Propagator
from cspkit.engine.propagators.different import Permutation

if not cython.compiled:
    from cspkit.engine.clauses import END, LITERALS
    from cspkit.engine.log import ARC, CLAUSE, EXCLUSION, PRECEDENCE
    from cspkit.engine.machine import doubles, ints, longs, scramble
    from cspkit.engine.precedences import AFTER, BEFORE, SWITCH
    from cspkit.engine.store import ABOVE, AT_MOST

    HORIZON = 2048  # the most variables compared for one choice
    GLANCE = 128  # the same, in a model of several times as many, until something fails
    BISECTED = 4096  # a larger interval is halved, not tried value by value
    SURVEYED = 256  # of more permutations than this, only the chosen variable's are looked at
    # A run's tactic: the usual; values at random; the best solution's values first; the variables
    # that most affect the cost first; a much lower cost first.
    PLAIN, AT_RANDOM, NEAR_BEST, BY_STAKE, AMBITIOUS = range(5)

TURNS = (PLAIN, AT_RANDOM)
TURNS_TO_IMPROVE = (NEAR_BEST, AMBITIOUS, NEAR_BEST, BY_STAKE, NEAR_BEST, AT_RANDOM, PLAIN)


class WeightedDegree(Brancher):
    def __init__(
        self,
        network: Network,
        degrees: Sequence[float],
        preferred: Mapping[int, Any],
        upwards: Sequence[int],
        stakes: Sequence[float],
    ) -> None:
        """`preferred` lists some variables' values, best first; `upwards` ones like high values."""
        super().__init__(network)
        count = self.store.count
        # At first the degree mostly breaks ties. What nothing constrains comes last.
        self.first_weight = doubles(self.memory, [4 + 0.1 * d if d else 1e-9 for d in degrees])
        self.stake = doubles(self.memory, stakes)  # how far each variable can move the cost
        self.weights = np.zeros(count)
        self.weight = doubles(self.memory, self.weights)
        lists = [preferred.get(variable, ()) for variable in range(count)]
        self.preferred_start = longs(self.memory, np.cumsum([0, *map(len, lists)]))
        self.preferred = longs(self.memory, np.concatenate([x for x in lists if len(x)] or [[]]))
        self.upwards = ints(self.memory, np.bincount(np.array(upwards, int), minlength=count))
        self.best = longs(self.memory, count)  # the last solution, while optimising
        self.permutations = [each for each in self.network.propagators if type(each) is Permutation]
        self.permutations_of: dict[int, list[Any]] = {}
        for each in self.permutations:
            for member in each.scope:
                self.permutations_of.setdefault(member, []).append(each)
        WeightedDegree.reset(self, False, 0)

    def reset(self, seeded: bool, seed: int) -> int:
        self.seeded = self.shuffling = seeded
        self.state, self.tactic = seed, PLAIN
        self.improving = self.guided = self.ambitious = False
        self.horizon = GLANCE if self.length > 2 * HORIZON else HORIZON
        for place in range(self.length):
            variable = self.order[place]
            self.weight[variable] = self.first_weight[variable]
            if seeded:
                self.weight[variable] *= 1 + self.random(1000) * 1e-4
        return 0

    def random(self, limit: int) -> int:
        self.state = scramble(self.state)
        return (self.state >> 1) % limit

    def restart(self, number: int) -> int:
        """No one way suits every problem, so the runs take turns."""
        turns = TURNS_TO_IMPROVE if self.improving else TURNS
        self.tactic = turns[number % len(turns)]
        self.guided, self.ambitious = self.tactic == NEAR_BEST, self.tactic == AMBITIOUS
        self.shuffling = self.seeded or self.tactic == AT_RANDOM
        return 0

    def remember(self) -> None:
        """Keep the solution in the store: a better one is likely to be near it."""
        self.improving = True
        for variable in range(self.store.count):
            self.best[variable] = self.store.low[variable]

    def recall(self, solution: Sequence[int]) -> None:
        """As `remember`, for a solution that another search found."""
        self.improving = True
        for variable, value in enumerate(solution):
            self.best[variable] = value

    def blame(self, decided: int) -> int:
        """Weigh the variables of what has just failed, after a decision on `decided`."""
        network, self.horizon = self.network, HORIZON
        if self.store.victim >= 0:
            self.weight[self.store.victim] += 1
        if network.culprit >= 0:
            propagator = cython.cast(Propagator, network.propagators[network.culprit])
            share = 2.0 / max(propagator.count, 2)
            for place in range(propagator.count):
                self.weight[propagator.variables[place]] += share
        elif ARC <= network.culprit <= EXCLUSION:
            self.weight[network.source] += 1
        elif network.culprit == PRECEDENCE:
            row = self.store.detail
            self.weight[network.precedences.cells[row + BEFORE]] += 2.0 / 3
            self.weight[network.precedences.cells[row + AFTER]] += 2.0 / 3
            self.weight[network.precedences.cells[row + SWITCH]] += 2.0 / 3
        elif network.culprit == CLAUSE:
            cells, place = network.clauses.cells, self.store.detail + LITERALS
            while place < cells[self.store.detail + END]:
                self.weight[cells[place] >> 3] += 1
                place += 2
        self.weight[decided] += 1
        return 0

    def pick_variable(self, start: int, end: int) -> int:
        end = min(end, start + self.horizon)
        self.store.clock.credit -= end - start
        chosen = self.most_urgent(start, end)
        for place in range(start, end if self.tactic == BY_STAKE else start):
            variable = self.order[place]
            if self.stake[variable] > self.stake[chosen] and self.store.size[variable] > 1:
                chosen = variable
        return chosen

    def most_urgent(self, start: int, end: int) -> int:
        size, chosen, best = self.store.size, self.order[start], 0.0
        for place in range(start, end):
            variable = self.order[place]
            score = self.weight[variable] * (size[variable] > 1) / size[variable]
            if score > best:
                chosen, best = variable, score
        return chosen

    def pick_value(self) -> int:
        chosen = self.variable
        if self.store.size[chosen] == 2 or not self._choose_place(self.tier_of[chosen]):
            self.choose_value(chosen)
        return 0

    def _choose_place(self, tier: int) -> bool:
        """A value with only two places left in a permutation is a narrower choice."""
        advised = self.preferred_start[self.variable] < self.preferred_start[self.variable + 1]
        if advised or self.guided or self.tactic == BY_STAKE:
            return False
        best = 0.0
        surveyed = self.permutations
        if len(surveyed) > SURVEYED:
            surveyed = self.permutations_of.get(self.variable, [])
        for each in surveyed:
            permutation = cython.cast(Permutation, each)
            self.store.clock.credit -= permutation.work
            if permutation.find_pair(self.store, self.weight) and permutation.pair_weight > best:
                if self.tier_of[permutation.pair_variable] == tier:
                    best = permutation.pair_weight
                    self.variable, self.value = permutation.pair_variable, permutation.pair_value
        return best > 0

    def choose_value(self, variable: int) -> None:
        store = self.store
        low, high = store.low[variable], store.high[variable]
        if self.guided and store.contains(variable, self.best[variable]):
            if not self.shuffling or self.random(20):
                self.value = self.best[variable]
                return
        found = False
        for place in range(self.preferred_start[variable], self.preferred_start[variable + 1]):
            if store.contains(variable, self.preferred[place]):
                self.value, found = self.preferred[place], True
                if not self.seeded or self.random(4) == 0:
                    break
        if found:
            return
        upwards = self.upwards[variable]
        if store.size[variable] > BISECTED and store.width[variable] == 0:
            if self.shuffling and not self.guided:
                upwards = self.random(2)
            self.relation, self.value = ABOVE if upwards else AT_MOST, low + ((high - low) >> 1)
        elif self.shuffling and not self.guided:
            self.value = store.next_value(variable, low + self.random(high - low + 1))
        else:
            self.value = high if upwards else low
