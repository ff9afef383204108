"""The move log: enough, in the model's own names and values, to replay a search."""

import json
from typing import Any

import numpy as np

from cspkit.errors import InputError
from cspkit.files import FilePath, read_text, source_name
from cspkit.model.domains import Codes
from cspkit.model.problem import Problem
from cspkit.model.solution import Solution

VERSION = 1
HOW = 'solve with log=True, and save stats.details["log"] with json.dump'


class MoveLog:
    """`record` is what the user gets. The manual's page on local search describes its events."""

    def __init__(self, problem: Problem) -> None:
        self._problem, self._conflicts = problem, 0
        self._events: list[dict[str, Any]] = []
        self.record = {"version": VERSION, "events": self._events}

    def start(self, iteration: int, codes: Codes, conflicts: int) -> None:
        values = {
            name: value.tolist() if isinstance(value, np.ndarray) else value
            for name, value in Solution(self._problem, codes).items()
        }
        self._add(iteration, conflicts, start=values)

    def move(self, iteration: int, variable: int, partner: int, code: int, change: int) -> None:
        moved = self._problem.variables[variable]
        move: dict[str, Any]
        if 0 <= partner < self._problem.size:
            move = {"swap": [moved.name, self._problem.variables[partner].name]}
        else:  # a swap with a spare member is, to the user, a change of one value
            move = {"assign": [moved.name, moved.domain.value(code)]}
        self._add(iteration, self._conflicts + change, **move, change=change)

    def beat(self, iteration: int, objective: Any, conflicts: int) -> None:
        self._add(iteration, conflicts, beat=objective)

    def _add(self, iteration: int, conflicts: int, **event: Any) -> None:
        self._conflicts = conflicts
        self._events.append({"iteration": iteration, **event, "conflicts": conflicts})


def load_log(path: FilePath) -> dict[str, Any]:
    """A move log that was saved as JSON, by itself or as a part of what `--json` prints."""
    try:
        return log_in(json.loads(read_text(path)))
    except InputError as error:
        raise InputError(error.message, source_name(path)) from None
    except (ValueError, RecursionError) as error:
        cause = f"is not JSON ({getattr(error, 'msg', 'too deep or too long')}); {HOW}"
        raise InputError(cause, source_name(path), getattr(error, "lineno", None)) from None


def log_in(saved: Any) -> dict[str, Any]:
    """The log in what was saved, having checked that it is one."""
    match saved:
        case {"stats": {"details": {"log": log}}}:
            return log_in(log)
        case {"version": version, "events": _} if version != VERSION:
            known = f"and this cspkit reads version {VERSION}; upgrade it"
            raise InputError(f"is a move log of version {version!r:.20}, {known}")
        case {"version": _, "events": list(events)}:
            for number, event in enumerate(events, 1):
                if not _is_event(event):
                    raise InputError(f"event {number} is not a start, swap, assign or beat; {HOW}")
            if events and "start" not in events[0]:
                raise InputError(f"has moves with no start before them; {HOW}")
            return dict(saved)
    raise InputError(f"has no move log; {HOW}")


def _is_event(event: Any) -> bool:
    match event:
        case {"iteration": int(), "conflicts": int(), **rest}:
            match rest:
                case {"start": dict()} | {"beat": _}:
                    return True
                case {"swap": [str(), str()], "change": int()} | {
                    "assign": [str(), _],
                    "change": int(),
                }:
                    return True
    return False
