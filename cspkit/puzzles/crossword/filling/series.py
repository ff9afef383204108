"""Several different puzzles in a row, each on a grid drawn at random."""

import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import tee
from typing import Any

from cspkit.budget import Budget
from cspkit.errors import InputError
from cspkit.puzzles.crossword.filling.filler import Filler
from cspkit.puzzles.crossword.filling.grid_reading import GridLike, as_grid
from cspkit.puzzles.crossword.filling.result import Fill
from cspkit.puzzles.crossword.filling.workers import FillWorkers
from cspkit.puzzles.crossword.puzzle import Puzzle


def fills(
    grids: Iterable[GridLike],
    filler: Filler,
    number: int,
    *,
    seed: int | None = None,
    time_limit: float | None = None,
    fresh_words: bool = False,
    workers: int = 1,
    executor: Any = None,
    **keywords: Any,
) -> Iterator[Fill]:
    """Up to `number` different fills, lazily. One that is not full is the last.

    The time limit is for them all. With `fresh_words`, each prefers words that the ones before it
    did not use. The other keywords are those of `Filler.fill`.
    """
    choices = [as_grid(grid) for grid in ([grids] if isinstance(grids, str | Puzzle) else grids)]
    if not choices:
        raise InputError("there are no grids to fill")
    progress = keywords.pop("progress", None)
    make = partial(fill_any, choices, filler, **keywords)
    on_workers = FillWorkers(make, time_limit, progress, workers, executor)
    return series(on_workers, number, seed, filler.record if fresh_words else None)


def fill_any(
    grids: Sequence[Puzzle],
    filler: Filler,
    seed: int | None,
    time_limit: float | None = None,
    **keywords: Any,
) -> Fill:
    """Fill the grid that the seed draws. If that is proved impossible, draw another."""
    budget = Budget(time_limit)
    for grid in random.Random(seed or 0).sample(grids, len(grids)):
        made = filler.fill(grid, seed=seed, time_limit=budget.time_left(), **keywords)
        if made.status != "unsat":
            break
    return made


def series(
    on_workers: FillWorkers,
    number: int,
    seed: int | None,
    on_each: Callable[[Puzzle], None] | None = None,
) -> Iterator[Fill]:
    """A fill for each of a run of seeds. Unless `on_each` ties them together, only a fill that
    repeats an earlier one depends on the others.
    """
    source = random.Random(seed or 0)
    seeds, again = tee(source.getrandbits(32) if place else seed for place in range(number))
    seen: dict[Any, Puzzle] = {}
    for made in on_workers.each(seeds) if on_each is None else map(on_workers.one, seeds):
        seed = next(again)
        if made and made.puzzle.grid in seen:
            made = on_workers.one(seed, unlike=list(seen.values()))
        yield made
        if not made:
            return
        if on_each is not None:
            on_each(made.puzzle)
        seen[made.puzzle.grid] = made.puzzle
