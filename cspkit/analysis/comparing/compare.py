"""`compare`: one question put to several backends, whose answers must not contradict."""

import math
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import product
from numbers import Integral, Real
from typing import Any, Unpack, overload

from cspkit.analysis.comparing import instances, minizinc_runs, solvers
from cspkit.analysis.comparing.disagreements import disagreements, disputes
from cspkit.analysis.comparing.instances import Family, Instance, Sizes
from cspkit.analysis.comparing.report import Comparison
from cspkit.analysis.comparing.runs import Attempt, Row, run
from cspkit.analysis.comparing.solvers import Backends, Solvers
from cspkit.analysis.comparing.study import Run, Study
from cspkit.analysis.comparing.sweep import Sweep
from cspkit.backends.registry import is_complete
from cspkit.budget import Stats
from cspkit.errors import LimitReached, ModelError, Unsupported
from cspkit.files import FilePath
from cspkit.formats.python import blaming
from cspkit.model.display import listing
from cspkit.model.model import Model, freeze
from cspkit.model.problem import Problem
from cspkit.solving.options import Keywords, Options
from cspkit.solving.solver import Solver

# With no time limit given, each backend has LIMIT seconds until one has finished. From then on
# the rest have SLOWER times what that one took, and at least PATIENCE.
LIMIT = 10.0
SLOWER = 10
PATIENCE = 3.0
INCOMPLETE_PATIENCE = 0.5  # a search that proves nothing often runs for as long as it is let

SCOUTING = 1.0  # seconds to spend on learning how many solutions there are
LISTED = 1000  # the most solutions that are compared one by one, unless asked

COMPARED = {"all": "solution sets", "count": "counts", "one": "satisfiability"}


@overload
def compare(
    model: Model,
    backends: Backends = None,
    *,
    question: str | None = None,
    **keywords: Unpack[Keywords],
) -> Comparison: ...


@overload
def compare(
    model: Family,
    backends: Backends = None,
    *,
    question: str | None = None,
    sizes: Sizes,
    repeats: int = 1,
    parameters: Mapping[str, Any] | None = None,
    journal: FilePath | None = None,
    memory_limit: float | None = None,
    expected: Mapping[str, Any] | None = None,
    **keywords: Unpack[Keywords],
) -> Sweep: ...


@overload
def compare(
    model: Family | Iterable[Any],
    backends: Backends = None,
    *,
    question: str | None = None,
    repeats: int = 1,
    parameters: Mapping[str, Any] | None = None,
    journal: FilePath | None = None,
    memory_limit: float | None = None,
    expected: Mapping[str, Any] | None = None,
    **keywords: Unpack[Keywords],
) -> Study: ...


