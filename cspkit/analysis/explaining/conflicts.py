"""Shrinking a set of constraints that has no solution to a minimal conflict.

Put the constraints in a row and find the shortest start of it that has no solution: its last
constraint is needed, and all that follow can go (de Siqueira and Puget, 1988). Repeat on the rest.
The invariant is that the set in hand has been proved to have no solution, so a search that is cut
short still has a true conflict to show.

Where there are many small constraints, a backend that learns first throws out most of them at a
stroke, by cores, and then answers the trials without preparing each one (see `switches.py`).
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any, cast

from cspkit.analysis.explaining.switches import Laborious, Switchboard, can_switch
from cspkit.backends.registry import backend_named
from cspkit.budget import Budget
from cspkit.errors import LimitReached, Unsupported
from cspkit.model.domains import Codes
from cspkit.model.evaluate import evaluate, scope
from cspkit.model.expressions import Variable
from cspkit.model.problem import Constraint, Problem
from cspkit.model.solution import codes_of
from cspkit.solving.options import Keywords, Options
from cspkit.solving.solver import Solver

WIDEST_ROTATED = 12  # variables in a constraint; a wider one costs more than the solve it saves
VALUES_ROTATED = 16
FEWEST_SWITCHED = 24  # fewer constraints are quick to prepare again for each trial
PATIENCE = 5000  # conflicts on a switchboard, if no trial without one has taken a tenth as many


class Trials:
    """Solves one problem again and again with some of its constraints, on one clock."""

    def __init__(self, problem: Problem, budget: Budget, keywords: dict[str, Any]) -> None:
        self.problem, self.budget, self.keywords = problem, budget, keywords
        self._scopes: dict[Constraint, list[Variable]] = {}
        options = Options.of(cast(Keywords, keywords))
        kind = backend_named("native" if options.backend == "auto" else options.backend)
        as_it_likes = not options.settings.explicit and options.tuning.get("learning") is not False
        self.learner = kind if kind.finds_cores and as_it_likes else None
        self.board: Switchboard | None = None
        self.patience = PATIENCE

    def wire(self, constraints: Sequence[Constraint]) -> bool:
        """Put these constraints on a switchboard, if that is worth it."""
        self.board = None
        if self.learner is not None and len(constraints) >= FEWEST_SWITCHED:
            small = dict.fromkeys(filter(can_switch, constraints))
            if len(small) >= FEWEST_SWITCHED:
                fixed = [each for each in constraints if each not in small]
                self.board = Switchboard(self.problem, fixed, [*small], self.learner, self.budget)
        return self.board is not None

    def core(self, constraints: Sequence[Constraint]) -> Codes | set[Constraint]:
        """A solution, or else some of the constraints that have none."""
        if self.board is not None and self.board.serves(constraints):
            self.budget.check()
            self._count_solve()
            try:
                return self.board.solve(constraints, self.patience)
            except (Laborious, Unsupported):
                self.board = self.learner = None
        codes = self.solve(constraints)
        return set(constraints) if codes is None else codes

    def _count_solve(self) -> None:
        self.budget.stats.details["solves"] = self.budget.stats.details.get("solves", 0) + 1

    def solve(self, constraints: Iterable[Constraint]) -> Codes | None:
        """A solution, or None if it is proved that there is none."""
        self.budget.check()
        problem = replace(self.problem, constraints=tuple(constraints), objective=None)
        result = Solver(problem, **self.keywords).solve(time_limit=max(self.budget.remaining(), 0))
        stats = self.budget.stats
        stats.backend = stats.backend or result.backend
        stats.nodes += result.stats.nodes
        self.patience = max(self.patience, 10 * result.stats.failures)
        self._count_solve()
        if result.status == "unknown":
            raise LimitReached()
        return codes_of(result) if result else None

    def scope(self, constraint: Constraint) -> list[Variable]:
        if constraint not in self._scopes:
            self.budget.check()
            self._scopes[constraint] = scope(constraint.condition)
        return self._scopes[constraint]

    def by_variable(self, constraints: Iterable[Constraint]) -> dict[Variable, list[Constraint]]:
        touching = defaultdict(list)
        for constraint in constraints:
            for variable in self.scope(constraint):
                touching[variable].append(constraint)
        return touching

    def holds(self, constraint: Constraint, codes: Codes) -> bool:
        self.budget.check()
        return bool(evaluate(constraint.condition, lambda x: x.domain.value(codes.item(x.id))))


class Shrinking:
    """`given`, `needed` and `doubtful` together have no solution; `given` alone has one."""

    def __init__(
        self, trials: Trials, given: Sequence[Constraint], constraints: Iterable[Constraint]
    ) -> None:
        self.trials, self.given = trials, given
        self.needed: list[Constraint] = []
        self.doubtful = list(constraints)

    def finish(self) -> list[Constraint]:
        """The minimal conflict."""
        tight = False
        self._trim()
        while self.doubtful:
            before = len(self.doubtful)
            if (witness := self._shorten(tight)) is None:
                break
            tight = len(self.doubtful) == before
            self.needed.append(self.doubtful.pop())
            self._rotate(witness)
            self._put_nearest_first()
        return self.needed

    def _trim(self) -> None:
        """Keep only a core, and then a core of that, while each is much smaller than the last."""
        before = 2 * len(self.doubtful) + 1
        while 2 * len(self.doubtful) < before:
            before = len(self.doubtful)
            if not self.trials.wire([*self.given, *self.doubtful]):
                return
            for _ in range(2):  # in the other order, other constraints get the blame
                self._try(len(self.doubtful))
                self.doubtful.reverse()

    def _try(self, length: int) -> Codes | None:
        """A solution with so many of the doubtful; if there is none, only a core of them stays."""
        found = self.trials.core([*self.given, *self.needed, *self.doubtful[:length]])
        if not isinstance(found, set):
            return found
        self.doubtful = [each for each in self.doubtful[:length] if each in found]
        return None

    def _shorten(self, tight: bool) -> Codes | None:
        """Cut `doubtful` to its shortest failing start; return what breaks only its last one.

        Lengths grow from 0, to keep the trials small, and are then bisected. `tight` says that
        nothing went last time, so that trying all but one will probably settle it.
        """
        solvable, witness = -1, None
        length = len(self.doubtful) - 1 if tight else 0
        while solvable + 1 < len(self.doubtful):
            passed = set(self.doubtful[: max(solvable, 0)])
            if (codes := self._try(length)) is not None:
                solvable, witness = length, codes
            elif solvable > 0:  # the core may have left out some of those too
                solvable = len(passed.intersection(self.doubtful))
            length = min(4 * solvable + 4, (solvable + len(self.doubtful)) // 2)
        return witness

    def _put_nearest_first(self) -> None:
        """A minimal conflict is connected, so look near what is needed, and drop what is apart."""
        touching = self.trials.by_variable([*self.given, *self.doubtful])
        reached, seen = list(self.needed), set(self.needed)
        for constraint in reached:
            for variable in self.trials.scope(constraint):
                fresh = [other for other in touching.pop(variable, ()) if other not in seen]
                seen.update(fresh)
                reached += fresh
        doubtful = set(self.doubtful)
        self.doubtful = [constraint for constraint in reached if constraint in doubtful]

    def _rotate(self, witness: Codes) -> None:
        """Model rotation (Marques-Silva and Lynce, 2011), which saves a solve for each success.

        An assignment that breaks just one constraint shows that it is needed. Changing one
        variable often moves the fault to a neighbour, which is then needed too.
        """
        touching = self.trials.by_variable([*self.given, *self.needed, *self.doubtful])
        doubtful = set(self.doubtful)
        pending = [(self.needed[-1], witness)]
        try:
            while pending and doubtful:
                constraint, codes = pending.pop()
                for variable in self._repairs(constraint, codes):
                    broken = (c for c in touching[variable] if not self.trials.holds(c, codes))
                    only = next(broken)  # there is one, as the whole has no solution
                    if only in doubtful and next(broken, None) is None:
                        doubtful.remove(only)
                        self.needed.append(only)
                        pending.append((only, codes.copy()))
        finally:
            self.doubtful = [each for each in self.doubtful if each in doubtful]

    def _repairs(self, constraint: Constraint, codes: Codes) -> Iterator[Variable]:
        """Change `codes` in one variable so that the constraint holds; then put it back."""
        variables = self.trials.scope(constraint)
        if len(variables) > WIDEST_ROTATED:
            return
        near = [codes.item(x.id) + step for x in variables for step in (-1, 0, 1)]
        for variable in variables:
            before, domain = codes.item(variable.id), variable.domain
            promising = (code for code in near if domain.direct and code in domain)
            for code in dict.fromkeys(chain(promising, domain.codes[:VALUES_ROTATED])):
                codes[variable.id] = code
                if self.trials.holds(constraint, codes):
                    yield variable
            codes[variable.id] = before
