"""Running an algorithm and keeping its events."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, Literal

from cspkit.backends.base import Query, Settings
from cspkit.backends.textbook.backend import ALGORITHMS, Textbook
from cspkit.backends.textbook.backtracking import run
from cspkit.backends.textbook.events import Conflict, Event, Solved, WipeOut
from cspkit.backends.textbook.heuristics import name_of
from cspkit.backends.textbook.state import State
from cspkit.budget import Budget, Stats
from cspkit.errors import LimitReached, ModelError
from cspkit.model.display import counted
from cspkit.model.exact_cover import ExactCover, is_as_made
from cspkit.model.problem import Problem
from cspkit.teach.recorders.algorithm_x import Found, Matrix

LISTED_PER_EVENT = 50  # values or options, on average; long word lists would fill the memory
LISTS = ("removed", "options", "scores")

INFERENCES = {"none": "no inference", "fc": "forward checking", "ac3": "AC-3"}


@dataclass
class Recording:
    title: str
    problem: Problem
    stats: Stats
    algorithm: str = ""
    settings: str = ""  # in words
    matrix: Matrix | None = None
    events: list[Event] = field(default_factory=list)
    tallies: list[tuple[int, int]] = field(default_factory=list)  # nodes and checks, by event
    exhausted: bool = False  # did the algorithm run to its own end?
    cut: str | None = None  # what stopped it before the question was answered

    def take(self, events: Iterable[Event], max_events: int, all_solutions: bool) -> None:
        listed = 0
        for event in events:
            listed += sum(len(getattr(event, name, ())) for name in LISTS)
            if listed > LISTED_PER_EVENT * max(max_events, 100_000):
                raise LimitReached("its events list more values than a page can hold")
            if len(self.events) == max_events:
                raise LimitReached(f"the cap of {counted(max_events, 'event')} was reached")
            self.events.append(event)
            self.tallies.append((self.stats.nodes, self.stats.checks))
            if isinstance(event, Solved | Found):
                self.stats.solutions += 1
                if not all_solutions:
                    return
        self.exhausted = True

    @property
    def status(self) -> Literal["sat", "unsat", "unknown"]:
        if self.stats.solutions:
            return "sat"
        refuted = bool(self.events) and isinstance(self.events[-1], WipeOut | Conflict)
        proved = self.exhausted and (refuted or self.algorithm != "propagate")
        return "unsat" if proved else "unknown"

    @property
    def ending(self) -> str:
        """How the run ended, in a sentence."""
        found = counted(self.stats.solutions, "solution")
        if self.cut:
            return f"Cut short, as {self.cut}, with {found} so far"
        if self.status == "unsat":
            return "Finished: there is no solution"
        if self.algorithm == "propagate":
            if self.stats.solutions:
                return "Solved by inference alone, with no search"
            return "Finished: inference can remove nothing more"
        if self.exhausted:
            return f"Finished: {found} in all"
        ignored = "; a trace ignores the objective" if self.problem.objective else ""
        return f"Stopped at the first solution{ignored}"


def textbook_events(
    recording: Recording, settings: Settings, query: Query, budget: Budget
) -> Iterator[Event]:
    recording.algorithm = algorithm = settings.tuning.get("algorithm") or "backtracking"
    if algorithm not in [*ALGORITHMS, "propagate"]:
        known = ", ".join([*ALGORITHMS, "propagate"])
        raise ModelError(f"algorithm must be one of {known}, not {algorithm!r}")
    recording.settings = _in_words(algorithm, settings)
    if algorithm != "propagate":
        yield from Textbook(recording.problem, settings, budget).events(query, budget)
        return
    plain = Settings(settings.inference, tuning={**settings.tuning, "algorithm": None})
    backend = Textbook(recording.problem, plain, budget)
    state = State(backend.network, query)
    if (yield from backend.inferences(state)) and all(len(v) == 1 for v in state.domains.values()):
        values = {x: left[0] for x, left in state.domains.items()}
        # Inference weaker than AC-3 can leave single values that clash.
        if all(each.test(*(values[x] for x in each.scope)) for each in backend.network.relations):
            yield Solved(values)


def _in_words(algorithm: str, settings: Settings) -> str:
    used = ALGORITHMS.get(algorithm, ("inference",))
    words = [algorithm]
    if "inference" in used:
        words.append(INFERENCES[settings.inference or "ac3"])
    chosen = {
        "select": (settings.select or "mrv") if "select" in used else None,
        "order": settings.order,
        "revise": settings.tuning.get("revise"),
        "ac3": settings.tuning.get("ac3"),
    }
    for name, choice in chosen.items():
        if choice is not None:
            words.append(f"{name}: {name_of(choice) if callable(choice) else choice}")
    return " · ".join(words)


def is_plain_cover(model: Any) -> bool:
    """Is it an exact cover with nothing added, each of whose items is covered once?"""
    return (
        isinstance(model, ExactCover)
        and is_as_made(model)
        and all(bounds == (1, 1) for bounds in model.primary.values())
    )


def cover_events(recording: Recording, cover: ExactCover, budget: Budget) -> Iterator[Event]:
    recording.algorithm = recording.settings = "Algorithm X"
    recording.matrix = Matrix(cover.options, list(cover.primary), list(cover.secondary))
    for event in run(recording.matrix.search((), budget.stats)):
        yield event
        budget.check()
