"""`compare`: one question put to several backends, whose answers must not contradict."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cache
from typing import Any, Unpack, overload

from cspkit.analysis.comparing.disagreements import disagreements
from cspkit.analysis.comparing.families import Family, Progress, Sizes, sweep
from cspkit.analysis.comparing.report import Comparison
from cspkit.analysis.comparing.runs import Attempt, run
from cspkit.analysis.comparing.sweep import Sweep
from cspkit.backends.registry import AUTOMATIC, BACKENDS, backend_named, is_complete
from cspkit.errors import LimitReached, ModelError, Unsupported
from cspkit.model.constraints.different import AllDifferent
from cspkit.model.model import Model, freeze
from cspkit.model.problem import Problem
from cspkit.solving.options import Keywords, Options
from cspkit.solving.solver import Solver

Backends = Iterable[Any] | Mapping[str, Any] | None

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
    **keywords: Unpack[Keywords],
) -> Sweep: ...


def compare(
    model: Any,
    backends: Backends = None,
    *,
    question: str | None = None,
    sizes: Sizes | None = None,
    repeats: int = 1,
    parameters: Mapping[str, Any] | None = None,
    **keywords: Unpack[Keywords],
) -> Comparison | Sweep:
    """Run the model on each backend, and check their answers against one another.

    `backends` lists names, or maps labels to names or to dicts of `solve`'s keywords. Keywords
    given here go to them all; `time_limit` is for each. `question` is `all`, `count` or `one`:
    by default the optimum if there is an objective, and else the most that can be had quickly.

    With `sizes`, `model` is a function or a model file, built for each size with any further
    `parameters`, and the result is a `Sweep`. The question is then `one` unless given.
    """
    if sizes is None:
        if repeats != 1 or parameters:
            raise ModelError("repeats and parameters are for a sweep; give sizes too")
        return _compare(model, backends, question, keywords)
    entries, first_seed = _entries(backends, keywords), keywords.get("seed") or 0
    for own in entries.values():  # the same limit for all, whichever of them runs first
        if own.get("time_limit") is None:
            own["time_limit"] = LIMIT

    def once(model: Model, seed: int, progress: Progress) -> Comparison:
        seeded = {
            label: {**own, "seed": (own.get("seed") or 0) + seed - first_seed, "progress": progress}
            for label, own in entries.items()
        }
        return _compare(model, seeded, question or "one", {})

    progress = keywords.get("progress")
    return sweep(model, sizes, repeats, first_seed, parameters or {}, once, progress)


def _compare(
    model: Model, backends: Backends, question: str | None, keywords: Keywords
) -> Comparison:
    problem, entries = freeze(model), _entries(backends, keywords)
    if question not in (None, *COMPARED):
        raise ModelError(f"question must be one of {', '.join(COMPARED)}, not {question!r}")
    reason = ""
    if question is None:
        question, reason = _choose_question(problem, keywords.get("time_limit"))
    if question != "one":
        problem = replace(problem, objective=None)
    runs: list[Attempt] = []
    for label, settings in entries.items():
        if settings.get("time_limit") is None:
            settings["time_limit"] = _default_limit(runs, settings.get("backend", "auto"))
        runs.append(run(problem, label, question, settings))
    rows = [each.row for each in runs]
    if all(row.status == "unsupported" for row in rows):
        raise Unsupported("; ".join(row.note for row in rows))
    faults = disagreements(problem, runs, question, keywords.get("time_limit") or LIMIT)
    return Comparison(rows, "optima" if problem.objective else COMPARED[question], faults, reason)


def _entries(backends: Any, shared: Keywords) -> dict[str, dict[str, Any]]:
    """Each row's label and keywords, all checked before anything runs."""
    if backends is None and "backend" in shared:
        raise ModelError("compare takes several backends; write backends=[...]")
    if backends is None:
        backends = sorted(BACKENDS, key=lambda name: not backend_named(name).complete)
        if Options.of(shared).settings.explicit:
            backends = [name for name in backends if backend_named(name).textbook_settings]
    elif isinstance(backends, str | type):
        backends = [backends]
    labelled = backends.items() if isinstance(backends, Mapping) else ((None, b) for b in backends)
    entries: dict[str, dict[str, Any]] = {}
    for label, choice in labelled:
        own = dict(choice) if isinstance(choice, Mapping) else {"backend": choice}
        settings: Any = {**shared, **own}
        backend = Options.of(settings).backend
        for name in AUTOMATIC if backend == "auto" else (backend,):
            if name in BACKENDS:
                _warm_up(name)
        if label is None:
            label = " ".join(_name_of(value) for value in own.values()) or "auto"
        label, twins = str(label), 1
        while (unique := label if twins == 1 else f"{label} ({twins})") in entries:
            twins += 1
        entries[unique] = settings
    if not entries:
        raise ModelError("there are no backends to compare")
    return entries


@cache
def _warm_up(backend: str) -> None:
    """Solve a tiny model, so that the backend's times include no imports."""
    model = Model()
    model.add(AllDifferent(model.array("x", 3, range(3))))
    Solver(model, backend=backend, seed=0).solve()
    if backend_named(backend).textbook_settings:
        Solver(model, backend=backend, inference="fc").solve()


def _name_of(value: Any) -> str:
    return str(getattr(value, "name", None) or getattr(value, "__name__", value))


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
