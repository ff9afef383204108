"""The fewest constraints to drop so that the rest have a solution.

Whatever is dropped must include a member of every conflict. So choose the smallest set that meets
the conflicts known so far; either dropping it works, or what is left holds a new conflict. This is
the implicit hitting set method (Davies and Bacchus, 2011).
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from cspkit.analysis.explaining.conflicts import Shrinking, Trials
from cspkit.errors import LimitReached
from cspkit.model.expressions import any_of
from cspkit.model.model import Model
from cspkit.model.problem import Constraint
from cspkit.solving.solver import Solver


@dataclass
class Repair:
    dropped: list[Constraint] | None = None  # the best known to work
    at_least: int = 1  # no fewer will do

    @property
    def proved(self) -> bool:
        return self.dropped is not None and len(self.dropped) == self.at_least


def fewest_to_drop(
    trials: Trials, given: Sequence[Constraint], conflict: list[Constraint]
) -> Repair:
    """`given` is never dropped. If time runs out, this returns what it has."""
    constraints, repair = trials.problem.constraints, Repair()
    conflicts, dropped = [conflict], {_most_suspect(trials, conflict, Counter())}
    blamed = Counter(conflict)
    try:
        while True:
            # Go on greedily to a repair that works, learning more conflicts on the way.
            kept = [each for each in constraints if each not in dropped]
            while (codes := trials.solve([*given, *kept])) is None:
                conflicts.append(Shrinking(trials, given, kept).finish())
                blamed.update(conflicts[-1])
                dropped.add(suspect := _most_suspect(trials, conflicts[-1], blamed))
                kept.remove(suspect)
            broken = [c for c in constraints if c in dropped and not trials.holds(c, codes)]
            if repair.dropped is None or len(broken) < len(repair.dropped):
                repair.dropped = broken
            if not repair.proved:
                dropped = _hitting_set(trials, conflicts)
                repair.at_least = len(dropped)
            if repair.proved:
                return repair
    except LimitReached:
        return repair


def _most_suspect(
    trials: Trials, conflict: list[Constraint], blamed: Counter[Constraint]
) -> Constraint:
    """The one in most conflicts, and then the narrowest: a given, rather than a puzzle's rule."""
    return min(conflict, key=lambda each: (-blamed[each], len(trials.scope(each))))


def _hitting_set(trials: Trials, conflicts: list[list[Constraint]]) -> set[Constraint]:
    """A smallest set with a member in each conflict. Unrelated conflicts are solved apart."""
    from networkx.utils import UnionFind

    related: UnionFind[Constraint] = UnionFind()
    for conflict in conflicts:
        related.union(*conflict)
    groups: dict[Constraint, list[list[Constraint]]] = {}
    for conflict in conflicts:
        groups.setdefault(related[conflict[0]], []).append(conflict)
    return {each for group in groups.values() for each in _hit_all(trials, group)}


def _hit_all(trials: Trials, conflicts: list[list[Constraint]]) -> list[Constraint]:
    places: dict[Constraint, list[int]] = {}
    for number, conflict in enumerate(conflicts):
        for constraint in conflict:
            places.setdefault(constraint, []).append(number)
    # Of constraints in just the same conflicts, one is enough to choose from.
    widest_first = sorted(places, key=lambda each: -len(trials.scope(each)))
    choices = {tuple(places[each]): each for each in widest_first}.values()
    model = Model()
    drop = {each: model.bool(str(number)) for number, each in enumerate(choices)}
    model.add(any_of([drop[each] for each in conflict if each in drop]) for conflict in conflicts)
    model.minimize(sum(drop.values()))
    result = Solver(model, backend="native").solve(time_limit=max(trials.budget.remaining(), 0))
    if not result.complete:
        raise LimitReached()
    return [each for each, variable in drop.items() if result[variable]]
