"""From FlatZinc's variables and constraints to ours.

Flattening gave each subexpression a variable and a constraint that defines it. Those are put back
where they are used, so that a backend sees `(a + 3 <= b) | (b + 2 <= a)` and not three constraints.
A variable stays one if it is shown or searched on, or if it is a long sum that is used twice.
"""

import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from cspkit.budget import paced
from cspkit.errors import InputError, ModelError
from cspkit.formats.flatzinc import arithmetic, sets
from cspkit.formats.flatzinc.predicates import Predicate, predicate_named
from cspkit.formats.flatzinc.syntax import FLOATS, Call, Integers, Item, Malformed, Program, Unknown
from cspkit.model.bounds import bounds
from cspkit.model.domains import LARGEST
from cspkit.model.expressions import Constant, Expression, Variable, condition
from cspkit.model.model import Model
from cspkit.model.walk import bottom_up

ASSUMED = 2**31 - 2  # for an integer with no bounds, at least this: the range that Gecode gives it

_NESTED = frozenset([list, tuple, Call])
_WORDS = {"int": "an integer", "bool": "a Boolean", "set": "a set", "anyset": "a set"}


def unknowns_in(value: Any) -> list[Unknown]:
    """Those in a value, however deep in its lists and calls."""
    found = []
    for part in value if type(value) in _NESTED else (value,):
        if type(part) is Unknown:
            found.append(part)
        elif type(part) in _NESTED:
            found += unknowns_in(part)
    return found


