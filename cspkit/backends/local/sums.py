"""Recognising sums whose terms each depend on one variable, which the engine can keep up itself.

That covers linear sums, and also counts, clauses and looked-up costs: any other term on one
variable with few values is tabulated.
"""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

from cspkit.backends.flat.shapes import summands
from cspkit.budget import Budget
from cspkit.engine.local.conflicts import Total
from cspkit.engine.local.tables import Terms
from cspkit.model.constraints.counting import Count
from cspkit.model.domains import Domain
from cspkit.model.evaluate import as_function, scope
from cspkit.model.expressions import UNDEFINED, Constant, Expression, Kind, Variable

TABULATED = 1024  # the widest domain that is tabulated
REACH = 2**44  # sums stay below this, so that adding up many rules' conflicts cannot overflow

Weighted = dict[Expression | None, Any]  # each term's coefficient; None stands for the number 1


def weighted(expression: Expression) -> Weighted:
    """The expression as a weighted sum. A term that cancels stays, as it may be undefined."""
    total: Weighted = {}
    for node, weight in summands(expression, ()).items():
        parts: Sequence[Expression | None] = [node]
        if isinstance(node, Constant) and node.kind < Kind.SYMBOLIC:
            parts, weight = [None], weight * node.value
        elif type(node) is Count and len(node.operands) > 1:
            parts = node.decompose().operands
        for part in parts:
            total[part] = total.get(part, 0) + weight
    return total


def code_span(domain: Domain) -> tuple[int, int]:
    """The least code, and the number of integers from there to the greatest."""
    return (domain.low, domain.high - domain.low + 1) if domain.direct else (0, domain.size)


class Separable(NamedTuple):
    """A positive multiple of an expression, as terms + `constant`, all in integers."""

    variables: list[int]
    terms: Terms
    constant: int
    scale: int
    least: int  # bounds on the sum of the terms
    greatest: int

    def rule(self, relation: str) -> Total:
        """The rule that the expression stands in this relation to 0."""
        zero = -self.constant
        low = {"<": self.least, "<=": self.least, ">": zero + 1}.get(relation, zero)
        high = {">": self.greatest, ">=": self.greatest, "<": zero - 1}.get(relation, zero)
        return Total(self.variables, self.terms, low, high, relation != "!=")


def separable(expression: Expression, budget: Budget) -> Separable | None:
    weights = weighted(expression)
    scale = math.lcm(*(weight.denominator for weight in weights.values()))
    constant = int(weights.pop(None, 0) * scale)
    variables, coefficients, starts, steps = [], [], [], []
    entries: list[int] = []
    least = greatest = reach = 0
    for term, fraction in weights.items():
        assert term is not None
        budget.check()
        weight = int(fraction * scale)
        if isinstance(term, Variable) and term.domain.direct:
            if not weight:
                continue
            variable, coefficient, start = term, weight, 0
            taken = [weight * term.domain.low, weight * term.domain.high]
            step, reach = abs(weight), reach + abs(weight)
        else:
            mentioned = scope(term)
            table = _tabulate(term, mentioned[0], budget) if len(mentioned) == 1 else None
            if table is None:
                return None
            variable, coefficient = mentioned[0], 0
            low, span = code_span(variable.domain)
            start, taken = len(entries) - low, [weight * value for value in table.values()]
            entries += [weight * table.get(code, 0) for code in range(low, low + span)]
            step = math.gcd(*(value - taken[0] for value in taken))
        variables.append(variable.id)
        coefficients.append(coefficient)
        starts.append(start)
        steps.append(step)
        least, greatest = least + min(taken), greatest + max(taken)
        reach += max(map(abs, taken))
    if reach + abs(constant) > REACH:
        return None
    terms = Terms(coefficients, starts, entries, min(filter(None, steps), default=1))
    return Separable(variables, terms, constant, scale, least, greatest)


def _tabulate(term: Expression, variable: Variable, budget: Budget) -> dict[int, int] | None:
    """The term's value for each code, if those are few and it is always an integer."""
    domain = variable.domain
    if term.kind > Kind.INTEGER or code_span(domain)[1] > TABULATED:
        return None
    function, table = as_function(term, [variable]), {}
    for code, value in zip(domain.codes, domain.values, strict=True):
        budget.check()
        try:
            table[code] = function(value)
        except Exception:  # a user's function, which the search may never call on this value
            return None
    return None if any(value is UNDEFINED for value in table.values()) else table
