"""What the learning search reports, besides the events of any search."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any

from cspkit.backends.textbook.events import Event, event, leaving
from cspkit.model.display import listing
from cspkit.model.expressions import Variable

MOST_LISTED = 8

Literals = Mapping[Variable, tuple[Any, ...]]  # a clause: some variable has one of its values here


def claim(x: Variable, values: Collection[Any], as_choice: bool = False) -> str:
    """That `x` has one of the values. A fact lists those that it rules out, and a clause, which is
    the opposite of facts, lists the same ones `as_choice`."""
    kept = set(values)
    inside, outside = ([v for v in x.values if (v in kept) is side] for side in (True, False))
    if len(inside) == 1:
        return f"{x.name} = {inside[0]}"
    if x.domain.integer and len(inside) > 2 and len(outside) > 2:
        if min(inside) > max(outside):
            return f"{x.name} ≥ {min(inside)}"
        if max(inside) < min(outside):
            return f"{x.name} ≤ {max(inside)}"
    if max(len(inside), len(outside)) > MOST_LISTED:
        as_choice = len(inside) < len(outside)
    if len(outside) == 1 or (outside and not as_choice):
        return f"{x.name} ≠ {_commas(outside)}"
    return f"{x.name} in {{{_commas(inside)}}}"


def _commas(values: list[Any]) -> str:
    more = [f"and {len(values) - 4} more"] if len(values) > MOST_LISTED else []
    return ", ".join(map(str, values[:4] + more if more else values))


def clause_in_words(clause: Literals) -> str:
    return " or ".join(claim(x, values, as_choice=True) for x, values in clause.items())


@event
class Implication:
    """A node of an implication graph: `variable` has one of the `values`. The conflict has none."""

    variable: Variable
    values: tuple[Any, ...]
    level: int
    cause: str | None  # the name of a constraint or a clause; None for a decision
    because: tuple[int, ...]  # places in the graph; only the conflict's level is followed back

    def __str__(self) -> str:
        return claim(self.variable, self.values) if self.values else "conflict"


@event
class Analysis(Event):
    """A step in the analysis of a conflict. The facts at the places `nogood` cannot all hold."""

    graph: tuple[Implication, ...]  # in the order in which they came to hold; the conflict is last
    nogood: tuple[int, ...]

    def facts(self, places: Iterable[int]) -> str:
        texts = [str(self.graph[place]) for place in places]
        return " and ".join(texts) if len(texts) <= 4 else f"{len(texts)} facts"


@event
class Analyse(Analysis):
    def __str__(self) -> str:
        verb = {1: "cannot hold", 2: "cannot both hold"}.get(len(self.nogood), "cannot all hold")
        return f"A conflict at level {self.graph[-1].level}: {self.facts(self.nogood)} {verb}"


@event
class Resolve(Analysis):
    """The nogood's latest fact gave way to the facts that implied it."""

    replaced: int

    def __str__(self) -> str:
        fact = self.graph[self.replaced]
        if not fact.because:
            return f"Drop {fact}, which holds whatever is decided"
        return f"Replace {fact} by what implied it: {self.facts(fact.because)}"


@event
class Learn(Analysis):
    """The nogood's last fact is its only one from the conflict's level: the first UIP."""

    number: int
    clause: Literals

    def __str__(self) -> str:
        return f"Learn clause {self.number}: {clause_in_words(self.clause)}"


@event
class Exclude(Event):
    """A clause against the decisions that led to a solution, so that the search can go on."""

    number: int
    clause: Literals

    def __str__(self) -> str:
        return f"Add clause {self.number}, against this solution: {clause_in_words(self.clause)}"


@event
class Jump(Event):
    """The decisions on the `undone` variables are taken back, and `depth` nodes stay."""

    level: int
    depth: int
    undone: tuple[Variable, ...]

    def __str__(self) -> str:
        verb = "Jump" if len(self.undone) > 1 else "Go"
        return f"{verb} back to level {self.level}, which undoes {listing(self.undone)}"


@event
class Fire(Event):
    """All the other parts of a clause are false, so its part on this variable must be true."""

    variable: Variable
    removed: tuple[Any, ...]
    number: int

    def __str__(self) -> str:
        return leaving(self.removed, self.variable, f"clause {self.number} rules {{}} out")


@event
class Violate(Event):
    number: int

    def __str__(self) -> str:
        return f"Every part of clause {self.number} is false: a dead end"


@event
class Finish(Event):
    def __str__(self) -> str:
        return "No decision is left to take back: the search is over"
