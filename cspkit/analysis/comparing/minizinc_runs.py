"""A solver that MiniZinc knows as one of a comparison's: `minizinc:gecode`."""

import json
import math
import shlex
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from cspkit.analysis.comparing.instances import Instance
from cspkit.analysis.comparing.runs import History, Moment, Row
from cspkit.budget import Stats
from cspkit.errors import InputError, ModelError
from cspkit.formats import minizinc
from cspkit.solving.options import Options

PREFIX = "minizinc:"
OWN = ("free", "flags", "history", "program")
SHARED = ("time_limit", "seed", "workers", "progress")


def is_named(settings: Mapping[str, Any]) -> bool:
    return isinstance(name := settings.get("backend"), str) and name.startswith(PREFIX)


def check(settings: Mapping[str, Any]) -> None:
    for name in settings.keys() - {"backend", *OWN, *SHARED}:
        known = ", ".join(OWN + SHARED[:3])
        raise ModelError(f"{settings['backend']} takes no {name!r}; its keywords are {known}")
    Options(**{name: settings[name] for name in settings.keys() & SHARED})


@dataclass(frozen=True)
class Command:
    """How to call one solver."""

    name: str  # with its version
    program: list[str] | None  # in place of `minizinc`
    options: list[str]
    takes: list[str]  # which of MiniZinc's standard flags

    @classmethod
    def of(cls, settings: Mapping[str, Any]) -> "Command":
        solver, program = settings["backend"].removeprefix(PREFIX), _words(settings.get("program"))
        try:
            known = json.loads(minizinc.ask("--solver-json", solver, program=program)[0])
        except InputError as error:
            raise InputError(f"{error}; `minizinc --solvers` lists them") from None
        takes = known.get("stdFlags", [])
        options = ["--solver", solver, *["-p", str(settings.get("workers", 1))] * ("-p" in takes)]
        options += _words(settings.get("flags"))
        return cls(f"{known['name']} {known['version']}", program or None, options, takes)


def _words(given: Any) -> list[str]:
    return shlex.split(given) if isinstance(given, str) else list(map(str, given or ()))


def run(
    command: Command,
    instance: Instance,
    label: str,
    question: str,
    settings: Mapping[str, Any],
    tell: Callable[[Moment], None],
) -> tuple[Row, bool]:
    """The row, and whether the model took the seed."""
    row = Row(label, "unsupported", stats=Stats(command.name))
    if not (instance.kind == "mzn" and Path(instance.source).suffix == ".mzn"):
        return replace(row, note="MiniZinc's solvers take only .mzn models"), False
    if question != "one":
        return replace(row, note="MiniZinc's solvers are not asked to count"), False
    seed = settings.get("seed")
    with TemporaryDirectory() as scratch:

        def arguments(parameters: Mapping[str, Any]) -> list[Any]:
            model = [*command.options, Path(instance.source).absolute()]
            return minizinc.with_data(model, parameters, instance.source, scratch, command.program)

        words, seeded = instance.seeded(arguments, seed)
        words += ["--json-stream", "--output-mode", "json", "--output-objective", "-s"]
        words += ["-i"] * bool(settings.get("history", True))
        words += ["--time-limit", str(max(round(1000 * settings["time_limit"]), 1))]
        words += ["-r", str(seed)] * (seed is not None and "-r" in command.takes)
        free = settings.get("free", instance.parameters.get("free"))
        words += ["-f"] * bool(free and "-f" in command.takes)
        return _follow(words, command, row, Path(scratch, "errors"), tell), seeded


def _follow(
    words: list[Any], command: Command, row: Row, errors: Path, tell: Callable[[Moment], None]
) -> Row:
    history = History(time.perf_counter(), tell)
    told: dict[str, Any] = {}  # the statistics, and the last message of each other type
    with (
        errors.open("wb") as stream,
        minizinc.started(*words, program=command.program, stderr=stream) as process,
    ):
        for message in map(_message, process.stdout or ()):
            told |= message.get("statistics") or {message.get("type", ""): message}
            if message.get("type") == "solution":
                history.add(_values(message).get("_objective"), None, _maximizes(told))
    seconds, values = time.perf_counter() - history.started, _values(told.get("solution", {}))
    ending, objective = told.get("status", {}).get("status"), values.pop("_objective", None)
    status = "unknown" if "solution" not in told else "sat"
    status = {"UNSATISFIABLE": "unsat", "OPTIMAL_SOLUTION": "optimal"}.get(ending, status)
    complete = status in ("unsat", "optimal") or (status, told.get("method")) == ("sat", "satisfy")
    note = ""
    if process.returncode or ending == "ERROR" or "error" in told:
        status, complete = "error" if "error" in told else "crashed", False
        note = _complaint(told.get("error", {}), errors.read_text("utf-8", "replace"))
    bound = objective if complete else told.get("objectiveBound")
    if objective is None or not (isinstance(bound, int | float) and math.isfinite(bound)):
        bound = None
    history.add(objective, bound, _maximizes(told))
    stats = replace(
        row.stats,
        nodes=int(told.get("nodes", 0)),
        failures=int(told.get("failures", 0)),
        details={"solution": values} if "solution" in told else {},
        seconds=seconds,
        build_seconds=max(seconds - told.get("solveTime", seconds - told.get("flatTime", 0)), 0),
    )
    row = replace(row, status=status, complete=complete, note=note, stats=stats)
    return row.with_history(history.moments)


def _complaint(error: Mapping[str, Any], printed: str) -> str:
    """From MiniZinc's own report of an error if it made one, and else from what was printed."""
    place = error.get("location") or {}
    file = Path(place.get("filename", ""))
    if error.get("what") == "type error" and file.parent.name == "std":
        return (
            f"MiniZinc's own {file.name} does not compile with this solver's library; "
            "to use the standard library alone, give the solver the setting flags=-Gstd"
        )
    said = " ".join((error.get("message") or printed[-300:]).split()) or "the solver failed"
    where = f"{file.name}, line {place['firstLine']}: " if file.suffix else ""
    return f"MiniZinc says: {where}{said}"


def _message(line: str) -> Any:
    """A solver may print other things too."""
    try:
        return json.loads(line) if line.startswith("{") else {}
    except ValueError:
        return {}


def _values(solution: Mapping[str, Any]) -> dict[str, Any]:
    return dict(solution.get("output", {}).get("json", {}))


def _maximizes(told: Mapping[str, Any]) -> bool:
    return told.get("method") == "maximize"
