"""A function of the user's as one of a comparison's solvers, which can call any other program."""

import inspect
import json
import subprocess
import time
from collections.abc import Callable, Mapping
from dataclasses import replace
from numbers import Integral, Real
from typing import Any

from cspkit.analysis.comparing.instances import Instance
from cspkit.analysis.comparing.runs import Moment, Row, cpu_seconds
from cspkit.budget import Stats
from cspkit.errors import LimitReached, ModelError, Unsupported, WrongAnswer
from cspkit.model.domains import plain
from cspkit.solving.options import Options

STATUSES = ("sat", "unsat", "optimal", "unknown")
OFFERED = ("time_limit", "seed", "question")  # to a function that names them
FIGURES = {"objective": Real, "bound": Real, "seconds": Real, "count": Integral, "nodes": Integral}


def is_given(settings: Mapping[str, Any]) -> bool:
    return callable(solver := settings.get("backend")) and not isinstance(solver, type)


def check(settings: Mapping[str, Any]) -> None:
    Options(**{name: settings[name] for name in settings.keys() & {"time_limit", "seed"}})
    if not callable(prepare := settings.get("prepare", print)):
        raise ModelError(f"prepare must be a function, not {prepare!r}")
    try:
        inspect.signature(settings["backend"]).bind_partial(None, **_own(settings))
    except TypeError as error:
        given = "is given an instance, and then its settings"
        raise ModelError(f"{name_of(settings['backend'])} {given}: {error}") from None


def name_of(function: Any) -> str:
    return str(getattr(getattr(function, "func", function), "__name__", type(function).__name__))


def _own(settings: Mapping[str, Any]) -> dict[str, Any]:
    ours = "backend", "prepare", "progress", "time_limit", "seed"
    return {name: value for name, value in settings.items() if name not in ours}


def prepare(instance: Instance, question: str, settings: Mapping[str, Any]) -> None:
    if "prepare" in settings:
        offered = {**settings, **instance.parameters, "question": question}
        _call(settings["prepare"], instance, offered)


def _call(
    function: Callable[..., Any], instance: Instance, offered: Mapping[str, Any], **own: Any
) -> Any:
    named = inspect.signature(function).parameters
    wanted = {name: value for name, value in offered.items() if name in named}
    return function(instance.source, *instance.arguments, **wanted | own)


def run(instance: Instance, label: str, question: str, settings: Mapping[str, Any]) -> Row:
    function, given = settings["backend"], {**settings, "question": question}
    offered = {name: given[name] for name in OFFERED if name in given}
    keywords = _own(settings) | dict(instance.parameters)
    started, cpu = time.perf_counter(), cpu_seconds()
    said, row = None, Row(label, "unknown")
    try:
        said = _call(function, instance, offered, **keywords)
    except (LimitReached, TimeoutError, subprocess.TimeoutExpired):
        said = "unknown"
    except Unsupported as refusal:
        row = Row(label, "unsupported", note=str(refusal))
    except WrongAnswer as fault:
        row = Row(label, "wrong", note=str(fault))
    except (ImportError, OSError) as error:  # such as a program that is not installed
        row = Row(label, "error", note=str(error))
    stats = Stats(name_of(function), seconds=time.perf_counter() - started)
    row = replace(row, stats=stats, cpu_seconds=cpu_seconds() - cpu)
    return _answered(row, said, question) if row.status == "unknown" else row


def _answered(row: Row, said: Any, question: str) -> Row:
    """The row with what the function returned: a status, or a dict that has one."""
    told = (
        {str(k): plain(v) for k, v in said.items()} if isinstance(said, dict) else {"status": said}
    )
    if not (isinstance(status := told.pop("status", None), str) and status in STATUSES):
        known = ", ".join(map(repr, STATUSES))
        raise ModelError(f"it must return {known}, or a dict with such a status, not {said!r:.80}")
    figures = [told.pop(name, None) for name in FIGURES]
    for (name, kind), figure in zip(FIGURES.items(), figures, strict=True):
        if figure is not None and not (isinstance(figure, kind) and abs(figure) < float("inf")):  # type: ignore[operator]
            number = "a whole number" if kind is Integral else "a number"
            raise ModelError(f"its {name} must be {number}, not {figure!r:.80}")
    objective, bound, searching, count, nodes = figures
    maximize, found = told.pop("maximize", None), status in ("sat", "optimal")
    if (status == "optimal" and objective is None) or (objective is not None and not found):
        raise ModelError("optimal needs an objective, which only sat may have too")
    if count is not None and (count > 0) != found:
        raise ModelError(f"its count of {count} does not go with {status}")
    if maximize is None and (objective, bound) != (None, None):
        raise ModelError("with an objective or a bound, give maximize too, as True or False")
    if question == "count":
        count, complete = count or int(found), status == "unsat" or bool(count)
    else:
        count, complete = None, status in ("unsat", "optimal") or (found and maximize is None)
    if not told.pop("complete", True):  # so it has proved nothing
        status, complete = "sat" if found else "unknown", False
    try:
        details = json.loads(json.dumps(told, allow_nan=False))  # as a journal would give them back
    except (TypeError, ValueError) as error:
        raise ModelError(f"what it returns must suit JSON: {error}") from None
    seconds = row.stats.seconds
    build = 0.0 if searching is None else max(seconds - searching, 0)
    stats = replace(row.stats, nodes=nodes or 0, build_seconds=build, details=details)
    row = replace(row, status=status, complete=complete, count=count, stats=stats)
    if question == "count" or (objective, bound) == (None, None):
        return row
    bound = objective if status == "optimal" else bound
    return row.with_history([Moment(seconds, objective, bound, bool(maximize))])
