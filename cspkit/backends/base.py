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
from cspkit.errors import LimitReached, Unsupported
from cspkit.model.domains import Codes
from cspkit.model.problem import Problem
from cspkit.model.solution import Solution

Answers = Generator[Codes, None, None]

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
