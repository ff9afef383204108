"""The plain search and the learning search, taking turns on one query.

Neither is always the better. The plain search is several times quicker for each failure, and wins
where failures have nothing in common, as with queens or rulers. Learning wins, often by far more,
where they have. So the plain search has a short first turn, which settles easy questions, and after
that the turns double in length, and most of each goes to the search that `Learner` trusts.
Turns are measured in the engine's steps, so a run can be repeated.

Both work on one store, and keep what they have found when they hand it over. Solutions that have
been reported are ruled out by the query's nogoods, which both searches then obey.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from cspkit.backends.base import Query
from cspkit.backends.native.learner import Learner
from cspkit.backends.native.prepared import Prepared
from cspkit.engine.log import Creeping
from cspkit.engine.search import Search
from cspkit.engine.store import ABOVE, AT_MOST, EQUAL, UNEQUAL

if TYPE_CHECKING:
    from cspkit.engine.learning.search import LearningSearch

Literal = tuple[int, int, int]

ENDLESS = 2**62
FIRST_TURN, FOR_EACH_VARIABLE = 1_000_000, 100  # steps of the plain search
FIRST_LENGTH = 3_000_000  # steps of learning's first turn, if it is trusted
SHARE = 20  # the trusted search's turn has this many times the other's steps
MOST_NOGOODS = 1 << 21  # cells; past that, the plain search lists the rest alone
EASY = 4  # conflicts for each solution, under which listing is the plain search's job


class Turns:
    """For one query. `advance` leaves each solution, or each better one, in the store."""

    def __init__(self, prepared: Prepared, plain: Search, learner: Learner, query: Query) -> None:
        """The store must be restricted to the query, and the plain search started."""
        self.prepared, self.store, self.clock = prepared, prepared.store, prepared.clock
        self.plain, self.learner, self.query = plain, learner, query
        self.shown: Sequence[int] = ()  # the variables that tell solutions apart
        self.given: list[Literal] = []  # what is assumed besides the query
        self.learning: LearningSearch | None = None  # while it is its turn
        self.bound: int | None = None  # the most that a further solution may cost
        self.length, self.reported, self.holding, self.shared = FIRST_LENGTH, 0, False, False
        self.assumed: list[Literal] = []
        self.started = False  # has learning had a turn?
        self.least = self.store.bounds(max(prepared.cost, 0))[0]
        self.length *= 1 if learner.trusted() else 8
        if learner.allowed:
            first = FIRST_TURN if learner.trusted() else self.length
            first += FOR_EACH_VARIABLE * self.store.count
            proved = learner.judged() and learner.trusted()
            self._time_plain(0 if learner.always or proved or query.hint else first)

    def advance(self) -> bool:
        while True:
            if self.learning is None and self.learner.always and not self.started:
                found, paused = False, True
            elif self.learning is None:
                found, paused = self.plain.advance(), self.plain.paused
            else:
                found, paused = self._learn(self.learning)
            if found:
                self.reported += 1
                self.holding = self.learning is not None
                if self.prepared.cost >= 0:
                    self._keep(self.store.snapshot(self.store.count).tolist())
                return True
            if not paused or not self._swap():
                return False

    def count(self) -> None:
        """Add every solution to the clock's tally."""
        while True:
            if self.learning is None and (self.started or not self.learner.always):
                self.plain.count()
                self.reported += self.plain.found
                if not self.plain.paused or not self._swap():
                    return
            elif self.advance():
                self.clock.solutions += 1
            else:
                return

    def learn_alone(self) -> bool:
        """As `advance`, so that `blamed` can tell. The store need not be restricted."""
        self.until = ENDLESS
        if self.learner.allowed:
            if not self._enter_learning():
                return False
            found, paused = self._learn(self.learner.search)
            if not paused:
                return found
        self.learning = None  # learning cannot be had, so every assumption is to blame
        self._time_plain(ENDLESS // 2)
        return self.prepared.restrict(self.query) and self.plain.advance()

    def blamed(self) -> set[int]:
        """With no solution: the variables whose assumptions suffice for that."""
        if self.learning is None:
            return {*self.query.assume, *self.query.forbid}
        return {self.assumed[number][0] for number in self.learning.core}

    def beat(self, solution: Sequence[int]) -> bool:
        """Begin with this solution in hand. False if there is plainly none better."""
        self._keep(solution)
        self.learner.brancher.recall(solution)
        bounded = self.store.impose(self.prepared.cost, AT_MOST, solution[self.prepared.cost] - 1)
        return bounded and self.prepared.network.propagate()

    def least_cost(self) -> int:
        """What has been proved of any solution that is still to come."""
        return max(self.least, self.learner.search.bound) if self.started else self.least

    def _keep(self, solution: Sequence[int]) -> None:
        """Look only for solutions that cost less than this one, and near it first."""
        self.bound, self.learner.best = solution[self.prepared.cost] - 1, solution

    def _time_plain(self, steps: int) -> None:
        self.plain.pause_at = self.clock.work() + steps
        self.plain.punctual = self.learner.trusted() or not steps
        self.plain.patience = steps if self.prepared.cost < 0 else 0

    def _swap(self) -> bool:
        """Hand the store to the other search. False if there turns out to be no solution left."""
        learner, network = self.learner, self.prepared.network
        if self.learning is not None:
            self.learning, self.length = None, 2 * self.length
            self._time_plain(self.length // SHARE if learner.trusted() else self.length)
            if not learner.allowed or network.nogoods.used > MOST_NOGOODS:
                self._time_plain(ENDLESS // 2)
            return self._enter_plain()
        if not self.plain.set_aside():
            return False
        self.least = self.store.bounds(max(self.prepared.cost, 0))[0]
        self.until = self.clock.work() + self.length
        if learner.always:
            self.until = ENDLESS
        elif not learner.trusted():
            self.until -= self.length - self.length // SHARE
        return self._enter_learning()

    def _enter_plain(self) -> bool:
        prepared, store = self.prepared, self.store
        if self.learner.best is not None and self.bound is not None:
            self.learner.brancher.recall(self.learner.best)
        return (
            prepared.restrict(self.query, keep_nogoods=True)
            and all(store.impose(*literal) for literal in self.given)
            and (self.bound is None or store.impose(prepared.cost, AT_MOST, self.bound))
            and prepared.network.nogoods.impose_units()
            and self.learner.search.database.impose_units()
            and self.plain.carry_on()
        )

    def _enter_learning(self) -> bool:
        prepared, learner = self.prepared, self.learner
        self.assumed = [*assumptions(prepared, self.query), *self.given]
        prepared.rewind()
        self.learning = search = learner.search
        if not self.started:
            self.started = True
            learner.new_query(self.query)
        self.turn = (self.reported, search.conflicts)
        self.holding = self.shared = False
        if not search.enter(self.assumed):
            return False
        if self.bound is not None:
            learner.guide()
            return search.demand_at_most(self.bound)
        return not self.reported or self._share()

    def _share(self) -> bool:
        self.plain.trust(())
        self.shared = True
        self.learner.heed_nogoods()
        return self.prepared.network.nogoods.impose_units()

    def _learn(self, search: LearningSearch) -> tuple[bool, bool]:
        """Whether it has found a solution, and whether its turn is over."""
        if self.holding:
            self.holding = False
            if self.bound is not None:
                self.learner.guide()
                if not search.demand_at_most(self.bound):
                    return False, False
            elif not self._block(search):
                return False, False
            elif self._listing_is_easy(search):
                return False, True
        try:
            return search.advance(self.until), search.paused
        except Creeping:
            self.learner.allowed = self.learner.always = False
            return False, True

    def _block(self, search: LearningSearch) -> bool:
        values = self.store.snapshot(self.store.count).tolist()
        nogood = [(variable, UNEQUAL, values[variable]) for variable in self.shown]
        if not self.shared:  # the nogoods must see every change from the root on
            self.prepared.rewind()
            if not (search.enter(self.assumed) and self._share()):
                return False
        search.backjump(0)
        return self.prepared.network.nogoods.add(nogood)

    def _listing_is_easy(self, search: LearningSearch) -> bool:
        if self.prepared.network.nogoods.used > MOST_NOGOODS:
            return True
        found, conflicts = self.reported - self.turn[0], search.conflicts - self.turn[1]
        return not self.learner.always and found >= 16 and conflicts < EASY * found


def assumptions(prepared: Prepared, query: Query) -> list[Literal]:
    literals = [(id, UNEQUAL, code) for id, codes in query.forbid.items() for code in sorted(codes)]
    for id, code in query.assume.items():
        if prepared.store.width_of(id) == 1:
            literals.append((id, EQUAL, code))
        else:
            literals += [(id, ABOVE, code - 1), (id, AT_MOST, code)]
    return literals
