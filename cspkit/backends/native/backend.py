"""`native`: one engine, driven freely by default and as the textbook does on request."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from cspkit.backends.base import Answers, Backend, Inference, Query, Settings, Splitter, Trials
from cspkit.backends.flat.flatten import flatten
from cspkit.backends.flat.form import Flat
from cspkit.backends.native.free_search import FreeSearch
from cspkit.backends.native.lowering import style_for
from cspkit.backends.native.permutations import Permutations
from cspkit.backends.native.wiring import Manner
from cspkit.budget import Budget
from cspkit.errors import ModelError, Unsupported
from cspkit.model.domains import Codes
from cspkit.model.problem import Problem


class Native(Backend):
    name = "native"
    textbook_settings = shows_inference = finds_cores = races = True
    keywords = ("learning",)

    @classmethod
    def check_tuning(cls, tuning: Mapping[str, Any]) -> None:
        learning = tuning["learning"]
        if not (learning is None or isinstance(learning, bool) or learning == "check"):
            raise ModelError(f"learning must be True, False or 'check', not {learning!r}")

    def __init__(self, problem: Problem, settings: Settings, budget: Budget) -> None:
        super().__init__(problem, settings, budget)
        if settings.explicit and settings.tuning.get("learning"):
            raise ModelError(
                "the textbook search does not learn; leave out inference, select and order"
            )
        # Each way of searching is prepared when a question first needs it.
        self._free: FreeSearch | None = None
        self._declared: Backend | None = None
        self._flat: Flat | None = None
        self._masks: Permutations | None = None

    def _flattened(self, budget: Budget) -> Flat:
        if self._flat is None:
            with budget.building(self.name):
                flat = flatten(self.problem, budget, style_for(Manner.FREE))
                with suppress(Unsupported):
                    self._masks = Permutations(
                        self.problem, self.settings, budget, flat, self.free_search
                    )
                self._flat = flat
        return self._flat

    def free_search(self, budget: Budget) -> FreeSearch:
        if self._free is None:
            flat = self._flattened(budget)
            with budget.building(self.name):
                self._free = FreeSearch(self.problem, self.settings, budget, flat)
        return self._free

    def _declared_search(self, budget: Budget) -> Backend:
        if self._declared is None:
            from cspkit.backends.native.declared_search import DeclaredSearch

            with budget.building(self.name):
                self._declared = DeclaredSearch(self.problem, self.settings, budget)
        return self._declared

    def _search(self, budget: Budget, query: Query) -> Backend:
        if self.settings.explicit:
            return self._declared_search(budget)
        self._flattened(budget)
        if self._masks is not None and self._masks.takes(query):
            return self._masks
        if query.seed is not None and self._free is not None and self._free.learner.used:
            self._free = None  # a seed promises the same answer every time
        return self.free_search(budget)

    def prepare(self, budget: Budget) -> None:
        self._search(budget, Query())

    def solutions(self, query: Query, budget: Budget) -> Answers:
        return self._search(budget, query).solutions(query, budget)

    def first(self, query: Query, budget: Budget) -> Codes | None:
        return self._search(budget, query).first(query, budget)

    def count(self, query: Query, budget: Budget) -> int:
        return self._search(budget, query).count(query, budget)

    def improvements(self, query: Query, budget: Budget) -> Answers:
        return self._search(budget, query).improvements(query, budget)

    def core(self, query: Query, budget: Budget) -> Codes | set[int]:
        return self.free_search(budget).core(query, budget)

    def trials(self, on: Sequence[int], budget: Budget) -> Trials:
        if self.settings.explicit or not self.free_search(budget).learner.allowed:
            return super().trials(on, budget)
        from cspkit.backends.native.trials import LearningTrials

        return LearningTrials(self.free_search(budget), on, budget)

    def split(self) -> Splitter:
        from cspkit.backends.native.splitting import ByVariables

        return ByVariables(self.free_search, resumes=not self.settings.explicit)

    def propagate(self, query: Query, budget: Budget) -> Inference:
        return self._declared_search(budget).propagate(query, budget)

    def batch(self, givens: Codes, limit: int, budget: Budget) -> tuple[Codes, Codes, Codes]:
        return self._search(budget, Query()).batch(givens, limit, budget)