class Translation:
    """Declares the model's variables. `names` has those that must stay, with what to call them."""

    def __init__(
        self, program: Program, model: Model, names: Mapping[Unknown, str], source: str
    ) -> None:
        self.program, self.model, self.names, self.source = program, model, names, source
        self.terms: dict[Unknown, Any] = {}  # an expression or, for a set, its members
        self.values: dict[Unknown, Expression] = {}  # from its definition, for one that stays
        self.free: list[Unknown] = []  # those that the others do not determine
        self.assumed: dict[Variable, int] = {}  # those with no bounds, and the bound assumed
        self._conditions: dict[Item, list[Expression]] = {}
        self._arrays: dict[tuple[int, str], list[Any]] = {}
        self._constants: dict[int, Constant] = {}
        self._item: Item | Unknown | None = None  # the one in hand, for its line
        self._definitions: dict[Unknown, Item] = {}

    def conditions(self) -> Iterator[tuple[Item, Expression]]:
        """What each constraint requires, in the file's order. A definition may require nothing."""
        try:
            self._declare()
            for item in self._in_hand(self.program.constraints):
                found = self._conditions.pop(item, None)
                for each in self._state(item) if found is None else found:
                    yield item, each
        except (Malformed, ModelError) as error:
            assert self._item is not None
            raise InputError(f"{self._item.name}: {error}", self.source, self._item.line) from None

    def _in_hand(self, items: Iterable[Any]) -> Iterator[Any]:
        for item in paced(items):
            self._item = item
            yield item

    def _declare(self) -> None:
        unbounded = any(unknown.domain is None for unknown in self.program.unknowns)
        for item in self._in_hand(self.program.constraints):
            if (unbounded or item.defines) and (defined := _defined_by(item)) is not None:
                self._definitions.setdefault(defined, item)
        long_sums = {
            unknown
            for unknown, item in self._definitions.items()
            if item.name == "int_lin_eq" and len(item.arguments[0]) > 2
        }
        uses: Counter[Unknown] = Counter()
        if long_sums:
            uses.update(unknowns_in([item.arguments for item in self.program.constraints]))
        for unknown in self._in_hand(self.program.unknowns):
            if unknown not in self._definitions:
                self._declare_free(unknown)
            elif unknown.domain is not None:
                if unknown in self.names or (unknown in long_sums and uses[unknown] > 2):
                    self._variable(unknown, unknown.domain)
        for unknown in paced(list(self._definitions)):
            self._define_from_below(unknown)
        if self.assumed:
            (first, bound), others = next(iter(self.assumed.items())), len(self.assumed) - 1
            who = f"{first} and {others:,} more have" if others else f"{first} has"
            message = f"{who} no bounds, so only values within ±{bound:,} are searched"
            warnings.warn(message, stacklevel=2)

    def _declare_free(self, unknown: Unknown) -> None:
        self.free.append(unknown)
        name = self.names.get(unknown, unknown.name)
        if unknown.sort == "set":
            members = paced(sets.in_order(unknown.domain or range(0)))
            self.terms[unknown] = {
                value: self.model.bool(f"{value} in {name}") for value in members
            }
        elif unknown.domain is not None:
            self._variable(unknown, unknown.domain)
        else:
            self._assume_bounds(unknown, -float("inf"), float("inf"))

    def _variable(self, unknown: Unknown, domain: Integers) -> Variable:
        variable = self.terms[unknown] = self.model.var(
            self.names.get(unknown, unknown.name), domain
        )
        return variable

    def _assume_bounds(self, unknown: Unknown, low: float, high: float) -> None:
        """Where it has none, far beyond every constant in the file."""
        if low >= -LARGEST and high <= LARGEST:
            self._variable(unknown, range(int(low), int(high) + 1))
            return
        bound = next(iter(self.assumed.values()), None) or self._wide_enough()
        values = range(int(max(low, -bound)), int(min(high, bound)) + 1)
        self.assumed[self._variable(unknown, values)] = bound

    def _wide_enough(self) -> int:
        parts = [part for item in self.program.constraints for part in item.arguments]
        parts += [unknown.domain for unknown in self.program.unknowns]
        parts += [each for part in parts if isinstance(part, list | frozenset) for each in part]
        parts += [
            end for part in parts if isinstance(part, range) for end in (part.start, part.stop)
        ]
        largest = max((abs(part) for part in parts if type(part) is int), default=0)
        return min(max(ASSUMED, 16 * largest), LARGEST // 4)

    def _define_from_below(self, root: Unknown) -> None:
        """Define it after all that it uses. One that is met on the way to itself is left free."""
        stack, entered = [root], set()
        while stack:
            unknown = stack[-1]
            if (item := self._definitions.get(unknown)) is None:
                stack.pop()
            elif unknown in entered:
                self._define(unknown, self._definitions.pop(unknown))
            else:
                entered.add(unknown)
                for used in unknowns_in(item.arguments):
                    if used is unknown or used not in self._definitions:
                        continue
                    if used not in entered:
                        stack.append(used)
                        continue
                    del self._definitions[used]
                    if used in self.terms:
                        self.free.append(used)
                    else:
                        self._declare_free(used)

    def _define(self, unknown: Unknown, item: Item) -> None:
        self._item = item
        predicate = predicate_named(item.name, len(item.arguments))
        if predicate.build is arithmetic.power and unknown not in self.terms:
            if unknown.domain is not None:
                self._variable(unknown, unknown.domain)
            elif self._rests_on_assumption(self.term("int", x) for x in item.arguments[:2]):
                self._assume_bounds(unknown, -float("inf"), float("inf"))
        if predicate.build is arithmetic.power and unknown in self.terms:
            return
        if predicate.result is None:
            weights, xs, constant = item.arguments
            others = [self.term("int", x) for x in xs if x is not unknown]
            weights, constant = self.term("INTs", weights), self.term("INT", constant)
            value, *required = arithmetic.solved_for(xs.index(unknown), weights, others, constant)
        else:
            value, *required = self._value(item, predicate)
        if item.name == "int_times" and unknown not in self.terms:
            self._keep_product_small(unknown, value)
        if unknown.domain is None and unknown in self.names and unknown not in self.terms:
            self._assume_bounds(unknown, *bounds(value))
        if unknown in self.terms:
            self.values[unknown] = value
            required += _equal(self.terms[unknown], value)
        else:
            self.terms[unknown] = condition(value) if unknown.sort == "bool" else value
            if unknown.sort == "int" and not _stays_in(value, unknown.domain):
                required.append(predicate_named("set_in", 2).build(value, unknown.domain))
        self._conditions[item] = required

    def _keep_product_small(self, unknown: Unknown, value: Expression) -> None:
        """A vast one stays a variable with narrower bounds, or multiplying it would overflow."""
        if max(map(abs, bounds(value))) <= ASSUMED:
            return
        if unknown.domain is not None:
            if not _stays_in(value, unknown.domain):
                self._variable(unknown, unknown.domain)
        elif self._rests_on_assumption([value]):
            self._assume_bounds(unknown, -float("inf"), float("inf"))

    def _rests_on_assumption(self, values: Iterable[Expression]) -> bool:
        parts = (part for value in values for part in bottom_up(value))
        return bool(self.assumed) and any(part in self.assumed for part in parts)

    def _state(self, item: Item) -> list[Expression]:
        predicate = predicate_named(item.name, len(item.arguments))
        if predicate.result is not None and predicate.build is not arithmetic.power:
            value, *required = self._value(item, predicate)
            result = self.term(predicate.sorts[predicate.result], item.arguments[predicate.result])
            return required + _equal(result, value)
        build = predicate.build if predicate.result is None else arithmetic.is_power
        return [build(*map(self.term, predicate.sorts, item.arguments))]

    def _value(self, item: Item, predicate: Predicate) -> Sequence[Expression]:
        sorts, arguments, result = list(predicate.sorts), list(item.arguments), predicate.result
        assert result is not None
        del sorts[result], arguments[result]
        value = predicate.build(*map(self.term, sorts, arguments))
        return value if type(value) is tuple else (value,)

    def term(self, sort: str, value: Any) -> Any:
        """An argument in the model's terms, having checked that it is of the sort."""
        kind = type(value)
        if kind is list and sort[-1] == "s":
            return self._array(sort[:-1], value)
        if kind is Unknown and (value.sort == sort or (sort, value.sort) == ("anyset", "set")):
            return self.terms[value]
        if kind is int and sort == "int":
            if value not in self._constants:
                self._constants[value] = Constant(value)
            return self._constants[value]
        if kind is bool and sort == "bool":
            return sets.TRUE if value else sets.FALSE
        if kind is int and sort == "INT":
            return value
        if kind in (range, frozenset) and sort in ("set", "SET", "anyset"):
            return sets.fixed(value) if sort == "set" else value
        if kind is float:
            raise Malformed(FLOATS)
        wanted = "an array" if sort[-1] == "s" else _WORDS[sort.lower()]
        given = value.name if kind is Unknown else "an array" if kind is list else str(value)[:40]
        raise Malformed(f"expected {wanted}{' that is fixed' * sort.isupper()}, not {given}")

    def _array(self, sort: str, values: list[Any]) -> list[Any]:
        """A long one is likely to have a name, and to be used again."""
        if sort == "INT" and len(values) < 10 and {*map(type, values)} == {int}:
            return values
        if len(values) < 10:
            return [self.term(sort, value) for value in values]
        if (key := (id(values), sort)) not in self._arrays:
            self._arrays[key] = [self.term(sort, value) for value in values]
        return self._arrays[key]


def _defined_by(item: Item) -> Unknown | None:
    """The variable that it says it defines, or else one with no bounds that it could."""
    predicate, arguments = predicate_named(item.name, len(item.arguments)), item.arguments
    candidates: Iterable[Any] = ()
    if predicate.result is not None:
        candidates, sort = [arguments[predicate.result]], predicate.sorts[predicate.result]
    elif item.name == "int_lin_eq" and type(arguments[0]) is type(arguments[1]) is list:
        if len(arguments[0]) == len(arguments[1]):
            pairs, sort = zip(*arguments[:2], strict=True), "int"
            candidates = [x for weight, x in pairs if weight in (1, -1)]
    for x in candidates:
        if type(x) is Unknown and x.sort == sort:
            if x is item.defines or (x.domain is None and item.defines is None):
                return x if unknowns_in(arguments).count(x) == 1 else None
    return None


def _equal(result: Expression, value: Expression) -> list[Expression]:
    if result is sets.TRUE or result is sets.FALSE:
        return [condition(value) if result is sets.TRUE else ~condition(value)]
    return [result == value]


def _stays_in(value: Expression, domain: Integers | None) -> bool:
    if not isinstance(domain, range):
        return domain is None
    low, high = bounds(value)
    return domain.start <= low and high < domain.stop
