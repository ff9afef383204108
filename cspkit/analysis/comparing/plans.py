"""The runs that a study calls for, made in this process or each in one of its own."""

import math
import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from numbers import Real
from typing import Any

from cspkit.analysis.comparing import minizinc_runs
from cspkit.analysis.comparing.disagreements import disputes
from cspkit.analysis.comparing.instances import Instance
from cspkit.analysis.comparing.report import COMPARED, Comparison
from cspkit.analysis.comparing.runs import Row
from cspkit.analysis.comparing.solvers import Solvers, is_foreign
from cspkit.analysis.comparing.study import Run
from cspkit.budget import Stats
from cspkit.errors import ModelError
from cspkit.files import FilePath
from cspkit.formats.python import blaming
from cspkit.model.display import listing
from cspkit.model.model import Model
from cspkit.solving.options import Options


@dataclass(frozen=True)
class Plan:
    models: Sequence[tuple[Instance, int | None]]  # each instance with each seed
    solvers: Solvers
    question: str
    options: Options  # for the first seed, the workers and the progress

    def here(self, compare: Callable[[Model, Solvers, str], Comparison]) -> list[Run]:
        """Each model is built once, for all the solvers."""
        runs: list[Run] = []

        def progress(stats: Stats) -> None:
            self._tell(stats, len(runs))

        shared = {"workers": self.options.workers, "executor": self.options.executor}
        for instance, seed in self.models:
            progress(Stats())  # a quick search ends before it first reports
            read = partial(instance.read, question=self.question)
            statement, seeded = instance.seeded(read, seed)
            settings = {
                label: shared | self._settings(label, seed) | {"progress": progress}
                for label in self.solvers
            }
            with blaming(statement.source):
                comparison = compare(statement.model, settings, self.question)
            runs.append(Run(instance.label, seed, comparison, instance.size, seeded))
        return runs

    def apart(
        self, journal: FilePath | None, memory_limit: float | None, expected: Mapping[str, Any]
    ) -> list[Run]:
        from cspkit.analysis.comparing.processes import Job, make

        self._check(memory_limit, expected)
        commands = {
            label: minizinc_runs.Command.of(own) if minizinc_runs.is_named(own) else None
            for label, own in self.solvers.items()
        }
        jobs = [
            Job(instance, label, self._settings(label, seed), self.question, command, os.getcwd())
            for instance, seed in self.models
            for label, command in commands.items()
        ]

        def progress(ended: int) -> None:
            self._tell(Stats(), ended // len(self.solvers))

        workers, executor = self.options.workers, self.options.executor
        entries, runs = iter(make(jobs, journal, memory_limit, workers, executor, progress)), []
        for instance, seed in self.models:
            own = [next(entries) for _ in self.solvers]
            rows, seeded = [entry.row for entry in own], any(entry.seeded for entry in own)
            compared = "optima" if any(row.history for row in rows) else COMPARED[self.question]
            if compared == "optima":  # a function that says only `sat` has not answered that
                rows = [replace(x, complete=False) if x.status == "sat" else x for x in rows]
            comparison = Comparison(rows, compared, ())
            runs.append(Run(instance.label, seed, comparison, instance.size, seeded))
        unchecked = {label for label, own in self.solvers.items() if is_foreign(own)}
        return _cross_checked(runs, expected, unchecked)

    def _settings(self, label: str, seed: int | None) -> dict[str, Any]:
        """A solver's own seed counts up with the repeats, as the shared one does."""
        settings = {name: x for name, x in self.solvers[label].items() if name != "progress"}
        if seed is not None:
            settings["seed"] = int((settings.get("seed") or 0) + seed - (self.options.seed or 0))
        return settings

    def _tell(self, stats: Stats, done: int) -> None:
        if self.options.progress is not None:
            place = {"model": min(done + 1, len(self.models)), "models": len(self.models)}
            self.options.progress(replace(stats, details={**stats.details, **place}))

    def _check(self, memory_limit: Any, expected: Mapping[str, Any]) -> None:
        if self.question == "all":
            raise ModelError("solution sets are compared on one model; on many, ask for the count")
        limits = {own["time_limit"] for own in self.solvers.values()}
        if len(limits) > 1 or not 0 < min(limits) < math.inf:
            raise ModelError("give all the solvers one time limit, finite and above 0")
        if not (
            memory_limit is None or (isinstance(memory_limit, Real) and float(memory_limit) > 0)
        ):
            raise ModelError(f"memory_limit must be a number of megabytes, not {memory_limit!r}")
        labels = dict.fromkeys(instance.label for instance, _ in self.models)
        for label, answer in expected.items():
            if label not in labels:
                known = listing(labels)
                raise ModelError(f"expected names {label!r}, but the instances are {known}")
            if not (isinstance(answer, Real) or answer in ("sat", "unsat")):
                raise ModelError(
                    f'an expected answer is "sat", "unsat" or a number, not {answer!r}'
                )


def _cross_checked(runs: list[Run], expected: Mapping[str, Any], unchecked: set[str]) -> list[Run]:
    """The runs on one model must agree, whatever their seeds."""
    rows: dict[str, list[Row]] = {}
    for each in runs:
        rows.setdefault(each.model, []).extend(each.comparison)
    answers = {each.model: expected.get(each.instance) for each in runs}
    faults = {model: iter(disputes(rows[model], answers[model], unchecked)) for model in rows}
    checked = []
    for each in runs:
        own = [fault for _ in each.comparison if (fault := next(faults[each.model]))]
        checked.append(replace(each, comparison=replace(each.comparison, disagreements=own)))
    return checked
