"""Choosing a backend for a problem, and keeping it prepared between questions."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Any

from cspkit.backends.base import Backend
from cspkit.backends.registry import backend_named
from cspkit.budget import Budget
from cspkit.errors import ModelError, Unsupported
from cspkit.model.problem import Problem
from cspkit.solving.options import Options


def candidates(problem: Problem, exhaustive: bool) -> list[str]:
    """What `auto` tries, best first. `exhaustive` is set unless any one solution will do."""
    suited = [name for name in ("local", "dlx") if backend_named(name).suits(problem, exhaustive)]
    return [*suited, "native"]


class Lender:
    """A backend answers one query at a time, so an open iterator holds one until it ends."""

    def __init__(self, options: Options, lasting: Collection[Problem]) -> None:
        """Only the `lasting` problems will be asked about again, so only theirs are kept."""
        self.options, self.lasting = options, lasting
        self.idle: dict[tuple[Any, Problem], list[Backend]] = defaultdict(list)
        self.untried: dict[tuple[Problem, bool], list[Any]] = {}  # backends that have not refused

    @contextmanager
    def lend(
        self, problem: Problem, budget: Budget, exhaustive: bool = True, auto: str | None = None
    ) -> Iterator[Backend]:
        """The first of the candidates that takes the problem. `auto` settles what that means."""
        names, settings = self._names(problem, exhaustive, auto), self.options.settings
        while True:
            kind = backend_named(names[0])
            if settings.explicit and not kind.textbook_settings:
                raise ModelError(f"the {kind.name} backend takes no inference, select or order")
            idle = self.idle[kind, problem] if problem in self.lasting else []
            try:
                with budget.building(kind.name):
                    backend = idle.pop() if idle else kind(problem, settings, budget)
                break
            except Unsupported:
                if len(names) == 1:
                    raise
                del names[0]
        try:
            yield backend
        finally:
            idle.append(backend)

    def _names(self, problem: Problem, exhaustive: bool, auto: str | None) -> list[Any]:
        if self.options.backend != "auto":
            return [self.options.backend]
        if auto or self.options.settings.explicit:
            return [auto or "native"]
        if problem not in self.lasting:
            return candidates(problem, exhaustive)
        if (problem, exhaustive) not in self.untried:
            self.untried[problem, exhaustive] = candidates(problem, exhaustive)
        return self.untried[problem, exhaustive]
