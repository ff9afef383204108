"""Checking a student's Algorithm X, whichever item it branches on."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import combinations, islice
from random import Random
from string import ascii_uppercase
from typing import Any

from cspkit.backends.textbook.endless import Endless
from cspkit.model.exact_cover import ExactCover
from cspkit.teach.exercises.small_problems import COUNT
from cspkit.teach.exercises.verdicts import (
    Stuck,
    Verdict,
    judged,
    one_value_fewer,
    watched,
    without,
)

MOST_COVERS = 1_000  # that are read, which is more than any case has


@dataclass(frozen=True)
class Matrix:
    count: int  # the items are the numbers below it
    rows: tuple[tuple[int, ...], ...]  # the options A, B, C and so on

    def items(self) -> set[int]:
        return set(range(self.count))

    def options(self) -> dict[str, set[int]]:
        return dict(zip(ascii_uppercase, map(set, self.rows), strict=False))

    def __str__(self) -> str:
        return f"items = {self.items()}\noptions = {self.options()}"

    @property
    def model(self) -> ExactCover:
        return ExactCover(self.options(), primary=range(self.count))

    @property
    def size(self) -> tuple[int, int, int]:
        return self.count, len(self.rows), sum(map(len, self.rows))

    def reductions(self) -> Iterator["Matrix"]:
        """This case with one item, one option or one entry fewer."""
        for gone in range(self.count):
            rows = (tuple(i - (i > gone) for i in row if i != gone) for row in self.rows)
            if left := tuple(filter(None, rows)):
                yield Matrix(self.count - 1, left)
        for place in range(len(self.rows)) if len(self.rows) > 1 else ():
            yield Matrix(self.count, without(self.rows, place))
        for fewer in one_value_fewer(self.rows):
            yield Matrix(self.count, fewer)

    def flaw(self, names: Iterable[str]) -> str | None:
        """What keeps these options from being a cover, if anything."""
        times = Counter(item for name in names for item in self.rows[ascii_uppercase.index(name)])
        for item in range(self.count):
            if not times[item]:
                return f"does not cover item {item}"
            if times[item] > 1:
                return f"covers item {item} more than once"
        return None

    def covers(self) -> list[tuple[str, ...]]:
        names = list(self.options())
        if self is WIDE:
            return [tuple(names)]
        every = (each for size in range(self.count + 1) for each in combinations(names, size))
        return [each for each in every if not self.flaw(each)]


WIDE = Matrix(20, tuple((item,) for item in range(20)))  # one cover among a million subsets


def check_algorithm_x(algorithm_x: Callable[..., Iterable[Collection[str]]]) -> Verdict:
    """`algorithm_x(items, options)` returns or yields each exact cover, as its options' names."""

    def listed(case: Matrix) -> Any:
        answer = algorithm_x(case.items(), case.options())
        return list(islice(answer, MOST_COVERS)) if isinstance(answer, Iterable) else answer

    def judge(case: Matrix) -> str | None:
        try:
            return _fault_in(watched(listed, algorithm_x)(case), case)
        except Endless:
            if case is not WIDE:
                raise
            advice = "Choose one item, and try only the options that cover it."
            raise Stuck(case, f"It takes too long, as each item has one option. {advice}") from None

    return judged(algorithm_x, judge, "algorithm_x(items, options)", [*_matrices(), WIDE])


def _fault_in(answer: Any, case: Matrix) -> str | None:
    if not isinstance(answer, list):
        return f"It should return a list of covers, which may be empty, not {answer!r}."
    names, seen = list(case.options()), set()
    for cover in answer:
        is_listed = isinstance(cover, Collection) and not isinstance(cover, str)
        if not is_listed or any(name not in names for name in cover):
            return f"Each cover should be a list of the options' names, not {cover!r}."
        if flaw := case.flaw(cover):
            advice = "" if cover else " If you change a list later, give a copy of it."
            return f"It gives {cover!r}, which {flaw}.{advice}"
        if (chosen := tuple(sorted(cover))) in seen:
            return f"It gives the cover {list(chosen)} more than once."
        seen.add(chosen)
    missed = [cover for cover in case.covers() if cover not in seen]
    return f"It misses the cover {list(missed[0])}." if missed else None


def _matrices() -> list[Matrix]:
    """Always the same ones, smallest first."""
    random, drawn = Random(0), []
    for _ in range(COUNT):
        count = random.randint(1, 6)
        sizes = [random.randint(1, min(count, 3)) for _ in range(random.randint(1, 8))]
        rows = (tuple(sorted(random.sample(range(count), size))) for size in sizes)
        drawn.append(Matrix(count, tuple(rows)))
    return sorted(drawn, key=lambda case: case.size)
