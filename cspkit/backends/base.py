"""The protocol that every backend follows.

A backend is built once for a problem and then answers queries, one at a time. It speaks in
variable ids and value codes (see `model/domains.py`). It must define `solutions`; the other
questions have answers here in terms of that one, which it replaces where it can do better.

It adds its work to `budget.stats`: `nodes`, `failures`, `checks` and `restarts`, and if it learns,
`conflicts` and `learnt`.
"""

from collections.abc import Callable, Collection, Generator, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any, ClassVar, Protocol

import numpy as np

from cspkit.budget import Budget, Stats
from cspkit.engine.store import EQUAL, UNEQUAL
from cspkit.errors import LimitReached, Unsupported
from cspkit.model.domains import Codes
from cspkit.model.problem import Problem
from cspkit.model.solution import Solution

Answers = Generator[Codes, None, None]
Literals = Codes  # a row for each: a variable's id, `EQUAL` or `UNEQUAL`, and one of its codes

FREE = np.iinfo(np.int64).min  # in a batch of givens, a variable that is not given


@dataclass(frozen=True)
class Settings:
    """How to search. `select` and `order` are a name, or a function of the user's."""

    inference: str | None = None
    select: str | Callable[..., Any] | None = None
    order: str | Callable[..., Any] | None = None
    tuning: Mapping[str, Any] = field(default_factory=dict)  # keywords that one backend alone takes
    brief: bool = False  # for a backend that is not `complete`: give up early, as another is next

    @property
    def explicit(self) -> bool:
        """Was the textbook search asked for?"""
        return any(choice is not None for choice in (self.inference, self.select, self.order))


@dataclass(frozen=True)
class Query:
    """What differs from one call to the next. Every code here is in its variable's domain."""

    assume: Mapping[int, int] = field(default_factory=dict)
    forbid: Mapping[int, Collection[int]] = field(default_factory=dict)
    on: Sequence[int] | None = None  # solutions that agree on these variables count as one
    seed: int | None = None
    beat: Codes | None = None  # a solution in hand: `improvements` may skip those no better
    threads: int = 1  # for `first` and `improvements`, on a backend that is `threaded`
    # For `first` and `improvements`: codes to try first. They may cover any of the variables, and
    # may break the constraints, `assume` or `forbid`. They are no part of the question.
    hint: Mapping[int, int] = field(default_factory=dict)

    @classmethod
    def exactly(cls, codes: Codes, seed: int | None = None) -> "Query":
        """The query whose one solution this is."""
        return cls(dict(enumerate(codes.tolist())), seed=seed)

    def assuming(self, id: int, code: int) -> "Query":
        return replace(self, assume={**self.assume, id: code})

    def forbidding(self, id: int, codes: Collection[int]) -> "Query":
        return replace(self, forbid={**self.forbid, id: {*self.forbid.get(id, ()), *codes}})


@dataclass(frozen=True)
class Inference:
    """What propagation left: the codes of each variable, or a wipe-out and where it was."""

    codes: Sequence[Sequence[int] | Codes] | None
    wiped_out: int | None = None


class RegionSearch(Protocol):
    """An optimisation that works on one region of its search at a time. It is sent to workers, as
    are its regions and its solutions, which may have codes of its own after the model's.
    """

    resumes: bool  # does what is left of a region leave out the work done in it?

    @property
    def whole(self) -> Any:
        """The region that holds every solution."""

    def enter(self, region: Any, best: Codes | None, budget: Budget) -> None:
        """Get ready to look there for solutions that are better than `best`."""

    def improvements(self, budget: Budget) -> Answers:
        """Ever better solutions, until there are none or the budget stops it.

        It may report bounds as `Backend.improvements` does. They need hold only in the region.
        """

    def least_nodes(self) -> int:
        """How many it should be allowed before it is stopped."""

    def divisions(self, pieces: int, budget: Budget) -> Iterator[list[Any]]:
        """Once stopped, what is left of the region, in ever more pieces up to about so many."""


