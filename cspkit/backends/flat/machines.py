"""Tasks that are kept apart: one literal for the order of each two, and the sets that share a
machine, whether the model declares them with `NoOverlap` or only writes out their pairs.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import combinations, islice
from typing import Any

from cspkit.backends.flat import shapes
from cspkit.backends.flat.builder import BIT, Builder
from cspkit.backends.flat.form import Global, Linear, Values
from cspkit.backends.flat.terms import Affine
from cspkit.budget import keep_time
from cspkit.model.constraints.scheduling import Cumulative, NoOverlap
from cspkit.model.expressions import Expression

FARTHEST = 2**40  # beyond this, the sum of many durations might overflow
NARROW = 64 * 64  # two starts with no more combinations than this are quicker as a table
MOST_COMPARED = 200  # tasks on a resource, in which to look for pairs that clash
MOST_ORDERED = 800  # such pairs; among more literals than this, the search loses its way
TRIES = 4  # sets that are sought for one task


class Machine(NoOverlap):
    """A `NoOverlap` that other constraints already enforce. After the starts and the durations,
    each of its `pairs` of tasks has a 0/1 variable, which says whether the first comes first.
    """

    def __init__(self, length: int, pairs: Sequence[tuple[int, int]]) -> None:
        super().__init__([], [])
        self.length, self.pairs = length, pairs

    def holds(self, values: Sequence[Any]) -> bool:
        orders = zip(self.pairs, values[2 * self.length :], strict=True)
        return super().holds(values[: 2 * self.length]) and all(
            (values[one] < values[other]) == order for (one, other), order in orders
        )


class Machines:
    def __init__(self, builder: Builder) -> None:
        self.builder = builder
        self.gaps: dict[int, dict[int, int]] = defaultdict(dict)  # from a start to a later one
        self.orders: dict[tuple[int, int], int] = {}  # for two starts, the lower number first
        self.covered: dict[int, set[int]] = defaultdict(set)  # starts that share a `Machine`
        self.machines = Counter[int]()  # how many each start is on

    def post_either_order(self, node: Expression) -> bool:
        """Post it if it is like `(a + 2 <= b) | (b + 3 <= a)`. Returns whether that was done."""
        if len(node.operands) != 2 or not shapes.is_either_order(node):
            return False
        (x, gap, y), (u, other_gap, v) = map(_precedence, node.operands)
        direct = x.domain.direct and y.domain.direct
        return direct and x is v and y is u and self._keep_apart(x.id, gap, y.id, other_gap)

    def post_pairs(self, node: NoOverlap, numbers: Sequence[Affine]) -> list[Expression]:
        """Post what is simple of a `NoOverlap`, and return the rest."""
        builder, tasks = self.builder, node.tasks(node.operands)
        lengths = zip(node.operands[node.length :], numbers[node.length :], strict=True)
        rest: list[Expression] = [x >= 0 for x, each in lengths if builder.bounds(each)[0] < 0]
        simple = {
            number: (next(iter(start.terms)), duration.constant)
            for number, (start, duration) in enumerate(node.tasks(numbers))
            if not duration.terms and _is_variable(start)
        }
        for one, other in combinations(range(node.length), 2):
            if not (one in simple and other in simple) or not self._keep_apart(
                *simple[one], *simple[other]
            ):
                (a, a_lasts), (b, b_lasts) = tasks[one], tasks[other]
                rest.append((a + a_lasts <= b) | (b + b_lasts <= a))
        if node.length > 2 and all(_near(*builder.bounds(each)) for each in numbers):
            variables = [builder.variable(each) for each in numbers]
            starts, durations = variables[: node.length], variables[node.length :]
            if suits_a_machine(builder.domains, starts, durations):
                self._post_machine(starts, durations)
        return rest

    def note_clashes(self, node: Cumulative, numbers: Sequence[Affine]) -> None:
        """Two tasks that together need more than a resource has are apart, as on a machine."""
        bounds = self.builder.bounds
        _, capacity = bounds(numbers[-1])
        tasks = [
            (bounds(demand)[0], next(iter(start.terms)), bounds(duration)[0])
            for start, duration, demand in node.tasks(numbers)
            if _is_variable(start) and bounds(duration)[0] > 0 and bounds(demand)[0] > 0
        ]
        pairs = combinations(tasks, 2) if len(tasks) <= MOST_COMPARED else ()
        clashes = [(*one[1:], *other[1:]) for one, other in pairs if one[0] + other[0] > capacity]
        for clash in clashes:
            keep_time()
            (self._keep_apart if len(clashes) <= MOST_ORDERED else self._note)(*clash)

    def post_cliques(self) -> None:
        """Cover the pairs that share no machine yet with sets in which every two are apart."""
        gaps = self.gaps
        for start in gaps:
            for other in islice((x for x in gaps[start] if x not in self.covered[start]), TRIES):
                if max(self.machines[start], self.machines[other]) >= TRIES:
                    continue
                clique, common = [start, other], gaps[start].keys() & gaps[other].keys()
                for third in sorted(common, key=lambda x: (x in self.covered[start], x)):
                    keep_time()
                    if third in common:
                        clique.append(third)
                        common &= gaps[third].keys()
                fresh = sum(x not in self.covered[start] for x in clique)
                if len(clique) > 2 and 2 * fresh > len(clique):
                    lengths = (min(gaps[x][y] for y in clique if y != x) for x in clique)
                    durations = [self.builder.variable(Affine.number(n)) for n in lengths]
                    self._post_machine(clique, durations)

    def _note(self, one: int, gap: int, other: int, other_gap: int) -> bool:
        """Remember that two starts are this far apart, if it could be of use."""
        x, y = self.builder.domains[one], self.builder.domains[other]
        if one == other or not (0 < gap < FARTHEST and 0 < other_gap < FARTHEST):
            return False
        if not (-FARTHEST < x[0] <= x[-1] < FARTHEST and -FARTHEST < y[0] <= y[-1] < FARTHEST):
            return False
        self.gaps[one].setdefault(other, gap)
        self.gaps[other].setdefault(one, other_gap)
        return True

    def _keep_apart(self, one: int, gap: int, other: int, other_gap: int) -> bool:
        """Returns whether it has posted that."""
        if one > other:
            return self._keep_apart(other, other_gap, one, gap)
        if not self._note(one, gap, other, other_gap):
            return False
        x, y = self.builder.domains[one], self.builder.domains[other]
        if len(x) * len(y) <= NARROW or min(len(x), len(y)) == 1:
            return False
        if x[0] + gap > y[-1] or y[0] + other_gap > x[-1]:
            return False
        if (one, other) not in self.orders:
            self.orders[one, other] = self.builder.new(BIT)
        elif (self.gaps[one][other], self.gaps[other][one]) == (gap, other_gap):
            return True
        order = self.orders[one, other]
        self.builder.post(Linear((one, other), (1, -1), "<=", -gap, order))
        self.builder.post(Linear((other, one), (1, -1), "<=", -other_gap, ~order))
        return True

    def _post_machine(self, starts: Sequence[int], durations: Sequence[int]) -> None:
        pairs, orders = [], []
        lasts = [self.builder.domains[duration][0] > 0 for duration in durations]
        for (one, x), (other, y) in combinations(enumerate(starts), 2):
            order = self.orders.get((x, y) if x < y else (y, x))
            if order is not None and lasts[one] and lasts[other]:
                pairs.append((one, other) if x < y else (other, one))
                orders.append(order)
        self.machines.update(starts)
        for start in starts:
            self.covered[start].update(starts)
        self.builder.post(Global(Machine(len(starts), pairs), [*starts, *durations, *orders]))


def suits_a_machine(
    domains: Sequence[Values], starts: Sequence[int], durations: Sequence[int]
) -> bool:
    """Are the numbers small enough to add up, and does moving a task change no duration?"""
    varied = {x for x in durations if len(domains[x]) > 1}
    ends = (domains[x][end] for x in [*starts, *durations] for end in (0, -1))
    return varied.isdisjoint(starts) and _near(0, *ends)


def _is_variable(number: Affine) -> bool:
    return not number.constant and [*number.terms.values()] == [1]


def _near(*numbers: int) -> bool:
    return min(numbers) > -FARTHEST and max(numbers) < FARTHEST


def _precedence(node: Any) -> tuple[Any, int, Any]:
    """A comparison of two variables, as the x, gap and y of `x + gap <= y`."""
    difference = shapes.as_difference(node.left, node.right)
    assert difference is not None
    x, y, gap = difference
    strict = node.relation in ("<", ">")
    return (x, strict - gap, y) if node.relation in ("<", "<=") else (y, strict + gap, x)
