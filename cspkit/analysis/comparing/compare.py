"""`compare`: one question put to several backends, whose answers must not contradict."""

from collections.abc import Iterable, Mapping
from itertools import product
from numbers import Integral
from typing import Any, Unpack, overload

from cspkit.analysis.comparing import function_runs, instances, solvers
from cspkit.analysis.comparing.disagreements import disagreements
from cspkit.analysis.comparing.instances import Family, Sizes
from cspkit.analysis.comparing.plans import Plan
from cspkit.analysis.comparing.report import COMPARED, Comparison
from cspkit.analysis.comparing.runs import Attempt, run
from cspkit.analysis.comparing.solvers import Backends, Solvers
from cspkit.analysis.comparing.study import Study
from cspkit.analysis.comparing.sweep import Sweep
from cspkit.backends.registry import is_complete
from cspkit.errors import LimitReached, ModelError, Unsupported
from cspkit.files import FilePath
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
    A solver may then also be `minizinc:NAME`, or a function from an instance to a status.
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
    shared: Any = {key: x for key, x in keywords.items() if key not in ("workers", "executor")}
    chosen, most = solvers.labelled(backends, shared), instances.MAX_RUNS // repeats
    if sizes is None:
        anything = all(map(function_runs.is_given, chosen.values()))
        name, found = "", instances.listed(model, parameters or {}, most, anything)
    else:
        name, found = instances.sized(model, sizes, parameters or {}, most)
    own = "workers", "executor", "seed", "progress"
    options = Options(**{name: x for name, x in dict[str, Any](keywords).items() if name in own})
    first = options.seed or 0
    unseeded = sizes is None and repeats == 1 and options.seed is None
    seeds = [None] if unseeded else range(first, first + repeats)
    for each in chosen.values():  # the same limit for all, whichever of them runs first
        each["time_limit"] = LIMIT if each.get("time_limit") is None else float(each["time_limit"])
    plan = Plan(list(product(found, seeds)), chosen, question or "one", options)
    if sizes is None or apart or any(map(solvers.reads_for_itself, chosen.values())):
        runs = plan.apart(journal, memory_limit, expected or {})
    else:
        runs = plan.here(_compare)
    limit = max(each["time_limit"] for each in chosen.values())
    return Study(runs, limit) if sizes is None else Sweep(runs, limit, parameter=name)


def _compare(
    model: Model | Problem, chosen: Solvers, question: str | None, time_limit: float | None = None
) -> Comparison:
    for label, settings in chosen.items():
        if solvers.reads_for_itself(settings):
            raise ModelError(f"{label} needs a process of its own; give a list of instances")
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
