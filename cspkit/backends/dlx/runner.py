"""Running the engine on a reduction: the choice of method, and one query at a time."""

import math
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager

import numpy as np

from cspkit.backends.base import Answers, Query
from cspkit.backends.dlx.reduction import Givens, Reduction
from cspkit.backends.flat.form import Values
from cspkit.backends.flat.values import contains
from cspkit.backends.metering import metered
from cspkit.budget import Budget
from cspkit.engine.clock import Clock
from cspkit.engine.cover.matrices import Links, Masks
from cspkit.engine.cover.memo import Memo
from cspkit.engine.cover.problem import Cover
from cspkit.engine.cover.search import Search
from cspkit.errors import Unsupported
from cspkit.model.domains import Codes, size_of
from cspkit.model.problem import Problem

MOST_WORDS = 2**24  # in the bit masks, and in the keys of one path of the search


def mask_words(cover: Cover) -> int:
    return (len(cover.item_of) + 2 * cover.deepest) * (cover.options // 64 + 1)


def masks_are_faster(cover: Cover) -> bool:
    """Masks read a word for each item and 64 options. Links touch each entry that goes."""
    if mask_words(cover) > MOST_WORDS:
        return False
    sizes = np.bincount(cover.item_of[cover.claims])
    removed = float(sizes @ sizes) / max(cover.options, 1)  # options that a choice clashes with
    entries = removed * len(cover.claims) / max(cover.options, 1)
    return cover.primary * (cover.options // 64) <= 48 * entries  # the break-even, as measured


class Runner:
    def __init__(self, problem: Problem, method: str, memo_bytes: int, budget: Budget) -> None:
        self.reduction = Reduction(problem, budget)
        cover, self.memo_bytes, self.thrifty = self.reduction.cover, memo_bytes, method == "auto"
        self.masks = masks_are_faster(cover) if method in ("auto", "memo") else method == "masks"
        if self.masks and mask_words(cover) > MOST_WORDS:
            raise Unsupported("cannot hold so large a problem in bit masks; use method='links'")
        keys_fit = cover.deepest * (len(cover.item_of) // 64) <= MOST_WORDS
        self.memo = method in ("auto", "memo") and keys_fit and not self.reduction.budgeted
        self._prepare(None, budget)

    def _prepare(self, seed: int | None, budget: Budget) -> None:
        arrangement = self.reduction.arranged(seed)
        cover = arrangement.cover
        budget.check()
        matrix = Masks(cover) if self.masks else Links(cover)
        budget.check()
        memo = Memo(cover, self.memo_bytes, self.thrifty) if self.memo else None
        self.search = Search(cover, matrix, memo, Clock(budget.check))
        self.arrangement, self.seed = arrangement, seed

    @contextmanager
    def _running(self, query: Query, budget: Budget, improve: bool) -> Iterator[Givens | None]:
        """Start the search, unless the query plainly has no solution."""
        reduction, details = self.reduction, budget.stats.details
        details["method"] = ("masks" if self.masks else "links") + ("+memo" if self.memo else "")
        details["items"], details["options"] = reduction.cover.items, reduction.cover.options
        if query.seed != self.seed:
            self._prepare(query.seed, budget)
        givens = None if reduction.builder.impossible else self.arrangement.givens(query)
        if givens is None or not _choices(givens.loose, query.forbid, query.forbid):
            yield None
            return
        search, gain = self.search, reduction.scale if improve else 0
        most = reduction.most
        if query.beat is not None:  # finding that solution again tells what it costs here
            for _ in self.solutions(Query.exactly(query.beat, query.seed), budget, (), improve):
                most = search.most
        search.begin(givens.chosen, givens.banned, reduction.least, most, gain)
        with metered(search.clock, budget):
            yield givens
        if search.memo is not None:
            details["memo_hits"] = search.memo.hits

    def solutions(
        self, query: Query, budget: Budget, vary: Collection[int] | None, improve: bool = False
    ) -> Answers:
        """Each cover, with each choice for the loose variables; of those, just `vary` change."""
        with self._running(query, budget, improve) as givens:
            while givens is not None and self.search.advance():
                codes = self.arrangement.codes(givens.chosen + self.search.chosen())
                if givens.loose:
                    yield from _completions(codes, givens.loose, query.forbid, vary)
                else:
                    yield codes

    def count(self, query: Query, budget: Budget, vary: Collection[int] | None) -> int:
        with self._running(query, budget, False) as givens:
            if givens is None:
                return 0
            search, poll = self.search, self.search.clock.poll
            each = _choices(givens.loose, query.forbid, givens.loose if vary is None else vary)

            def report() -> None:
                budget.stats.solutions = each * search.total
                poll()

            search.clock.poll = report
            return each * int(search.count())


# A loose variable is in no item, so its values only multiply the covers.

Forbidden = Mapping[int, Collection[int]]


def _choices(loose: Mapping[int, Values], forbid: Forbidden, ids: Collection[int]) -> int:
    """In how many ways those of the variables that are loose can take values."""
    sizes = Counter(
        size_of(loose[id]) - sum(contains(loose[id], code) for code in set(forbid.get(id, ())))
        for id in ids
        if id in loose
    )
    return math.prod(size**times for size, times in sizes.items())


def _completions(
    codes: Codes, loose: Mapping[int, Values], forbid: Forbidden, vary: Collection[int] | None
) -> Iterator[Codes]:
    """An odometer, which unlike `itertools.product` never lists a domain."""

    def wheel(id: int) -> Iterator[int]:
        return (code for code in loose[id] if code not in forbid.get(id, ()))

    wheels = {id: wheel(id) for id in loose}
    for id in loose:
        codes[id] = next(wheels[id])
    turning = [id for id in reversed(list(loose)) if vary is None or id in vary]
    while True:
        yield codes.copy()
        for id in turning:
            if (code := next(wheels[id], None)) is not None:
                codes[id] = code
                break
            wheels[id] = wheel(id)
            codes[id] = next(wheels[id])
        else:
            return
