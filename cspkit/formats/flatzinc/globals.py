"""MiniZinc's global constraints as ours, where the two differ: in numbering, and at the edges."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import combinations, pairwise
from typing import Any

import numpy as np

from cspkit.budget import paced
from cspkit.errors import ModelError
from cspkit.formats.flatzinc.arithmetic import terms, total
from cspkit.formats.flatzinc.sets import FALSE, TRUE, in_order
from cspkit.formats.flatzinc.syntax import Integers, Malformed
from cspkit.model.bounds import bounds, never_negative
from cspkit.model.constraints.counting import Cardinality
from cspkit.model.constraints.ordering import Circuit, Inverse, Lex
from cspkit.model.constraints.regular import Regular
from cspkit.model.constraints.scheduling import Cumulative, NoOverlap, NoOverlap2D
from cspkit.model.constraints.tables import Table
from cspkit.model.domains import LARGEST
from cspkit.model.element import where
from cspkit.model.expressions import And, Expression, Or, Variable

Terms = Sequence[Expression]


def table(xs: Terms, entries: Sequence[int]) -> Expression:
    if not xs or len(entries) % len(xs):
        raise Malformed(f"a table of {len(entries)} entries has no rows of {len(xs)}")
    fits = entries and max(map(abs, entries)) <= LARGEST
    rows = np.array(entries, np.int64 if fits else object).reshape(-1, len(xs))
    return Table(xs, rows)


def regular(
    xs: Terms, states: int, symbols: int, moves: Sequence[int], start: int, accepting: Integers
) -> Expression:
    """`moves` has a row for each state and a column for each symbol. State 0 rejects."""
    if symbols < 1 or len(moves) != states * symbols:
        raise Malformed(f"{states} states and {symbols} symbols need {states * symbols} moves")
    triples = [(at // symbols + 1, at % symbols + 1, to) for at, to in enumerate(moves) if to]
    return Regular(xs, triples, start, in_order(accepting))


def circuit(successors: Terms, first: int) -> Expression:
    """No node is its own successor, even when it is the only one."""
    if len(successors) == 1:
        return FALSE
    return _unless_misnumbered(Circuit, [x - first for x in successors])


def subcircuit(successors: Terms, first: int) -> Expression:
    """The tour may be empty. Ours may not, so two more nodes make one just when the rest do not."""
    count, after = len(successors), [x - first for x in successors]
    empty = And(*(x == node for node, x in enumerate(after, 0)))
    spare = where(empty, count + 1, count), where(empty, count, count + 1)
    return And(Circuit([*after, *spare], optional=True), *(x < count for x in after))


def inverse(forward: Terms, forward_first: int, backward: Terms, backward_first: int) -> Expression:
    """Each list holds places in the other, which are numbered from that one's `first`."""
    if len(forward) != len(backward):
        return FALSE
    places = [x - backward_first for x in forward], [x - forward_first for x in backward]
    return _unless_misnumbered(Inverse, *places)


def _unless_misnumbered(kind: Callable[..., Expression], *places: Terms) -> Expression:
    """What is a slip in a model of ours is only a constraint that cannot hold in a file."""
    try:
        return kind(*places)
    except ModelError:
        return FALSE


def disjunctive(starts: Terms, durations: Terms) -> Expression:
    """A task of no duration may lie anywhere."""
    if all(bounds(duration)[0] > 0 for duration in durations):
        return NoOverlap(starts, durations)
    return Cumulative(starts, durations, 1, 1)


def diffn(xs: Terms, ys: Terms, widths: Terms, heights: Terms) -> Expression:
    """MiniZinc does not rule out a negative size, as we do."""
    boxes = NoOverlap2D(xs, ys, widths, heights)
    if all(map(never_negative, [*widths, *heights])):
        return boxes
    return And(
        *(
            Or(*_apart(xs, widths, i, j), *_apart(ys, heights, i, j))
            for i, j in paced(combinations(range(len(xs)), 2))
        )
    )


def _apart(starts: Terms, sizes: Terms, i: int, j: int) -> Terms:
    return starts[i] + sizes[i] <= starts[j], starts[j] + sizes[j] <= starts[i]


def cardinality(xs: Terms, cover: Sequence[int], counts: Terms, closed: bool = False) -> Expression:
    """A value may be listed twice."""
    wanted: dict[int, list[Expression]] = defaultdict(list)
    for value, count in _paired(cover, counts):
        wanted[value].append(count)
    alike = [a == b for same in wanted.values() for a, b in pairwise(same)]
    taken = Cardinality(xs, {value: same[0] for value, same in wanted.items()}, closed=closed)
    return And(taken, *alike) if alike else taken


def cardinality_between(
    xs: Terms, cover: Sequence[int], least: Sequence[int], most: Sequence[int], closed: bool = False
) -> Expression:
    allowed: dict[int, range] = {}
    for value, low, high in _paired(cover, least, most):
        before = allowed.get(value, range(len(xs) + 1))
        allowed[value] = range(max(low, before.start), min(high + 1, before.stop))
    counts = {value: each[0] if len(each) == 1 else each for value, each in allowed.items()}
    return Cardinality(xs, counts, closed=closed)


def lex(first: Terms, second: Terms, strict: bool) -> Expression:
    """Where one list is the start of the other, the shorter comes first."""
    length = min(len(first), len(second))
    strict = strict if len(first) == len(second) else len(first) > len(second)
    return Lex(first[:length], second[:length], strict=strict)


def bin_loads(loads: Terms, first: int, bins: Terms, weights: Sequence[int]) -> Expression:
    numbers = range(first, first + len(loads))
    exact = (
        _load(number, bins, weights) == load for number, load in zip(numbers, loads, strict=True)
    )
    return And(*exact, total(loads) == sum(weights), *(x.isin(numbers) for x in bins))


def bin_capacities(
    capacities: Sequence[int], first: int, bins: Terms, weights: Sequence[int]
) -> Expression:
    """Each bin also takes at least what the others have no room for."""
    numbers, spare = range(first, first + len(capacities)), sum(capacities) - sum(weights)
    parts = [x.isin(numbers) for x in bins]
    for number, capacity in zip(numbers, capacities, strict=True):
        load = _load(number, bins, weights)
        parts += load <= capacity, load >= capacity - spare if capacity > spare else TRUE
    return And(*parts)


def _load(number: int, bins: Terms, weights: Sequence[int]) -> Expression:
    able = [
        (weight, x == number)
        for weight, x in paced(_paired(weights, bins))
        if not isinstance(x, Variable) or number in x.domain
    ]
    return total(terms([weight for weight, _ in able], [inside for _, inside in able]))


def _paired(*lists: Sequence[Any]) -> list[tuple[Any, ...]]:
    if len(set(map(len, lists))) > 1:
        raise Malformed("its arrays must have the same length")
    return list(zip(*lists, strict=True))
