"""Checking a student's min-conflicts, whatever its random choices and tie-breaks.

Every step that the definition allows is worked out, so the check is whether some run of that many
steps ends where the student's did.
"""

from collections.abc import Callable
from functools import cache
from itertools import product
from random import Random
from typing import Any

from cspkit.model.display import counted, listing
from cspkit.teach.exercises.small_problems import Case, judged_on_arcs, tangled_cases, written
from cspkit.teach.exercises.verdicts import Verdict, watched

Values = tuple[int, ...]  # one for each variable

STARTS = 4  # for each case
PATIENCE = 60  # steps, in which a fair choice between two variables is sure enough to take each

# With all at 0, B is in the most conflicts and cannot move. Only A and C can mend them.
TRAP = Case(((0, 1), (0,), (0, 1)), ((0, "!=", 1), (1, "!=", 2)))


class Landscape:
    """The assignments of a case, and the steps between them."""

    def __init__(self, case: Case) -> None:
        self.case, self.variables = case, list(case.domains())
        self.broken = cache(lambda values: case.broken_by(self.named(values)))
        self.best = cache(self._best)

    def named(self, values: Values) -> dict[Any, int]:
        return dict(zip(self.variables, values, strict=True))

    def conflicted(self, values: Values) -> set[int]:
        return {x.id for relation in self.broken(values) for x in relation.scope}

    def conflicts(self, values: Values, id: int) -> int:
        return sum(any(x.id == id for x in relation.scope) for relation in self.broken(values))

    def _best(self, values: Values, id: int) -> list[Values]:
        """Where a step that picks this variable may lead."""
        moves = [(*values[:id], value, *values[id + 1 :]) for value in self.case.values[id]]
        fewest = min(len(self.broken(move)) for move in moves)
        return [move for move in moves if len(self.broken(move)) == fewest]

    def ends(self, start: Values, steps: int) -> set[Values]:
        """Where that many steps may lead, unless a solution comes first."""
        latest = {start}
        for _ in range(steps):
            moves = (self.best(values, id) for values in latest for id in self.conflicted(values))
            latest = {values for values in latest if not self.broken(values)}.union(*moves)
        return latest

    def why_no_step(self, start: Values, end: Values) -> str:
        changed = [x for x in self.variables if start[x.id] != end[x.id]]
        if not changed:
            return "changes nothing, though each variable in conflict has a better value"
        if len(changed) > 1:
            return f"changes {listing(changed)}, but one step changes only one variable"
        x, id = changed[0], changed[0].id
        if id not in self.conflicted(start):
            return f"changes {x}, which is in no broken constraint"
        best = self.best(start, id)[0]
        return (
            f"sets {x} = {end[id]}, which has {counted(self.conflicts(end, id), 'conflict')}, "
            f"but {x} = {best[id]} has {self.conflicts(best, id)}"
        )


def check_min_conflicts(min_conflicts: Callable[..., bool]) -> Verdict:
    """`min_conflicts(assignment, domains, arcs, steps)` repairs the assignment for up to that many
    steps; is it then a solution?
    """

    def fault_from(land: Landscape, start: Values, steps: int) -> str | None:
        case, assignment = land.case, land.named(start)
        answer = watched(min_conflicts)(assignment, case.domains(), case.arcs, steps)
        if fault := case.fault_in_form(assignment):
            return f"leaves the assignment as {assignment!r}, which {fault}"
        end = tuple(assignment[x] for x in land.variables)
        if isinstance(answer, dict):
            return "should change `assignment` itself and return True or False, not a dict"
        if answer and end == start and land.broken(start):
            return "returns True, but leaves `assignment` as it was. Change that dict itself"
        if end not in land.ends(start, steps):
            if steps == 1:
                return land.why_no_step(start, end)
            return (
                f"ends at {written(assignment)}, where min-conflicts cannot. Each step must look "
                "afresh for the variables in conflict, and only a solution ends the steps early"
            )
        broken = land.broken(end)
        if answer is None or bool(answer) == bool(broken):
            what = f"breaks {broken[0]}" if broken else "is a solution"
            return (
                f"ends at {written(assignment)}, which {what}, so it should return {not broken}, "
                f"not {answer!r}"
            )
        if broken and steps == PATIENCE:
            return (
                f"ends at {written(assignment)}, though a step could mend {broken[0]}. Pick at "
                "random among all the variables in conflict, and go on until the steps run out"
            )
        return None

    def judge(case: Case) -> str | None:
        land, every = Landscape(case), list(product(*case.values))
        starts = sorted(Random(0).sample(every, min(STARTS, len(every))))
        lengths = (1, 3, PATIENCE) if case == TRAP or _is_sure_to_mend(land) else (1, 3)
        for steps, start in product(lengths, starts):
            if fault := fault_from(land, start, steps):
                return f"From {written(land.named(start))}, with steps={steps}, it {fault}."
        return None

    form = "min_conflicts(assignment, domains, arcs, steps)"
    every = sorted([*tangled_cases(), TRAP], key=lambda case: case.size)
    return judged_on_arcs(min_conflicts, judge, form, every)


def _is_sure_to_mend(land: Landscape) -> bool:
    """Are there just two variables, of which one can always reach a solution in one step?"""
    return len(land.variables) == 2 and all(
        any(not land.broken(land.best(values, id)[0]) for id in (0, 1))
        for values in product(*land.case.values)
    )
