"""The `dlx` backend: Algorithm X, for any model that reduces to exact cover."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from numbers import Real

from cspkit.backends.base import Answers, Backend, Query, Settings, Splitter
from cspkit.backends.dlx.tallies import is_exact_cover
from cspkit.budget import Budget
from cspkit.errors import ModelError
from cspkit.model.problem import Problem

METHODS = ("auto", "links", "masks", "memo")


class Dlx(Backend):
    name = "dlx"
    races = True
    keywords = ("method", "memo_megabytes")

    def __init__(self, problem: Problem, settings: Settings, budget: Budget) -> None:
        from cspkit.backends.dlx.runner import Runner  # `suits` alone must be quick to import

        super().__init__(problem, settings, budget)
        method = settings.tuning.get("method", "auto")
        megabytes = settings.tuning.get("memo_megabytes", 256)
        if method not in METHODS:
            raise ModelError(f"method must be one of {', '.join(METHODS)}, not {method!r}")
        if not (isinstance(megabytes, Real) and 0 <= float(megabytes) <= 2**30):
            raise ModelError(f"memo_megabytes must be a size, such as 256, not {megabytes!r}")
        self.runner = Runner(problem, method, int(float(megabytes) * 2**20), budget)

    @classmethod
    def suits(cls, problem: Problem) -> bool:
        return is_exact_cover(problem)

    def solutions(self, query: Query, budget: Budget) -> Answers:
        if query.on is not None and self._merges_covers(query.on):
            return self._projections(query, list(query.on), budget)
        return self.runner.solutions(query, budget, None if query.on is None else set(query.on))

    def count(self, query: Query, budget: Budget) -> int:
        if query.on is not None and self._merges_covers(query.on):
            return super().count(query, budget)
        return self.runner.count(query, budget, query.on)

    def improvements(self, query: Query, budget: Budget) -> Answers:
        return self.runner.solutions(query, budget, (), improve=True)

    def split(self) -> Splitter:
        from cspkit.backends.dlx.splitting import ByItems

        return ByItems(self.runner)

    def _merges_covers(self, on: Sequence[int]) -> bool:
        """Could two covers agree on these variables?"""
        return len(self.runner.reduction.loose.keys() | on) < self.problem.size

    def _projections(self, query: Query, on: list[int], budget: Budget) -> Answers:
        """Skip the repeats among all solutions, for as long as that is the cheaper way."""
        seen: set[bytes] = set()
        with closing(self.runner.solutions(query, budget, set(on))) as every:
            for tried, codes in enumerate(every):
                budget.check()
                if (key := codes[on].tobytes()) not in seen:
                    seen.add(key)
                    yield codes
                elif tried > 100 + len(seen) * len(on):
                    break
            else:
                return
        for codes in self._one_of_each(query, on, budget):
            if codes[on].tobytes() not in seen:
                yield codes

    def _one_of_each(self, query: Query, on: list[int], budget: Budget) -> Answers:
        """Find a solution; then split the others by the first variable at which they differ."""
        pending = [iter([query])]
        while pending:
            budget.check()
            if (part := next(pending[-1], None)) is None:
                pending.pop()
            elif (codes := self.first(replace(part, on=None), budget)) is not None:
                pending.append(_unlike(part, dict(zip(on, codes[on].tolist(), strict=True))))
                yield codes


def _unlike(query: Query, found: dict[int, int]) -> Iterator[Query]:
    """Queries that share out, with no overlap, the query's solutions that differ from one."""
    assume = dict(query.assume)
    for id in sorted(found.keys() - assume, key=lambda id: (not found[id], id)):  # 1s settle most
        forbid = {**query.forbid, id: {*query.forbid.get(id, ()), found[id]}}
        yield replace(query, assume=dict(assume), forbid=forbid)
        assume[id] = found[id]