def compare(
    model: Any,
    backends: Backends = None,
    *,
    question: str | None = None,
    sizes: Sizes | None = None,
    repeats: int = 1,
    parameters: Mapping[str, Any] | None = None,
    journal: FilePath | None = None,
    memory_limit: float | None = None,
    expected: Mapping[str, Any] | None = None,
    **keywords: Unpack[Keywords],
) -> Comparison | Study:
    """Run the model on each backend, and check their answers against one another.

    `backends` lists names, or maps labels to names or to dicts of `solve`'s keywords. Keywords
    given here go to them all; `time_limit` is for each. `question` is `all`, `count` or `one`:
    by default the optimum if there is an objective, and else the most that can be had quickly.

    Given files, a folder or a list of instances in place of a model, it returns a `Study`. Each
    run then has a process of its own, `workers` of them at once, and is kept in the `journal`.
    With `sizes`, `model` is a function or a model file, built for each size with any further
    `parameters`, and the result is a `Sweep`. For both, the question is `one` unless given.
    """
    if question not in (None, *COMPARED):
        raise ModelError(f"question must be one of {', '.join(COMPARED)}, not {question!r}")
    apart = any(each is not None for each in (journal, memory_limit, expected))
    if sizes is None and isinstance(model, Model | Problem):
        if repeats != 1 or parameters or apart:
            raise ModelError(
                "repeats, parameters, journal, memory_limit and expected are for many instances; "
                "give sizes too, or put the model in a list"
            )
        chosen = solvers.labelled(backends, keywords)
        return _compare(model, chosen, question, keywords.get("time_limit"))

    if not isinstance(repeats, Integral) or repeats < 1:
        raise ModelError(f"repeats must be a whole number above 0, not {repeats!r}")
    most = instances.MAX_RUNS // repeats
    if sizes is None:
        name, found = "", instances.listed(model, parameters or {}, most)
    else:
        name, found = instances.sized(model, sizes, parameters or {}, most)
    shared: Any = {key: x for key, x in keywords.items() if key not in ("workers", "executor")}
    chosen = solvers.labelled(backends, shared)
    options = Options.of(_among(keywords, "workers", "executor", "seed", "progress"))
    first = options.seed or 0
    unseeded = sizes is None and repeats == 1 and options.seed is None
    plan = list(product(found, [None] if unseeded else range(first, first + repeats)))
    for own in chosen.values():  # the same limit for all, whichever of them runs first
        own["time_limit"] = LIMIT if own.get("time_limit") is None else float(own["time_limit"])
    if sizes is None or apart or any(map(solvers.reads_for_itself, chosen.values())):
        runs = _apart(plan, chosen, question or "one", options, journal, memory_limit, expected)
    else:
        runs = _here(plan, chosen, question or "one", options)
    limit = max(own["time_limit"] for own in chosen.values())
    return Study(runs, limit) if sizes is None else Sweep(runs, limit, parameter=name)


Plan = Sequence[tuple[Instance, int | None]]


def _among(keywords: Mapping[str, Any], *names: str) -> Any:
    return {name: keywords[name] for name in names if name in keywords}


def _seeded(settings: Mapping[str, Any], seed: int | None, options: Options) -> dict[str, Any]:
    """A solver's own seed counts up with the repeats, as the shared one does."""
    if seed is None:
        return dict(settings)
    return {**settings, "seed": int((settings.get("seed") or 0) + seed - (options.seed or 0))}


def _tell(options: Options, stats: Stats, model: int, plan: Plan) -> None:
    if options.progress is not None:
        place = {"model": min(model, len(plan)), "models": len(plan)}
        options.progress(replace(stats, details={**stats.details, **place}))


def _here(plan: Plan, chosen: Solvers, question: str, options: Options) -> list[Run]:
    """In this process, where each model is built once for all the solvers."""
    runs: list[Run] = []

    def progress(stats: Stats) -> None:
        _tell(options, stats, len(runs) + 1, plan)

    shared = {"workers": options.workers, "executor": options.executor}
    for instance, seed in plan:
        progress(Stats())  # a quick search ends before it first reports
        statement, seeded = instance.seeded(partial(instance.read, question=question), seed)
        settings = {
            label: shared | _seeded(own, seed, options) | {"progress": progress}
            for label, own in chosen.items()
        }
        with blaming(statement.source):
            comparison = _compare(statement.model, settings, question, None)
        runs.append(Run(instance.label, seed, comparison, instance.size, seeded))
    return runs