class Splitter:
    """Where to divide a backend's search, so that workers can share it."""

    evidence: ClassVar[int] = 0  # nodes of the whole search, before which `pays` cannot tell

    def pays(self, stats: Stats) -> bool:
        """Is the search worth dividing, to judge by a try at the whole of it?"""
        return True

    def factors(self, query: Query, budget: Budget) -> list[Query]:
        """Queries whose counts multiply to this one's."""
        return [query]

    def children(self, query: Query, budget: Budget) -> list[tuple[float, Query]]:
        """Narrower queries, each after a guess at its size; none if it cannot be divided.

        Each solution is in exactly one. So under a projection, divide only on its variables.
        """
        raise NotImplementedError

    def resumable(self, query: Query, budget: Budget) -> RegionSearch | None:
        """An optimisation that keeps what it has learnt when stopped, if the backend has one."""
        return None


def equalities(ids: Codes, codes: Codes) -> Literals:
    literals = np.full((len(ids), 3), EQUAL, np.int64)
    literals[:, 0], literals[:, 2] = ids, codes
    return literals


class Trials:
    """Many small questions in a row, each about some literals. A backend that can carry its work
    from one to the next has a subclass. Any other question to the backend ends them.
    """

    def __init__(self, backend: "Backend", on: Sequence[int], budget: Budget) -> None:
        """`on` are the variables that tell solutions apart."""
        if not backend.complete:
            raise Unsupported(f"the {backend.name} backend cannot rule a solution out; use native")
        self.backend, self.on, self.budget = backend, np.array(on, np.int64), budget
        self.known: Codes | None = None
        self.core: Sequence[int] = ()  # after a `find` of nothing: the rows that suffice for that

    def look_beside(self, known: Codes | None) -> None:
        """From now on, `find` only solutions that differ from this one; with None, any.

        It may lack the last variables, if they follow from the rest.
        """
        self.known = known

    def find(
        self, given: Literals, patience: int | None = None, hint: Literals | None = None
    ) -> Codes | None:
        """A solution in which the literals hold. It is quickest if they begin as the last did.

        It may raise `Impatient` after `patience` conflicts, and may try the values in `hint` first.
        """
        self.core = range(len(given))
        assume: dict[int, int] = {}
        forbid: dict[int, set[int]] = {}
        for id, relation, code in given.tolist():
            if relation == UNEQUAL:
                forbid.setdefault(id, set()).add(code)
            elif assume.setdefault(id, code) != code:
                return None
        self.budget.check()
        if self.known is None:
            return self.backend.first(Query(assume, forbid), self.budget)
        query, known = Query(assume, forbid, self.on.tolist()), self.known[self.on]
        with closing(self.backend.solutions(query, self.budget)) as found:
            return next((codes for codes in found if (codes[self.on] != known).any()), None)

    def sample(self, given: Literals, wishes: Literals) -> Codes | None:
        """Any solution in which `given` holds, with as many of the wishes as come easily, the
        earlier ones first. Each wish is that a variable equal a code.
        """
        self.look_beside(None)
        found = self.find(given)
        for wish in wishes if found is not None else ():
            assert found is not None
            more = np.vstack([given, wish])
            if (granted := found if found[wish[0]] == wish[2] else self.find(more)) is not None:
                found, given = granted, more
        return found


class Impatient(LimitReached):
    """A trial has used up its patience."""


