"""What a killer's cages imply, beyond their own sums. None of it changes the solutions."""

import math
from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations, permutations
from typing import NamedTuple

import numpy as np

from cspkit.model.domains import Codes
from cspkit.puzzles.sudoku.rules import Cage, Cells, Rules, windows

MAX_SUBSETS = 200_000  # sets of values that are worth trying for one cage
MAX_ROWS = 6_000  # in one cage's table
MAX_LEFTOVER = 6  # cells in an implied sum; longer sums seldom rule anything out


class ImpliedSum(NamedTuple):
    """sum(plus) - sum(minus) == total, because of what `area` adds up to."""

    area: str
    plus: Cells
    minus: Cells
    total: int


@lru_cache(maxsize=1024)
def value_sets(size: int, length: int, total: int) -> list[tuple[int, ...]] | None:
    """The sets of different values with this length and sum, or None if too many to list."""
    if math.comb(size, length) > MAX_SUBSETS:
        return None
    return [values for values in combinations(range(1, size + 1), length) if sum(values) == total]


def fillings(cage: Cage, size: int) -> Codes | None:
    """Every way to fill the cage, or None if too many to list."""
    length = len(cage.cells)
    sets = value_sets(size, length, cage.sum)
    if not sets or len(sets) * math.factorial(length) > MAX_ROWS:
        return None
    orders = np.array(list(permutations(range(length))))
    return np.array(sets, dtype=np.int64)[:, orders].reshape(-1, length)


def implied_sums(rules: Rules) -> list[ImpliedSum]:
    """The "rule of 45": an area made of whole units has a known sum.

    Take away the cages inside it, and the sum of the cells left over (the innies) is known. A
    cage that crosses the edge can be taken away too, leaving its cells outside (the outies).
    """
    size = rules.size
    cages = _apart(rules.cages)
    stated = {cage.cells for cage in cages}
    sums: dict[tuple[Cells, Cells], ImpliedSum] = {}
    for name, area in _areas(rules) if cages else ():
        shares = [(cage, area.intersection(cage.cells)) for cage in cages]
        shares = [(cage, inside) for cage, inside in shares if inside]
        # Which cages to take away: those wholly inside, mostly inside, or inside at all.
        for least in (1, 0.51, 0):
            taken = [cage for cage, inside in shares if len(inside) >= least * len(cage.cells)]
            covered = {cell for cage in taken for cell in cage.cells}
            plus, minus = tuple(sorted(area - covered)), tuple(sorted(covered - area))
            total = len(area) * (size + 1) // 2 - sum(cage.sum for cage in taken)
            if not plus:
                plus, minus, total = minus, (), -total
            if taken and 0 < len(plus + minus) <= MAX_LEFTOVER and (minus or plus not in stated):
                sums.setdefault((plus, minus), ImpliedSum(name, plus, minus, total))
    return sorted(sums.values(), key=lambda implied: len(implied.plus + implied.minus))


def _apart(cages: tuple[Cage, ...]) -> list[Cage]:
    """The cages, less any that overlaps an earlier one, so that no cell is counted twice."""
    kept: list[Cage] = []
    used: set[int] = set()
    for cage in cages:
        if used.isdisjoint(cage.cells):
            kept.append(cage)
            used.update(cage.cells)
    return kept


def _areas(rules: Rules) -> Iterator[tuple[str, frozenset[int]]]:
    """Runs of rows, runs of columns, a few boxes together, and the variants' own units."""
    size, groups = rules.size, rules.groups
    for kind, lines in (("rows", groups[:size]), ("columns", groups[size : 2 * size])):
        for first, last in combinations(range(size), 2):
            cells = frozenset(cell for line in lines[first : last + 1] for cell in line.cells)
            yield f"{kind} {first + 1} to {last + 1}", cells
    for number in range(2, 5 if size <= 9 else 3):
        for boxes in combinations(groups[2 * size : 3 * size], number):
            cells = frozenset(cell for box in boxes for cell in box.cells)
            yield ", ".join(box.name for box in boxes), cells
    for group in groups:
        if len(group.cells) == size:
            yield group.name, frozenset(group.cells)
    for hidden in windows(size, hidden=True) if rules.windoku else ():
        yield "a hidden window", frozenset(hidden)
