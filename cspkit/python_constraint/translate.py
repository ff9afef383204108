"""A python-constraint problem as a `Model`.

Built-in constraints on integers become expressions, and so do functions that are plain arithmetic.
Anything else is called as python-constraint would call it.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import combinations, product
from numbers import Integral
from typing import Any

import constraint as python_constraint

from cspkit.model.constraints.base import GlobalConstraint
from cspkit.model.constraints.different import AllDifferent, AllEqual
from cspkit.model.domains import LARGEST
from cspkit.model.expressions import And, Comparison, Expression, Sum, Variable
from cspkit.model.model import Model
from cspkit.model.solution import Solution, codes_of
from cspkit.python_constraint.arithmetic import ARITHMETIC, Left, check_sum, scope_of, terms_of
from cspkit.python_constraint.direct import without_repeats
from cspkit.python_constraint.function_reading import as_condition

library: Any = python_constraint  # it is only partly typed

Test = tuple[Callable[..., Any], Sequence[Hashable]]  # a function, and the names of its arguments

# Variables that nothing constrains are multiplied in afterwards, which is much quicker: as many as
# give this many choices, so that the clock is still watched.
MAX_FREE = 1000


class Translation:
    """Without `arithmetic`, sums, products and functions are called and never read."""

    def __init__(
        self, domains: Mapping[Hashable, Any], constraints: Sequence[Any], arithmetic: bool
    ) -> None:
        self.model, self.domains, self.arithmetic = Model(), domains, arithmetic
        self.variables: dict[Hashable, Variable] = {}
        self.values: dict[Hashable, dict[Any, Any]] = {}  # from our values to the user's
        self.indirect: set[Hashable] = set()  # those whose values go by their positions
        self.whole: set[Hashable] = set()  # those whose values are Python's own integers
        self.free: dict[Hashable, list[Any]] = {}
        self.suspects: dict[int, Test] = {}
        constraints = [(each, scope_of(each, names)) for each, names in constraints]
        self._declare({name for _, names in constraints for name in names})
        for constraint, names in constraints:
            self.model.add(self._condition(constraint, names))

    def _declare(self, mentioned: set[Hashable]) -> None:
        choices = 1
        for name, listed in self.domains.items():
            values = without_repeats(listed)
            if _can_be_a_domain(values):
                self.values[name] = {value: value for value in values}
                if set(map(type, values)) <= {int, bool}:
                    self.whole.add(name)
            else:
                self.values[name] = dict(enumerate(values))
                self.indirect.add(name)
            if name not in mentioned and choices * len(values) <= MAX_FREE:
                self.free[name], choices = values[::-1], choices * len(values)
            else:
                self.variables[name] = self.model.var(f"#{len(self.variables)}", self.values[name])

    def prefer_last_values(self) -> None:
        """Have the search take each domain from its end, as the library's does."""
        for x in self.variables.values():
            self.model.prefer(x, range(x.domain.size))

    def assignments(self, solutions: Iterable[Solution]) -> Iterator[dict[Hashable, Any]]:
        """Each solution in the user's terms, with each choice for the free variables."""
        by_code = [
            dict(zip(variable.domain.codes, self.values[name].values(), strict=True))
            for name, variable in self.variables.items()
        ]
        plain = all(type(v) is int and v == code for each in by_code for code, v in each.items())
        searched, in_order = list(self.variables), dict.fromkeys(self.domains)
        choices = [dict(zip(self.free, each, strict=True)) for each in product(*self.free.values())]
        for solution in solutions:
            codes = codes_of(solution).tolist()
            values = codes if plain else map(dict.__getitem__, by_code, codes)
            found = dict(zip(searched, values))  # noqa: B905 (`strict` is slow)
            for test, names in self.suspects.values():
                test(*[found[name] for name in names])  # now its exception, if any, matters
            if self.free:
                yield from map((in_order | found).__or__, choices)
            else:
                yield found

    def _condition(self, constraint: Any, names: list[Hashable]) -> Expression:
        kind, variables = type(constraint), [self.variables[name] for name in names]
        if kind is library.FunctionConstraint and constraint._assigned:
            function = constraint._func
            readable = self.arithmetic and self.whole.issuperset(names)
            read = as_condition(function, variables) if readable else None
            return Called(self._lenient(function, names), variables) if read is None else read
        direct = self.indirect.isdisjoint(names)
        if direct and (known := self._expression(constraint, names)) is not None:
            return known
        if kind in (library.AllDifferentConstraint, library.AllEqualConstraint) and len(names) > 2:
            return And(*(self._condition(constraint, [*pair]) for pair in combinations(names, 2)))

        def holds(*values: Any) -> Any:
            return constraint(names, self.domains, dict(zip(names, values, strict=True)), False)

        test = self._lenient(holds, names)
        if direct and kind not in ARITHMETIC:
            return Pruning(test, variables, partial(self._check_forward, constraint, names))
        # What these classes say of a partial assignment can lose solutions, so they are not asked.
        if direct and ARITHMETIC[kind].combine is Sum:
            return Pruning(test, variables, partial(check_sum, constraint, names))
        return Called(test, variables)

    def _expression(self, constraint: Any, names: list[Hashable]) -> Expression | None:
        """Only for these very classes: a subclass may mean something else."""
        kind, variables = type(constraint), [self.variables[name] for name in names]
        if kind is library.AllDifferentConstraint:
            return AllDifferent(variables)
        if kind is library.AllEqualConstraint:
            return AllEqual(variables)
        if kind in (library.SomeInSetConstraint, library.SomeNotInSetConstraint):
            inside = kind is library.SomeInSetConstraint
            wanted = ([v for v in x.values if (v in constraint._set) == inside] for x in variables)
            found = Sum(*map(Variable.isin, variables, wanted))
            return Comparison(found, "==" if constraint._exact else ">=", constraint._n)
        if self.arithmetic and kind in ARITHMETIC:
            return self._arithmetic(constraint, names)
        return None

    def _arithmetic(self, constraint: Any, names: list[Hashable]) -> Expression | None:
        """None where floats are added or multiplied: the library has its own way to round them."""
        combine, relation, attribute = ARITHMETIC[type(constraint)]
        terms = [(weight, self.variables[name]) for weight, name in terms_of(constraint, names)]
        if attribute is None:
            bound = self.variables[constraint.target_var]
            whole = bound.domain.integer
        else:
            bound = getattr(constraint, attribute)
            whole = isinstance(bound, int) or (isinstance(bound, float) and abs(bound) < 2**62)
        if not (whole and all(isinstance(weight, int) and x.domain.integer for weight, x in terms)):
            return None
        total = combine(*(x if weight == 1 else weight * x for weight, x in terms))
        return Comparison(total, relation, bound)

    def _lenient(self, test: Callable[..., Any], names: list[Hashable]) -> Callable[..., Any]:
        """The test, with an exception put off until it is the only thing against a solution.

        We try values in another order than the library does, and so reach some that the user's
        other constraints would have kept from this one: a zero divisor, say.
        """
        meanings = [self.values[name] for name in names]

        def lenient(*values: Any) -> Any:
            try:
                return test(*map(dict.__getitem__, meanings, values))
            except Exception:
                self.suspects[id(lenient)] = test, names
                return True

        return lenient

    def _check_forward(self, constraint: Any, names: list[Hashable], left: Left) -> Left:
        """A constraint of the user's also judges partial assignments, and may hide values."""
        domains = {
            name: library.Domain(map(self.values[name].get, values))
            for name, values in zip(names, left, strict=True)
        }
        assigned = {name: values[0] for name, values in domains.items() if len(values) == 1}
        try:
            if assigned and not constraint(names, {**self.domains, **domains}, assigned, True):
                return [() for _ in names]
        except Exception:  # put off, as above
            return left
        return [domains[name] for name in names]


def _can_be_a_domain(values: Sequence[Any]) -> bool:
    """The library also takes equal values, NaN, values with no hash, and integers of any size."""
    try:
        return len(set(values)) == len(values) and all(
            abs(int(value)) <= LARGEST // 4 if isinstance(value, Integral) else value == value
            for value in values
        )
    except TypeError:
        return False


class Called(GlobalConstraint):
    """A constraint that we cannot see into.

    It is no `Predicate`, which would fix what the function's names mean and keep its own copy.
    """

    def __init__(self, test: Callable[..., Any], variables: Sequence[Variable]) -> None:
        super().__init__(variables)
        self.test = test

    def holds(self, values: Sequence[Any]) -> bool:
        return bool(self.test(*values))

    def apply(self, *values: Any) -> bool:
        return bool(self.test(*values))  # as `holds`, with one call less


class Pruning(Called):
    """One that also has something to say of a partial assignment."""

    def __init__(
        self,
        test: Callable[..., Any],
        variables: Sequence[Variable],
        pruner: Callable[[Left], Left],
    ) -> None:
        super().__init__(test, variables)
        self.pruner = pruner

    def prune(self, domains: Left) -> Left:
        return self.pruner(domains)