class Backend:
    """A prepared problem. Its objective is None unless the question is to optimise."""

    name: ClassVar[str]

    # What it can do. Other code asks these, and never tests the name.
    complete: ClassVar[bool] = True  # given time, can it list, count and prove there is no more?
    shows_inference: ClassVar[bool] = False  # does it answer `propagate`?
    finds_cores: ClassVar[bool] = False  # does it answer `core`?
    threaded: ClassVar[bool] = False  # does it use `Query.threads` cores by itself?
    races: ClassVar[bool] = False  # does another seed take it another way to a first solution?
    textbook_settings: ClassVar[bool] = False  # does it take `inference`, `select` and `order`?
    keywords: ClassVar[Collection[str]] = ()  # its own, which reach it in `Settings.tuning`

    def __init__(self, problem: Problem, settings: Settings, budget: Budget) -> None:
        """Lower the problem, or raise `Unsupported`, naming the constraint in the way."""
        self.problem, self.settings = problem, settings

    @classmethod
    def suits(cls, problem: Problem) -> bool:
        """Should `auto` try this before `native`? A quick look at the problem's structure."""
        return False

    @classmethod
    def check_tuning(cls, tuning: Mapping[str, Any]) -> None:
        """Raise `ModelError` for any value of its `keywords` that it can refuse at once."""

    def prepare(self, budget: Budget) -> None:
        """Finish any preparation that would otherwise wait for the first search."""

    def solutions(self, query: Query, budget: Budget) -> Answers:
        """Each solution once, as a fresh array. To end is to have proved that no more exist."""
        raise NotImplementedError

    def first(self, query: Query, budget: Budget) -> Codes | None:
        """Any one solution, or None if there is none."""
        with closing(self.solutions(query, budget)) as found:
            return next(found, None)

    def count(self, query: Query, budget: Budget) -> int:
        """How many solutions. `budget.stats.solutions` stays a lower bound on the way."""
        for _ in self.solutions(query, budget):
            budget.stats.solutions += 1
        return budget.stats.solutions

    def improvements(self, query: Query, budget: Budget) -> Answers:
        """Ever better solutions. To end is to have proved the last one optimal.

        At any time it may call `budget.report_bound(value)`, in the objective's own units (see
        `CostScale`), to say that no solution still to be yielded can be better than that
        value. So the least cost left at the root will do, even though the search has demanded a
        cost below the last one yielded, or below `query.beat`. A weaker report does no harm.
        """
        objective, best = self.problem.objective, None
        assert objective is not None
        for codes in self.solutions(query, budget):
            value = Solution(self.problem, codes)[objective.expression]
            if value is not None and (
                best is None or (value > best if objective.maximize else value < best)
            ):
                best = value
                yield codes

    def core(self, query: Query, budget: Budget) -> Codes | set[int]:
        """For a backend that `finds_cores`: a solution, or else some of the variables in the
        query, such that what it says of them alone leaves no solution.
        """
        raise NotImplementedError

    def trials(self, on: Sequence[int], budget: Budget) -> Trials:
        return Trials(self, on, budget)

    def split(self) -> Splitter | None:
        """How to divide its search, if that can be done. This call itself must take no time."""
        return None

    def propagate(self, query: Query, budget: Budget) -> Inference:
        raise Unsupported(f"the {self.name} backend cannot show its inference; use native")

    def batch(self, givens: Codes, limit: int, budget: Budget) -> tuple[Codes, Codes, Codes]:
        """Solve once for each row of givens (a code or `FREE` for each variable).

        Returns, for each row: how many solutions it has, counting no further than `limit`; the
        first of them; and the nodes that it took. If time runs out, the arrays end early.
        """
        counts, nodes = np.zeros((2, len(givens)), dtype=np.int64)
        firsts = np.zeros_like(givens)
        for row, given in enumerate(givens.tolist()):
            query = Query({id: code for id, code in enumerate(given) if code != FREE})
            before = budget.stats.nodes
            try:
                budget.check()
                with closing(self.solutions(query, budget)) as found:
                    for codes in islice(found, limit):
                        counts[row] += 1
                        if counts[row] == 1:
                            firsts[row] = codes
            except LimitReached:
                return counts[:row], firsts[:row], nodes[:row]
            nodes[row] = budget.stats.nodes - before
        return counts, firsts, nodes
