"""Each XCSP3 constraint, translated to conditions of ours. A function is named for its element."""

import operator
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import combinations, pairwise

from cspkit.budget import paced
from cspkit.errors import InputError
from cspkit.formats.xcsp3 import packing, sequences
from cspkit.formats.xcsp3.document import at
from cspkit.formats.xcsp3.functions import compare, truth
from cspkit.formats.xcsp3.parts import Parts, Test
from cspkit.model import arrays
from cspkit.model.bounds import bounds
from cspkit.model.constraints.counting import Cardinality, Count, NValues
from cspkit.model.constraints.different import AllDifferent, AllDifferentExcept, AllEqual
from cspkit.model.constraints.ordering import Circuit, Inverse, Lex, Ordered
from cspkit.model.constraints.tables import NegativeTable, Table
from cspkit.model.element import Element
from cspkit.model.expressions import And, Constant, Expression, Kind, Maximum, Minimum, Or, Sum

Conditions = Iterator[Expression]
Row = list[Expression]

RANKS = ("any", "first", "last")


def intension(parts: Parts) -> Conditions:
    yield truth(parts.one("function"))


def extension(parts: Parts) -> Conditions:
    scope, allowed = parts.expressions(), not parts.has("conflicts")
    with at(table := parts.take("supports" if allowed else "conflicts")):
        if len(scope) == 1 and "(" not in table.text:
            values = parts.terms.declarations.values(table.text, scope[0].kind is Kind.SYMBOLIC)
            yield scope[0].isin(values) if allowed else ~scope[0].isin(values)
        else:
            rows = parts.terms.table(table.text, len(scope))
            yield Table(scope, rows) if allowed else NegativeTable(scope, rows)


def instantiation(parts: Parts) -> Conditions:
    scope = parts.expressions()
    for variable, value in zip(scope, parts.expressions("values", len(scope)), strict=True):
        yield variable == value


def clause(parts: Parts) -> Conditions:
    yield Or(*map(truth, parts.expressions()))


def all_different(parts: Parts) -> Conditions:
    if parts.has("matrix"):
        lines = _rows_and_columns(parts.rows("matrix"))
        groups = [*lines[0], *lines[1]]
    elif len(groups := parts.lists()) > 1:
        for one, other, exempt in _pairs_of_lists(parts, groups):
            yield Or(*map(operator.ne, one, other), *(_same(one, row) for row in exempt))
        return
    exempt = parts.values("except") if parts.has("except") else []
    for group in groups:
        yield AllDifferentExcept(group, exempt) if exempt else AllDifferent(group)


def _pairs_of_lists(parts: Parts, lists: list[Row]) -> Iterator[tuple[Row, Row, list[Row]]]:
    """Every two of the lists, with the tuples that `<except>` exempts."""
    exempt = parts.rows("except") if parts.has("except") else []
    if exempt and len(exempt[0]) != len(lists[0]):
        raise InputError(f"each tuple in <except> needs {len(lists[0])} values")
    parts.spend(len(lists) ** 2 * len(lists[0]) * (1 + len(exempt)))
    return ((one, other, exempt) for one, other in combinations(lists, 2))


def _same(one: Row, other: Row) -> Expression:
    return And(*map(operator.eq, one, other))


def _rows_and_columns(rows: list[list[Expression]]) -> list[list[list[Expression]]]:
    return [rows, [list(column) for column in zip(*rows, strict=True)]]


def all_equal(parts: Parts) -> Conditions:
    terms, *others = lists = parts.lists()
    if others:
        for one, other, exempt in _pairs_of_lists(parts, lists):
            yield Or(_same(one, other), *(_same(x, row) for x in (one, other) for row in exempt))
    elif parts.has("except"):
        yield _distinct_values(parts, terms) <= 1
    else:
        yield AllEqual(terms)


def _order(parts: Parts) -> str:
    order = parts.take("operator")
    if order.text not in ("lt", "le", "gt", "ge"):
        order.refuse(f"the operator {order.text!r} in <{parts.node.tag}>")
    return order.text


def ordered(parts: Parts) -> Conditions:
    terms, order = parts.expressions(), _order(parts)
    if parts.has("lengths"):
        lengths = parts.expressions("lengths", len(terms) - 1)
        for (a, b), length in zip(pairwise(terms), lengths, strict=True):
            yield compare(a + length, order, b)
    else:
        yield Ordered(terms if order in ("lt", "le") else terms[::-1], strict=order in ("lt", "gt"))


def lex(parts: Parts) -> Conditions:
    chains = _rows_and_columns(parts.rows("matrix")) if parts.has("matrix") else [parts.lists()]
    order = _order(parts)
    for chain in chains:
        for first, second in pairwise(chain if order in ("lt", "le") else chain[::-1]):
            yield Lex(first, second, strict=order in ("lt", "gt"))


def weighted(parts: Parts) -> list[Expression]:
    """The `<list>`, times its `<coeffs>` if it has them."""
    terms = parts.expressions()
    if not parts.has("coeffs"):
        return terms
    return list(paced(map(operator.mul, parts.expressions("coeffs", len(terms)), terms)))


def sum_(parts: Parts) -> Conditions:
    yield parts.condition()(Sum(*weighted(parts)))


def count(parts: Parts) -> Conditions:
    terms, values = parts.expressions(), parts.expressions("values")
    if len(values) == 1:
        yield parts.condition()(Count(terms, values[0]))
    else:
        parts.spend(len(terms) * len(values))
        yield parts.condition()(Sum(*(compare(term, "in", values) for term in paced(terms))))


def n_values(parts: Parts) -> Conditions:
    terms = parts.expressions()
    yield parts.condition()(_distinct_values(parts, terms))


