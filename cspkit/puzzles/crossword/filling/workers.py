"""Making fills on one worker or many: a race for one fill, side by side for several."""

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any

from cspkit.budget import Budget, Stats
from cspkit.puzzles.crossword.filling.result import Fill
from cspkit.solving.options import Options

MakeFill = Callable[..., Fill]  # with the keywords `seed`, `unlike`, `time_limit` and `progress`

ALONE = 0.3  # seconds; most fills take less than starting other processes would


class Slow(Exception):
    """A fill has had its time alone."""


class FillWorkers:
    """The time limit is for all the fills together."""

    def __init__(
        self,
        make: MakeFill,
        time_limit: float | None,
        progress: Callable[[Stats], None] | None = None,
        workers: int = 1,
        executor: Any = None,
    ) -> None:
        self.options = Options(time_limit=time_limit, workers=workers, executor=executor)
        deadline = None if time_limit is None else time.time() + time_limit
        self.make, self.progress = partial(_until, deadline, make), progress

    def one(self, seed: int | None, **keywords: Any) -> Fill:
        """With several workers, each tries its own seed, and the first to finish wins."""
        make, options = partial(self.make, **keywords), self.options
        if not options.parallel:
            return make(seed, progress=self.progress)
        from cspkit.solving.parallel.workers import race, stop_if_dismissed

        started = time.perf_counter()

        def watch(stats: Stats) -> None:
            if time.perf_counter() - started > ALONE:
                raise Slow

        with suppress(Slow):
            return make(seed, progress=watch)
        run = partial(_in_lane, partial(make, progress=stop_if_dismissed), seed)
        return race(
            run, lambda made: made.complete, options.workers, options.executor, self._tick()
        )

    def each(self, seeds: Iterable[int | None]) -> Iterator[Fill]:
        """A fill for each seed, in order: the same fills on any number of workers."""
        options = self.options
        if not options.parallel:
            return map(self.one, seeds)
        from cspkit.solving.parallel.workers import ordered_map, stop_if_dismissed

        make = partial(self.make, progress=stop_if_dismissed)
        return ordered_map(make, seeds, options.workers, options.executor, self.one, self._tick())

    def _tick(self) -> Callable[[], None]:
        return Budget(progress=self.progress).check


def _in_lane(make: MakeFill, seed: int | None, lane: int) -> Fill:
    return make((seed or 0) + lane if lane else seed)


def _until(deadline: float | None, make: MakeFill, seed: int | None, **keywords: Any) -> Fill:
    """The deadline is in `time.time()`, which other processes can read too."""
    left = None if deadline is None else max(deadline - time.time(), 0)
    return make(seed=seed, time_limit=left, **keywords)
