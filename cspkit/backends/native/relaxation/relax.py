"""What each primitive says about sums, and how soon a problem's relaxation is worth building."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from cspkit.backends.flat import form
from cspkit.backends.flat.values import contains
from cspkit.backends.native.relaxation.sums import (
    MOST_TERMS,
    TERM,
    Sum,
    Sums,
    TooLarge,
    opposite,
    total,
)
from cspkit.engine.clock import Clock
from cspkit.engine.network import Network
from cspkit.engine.relaxation.rows import Rows
from cspkit.engine.relaxation.steering import Steering

FEW_VALUES = 16  # a variable with no more may get a column for each, to say that it is in a set
MOST_VALUES = 256  # or with no more than this, if it indexes a list
PATIENCE = 16  # times the price of building it, that a problem of other constraints searches first
GRANT = 2_000_000  # steps that a problem of sums may spend before it has anything to show


def steering_for(
    flat: form.Flat, scopes: Sequence[Sequence[int]], network: Network
) -> Steering | None:
    """A problem that consists mostly of long sums gets its relaxation at once. For any other, it
    is a long shot, which must cost only a small part of the time.
    """
    sums = others = terms = 0
    for each, scope in zip(flat.primitives, scopes, strict=True):
        terms += len(scope) + (0 if type(each) is form.Clause and len(scope) == 2 else 4)
        if type(each) is form.Linear and each.literal is None and each.relation != "!=":
            sums += len(scope) * _counts(each, flat.cost)
        elif type(each) is form.Lookup:
            terms += min(len(each.values), MOST_VALUES) * 3
            sums += min(len(each.values), MOST_VALUES)
        elif type(each) is form.Select and len(flat.domains[each.result]) <= 2:
            terms += 4 * len(scope)
        elif type(each) is form.Global:  # which the sums know nothing of
            others += len(scope) ** 2
        elif type(each) not in PLAIN:
            others += len(scope)
    if terms > 2 * MOST_TERMS:
        return None
    build, price = partial(relax, flat, network.store.clock), TERM * terms
    if sums > 4 * others:
        return Steering(network, build, 0, GRANT + 30 * price)
    return Steering(network, build, PATIENCE * price, price // 2)


def _counts(linear: form.Linear, cost: int | None) -> bool:
    """Is it long, and does it do more than give a name to a sum?"""
    count, positives = len(linear.variables), sum([c > 0 for c in linear.coefficients])
    names = linear.relation == "==" and positives in (1, count - 1)
    return count > 2 and (not names or cost in linear.variables)


def relax(flat: form.Flat, clock: Clock) -> Rows | None:
    """None if there would be too many, or too few."""
    sums = Sums(flat.domains, flat.cost, clock)
    definition = _definition_of_cost(flat)
    try:
        for kind, write in WRITERS.items():
            for each in flat.primitives:
                if type(each) is kind and each is not definition:
                    write(sums, each)
        if definition is not None:
            _cost(sums, definition, flat.cost or 0)
        elif flat.cost is not None:
            sums.minimise(sums.number(flat.cost), 1)
        return sums.finish()
    except TooLarge:
        return None


def _definition_of_cost(flat: form.Flat) -> form.Linear | None:
    equations = (
        each
        for each in flat.primitives
        if type(each) is form.Linear and each.relation == "==" and each.literal is None
    )
    mentions = [each for each in equations if flat.cost in each.variables]
    return max(mentions, key=lambda each: len(each.variables), default=None)


def _cost(sums: Sums, definition: form.Linear, cost: int) -> None:
    if cost in sums.numbers or cost in sums.truths:
        _linear(sums, definition)
    terms = dict(zip(definition.variables, definition.coefficients, strict=True))
    times = terms.pop(cost)
    sign = -1 if times > 0 else 1
    parts = [(sign * coefficient, sums.number(x)) for x, coefficient in terms.items()]
    sums.minimise(total(parts, -sign * definition.constant), abs(times))


def _linear(sums: Sums, linear: form.Linear) -> None:
    variables, coefficients, relation, constant, literal = linear
    if literal is None and relation == "!=":
        return
    terms = total(zip(coefficients, map(sums.number, variables), strict=True), -constant)
    if literal is None:
        return sums.add(terms, relation == "==")
    holds = sums.literal(~literal if relation == "!=" else literal)
    sums.add_if(holds, terms)
    if relation == "<=":
        sums.add_if(opposite(holds), total([(-1, terms)], 1))
    else:
        sums.add_if(holds, total([(-1, terms)]))


def _among(sums: Sums, variable: int, values: Sequence[int]) -> Sum:
    return total([(1, sums.truth(variable, value)) for value in values])


def _member(sums: Sums, member: form.Member) -> None:
    variable, values, literal = member
    domain = sums.domains[variable]
    if len(values) <= 1 or len(domain) <= FEW_VALUES:
        inside = values if len(values) <= 1 else [v for v in domain if contains(values, v)]
        truth = _among(sums, variable, inside)
        return sums.define(max(literal, ~literal), truth if literal >= 0 else opposite(truth))
    number, holds = sums.number(variable), sums.literal(literal)
    sums.add_if(holds, total([(1, number)], -values[-1]))
    sums.add_if(holds, total([(-1, number)], values[0]))
    if isinstance(values, range) and values[0] <= domain[0]:
        sums.add_if(opposite(holds), total([(-1, number)], values[-1] + 1))
    elif isinstance(values, range) and values[-1] >= domain[-1]:
        sums.add_if(opposite(holds), total([(1, number)], 1 - values[0]))


def _lookup(sums: Sums, lookup: form.Lookup) -> None:
    values, position, result = lookup
    if len(places := sums.domains[position]) <= MOST_VALUES:
        sums.define(result, total([(values[at], sums.truth(position, at)) for at in places]))


def _select(sums: Sums, select: form.Select) -> None:
    variables, position, result = select
    for at in sums.domains[position] if len(sums.domains[position]) <= MOST_VALUES else ():
        for sign in (1, -1):
            gap = total([(sign, sums.number(result)), (-sign, sums.number(variables[at]))])
            sums.add_if(sums.truth(position, at), gap)


def _clause(sums: Sums, clause: form.Clause) -> None:
    sums.not_all([sums.literal(~literal) for literal in clause.literals])


def _either(sums: Sums, either: form.Either) -> None:
    denials = []
    for variable, how, number in either.relations:
        domain = sums.domains[variable]
        if how in ("==", "!="):
            truth = sums.truth(variable, number)
        elif len(domain) <= FEW_VALUES:
            truth = _among(sums, variable, [value for value in domain if value <= number])
        else:
            return
        denials.append(opposite(truth) if how in ("==", "<=") else truth)
    sums.not_all(denials)


def _greatest(sums: Sums, greatest: form.Greatest) -> None:
    variables, sign, result = greatest
    for variable in variables:
        sums.add(total([(sign, sums.number(variable)), (-sign, sums.number(result))]))
    # It is also at most the least that it could be, plus all that each has over that.
    base = min(sign * sums.domains[x][0 if sign > 0 else -1] for x in variables)
    parts = [(-sign, sums.number(variable)) for variable in variables]
    sums.add(total([*parts, (sign, sums.number(result))], base * (len(variables) - 1)))


def _magnitude(sums: Sums, magnitude: form.Magnitude) -> None:
    for sign in (1, -1):
        sums.add(
            total([(sign, sums.number(magnitude.operand)), (-1, sums.number(magnitude.result))])
        )


def _times(sums: Sums, times: form.Times) -> None:
    """McCormick's rows: the product of each factor's distance from a bound is not negative."""
    left, right, result = map(sums.number, times)
    lefts, rights = sums.domains[times.left], sums.domains[times.right]
    for one, a in (1, lefts[0]), (-1, lefts[-1]):
        for other, b in (1, rights[0]), (-1, rights[-1]):
            sign = one * other
            sums.add(total([(-sign, result), (sign * b, left), (sign * a, right)], -sign * a * b))


def _distinct(sums: Sums, distinct: form.Distinct) -> None:
    """Only if other constraints care which values it uses: its propagators count them already."""
    variables, offsets, _ = distinct
    if 2 * len(sums.truths.keys() & variables) <= len(variables):
        return
    if any(len(sums.domains[x]) > MOST_VALUES for x in variables):
        return
    takers: dict[int, list[tuple[int, Sum]]] = {}
    for variable, offset in zip(variables, offsets, strict=True):
        for value in sums.domains[variable]:
            takers.setdefault(value + offset, []).append((1, sums.truth(variable, value)))
    for truths in takers.values():
        sums.add(total(truths, -1), equation=len(takers) == len(variables))


def _tuples(sums: Sums, tuples: form.Tuples) -> None:
    """Each pair of values that a small table of two variables forbids."""
    if len(tuples.variables) != 2 or len(tuples.rows) > FEW_VALUES:
        return
    (x, y), rows = tuples.variables, tuples.rows.tolist()
    if len(sums.domains[x]) * len(sums.domains[y]) <= FEW_VALUES:
        for a in sums.domains[x]:
            for b in sums.domains[y]:
                listed = any(v in (a, form.WILD) and w in (b, form.WILD) for v, w in rows)
                if listed != tuples.allowed:
                    sums.not_all([sums.truth(x, a), sums.truth(y, b)])


# Those that define a variable come first, so that their sums can take its place.
WRITERS: dict[type, Callable[[Sums, Any], None]] = {
    form.Member: _member,
    form.Lookup: _lookup,
    form.Linear: _linear,
    form.Clause: _clause,
    form.Either: _either,
    form.Select: _select,
    form.Greatest: _greatest,
    form.Magnitude: _magnitude,
    form.Times: _times,
    form.Distinct: _distinct,
    form.Tuples: _tuples,
}
PLAIN = {form.Member, form.Clause, form.Either}  # sums say all that these do
