"""The small binary problems on which exercises are checked."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import combinations
from numbers import Integral
from random import Random
from typing import Any

from cspkit.backends.textbook.network import Network, Relation
from cspkit.budget import Budget
from cspkit.model.expressions import RELATIONS
from cspkit.model.model import Model, freeze
from cspkit.teach.exercises.names import Name, Named
from cspkit.teach.exercises.verdicts import Verdict, judged, one_value_fewer, passes, without

COUNT = 400

PARALLEL = "It is right unless two constraints join the same variables. Each has its own arcs."


@dataclass(frozen=True)
class Case:
    values: tuple[tuple[int, ...], ...]  # of the variables A, B, C and so on
    comparisons: tuple[tuple[int, str, int], ...]  # such as (0, "<", 1), for A < B
    in_solver: bool = field(default=False, repr=False)  # with variables, and not their names

    @cached_property
    def model(self) -> Model:
        model = Model()
        variables = [model.var(name, own) for name, own in zip("ABCDE", self.values, strict=False)]
        for a, relation, b in self.comparisons:
            model.add(RELATIONS[relation](variables[a], variables[b]))
        return model

    def __str__(self) -> str:
        return str(self.model)

    @cached_property
    def _network(self) -> Network:
        network = Network(freeze(self.model), Budget())
        for relation in network.relations:
            relation.test = partial(self._check, relation, relation.test)
        return network

    @cached_property
    def checks(self) -> Counter[Relation]:
        """How often each relation has been tested."""
        return Counter()

    def _check(self, relation: Relation, test: Callable[..., Any], *values: Any) -> Any:
        self.checks[relation] += 1
        return test(*values)

    @property
    def relations(self) -> list[Relation]:
        """One for each comparison."""
        return self._network.relations

    @property
    def arcs(self) -> list[Any]:
        return list(self._network.arcs if self.in_solver else self._named.twins.values())

    def domains(self) -> dict[Any, list[Any]]:
        """A fresh copy."""
        variables = self._network.variables if self.in_solver else self._named.names.values()
        return dict(zip(variables, map(list, self.values), strict=True))

    @cached_property
    def _named(self) -> Named:
        return Named(self._network.variables, self._network.arcs)

    @property
    def has_parallel_constraints(self) -> bool:
        return len({frozenset(each[::2]) for each in self.comparisons}) < len(self.comparisons)

    def fault_in_form(self, assignment: Mapping[Any, Any]) -> str | None:
        """What keeps it from giving each variable's name one of its values, if anything."""
        for x, values in self.domains().items():
            if x not in assignment:
                return f"has no value for the variable {x}"
            if not isinstance(assignment[x], Integral) or assignment[x] not in values:
                return f"gives {x} {assignment[x]!r}, and not one of its values"
        return None

    def broken_by(self, assignment: Mapping[Name, Any]) -> list[Relation]:
        value_of = {x: assignment[name] for x, name in self._named.names.items()}.__getitem__
        return [each for each in self.relations if not each.test(*map(value_of, each.scope))]

    @property
    def size(self) -> tuple[int, int, int]:
        return len(self.values), len(self.comparisons), sum(map(len, self.values))

    def reductions(self) -> Iterator["Case"]:
        """This case with one variable, one comparison or one value fewer."""
        values, comparisons = self.values, self.comparisons
        for x in range(len(values)) if len(values) > 1 else ():
            apart = [each for each in comparisons if x not in (each[0], each[2])]
            renumbered = tuple((a - (a > x), relation, b - (b > x)) for a, relation, b in apart)
            yield Case(without(values, x), renumbered)
        for place in range(len(comparisons)):
            yield Case(values, without(comparisons, place))
        for fewer in one_value_fewer(values):
            yield Case(fewer, comparisons)


Judge = Callable[[Case], str | None]


def judged_on_arcs(
    function: Callable[..., Any], judge: Judge, form: str, every: Sequence[Case]
) -> Verdict:
    """Many books allow one constraint on a pair, so a failure says if only a second trips it."""
    verdict = judged(function, judge, form, every)
    single = [case for case in every if not case.has_parallel_constraints]
    if not verdict and passes(function, judge, single):
        return replace(verdict, message=f"{verdict.message}\n{PARALLEL}")
    return verdict


def written(assignment: Mapping[Any, Any]) -> str:
    return ", ".join(sorted(f"{x} = {value}" for x, value in assignment.items()))


def cases() -> list[Case]:
    """Always the same ones, smallest first."""
    random, drawn = Random(0), []
    for _ in range(COUNT):
        count = random.randint(2, 5)
        # 0 is among the values, to catch a test of a value's truth.
        values = [sorted(random.sample(range(5), random.randint(1, 5))) for _ in range(count)]
        pairs = [random.sample(range(count), 2) for _ in range(random.randint(1, count + 1))]
        comparisons = [(a, random.choice(list(RELATIONS)), b) for a, b in pairs]
        drawn.append(Case(tuple(map(tuple, values)), tuple(comparisons)))
    return sorted(drawn, key=lambda case: case.size)


def slow_cases() -> list[Case]:
    """A cycle, round which AC-3 goes many times, as each revision removes few values."""
    return [Case((tuple(range(12)),) * 3, ((0, "<=", 1), (1, "<=", 2), (2, "<", 0)))]


def tangled_cases() -> list[Case]:
    """Problems with many loose constraints, on which a search has often to go back."""
    random, drawn = Random(0), []
    for _ in range(COUNT // 2):
        count = random.randint(3, 5)
        values = [sorted(random.sample(range(4), random.randint(2, 3))) for _ in range(count)]
        pairs = random.sample(list(combinations(range(count), 2)), 2 * count - 3)
        comparisons = [(a, random.choice(["!="] * 6 + ["<=", ">=", "=="]), b) for a, b in pairs]
        drawn.append(Case(tuple(map(tuple, values)), tuple(comparisons)))
    return sorted(drawn + cases()[::2], key=lambda case: case.size)
