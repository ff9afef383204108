"""Asking for one solution, all of them or their number, and printing the answer.

`solve`, `queens` and `tile` each describe what they ask about as a `Subject`. `answer` does the
rest, so that they word things alike and give the same JSON fields and exit statuses.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, Generic, TypeVar

from cspkit.budget import Stats
from cspkit.cli.output import (
    Exit,
    count_summary,
    count_text,
    destination,
    effort,
    exit_status,
    json_line,
    progress,
    say,
    status_of,
)
from cspkit.errors import InputError, LimitReached

Found = TypeVar("Found")

JSON_ENDINGS = (".json", ".jsonl")
PICTURE_ENDINGS = (".svg", ".html", ".pdf", ".png", ".jpg", ".jpeg", ".gif")


class Subject(ABC, Generic[Found]):
    """The `keywords` are the solver's. A question that is cut short may raise `LimitReached`."""

    noun = "solution"
    aside = ""  # more to say after the number of solutions
    pictures: tuple[str, ...] = ()  # the endings of pictures that its text can be

    def __init__(self) -> None:
        self.fields: dict[str, Any] = {}  # its own, for JSON

    @abstractmethod
    def first(self, keywords: Any) -> tuple[Found | None, bool]:
        """One solution or the best, and whether the search was complete."""

    def every(self, keywords: Any) -> Iterator[Found]:
        """Only a command with `--all` needs it."""
        raise NotImplementedError

    @abstractmethod
    def count(self, checkpoint: str | None, keywords: Any) -> int: ...

    @abstractmethod
    def stats(self) -> Stats:
        """The work that the question took."""

    def obstacle(self) -> str | None:
        """A plain reason why there is no solution, if it has one."""
        return None

    @abstractmethod
    def as_json(self, solution: Found) -> Any: ...

    @abstractmethod
    def as_text(self, solution: Found) -> Iterator[str]:
        """In parts of whole lines, since a solution can be vast."""


def answer(
    subject: Subject[Any],
    question: str,
    as_json: bool,
    output: str | None,
    checkpoint: str | None,
    keywords: dict[str, Any],
) -> Exit:
    """`question` is `one`, `all` or `count`."""
    ending = Path(output or "").suffix.lower()
    if ending in PICTURE_ENDINGS and ending not in subject.pictures:
        others = " or ".join([".txt", ".json", *subject.pictures])
        raise InputError(f"cannot write {ending}; name a {others} file", output)
    as_json = as_json or ending in JSON_ENDINGS
    listed: list[Any] = []
    with destination(output) as stream, progress() as report:

        def emit(solution: Any, number: int) -> None:
            if as_json:
                listed.append(subject.as_json(solution))
                return
            if number > 1:
                print(file=stream)
            for part in subject.as_text(solution):
                print(part, file=stream)

        found, complete = _ask(subject, question, checkpoint, keywords | {"progress": report}, emit)
        optimised = subject.fields.get("objective") is not None
        status = "optimal" if optimised and complete else status_of(found, complete)
        if as_json:
            count = {} if question == "one" else {"count": found}
            fields = {**count, "solutions": listed, **subject.fields}
            print(json_line(status, complete, subject.stats(), **fields), file=stream)
        elif question == "count":
            print(count_text(found, complete), file=stream)
        stream.flush()
    obstacle = subject.obstacle() if status == "unsat" else None
    if obstacle:
        say(f"no solution: {obstacle}")
    elif not as_json:
        stats, many = subject.stats(), count_summary(found, complete, subject.noun) + subject.aside
        say(f"{_verdict(status, complete, stats) if question == 'one' else many} ({effort(stats)})")
    return exit_status(status, complete)


def _ask(
    subject: Subject[Any],
    question: str,
    checkpoint: str | None,
    keywords: Any,
    emit: Callable[[Any, int], None],
) -> tuple[int, bool]:
    """How many solutions were found, and whether the question was finished."""
    found, complete = 0, True
    try:
        if question == "count":
            found = subject.count(checkpoint, keywords)
        elif question == "all":
            for found, solution in enumerate(subject.every(keywords), 1):
                emit(solution, found)
        else:
            solution, complete = subject.first(keywords)
            if solution is not None:
                emit(solution, found := 1)
    except LimitReached as cut:
        if not cut.timed_out:
            say(cut.reason)
        return cut.count, False
    return found, complete


def _verdict(status: str, complete: bool, stats: Stats) -> str:
    if complete:
        return {"sat": "solved", "optimal": "proved optimal", "unsat": "no solution"}[status]
    cause = "local search gave up" if "gave_up" in stats.details else "cut short"
    return f"{cause}: {'not proved optimal' if status == 'sat' else 'there may be a solution'}"
