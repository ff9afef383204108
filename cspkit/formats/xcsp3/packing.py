"""The XCSP3 constraints on packing, scheduling and flows."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Any

from cspkit.budget import paced
from cspkit.errors import InputError
from cspkit.formats.xcsp3.functions import compare
from cspkit.formats.xcsp3.parts import Parts
from cspkit.formats.xcsp3.sequences import alphabet
from cspkit.model.bounds import may_be_zero, never_negative
from cspkit.model.constraints.scheduling import Cumulative, NoOverlap, NoOverlap2D
from cspkit.model.expressions import Constant, Expression, Or, Sum


def no_overlap(parts: Parts) -> Iterator[Expression]:
    """Of tasks, or of boxes in any number of dimensions. By default an empty one fits anywhere."""
    zero_ignored = parts.flag("zeroIgnored", default=True)
    if any(child.text.startswith("(") for child in parts.node.children):
        origins, lengths = parts.rows("origins"), parts.rows("lengths")
    else:
        origins = [[origin] for origin in parts.expressions("origins")]
        lengths = [[length] for length in parts.expressions("lengths")]
    if list(map(len, origins)) != list(map(len, lengths)):
        raise InputError("<origins> and <lengths> must have the same shape")

    empty = [[n == 0 for n in box if zero_ignored and may_be_zero(n)] for box in paced(lengths)]
    boxes = range(len(origins))
    solid = {b for b in paced(boxes) if not empty[b] and all(map(never_negative, lengths[b]))}
    solid -= {box for box in boxes if len(lengths[box]) > 2}
    if len(solid) > 1:
        columns = list(zip(*(origins[b] + lengths[b] for b in sorted(solid)), strict=True))
        yield NoOverlap(*columns) if len(columns) == 2 else NoOverlap2D(*columns)
    if len(solid) == len(boxes):
        return
    parts.spend(len(boxes) ** 2)
    for a, b in paced(combinations(boxes, 2)):
        if a not in solid or b not in solid:
            apart = (
                origins[first][axis] + lengths[first][axis] <= origins[second][axis]
                for axis in range(len(origins[a]))
                for first, second in ((a, b), (b, a))
            )
            yield Or(*apart, *empty[a], *empty[b])


def cumulative(parts: Parts) -> Iterator[Expression]:
    if parts.has("machines"):
        parts.take("machines").refuse("<machines> in <cumulative>")
    origins = parts.expressions("origins")
    lengths, heights = (parts.expressions(tag, len(origins)) for tag in ("lengths", "heights"))
    if not all(map(never_negative, [*lengths, *heights])):
        parts.node.refuse("<cumulative> with a length or a height that may be negative")
    if parts.has("ends"):
        ends = parts.expressions("ends", len(origins))
        yield from (a + n == b for a, n, b in zip(origins, lengths, ends, strict=True))
    relation, limit = parts.relation()
    if relation not in ("le", "lt") or not isinstance(limit, Expression):
        parts.node.refuse(f"<cumulative> with the condition {relation}, in place of le or lt,")
    yield Cumulative(origins, lengths, heights, limit if relation == "le" else limit - 1)


def _dot(weights: Sequence[Expression], terms: Sequence[Expression]) -> Expression:
    return Sum(*(weight * term for weight, term in paced(zip(weights, terms, strict=True))))


def bin_packing(parts: Parts) -> Iterator[Expression]:
    items = parts.variables()
    sizes = parts.expressions("sizes", len(items))

    def each_bin(tests: list[tuple[str, Any]], first: int = 0) -> Iterator[Expression]:
        parts.spend(len(tests) * len(items))
        for number, test in enumerate(tests, first):
            yield compare(_dot(sizes, [item == number for item in paced(items)]), *test)

    if parts.has("conditions"):
        yield from each_bin(parts.relations(), parts.number("startIndex"))
        return
    for tag, relation in ("limits", "le"), ("loads", "eq"):
        if parts.has(tag):
            bounds = parts.expressions(tag)
            yield from each_bin([(relation, bound) for bound in bounds])
            # An item may go in a bin that is not listed, where it counts against nothing.
            listed = all(x.domain.low >= 0 and x.domain.high < len(bounds) for x in items)
            if tag == "loads" and listed:
                yield Sum(*bounds) == Sum(*sizes)  # follows from the rest, and prunes more
            return

    relation, limit = parts.relation()
    empty_fits = relation == "le" and isinstance(limit, Expression) and never_negative(limit)
    bins = alphabet(parts, items)
    parts.spend(len(bins) * len(items))
    for label in bins:
        inside = [item == Constant(label) for item in items]
        fits = compare(_dot(sizes, inside), relation, limit)
        yield fits if empty_fits else Or(*inside).implies(fits)  # only bins in use are tested


def knapsack(parts: Parts) -> Iterator[Expression]:
    terms = parts.expressions()
    weight = _dot(parts.expressions("weights", len(terms)), terms)
    yield weight <= parts.one("limit") if parts.has("limit") else parts.condition()(weight)
    yield parts.condition()(_dot(parts.expressions("profits", len(terms)), terms))


def flow(parts: Parts) -> Iterator[Expression]:
    """At each node, what leaves less what arrives is its balance. The lowest node comes first."""
    amounts, balances, arcs = parts.expressions(), parts.expressions("balance"), parts.rows("arcs")
    ends = [end.value for arc in arcs for end in arc if isinstance(end, Constant)]
    if len(arcs) != len(amounts) or len(arcs[0]) != 2 or len(ends) != 2 * len(arcs):
        raise InputError(f"<arcs> needs a pair of nodes for each of the {len(amounts)} variables")
    if not all(isinstance(end, int) for end in ends):
        raise InputError("the nodes in <arcs> must be integers")
    first, last = min(ends), max(ends)
    if len(balances) != last - first + 1:
        raise InputError(f"<balance> needs a value for each node from {first} to {last}")
    leaving: list[list[Expression]] = [[] for _ in balances]
    for amount, tail, head in paced(zip(amounts, ends[::2], ends[1::2], strict=True)):
        leaving[tail - first].append(amount)
        leaving[head - first].append(-amount)
    yield from (Sum(*out) == balance for out, balance in zip(leaving, balances, strict=True))
    if parts.has("weights"):
        yield parts.condition()(_dot(parts.expressions("weights", len(amounts)), amounts))
