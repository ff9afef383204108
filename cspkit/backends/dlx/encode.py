"""Constraints as items.

| Constraint | Items |
|---|---|
| A bounded count of conditions | One, with those bounds |
| All-different | One a value: primary if every value must be used, else secondary |
| `!=`, or a forbidden row | A secondary one for each combination that is ruled out |
| A table, or another small relation | A primary one that picks a row; colours tie rows to values |
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import product
from typing import Any, TypeGuard

from cspkit.backends.dlx.cover_builder import CoverBuilder
from cspkit.backends.dlx.tallies import Tally, as_tally
from cspkit.backends.flat import form
from cspkit.backends.flat.flatten import Style, flatten
from cspkit.backends.flat.tabulate import as_tuples, combinations
from cspkit.backends.flat.values import contains
from cspkit.budget import Budget
from cspkit.errors import Unsupported
from cspkit.model.expressions import RELATIONS
from cspkit.model.problem import Constraint, Problem

STYLE = Style(tabulate=True, sparse=True)
MOST_TABULATED = 2**18  # combinations of values for which a relation is written out
NO_FORM = "it does not reduce to exact cover"


class Encoder:
    """Gives a builder the items, and prices the options, for a problem."""

    def __init__(self, problem: Problem, budget: Budget) -> None:
        self.budget, self.problem = budget, problem
        tallies: list[tuple[Constraint, Tally]] = []
        others = []
        for constraint in problem.constraints:
            budget.check()
            if (tally := as_tally(constraint.condition)) is None:
                others.append(constraint)
            else:
                tallies.append((constraint, tally))
        self.flat = flatten(replace(problem, constraints=others), budget, STYLE)
        self.domains = self.flat.domains
        self.builder = CoverBuilder(self.domains, budget)
        self.costs: dict[int, int] = {}  # by option
        self.allowance: tuple[int | None, int] | None = None  # bounds on the total cost
        self.rows: dict[int, dict[int, list[int]]] = {}  # by variable and option: tables' rows
        # Helpers that only say whether a variable has certain values. Most need no options.
        self.conditions = {
            each.literal: each
            for each in self.flat.primitives
            if isinstance(each, form.Member)
            and each.literal >= problem.size
            and self.domains[each.literal] == range(2)
        }
        self.builder.impossible = self.flat.contradiction
        if not self.flat.contradiction:
            self._encode(tallies, others)

    def _encode(self, tallies: list[tuple[Constraint, Tally]], others: list[Constraint]) -> None:
        culprit: Constraint | str = "the objective"
        sources = [*others, culprit]
        primitives = list(zip(self.flat.primitives, self.flat.origins, strict=True))
        try:
            self._objective(primitives)
            for culprit, tally in tallies:  # noqa: B007
                self._tally(tally)
            for primitive, origin in primitives:
                culprit = sources[origin]
                if not self._is_condition(primitive):
                    self._primitive(primitive)
            for primitive, origin in reversed(primitives):  # one condition can rest on an earlier
                culprit = sources[origin]
                if self._is_condition(primitive) and primitive.literal in self.builder.first:
                    self._relation(primitive)
            for variable, rows in self.rows.items():
                colours = [[own, *rows[own]] for own in self.builder.options(variable)]
                self.builder.add([], 0, 1, colours)
        except Unsupported as reason:
            raise Unsupported(f"cannot take {culprit}: {reason}") from None

    def _is_condition(self, primitive: form.Primitive) -> TypeGuard[form.Member]:
        return (
            isinstance(primitive, form.Member)
            and self.conditions.get(primitive.literal) is primitive
        )

    def _primitive(self, primitive: form.Primitive) -> None:
        self.budget.check()
        if isinstance(primitive, form.Distinct):
            self._distinct(primitive)
        elif isinstance(primitive, form.Tuples):
            self._table(primitive)
        elif isinstance(primitive, form.Clause):
            self._clause(primitive.literals)
        elif isinstance(primitive, form.Linear) and primitive.literal is None:
            self._linear(primitive)
        else:
            self._relation(primitive)

    # Counting.

    def _tally(self, tally: Tally) -> None:
        colours = [self.builder.ones(group) for group in tally.groups]
        self.builder.add(self.builder.ones(tally.variables), tally.low, tally.high, colours)

    def _count(self, literals: Sequence[int], low: int, high: int) -> None:
        """From `low` to `high` of the literals, each on its own variable, are true."""
        options: dict[int, None] = {}
        for literal in literals:
            variable, truth = max(literal, ~literal), literal >= 0
            found = None
            if (condition := self.conditions.get(variable)) is not None:
                subject = condition.variable
                self.builder.expect(len(self.builder.options(subject)))
                pairs = zip(self.builder.options(subject), self.domains[subject], strict=True)
                found = [
                    each for each, value in pairs if contains(condition.values, value) == truth
                ]
            if found is None or any(option in options for option in found):
                found = self.builder.having([(variable, int(truth))])
            options.update(dict.fromkeys(found))
        self.builder.add(list(options), low, high)

    def _clause(self, literals: Sequence[int]) -> None:
        if len(literals) == 2:
            self._count([~literal for literal in literals], 0, 1)
        else:
            self._count(literals, 1, len(literals))

    def _linear(self, linear: form.Linear) -> None:
        variables, coefficients, relation, constant, _ = linear
        terms = list(zip(variables, coefficients, strict=True))
        zero_one = all(self.domains[x][0] >= 0 and self.domains[x][-1] <= 1 for x in variables)
        if relation == "!=" and len(terms) == 2:
            self._unequal(linear)
        elif relation != "!=" and zero_one and set(coefficients) <= {1, -1}:
            literals = [x if sign > 0 else ~x for x, sign in terms]
            high = constant + coefficients.count(-1)
            low = high if relation == "==" else 0
            if 2 * coefficients.count(-1) > len(terms):  # count the side with more ones
                literals, low, high = [~x for x in literals], len(terms) - high, len(terms) - low
            self._count(literals, low, high)
        elif relation != "!=" and zero_one and len(terms) > 2:
            if self.allowance is not None or self.flat.cost is not None:
                raise Unsupported("only one weighted sum, an objective included, can be a cost")
            self._price(terms)
            self.allowance = (constant if relation == "==" else None, constant)
        else:
            self._relation(linear)

    # Disequalities.

    def _distinct(self, distinct: form.Distinct) -> None:
        self.builder.expect(sum(len(self.builder.options(x)) for x in distinct.variables))
        takers = defaultdict(list)
        for variable, offset in zip(distinct.variables, distinct.offsets, strict=True):
            self.budget.check()
            pairs = zip(self.builder.options(variable), self.domains[variable], strict=True)
            for option, value in pairs:
                takers[value + offset].append(option)
        if len(takers) < len(distinct.variables):
            self.builder.impossible = True
        for value in sorted(takers):
            self.builder.add(takers[value], int(len(takers) == len(distinct.variables)), 1)

    def _unequal(self, linear: form.Linear) -> None:
        (x, y), (a, b) = linear.variables, linear.coefficients
        self.builder.expect(2 * len(self.builder.options(x)))
        for value in self.domains[x]:
            other, remainder = divmod(linear.constant - a * value, b)
            if not remainder:
                self.builder.add(self.builder.having([(x, value), (y, other)]), 0, 1)

    # Tables.

    def _relation(self, primitive: form.Primitive) -> None:
        """Any other primitive on few variables, by way of its table."""
        variables = form.variables_of(primitive)
        if isinstance(primitive, form.Test):
            test = primitive
        elif isinstance(primitive, form.Member):
            test = form.Test(variables[:1], partial(contains, primitive.values), primitive.literal)
        elif isinstance(primitive, form.Lookup):
            test = form.Test(variables, lambda at, result: primitive.values[at] == result)
        elif isinstance(primitive, form.Magnitude):
            test = form.Test(variables, lambda value, result: abs(value) == result)
        elif isinstance(primitive, form.Linear) and len(primitive.variables) <= 2:
            test = form.Test(primitive.variables, partial(_holds, primitive), primitive.literal)
        else:
            raise Unsupported(NO_FORM)
        if combinations(test.variables, self.domains) > MOST_TABULATED:
            raise Unsupported(f"{NO_FORM}, as it has too many combinations of values to list")
        if test.literal is not None and test.literal < 0:
            test = form.Test(test.variables, partial(_fails, test.function), ~test.literal)
        self._table(as_tuples(test, self.domains, self.budget))

    def _table(self, table: form.Tuples) -> None:
        variables = [*table.variables, *([] if table.row is None else [table.row])]
        for variable in variables:
            self.builder.options(variable)
        rows = dict.fromkeys(self._rows(table, variables))  # a repeat would repeat solutions
        if not table.allowed:
            for row in rows:
                self.builder.add(row, 0, len(row) - 1)
            return
        picks = self.builder.new_options(len(rows))
        self.builder.add(picks, 1, 1)
        columns = [self.rows.setdefault(x, defaultdict(list)) for x in dict.fromkeys(variables)]
        for pick, row in zip(picks, rows, strict=True):
            self.budget.check()
            for column, option in zip(columns, row, strict=True):
                column[option].append(pick)

    def _rows(self, table: form.Tuples, variables: list[int]) -> Iterator[tuple[int, ...]]:
        """The possible rows, without wildcards, as an option for each different variable."""
        builder, entries, width = self.builder, table.rows.size, len(set(variables))
        builder.expect(entries)
        for number, row in enumerate(table.rows):
            choices = [
                builder.options(x) if value == form.WILD else builder.having([(x, value)])
                for x, value in zip(variables, [*row.tolist(), number], strict=False)
            ]
            entries += (math.prod(map(len, choices)) - 1) * len(choices)
            builder.expect(entries)
            for options in product(*choices):
                self.budget.check()
                if len(distinct := tuple(dict.fromkeys(options))) == width:
                    yield distinct

    # Costs.

    def _objective(self, primitives: list[tuple[form.Primitive, int]]) -> None:
        """Price the options. A sum that merely defines the cost is taken out of `primitives`."""
        if self.flat.cost is None:
            return
        terms = [(self.flat.cost, 1)]
        last, origin = primitives[-1] if primitives else (None, 0)
        if origin < 0 and isinstance(last, form.Linear) and last.literal is None:
            if last.relation == "==" and last.variables[-1] == self.flat.cost >= self.problem.size:
                if last.coefficients[-1] == -1:
                    primitives.pop()
                    terms = list(zip(last.variables[:-1], last.coefficients, strict=False))
        self._price(terms)

    def _price(self, terms: Sequence[tuple[int, int]]) -> None:
        for variable, coefficient in terms:
            self.budget.check()
            options = self.builder.options(variable)
            for option, value in zip(options, self.domains[variable], strict=True):
                self.costs[option] = coefficient * value


def _holds(linear: form.Linear, *values: int) -> bool:
    total = sum(c * value for c, value in zip(linear.coefficients, values, strict=True))
    return bool(RELATIONS[linear.relation](total, linear.constant))


def _fails(function: Callable[..., Any], *values: int) -> bool:
    return not function(*values)
