"""Choosing a backend for a problem, and keeping it prepared between questions."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace

from cspkit.backends.base import Backend, Settings
from cspkit.backends.registry import AUTOMATIC, backend_named
from cspkit.budget import Budget
from cspkit.errors import ModelError, Unsupported
from cspkit.model.problem import Problem
from cspkit.solving.options import Options


class Chooser:
    """A backend answers one query at a time, so an open iterator holds one until it ends."""

    def __init__(self, options: Options, lasting: Collection[Problem]) -> None:
        """Only the `lasting` problems will be asked about again, so only theirs are kept."""
        self.options, self.lasting = options, lasting
        self.idle: dict[tuple[type[Backend], Problem], list[Backend]] = defaultdict(list)
        self.untried: dict[Problem, list[type[Backend]]] = {}  # suited, and yet to refuse

    @contextmanager
    def lend(self, problem: Problem, budget: Budget, inference: bool = False) -> Iterator[Backend]:
        """The first of the candidates that takes the problem, and shows `inference` if asked.

        That one is also the quickest at trials.
        """
        kinds, settings = self._candidates(problem, inference), self.options.settings
        if settings.explicit and not kinds[0].textbook_settings:
            raise ModelError(f"the {kinds[0].name} backend takes no inference, select or order")
        while True:
            try:
                backend = self._take(kinds[0], problem, settings, budget)
                break
            except Unsupported:
                if len(kinds) == 1:
                    raise
                del kinds[0]
        try:
            yield backend
        finally:
            self._keep(backend, problem)

    @contextmanager
    def lend_briefly(
        self, kind: type[Backend], problem: Problem, budget: Budget
    ) -> Iterator[Backend]:
        """A backend that is not complete, set to give up early."""
        backend = self._take(kind, problem, replace(self.options.settings, brief=True), budget)
        try:
            yield backend
        finally:
            self._keep(backend, problem)

    def _take(
        self, kind: type[Backend], problem: Problem, settings: Settings, budget: Budget
    ) -> Backend:
        with budget.building(kind.name):
            idle = self.idle.get((kind, problem))
            return idle.pop() if idle else kind(problem, settings, budget)

    def _keep(self, backend: Backend, problem: Problem) -> None:
        if problem in self.lasting:
            self.idle[type(backend), problem].append(backend)

    def _candidates(self, problem: Problem, inference: bool) -> list[type[Backend]]:
        if self.options.backend != "auto":
            return [backend_named(self.options.backend)]
        kinds = [kind for kind in map(backend_named, AUTOMATIC) if kind.complete]
        if inference:
            return [kind for kind in kinds if kind.shows_inference]
        if self.options.settings.explicit:
            return [kind for kind in kinds if kind.textbook_settings]
        if problem.directed:  # only the last follows such advice
            return kinds[-1:]
        if problem not in self.untried:
            suited = [*(kind for kind in kinds[:-1] if kind.suits(problem)), kinds[-1]]
            if problem not in self.lasting:
                return suited
            self.untried[problem] = suited
        return self.untried[problem]
