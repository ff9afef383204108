"""One call's time limit, and the tally of its work.

A search is handed its `Budget`. Reading and preparing run through too many small functions for
that, so their loops call `keep_time` or `paced`, which check whichever budget is in force in this
thread. No signal is involved, so limits hold in any thread and on any system.
"""

import gc
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any, TypeVar

from cspkit.errors import LimitReached, Unsupported

Item = TypeVar("Item")


@dataclass
class Stats:
    """The work that one call took."""

    backend: str = ""
    nodes: int = 0
    failures: int = 0
    checks: int = 0  # tests of one constraint on values, or else runs of a propagator
    restarts: int = 0
    solutions: int = 0
    details: dict[str, Any] = field(default_factory=dict)  # what only this backend can tell
    seconds: float = 0.0  # the whole call
    build_seconds: float = 0.0  # the part of it spent preparing the model
    conflicts: int = 0  # failures that a learning search has analysed
    learnt: int = 0  # clauses that it has learnt, those since deleted included
    objective: Any = None  # of the best solution so far
    bound: Any = None  # no solution has a better objective than this

    @property
    def gap(self) -> float | None:
        """How much better the optimum may be, as a share of the objective (or of 1, if less)."""
        if self.objective is None or self.bound is None:
            return None
        return float(abs(self.objective - self.bound) / max(abs(self.objective), 1))


class Budget:
    """One call's clock and tally. Long loops call `check` every few milliseconds."""

    def __init__(
        self, time_limit: float | None = None, progress: Callable[[Stats], None] | None = None
    ) -> None:
        self.stats, self.progress = Stats(), progress
        self.on_check: Callable[[], None] | None = None  # called at each check; it may raise
        self.report_bound: Callable[[Any], None] = lambda bound: None  # see `Backend.improvements`
        self.started = self._reported = time.perf_counter()
        self.deadline = float("inf") if time_limit is None else self.started + time_limit

    def remaining(self) -> float:
        return self.deadline - time.perf_counter()

    def time_left(self) -> float | None:
        """What remains, as the `time_limit` of another call."""
        return None if self.deadline == float("inf") else max(self.remaining(), 0)

    @contextmanager
    def in_force(self) -> Iterator[None]:
        """Have `keep_time` and `paced` check this budget in the block, which must not yield."""
        token = _in_force.set(self)
        try:
            yield
        finally:
            _in_force.reset(token)

    @contextmanager
    def building(self, backend: str) -> Iterator[None]:
        """Count the block as a backend's preparation, and put its name to a refusal."""
        self.stats.backend, started = backend, time.perf_counter()
        try:
            with self.in_force(), uncollected():
                yield
        except Unsupported as refusal:
            raise Unsupported(f"the {backend} backend {refusal}") from None
        finally:
            self.stats.build_seconds += time.perf_counter() - started

    def check(self) -> None:
        """Raise `LimitReached` once time is up. Being Python, it also lets Ctrl-C in."""
        now = time.perf_counter()
        self.stats.seconds = now - self.started
        if now >= self.deadline:
            raise LimitReached(count=self.stats.solutions)
        if self.progress is not None and now - self._reported >= 0.1:
            self._reported = now
            self.progress(self.stats)
        if self.on_check is not None:
            self.on_check()


_in_force: ContextVar[Budget | None] = ContextVar("budget", default=None)


@contextmanager
def uncollected() -> Iterator[None]:
    """Pause the collector of cycles, which would scan a growing model over and over."""
    collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if collecting:
            gc.enable()


def keep_time() -> None:
    """Check the budget in force, if there is one."""
    if (budget := _in_force.get()) is not None:
        budget.check()


def paced(items: Iterable[Item]) -> Iterable[Item]:
    """The items, with a check of the budget in force before each."""
    budget = _in_force.get()
    return items if budget is None else _checking(items, budget)


def _checking(items: Iterable[Item], budget: Budget) -> Iterator[Item]:
    for item in items:
        budget.check()
        yield item
