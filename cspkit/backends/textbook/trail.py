"""The facts that the learning search has come to, in order, and the reasons for each.

A fact says that a variable has one of some values. A decision starts a new level, and every other
fact has a cause: the relation or the clause that removed the values. What holds at level 0 holds
for good, so it is never a reason and is not kept as a fact.
"""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from cspkit.backends.textbook.network import Relation
from cspkit.backends.textbook.state import State
from cspkit.backends.textbook.supports import Remaining, Test, support_test
from cspkit.model.expressions import Variable


class Clause:
    """At least one of its variables has one of the values that `literals` gives it."""

    def __init__(self, number: int, literals: dict[Variable, frozenset[Any]]) -> None:
        self.number, self.literals, self.scope = number, literals, tuple(literals)
        self.name = f"clause {number}"

    def open_variables(self, domains: Remaining) -> Iterator[Variable]:
        """Those that can still make it true."""
        return (x for x, values in self.literals.items() if not values.isdisjoint(domains[x]))


@dataclass(eq=False)
class Fact:
    variable: Variable
    values: frozenset[Any]  # a conflict is the fact that leaves none
    level: int
    place: int  # on the trail
    cause: Relation | Clause | None  # a decision has none


class Trail:
    def __init__(self, state: State) -> None:
        self.state = state
        self.facts: list[Fact] = []
        self.decisions: list[Fact] = []
        self.root = dict(state.domains)  # the domains at level 0

    @property
    def level(self) -> int:
        return len(self.decisions)

    @contextmanager
    def trying(self, x: Variable, value: Any) -> Iterator[None]:
        """One node. To assign a variable its only value decides nothing, and starts no level."""
        count, level = len(self.facts), self.level
        if len(self.state.domains[x]) > 1:
            self.decisions.append(Fact(x, frozenset([value]), level + 1, count, None))
            self.facts.append(self.decisions[-1])
        with self.state.trying(x, value):
            yield
        del self.facts[count:], self.decisions[level:]

    def note(self, x: Variable, removed: Collection[Any], cause: Relation | Clause) -> None:
        """Values have just gone. If one is left, the fact is that `x` has it."""
        left = self.state.domains[x]
        if not self.level:
            self.root[x] = left
        elif left:
            values = frozenset(left) if len(left) == 1 else frozenset(x.values).difference(removed)
            self.facts.append(Fact(x, values, self.level, len(self.facts), cause))

    def conflict(self, x: Variable, cause: Relation | Clause) -> Fact:
        return Fact(x, frozenset(), self.level, len(self.facts), cause)

    def reasons(self, fact: Fact) -> list[Fact]:
        """Earlier facts from which its cause infers it.

        All those on the cause's variables are enough. Each is dropped in turn, the latest first, if
        the inference can be made without it. The tests that this takes are not counted as checks.
        """
        x, cause, stats = fact.variable, fact.cause, self.state.stats
        if cause is None:
            return []
        domains = {y: self.root[y] for y in cause.scope}
        kept = [each for each in self.facts[: fact.place] if each.variable in domains]
        checks = stats.checks

        def narrow(y: Variable, facts: list[Fact]) -> None:
            own = [each.values for each in facts if each.variable is y]
            domains[y] = [v for v in self.root[y] if all(v in values for values in own)]

        for y in cause.scope:
            narrow(y, kept)
        for candidate in kept[::-1]:
            without = [each for each in kept if each is not candidate]
            narrow(candidate.variable, without)
            supported = _support_test(cause, x, domains)
            if any(supported(value) for value in domains[x] if value not in fact.values):
                narrow(candidate.variable, kept)
            else:
                kept = without
        stats.checks = checks
        return kept


def _support_test(cause: Relation | Clause, x: Variable, domains: Remaining) -> Test:
    if isinstance(cause, Relation):
        return support_test(next(arc for arc in cause.arcs if arc.variable is x), domains)
    elsewhere = any(y is not x for y in cause.open_variables(domains))
    return lambda value: elsewhere or value in cause.literals[x]
