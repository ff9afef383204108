"""What the algorithms report as they run. `str(event)` says it in a sentence."""

from collections.abc import Generator, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, TypeVar, dataclass_transform

from cspkit.backends.textbook.network import Arc, Relation
from cspkit.model.display import counted, listing
from cspkit.model.expressions import Variable

UPCOMING = 24  # how much of the front of the queue an event keeps

T = TypeVar("T")


@dataclass_transform(frozen_default=True, eq_default=False)
def event(cls: type[T]) -> type[T]:
    """Events compare by identity, as `==` on their variables would build a condition."""
    return dataclass(frozen=True, slots=True, eq=False)(cls)


@event
class Event:
    is_solution: ClassVar[bool] = False

    @property
    def kind(self) -> str:
        """The name of the class, in lower case."""
        return type(self).__name__.lower()


Steps = Generator[Event, None, T]  # yields events, and returns a T


def leaving(removed: Sequence[Any], x: Variable, why: str) -> str:
    """`why` has `{}` where `it` or `them` belongs, at its last such place."""
    verb, pronoun = ("leaves", "it") if len(removed) == 1 else ("leave", "them")
    return f"{listing(removed)} {verb} {x.name}: {pronoun.join(why.rsplit('{}', 1))}"


@event
class Narrow(Event):
    """Values went for a reason that involves no other variable."""

    variable: Variable
    removed: tuple[Any, ...]
    reason: str
    relation: Relation | None = None

    def __str__(self) -> str:
        return leaving(self.removed, self.variable, self.reason + " rules {} out")


@event
class Enqueue(Event):
    """AC-3 starts, with `waiting` arcs in its queue, of which `upcoming` are the first."""

    waiting: int
    upcoming: tuple[Arc, ...]

    def __str__(self) -> str:
        return f"AC-3 starts with {counted(self.waiting, 'arc')} in the queue"


@event
class Removal(Event):
    """Values of an arc's variable went, for want of support."""

    arc: Arc
    removed: tuple[Any, ...]

    @property
    def variable(self) -> Variable:
        return self.arc.variable


@event
class Revise(Removal):
    """An arc was revised, which put `queued` more in the queue."""

    queued: int = 0
    waiting: int = 0
    upcoming: tuple[Arc, ...] = ()

    def __str__(self) -> str:
        arc = self.arc
        if not self.removed:
            return f"{arc} removes nothing"
        if len(arc.others) == 1:
            why = f"{arc.other.name} has no value that allows {{}}"
        else:
            why = f"no values of {listing(arc.others)} allow {{}}"
        return leaving(self.removed, arc.variable, why)


@event
class Prune(Removal):
    """Forward checking removed values, given the values of the arc's other variables."""

    given: tuple[Any, ...]

    def __str__(self) -> str:
        verb = "rules" if len(self.given) == 1 else "rule"
        why = f"{_equations(self.arc.others, self.given)} {verb} {{}} out"
        return leaving(self.removed, self.variable, why)


def _equations(variables: Iterable[Variable], values: Iterable[Any], most: int = 6) -> str:
    pairs = zip(variables, values, strict=True)
    return listing([f"{x.name} = {value}" for x, value in pairs], most)


@event
class WipeOut(Event):
    variable: Variable

    def __str__(self) -> str:
        return f"{self.variable.name} has no values left: a dead end"


@event
class Conflict(Event):
    """The values of a relation's variables, all assigned, break it."""

    relation: Relation
    values: tuple[Any, ...]

    def __str__(self) -> str:
        if not self.values:
            return f"The constraint {self.relation} can never hold"
        return f"{_equations(self.relation.scope, self.values)} break {self.relation.short_name}"


