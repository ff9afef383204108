"""One query's search: greedy starts, tabu runs from each, and knowing when to give up."""

import math
import random
import time
from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Integral
from typing import Any

from cspkit.backends.base import Answers, Query
from cspkit.backends.local.goal import Goal
from cspkit.backends.local.log import MoveLog
from cspkit.backends.local.pools import fixed_codes, follow_hint, pools_of
from cspkit.backends.local.rules import Lowered, Scoped
from cspkit.backends.metering import metered
from cspkit.budget import Budget
from cspkit.engine.local.conflicts import State
from cspkit.engine.local.greedy import Greedy
from cspkit.engine.local.tables import Pools, watches_of
from cspkit.engine.local.tabu import Tabu
from cspkit.errors import LimitReached, ModelError
from cspkit.model.problem import Problem
from cspkit.model.solution import Solution

NEIGHBOURHOODS = ("fast", "full")
FRUITLESS_SECONDS = 5.0  # of CPU time without progress, after which a search with no limit ends
ENDLESS = 2**62
# A brief search's patience is counted in rules brought up to date; a call to Python is worth many.
BRIEF, BRIEF_FOR_EACH_VARIABLE, PYTHON_CALL = 1_000_000, 20, 100
BRIEF_IN_ALL = 8  # times its patience, however well it is going


@dataclass(frozen=True)
class Tuning:
    """The keywords that `local` alone takes."""

    neighbourhood: str = "fast"
    tabu: int = 10
    max_steps: int | None = None
    log: bool = False

    def __post_init__(self) -> None:
        if self.neighbourhood not in NEIGHBOURHOODS:
            raise ModelError(f"neighbourhood must be fast or full, not {self.neighbourhood!r}")
        if not _is_count(self.tabu) or self.tabu > 100_000:
            raise ModelError(f"tabu must be from 0 to 100,000 iterations, not {self.tabu!r}")
        if self.max_steps is not None and not _is_count(self.max_steps):
            raise ModelError(f"max_steps must be 0 or more, not {self.max_steps!r}")
        if self.log not in (True, False):
            raise ModelError("log must be True or False; the moves go to stats.details['log']")


def _is_count(number: Any) -> bool:
    return isinstance(number, Integral) and int(number) >= 0


class Search:
    """`run` yields a solution or, with an objective, ever better ones. It ends only on a proof."""

    def __init__(
        self, problem: Problem, lowered: Lowered, tuning: Tuning, query: Query, budget: Budget
    ) -> None:
        self.problem, self.lowered, self.tuning = problem, lowered, tuning
        self.query, self.budget = query, budget
        self.seeds = random.Random(str(query.seed or 0))
        self.details = budget.stats.details
        self.log = MoveLog(problem) if tuning.log else None
        if self.log is not None:
            self.details["log"] = self.log.record

    def run(self) -> Answers:
        problem, lowered = self.problem, self.lowered
        fixed = fixed_codes(lowered, self.query, problem.size)
        if fixed is None:
            return
        with metered(lowered.clock, self.budget):
            with self.budget.in_force():
                goal = Goal(problem.objective, lowered, self.budget) if problem.objective else None
                self._prepare(fixed, [goal.scoped] if goal else [])
                self._start(self.query.hint)
            while True:
                with self.budget.in_force():  # a constraint's definition can be slow
                    self._repair()
                codes = self.state.values[: problem.size].copy()
                yield codes
                if goal is None or problem.objective is None:
                    raise LimitReached("local search finds one solution, and cannot find them all")
                value = Solution(problem, codes)[problem.objective.expression]
                if not goal.demand_better(value):
                    return
                self.state.recount()
                if self.log is not None:
                    self.log.beat(self.tabu.iteration, value, self.state.conflicts)

    def _prepare(self, fixed: Mapping[int, int], extra: list[Scoped]) -> None:
        rules = [*self.lowered.rules, *extra]
        for id, banned in self.query.forbid.items():
            self.budget.check()
            rules.append(self.lowered.forbidding(self.problem.variables[id], banned))
        pools = pools_of(self.problem, self.lowered, fixed, self.budget)
        self.pools, self.assignments = pools, _assignments(pools)
        self.budget.check()
        watches = watches_of([each.variables for each in rules], len(pools.pool))
        self.budget.check()
        self.state = State([each.rule for each in rules], watches, pools, self.lowered.clock)
        full, log = self.tuning.neighbourhood == "full", self.log.move if self.log else None
        self.tabu = Tabu(self.state, self.seeds.getrandbits(62), full, self.tuning.tabu, log)

    def _start(self, hint: Mapping[int, int]) -> None:
        Greedy(self.state, self.seeds.getrandbits(62)).build()
        if hint:
            follow_hint(self.state.values, self.pools, hint)
        self.state.recount()
        self.details.setdefault("greedy_conflicts", self.state.conflicts)
        if self.log is not None:
            codes = self.state.values[: self.problem.size]
            self.log.start(self.tabu.iteration, codes, self.state.conflicts)

    def _repair(self) -> None:
        """Bring the conflicts to 0, starting afresh whenever a run stalls; or give up."""
        state, tabu, clock = self.state, self.tabu, self.lowered.clock
        asked = self.tuning.max_steps
        limited = asked is not None or self.budget.deadline < math.inf
        # By then a small problem's assignments have all been within reach many times over.
        last = tabu.iteration + 2000 + 50 * self.assignments if asked is None else asked
        last = min(last, ENDLESS)
        patience = 200 + 10 * self.problem.size
        brief = self.lowered.brief
        now = self._effort if brief else time.thread_time
        fewest, since, poll = state.conflicts, now(), clock.poll
        began, fruitless = since, BRIEF + BRIEF_FOR_EACH_VARIABLE * self.problem.size

        def watch_progress() -> None:
            nonlocal fewest, since
            poll()
            if 0 < tabu.fewest < fewest:
                fewest, since = tabu.fewest, now()
            if brief:
                if now() - since > fruitless or now() - began > BRIEF_IN_ALL * fruitless:
                    raise self._given_up("a brief attempt was not enough")
            elif not limited and now() - since > FRUITLESS_SECONDS:
                raise self._given_up(f"{FRUITLESS_SECONDS:g} s brought no progress")

        clock.spend(ENDLESS)  # from here, polls come at the same points every time
        clock.poll = watch_progress
        try:
            while True:
                movable = tabu.run(patience, last)
                fewest = min(fewest, tabu.fewest)
                if state.conflicts == 0:
                    return
                if not movable:
                    raise self._given_up("no variable in a conflict can move")
                if tabu.iteration >= last:
                    raise self._given_up(f"{tabu.iteration:,} iterations were not enough")
                clock.restarts += 1
                patience += patience // 4
                self._start({})
        finally:
            clock.poll = poll
            self.details["fewest_conflicts"] = min(fewest, tabu.fewest)

    def _effort(self) -> float:
        checks = self.budget.stats.checks + self.lowered.clock.checks
        return checks + self.tabu.iteration + PYTHON_CALL * self.lowered.calls

    def _given_up(self, why: str) -> LimitReached:
        self.details["gave_up"] = why
        return LimitReached(f"local search gave up ({why})")


def _assignments(pools: Pools) -> int:
    """How many complete assignments the moves can reach, or `ENDLESS` if they are many."""
    if len(pools.pool) > 10_000:
        return ENDLESS
    total, left = 1, list(pools.sizes)
    for pool in pools.pool.tolist():
        total = min(total * left[pool], ENDLESS)
        left[pool] -= pools.first_members[pool] >= 0
    return total
