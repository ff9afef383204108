"""Asking for one solution, all of them or their number, and printing the answer.

`solve`, `queens` and `tile` each describe what they ask about as a `Subject`. `answer` does the
rest, so that they word things alike and give the same JSON fields and exit statuses.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from typing import Any, Generic, TypeVar

from cspkit.budget import Stats
from cspkit.cli.output import (
    Exit,
    count_summary,
    count_text,
    destination,
    effort,
    ending_of,
    exit_status,
    json_line,
    progress,
    say,
    standing,
    status_of,
)
from cspkit.drawing.saving import ENDINGS, Drawn, rendered
from cspkit.errors import InputError, LimitReached

Found = TypeVar("Found")

# What a text of each kind looks like, for a subject whose text may be any of them.
MARKUP = {
    ".svg": r"\s*(<[?!][^>]*>\s*)*<svg\b",
    ".html": r"\s*<",
    ".xml": r"\s*<",
    ".tex": r"\s*[\\%]",
}


class Subject(ABC, Generic[Found]):
    """The `keywords` are the solver's. A question that is cut short may raise `LimitReached`."""

    noun = "solution"
    aside = ""  # more to say after the number of solutions
    endings: tuple[str, ...] = ()  # of pictures and of `MARKUP`, that one solution may be saved as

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
    def as_text(self, solution: Found) -> Iterator[str | Drawn]:
        """In parts of whole lines, since a solution can be vast. A drawing prints as text too."""


def answer(
    subject: Subject[Any],
    question: str,
    as_json: bool,
    output: str | None,
    checkpoint: str | None,
    keywords: dict[str, Any],
) -> Exit:
    """`question` is `one`, `all` or `count`."""
    others = subject.endings if question == "one" else ()
    ending, as_json = ending_of(output, as_json, others)
    listed: list[Any] = []
    with destination(output) as stream, progress() as report:

        def emit(solution: Any, number: int) -> None:
            if as_json:
                listed.append(subject.as_json(solution))
                return
            if ending in others:
                stream.buffer.write(_as_document(subject.as_text(solution), ending, output))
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


def _as_document(parts: Iterator[str | Drawn], ending: str, output: str | None) -> bytes:
    """The first part is the document. Any others are remarks, such as the objective."""
    document = next(parts)
    if isinstance(document, Drawn) and ending in ENDINGS:
        content = rendered(ending, document.picture())
    elif ending in MARKUP and re.match(MARKUP[ending], str(document)):
        content = f"{document}\n".encode()
    else:
        print(document, *parts, sep="\n")  # so that the search was not for nothing
        wanted = "that format" if ending in MARKUP else "a cspkit.drawing.Board"
        remedy = f"end the name in .txt or .json, or have show() return {wanted}"
        raise InputError(f"cannot write {ending}, as the solution is plain text; {remedy}", output)
    for remark in parts:
        say(str(remark))
    return content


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
    doubt = "not proved optimal" if status == "sat" else "there may be a solution"
    return "; ".join(filter(None, [f"{cause}: {doubt}", standing(stats)]))