@event
class Select(Event):
    """The next variable was chosen, and its values put in order."""

    variable: Variable
    values: tuple[Any, ...]
    depth: int
    reason: str
    ruled_out: tuple[int, ...]  # under LCV, how many of the neighbours' values each would remove

    def __str__(self) -> str:
        values: Sequence[Any] = self.values
        if len(self.ruled_out) > 1:
            values = [f"{a} (rules out {n})" for a, n in zip(values, self.ruled_out, strict=True)]
        return f"Choose {self.variable}, {self.reason}; it can be {listing(values, last='or')}"


@event
class Assign(Event):
    """A node of the search tree, below `depth` others. All that was done deeper is undone."""

    variable: Variable
    value: Any
    depth: int

    def __str__(self) -> str:
        return f"Try {self.variable.name} = {self.value}"


@event
class Backtrack(Event):
    """Every value of the variable has been tried. `to` is None at the root."""

    variable: Variable
    depth: int
    to: Variable | None

    def __str__(self) -> str:
        return f"{self.variable.name} has no more values to try: {self.way_back}"

    @property
    def way_back(self) -> str:
        return "the search is over" if self.to is None else f"go back to {self.to.name}"


@event
class Backjump(Backtrack):
    """The way back passes over variables that had no part in the failure."""

    conflict_set: tuple[Variable, ...]
    skipped: tuple[Variable, ...]

    def __str__(self) -> str:
        if self.to is None:
            return f"{self.variable} fails whatever {listing(self.skipped)} may be: no way back"
        return (
            f"{self.variable} fails because of {listing(self.conflict_set)}: "
            f"jump back to {self.to}, over {listing(self.skipped)}"
        )


@event
class Solved(Event):
    is_solution = True
    assignment: Mapping[Variable, Any]

    @property
    def in_words(self) -> str:
        values = _equations(self.assignment, self.assignment.values(), most=10)
        return values or "there is nothing to assign"

    def __str__(self) -> str:
        return f"A solution: {self.in_words}"


@event
class Plan(Event):
    """The variables that will be searched, and the order in which the rest form trees."""

    cutset: tuple[Variable, ...]
    order: tuple[Variable, ...]

    def __str__(self) -> str:
        graph = f"Without {listing(self.cutset)}, the graph" if self.cutset else "The graph"
        return f"{graph} has no cycle; parents before children, it runs {listing(self.order, 9)}"


@event
class Frontier(Event):
    """Every partial solution was extended to one more variable. `first` is one that survived."""

    variable: Variable
    tried: int
    size: int
    first: Mapping[Variable, Any]

    def __str__(self) -> str:
        return (
            f"Extend to {self.variable}: {counted(self.tried, 'value')} tried, "
            f"and the frontier holds {counted(self.size, 'partial solution')}"
        )


@event
class Place(Event):
    """Local search starts from a full assignment, in which the `conflicted` break constraints."""

    assignment: Mapping[Variable, Any]
    conflicts: int
    conflicted: tuple[Variable, ...]

    def __str__(self) -> str:
        return f"Start with a value for every variable: {counted(self.conflicts, 'conflict')}"


@event
class Move(Event):
    """Local search gave new values to one variable or, in a swap, to two."""

    changes: Mapping[Variable, Any]
    before: int
    conflicts: int
    conflicted: tuple[Variable, ...]
    scores: tuple[tuple[Any, int], ...] = ()  # min-conflicts: each value, and its conflicts

    def __str__(self) -> str:
        what = _equations(self.changes, self.changes.values())
        verb = "Swap, so that" if len(self.changes) == 2 else "Set"
        if self.conflicts == self.before:
            return f"{verb} {what}: still {counted(self.conflicts, 'conflict')}"
        way = "fall" if self.conflicts < self.before else "rise"
        return f"{verb} {what}: conflicts {way} from {self.before:,} to {self.conflicts:,}"


@event
class Stay(Move):
    """Min-conflicts drew, from a variable's best values, the one that it already had."""

    def __str__(self) -> str:
        what = _equations(self.changes, self.changes.values())
        return f"Keep {what}, as no value is better: still {counted(self.conflicts, 'conflict')}"
