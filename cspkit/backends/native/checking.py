"""`learning="check"`: test every explanation, and every learnt clause, as it is made.

A bad explanation cuts off solutions, which no check of an answer can see. So this looks for an
assignment that has an explanation's facts, satisfies its constraint's definition, and yet escapes
its conclusion. It tries them all where they are few, and a sample where they are many. Explanations
and clauses must also hold in the solutions that the plain search finds beforehand.
"""

import math
import random
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice, product

from cspkit.backends.base import Query
from cspkit.backends.flat import form
from cspkit.backends.flat.meaning import holds
from cspkit.backends.native.prepared import Prepared
from cspkit.engine.branching.brancher import Brancher
from cspkit.engine.log import LEARNT, NOGOOD, PRECEDENCE, SKIPPED
from cspkit.engine.search import Search
from cspkit.engine.store import ABOVE, EQUAL, UNEQUAL, WITHIN
from cspkit.errors import WrongAnswer

Literal = tuple[int, int, int]  # a variable, a relation and a value

KNOWN, STEPS = 30, 10**7  # the most solutions that are found beforehand, and work spent on it
REMEMBERED = 100_000  # explanations that passed, and need no second look
EVERY = 300  # assignments that are all tried
SAMPLE = 8
LISTED = 130  # values of one variable; of more, those at each end


class Checker:
    def __init__(self, flat: form.Flat, prepared: Prepared) -> None:
        self.flat, self.network, self.why = flat, prepared.network, prepared.network.why
        self.declared, self.cost = prepared.declared, prepared.cost
        self.known = _some_solutions(prepared)
        self.mentions: dict[int, list[tuple[frozenset[int], form.Primitive]]] = defaultdict(list)
        for primitive in flat.primitives:
            scope = frozenset(form.variables_of(primitive))
            for variable in scope:
                self.mentions[variable].append((scope, primitive))
        self.solutions: list[Sequence[int]] = []  # those that the search has still to find
        self.passed: set[object] = set()
        self.random = random.Random(0)

    def new_query(self, tally: dict[str, int]) -> None:
        self.solutions, self.tally = self.known, tally
        self.passed.clear()

    def give_up_solutions(self, cost: int | None) -> None:
        self.solutions = [s for s in self.solutions if cost is not None and s[self.cost] < cost]

    def _count(self, what: str) -> None:
        self.tally[what] = self.tally.get(what, 0) + 1

    def learnt(self, clause: Sequence[Literal]) -> None:
        self._count("clauses_checked")
        for solution in self.solutions:
            if not any(self._true(literal, solution[literal[0]]) for literal in clause):
                raise WrongAnswer(f"the learnt clause {clause} rules out the solution {solution}")

    def explained(
        self, reason: int, stated: Sequence[tuple[int, int]], conclusion: Literal | None
    ) -> None:
        """With no conclusion, the facts are said to be a contradiction."""
        facts = [self.why.literal(*fact) for fact in stated]
        self._count("explanations_checked")
        key = (reason, conclusion, *facts)
        if key not in self.passed and (fault := self._fault(reason, stated, facts, conclusion)):
            who = type(self.network.propagators[reason]).__name__ if reason >= 0 else reason
            raise WrongAnswer(f"{who} explains {conclusion or 'its failure'} by {facts}, {fault}")
        if len(self.passed) < REMEMBERED:
            self.passed.add(key)

    def _fault(
        self,
        reason: int,
        stated: Sequence[tuple[int, int]],
        facts: Sequence[Literal],
        conclusion: Literal | None,
    ) -> str | None:
        for (entry, _), fact in zip(stated, facts, strict=True):
            left = [] if reason == SKIPPED else self._left(fact[0])  # that is half way through
            if entry >= self.why.moment or not all(self._true(fact, value) for value in left):
                return f"but {fact} did not hold then"
        escape = [*facts, *([] if conclusion is None else [_opposite(conclusion)])]
        for solution in self.solutions:
            if all(self._true(literal, solution[literal[0]]) for literal in escape):
                return f"which rules out the solution {solution}"
        across = reason >= self.declared or (reason == PRECEDENCE and conclusion is None)
        if across or reason in (LEARNT, NOGOOD) or not escape:
            return None
        witness = self._escapes(escape, reason)
        return None if witness is None else f"but its constraint allows {witness}"

    def _escapes(self, literals: Sequence[Literal], reason: int) -> Mapping[int, int] | None:
        """An assignment with these literals that the constraints behind the reason allow."""
        named = {variable for variable, _, _ in literals}
        involved = named.union(self.network.propagators[reason].scope if reason >= 0 else ())
        involved = {x for x in involved if len(self.flat.domains[x]) > 1}
        suspects = [] if reason == SKIPPED else self.mentions[min(involved)]
        covering = [(scope, each) for scope, each in suspects if involved <= scope]
        moment, self.why.moment = self.why.moment, 1  # to read the domains at the root
        try:
            witness = None
            for group in [[each] for each in covering] * (len(covering) > 1) + [covering]:
                variables = sorted(named.union(*(scope for scope, _ in group)))
                tried = self._assignments(variables, literals)
                allowed = (each for each in tried if all(holds(p, each) for _, p in group))
                if (witness := next(allowed, None)) is None:
                    return None
            return witness
        finally:
            self.why.moment = moment

    def _assignments(
        self, variables: Sequence[int], literals: Sequence[Literal]
    ) -> Iterator[dict[int, int]]:
        columns = []
        for variable in variables:
            own = [literal for literal in literals if literal[0] == variable]
            left = self._left(variable, [value for _, relation, value in own if relation != WITHIN])
            columns.append([v for v in left if all(self._true(literal, v) for literal in own)])
        rows: Iterable[Sequence[int]] = product(*columns)
        if math.prod(map(len, columns)) > EVERY:
            self._count("checked_by_sampling")
            rows = ([self._any_of(column) for column in columns] for _ in range(SAMPLE))
        return (dict(zip(variables, row, strict=True)) for row in rows)

    def _any_of(self, values: Sequence[int]) -> int:
        return self.random.choice([values[0], values[-1], self.random.choice(values)])

    def _left(self, variable: int, near: Iterable[int] = ()) -> list[int]:
        """Its values at the explanation's moment; if many, those near its bounds and these."""
        low, high = self.why.low(variable), self.why.high(variable)
        values: Iterable[int] = range(low, high + 1)
        if high - low > LISTED:
            values = sorted({v for mid in (low, high, *near) for v in range(mid - 8, mid + 9)})
        return list(islice((v for v in values if self.why.contains(variable, v)), 4 * LISTED))

    def _true(self, literal: Literal, value: int) -> bool:
        variable, relation, other = literal
        if relation == WITHIN:
            return other >> (value - self.flat.domains[variable][0]) & 1 == 1
        return (value == other if relation in (EQUAL, UNEQUAL) else value <= other) != (
            relation in (UNEQUAL, ABOVE)
        )


def _some_solutions(prepared: Prepared) -> list[Sequence[int]]:
    """With their helpers, by the plain search."""
    brancher, found = Brancher(prepared.network), list[Sequence[int]]()
    brancher.plan([range(prepared.store.count)], 1)
    search = Search(prepared.network, brancher, -1)
    prepared.restrict(Query())
    search.start(False, 0)
    search.pause_at = prepared.clock.work() + STEPS
    while len(found) < KNOWN and search.advance():
        found.append(prepared.store.snapshot(prepared.store.count).tolist())
    return found


def _opposite(literal: Literal) -> Literal:
    variable, relation, value = literal
    return (variable, relation, ~value) if relation == WITHIN else (variable, relation ^ 1, value)
