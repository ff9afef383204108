"""Recording the `textbook` backend's search, or its inference alone."""

from collections.abc import Iterator

from cspkit.backends.base import Query, Settings
from cspkit.backends.textbook.backend import ALGORITHMS, Textbook
from cspkit.backends.textbook.events import Event, Solved
from cspkit.backends.textbook.state import State
from cspkit.backends.user_heuristics import name_of
from cspkit.budget import Budget
from cspkit.errors import ModelError
from cspkit.teach.recorders.recording import Recording

TRACED = (*ALGORITHMS, "propagate")
INFERENCES = {"none": "no inference", "fc": "forward checking", "ac3": "AC-3"}


class TextbookRecording(Recording):
    backend = "textbook"

    def run(self, settings: Settings, query: Query, budget: Budget) -> Iterator[Event]:
        algorithm = settings.tuning.get("algorithm") or "backtracking"
        if algorithm not in TRACED:
            raise ModelError(f"algorithm must be one of {', '.join(TRACED)}, not {algorithm!r}")
        self.settings, self.searches = _in_words(algorithm, settings), algorithm != "propagate"
        self.learns = algorithm == "learning"
        if self.searches:
            yield from Textbook(self.problem, settings, budget).events(query, budget)
            return
        plain = Settings(settings.inference, tuning={**settings.tuning, "algorithm": None})
        backend = Textbook(self.problem, plain, budget)
        state = State(backend.network, query)
        if (yield from backend.inferences(state)):
            values = {x: left[0] for x, left in state.domains.items() if len(left) == 1}
            # Inference weaker than AC-3 can leave single values that clash.
            fits = (each.test(*(values[x] for x in each.scope)) for each in state.network.relations)
            if len(values) == len(state.domains) and all(fits):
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
