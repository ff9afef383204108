"""What changes during a search: the domains and the assignment."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from random import Random
from typing import Any

from cspkit.backends.base import Query
from cspkit.backends.textbook.network import Network, Relation
from cspkit.model.domains import Domain
from cspkit.model.expressions import Variable

Values = list[Any]


class Domains(dict[Variable, Values]):
    """The values left to each variable. A list is replaced, never edited, so it can come back."""

    def __init__(self, initial: Mapping[Variable, Values]) -> None:
        super().__init__(initial)
        self._trail: list[tuple[Variable, Values]] = []
        self.changed = set(initial)  # since this set was last cleared

    def __setitem__(self, x: Variable, values: Values) -> None:
        self._trail.append((x, self[x]))
        self._put(x, values)

    def _put(self, x: Variable, values: Values) -> None:
        super().__setitem__(x, values)
        self.changed.add(x)

    @contextmanager
    def restored(self) -> Iterator[None]:
        """Whatever the block removes is put back at its end."""
        mark = len(self._trail)
        yield
        while len(self._trail) > mark:
            self._put(*self._trail.pop())


class State:
    """One run of an algorithm on a network."""

    def __init__(self, network: Network, query: Query) -> None:
        self.network, self.query, self.stats = network, query, network.budget.stats
        listed: dict[Domain, Values] = {}
        for domain in {x.domain for x in network.variables}:
            network.budget.check()
            listed[domain] = list(domain.values)
        self.domains = Domains({x: listed[x.domain] for x in network.variables})
        self.assignment: dict[Variable, Any] = {}
        self.depth: dict[Variable, int] = {}  # how many variables were assigned before each
        self.had_choice: dict[Variable, bool] = {}  # more than one value, when it was assigned
        self.failures: Counter[Relation] = Counter()  # how often each relation ended a branch
        self.random = Random(query.seed or 0)

    def unassigned(self, variables: Iterable[Variable]) -> list[Variable]:
        return [x for x in variables if x not in self.assignment]

    def completed(self, x: Variable) -> list[Relation]:
        """The relations on `x` whose variables are all assigned."""
        relations = self.network.relations_on[x]
        return [each for each in relations if all(y in self.assignment for y in each.scope)]

    def assign(self, x: Variable, value: Any) -> None:
        self.depth[x] = len(self.assignment)
        self.had_choice[x] = len(self.domains[x]) > 1
        self.assignment[x] = value
        self.domains[x] = [value]

    @contextmanager
    def trying(self, x: Variable, value: Any) -> Iterator[None]:
        """One node: `x` has the value, and what follows from that holds, until the block ends."""
        self.stats.nodes += 1
        with self.domains.restored():
            self.assign(x, value)
            yield
            del self.assignment[x]

    def fail(self, relation: Relation) -> None:
        self.failures[relation] += 1

    def keep(self, x: Variable, wanted: Callable[[Any], bool]) -> tuple[Any, ...]:
        """Narrow a domain to the wanted values, and return the others."""
        kept: Values = []
        removed: Values = []
        for value in self.domains[x]:
            (kept if wanted(value) else removed).append(value)
        if removed:
            self.domains[x] = kept
        return tuple(removed)
