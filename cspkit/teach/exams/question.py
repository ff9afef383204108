"""What every kind of question has: a problem, the trace that answers it, and its two texts."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from cspkit.model.model import Model
from cspkit.teach.exams.sheets import Block, Table, together
from cspkit.teach.trace import Trace, trace

MOST_EVENTS = 2_000  # far more than an answer that fits on paper has


@dataclass(frozen=True)
class Method:
    """What the student is to run. `kind` is one of the names that an exam can ask for."""

    kind: str
    select: str
    order: str
    all_solutions: bool


class Question:
    """`model` is the problem as the paper states it, and `trace` the textbook backend's run."""

    most_arcs: ClassVar[int]
    title: str

    def __init__(self, model: Model, method: Method, **settings: Any) -> None:
        self.model, self.method = model, method
        self.trace: Trace = trace(model, backend="textbook", max_events=MOST_EVENTS, **settings)

    @property
    def fits(self) -> bool:
        """Is the answer short enough to be worked by hand?"""
        raise NotImplementedError

    def merits(self) -> Sequence[bool]:
        """What makes it worth asking, the weightiest first. It is trivial without the first."""
        raise NotImplementedError

    def asked(self) -> list[Block]:
        raise NotImplementedError

    def answered(self) -> list[Block]:
        raise NotImplementedError

    def problem(self) -> list[Block]:
        domains = [(x.name, braced(x.values)) for x in self.model.variables]
        constraints = [(str(at), x.name) for at, x in enumerate(self.model.constraints, 1)]
        return [
            Table(["Variable", "Domain"], domains),
            Table(["Constraint", "Condition"], constraints),
        ]

    def __repr__(self) -> str:
        return f"<Question: {self.title}>"


def braced(values: Iterable[Any]) -> str:
    return f"{{{', '.join(map(str, values))}}}"


def domains_in_words(domains: Iterable[tuple[Any, Iterable[Any]]]) -> str:
    return "; ".join(together(f"{x}: {braced(values)}") for x, values in domains)