def _apart(
    plan: Plan,
    chosen: Solvers,
    question: str,
    options: Options,
    journal: FilePath | None,
    memory_limit: float | None,
    expected: Mapping[str, Any] | None,
) -> list[Run]:
    """With a process for each solver on each instance."""
    from cspkit.analysis.comparing.processes import Job, make

    _check_apart(plan, chosen, question, memory_limit, expected or {})
    commands = {
        label: minizinc_runs.Command.of(own) if minizinc_runs.is_named(own) else None
        for label, own in chosen.items()
    }
    for own in chosen.values():
        own.pop("progress", None)
    jobs = [
        Job(instance, label, _seeded(own, seed, options), question, commands[label], os.getcwd())
        for instance, seed in plan
        for label, own in chosen.items()
    ]

    def progress(ended: int) -> None:
        _tell(options, Stats(), ended // len(chosen) + 1, plan)

    entries = iter(make(jobs, journal, memory_limit, options.workers, options.executor, progress))
    runs = []
    for instance, seed in plan:
        own_entries = [next(entries) for _ in chosen]
        rows = [entry.row for entry in own_entries]
        compared = "optima" if any(row.history for row in rows) else COMPARED[question]
        seeded = any(entry.seeded for entry in own_entries)
        runs.append(
            Run(instance.label, seed, Comparison(rows, compared, ()), instance.size, seeded)
        )
    return _cross_checked(runs, expected or {})


def _check_apart(
    plan: Plan, chosen: Solvers, question: str, memory_limit: Any, expected: Mapping[str, Any]
) -> None:
    if question == "all":
        raise ModelError("solution sets are compared on one model; on many, ask for the count")
    limits = {own["time_limit"] for own in chosen.values()}
    if len(limits) > 1 or not 0 < min(limits) < math.inf:
        raise ModelError("give all the solvers one time limit, finite and above 0")
    if memory_limit is not None and not (
        isinstance(memory_limit, Real) and float(memory_limit) > 0
    ):
        raise ModelError(f"memory_limit must be a number of megabytes, not {memory_limit!r}")
    labels = dict.fromkeys(instance.label for instance, _ in plan)
    for label, answer in expected.items():
        if label not in labels:
            raise ModelError(f"expected names {label!r}, but the instances are {listing(labels)}")
        if not (isinstance(answer, Real) or answer in ("sat", "unsat")):
            raise ModelError(f'an expected answer is "sat", "unsat" or a number, not {answer!r}')


def _cross_checked(runs: list[Run], expected: Mapping[str, Any]) -> list[Run]:
    """The runs on one model must agree, whatever their seeds."""
    rows: dict[str, list[Row]] = {}
    for each in runs:
        rows.setdefault(each.model, []).extend(each.comparison)
    answers = {each.model: expected.get(each.instance) for each in runs}
    faults = {model: iter(disputes(rows[model], answers[model])) for model in rows}
    checked = []
    for each in runs:
        own = [fault for _ in each.comparison if (fault := next(faults[each.model]))]
        checked.append(replace(each, comparison=replace(each.comparison, disagreements=own)))
    return checked


def _compare(
    model: Model | Problem, chosen: Solvers, question: str | None, time_limit: float | None
) -> Comparison:
    for label, settings in chosen.items():
        if solvers.reads_for_itself(settings):
            raise ModelError(f"{label} must read the model itself; give a list of .mzn files")
        solvers.warm_up(settings)
    problem, reason = freeze(model), ""
    if question is None:
        question, reason = _choose_question(problem, time_limit)
    runs: list[Attempt] = []
    for label, settings in chosen.items():
        if settings.get("time_limit") is None:
            settings["time_limit"] = _default_limit(runs, settings.get("backend", "auto"))
        runs.append(run(problem, label, question, settings))
    rows = [each.row for each in runs]
    if all(row.status == "unsupported" for row in rows):
        raise Unsupported("; ".join(row.note for row in rows))
    faults = disagreements(problem, runs, question, time_limit or LIMIT)
    compared = "optima" if problem.objective and question == "one" else COMPARED[question]
    return Comparison(rows, compared, faults, reason)


def _choose_question(problem: Problem, time_limit: float | None) -> tuple[str, str]:
    """The most searching question that a quick count shows to be affordable, and why no more."""
    if problem.objective is not None:
        return "one", ""
    seconds = SCOUTING if time_limit is None else max(min(SCOUTING, time_limit), time_limit / 10)
    try:
        count = Solver(problem, time_limit=seconds).count()
    except LimitReached:
        return "one", f"counting takes over {seconds:g} s"
    except Unsupported:
        return "all", ""
    return ("all", "") if count <= LISTED else ("count", f"over {LISTED:,} solutions to list")


def _default_limit(earlier: list[Attempt], backend: Any) -> float:
    quickest = min((run.row.stats.seconds for run in earlier if run.row.complete), default=LIMIT)
    patience = PATIENCE if is_complete(backend) else INCOMPLETE_PATIENCE
    return min(LIMIT, max(SLOWER * quickest, patience))
