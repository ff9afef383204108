"""A problem whose constraints can be switched off, so that one prepared search serves every trial.

Each constraint holds only if its switch is on, and a trial assumes that some switches are. What is
learnt in one trial serves the next, and a trial that fails says which switches it needed: a core.
A global constraint would lose its propagator behind a switch, so it is always on, and a trial
with other globals needs another board.
"""

from collections.abc import Collection, Sequence
from dataclasses import replace

from cspkit.backends.base import Backend, Query, Settings
from cspkit.budget import Budget, paced
from cspkit.model.arrays import PackedArray
from cspkit.model.constraints.base import has_global
from cspkit.model.domains import Codes
from cspkit.model.problem import Constraint, Problem


class Laborious(Exception):
    """Switches have hidden something that made the problem easy, such as a clique of `!=`."""


def can_switch(constraint: Constraint) -> bool:
    return not has_global(constraint.condition)


class Switchboard:
    def __init__(
        self,
        problem: Problem,
        fixed: Sequence[Constraint],
        switched: Sequence[Constraint],
        kind: type[Backend],
        budget: Budget,
    ) -> None:
        variables = problem.variables.extension()
        block = variables.declare("switches of an explanation", (len(switched),), range(2))
        pairs = paced(zip(PackedArray.of(block), switched, strict=True))
        guarded = [replace(each, condition=on.implies(each.condition)) for on, each in pairs]
        self.size, self.fixed, self.budget = problem.size, list(fixed), budget
        self.switches = {each: block.first + place for place, each in enumerate(switched)}
        whole = Problem(
            variables=variables,
            blocks=(*problem.blocks, block),
            size=block.first + block.size,
            constraints=(*fixed, *guarded),
            objective=None,
            phases=(),
            weights=dict.fromkeys(self.switches.values(), (1, 0)),  # off, unless assumed
            restarts=None,
        )
        self.backend = kind(whole, Settings(), budget)

    def serves(self, constraints: Collection[Constraint]) -> bool:
        return {each for each in constraints if each not in self.switches} == set(self.fixed)

    def solve(self, constraints: Sequence[Constraint], patience: int) -> Codes | set[Constraint]:
        """A solution, or else a core. Earlier constraints are the likelier to be in it."""
        stats, limit = self.budget.stats, self.budget.stats.conflicts + patience

        def give_up() -> None:
            if stats.conflicts > limit:
                raise Laborious

        on = {self.switches[each]: each for each in constraints if each in self.switches}
        self.budget.on_check = give_up
        try:
            found = self.backend.core(Query(dict.fromkeys(on, 1)), self.budget)
        finally:
            self.budget.on_check = None
        if isinstance(found, set):
            return {*self.fixed, *(on[switch] for switch in found)}
        return found[: self.size]
