"""Running an algorithm and keeping its events. Each backend that has a trace has a subclass."""

from collections.abc import Collection, Iterable, Iterator
from typing import Any, ClassVar, Literal

from cspkit.backends.base import Query, Settings
from cspkit.backends.textbook.events import Conflict, Enqueue, Event, Revise, WipeOut
from cspkit.budget import Budget, Stats
from cspkit.errors import LimitReached
from cspkit.model.display import counted
from cspkit.model.model import Model, freeze

MAX_VARIABLES = 2_500
MAX_VALUES = 1_000_000  # in all the domains together
LISTED_PER_EVENT = 50  # values or options, on average; long word lists would fill the memory
LISTS = ("removed", "options", "scores", "nogood")


class Recording:
    backend: ClassVar[str]  # whose search it shows, and whose keywords it takes
    to_the_end: ClassVar[bool] = False  # does it go on past a solution, unless told otherwise?
    settings: str  # in words
    searches = True  # or is it inference alone?
    learns = False
    is_brief = False  # does it leave out AC-3's work that removes nothing?
    board: dict[str, Any] | None = None  # if it is not to be found from the model's structure

    def __init__(self, model: Model, title: str, stats: Stats, max_events: int) -> None:
        self.problem, self.title, self.stats = freeze(model), title, stats
        self.max_events = max_events
        self.events: list[Event] = []
        self.tallies: list[tuple[int, int]] = []  # nodes and checks, by event
        self.exhausted = False  # did the algorithm run to its own end?
        self.cut: str | None = None  # what stopped it before the question was answered

    @staticmethod
    def refusal(model: Model, asked: Collection[str]) -> str | None:
        """Why the model cannot be traced this way, with the keywords that were `asked`, if so."""
        problem = freeze(model)
        values = sum(block.size * block.domain.size for block in problem.blocks)
        if problem.size <= MAX_VARIABLES and values <= MAX_VALUES:
            return None
        return (
            f"a trace takes up to {MAX_VARIABLES:,} variables with {MAX_VALUES:,} values in "
            f"all, and this model has {problem.size:,} with {values:,}; trace a smaller one"
        )

    def run(self, settings: Settings, query: Query, budget: Budget) -> Iterator[Event]:
        """All that the algorithm does, to the end of its search."""
        raise NotImplementedError

    def take(self, events: Iterable[Event], all_solutions: bool) -> None:
        listed = 0
        for event in events:
            if self.is_brief and isinstance(event, Enqueue | Revise):
                if not getattr(event, "removed", ()):
                    continue
            listed += sum(len(getattr(event, name, ())) for name in LISTS)
            if listed > LISTED_PER_EVENT * max(self.max_events, 100_000):
                raise LimitReached("its events list more values than a page can hold")
            if len(self.events) == self.max_events:
                raise LimitReached(f"the cap of {counted(self.max_events, 'event')} was reached")
            self.events.append(event)
            self.tallies.append((self.stats.nodes, self.stats.checks))
            if event.is_solution:
                self.stats.solutions += 1
                if not all_solutions:
                    return
        self.exhausted = True

    def told(self, event: Event) -> str:
        return str(event)

    @property
    def constraints(self) -> int:
        return len(self.problem.constraints)

    @property
    def status(self) -> Literal["sat", "unsat", "unknown"]:
        if self.stats.solutions:
            return "sat"
        refuted = bool(self.events) and isinstance(self.events[-1], WipeOut | Conflict)
        proved = self.exhausted and (refuted or self.searches)
        return "unsat" if proved else "unknown"

    @property
    def ending(self) -> str:
        """How the run ended, in a sentence."""
        found = counted(self.stats.solutions, "solution")
        if self.cut:
            return f"Cut short, as {self.cut}, with {found} so far"
        if self.status == "unsat":
            return "Finished: there is no solution"
        if not self.searches:
            if self.stats.solutions:
                return "Solved by inference alone, with no search"
            return "Finished: inference can remove nothing more"
        if self.exhausted:
            return f"Finished: {found} in all"
        ignored = "; a trace ignores the objective" if self.problem.objective else ""
        return f"Stopped at the first solution{ignored}"
