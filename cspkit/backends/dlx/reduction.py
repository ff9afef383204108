"""A problem as an exact cover, with the way there for assumptions and the way back for covers."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from cspkit.backends.base import Query
from cspkit.backends.dlx.costs import levy
from cspkit.backends.dlx.encode import Encoder
from cspkit.backends.flat.form import Values
from cspkit.backends.flat.values import contains
from cspkit.budget import Budget
from cspkit.engine.cover.problem import Cover, Integers
from cspkit.model.domains import LARGEST, Codes
from cspkit.model.problem import Problem


class Givens(NamedTuple):
    """A query in the cover's terms."""

    chosen: list[int]
    banned: list[int]
    loose: dict[int, Values]  # what is left to each variable that has no options


class Reduction:
    def __init__(self, problem: Problem, budget: Budget) -> None:
        encoder = Encoder(problem, budget)
        self.builder = builder = encoder.builder
        self.size = problem.size
        self.cover, numbers = builder.finish(encoder.costs)
        self.loose = {id: builder.domains[id] for id in range(self.size) if id not in builder.first}

        self.scale, tax = 1, 0  # `scale` is the least by which two covers' costs can differ
        if encoder.costs and not builder.impossible:
            costs = [encoder.costs.get(number, 0) for number in numbers.tolist()]
            self.cover, self.scale, tax = levy(self.cover, costs, budget)
        self.budgeted = encoder.allowance is not None
        low, high = encoder.allowance or (None, None)
        self.least, self.most = (
            otherwise if bound is None else max(-1, min(bound * self.scale - tax, LARGEST + 1))
            for bound, otherwise in ((low, 0), (high, LARGEST))
        )

        # What each option means. One that is not a value of the model's goes to a spare place.
        variable, value = [self.size] * builder.size, [0] * builder.size
        rank, weight = np.zeros(builder.size, dtype=np.int64), np.zeros(builder.size)
        for id, first in builder.first.items():
            budget.check()
            if id < self.size:
                span = slice(first, first + len(builder.domains[id]))
                variable[span], value[span] = [id] * len(builder.domains[id]), builder.domains[id]
                domain = problem.domains[id]
                if id in problem.weights or domain.codes != builder.domains[id]:
                    rank[span], weight[span] = _preferences(problem, id, builder.domains[id])
        self.variable, self.value = np.array([variable, value], dtype=np.int64)[:, numbers]
        self.numbers, self.weight = numbers, weight[numbers]
        self.order = np.lexsort((rank[numbers], self.variable))

    def arranged(self, seed: int | None) -> "Arrangement":
        """With cheap options first, then preferred ones; ties go as declared, or by the seed."""
        order = self.order
        if seed is not None:
            order = np.random.default_rng(seed % 2**64).permutation(order)
        order = order[np.lexsort((-self.weight[order], self.cover.shares()[order]))]
        return Arrangement(self, order)


class Arrangement:
    """The reduction, with its options numbered as one search has them."""

    def __init__(self, reduction: Reduction, order: Integers) -> None:
        self.builder, self.loose, self.size = reduction.builder, reduction.loose, reduction.size
        self.cover: Cover = reduction.cover.reordered(order)
        self.variable, self.value = reduction.variable[order], reduction.value[order]
        # By the builder's number; -1 for a 0 that has no option.
        place = np.full(self.builder.size, -1)
        place[reduction.numbers[order]] = np.arange(len(order))
        self.place: list[int] = place.tolist()

    def givens(self, query: Query) -> Givens | None:
        """None if the query contradicts itself or the domains."""
        builder, place = self.builder, self.place
        chosen, banned, loose = [], [], dict(self.loose)
        refused = list(builder.banned)
        for id, code in query.assume.items():
            if not contains(builder.domains[id], code) or code in query.forbid.get(id, ()):
                return None
            if id in loose:
                loose[id] = (code,)
            elif (number := builder.option(id, code)) is not None and place[number] >= 0:
                chosen.append(place[number])
            else:
                refused.append(builder.first[id] + 1)
        for id, codes in query.forbid.items():
            if id not in loose and id not in query.assume:
                refused += builder.having((id, code) for code in set(codes))
        for number in refused:
            if place[number] >= 0:
                banned.append(place[number])
            else:
                chosen.append(place[number + 1])
        return Givens(chosen, banned, loose)

    def codes(self, options: Sequence[int]) -> Codes:
        """The solution that a cover stands for, with 0 for each loose variable."""
        codes, chosen = np.zeros(self.size + 1, dtype=np.int64), np.array(options, dtype=np.intp)
        codes[self.variable[chosen]] = self.value[chosen]
        return codes[:-1]


def _preferences(problem: Problem, id: int, codes: Values) -> tuple[list[int], list[float]]:
    """Each code's place in the declared order, and its weight beside the variable's others."""
    domain, weights = problem.domains[id], problem.weights.get(id, {})
    values = [domain.value(code) for code in codes]
    ranks = [domain.position(value) or 0 for value in values]
    if isinstance(weights, Mapping):
        weighed = [weights.get(value, 0.0) for value in values]
    else:
        weighed = [weights[rank] for rank in ranks]
    return ranks, [weight - weighed[0] for weight in weighed]