def _distinct_values(parts: Parts, terms: list[Expression]) -> Expression:
    exempt = parts.values("except") if parts.has("except") else []
    parts.spend(len(terms) * len(exempt))
    taken = (Or(*(term == Constant(value) for term in terms)) for value in dict.fromkeys(exempt))
    return Sum(NValues(terms), *(-each for each in taken)) if exempt else NValues(terms)


def cardinality(parts: Parts) -> Conditions:
    terms, values = parts.expressions(), parts.expressions("values")
    closed, occurs = parts.flag("closed"), parts.items("occurs", len(values))
    parts.spend(len(terms) * len(values))
    pairs = list(zip(values, occurs, strict=True))
    counts = {value.value: times for value, times in pairs if isinstance(value, Constant)}
    if len(counts) == len(pairs):
        yield Cardinality(terms, counts, closed=closed)
        return
    for value, times in pairs:  # some values are variables, or are listed twice
        yield compare(Count(terms, value), "in" if isinstance(times, range) else "eq", times)
    if closed:
        yield from (compare(term, "in", values) for term in terms)


def _ranked(terms: Sequence[Expression], index: Expression, rank: str, test: Test) -> Conditions:
    """With the rank `first` or `last`, no term before or after the index passes the test."""
    if rank != "any":
        for place, term in enumerate(terms):
            yield (index > place if rank == "first" else index < place).implies(~test(term))


def element(parts: Parts) -> Conditions:
    relation, operand = parts.relation() if parts.has("condition") else ("eq", parts.one("value"))
    test = partial(compare, relation=relation, right=operand)
    if parts.has("matrix"):
        rows = parts.rows("matrix")
        top, left = parts.number("startRowIndex"), parts.number("startColIndex")
        row, column = parts.expressions("index", 2)
        yield test(arrays.element(rows, row - top, column - left))
        return
    terms, start = parts.expressions(), parts.number("startIndex")
    if parts.has("index"):
        index = parts.one("index") - start
        yield test(Element(terms, index))
        yield from _ranked(terms, index, parts.choice("rank", *RANKS), test)
    else:
        yield Or(*map(test, paced(terms)))


def extreme(parts: Parts) -> Conditions:
    terms, start = parts.expressions(), parts.number("startIndex")
    best = Minimum(terms) if parts.node.tag == "minimum" else Maximum(terms)
    indexed = parts.has("index")
    if indexed:
        index = parts.one("index") - start
        yield Element(terms, index) == best
        yield from _ranked(terms, index, parts.choice("rank", *RANKS), lambda term: term == best)
    if parts.has("condition") or not indexed:
        yield parts.condition()(best)


def extreme_position(parts: Parts) -> Conditions:
    rank = parts.choice("rank", *RANKS)
    terms, start, test = parts.expressions(), parts.number("startIndex"), parts.condition()
    best = Minimum(terms) if parts.node.tag == "minimumArg" else Maximum(terms)
    parts.spend(0 if rank == "any" else len(terms) ** 2)
    is_best, ways = [term == best for term in terms], []
    for place in paced(range(len(terms))):
        rivals = (
            is_best[:place] if rank == "first" else is_best[place + 1 :] if rank == "last" else []
        )
        ways.append(test(Constant(place + start)) & is_best[place] & ~Or(*rivals))
    yield Or(*ways)


def _miss_zero(places: Row) -> bool:
    """Then they are no permutation. In a Python model that is an error; a file has no solution."""
    return bool(places) and all(bounds(place)[0] > 0 for place in paced(places))


def channel(parts: Parts) -> Conditions:
    first, first_start = parts.expressions(), parts.number("startIndex")
    if parts.has("value"):
        chosen = parts.one("value") - first_start
        yield chosen.isin(range(len(first)))
        yield from ((term == 1) == (chosen == place) for place, term in enumerate(first))
        return
    second, second_start = first, first_start
    if parts.has("list"):
        second, second_start = parts.expressions(), parts.number("startIndex")
    forward, backward = [x - second_start for x in first], [y - first_start for y in second]
    if len(first) == len(second):
        yield Or() if _miss_zero(forward) or _miss_zero(backward) else Inverse(forward, backward)
    elif len(first) < len(second):  # then the second list may hold more than the way back
        parts.spend(len(first) * len(second))
        yield from (Element(backward, target) == place for place, target in enumerate(forward))
    else:
        raise InputError("the first list of a <channel> cannot be longer than the second")


def circuit(parts: Parts) -> Conditions:
    start = parts.number("startIndex")  # the specification has it on the list, and PyCSP3 here
    terms, start = parts.expressions(), parts.number("startIndex", start)
    successors = [term - start for term in paced(terms)]
    yield Or() if _miss_zero(successors) else Circuit(successors, optional=True)
    if parts.has("size"):
        yield Sum(*(after != node for node, after in enumerate(successors))) == parts.one("size")


TRANSLATIONS: dict[str, Callable[[Parts], Conditions]] = {
    "allDifferent": all_different,
    "allEqual": all_equal,
    "binPacking": packing.bin_packing,
    "cardinality": cardinality,
    "channel": channel,
    "circuit": circuit,
    "clause": clause,
    "count": count,
    "cumulative": packing.cumulative,
    "element": element,
    "extension": extension,
    "flow": packing.flow,
    "instantiation": instantiation,
    "intension": intension,
    "knapsack": packing.knapsack,
    "lex": lex,
    "maximum": extreme,
    "maximumArg": extreme_position,
    "mdd": sequences.mdd,
    "minimum": extreme,
    "minimumArg": extreme_position,
    "nValues": n_values,
    "noOverlap": packing.no_overlap,
    "ordered": ordered,
    "precedence": sequences.precedence,
    "regular": sequences.regular,
    "stretch": sequences.stretch,
    "sum": sum_,
}
